//! The candidates that a skill has put forward for one step.

use super::Situation;
use crate::domain::words::mentions;
use crate::domain::{
    Action, Aim, Candidate, Element, Expect, Kind, Purpose, Rect, Result, Risk, Source, Step, least_trust,
};
use crate::verify::{Found, is_trusted};

/// How many of a query's rivals are kept for the record.
const RIVALS_KEPT: usize = 3;
const COMMITTING: &str =
    "save|submit|send|delete|remove|pay|buy|order now|confirm|publish|post|approve|reject|log out|sign out";

/// One way to advance an intent. It may find nothing to offer.
pub type Way = fn(&mut Offers) -> Result<()>;

pub struct Offers<'a> {
    pub situation: &'a Situation<'a>,
    candidates: Vec<Candidate>,
}

/// A button or an icon may do anything, unless it only leads on. Words commit only if they say so.
pub fn risk_of_clicking(element: &Element) -> Risk {
    match element.kind {
        Kind::Checkbox | Kind::Radio => Risk::Edits,
        Kind::Button | Kind::Icon => Risk::Commits,
        Kind::Text | Kind::Link if says_it_commits(element) => Risk::Commits,
        _ => Risk::None,
    }
}

pub fn says_it_commits(element: &Element) -> bool {
    element.words.len() < 5 && mentions(&element.text, COMMITTING)
}

impl<'a> Offers<'a> {
    pub fn new(situation: &'a Situation<'a>) -> Self {
        Self { situation, candidates: Vec::new() }
    }

    pub fn into_candidates(self) -> Vec<Candidate> {
        self.candidates
    }

    /// Whether something on offer is trusted, so that no fallback is needed.
    pub fn suffice(&self) -> bool {
        self.candidates.iter().any(is_trusted)
    }

    /// Tries the ways in their order, until something on offer is trusted.
    pub fn try_in_turn(&mut self, ways: &[Way]) -> Result<()> {
        self.try_each(ways, |offers, way| way(offers))
    }

    /// Makes the attempt with each item, until something on offer is trusted.
    pub fn try_each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        attempt: impl Fn(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        items.into_iter().try_for_each(|item| if self.suffice() { Ok(()) } else { attempt(self, item) })
    }

    /// Whether what would be taken works on the target itself, with more than this trust.
    pub fn reach_the_target(&self, trust: f32) -> bool {
        let first = self.candidates.iter().find(|candidate| is_trusted(candidate));
        first.is_some_and(|first| {
            first.trust > trust
                && matches!(first.purpose, Purpose::Act | Purpose::OpenInput | Purpose::Adjust)
        })
    }

    /// Offers actions that have no target to be wrong about. They expect a change and risk nothing.
    pub fn unaimed(
        &mut self,
        purpose: Purpose,
        summary: impl Into<String>,
        actions: Vec<Action>,
    ) -> &mut Candidate {
        self.candidates.push_mut(Candidate {
            intent: self.situation.id,
            source: Source::Follow,
            purpose,
            summary: summary.into(),
            aim: None,
            expect: match actions[..] {
                [] => Expect::Nothing,
                [Action::Scroll { .. }] => Expect::Movement,
                _ => Expect::Change,
            },
            actions,
            risk: Risk::None,
            completes: purpose == Purpose::Act,
            rules_out: false,
            fact: None,
            trust: 1.0,
            proposal: None,
        })
    }

    /// `verb` and the element's description make the summary.
    pub fn aimed(
        &mut self,
        purpose: Purpose,
        verb: &str,
        found: Found,
        actions: Vec<Action>,
    ) -> &mut Candidate {
        let Found { element, score, trust } = found;
        let is_wrong = || {
            self.situation.is_ruled_out(element)
                || super::astray::deletes_only_a_line(self.situation, element)
        };
        let trust = if purpose.touches_the_target() && is_wrong() { 0.0 } else { trust };
        let description = element.description();
        let candidate = self.unaimed(purpose, format!("{verb} {description}"), actions);
        candidate.aim = Some(Aim { element: Some(element.id), bounds: element.bounds, description, score });
        candidate.trust = trust;
        candidate
    }

    /// A click on the part of the element at `bounds`.
    pub fn click_at(&mut self, purpose: Purpose, found: Found, bounds: Rect) -> &mut Candidate {
        let candidate = self.aimed(purpose, "click", found, vec![Action::click(bounds.centre())]);
        if purpose == Purpose::Act {
            candidate.risk = risk_of_clicking(found.element);
        }
        if let Some(aim) = &mut candidate.aim {
            aim.bounds = bounds;
        }
        candidate
    }

    pub fn click(&mut self, purpose: Purpose, found: Found) -> &mut Candidate {
        self.click_at(purpose, found, found.element.bounds)
    }

    /// Rests the pointer on the element, for its submenu or its tooltip.
    pub fn point_at(&mut self, element: &Element) {
        let at = element.bounds.centre();
        self.aimed(Purpose::Unfold, "point at", settled(element), vec![Action::Hover { at }]);
    }

    /// Undoes the step that led to this page.
    pub fn go_back(&mut self, from: &Step) {
        let way_back = if from.opened_a_tab { Action::CloseTab } else { Action::Back };
        self.unaimed(Purpose::Retreat, "go back", vec![way_back]);
    }

    /// The candidate that was offered last only leads towards the intent, and does not meet it.
    pub fn make_the_last_preparatory(&mut self) {
        self.amend(|last| (last.purpose, last.completes) = (Purpose::Adjust, false));
    }

    /// Changes the candidate that was offered last.
    pub fn amend(&mut self, change: impl FnOnce(&mut Candidate)) {
        self.candidates.last_mut().map(change);
    }

    /// The intent is met as the screen stands, by no element in particular.
    pub fn met(&mut self, summary: impl Into<String>) -> &mut Candidate {
        self.unaimed(Purpose::Act, summary, Vec::new())
    }

    /// The intent is met as the element stands.
    pub fn already(&mut self, verb: &str, found: Found) -> &mut Candidate {
        self.aimed(Purpose::Act, verb, found, Vec::new())
    }
}

pub fn best<'a>(found: Vec<Found<'a>>) -> impl Iterator<Item = Found<'a>> {
    found.into_iter().take(RIVALS_KEPT)
}

pub fn trusted<'a>(found: &[Found<'a>], risk: Risk) -> Option<Found<'a>> {
    found.first().copied().filter(|first| first.trust >= least_trust(risk))
}

/// For an element that an earlier, judged step has already settled on, or that exact words pick out.
pub fn settled(element: &Element) -> Found<'_> {
    Found { element, score: 1.0, trust: 1.0 }
}
