//! What is known of the browser, kept up to date by its events.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use super::auth::Auth;
use super::cdp::Fault;
use super::downloads::Downloads;
use super::traffic::Traffic;
use super::troubles::Log;
use super::watch::Overheard;
use crate::surface::{Activity, Dialog};

/// How long a new tab may stay blank before it is taken to be meant so.
const BLANK_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct State {
    pub scope: Scope,
    /// In the order in which they opened. An attached browser's other tabs are not among them.
    pub tabs: Vec<Tab>,
    /// The id of the tab that is shown.
    pub front: String,
    /// The tab of each session. A frame from another site has a session of its own.
    pub sessions: HashMap<String, String>,
    pub worlds: Vec<World>,
    pub traffic: Traffic,
    pub downloads: Downloads,
    pub auth: Auth,
    pub log: Log,
    /// Those that a frame has shown, and that may have stored something.
    pub origins: BTreeSet<String>,
    /// What happened since the last settling.
    pub activity: Activity,
    /// An action has begun, and the page has not settled since.
    pub acting: bool,
    /// The present action may open a tab on any origin.
    pub popup_permitted: bool,
    pub stops_forms: bool,
    /// None unless a person is being watched.
    pub overheard: Option<Overheard>,
    pub disconnected: bool,
    pub events_heard: u64,
}

/// Which of the browser's tabs are ours.
#[derive(Default)]
pub enum Scope {
    #[default]
    Undecided,
    /// All of them, each given this viewport.
    Launched { viewport: (u32, u32) },
    /// This one, and those that it or an action opens.
    Attached { first: String },
}

#[derive(Clone)]
pub struct Tab {
    /// The id of the target, and also of its top frame.
    pub id: String,
    pub session: String,
    pub opener: String,
    pub url: String,
    /// When it opened, for as long as it has loaded no document.
    pub blank_since: Option<Instant>,
    /// The request for a document that has yet to replace the present one.
    pub awaited: Option<String>,
    pub licence: Licence,
    pub dialog: Option<Dialog>,
    /// The address of the frame that opened the dialog.
    pub dialog_source: String,
    /// What a prompt offers as its answer.
    pub default_answer: String,
    /// The session and the node of the input whose file chooser is open.
    pub chooser: Option<(String, u64)>,
    pub crashed: bool,
}

impl Tab {
    pub fn is_loading(&self) -> bool {
        self.awaited.is_some() || self.blank_since.is_some_and(|since| since.elapsed() < BLANK_PATIENCE)
    }
}

/// What a tab may load beyond what the origin rule allows.
#[derive(Clone, PartialEq, Eq)]
pub enum Licence {
    None,
    /// A permitted pop-up, until its first document has come.
    AnyOrigin,
    Origin(url::Origin),
    /// Any origin, with an empty document of our own in place of the server's.
    StandIn,
}

/// The isolated world of one frame, where our scripts run unseen by the page.
#[derive(Clone)]
pub struct World {
    pub id: String,
    /// Unique only in its process. The DOM domain knows worlds by this.
    pub number: i64,
    pub session: String,
    pub frame: String,
}

impl State {
    pub fn tab(&self, id: &str) -> Option<&Tab> {
        self.tabs.iter().find(|tab| tab.id == id)
    }

    pub fn tab_mut(&mut self, id: &str) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    pub fn front_tab(&self) -> Result<&Tab, Fault> {
        match self.tab(&self.front).filter(|_| !self.disconnected) {
            None => Err(Fault::Closed),
            Some(tab) if tab.crashed => Err(Fault::Crashed),
            Some(tab) => Ok(tab),
        }
    }

    /// Why this tab can no longer be asked anything.
    pub fn obstacle(&self, id: &str) -> Option<Fault> {
        match self.front_tab() {
            Err(fault) => Some(fault),
            Ok(front) => (front.dialog.is_some() || self.tab(id).is_none()).then_some(Fault::Interrupted),
        }
    }

    pub fn worlds_of<'a>(&'a self, tab: &'a Tab) -> impl Iterator<Item = &'a World> {
        self.worlds.iter().filter(|world| self.sessions.get(&world.session) == Some(&tab.id))
    }
}
