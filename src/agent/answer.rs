//! The answer to a task, put together from what its steps have read.

use serde_json::Value as Json;

use crate::domain::{Fact, Intent, IntentId, Plan, Secrets, Step, Verb};

/// A model's answer to a part stands for all that the part read before.
pub fn so_far(plan: &Plan, steps: &[Step]) -> Json {
    let mut readings: Vec<(IntentId, Option<&String>, &Fact, Json)> = Vec::new();
    for (taken, fact) in
        steps.iter().filter_map(Step::action).filter_map(|taken| Some((taken, taken.fact.as_ref()?)))
    {
        let (id, Intent { verb, part, target, .. }) = (taken.intent, &plan.intents[taken.intent]);
        let rows = || fact.value.lines().map(Json::from);
        match (verb, readings.last_mut()) {
            (Verb::Read { .. }, Some((last, .., Json::Array(list)))) if *last == id => list.extend(rows()),
            (Verb::Read { field }, _) if target.every => {
                readings.push((id, field.as_ref(), fact, rows().collect()))
            }
            (Verb::Read { field }, _) => {
                readings.push((id, field.as_ref(), fact, fact.value.as_str().into()))
            }
            (Verb::Goal, _) => {
                readings.retain(|(earlier, ..)| plan.intents[*earlier].part != *part);
                readings.push((id, plan.parts[*part].field.as_ref(), fact, fact.value.as_str().into()));
            }
            _ => {}
        }
    }
    match &readings[..] {
        [] => Json::Null,
        [(_, None, _, only)] => only.clone(),
        _ => readings
            .iter()
            .map(|(_, field, fact, value)| (field.unwrap_or(&fact.key).clone(), value.clone()))
            .collect(),
    }
}

pub fn scrubbed(answer: &Json, secrets: &Secrets) -> Json {
    match answer {
        Json::Object(fields) => {
            fields.iter().map(|(name, value)| (name.clone(), scrubbed(value, secrets))).collect()
        }
        Json::Array(list) => list.iter().map(|value| scrubbed(value, secrets)).collect(),
        single => single.as_str().map_or(Json::Null, |text| secrets.scrub(text).into()),
    }
}
