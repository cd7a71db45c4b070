//! A rollout in Harbor's Agent Trajectory Interchange Format. It rejects unknown keys, so ours go under `extra`.

use serde_json::{Value as Json, json};

use super::code::shareable;
use super::dataset::Dataset;
use crate::collect::store::{Flaw, Move, Rollout, Shot};
use crate::domain::Result;
use crate::trajectory::{Candidate, Tokens};

/// None for a rollout that never saw a screen.
pub fn document(rollout: &Rollout, dataset: &Dataset) -> Result<Option<Json>> {
    let (record, shots) = (&rollout.record, rollout.shots());
    let (Some(first), Some(claim)) = (shots.first(), &record.claim) else { return Ok(None) };
    let picture = |shot: &Shot| -> Result<Json> {
        let path = format!("../{}", dataset.screenshot(rollout, shot)?);
        Ok(json!({ "type": "image", "source": { "media_type": "image/png", "path": path } }))
    };
    let mut steps =
        vec![json!({ "source": "user", "message": [text(&rollout.instruction()), picture(first)?] })];
    for it in rollout.moves() {
        steps.push(step(rollout, &it, it.after.as_ref().map(picture).transpose()?));
    }
    steps.push(json!({ "source": "agent", "message": claim.reason, "extra": { "status": claim.status, "answer": claim.answer } }));
    (1..).zip(&mut steps).for_each(|(id, step)| step["step_id"] = json!(id));
    let Tokens { input, output, cached, .. } = claim.tokens;
    Ok(Some(json!({
        "schema_version": "ATIF-v1.8",
        "session_id": record.key.to_string(),
        "agent": {
            "name": "handeye", "version": env!("CARGO_PKG_VERSION"),
            "model_name": record.conditions.get("model").filter(|model| *model != "none"),
        },
        "final_metrics": {
            "total_prompt_tokens": input, "total_completion_tokens": output, "total_cached_tokens": cached,
            "total_steps": steps.len(),
        },
        "steps": steps,
        "extra": { "outcome": record.outcome, "reason": record.reason, "judge": record.judge },
    })))
}

fn step(rollout: &Rollout, it: &Move, after: Option<Json>) -> Json {
    let number = it.step.number;
    let noted = it.taken.fact.iter().map(|fact| json!({ "do": "note", "text": fact.value }));
    let call = |(index, mut arguments): (usize, Json)| {
        let name = arguments.as_object_mut().and_then(|keys| keys.remove("do"));
        json!({ "tool_call_id": format!("c{number}-{index}"), "function_name": name, "arguments": arguments })
    };
    let calls: Vec<Json> =
        it.taken.actions.iter().map(shareable).chain(noted).enumerate().map(call).collect();
    let content: Vec<Json> = [text(it.effect())].into_iter().chain(after).collect();
    let scored = |candidate: &Candidate| {
        let bounds = candidate.aim.as_ref().map(|aim| aim.bounds);
        json!({ "summary": candidate.summary, "source": candidate.source, "trust": candidate.trust, "box": bounds })
    };
    let rejected = it.step.candidates.iter().enumerate().filter(|(index, _)| Some(*index) != it.step.taken);
    let began = rollout.run.started.parse::<jiff::Timestamp>().ok();
    let time =
        began.and_then(|began| began.checked_add(std::time::Duration::from_millis(it.step.millis)).ok());
    let calls_to_models = || rollout.run.calls.iter().filter(|call| call.step == number);
    let sum = |count: fn(Tokens) -> u64| calls_to_models().map(|call| count(call.tokens)).sum::<u64>();
    json!({
        "source": "agent",
        "timestamp": time,
        "message": it.taken.summary,
        // Only what was thought at the time. What a model wrote afterwards is under `extra`.
        "reasoning_content": it.taken.proposal.as_ref().map(|proposal| &proposal.thought),
        "observation": { "results": [{ "source_call_id": calls.last().map(|call| &call["tool_call_id"]), "content": content }] },
        "tool_calls": calls,
        "metrics": calls_to_models().next().map(|_| json!({
            "prompt_tokens": sum(|it| it.input), "completion_tokens": sum(|it| it.output), "cached_tokens": sum(|it| it.cached),
        })),
        "extra": {
            "taken": scored(it.taken),
            "rejected": rejected.map(|(_, candidate)| scored(candidate)).collect::<Vec<_>>(),
            "effect": it.step.effect,
            "wrong": rollout.has_flaw(number, Flaw::Wrong),
            "redundant": rollout.has_flaw(number, Flaw::Redundant),
            "model_written": rollout.reasoning(number),
        },
    })
}

fn text(words: &str) -> Json {
    json!({ "type": "text", "text": words })
}
