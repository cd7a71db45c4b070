//! A display of the run's own: Xvfb and a window manager, which cannot outlive this process.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use super::operator::until;
use super::started::Started;
use super::x11::{COOKIE_KIND, X11};
use crate::domain::{Error, Result};

const START_LIMIT: Duration = Duration::from_secs(30);
const EXIT_LIMIT: Duration = Duration::from_secs(2);
const SIDES: std::ops::RangeInclusive<u32> = 100..=8192;
const INSTALL: &str = "Install Xvfb and Openbox: on Debian and Ubuntu, `apt install xvfb openbox`";

/// Leads the group of all that is started, and ends it when its input closes: the kernel sees to that even on SIGKILL.
const WARDEN: &str = r#"trap "" TERM; read -r _; kill -TERM 0; rm -rf "$0"; sleep 2; kill -KILL 0"#;

/// One desktop, windows that a click activates and that can be moved, and no menu or key that starts a program.
const OPENBOX_SETTINGS: &str = include_str!("../../../assets/openbox.xml");

pub struct PrivateDisplay {
    warden: Child,
    /// The X server, and then the window manager.
    servers: Vec<Started>,
    name: String,
    folder: TempDir,
}

impl PrivateDisplay {
    pub fn start((width, height): (u32, u32), abandoned: &CancellationToken) -> Result<(Self, X11)> {
        if !SIDES.contains(&width) || !SIDES.contains(&height) {
            let mend = format!("Give sides from {} to {}", SIDES.start(), SIDES.end());
            return Err(Error::new(format!("A display of {width}x{height} cannot be had"), mend));
        }
        let unprepared = |cause| {
            Error::new(
                format!("Cannot prepare a virtual display: {cause}"),
                "Check that TMPDIR can be written",
            )
        };
        let (mut display, cookie) = Self::prepare().map_err(unprepared)?;
        let (announced, ready) = (display.file("number"), display.file("ready"));

        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-dpi", "96", "-screen", "0"]);
        server.arg(format!("{width}x{height}x24")).arg("-auth").arg(display.file("authority"));
        server.stdout(File::create(&announced).map_err(unprepared)?);
        let number = display.serve(server, abandoned, || {
            fs::read_to_string(&announced).ok()?.strip_suffix('\n')?.parse::<u16>().ok()
        })?;
        display.name = format!(":{number}");

        let mut manager = Command::new("openbox");
        manager.args(["--sm-disable", "--config-file"]).arg(display.file("openbox.xml"));
        manager
            .args(["--startup", &shell_words::join(["touch", &ready.to_string_lossy()])])
            .stdout(Stdio::null());
        display.serve(manager, abandoned, || ready.exists().then_some(()))?;
        Ok((display, X11::connect_with_cookie(number, &cookie)?))
    }

    fn prepare() -> io::Result<(Self, [u8; 16])> {
        let mut folder = tempfile::Builder::new();
        folder.prefix("handeye-display-").permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let (folder, mut cookie) = (folder.tempdir()?, [0; 16]);
        let mut warden = Command::new("/bin/sh");
        warden.args(["-c", WARDEN]).arg(folder.path()).process_group(0);
        let warden = warden.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let display = Self { warden, servers: Vec::new(), name: String::new(), folder };
        File::open("/dev/urandom")?.read_exact(&mut cookie)?;
        fs::write(display.file("authority"), authority(&cookie))?;
        fs::write(display.file("openbox.xml"), OPENBOX_SETTINGS)?;
        Ok((display, cookie))
    }

    /// Makes the command show its windows here, and die with the display.
    pub fn adopt(&self, command: &mut Command) {
        command.process_group(self.warden.id().cast_signed());
        command.env("DISPLAY", &self.name).env("XAUTHORITY", self.file("authority"));
        command.envs([("XDG_SESSION_TYPE", "x11"), ("GDK_BACKEND", "x11"), ("QT_QPA_PLATFORM", "xcb")]);
        // Over the user's bus, a program would hand its work to a copy of itself on the user's screen.
        command.envs([("DBUS_SESSION_BUS_ADDRESS", "disabled:"), ("NO_AT_BRIDGE", "1")]);
        for of_the_user_s_screen in ["WAYLAND_DISPLAY", "SESSION_MANAGER", "GDK_SCALE", "QT_SCALE_FACTOR"] {
            command.env_remove(of_the_user_s_screen);
        }
    }

    fn serve<T>(
        &mut self,
        mut command: Command,
        abandoned: &CancellationToken,
        ready: impl Fn() -> Option<T>,
    ) -> Result<T> {
        let name = command.get_program().display().to_string();
        let failed =
            |why: String| Error::new(format!("{name}, which --virtual needs, did not start: {why}"), INSTALL);
        self.adopt(&mut command);
        let server =
            self.servers.push_mut(Started::spawn(&mut command).map_err(|why| failed(why.to_string()))?);
        let found = until(START_LIMIT, abandoned, || match server.ending() {
            Some(ending) => Err(failed(server.account_of(ending))),
            None => Ok(ready()),
        });
        found?.ok_or_else(|| failed(format!("it was not ready in {} seconds", START_LIMIT.as_secs())))
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn signal(&self, signal: libc::c_int) {
        // SAFETY: a plain system call. The warden is not yet reaped, so the group is still its own.
        unsafe { libc::killpg(self.warden.id().cast_signed(), signal) };
    }
}

impl Drop for PrivateDisplay {
    /// The server gets the time to remove its socket.
    fn drop(&mut self) {
        self.signal(libc::SIGTERM);
        _ = until(EXIT_LIMIT, &CancellationToken::new(), || {
            Ok(self.servers.iter_mut().all(|server| server.ending().is_some()).then_some(()))
        });
        self.signal(libc::SIGKILL);
        self.servers.iter_mut().for_each(|server| _ = server.child.wait());
        _ = self.warden.wait();
    }
}

/// An Xauthority entry for any address and any display number.
fn authority(cookie: &[u8]) -> Vec<u8> {
    let counted = |bytes: &[u8]| [&(bytes.len() as u16).to_be_bytes(), bytes].concat();
    [vec![0xff, 0xff], counted(b""), counted(b""), counted(COOKIE_KIND), counted(cookie)].concat()
}
