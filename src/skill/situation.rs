//! All that a skill may know: the screen, the plan, and the steps so far.

use std::path::PathBuf;
use std::time::Duration;

use super::compare::sole;
use super::opened;
use crate::domain::record::Tie;
use crate::domain::{
    Action, Author, Element, Fact, Intent, IntentId, Kind, Ledger, Plan, Progress, Purpose, Rect, Result,
    Screen, Step, Text, Value, on_this_page, record,
};
use crate::ground::Query;
use crate::surface::Frame;
use crate::verify::{self, Case, Finder, Found, History};

#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub screen: &'a Screen,
    pub frame: &'a Frame,
    /// The boxes that hold secrets.
    pub masks: &'a [Rect],
    pub plan: &'a Plan,
    pub id: IntentId,
    pub ledger: &'a Ledger,
    pub steps: &'a [Step],
    /// The files that the user gave.
    pub files: &'a [PathBuf],
    pub finder: &'a Finder,
    /// It only asks whether a later intent's target is at hand, and so looks no further.
    pub peeks: bool,
    pub since_last_action: Duration,
}

impl<'a> Situation<'a> {
    pub fn intent(&self) -> &'a Intent {
        &self.plan.intents[self.id]
    }

    pub fn next_intent(&self) -> Option<&'a Intent> {
        self.plan.intents.get(self.id + 1)
    }

    pub fn later_intents(&self) -> &'a [Intent] {
        &self.plan.intents[self.id + 1..]
    }

    pub fn previous_intent(&self) -> Option<&'a Intent> {
        self.earlier_intents().next()
    }

    /// The latest first, without those that were dropped.
    pub fn earlier_intents(&self) -> impl Iterator<Item = &'a Intent> + use<'a> {
        self.plan.intents[..self.id].iter().rev().filter(|intent| intent.progress != Progress::Dropped)
    }

    /// The words of the task's part that the intent belongs to.
    pub fn task_words(&self) -> &'a str {
        self.plan.parts.get(self.intent().part).map_or("", |part| &part.words)
    }

    /// A value that the coming step reads off this screen.
    pub fn fact(&self, key: String, value: String, bounds: Rect) -> Fact {
        Fact { key, value, step: self.steps.len() + 1, bounds }
    }

    pub fn case(&self) -> Case<'a> {
        Case { plan: self.plan, goal: self.id, ledger: self.ledger, steps: self.steps, screen: self.screen }
    }

    /// The steps taken for this intent.
    pub fn own_steps(&self) -> &'a [Step] {
        let others = self
            .steps
            .iter()
            .rposition(|step| step.action().map_or(!step.overtaken, |taken| taken.intent != self.id));
        &self.steps[others.map_or(0, |last| last + 1)..]
    }

    /// The latest first, for whichever intent.
    pub fn steps_on_this_page(&self) -> impl Iterator<Item = &'a Step> + Clone + use<'a> {
        on_this_page(self.steps)
    }

    /// The latest first.
    pub fn own_steps_on_this_page(&self) -> impl Iterator<Item = &'a Step> + use<'a> {
        on_this_page(self.own_steps())
    }

    pub fn step_before_this_intent(&self) -> Option<&'a Step> {
        self.steps[..self.steps.len() - self.own_steps().len()].last()
    }

    /// The step that led to this page.
    pub fn arrival(&self) -> Option<&'a Step> {
        self.steps.iter().rfind(|step| step.navigated)
    }

    pub fn steps_to(&self, purpose: Purpose) -> impl DoubleEndedIterator<Item = &'a Step> + use<'a> {
        self.own_steps().iter().filter(move |step| step.purpose() == Some(purpose))
    }

    pub fn has_tried(&self, purpose: Purpose) -> bool {
        self.steps_to(purpose).next().is_some()
    }

    pub fn has_acted(&self) -> bool {
        !self.steps_to(Purpose::Act).all(|step| verify::hit_dead_words(step, self.intent()))
    }

    /// Whether an earlier try at this very intent took the element for its target, in vain.
    pub fn is_ruled_out(&self, element: &Element) -> bool {
        let is_an_earlier_try = |step: &&Step| {
            step.action().filter(|taken| taken.purpose.touches_the_target()).is_some_and(|taken| {
                let tried = &self.plan.intents[taken.intent];
                *tried == Intent { progress: Progress::Dropped, ..self.intent().clone() }
            })
        };
        let mut tries = self.steps_on_this_page().filter(is_an_earlier_try);
        self.intent().author == Author::Task
            && tries.any(|step| self.again(step).is_some_and(|it| it.id == element.id))
    }

    /// The last step that did anything, for whichever intent.
    pub fn last_action(&self) -> Option<&'a Step> {
        self.steps.iter().rev().find(|step| step.acted())
    }

    /// What the last action brought up.
    pub fn fresh(&self) -> Vec<&'a Element> {
        self.last_action().map(|step| self.screen.new_since(&step.screen)).unwrap_or_default()
    }

    /// The intent's value, with a noted one taken from the ledger.
    pub fn value(&self) -> Option<Text> {
        match self.intent().value.as_ref()? {
            Value::Given(text) => Some(text.clone()),
            Value::Like(words) => Some(Text::plain(words)),
            Value::Fitting { starts, holds, ends } => {
                starts.as_ref().or(holds.as_ref()).or(ends.as_ref()).map(Text::plain)
            }
            Value::Noted(words) => self.ledger.meant_by(words).map(|fact| Text::plain(&fact.value)),
        }
    }

    /// The record that was last searched for or found, unless it has been opened since.
    pub fn subject(&self) -> Option<String> {
        self.earlier_intents().find_map(Intent::record_sought).filter(|record| !self.is_open(record))
    }

    /// Whether the run went into this record, and has not gone elsewhere since.
    pub fn is_open(&self, record: &str) -> bool {
        opened::is_open(self, record)
    }

    pub fn came_by_a_search(&self) -> bool {
        self.arrival().and_then(Step::aimed_at).is_some_and(|it| it.kind == Kind::Field)
    }

    /// Whether the intent comes from the user's plain words, and from no structured step, model or memory.
    pub fn is_in_words(&self) -> bool {
        let intent = self.intent();
        intent.author == Author::Task && self.plan.parts.get(intent.part).is_some_and(|part| part.is_in_words)
    }

    /// Whether the intent is about no record, or about the one that is open.
    pub fn is_at_its_record(&self) -> bool {
        self.intent().target.record.as_ref().is_none_or(|record| self.is_open(record))
    }

    pub fn tie_to_its_record(&self, element: &Element) -> Option<Tie> {
        let anchors = record::mentions(self.screen, self.intent().target.record.as_deref()?);
        record::tie(self.screen, &anchors, element)
    }

    pub fn belongs_to_its_record(&self, element: &Element) -> bool {
        self.tie_to_its_record(element).is_some()
    }

    pub fn find(&self, query: &Query) -> Result<Vec<Found<'a>>> {
        self.finder.find(query, self.screen, &self.history())
    }

    pub fn find_among(&self, query: &Query, among: &[&Element]) -> Result<Vec<Found<'a>>> {
        self.finder.find_among(query, self.screen, among, &self.history())
    }

    /// The verifier's view of one element that a rule picked by its exact name.
    pub fn judge(&self, query: &Query, element: &'a Element) -> Result<Found<'a>> {
        let found = self.find_among(query, &[element])?;
        Ok(found.first().copied().unwrap_or(Found { element, score: 0.0, trust: 0.0 }))
    }

    /// The element of the present screen that an earlier step aimed at.
    pub fn again(&self, step: &Step) -> Option<&'a Element> {
        let old = step.aimed_at()?;
        let alike = |element: &&Element| element.kind.is_input() == old.kind.is_input();
        let in_place = |element: &&Element| {
            element.bounds.overlap(old.bounds) > 0.4 && (old.kind.is_input() || element.text == old.text)
        };
        let labelled =
            self.screen.elements.iter().filter(|element| old.label.is_some() && element.label == old.label);
        sole(labelled).or_else(|| self.screen.elements.iter().filter(alike).find(in_place))
    }

    pub fn history(&self) -> History {
        let filled = self.steps_on_this_page().filter(|step| {
            step.edited().is_some() && step.action().is_some_and(|taken| taken.intent != self.id)
        });
        let in_vain = self
            .own_steps()
            .iter()
            .filter(|step| !step.took_effect() && step.edited().is_none() && !only_pointed(step));
        History {
            tried: in_vain.filter_map(|step| self.again(step)).map(|element| element.id).collect(),
            filled: filled.filter_map(|step| self.again(step)).map(|element| element.id).collect(),
            fresh: self.fresh().iter().map(|element| element.id).collect(),
        }
    }
}

/// A control that does nothing under the pointer may still answer a click.
fn only_pointed(step: &Step) -> bool {
    step.action().is_some_and(|taken| matches!(taken.actions[..], [Action::Hover { .. }]))
}
