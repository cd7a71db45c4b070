//! One turn of the loop: what could be done, what was done, and what came of it.

use std::sync::Arc;

use super::{Action, Element, ElementId, Fact, IntentId, Progress, Proposal, Rect, Risk, Screen, Text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Recall,
    Follow,
    /// A large grounder.
    Point,
    Reason,
    /// A demonstration.
    Person,
}

/// The element that a candidate acts on.
#[derive(Debug, Clone, PartialEq)]
pub struct Aim {
    /// None where a model pointed at something that sight did not find.
    pub element: Option<ElementId>,
    pub bounds: Rect,
    /// For people: `button "Save"`.
    pub description: String,
    /// The grounder's score, from 0 to 1.
    pub score: f32,
}

/// What should be seen once a candidate's actions have been taken.
#[derive(Debug, Clone, PartialEq)]
pub enum Expect {
    Nothing,
    /// The screen or the address changes.
    Change,
    /// What is on the screen shifts, as when it scrolls.
    Movement,
    /// The input at this place reads as the value.
    Reads {
        at: Rect,
        value: Text,
    },
    Checked {
        at: Rect,
        wanted: bool,
    },
    /// The pixels of this box change, as those of an option do when it is chosen.
    Restyled {
        at: Rect,
    },
}

/// What a candidate is for. Skills look back on it, so that they keep no state of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The thing that the intent asks for.
    Act,
    /// Opens an input's list of options, or its calendar.
    OpenInput,
    /// Moves a value towards the one wanted.
    Adjust,
    /// Goes to the place that the intent names.
    Visit,
    OpenRecord,
    Search,
    /// Opens a tab, a section or a menu that may hide the target.
    Unfold,
    /// Pane 0 is the page.
    Scroll {
        pane: usize,
        down: bool,
    },
    NextPage,
    /// Follows a link or opens a menu that the task does not give, in search of the target.
    Wander,
    /// Gets something out of the way.
    Dismiss,
    /// Goes back from a dead end, or from wandering.
    Retreat,
    Wait,
}

impl Purpose {
    pub fn touches_the_target(self) -> bool {
        matches!(self, Self::Act | Self::OpenInput)
    }

    /// Whether it only looks for a target that does not show.
    pub fn searches(self) -> bool {
        matches!(self, Self::Scroll { .. } | Self::Unfold | Self::NextPage | Self::Wander)
    }
}

/// A way to advance an intent.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub intent: IntentId,
    pub source: Source,
    pub purpose: Purpose,
    /// For people: `click button "Save"`.
    pub summary: String,
    pub aim: Option<Aim>,
    /// Taken in order, with no look between them.
    pub actions: Vec<Action>,
    pub risk: Risk,
    pub expect: Expect,
    /// Its effect meets the intent. Otherwise it only leads there.
    pub completes: bool,
    /// What it reads off the screen.
    pub fact: Option<Fact>,
    /// The verifier's chance that it is right.
    pub trust: f32,
    /// The plan that it is the first action of, where a model proposed one.
    pub proposal: Option<Arc<Proposal>>,
}

/// Below this trust, an action of this risk is not taken.
pub fn least_trust(risk: Risk) -> f32 {
    match risk {
        Risk::None => 0.35,
        Risk::Edits => 0.4,
        Risk::Commits => 0.55,
    }
}

impl Candidate {
    /// The trust that it needs.
    pub fn bar(&self) -> f32 {
        // A wrong reading becomes a wrong answer, which no later step would notice.
        least_trust(if self.fact.is_some() && self.aim.is_some() { Risk::Commits } else { self.risk })
    }

    /// A box is never seen at quite the same place twice.
    pub fn does_the_same_as(&self, other: &Self) -> bool {
        self.summary == other.summary
            && match (&self.aim, &other.aim) {
                (Some(ours), Some(theirs)) => ours.bounds.overlap(theirs.bounds) > 0.3,
                (ours, theirs) => ours == theirs,
            }
    }

    pub fn types_a_secret(&self) -> bool {
        self.actions.iter().flat_map(Action::typed).any(Text::has_secret)
    }
}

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
        let (candidates, taken, effect) = (Vec::new(), None, None);
        Self {
            number,
            print: screen.print(),
            screen,
            location: None,
            candidates,
            taken,
            effect,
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
        self.screen.elements.get(self.action()?.aim.as_ref()?.element?)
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
