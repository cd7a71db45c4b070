//! What an agent tells its caller. No secret's value is in any of it.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value as Json;

use super::answer;
use super::ending::Ending;
use crate::domain::{Secrets, Status, lossy};
use crate::propose::Counsel;
use crate::trajectory::{Diagnosis, Remains, Tokens};

/// Progress, as it happens.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Event {
    /// The run has a folder.
    #[non_exhaustive]
    Started {
        /// It holds `trajectory.jsonl`.
        run_dir: PathBuf,
    },
    /// A large model is being asked.
    #[non_exhaustive]
    Asking {
        /// As `PROVIDER:NAME`.
        model: String,
    },
    /// A step is about to be taken.
    #[non_exhaustive]
    Step {
        /// From 1.
        number: usize,
        /// Such as `click button "Save"`.
        summary: String,
        /// The verifier's chance that it is right.
        trust: f32,
        /// Whether it comes from an earlier run.
        recalled: bool,
    },
    /// The last step's effect was checked.
    #[non_exhaustive]
    Effect {
        /// Whether it was the one expected.
        expected: bool,
        /// What was seen.
        seen: String,
    },
    /// A person has taken over the desktop. No input goes out, and the run's time stands still.
    #[non_exhaustive]
    Paused {
        /// How to hand back, in words.
        hand_back: String,
    },
    /// A person is needed, as at a CAPTCHA. No input goes out, and the run's time stands still.
    #[non_exhaustive]
    HandedOver {
        /// What for, and how to hand back, in words.
        request: String,
    },
    /// The person has handed back, and the agent looks afresh.
    Resumed,
}

impl Event {
    pub(super) fn scrubbed(mut self, secrets: &Secrets) -> Self {
        if let Self::Step { summary: text, .. }
        | Self::Effect { seen: text, .. }
        | Self::HandedOver { request: text } = &mut self
        {
            *text = secrets.scrub(text);
        }
        self
    }
}

/// How a run ended. Its JSON form is what `handeye run --json` prints.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The sort of ending.
    pub status: Status,
    /// The evidence for `done`, or what stood in its way.
    pub reason: String,
    /// What the task asked to read: a string, a list of them, an object of named fields, or null.
    pub answer: Json,
    /// How many steps were taken.
    pub steps: usize,
    /// How many of them were recalled from an earlier run.
    pub recalled_steps: usize,
    /// How often a large model was asked.
    pub model_calls: usize,
    /// What those calls cost.
    pub tokens: Tokens,
    /// The ONNX Runtime provider that ran the models.
    pub provider: String,
    /// The run's folder.
    #[serde(serialize_with = "lossy::path")]
    pub run_dir: PathBuf,
    /// The files that it downloaded, in order.
    #[serde(serialize_with = "lossy::paths")]
    pub downloads: Vec<PathBuf>,
    /// What it was at and what it saw, where it is not done.
    pub diagnosis: Option<Diagnosis>,
    /// What went wrong without ending the run, such as a memory that cannot be used.
    pub warnings: Vec<String>,
}

impl Outcome {
    pub(super) fn new(
        ending: Ending,
        answer: &Json,
        (steps, recalled_steps): (usize, usize),
        provider: String,
        counsel: &Counsel,
        Remains { downloads, diagnosis }: Remains,
        warnings: &[String],
    ) -> Self {
        let (secrets, (model_calls, usage)) = (counsel.recorder.secrets(), counsel.spent());
        Self {
            status: ending.status,
            reason: secrets.scrub(&ending.reason),
            answer: answer::scrubbed(answer, secrets),
            steps,
            recalled_steps,
            warnings: warnings.iter().map(|warning| secrets.scrub(warning)).collect(),
            downloads,
            diagnosis: diagnosis.map(|stored| Diagnosis {
                picture: stored.picture.map(|path| counsel.recorder.dir().join(path)),
                ..stored
            }),
            model_calls,
            tokens: Tokens::of(usage),
            provider,
            run_dir: counsel.recorder.dir().to_owned(),
        }
    }
}

/// A task as it was understood.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Preview {
    /// The structured steps of a task file's `do`.
    pub steps: Json,
    /// The same, ready to paste into a task file.
    pub yaml: String,
    /// Clauses that say what must not happen.
    pub constraints: Vec<String>,
    /// Clauses that order nothing.
    pub background: Vec<String>,
    /// Orders that were not understood. A run with any does not start.
    pub unclear: Vec<String>,
}
