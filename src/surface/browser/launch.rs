//! Starts a browser that cannot outlive this process.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, ChildStderr, Command};
use tokio::time::timeout;

use super::BrowserOptions;
use super::find::{INSTALL, find_browser};
use super::profile::Profile;
use super::switches::{arguments, language};
use crate::domain::{Error, Result};

const START_LIMIT: Duration = Duration::from_secs(60);
const EXIT_LIMIT: Duration = Duration::from_secs(3);
const VIEWPORT_SIDES: std::ops::RangeInclusive<u32> = 100..=8192;

/// Words by which the browser's log says why it cannot start.
const CAUSES: [&str; 4] = [":FATAL:", "$DISPLAY", "No usable sandbox", "SingletonLock"];

/// A running browser. Dropping it kills the browser and then removes a temporary profile.
pub struct Process {
    child: Child,
    _lifeline: Lifeline,
    profile: Profile,
}

impl Process {
    /// Gives the process and the address of its DevTools socket.
    pub async fn start(options: &BrowserOptions) -> Result<(Self, String)> {
        let (width, height) = options.viewport;
        if !VIEWPORT_SIDES.contains(&width) || !VIEWPORT_SIDES.contains(&height) {
            let mend = format!("Give sides from {} to {}", VIEWPORT_SIDES.start(), VIEWPORT_SIDES.end());
            return Err(Error::new(format!("A viewport of {width}x{height} cannot be had"), mend));
        }
        let executable = find_browser(options.executable.as_deref())?;
        let profile = open_profile(options)?;
        let failed = |why: String| {
            let problem = format!("The browser {} did not start: {why}", executable.display());
            Error::new(problem, mend_for(&why, options))
        };

        let mut command = Command::new(&executable);
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        let lifeline = tie_to_this_process(&mut command).map_err(|error| failed(error.to_string()))?;
        command.args(arguments(options)).arg("about:blank");
        // On Linux, Chromium takes its language from the environment and not from `--lang`.
        command.env("LANGUAGE", language(options).replace('-', "_"));
        // A crash dump may hold what was typed, and goes with the profile.
        command.env("BREAKPAD_DUMP_LOCATION", profile.path().join("Crashpad"));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).kill_on_drop(true);
        let mut child = command.spawn().map_err(|error| failed(error.to_string()))?;

        let log = child.stderr.take().expect("stderr is piped");
        let process = Self { child, _lifeline: lifeline, profile };
        let announced = timeout(START_LIMIT, announced_address(log)).await;
        let address =
            announced.unwrap_or_else(|_| Err("it opened no DevTools port".into())).map_err(failed)?;
        Ok((process, address))
    }

    /// Gives a browser that was told to close the time to save its profile, if that is kept.
    pub async fn end(mut self) {
        // Only on Unix does a kill reach its helpers too.
        if cfg!(unix) && matches!(self.profile, Profile::Temporary { .. })
            || timeout(EXIT_LIMIT, self.child.wait()).await.is_err()
        {
            self.kill();
            timeout(EXIT_LIMIT, self.child.wait()).await.ok();
        }
    }

    fn kill(&mut self) {
        #[cfg(unix)]
        if let Some(leader) = self.child.id() {
            // SAFETY: a plain system call. The child is not yet reaped, so the group is still its own.
            unsafe { libc::killpg(leader.cast_signed(), libc::SIGKILL) };
        }
        self.child.start_kill().ok();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

fn open_profile(options: &BrowserOptions) -> Result<Profile> {
    let temporary = std::env::temp_dir();
    let (profile, place) = match &options.profile {
        Some(folder) => (Profile::kept(folder), folder),
        None => (Profile::temporary(&temporary), &temporary),
    };
    profile.map_err(|error| {
        let problem = format!("The browser's profile cannot be made in {}: {error}", place.display());
        Error::new(problem, "Give a folder that can be written with --profile")
    })
}

fn mend_for(why: &str, options: &BrowserOptions) -> &'static str {
    if why.contains("sandbox") {
        "Allow user namespaces on this system, or pass --browser-arg=--no-sandbox"
    } else if why.contains("DISPLAY") {
        "Set DISPLAY, or leave out --headed"
    } else if options.profile.is_some() {
        "Close any browser that uses the same --profile"
    } else {
        INSTALL
    }
}

/// The address that the browser announces, or else its last complaint.
async fn announced_address(log: ChildStderr) -> std::result::Result<String, String> {
    let mut log = BufReader::new(log);
    let (mut line, mut complaint) = (Vec::new(), "it ended at once".to_owned());
    while log.read_until(b'\n', &mut line).await.is_ok_and(|length| length > 0) {
        let said = String::from_utf8_lossy(&line).trim().to_owned();
        line.clear();
        if let Some(address) = said.strip_prefix("DevTools listening on ") {
            // A full pipe would stall the browser.
            tokio::spawn(async move { tokio::io::copy(&mut log, &mut tokio::io::sink()).await });
            return Ok(address.to_owned());
        }
        // What follows the line that names a cause is noise from the shutdown.
        let has_cause = CAUSES.iter().any(|cause| complaint.contains(cause));
        if !said.is_empty() && !has_cause {
            complaint = said;
        }
    }
    Err(complaint.split_once("] ").map_or(&*complaint, |(_, words)| words).chars().take(300).collect())
}

/// Our ends of the browser's DevTools pipe, held and never used.
type Lifeline = Option<(io::PipeWriter, io::PipeReader)>;

/// Chromium exits when its DevTools pipe closes, and the kernel closes it however this process ends.
#[cfg(unix)]
fn tie_to_this_process(command: &mut Command) -> io::Result<Lifeline> {
    use command_fds::{CommandFdExt, FdMapping};

    let ((its_input, our_output), (our_input, its_output)) = (io::pipe()?, io::pipe()?);
    let ends = vec![
        FdMapping { parent_fd: its_input.into(), child_fd: 3 },
        FdMapping { parent_fd: its_output.into(), child_fd: 4 },
    ];
    command.as_std_mut().fd_mappings(ends).map_err(io::Error::other)?;
    // In a group of its own, the terminal's Ctrl+C reaches the agent alone, which then ends in order.
    command.arg("--remote-debugging-pipe").process_group(0);
    Ok(Some((our_output, our_input)))
}

#[cfg(not(unix))]
fn tie_to_this_process(_: &mut Command) -> io::Result<Lifeline> {
    Ok(None)
}
