//! One turn of the loop: what could be done, what was done, and what came of it.

use std::sync::Arc;

use super::{Action, Candidate, Element, Expect, Progress, Purpose, Risk, Screen};

/// What was seen after the actions.
#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    /// The expected effect, with the evidence for it.
    Seen(String),
    /// Not the expected effect, with what was seen in its place.
    Missing(String),
    /// The application refused, in these words.
    Rejected(String),
}

#[derive(Debug, Clone)]
pub struct Step {
    /// From 1.
    pub number: usize,
    /// Of an old step, only the part around its target.
    pub screen: Arc<Screen>,
    /// The whole screen's fingerprint.
    pub print: u64,
    /// The page's address.
    pub location: Option<String>,
    /// In the order in which they would be tried.
    pub candidates: Vec<Candidate>,
    /// An index into `candidates`. None where nothing was trusted.
    pub taken: Option<usize>,
    pub effect: Option<Effect>,
    /// The application was sent data.
    pub sent: bool,
    /// Another page or address followed.
    pub navigated: bool,
    /// It had a file saved.
    pub downloaded: bool,
    /// It brought another tab to the front.
    pub opened_a_tab: bool,
    /// It led to a page that did not load, and committed nothing.
    pub dead_end: bool,
    /// Its choice was taken back, because the screen changed before it could be taken.
    pub overtaken: bool,
}

impl Step {
    pub fn new(number: usize, screen: Arc<Screen>) -> Self {
        Self {
            number,
            print: screen.print(),
            screen,
            location: None,
            candidates: Vec::new(),
            taken: None,
            effect: None,
            sent: false,
            navigated: false,
            downloaded: false,
            opened_a_tab: false,
            dead_end: false,
            overtaken: false,
        }
    }

    /// The candidate that was taken.
    pub fn action(&self) -> Option<&Candidate> {
        self.candidates.get(self.taken?)
    }

    pub fn purpose(&self) -> Option<Purpose> {
        self.action().map(|taken| taken.purpose)
    }

    pub fn aimed_at(&self) -> Option<&Element> {
        self.action()?.target_on(&self.screen)
    }

    /// The input whose value it changed.
    pub fn edited(&self) -> Option<&Element> {
        self.aimed_at().filter(|element| {
            element.kind.is_input() && self.action().is_some_and(|taken| taken.risk == Risk::Edits)
        })
    }

    /// The forms of two records may look just alike. A query is left out, since a reload may add one.
    pub fn was_taken_on(&self, screen: &Screen, location: Option<&str>) -> bool {
        fn page(address: Option<&str>) -> Option<&str> {
            address?.split('?').next()
        }
        self.print == screen.print() && page(self.location.as_deref()) == page(location)
    }

    pub fn committed(&self) -> bool {
        self.sent || self.downloaded || self.action().is_some_and(|taken| taken.risk == Risk::Commits)
    }

    /// Data went out, and the application did not refuse it.
    pub fn may_have_stored(&self) -> bool {
        self.sent && !matches!(self.effect, Some(Effect::Rejected(_)))
    }

    /// Lets go of all that is not looked back on from afar: the rivals, and all but the target's row and the inputs.
    pub fn slim(&mut self) {
        let mut taken = self.action().cloned();
        let (id, row) = self.aimed_at().map(|target| (target.id, target.row)).unzip();
        let matters = |element: &&Element| Some(element.row) == row || self.sent && element.label.is_some();
        let mut elements: Vec<Element> = self.screen.elements.iter().filter(matters).cloned().collect();
        if let Some(aim) = taken.as_mut().and_then(|taken| taken.aim.as_mut()) {
            aim.element = elements.iter().position(|element| Some(element.id) == id);
        }
        elements.iter_mut().enumerate().for_each(|(id, element)| element.id = id);
        self.screen =
            Arc::new(Screen { bounds: self.screen.bounds, elements, front: self.screen.front.clone() });
        (self.taken, self.candidates) = (self.taken.map(|_| 0), taken.into_iter().collect());
    }

    pub fn acted(&self) -> bool {
        self.action().is_some_and(|taken| !taken.actions.is_empty())
    }

    pub fn scrolled(&self) -> bool {
        self.action().is_some_and(|taken| matches!(taken.actions[..], [Action::Scroll { .. }]))
    }

    pub fn took_effect(&self) -> bool {
        matches!(self.effect, Some(Effect::Seen(_)))
    }
}

/// The steps since the last one that led to another page, the latest first.
pub fn on_this_page(steps: &[Step]) -> impl Iterator<Item = &Step> + Clone {
    steps.iter().rev().take_while(|step| !step.navigated)
}

impl Progress {
    /// How far an intent has got once this step has been taken for it.
    pub fn after(self, step: &Step) -> Self {
        let Some(taken) = step.action().filter(|_| matches!(self, Self::Pending | Self::Started)) else {
            return self;
        };
        match step.effect {
            Some(Effect::Seen(_)) if taken.completes => Self::Met,
            // What may have committed is never tried again.
            Some(Effect::Missing(_))
                if taken.completes
                    && step.committed()
                    && taken.expect == Expect::Change
                    && !matches!(taken.actions[..], [Action::Hover { .. }]) =>
            {
                Self::Unconfirmed
            }
            _ => Self::Started,
        }
    }
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Every intent was met, with evidence.
    Done,
    /// Every action was taken, but the outcome did not show.
    Unverified,
    /// The task could not be done.
    Failed,
    /// The policy forbids the next action, or it needs a person.
    Blocked,
    /// The step or time budget ran out.
    Limit,
    /// Bad input or a broken set-up.
    Error,
}

impl std::fmt::Display for Status {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(&format!("{self:?}").to_lowercase())
    }
}
