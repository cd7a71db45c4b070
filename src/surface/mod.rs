//! Capture and input. A surface shows pixels and takes actions, and knows nothing of targets.

mod browser;
pub mod custom;
mod desktop;
mod drag;
mod watch;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use image::RgbImage;
use tokio::sync::watch::Receiver;

pub use self::browser::{
    Browser, BrowserOptions, Credentials, HeadStart, Keyring, StorageState, browser_version, find_browser,
};
pub use self::desktop::{Desktop, DesktopOptions, STOP_KEY};
pub use self::watch::{Field, Holds, Input, Transcript, Watched};
use crate::domain::{Action, Declared, Error, Program, Rect, Result, Role, Secrets, Window, Word};

#[async_trait]
pub trait Surface: Send {
    /// While a dialog blocks the page, gives the last picture from before it.
    async fn capture(&mut self) -> Result<Frame>;

    /// Returns once the input has been delivered, or has opened a dialog.
    async fn perform(&mut self, action: &Action, secrets: &Secrets) -> Result<Delivery>;

    /// Waits until no work is pending and the picture is at rest, for `limit` at most.
    /// Tells what happened since the last call.
    async fn settle(&mut self, limit: Duration) -> Result<Activity>;

    /// The exact characters inside boxes that sight found, one entry for each box.
    async fn witness(&mut self, boxes: &[Rect]) -> Result<Vec<Testimony>> {
        Ok(vec![Testimony::default(); boxes.len()])
    }

    /// The controls in view that the application declares. They label training data, and never aim.
    async fn declared_controls(&mut self) -> Result<Vec<Declared>> {
        Ok(Vec::new())
    }

    /// Whether a validator's script gives `true` in the page, or else what it threw.
    async fn evaluate(&mut self, _script: &str) -> Result<std::result::Result<bool, String>> {
        Ok(Err("a desktop has no page".to_owned()))
    }

    /// The text that the last action left selected in the active window. It is a witness too.
    async fn selection(&mut self) -> Result<Option<String>> {
        Ok(None)
    }

    /// The address of the document that keys would go to, which may be an embedded frame's.
    async fn keyboard_location(&mut self) -> Result<Option<String>> {
        Ok(None)
    }

    /// The program that keys may go to, on a desktop.
    async fn keyboard_program(&mut self) -> Result<Option<Program>> {
        Ok(None)
    }

    /// Whether it belongs to the program that gave the secrets, so that no origin or program need vouch for it.
    fn may_take_any_secret(&self) -> bool {
        false
    }

    /// Who has the mouse and the keyboard. None where no person can take them.
    fn control(&self) -> Option<Receiver<Control>> {
        None
    }

    /// Whether it is on a screen where a person could work in it.
    async fn shows_to_a_person(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// A person is about to be asked something, and what they touch in answering is no take-over.
    async fn lend(&mut self) -> Result<()> {
        Ok(())
    }

    /// Whether the person that it was lent to has tapped the stop key since the last call.
    async fn stop_key_was_tapped(&mut self) -> Result<bool> {
        Ok(false)
    }

    /// Lets input go out again after a hand-back or a question, to the program that had the focus before.
    async fn take_back(&mut self) -> Result<()> {
        Ok(())
    }

    /// Lets the next action's pop-up load from any origin.
    fn permit_popup(&mut self, _permitted: bool) {}

    /// Whether forms may be posted from now on. One that may not is stopped before it goes out.
    fn permit_forms(&mut self, _permitted: bool) {}

    /// Whether to take pictures while settling from now on, for what does not last until the rest. Drops any earlier ones.
    fn keep_pictures_between(&mut self, _wanted: bool) {}

    fn take_pictures_between(&mut self) -> Vec<Arc<RgbImage>> {
        Vec::new()
    }

    /// Whether the next settling would wait for a download, or tell of one.
    fn is_downloading(&self) -> bool {
        false
    }

    /// Gives up the downloads that are under way, and gives the files that were saved since the last call.
    async fn end_downloads(&mut self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The cookies, and the local storage of the origins that were visited.
    async fn storage(&mut self) -> Result<StorageState> {
        Err(Error::new("A desktop has no cookies", "Leave out --save-state"))
    }

    fn troubles(&self) -> Troubles {
        Troubles::default()
    }

    /// Ends what the surface started, and leaves alone what it only attached to.
    async fn close(&mut self);
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Delivery {
    Made,
    /// All or the rest of the input was held back, for this reason.
    Withheld(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    Agent,
    Person,
    /// The person has done, and the agent has yet to take back.
    HandedBack,
}

/// One screenshot, with what the picture cannot show.
#[derive(Debug, Clone)]
pub struct Frame {
    pub image: Arc<RgbImage>,
    /// The image's pixels for each logical pixel.
    pub scale: f32,
    pub location: Option<String>,
    /// The titles of the open tabs, in the order in which they opened.
    pub tabs: Vec<String>,
    /// A desktop's windows, the top one last. Tooltips are left out.
    pub windows: Vec<Window>,
    pub dialog: Option<Dialog>,
    /// A list drawn by the system is open. It takes keys, and clicks fall through it.
    pub native_list_open: bool,
    /// What the browser shows beside the resting pointer. Like its dialogs, that is in no screenshot.
    pub tooltip: Option<String>,
    /// Password boxes, to be masked in any stored image.
    pub password_boxes: Vec<Rect>,
}

impl Frame {
    /// A browser always has a tab.
    pub fn is_desktop(&self) -> bool {
        self.tabs.is_empty()
    }

    pub fn active_window(&self) -> Option<&Window> {
        self.windows.iter().find(|window| window.active && window.role != Role::Panel)
    }
}

/// A question of the system's that blocks the page until it is answered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    Leave,
    /// A file chooser.
    File,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Activity {
    /// A new document was loaded, or another window has become the active one.
    pub navigated: bool,
    /// The titles of the windows that opened. Menus do not count.
    pub opened: Vec<String>,
    /// The titles of the windows that closed.
    pub closed: Vec<String>,
    /// The new titles of the windows whose title changed.
    pub retitled: Vec<String>,
    /// A tab opened or closed, and the surface now shows another.
    pub switched_tab: bool,
    /// The page sent data: a request other than GET, HEAD or OPTIONS.
    pub sent: bool,
    /// The files that the last action's downloads were saved as.
    pub downloaded: Vec<PathBuf>,
    /// A document, a download or a sending request that failed: `POST /save answered 500`.
    pub failure: Option<String>,
    /// The browser's own words on refusing to send a form.
    pub invalid_form: Option<String>,
    /// An address that the origin rule kept the page from loading.
    pub refused: Option<String>,
    /// Work was still pending at the limit.
    pub pending: bool,
}

impl Activity {
    /// Adds what a later wait found.
    pub fn absorb(&mut self, later: Self) {
        *self = Self {
            navigated: self.navigated || later.navigated,
            opened: [std::mem::take(&mut self.opened), later.opened].concat(),
            closed: [std::mem::take(&mut self.closed), later.closed].concat(),
            retitled: [std::mem::take(&mut self.retitled), later.retitled].concat(),
            switched_tab: self.switched_tab || later.switched_tab,
            sent: self.sent || later.sent,
            downloaded: [std::mem::take(&mut self.downloaded), later.downloaded].concat(),
            failure: self.failure.take().or(later.failure),
            invalid_form: self.invalid_form.take().or(later.invalid_form),
            refused: self.refused.take().or(later.refused),
            pending: later.pending,
        };
    }
}

/// What has lately gone wrong behind the screen, the oldest first. It may hold secrets.
#[derive(Clone, Default)]
pub struct Troubles {
    pub requests: Vec<String>,
    pub console: Vec<String>,
}

/// What a witness knows of one box. Empty where it knows nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Testimony {
    /// The visible words whose centres lie in the box, in reading order.
    pub words: Vec<Word>,
    /// The whole value of the input at the box's centre; for a password, one `•` a character.
    pub value: Option<String>,
}
