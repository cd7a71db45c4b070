//! Tasks that a model writes from the map, as in OpenMobile: proposed, judged, and thinned out by likeness.

use serde::Deserialize;
use serde_json::json;

use super::place::Place;
use crate::collect::label::{Labeller, of_type};
use crate::domain::Result;
use crate::llm::{Part, object_schema};
use crate::onnx::Encoder;

const WRITER: &str = include_str!("../../../assets/prompts/invent.md");
const CRITIC: &str = include_str!("../../../assets/prompts/critic.md");
const MOST_A_SCREEN: usize = 3;
const MOST_ELSEWHERE: usize = 30;
const MOST_TASKS: usize = 100;
const LEAST_SCORE: u8 = 4;
const TOO_ALIKE: f32 = 0.8;

#[derive(Deserialize)]
struct Proposed {
    tasks: Vec<String>,
}

#[derive(Deserialize)]
struct Judged {
    scores: Vec<Score>,
}

#[derive(Deserialize)]
struct Score {
    clarity: u8,
    reasonableness: u8,
}

/// The tasks for one screen that pass the judge, each with its score.
pub async fn on(
    at: usize,
    places: &[Place],
    may_commit: bool,
    labeller: &Labeller,
) -> Result<Vec<(u8, String)>> {
    let picture = |place: &Place| place.sighting.picture.clone().map(Part::Image);
    let (place, mut parts) = (&places[at], Vec::new());
    let before = place.parent.map(|parent| ("The screen before", &places[parent]));
    let after =
        places.iter().filter(|next| next.parent == Some(at)).take(3).map(|next| ("A screen after", next));
    for (role, shown) in [("The screen", place)].into_iter().chain(before).chain(after) {
        parts.push(Part::Text(format!("{role}: {}", shown.title())));
        parts.extend(picture(shown));
    }
    let elsewhere: Vec<String> = places.iter().take(MOST_ELSEWHERE).map(Place::title).collect();
    let rule =
        if may_commit { "may add and change data" } else { "must only look things up, and change nothing" };
    parts.push(Part::Text(format!("Other screens: {}\n\nThe tasks {rule}.", elsewhere.join("; "))));
    let keys = [("tasks", json!({ "type": "array", "items": of_type("string") }))];
    let Proposed { mut tasks } = labeller.ask(WRITER, parts.clone(), &keys).await?;
    tasks.retain(|task| !task.trim().is_empty());
    tasks.truncate(MOST_A_SCREEN);
    if tasks.is_empty() {
        return Ok(Vec::new());
    }
    parts.push(Part::Text(format!("Tasks: {}", json!(tasks))));
    let score = object_schema(&[("clarity", of_type("integer")), ("reasonableness", of_type("integer"))]);
    let Judged { scores } =
        labeller.ask(CRITIC, parts, &[("scores", json!({ "type": "array", "items": score }))]).await?;
    let good =
        scores.into_iter().zip(tasks).filter(|(it, _)| it.clarity.min(it.reasonableness) >= LEAST_SCORE);
    Ok(good.map(|(it, task)| (it.clarity.saturating_add(it.reasonableness), task)).collect())
}

/// The best first, without any that is much like a better one.
pub fn thinned(mut tasks: Vec<(u8, String)>, encoder: &Encoder) -> Result<Vec<String>> {
    tasks.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
    let vectors = encoder.sentences(&tasks.iter().map(|(_, task)| task.as_str()).collect::<Vec<_>>())?;
    let mut kept: Vec<usize> = Vec::new();
    for (at, vector) in vectors.iter().enumerate() {
        let is_new = kept.iter().all(|other| crate::ground::cosine(vector, &vectors[*other]) < TOO_ALIKE);
        kept.extend((is_new && kept.len() < MOST_TASKS).then_some(at));
    }
    Ok(kept.into_iter().map(|at| tasks[at].1.clone()).collect())
}
