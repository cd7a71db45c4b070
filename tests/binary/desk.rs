//! A private X display with a window manager, a real program on it, and xdotool for a person's hands.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::rig::{Ended, Home, Running, wait_for};

const PROBE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/probe.py");
const RIGHT_SHIFT: &str = "62";

pub struct Desk {
    display: String,
    /// The X server first.
    processes: Vec<Child>,
    pub home: Home,
}

impl Desk {
    pub fn new() -> Self {
        Self::of_size("1280x960")
    }

    pub fn of_size(size: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-dpi", "96", "-screen", "0"]);
        server.arg(format!("{size}x24")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut desk =
            Self { display: ":".into(), processes: vec![server.spawn().expect("Xvfb")], home: Home::new() };
        let announced = BufReader::new(desk.processes[0].stdout.take().unwrap()).lines().next();
        desk.display += &announced.unwrap().unwrap();
        let ready = desk.home.0.path().join("ready");
        let startup = format!("touch {}", ready.display());
        desk.keep("openbox", &["--sm-disable", "--config-file", "assets/openbox.xml", "--startup", &startup]);
        wait_for("the window manager", || ready.exists().then_some(()));
        desk
    }

    pub fn showing(&self, mut command: Command) -> Command {
        command.env("DISPLAY", &self.display).env("LC_ALL", "C.UTF-8").env("NO_AT_BRIDGE", "1");
        command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("XDG_SESSION_TYPE", "x11");
        command.env_remove("WAYLAND_DISPLAY").env_remove("GDK_SCALE");
        command
    }

    fn keep(&mut self, program: &str, arguments: &[&str]) {
        let mut command = self.showing(Command::new(program));
        self.processes.push(
            command.args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect(program),
        );
    }

    /// Gives what it prints.
    #[track_caller]
    pub fn tool(&self, program: &str, arguments: &[&str]) -> String {
        let output = self.showing(Command::new(program)).args(arguments).output().expect(program);
        assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// Asked for `Shift_R` by its name, xdotool would hold the left one with it.
    #[track_caller]
    pub fn xdotool(&self, words: &str) -> String {
        let words = &words.replace("Shift_R", RIGHT_SHIFT);
        self.tool(
            "xdotool",
            &shell_words::split(words).unwrap().iter().map(String::as_str).collect::<Vec<_>>(),
        )
    }

    pub fn handeye(&self, arguments: &[&str]) -> Command {
        self.showing(self.home.command(arguments))
    }

    pub fn json(&self, arguments: &[&str]) -> Ended {
        self.start(arguments).end()
    }

    pub fn start(&self, arguments: &[&str]) -> Running {
        Running::start(self.handeye(arguments))
    }

    /// A task file of these steps.
    pub fn task(&self, steps: &[&str]) -> String {
        self.home
            .file("task.yaml", steps.iter().fold("do:\n".to_owned(), |all, step| all + "  - " + step + "\n"))
    }

    /// Opens the program, and gives it once it has the keyboard.
    pub fn open(&mut self, title: &str, options: &[&str]) -> Program {
        let program = Program::new();
        self.keep(PROBE, &[&[program.0.path().to_str().unwrap(), "--title", title], options].concat());
        let window = self.xdotool(&format!("search --sync --onlyvisible --name ^{title}$"));
        self.xdotool(&format!("windowactivate --sync {window}"));
        program
    }

    /// Whether a mouse button or a modifier is down.
    pub fn has_something_held(&self) -> bool {
        self.tool(PROBE, &["--held"]) != "0"
    }
}

impl Drop for Desk {
    /// Programs that handeye launched end with their display. The server is asked, so that it removes its socket.
    fn drop(&mut self) {
        self.processes[1..].iter_mut().for_each(|process| _ = process.kill());
        _ = Command::new("kill").arg(self.processes[0].id().to_string()).status();
        self.processes.iter_mut().for_each(|process| _ = process.wait());
    }
}

/// What `tests/fixtures/probe.py` writes down.
pub struct Program(TempDir);

impl Program {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn command(&self, options: &str) -> String {
        format!("{} {options}", self.command_of(PROBE))
    }

    pub fn command_of(&self, script: &str) -> String {
        shell_words::join([script, self.0.path().to_str().unwrap()])
    }

    /// The rest of each line of its log that starts with this word.
    pub fn logged(&self, sort: &str) -> Vec<String> {
        let log = std::fs::read_to_string(self.0.path().join("log")).unwrap_or_default();
        log.lines().filter_map(|line| Some(line.strip_prefix(sort)?.trim_start().to_owned())).collect()
    }

    pub fn await_log(&self, sort: &str, lines: usize) {
        wait_for(sort, || (self.logged(sort).len() >= lines).then_some(()));
    }

    /// The middle of a control as `X Y`, once it shows.
    pub fn place_of(&self, caption: &str) -> String {
        wait_for(caption, || {
            let places: Value =
                serde_json::from_slice(&std::fs::read(self.0.path().join("places")).ok()?).ok()?;
            places.get(caption).map(|place| format!("{} {}", place[0], place[1]))
        })
    }
}
