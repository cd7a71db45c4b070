//! What a run has to do, and what it has read on the way.

use super::{Intent, IntentId, Progress, Rect};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Plan {
    pub intents: Vec<Intent>,
    /// Clauses that say what must not happen.
    pub constraints: Vec<String>,
    /// Clauses that explain and order nothing.
    pub background: Vec<String>,
    /// Clauses that order something that was not understood.
    pub unclear: Vec<String>,
}

impl Plan {
    /// The first intent that still needs an action.
    pub fn current(&self) -> Option<IntentId> {
        self.intents
            .iter()
            .position(|intent| matches!(intent.progress, Progress::Pending | Progress::Started))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Fact {
    /// The words that the task used for it.
    pub key: String,
    pub value: String,
    /// The step on whose screenshot it was read, and where.
    pub step: usize,
    pub bounds: Rect,
}

/// The facts read so far, oldest first.
#[derive(Debug, Clone, Default)]
pub struct Ledger {
    pub facts: Vec<Fact>,
}
