//! The stored types.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;

use super::anchor::Anchor;
use super::look::{Gist, Look};
use super::template::Template;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Episode {
    pub app: String,
    /// With slots where its values stood.
    pub task: String,
    /// The task's text vector.
    pub meaning: Bytes,
    /// Why the run failed. None for a run that was done.
    pub warning: Option<String>,
    /// One for each part of the task that took several steps, or a model.
    pub routes: Vec<Route>,
    pub moves: Vec<Move>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Route {
    pub words: Template,
    /// Structured steps, with the slots of `words`.
    pub steps: Vec<Json>,
    /// The clause that stated each step, with slots.
    #[serde(default)]
    pub said: Vec<String>,
    /// False where a step depended on what the application held at the time. It then only informs a model.
    pub replayable: bool,
    /// Its steps were stated in words, and not planned by a model. Their own effects are then the evidence.
    #[serde(default)]
    pub stated: bool,
    /// It was stated in another wording than `words`.
    #[serde(default)]
    pub borrowed: bool,
    /// Texts that showed the outcome, with slots.
    pub evidence: Vec<String>,
    pub answer: Option<Anchor>,
}

/// One step that served an intent.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Move {
    /// The intent without its value and its record.
    pub wording: String,
    pub meaning: Bytes,
    pub purpose: String,
    /// It was the intent's first step on its target.
    pub first_touch: bool,
    pub screen: Gist,
    /// None for a step with no target, or one whose target bore a value.
    pub look: Option<Look>,
}

/// A picture's file, or a unit vector in 127ths. Stored as base64.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn of_vector(values: &[f32]) -> Self {
        let largest = values.iter().fold(f32::EPSILON, |most, value| most.max(value.abs()));
        Self(values.iter().map(|value| (127.0 * value / largest).round() as i8 as u8).collect())
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        let dot = |one: &Self, other: &Self| {
            one.0.iter().zip(&other.0).map(|(a, b)| f32::from(*a as i8) * f32::from(*b as i8)).sum::<f32>()
        };
        dot(self, other) / (dot(self, self) * dot(other, other)).sqrt().max(1.0)
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        STANDARD.decode(String::deserialize(from)?).map(Self).map_err(serde::de::Error::custom)
    }
}
