//! What a collection stores beside each trajectory. `docs/collection-format.md` describes it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::domain::{Error, Result, Status};
use crate::trajectory::Tokens;

pub const VERSION: u32 = 1;

/// One rollout's place in a collection.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    pub task: String,
    /// From 1. It settles the drawn values.
    pub number: u32,
    /// 0 for the first rollout with these values, which alone counts in pass rates.
    pub repeat: u32,
}

impl Key {
    pub fn first(&self) -> Self {
        Self { repeat: 0, ..self.clone() }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{:04}", self.task, self.number)?;
        if self.repeat > 0 { write!(out, "-{}", self.repeat) } else { Ok(()) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
    /// The rollout or its validator broke, which says nothing about the agent.
    Error,
    /// There was neither a validator nor a model.
    Unknown,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    #[serde(flatten)]
    pub key: Key,
    /// What must be the same in all of a task's rollouts.
    pub conditions: BTreeMap<String, String>,
    pub outcome: Verdict,
    pub reason: String,
    /// The model that judged the outcome. None where a validator did, or nothing.
    pub judge: Option<String>,
    /// None where the run could not begin.
    pub claim: Option<Claim>,
    /// Whether targets were drawn among the rivals.
    pub varied: bool,
    pub seconds: f64,
    /// The steps that plain rules found fault with.
    pub marks: Vec<Mark>,
    pub reflection: Option<Reflection>,
    pub warnings: Vec<String>,
}

/// The agent's own account.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Claim {
    pub status: Status,
    pub reason: String,
    pub answer: Json,
    pub steps: usize,
    pub model_calls: usize,
    pub tokens: Tokens,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub step: usize,
    pub is: Flaw,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Flaw {
    Wrong,
    Redundant,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reflection {
    /// The model that wrote all of this, after the run.
    pub written_by: String,
    pub steps: Vec<Reasoning>,
    pub summary: Summary,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reasoning {
    pub step: usize,
    pub observation: String,
    pub thought: String,
    pub action: String,
    pub correct: bool,
    pub redundant: bool,
    pub reflection: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Summary {
    pub actual_task: String,
    pub natural_language_task: String,
    pub alignment_score: u8,
    pub efficiency_score: u8,
    pub task_difficulty: u8,
}

/// Which of the rollouts with the same values was thought best, with no knowledge of their outcomes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Selection {
    pub version: u32,
    #[serde(flatten)]
    pub best: Key,
    /// The repeats that it was chosen from.
    pub among: Vec<u32>,
    /// The model that chose. None where the agent's own evidence did.
    pub judge: Option<String>,
    pub reason: String,
}

/// `place` is for the errors.
pub fn parse<T: serde::de::DeserializeOwned>(bytes: &[u8], place: &dyn fmt::Display) -> Result<T> {
    let damaged = |why| Error::new(format!("{place} is damaged ({why})"), "Remove it, and collect it again");
    let json: Json = serde_json::from_slice(bytes).map_err(damaged)?;
    if let Some(version) = json["version"].as_u64().filter(|version| *version > VERSION.into()) {
        let problem = format!("{place} has format {version}, and this handeye reads up to {VERSION}");
        return Err(Error::new(problem, "Update handeye"));
    }
    serde_json::from_value(json).map_err(damaged)
}
