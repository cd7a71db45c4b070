//! Labels for a rollout that has ended: by plain rules, and by a model where one is set.

mod best;
mod marks;
mod reflect;

use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

pub use best::best_of;

use super::store::{Record, Rollout, Shot, Verdict};
use crate::agent::Options;
use crate::domain::{Error, Result};
use crate::llm::{Client, Part, Prompt, json_in, object_schema};

const OUTCOME: &str = include_str!("../../../assets/prompts/outcome.md");
const LAST_SCREENS: usize = 3;
const TRIES: usize = 2;
const LONGEST_REPLY_TOKENS: u32 = 4000;

/// A model that is shown only what was stored, where secrets are names already.
pub struct Labeller {
    client: Client,
    reflects: bool,
}

impl Labeller {
    pub fn new(options: &Options, reflects: bool) -> Result<Option<Self>> {
        let client = options.model.as_deref().map(|name| Client::new(name, options.model_url.as_deref()));
        Ok(client.transpose()?.map(|client| Self { client, reflects }))
    }

    pub fn name(&self) -> String {
        self.client.name().to_owned()
    }

    /// `keys` are those of the JSON object that is asked for, each with its schema.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        system: &str,
        parts: Vec<Part>,
        keys: &[(&str, Json)],
    ) -> Result<T> {
        let schema = Some(("label", object_schema(keys)));
        let prompt =
            Prompt { system: system.into(), parts, schema, most_tokens: LONGEST_REPLY_TOKENS, greedy: true };
        let mut why = String::new();
        for _ in 0..TRIES {
            let reply = self.client.ask(&prompt).await?;
            match (reply.fault, serde_json::from_value(json_in(&reply.text).unwrap_or_default())) {
                (None, Ok(said)) => return Ok(said),
                (Some(fault), _) => why = fault.to_string(),
                (_, Err(fault)) => why = fault.to_string(),
            }
        }
        Err(Error::new(format!("{} gave no usable reply: {why}", self.name()), "Choose a stronger --model"))
    }

    /// As in PAE: from the task, the answer and the last screens. The agent's own claim is kept from it.
    async fn judge(&self, rollout: &Rollout) -> Result<(Verdict, String)> {
        #[derive(Deserialize)]
        struct Said {
            reason: String,
            success: bool,
        }
        let mut shots = rollout.shots();
        shots.dedup_by_key(|shot| shot.image);
        let mut parts =
            vec![Part::Text(format!("Task:\n{}\n\n{}", rollout.instruction(), answer_of(rollout)))];
        for shot in &shots[shots.len().saturating_sub(LAST_SCREENS)..] {
            parts.push(picture(rollout, shot)?);
        }
        let said: Said = self
            .ask(OUTCOME, parts, &[("reason", of_type("string")), ("success", of_type("boolean"))])
            .await?;
        Ok((if said.success { Verdict::Pass } else { Verdict::Fail }, said.reason))
    }
}

pub async fn label(mut rollout: Rollout, labeller: Option<&Labeller>) -> Record {
    rollout.record.marks = marks::of(&rollout.moves());
    let Some(labeller) = labeller else { return rollout.record };
    if rollout.record.outcome == Verdict::Unknown {
        let unjudged = |fault| (Verdict::Error, format!("The outcome was not judged: {fault}"));
        (rollout.record.outcome, rollout.record.reason) =
            labeller.judge(&rollout).await.unwrap_or_else(unjudged);
        rollout.record.judge = Some(labeller.name());
    }
    if labeller.reflects && rollout.record.outcome != Verdict::Error && !rollout.moves().is_empty() {
        match reflect::on(&rollout, labeller).await {
            Ok(reflection) => rollout.record.reflection = Some(reflection),
            Err(fault) => rollout.record.warnings.push(format!("It has no reasoning: {fault}")),
        }
    }
    rollout.record
}

pub fn of_type(name: &str) -> Json {
    json!({ "type": name })
}

fn picture(rollout: &Rollout, shot: &Shot) -> Result<Part> {
    rollout.picture(shot).map(|image| Part::Image(Arc::new(image)))
}

fn answer_of(rollout: &Rollout) -> String {
    match rollout.record.claim.as_ref().map(|claim| &claim.answer) {
        None | Some(Json::Null) => "The agent gave no answer.".to_owned(),
        Some(answer) => format!("The agent's answer: {answer}"),
    }
}
