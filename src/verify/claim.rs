//! Whether a model's claim of success has its evidence. The model's word alone counts for nothing.

use super::{evidence, message};
use crate::domain::words::{bare, mentions, number, same_name};
use crate::domain::{Effect, Fact, IntentId, Ledger, Part, Plan, Purpose, Screen, Step};

const CHANGES: &str = "add|create|change|set|update|delete|remove|mark|make|should|must|become|save|send|close|assign|\
    rename|edit|move|post|enter|record|register|book|cancel|pay|buy|put|replace|correct|raise|write|upload|archive|\
    approve|submit|turn|enable|disable|give|rid";
const QUESTIONS: &str = "what|what's|which|who|whose|when|where|whether|how many|how much|tell me|let me know|find out|\
    look up|report|read|give me|to know";

pub struct Claim {
    /// Texts that the model says show on the screen, or were noted.
    pub evidence: Vec<String>,
    pub answer: Option<String>,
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
    let answer = claim
        .answer
        .as_ref()
        .filter(|_| case.part().reads || asks(&case.part().words) || !case.demands_change());
    match answer {
        None if case.needs_an_answer() => return Err("the task asks for an answer, and it gives none".into()),
        Some(answer) if source(answer).is_none() && !follows(answer, &claim.evidence) => {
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
    let last =
        case.steps.iter().rfind(|step| step.action().is_some_and(|taken| !taken.actions.is_empty()))?;
    let Some(Effect::Seen(seen)) = &last.effect else { return None };
    let announced = last.committed()
        && message::success(&case.screen.new_since(&last.screen)).is_some_and(message::is_announcement);
    let settled = !case.part().reads && !asks(&case.part().words) && case.doubt(false).is_none();
    (settled && (announced || !case.ends_the_task())).then(|| seen.clone())
}

impl Case<'_> {
    fn part(&self) -> &Part {
        &self.plan.parts[self.plan.intents[self.goal].part]
    }

    fn ends_the_task(&self) -> bool {
        self.plan.parts[self.plan.intents[self.goal].part + 1..].iter().all(|later| later.field.is_some())
    }

    fn needs_an_answer(&self) -> bool {
        let words = &self.part().words;
        self.part().field.is_some() || mentions(words, "tell me") || self.part().reads && asks(words)
    }

    fn demands_change(&self) -> bool {
        sentences(&self.part().words).any(|sentence| {
            let order = sentence
                .split([',', ':'])
                .flat_map(|piece| piece.split(" and "))
                .take_while(|piece| !asks(piece));
            order.into_iter().any(|piece| mentions(piece, CHANGES))
        })
    }

    /// What the steps themselves leave open.
    fn doubt(&self, answered: bool) -> Option<String> {
        let part = self.plan.intents[self.goal].part;
        let intent = |step: &Step| step.action().map(|taken| &self.plan.intents[taken.intent]);
        let own = |step: &&Step| intent(step).is_some_and(|intent| intent.part == part && !intent.logs_in());
        let steps: Vec<&Step> = self.steps.iter().filter(own).collect();
        if let Some(Effect::Rejected(words)) =
            steps.iter().rfind(|step| step.committed()).and_then(|step| step.effect.as_ref())
        {
            return Some(format!("the application refused: {words}"));
        }
        let looked_since = |step: &Step| self.steps[step.number..].iter().any(|later| later.navigated);
        let unseen = |step: &&&Step| step.may_have_stored() && !step.took_effect() && !looked_since(step);
        if let Some(taken) = steps.iter().find(unseen).and_then(|step| step.action()) {
            return Some(format!("the outcome of `{}` never showed", taken.summary));
        }
        let worked = |step: &&&Step| {
            step.took_effect() && step.action().is_some_and(|taken| !taken.actions.is_empty())
        };
        let changes = |step: &&Step| {
            let by_name = step.aimed_at().is_some_and(|link| mentions(link.name(), CHANGES));
            let acts = step.action().is_some_and(|taken| taken.purpose == Purpose::Act);
            (step.may_have_stored()
                || step.took_effect() && (step.committed() || acts && by_name && !step.navigated))
                && !self.follows_a_secret(step)
        };
        if self.ends_the_task() && self.demands_change() {
            if !steps.iter().any(changes) {
                return Some("nothing was saved or sent".into());
            }
        } else if answered {
            return None;
        } else if !self
            .steps
            .iter()
            .any(|step| worked(&&step) && intent(step).is_some_and(|intent| intent.part == part))
        {
            return Some("no step took effect".into());
        }
        evidence::left_open(self.plan, self.steps, self.screen).filter(|_| self.ends_the_task())
    }

    /// Sending a password is a log-in, and changes nothing that the task is about.
    fn follows_a_secret(&self, step: &Step) -> bool {
        let form = self.steps[..step.number - 1].iter().rev().take_while(|earlier| !earlier.committed());
        let typed: Vec<_> =
            form.filter(|earlier| earlier.edited().is_some()).filter_map(Step::action).collect();
        typed.len() <= 2
            && typed.iter().any(|taken| taken.types_a_secret())
            && !mentions(&self.part().words, "new password")
    }
}

fn sentences(words: &str) -> impl Iterator<Item = &str> {
    words.split(['\n', ';', '?', '!']).flat_map(|line| line.split(". "))
}

/// Whether the words ask for something to be reported.
fn asks(words: &str) -> bool {
    let opens_with_a_question = |sentence: &str| {
        let opening: Vec<&str> = sentence.split_whitespace().take(2).collect();
        mentions(&opening.join(" "), QUESTIONS)
    };
    mentions(words, "tell me|let me know|find out|to know|how many|how much")
        || sentences(words).any(opens_with_a_question)
}

/// An answer that does not show as it stands may be a yes or no, a count, a sum, or a list of what does.
fn follows(answer: &str, evidence: &[String]) -> bool {
    let numbers = |quote: &String| quote.split_whitespace().filter_map(number).collect::<Vec<_>>();
    let sum: Option<f64> = evidence.iter().map(|quote| numbers(quote).pop()).sum();
    let computed = |value: f64| {
        let mut known = evidence.iter().flat_map(numbers).chain(sum).chain([evidence.len() as f64]);
        known.any(|known| (known - value).abs() < 1e-6)
    };
    let quoted =
        |item: &str| item.trim().is_empty() || evidence.iter().any(|quote| bare(quote).contains(&bare(item)));
    match number(answer) {
        Some(value) => computed(value),
        None => ["yes", "no"].contains(&bare(answer).as_str()) || answer.split([',', ';', '\n']).all(quoted),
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
        for answer in ["3", "12", "Sails", "Oars, sails"] {
            assert!(!follows(answer, &evidence), "{answer}");
        }
    }
}
