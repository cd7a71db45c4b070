//! The gate's stricter rule for exploring, where no person asked for any of the actions.

use std::collections::HashSet;

use super::deed::{Deed, DeedKind, aimed_at, reached};
use super::{Attempt, grave};
use crate::domain::words::{bare, mentions};
use crate::domain::{Element, Intent, Kind};

/// A button or an icon may do anything, so its first word must say that it only shows something.
const SHOWING: &str = "add|new|plus|edit|open|view|show|more|menu|details|settings|preferences|options|filter|sort|\
    help|about|info|home|next|previous|back|expand|down|user|profile|account|list|history";
const CHANGING: &str = "save|submit|apply|confirm|update|approve|reject|archive|close|cancel|reset|restore|revert|\
    undo|clear|empty|mark|enable|disable|activate|deactivate|block|lock|unlock|follow|unfollow|star|unstar|watch|unwatch|\
    subscribe|unsubscribe|like|vote|join|leave|accept|run|start|stop|restart|sync|merge|install|uninstall|duplicate|\
    cart|basket|paste|cut|print|download|export";
const LEAVING: &str = "log out|logout|log off|sign out|quit|exit|shut down";

#[derive(Debug, Clone)]
pub struct Wariness {
    /// The parts of the task before this one are the user's own, such as a log-in.
    from_part: usize,
    /// The application's data is disposable. Paying, deleting and sending stay forbidden.
    pub may_commit: bool,
    /// The captions of what pages have declared as links, however they look.
    links: HashSet<String>,
}

impl Wariness {
    pub fn new(from_part: usize, may_commit: bool) -> Self {
        Self { from_part, may_commit, links: HashSet::new() }
    }

    pub fn covers(&self, intent: &Intent) -> bool {
        intent.part >= self.from_part
    }

    pub fn know_as_a_link(&mut self, control: &Element) {
        self.links.insert(bare(grave::caption(control)));
    }

    pub fn may_press(&self, control: &Element) -> bool {
        let caption = grave::caption(control);
        let only_shows = match control.kind {
            Kind::Button | Kind::Icon => {
                self.links.contains(&bare(caption))
                    || caption
                        .split(' ')
                        .find(|word| word.len() > 1)
                        .is_some_and(|first| mentions(first, SHOWING))
            }
            kind => !kind.is_input(),
        };
        grave::named_in(caption).next().is_none()
            && !mentions(caption, LEAVING)
            && (self.may_commit || only_shows && !mentions(caption, CHANGING))
    }

    pub(super) fn refusal(&self, deed: &Deed, attempt: &Attempt) -> Option<String> {
        let allowed = match deed.kinds[0] {
            _ if !self.covers(attempt.intent()) => true,
            _ if deed.kinds.iter().any(|kind| kind.is_grave()) => false,
            DeedKind::Click => {
                aimed_at(attempt).is_some() && reached(attempt).all(|control| self.may_press(control))
            }
            DeedKind::Scroll | DeedKind::Hover | DeedKind::Visit | DeedKind::Wait => true,
            _ => self.may_commit,
        };
        (!allowed).then(|| {
            format!("`{}` may change something, and this is only exploring", attempt.candidate.summary)
        })
    }
}
