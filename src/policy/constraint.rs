//! What a task says to leave alone is left alone, whoever proposes otherwise.

use super::Attempt;
use super::deed::aimed_at;
use crate::domain::words::stems;
use crate::domain::{Author, Risk};

/// Refuses to change or press a control that a constraint names, and that nothing else in the task does.
pub fn refusal(attempt: &Attempt) -> Option<String> {
    let (plan, candidate) = (attempt.plan, attempt.candidate);
    // The task's own click may be on a caption that it never spelt out, as when "submit" presses Save.
    let is_bound = |is_input: bool| is_input || attempt.intent().author != Author::Task;
    let control =
        aimed_at(attempt).filter(|it| candidate.risk != Risk::None && is_bound(it.kind.is_input()))?;
    let name = stems(control.name());
    let names_it = |words: &str| !name.is_empty() && stems(words).windows(name.len()).any(|run| run == name);
    let rule = plan.constraints.iter().find(|rule| names_it(rule))?;
    let orders = plan
        .parts
        .iter()
        .map(|part| plan.constraints.iter().fold(part.words.clone(), |rest, rule| rest.replace(rule, " ")));
    (!orders.into_iter().any(|orders| names_it(&orders)))
        .then(|| format!("`{}` would go against \"{rule}\"", candidate.summary))
}
