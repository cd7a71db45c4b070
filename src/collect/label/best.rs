//! Best-of-N over whole rollouts. The selector never sees a validator's outcome, so that it can be measured by it.

use serde::Deserialize;

use super::{Labeller, answer_of, of_type, picture};
use crate::collect::store::{Flaw, Move, Rollout, Selection, VERSION};
use crate::domain::{Result, Status};
use crate::llm::Part;

const JUDGE: &str = include_str!("../../../assets/prompts/best.md");

/// `rivals` is not empty.
pub async fn best_of(rivals: &[Rollout], labeller: Option<&Labeller>) -> Result<Selection> {
    let chosen = match labeller {
        Some(labeller) => {
            by_a_model(rivals, labeller).await?.map(|(best, reason)| (best, Some(labeller.name()), reason))
        }
        None => None,
    };
    let (best, judge, reason) = chosen.unwrap_or_else(|| {
        let best = rivals.iter().min_by_key(|rival| doubt(rival)).expect("there are rivals");
        (best, None, "It has the best evidence of its own".into())
    });
    let among = rivals.iter().map(|rival| rival.record.key.repeat).collect();
    Ok(Selection { version: VERSION, best: best.record.key.clone(), among, judge, reason })
}

/// By its ending, then its wrong steps, its least trusted step, and its length.
fn doubt(rollout: &Rollout) -> impl Ord {
    let ending = match rollout.record.claim.as_ref().map(|claim| claim.status) {
        Some(Status::Done) => 0,
        Some(Status::Unverified) => 1,
        _ => 2,
    };
    let moves = rollout.moves();
    let wrong = moves.iter().filter(|it| rollout.has_flaw(it.step.number, Flaw::Wrong)).count();
    let least_trusted = moves.iter().map(|it| (100.0 * (1.0 - it.taken.trust)) as u32).max();
    (ending, wrong, least_trusted.unwrap_or(100), moves.len())
}

/// As in Agent S3: from each rollout's first and last screens, and a narration of what its actions changed.
async fn by_a_model<'a>(rivals: &'a [Rollout], labeller: &Labeller) -> Result<Option<(&'a Rollout, String)>> {
    #[derive(Deserialize)]
    struct Said {
        reason: String,
        choice: i64,
    }
    let mut parts = vec![Part::Text(format!("Task:\n{}", rivals[0].instruction()))];
    for (number, rival) in (1..).zip(rivals) {
        let told = |it: &Move| {
            let change =
                rival.reasoning(it.step.number).map_or(it.effect(), |reasoning| &reasoning.reflection);
            format!("\n- {}: {change}", it.taken.summary)
        };
        let narration: String = rival.moves().iter().map(told).collect();
        parts.push(Part::Text(format!("Rollout {number}:{narration}\n{}", answer_of(rival))));
        let shots = rival.shots();
        for shot in shots.first().into_iter().chain(shots.last()) {
            parts.push(picture(rival, shot)?);
        }
    }
    let Said { reason, choice } =
        labeller.ask(JUDGE, parts, &[("reason", of_type("string")), ("choice", of_type("integer"))]).await?;
    Ok((1..).zip(rivals).find(|(number, _)| *number == choice).map(|(_, rival)| (rival, reason)))
}
