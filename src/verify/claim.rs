//! Whether a model's claim of success has its evidence. The model's word alone counts for nothing.

use std::fmt;

use super::{demand, evidence, message};
use crate::domain::words::{bare, mentions, number, same_name};
use crate::domain::{
    Action, Effect, Element, Fact, IntentId, Ledger, Part, Plan, Purpose, Screen, Step, Word,
};

pub struct Claim {
    /// Texts that the model says show on the screen, or were noted.
    pub evidence: Vec<String>,
    pub answer: Option<String>,
}

impl fmt::Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the screen shows \"{}\"", self.evidence.join("\", \""))
    }
}

/// A goal, with all that has been done and seen.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub plan: &'a Plan,
    pub goal: IntentId,
    pub ledger: &'a Ledger,
    pub steps: &'a [Step],
    pub screen: &'a Screen,
}

/// The answer with the place where it shows, or the doubt that remains.
pub fn weigh(claim: &Claim, case: &Case) -> Result<Option<Fact>, String> {
    let noted = |quote: &str| case.ledger.facts.iter().rfind(|fact| same_name(&fact.value, quote));
    let source = |quote: &str| match case.screen.where_it_shows(quote) {
        Some(bounds) => Some((case.steps.len() + 1, bounds)),
        None => noted(quote).map(|fact| (fact.step, fact.bounds)),
    };
    if let Some(unseen) = claim.evidence.iter().find(|quote| source(quote).is_none()) {
        return Err(format!("\"{unseen}\" is not among the screen's elements or the notes"));
    }
    let first = claim.evidence.first().and_then(|quote| source(quote)).ok_or("it gives no evidence")?;
    let answer = claim.answer.as_ref().filter(|_| case.part().reads || demand::asks(&case.part().words));
    let times =
        |quote: &String| case.screen.elements.iter().filter(|it| it.span_of(quote).is_some()).count().max(1);
    let padded = claim
        .evidence
        .iter()
        .any(|quote| claim.evidence.iter().filter(|it| same_name(it, quote)).count() > times(quote));
    match answer {
        None if demand::needs_an_answer(case.part()) => {
            return Err("the task asks for an answer, and it gives none".into());
        }
        Some(answer) if source(answer).is_none() && (padded || !follows(answer, &claim.evidence)) => {
            return Err(format!(
                "the answer \"{answer}\" does not show, and does not follow from the evidence"
            ));
        }
        _ => case.doubt(answer.is_some()).map_or(Ok(()), Err)?,
    }
    Ok(answer.map(|answer| {
        let (step, bounds) = source(answer).unwrap_or(first);
        Fact { key: "answer".into(), value: answer.clone(), step, bounds }
    }))
}

/// The evidence for steps that the model said would meet the goal, if it is plain enough not to ask again.
pub fn as_foreseen(case: &Case) -> Option<String> {
    let last = case.steps.iter().rfind(|step| step.acted())?;
    let Some(Effect::Seen(seen)) = &last.effect else { return None };
    let settled = !case.part().reads && !demand::asks(&case.part().words) && case.doubt(false).is_none();
    let plain =
        last.committed() && case.announces_success(last) || !case.ends_the_task() && !case.part().is_a_goal;
    (settled && plain).then(|| seen.clone())
}

impl Case<'_> {
    fn part(&self) -> &Part {
        &self.plan.parts[self.plan.intents[self.goal].part]
    }

    fn ends_the_task(&self) -> bool {
        self.plan.parts[self.plan.intents[self.goal].part + 1..].iter().all(|later| later.field.is_some())
    }

    /// What the steps themselves leave open.
    fn doubt(&self, answered: bool) -> Option<String> {
        let part = self.plan.intents[self.goal].part;
        let own = |step: &&Step| self.plan.intent_behind(step).is_some_and(|intent| intent.part == part);
        let steps: Vec<&Step> = self.steps.iter().filter(own).collect();
        let mut since_the_last_change =
            steps.iter().rev().take_while(|step| !(self.changes(step) && step.took_effect()));
        let refusal = since_the_last_change.find_map(|step| match &step.effect {
            Some(Effect::Rejected(words)) if step.committed() => Some(words),
            _ => None,
        });
        if let Some(words) = refusal.filter(|_| !answered || demand::changes(self.part())) {
            return Some(format!("the application refused: {words}"));
        }
        let looked_since = |step: &Step| self.steps[step.number..].iter().any(|later| later.navigated);
        let unseen =
            steps.iter().find(|step| step.may_have_stored() && !step.took_effect() && !looked_since(step));
        if let Some(taken) = unseen.and_then(|step| step.action()) {
            return Some(format!("the outcome of `{}` never showed", taken.summary));
        }
        // The save that a step of a route leads up to may be a later step's.
        if demand::changes(self.part()) && (self.part().is_a_goal || self.ends_the_task()) {
            if !steps.iter().any(|step| self.changes(step)) {
                return Some("nothing was saved or sent".into());
            }
        } else if answered {
            return None;
        } else if !steps.iter().any(|step| step.acted() && step.took_effect() && !step.scrolled()) {
            return Some("no step took effect".into());
        }
        evidence::left_open(self.plan, self.steps, self.screen).filter(|_| self.ends_the_task())
    }

    /// Many buttons only open or filter something, so a click alone is no sign of a change.
    fn changes(&self, step: &Step) -> bool {
        let Some(taken) = step.action().filter(|taken| taken.purpose == Purpose::Act) else { return false };
        let agreed =
            matches!(taken.actions[..], [Action::AnswerDialog { accept: true, .. }]) && step.committed();
        let by_caption =
            step.aimed_at().is_some_and(|control| !control.kind.is_input() && demand::stores(control.name()));
        let seen =
            step.took_effect() && step.acted() && (agreed || by_caption || self.announces_success(step));
        (step.may_have_stored() || seen) && !self.logs_in(step)
    }

    fn announces_success(&self, step: &Step) -> bool {
        let after = self.steps.get(step.number).map_or(self.screen, |next| &next.screen);
        message::success(&after.new_since(&step.screen)).is_some_and(message::is_announcement)
    }

    /// Sending a name and a password changes nothing that the task is about.
    fn logs_in(&self, step: &Step) -> bool {
        let form = self.steps[..step.number - 1].iter().rev().take_while(|earlier| !earlier.committed());
        let typed: Vec<_> = form
            .filter(|earlier| earlier.edited().is_some_and(|it| !it.kind.is_toggle()))
            .filter_map(Step::action)
            .collect();
        let secrets = typed.iter().filter(|taken| taken.types_a_secret()).count();
        typed.len() <= 2 && secrets == 1 && !mentions(&self.part().words, "new password")
    }
}

/// An answer that does not show as it stands may be a yes or no, a count, a sum, or a list of what does.
fn follows(answer: &str, evidence: &[String]) -> bool {
    let numbers = |quote: &String| quote.split_whitespace().filter_map(number).collect::<Vec<_>>();
    let sum: Option<f64> = evidence.iter().map(|quote| numbers(quote).pop()).sum();
    let computed = |value: f64| {
        let mut known = evidence.iter().flat_map(numbers).chain(sum).chain([evidence.len() as f64]);
        known.any(|known| (known - value).abs() < 1e-6)
    };
    let holds = |quote: &String, item: &str| {
        let words = quote
            .split_whitespace()
            .map(|text| Word { text: text.into(), bounds: Default::default() })
            .collect();
        Element { words, ..Element::default() }.span_of(item).is_some()
    };
    let mut items = answer.split([',', ';', '\n']).filter(|item| !item.trim().is_empty());
    match number(answer) {
        Some(value) => computed(value),
        None => {
            ["yes", "no"].contains(&bare(answer).as_str())
                || items.all(|item| evidence.iter().any(|quote| holds(quote, item)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_quoted_counted_or_summed() {
        let evidence = ["Oars $1,200.50".to_owned(), "Rope $30".to_owned()];
        for answer in ["2", "1230.5", "1200.50", "Rope, oars", "No"] {
            assert!(follows(answer, &evidence), "{answer}");
        }
        for answer in ["3", "12", "Sails", "Oar", "Oars, sails"] {
            assert!(!follows(answer, &evidence), "{answer}");
        }
    }
}
