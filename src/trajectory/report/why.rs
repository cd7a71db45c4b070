//! Why a step's winner won, as far as the record shows it.

use crate::domain::reaches_the_bar;
use crate::trajectory::{Candidate, Step};

pub fn of(step: &Step) -> String {
    let Some((index, winner)) = step.taken.and_then(|index| Some((index, step.candidates.get(index)?)))
    else {
        return why_none(step);
    };
    let (before, after) = (&step.candidates[..index], &step.candidates[index + 1..]);
    let passed_over = before.iter().find(|rival| is_trusted(rival));
    let mut sentences = vec![match winner.source.as_str() {
        "person" => return "A person did it.".into(),
        "recall" => "An earlier run did the same here.".to_owned(),
        "point" => "The local models found no target, and the large grounder pointed at this one.".into(),
        "reason" if passed_over.is_some() => {
            "The large model was asked for a better way, and proposed it.".into()
        }
        "reason" => "Nothing that cost less was trusted, so the large model was asked.".into(),
        _ if winner.purpose == "act" => "It is what the plan asks for next.".into(),
        _ => format!("It leads up to the plan's next target ({}).", winner.purpose.replace('_', " ")),
    }];
    let votes = winner.proposal.as_ref().map_or(0, |proposal| proposal.votes);
    sentences.extend((votes > 1).then(|| format!("{votes} samples agreed on it.")));
    let was_drawn = !is_trusted(winner) || passed_over.is_some_and(|rival| rival.source == winner.source);
    sentences.push(match was_drawn {
        true => format!(
            "It was drawn by lot among the rivals, to vary the rollout, with {}.",
            against_its_bar(winner)
        ),
        false if before.is_empty() || passed_over.is_some() => format!("It has {}.", against_its_bar(winner)),
        false => format!("It is the first in line to reach its bar, with {}.", against_its_bar(winner)),
    });
    let rivals =
        before.iter().chain(after).filter(|rival| rival.purpose == winner.purpose && rival.aim != winner.aim);
    sentences.extend(
        most_trusted(rivals)
            .map(|rival| format!("Its nearest rival, {}, has {}.", rival.summary, percent(rival.trust))),
    );
    sentences.join(" ")
}

fn why_none(step: &Step) -> String {
    match most_trusted(step.candidates.iter()) {
        _ if !step.rulings.is_empty() => "The gate refused the winner.".into(),
        _ if step.candidates.iter().any(is_trusted) => {
            "The winner was called off, since the screen no longer was as it should be.".into()
        }
        Some(best) => {
            format!("Nothing reached its bar. The best, {}, has {}.", best.summary, against_its_bar(best))
        }
        None => "Nothing on this screen offered a way on.".into(),
    }
}

fn most_trusted<'a>(among: impl Iterator<Item = &'a Candidate>) -> Option<&'a Candidate> {
    among.max_by(|one, other| one.trust.total_cmp(&other.trust))
}

fn is_trusted(candidate: &Candidate) -> bool {
    reaches_the_bar(candidate.trust, candidate.bar)
}

fn against_its_bar(candidate: &Candidate) -> String {
    let sort = match candidate.risk.as_str() {
        _ if candidate.fact.is_some() && candidate.aim.is_some() => "a reading",
        "commits" => "a step that may commit",
        "edits" => "an edit",
        _ => "a harmless step",
    };
    format!("a trust of {}, where {sort} needs {}", percent(candidate.trust), percent(candidate.bar))
}

fn percent(share: f32) -> String {
    format!("{:.0}%", 100.0 * share)
}
