//! A rollout as an episode of AgentNet. What only a model can write is null where none did.

use serde_json::{Value as Json, json};

use super::code::{self, Coordinates};
use super::dataset::Dataset;
use super::parquet::Shape::{self, Flag, Image, Text, Whole};
use crate::collect::store::{Flaw, Rollout, Verdict};
use crate::domain::{Result, Status};

pub fn columns() -> Vec<(&'static str, Shape)> {
    let texts = ["observation", "thought", "action", "code", "reflection"].map(|name| (name, Text));
    let value =
        texts.into_iter().chain([("last_step_correct", Flag), ("last_step_redundant", Flag)]).collect();
    let step = Shape::Fields(vec![("index", Whole), ("image", Image), ("value", Shape::Fields(value))]);
    let texts = ["task_id", "instruction", "reason", "actual_task", "natural_language_task", "written_by"];
    let scores = ["alignment_score", "efficiency_score", "task_difficulty"].map(|name| (name, Whole));
    texts
        .map(|name| (name, Text))
        .into_iter()
        .chain(scores)
        .chain([("task_completed", Flag), ("traj", Shape::list(step))])
        .collect()
}

/// None for a rollout that never saw a screen.
pub fn episode(rollout: &Rollout, dataset: &Dataset) -> Result<Option<Json>> {
    let (record, shots) = (&rollout.record, rollout.shots());
    let (Some(last), Some(claim)) = (shots.last(), &record.claim) else { return Ok(None) };
    let completed = (record.outcome != Verdict::Unknown).then_some(record.outcome == Verdict::Pass);
    let mut steps = Vec::new();
    for it in rollout.moves() {
        let (number, reasoning) = (it.step.number, rollout.reasoning(it.step.number));
        let value = json!({
            "observation": reasoning.map(|it| &it.observation),
            "thought": reasoning.map(|it| &it.thought),
            "action": reasoning.map_or(&it.taken.summary, |it| &it.action),
            "code": code::of(it.taken, it.before.size, Coordinates::Unit),
            "last_step_correct": !rollout.has_flaw(number, Flaw::Wrong),
            "last_step_redundant": rollout.has_flaw(number, Flaw::Redundant),
            "reflection": reasoning.map_or(it.effect(), |it| &it.reflection),
        });
        steps.push(json!({ "index": steps.len(), "image": dataset.screenshot(rollout, &it.before)?, "value": value }));
    }
    let claims_success = matches!(claim.status, Status::Done | Status::Unverified);
    let value = json!({
        "observation": null, "thought": null, "action": if claims_success { "finish" } else { "give up" },
        "code": code::terminate(claims_success, &claim.answer),
        "last_step_correct": completed.map(|completed| completed == claims_success),
        "last_step_redundant": false, "reflection": claim.reason,
    });
    steps.push(json!({ "index": steps.len(), "image": dataset.screenshot(rollout, last)?, "value": value }));
    let summary = record.reflection.as_ref().map(|reflection| &reflection.summary);
    Ok(Some(json!({
        "task_id": record.key.to_string(), "instruction": rollout.instruction(), "traj": steps,
        "task_completed": completed, "reason": record.reason,
        "actual_task": summary.map(|it| &it.actual_task),
        "natural_language_task": summary.map(|it| &it.natural_language_task),
        "alignment_score": summary.map(|it| it.alignment_score),
        "efficiency_score": summary.map(|it| it.efficiency_score),
        "task_difficulty": summary.map(|it| it.task_difficulty),
        "written_by": record.reflection.as_ref().map(|reflection| &reflection.written_by),
    })))
}
