//! A step as a trajectory stored it.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::template::Names;
use super::{read_step, yaml};
use crate::domain::{Error, Intent, Result};

/// The intent that [`to_steps`](super::to_steps) wrote as this step.
pub fn intent_of(step: &Json, secrets: &[&str]) -> Result<Intent> {
    if let Some(words) = step["goal"].as_str() {
        return Ok(Intent::goal(words));
    }
    let (vars, secrets) =
        (BTreeMap::new(), secrets.iter().map(|name| ((*name).to_owned(), String::new())).collect());
    let mut intents = read_step::intents(&yaml::Node::of_json(step), &Names::new(&vars, &secrets)?)?;
    intents
        .pop()
        .filter(|_| intents.is_empty())
        .ok_or_else(|| Error::new("A stored step is several", "Start the task afresh"))
}
