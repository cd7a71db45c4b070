//! The gate: plain rules that every action must pass.

mod origin;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::domain::{Action, Candidate, Risk, Step, Text};
pub use origin::Origins;

pub struct Gate {
    origins: Arc<Origins>,
    most_steps: usize,
    time: Duration,
    began: Instant,
}

impl Gate {
    pub fn new(origins: Arc<Origins>, most_steps: usize, time: Duration) -> Self {
        Self { origins, most_steps, time, began: Instant::now() }
    }

    pub fn origins(&self) -> &Origins {
        &self.origins
    }

    pub fn time_left(&self) -> Duration {
        self.time.saturating_sub(self.began.elapsed())
    }

    pub fn out_of_time(&self) -> String {
        format!("The limit of {} seconds was reached. Raise --timeout", self.time.as_secs_f32())
    }

    /// Why no further step may be taken, if a budget is spent.
    pub fn spent(&self, steps: &[Step]) -> Option<String> {
        (steps.len() >= self.most_steps)
            .then(|| format!("The limit of {} steps was reached. Raise --max-steps", self.most_steps))
    }

    /// Why the candidate may not be taken, if it may not.
    pub fn refusal(&self, candidate: &Candidate, steps: &[Step]) -> Option<String> {
        let committed = |step: &Step| {
            step.action().is_some_and(|past| past.intent == candidate.intent && past.completes)
                && step.committed()
        };
        if candidate.risk == Risk::Commits && steps.iter().any(committed) {
            return Some(format!("\"{}\" would commit a second time", candidate.summary));
        }
        candidate.actions.iter().find_map(|action| match action {
            Action::Navigate { url } if !self.origins.allows(url) => Some(Origins::refusal(url)),
            _ => None,
        })
    }

    /// Asked just before the keys are sent, since an earlier action may have moved the focus.
    pub fn refusal_to_type(&self, text: &Text, keyboard_location: Option<&str>) -> Option<String> {
        match keyboard_location {
            _ if !text.has_secret() => None,
            Some(location) if self.origins.allows(location) => None,
            Some(location) => {
                Some(format!("A secret is typed only on an allowed origin. {}", Origins::refusal(location)))
            }
            None => Some(
                "A secret is typed only on an allowed origin, and that of the focused field is unknown"
                    .into(),
            ),
        }
    }
}
