//! Which window keys are meant for.

use super::operator::{active, topmost_at};
use super::process;
use crate::domain::{Point, Program, Role, Window, WindowId};

pub struct Focus {
    /// The window that was active in the last picture, or was clicked since.
    meant: Option<Window>,
    /// The windows of that moment.
    known: Vec<WindowId>,
    /// Input since then may have opened a window.
    prompted: bool,
    /// Windows that took the focus unasked. A later picture does not make them meant: only a click does.
    intruders: Vec<WindowId>,
    /// The processes that this one runs under, such as its terminal.
    hosts: Vec<u32>,
}

impl Focus {
    pub fn new() -> Self {
        let hosts = process::ancestors(std::process::id());
        Self { meant: None, known: Vec::new(), prompted: false, intruders: Vec::new(), hosts }
    }

    pub fn meant(&self) -> Option<&Window> {
        self.meant.as_ref()
    }

    pub fn program(&self) -> Option<&Program> {
        self.meant().map(|window| &window.program)
    }

    /// Keys typed there would be the shell's next command.
    pub fn is_our_terminal(&self, window: &Window) -> bool {
        window.program.process.is_some_and(|process| self.hosts.contains(&process))
    }

    pub fn see(&mut self, windows: &[Window]) {
        let welcome =
            |window: &&Window| !self.intruders.contains(&window.id) && !self.is_our_terminal(window);
        if let Some(window) = active(windows).filter(welcome) {
            self.mean(window, windows);
        }
        self.prompted = false;
    }

    pub fn click(&mut self, at: Point, windows: &[Window]) {
        // A menu takes clicks and leaves the focus where it is.
        if let Some(window) = topmost_at(windows, at).filter(|window| window.role != Role::Popup) {
            self.intruders.retain(|id| *id != window.id);
            self.mean(window, windows);
        }
        self.prompt();
    }

    pub fn prompt(&mut self) {
        self.prompted = true;
    }

    /// The active window, if keys may go to it.
    pub fn admit<'a>(&mut self, windows: &'a [Window]) -> Option<&'a Window> {
        let (window, meant) = (active(windows)?, self.meant.as_ref()?);
        if self.prompted && !self.known.contains(&window.id) && window.program.is(&meant.program) {
            self.mean(window, windows);
        }
        Some(window)
            .filter(|window| self.meant().is_some_and(|meant| meant.id == window.id))
            .filter(|window| !self.is_our_terminal(window))
    }

    /// Tells why keys were not sent.
    pub fn refuse(&mut self, windows: &[Window]) -> String {
        let Some(window) = active(windows) else { return "no window has the keyboard".into() };
        if self.is_our_terminal(window) {
            return "the keyboard is with the terminal that handeye runs in".into();
        }
        if self.program().is_none_or(|meant| !meant.is(&window.program)) {
            self.intruders.push(window.id);
        }
        format!("the keyboard is with the window \"{}\", which was not meant", window.title)
    }

    fn mean(&mut self, window: &Window, windows: &[Window]) {
        self.known = windows.iter().map(|window| window.id).collect();
        (self.meant, self.prompted) = (Some(window.clone()), false);
    }
}
