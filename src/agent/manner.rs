//! How a run that is one of many differs from a plain one.

use async_trait::async_trait;
use fastrand::Rng;
use serde_json::Value as Json;

use super::eye::View;
use crate::domain::{Candidate, Purpose, Risk, Step};
use crate::policy::Wariness;
use crate::surface::Surface;
use crate::task::Resolved;
use crate::verify::is_trusted;

/// Below this trust, not even a guess is worth a rollout.
const FAINTEST: f32 = 0.02;
/// What searching on, or giving up, weighs against the guesses.
const NO_GUESS: f32 = 0.1;

#[derive(Default)]
pub struct Manner<'a> {
    /// With one, the last screen and the controls that pages declare are recorded too.
    pub onlooker: Option<&'a mut dyn Onlooker>,
    /// With these, a target is drawn among the rivals, and is not always the best.
    pub dice: Option<Rng>,
    pub wariness: Option<Wariness>,
}

/// The application as it stands, while it is still open.
pub struct Scene<'a> {
    pub surface: &'a mut dyn Surface,
    pub view: &'a View,
    pub task: &'a Resolved,
}

/// Sees the application before the first action and after the last. The agent learns nothing of what it finds.
#[async_trait]
pub trait Onlooker: Send {
    /// False calls the run off.
    async fn begin(&mut self, scene: Scene<'_>) -> bool;

    /// False keeps the run out of memory.
    async fn end(&mut self, scene: Scene<'_>, answer: &Json) -> bool;
}

/// Draws the candidate to take. What may commit is still never guessed at.
pub fn vary(step: &Step, dice: &mut Rng) -> Option<usize> {
    let is_a_rival = |candidate: &Candidate| {
        let may_be_guessed =
            candidate.risk != Risk::Commits && candidate.fact.is_none() && candidate.trust >= FAINTEST;
        candidate.aim.is_some()
            && candidate.purpose == Purpose::Act
            && (is_trusted(candidate) || may_be_guessed)
    };
    let mut choices: Vec<(Option<usize>, f32)> = (step.candidates.iter().enumerate())
        .filter(|(_, candidate)| is_a_rival(candidate) && !candidate.types_a_secret())
        .map(|(index, candidate)| (Some(index), candidate.trust.sqrt()))
        .collect();
    match step.action() {
        Some(best) if is_a_rival(best) && !best.types_a_secret() => {}
        Some(best) if !best.purpose.searches() => return step.taken,
        _ => choices.push((step.taken, NO_GUESS.sqrt())),
    }
    let mut left = dice.f32() * choices.iter().map(|(_, weight)| weight).sum::<f32>();
    let drawn = choices.into_iter().find(|(_, weight)| {
        left -= weight;
        left <= 0.0
    });
    drawn.map_or(step.taken, |(index, _)| index)
}
