//! Choosing among the samples.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use crate::domain::{Candidate, Proposal, Purpose, Then};
use crate::llm::{Reply, json_in, object_schema};

/// The share of the score that agreement among the samples has. The verifier's trust has the rest.
const AGREEMENT: f32 = 0.6;
/// Two votes to one decide, and so does a wide gap in trust.
const CLOSE: f32 = 0.15;
/// A proposal whose first target does not show begins with a search, which is itself always trusted.
const SEARCHING: f32 = 0.2;

/// Merges the proposals that begin with the same action, and puts the best first.
pub fn rank(entries: Vec<Candidate>) -> Vec<Candidate> {
    let mut groups: Vec<Vec<Candidate>> = Vec::new();
    for entry in entries {
        match groups.iter_mut().find(|group| begin_alike(&group[0], &entry)) {
            Some(group) => group.push(entry),
            None => groups.push(vec![entry]),
        }
    }
    let mut ranked: Vec<Candidate> = groups.iter().filter_map(|group| most_typical(group)).collect();
    let total = votes_of(&ranked);
    ranked.sort_by(|one, other| score(other, total).total_cmp(&score(one, total)));
    ranked
}

pub fn is_close(ranked: &[Candidate]) -> bool {
    let total = votes_of(ranked);
    matches!(ranked, [best, next, ..] if score(best, total) - score(next, total) < CLOSE)
}

pub fn schema() -> Json {
    object_schema(&[("reason", json!({ "type": "string" })), ("choice", json!({ "type": "integer" }))])
}

/// Puts the judge's choice first. A verdict that cannot be read changes nothing.
pub fn obey(ranked: &mut [Candidate], verdict: &Reply) {
    let choice =
        json_in(&verdict.text).filter(|_| verdict.fault.is_none()).and_then(|said| said["choice"].as_u64());
    if let Some(passed) =
        choice.and_then(|number| ranked.get_mut(..number as usize)).filter(|up_to| !up_to.is_empty())
    {
        passed.rotate_right(1);
    }
}

fn begin_alike(one: &Candidate, other: &Candidate) -> bool {
    let (Some(ours), Some(theirs)) = (&one.proposal, &other.proposal) else { return false };
    let answer = |candidate: &Candidate| candidate.fact.as_ref().map(|fact| fact.value.clone());
    match (ours.intents.first(), theirs.intents.first(), &ours.then, &theirs.then) {
        (Some(_), Some(_), ..) if is_aimed(one) && is_aimed(other) => one.does_the_same_as(other),
        (Some(first), Some(second), ..) => first.said == second.said,
        (None, None, Then::End(status, _), Then::End(same, _)) => status == same,
        (None, None, Then::Finish, Then::Finish) => answer(one) == answer(other),
        _ => false,
    }
}

fn is_aimed(candidate: &Candidate) -> bool {
    candidate.purpose == Purpose::Act && !candidate.actions.is_empty()
}

/// The plan that shares most steps with the others and adds fewest of its own, with all their votes.
fn most_typical(group: &[Candidate]) -> Option<Candidate> {
    let plans: Vec<&Proposal> = group.iter().filter_map(|entry| entry.proposal.as_deref()).collect();
    let support = |plan: &Proposal| -> isize {
        let backers = |said: &str| {
            plans.iter().filter(|other| other.intents.iter().any(|step| step.said == said)).count()
        };
        plan.intents.iter().map(|step| 2 * backers(&step.said) as isize - plans.len() as isize).sum()
    };
    let (entry, plan) = group.iter().zip(&plans).rev().max_by_key(|(_, plan)| support(plan))?;
    let proposal = Proposal { votes: group.len(), ..(*plan).clone() };
    Some(Candidate { proposal: Some(Arc::new(proposal)), ..entry.clone() })
}

fn votes_of(candidates: &[Candidate]) -> usize {
    candidates.iter().flat_map(|candidate| &candidate.proposal).map(|proposal| proposal.votes).sum()
}

fn score(candidate: &Candidate, all_votes: usize) -> f32 {
    let share = votes_of(std::slice::from_ref(candidate)) as f32 / all_votes as f32;
    AGREEMENT * share
        + (1.0 - AGREEMENT) * if candidate.purpose.searches() { SEARCHING } else { candidate.trust }
}
