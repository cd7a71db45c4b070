//! Whether a remembered route does all that a new wording orders, and nothing else.

use std::mem::discriminant;

use super::Reading;
use super::vocabulary::{Vocabulary, name_the_same, telling};
use crate::domain::words::{fold, mentions};
use crate::domain::{Author, Intent, Value, Verb};
use crate::memory::episodic::{Route, literal};
use crate::{policy, verify};

const SENDING: &str = "save|submit|apply|ok|go|yes|confirm|create|update|run|send|log in";
const DEMANDING: &str = "should|must|ought|has to|have to|make sure|ensure";
const EVERY: &str = "all|every|each|both|those|these|everything";

struct Comparison<'a> {
    route: &'a Route,
    reading: &'a Reading<'a>,
    /// The old wording, less its values.
    old_words: String,
    old: Vocabulary,
    /// All that the old wording, its steps and this run's values say.
    known: Vocabulary,
    new: Vocabulary,
}

/// The route's steps. Where the two wordings call a field or an answer differently, the new name holds.
pub fn steps(
    route: &Route,
    mut steps: Vec<Intent>,
    values: &[String],
    reading: &Reading,
) -> Option<Vec<Intent>> {
    let old_words = literal(&route.words.text);
    let said: Vec<&str> =
        steps.iter().map(|step| step.said.as_str()).chain(values.iter().map(String::as_str)).collect();
    let known = Vocabulary::of(&format!("{old_words} {}", said.join(" ")));
    let (old, new) = (Vocabulary::of(&old_words), Vocabulary::of(reading.words));
    let comparison = Comparison { route, reading, old_words, old, known, new };
    steps.iter_mut().for_each(|step| comparison.rename(step));
    comparison.take_over_the_questions(&mut steps)?;
    let agrees = policy::ask_alike(&comparison.old_words, reading.orders)
        && comparison.orders(&steps)
        && comparison.is_carried_out_by(&steps)
        && reading.constraints.iter().all(|constraint| !forbids(constraint, &steps));
    agrees.then_some(steps)
}

fn name(intent: &Intent) -> &str {
    intent.target.name.as_deref().unwrap_or_default()
}

fn given(intent: &Intent) -> Option<String> {
    match &intent.value {
        Some(Value::Given(text)) => Some(fold(&text.to_string())),
        _ => None,
    }
}

fn is_a_question(intent: &Intent) -> bool {
    matches!(intent.verb, Verb::Read { .. })
}

fn edits(intent: &Intent) -> bool {
    intent.verb.edits() && !intent.logs_in()
}

fn sends(intent: &Intent) -> bool {
    let by_its_name = intent.verb == Verb::Click && mentions(name(intent), SENDING);
    (by_its_name || matches!(intent.verb, Verb::Submit | Verb::Confirm)) && !intent.logs_in()
}

/// A click that does something of its own, as Archive does. Edit and Add only open a form.
fn is_a_deed(intent: &Intent) -> bool {
    let does = intent.states_a_deed() || crate::domain::lexicon::names_a_change(name(intent));
    intent.verb == Verb::Click
        && does
        && !sends(intent)
        && !mentions(name(intent), "edit|change|add|new|create")
}

fn changes(intent: &Intent) -> bool {
    edits(intent) || sends(intent) || is_a_deed(intent)
}

fn forbids(constraint: &str, steps: &[Intent]) -> bool {
    let (forbidden, about_all) = (Vocabulary::of(constraint), mentions(constraint, "anything|nothing"));
    steps.iter().filter(|step| changes(step)).any(|step| {
        let by_name = forbidden.shares(name(step)) > 0 || sends(step) && mentions(constraint, SENDING);
        by_name || about_all && !mentions(constraint, "else")
    })
}

impl Comparison<'_> {
    /// The new wording's own intent that enters the same value.
    fn counterpart(&self, step: &Intent) -> Option<&Intent> {
        let sets = self.reading.intents.iter().filter(|own| own.verb == Verb::Set && step.verb == Verb::Set);
        sets.filter(|own| own.value.is_some()).find(|own| given(own) == given(step))
    }

    fn rename(&self, step: &mut Intent) {
        let Some(own) = self.counterpart(step).filter(|own| !telling(name(own)).is_empty()) else { return };
        let has_changed = !self.old.covers(name(own)) || !self.new.covers(name(step));
        if has_changed && !name_the_same(name(own), name(step)) {
            step.target.name.clone_from(&own.target.name);
        }
    }

    /// None where one wording asks for an answer and the other does not.
    fn take_over_the_questions(&self, steps: &mut Vec<Intent>) -> Option<()> {
        let asked: Vec<&Intent> = self.reading.intents.iter().filter(|own| is_a_question(own)).collect();
        let answered = steps.iter().filter(|step| is_a_question(step)).count()
            + usize::from(self.route.answer.is_some());
        match (&asked[..], steps.iter_mut().find(|step| is_a_question(step))) {
            ([], None) if answered == 0 && !verify::asks(self.reading.orders) => {}
            ([own], Some(step)) if answered == 1 => {
                if !name_the_same(name(own), name(step)) {
                    step.target.name.clone_from(&own.target.name);
                }
            }
            ([own], None) if answered == 1 => steps.push(Intent { author: Author::Memory, ..(*own).clone() }),
            _ => return None,
        }
        Some(())
    }

    /// Whether the new wording asks for each step that matters.
    fn orders(&self, steps: &[Intent]) -> bool {
        let own = self.reading.intents;
        let was_stated = |name: &str| !telling(name).is_empty() && self.old.covers(name);
        let is_ordered = |step: &Intent| {
            let same_deed = |it: &Intent| it.verb == step.verb && name_the_same(name(it), name(step));
            let values = step.target.record.iter().cloned().chain(given(step).filter(|_| !step.logs_in()));
            let is_named = self.new.covers(name(step)) || !was_stated(name(step));
            values.into_iter().all(|value| self.new.covers(&value))
                && (!step.target.every || mentions(self.reading.words, EVERY))
                && match step.verb {
                    _ if step.logs_in() => true,
                    Verb::Check if telling(name(step)).is_empty() || step.target.every => true,
                    Verb::Check | Verb::Uncheck => {
                        own.iter().any(same_deed) || !self.route.stated && is_named && own.is_empty()
                    }
                    Verb::Set | Verb::Type => is_named || self.counterpart(step).is_some(),
                    _ => !is_a_deed(step) || is_named || policy::is_grave(name(step)),
                }
        };
        let stops = steps.iter().filter(|step| step.verb == Verb::Click && !sends(step) && !is_a_deed(step));
        let stops: Vec<&str> = stops.map(name).filter(|name| was_stated(name)).collect();
        let same_place = stops.is_empty() || stops.iter().any(|stop| self.new.covers(stop));
        let is_a_goal = !self.reading.unclear.is_empty();
        let wants_it_sent = is_a_goal
            || own.iter().any(|it| sends(it) || is_a_deed(it))
            || mentions(self.reading.orders, SENDING);
        // A model's steps have no words of the user's to answer to, so its goal must be stated in full again.
        let same_goal = self.route.stated || self.new.covers(&self.old_words);
        steps.iter().all(is_ordered) && same_place && same_goal && (wants_it_sent || !steps.iter().any(sends))
    }

    /// Whether the steps do each thing that the new wording orders. Words that were not understood must add nothing.
    fn is_carried_out_by(&self, steps: &[Intent]) -> bool {
        let Reading { intents, unclear, background, .. } = self.reading;
        let demands = background.iter().filter(|remark| mentions(remark, DEMANDING));
        intents.iter().enumerate().all(|(at, own)| self.is_met_by(own, &intents[at + 1..], steps))
            && unclear.iter().chain(demands).all(|clause| self.known.covers(clause))
    }

    /// Whether the steps do what one intent of the new wording orders. `later` are the intents after it.
    fn is_met_by(&self, own: &Intent, later: &[Intent], steps: &[Intent]) -> bool {
        let has = |same: &dyn Fn(&Intent) -> bool| steps.iter().any(same);
        let leads_on = later.iter().any(|later| changes(later) || is_a_question(later));
        let picks_alike = own.target.ordinal.is_none_or(|nth| {
            leads_on && own.verb != Verb::Open || has(&|it| it.target.ordinal == Some(nth))
        });
        if !picks_alike || own.target.every && !has(&|step| step.target.every) {
            return false;
        }
        match &own.verb {
            _ if own.optional || own.logs_in() => true,
            Verb::Set if let Some(value) = given(own) => {
                has(&|step| {
                    given(step).as_ref() == Some(&value)
                        || step.target.record.as_deref().map(fold).as_ref() == Some(&value)
                }) || self.known.covers(&value) && self.known.covers(name(own)) && !value.is_empty()
            }
            Verb::Check if telling(name(own)).is_empty() || own.target.every => {
                has(&|step| step.verb == Verb::Check)
            }
            Verb::Check | Verb::Uncheck => {
                has(&|step| step.verb == own.verb && name_the_same(name(own), name(step)))
            }
            Verb::Click | Verb::DoubleClick | Verb::RightClick | Verb::Hover if !sends(own) => {
                self.known.covers(name(own)) || policy::is_grave(name(own)) || leads_on && !is_a_deed(own)
            }
            Verb::Click | Verb::Submit | Verb::Confirm => has(&|step| sends(step) || is_a_deed(step)),
            Verb::Search | Verb::Find | Verb::Open | Verb::Scroll { .. } | Verb::Read { .. } => true,
            Verb::Press(_) | Verb::Visit { .. } | Verb::Drag { .. } => has(&|step| step.verb == own.verb),
            verb => has(&|step| discriminant(&step.verb) == discriminant(verb) && step.value == own.value),
        }
    }
}
