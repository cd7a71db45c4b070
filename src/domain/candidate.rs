//! A way to advance an intent: who offers it, what it does, and what should come of it.

use std::sync::Arc;

use super::{Action, Element, ElementId, Fact, IntentId, Proposal, Rect, Risk, Screen, Text};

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
    /// It found that its intent's condition does not hold.
    pub rules_out: bool,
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

/// What it takes to be trusted, for a candidate of a run and for one on record.
pub fn reaches_the_bar(trust: f32, bar: f32) -> bool {
    trust >= bar
}

impl Candidate {
    /// The trust that it needs.
    pub fn bar(&self) -> f32 {
        // A wrong reading becomes a wrong answer, which no later step would notice.
        least_trust(if self.fact.is_some() && self.aim.is_some() { Risk::Commits } else { self.risk })
    }

    /// Its target, on the screen that it was proposed for.
    pub fn target_on<'a>(&self, screen: &'a Screen) -> Option<&'a Element> {
        screen.elements.get(self.aim.as_ref()?.element?)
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
