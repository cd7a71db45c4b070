//! A chat server with scripted replies, in the place of a large model.

use std::sync::atomic::{AtomicUsize, Ordering};

use axum::Json;
use axum::response::IntoResponse;
use base64::Engine;
use serde_json::{Value, json};

use crate::rig::{Ended, Home, Site};

pub struct Model(pub Site);

impl Model {
    /// Gives the replies in order, and then the last one again and again.
    pub fn saying(replies: &[Value]) -> Self {
        let (replies, asked) = (replies.to_vec(), AtomicUsize::new(0));
        Self::replying(move |_| replies[asked.fetch_add(1, Ordering::SeqCst).min(replies.len() - 1)].clone())
    }

    pub fn replying(reply: impl Fn(&str) -> Value + Send + Sync + 'static) -> Self {
        Self(Site::answering(move |_, request| {
            let said = reply(request.unwrap());
            let content = said.as_str().map_or_else(|| said.to_string(), str::to_owned);
            let choice = json!({ "finish_reason": "stop", "message": { "content": content } });
            let usage = json!({ "prompt_tokens": 2000, "completion_tokens": 100 });
            Json(json!({ "choices": [choice], "usage": usage })).into_response()
        }))
    }

    pub fn run(&self, home: &Home, task: &str, site: &Site, more: &[&str]) -> Ended {
        home.run(task, site, &[&["--model", "openai:stand-in", "--model-url", &self.0.url], more].concat())
    }

    /// Leaves the words to the model, with one sample a step.
    pub fn plan(&self, goal: &str, site: &Site, more: &[&str]) -> (Ended, Home) {
        let home = Home::new();
        let samples: &[&str] = if more.contains(&"--samples") { &[] } else { &["--samples", "1"] };
        (self.run(&home, goal, site, &[&["--planner", "model"], samples, more].concat()), home)
    }
}

pub fn click(target: &str) -> Value {
    json!({ "do": "click", "target": target })
}

pub fn fill(target: &str, value: &str) -> Value {
    json!({ "do": "fill", "target": target, "value": value })
}

pub fn plan(steps: &[Value], then: &str) -> Value {
    json!({ "thought": "This is the way.", "steps": steps, "then": then })
}

pub fn claim(evidence: &str, answer: Option<&str>) -> Value {
    json!({ "then": "done", "evidence": [evidence], "answer": answer })
}

/// The files of a request's pictures.
pub fn pictures(request: &str) -> Vec<Vec<u8>> {
    let encoded = request.split("base64,").skip(1).map(|rest| rest.split('"').next().unwrap());
    encoded.map(|data| base64::engine::general_purpose::STANDARD.decode(data).unwrap()).collect()
}
