//! A desktop's windows. They are plumbing, as a browser's tabs are: targets still come from the picture.

use super::Rect;

/// Stays the same for as long as its window is open.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct WindowId(pub u32);

#[derive(Debug, Clone, PartialEq)]
pub struct Window {
    pub id: WindowId,
    pub title: String,
    pub program: Program,
    /// With its title bar and borders. It may reach beyond the picture.
    pub bounds: Rect,
    /// The part that its program draws.
    pub client: Rect,
    /// It has the keyboard's focus. A window keeps that while its menu is open.
    pub active: bool,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only X11 tells the roles apart"))]
pub enum Role {
    Ordinary,
    Dialog {
        modal: bool,
        owner: Option<WindowId>,
    },
    /// A menu, or the list of a combo box.
    Popup,
    /// The desktop's own background, or a task bar.
    Panel,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Program {
    /// Its window class on X11, and the application's name elsewhere.
    pub name: String,
    pub process: Option<u32>,
    /// It is made with Tk and runs under X11, where that toolkit has keys of its own.
    pub has_tk_keys: bool,
}

impl Program {
    /// Any window can claim any name, so the processes decide where they are known.
    pub fn is(&self, other: &Self) -> bool {
        match (self.process, other.process) {
            (None, None) => !self.name.is_empty() && self.name == other.name,
            (ours, theirs) => ours == theirs,
        }
    }
}
