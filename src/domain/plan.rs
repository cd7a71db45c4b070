//! What a run has to do, and what it has read on the way.

use super::{Author, Intent, IntentId, Progress, Rect, Verb};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Plan {
    pub intents: Vec<Intent>,
    /// Clauses that say what must not happen.
    pub constraints: Vec<String>,
    /// Clauses that explain and order nothing.
    pub background: Vec<String>,
    /// Clauses that order something that was not understood.
    pub unclear: Vec<String>,
    pub parts: Vec<Part>,
    /// The model expects its intents to meet the goal that follows them.
    pub foreseen: bool,
}

/// One instruction of a task, or one step of a task file. A model takes over one part at a time.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Part {
    /// With secrets by name.
    pub words: String,
    /// The words without quotations and variables, which are data and ask for nothing.
    pub orders: String,
    /// It was understood to ask for an answer.
    pub reads: bool,
    /// Its words were not understood as a route.
    pub is_a_goal: bool,
    /// The field of the answer that it fills.
    pub field: Option<String>,
}

impl Plan {
    /// The first intent that still needs an action.
    pub fn current(&self) -> Option<IntentId> {
        self.intents
            .iter()
            .position(|intent| matches!(intent.progress, Progress::Pending | Progress::Started))
    }

    /// Adds a part, to which the intents from `first` on belong.
    pub fn close_part(&mut self, first: IntentId, part: Part) {
        self.intents[first..].iter_mut().for_each(|intent| intent.part = self.parts.len());
        let is_a_goal = self.intents[first..].iter().any(|intent| intent.verb == Verb::Goal);
        self.parts.push(Part { is_a_goal, ..part });
    }

    /// Puts the intents, and then the part's goal, in place of what is left of its part from `id` on. Gives the first
    /// of them. An intent that has been begun keeps its index, since steps refer to it.
    pub fn revise(&mut self, id: IntentId, intents: &[Intent]) -> IntentId {
        let part = self.intents[id].part;
        let first = if self.intents[id].progress == Progress::Pending { id } else { id + 1 };
        let end = first + self.intents[first..].iter().take_while(|later| later.part == part).count();
        for earlier in self.intents[..first].iter_mut().filter(|earlier| earlier.part == part) {
            // A commit of the task's own that showed nothing stays in doubt.
            if earlier.progress == Progress::Started
                || earlier.progress == Progress::Unconfirmed && earlier.author != Author::Task
            {
                earlier.progress = Progress::Dropped;
            }
        }
        let new = intents.iter().cloned().chain([Intent::goal(&self.parts[part].words)]);
        self.intents.splice(first..end, new.map(|intent| Intent { part, ..intent }).collect::<Vec<_>>());
        first
    }

    pub fn has_a_goal(&self) -> bool {
        self.intents.iter().any(|intent| intent.verb == Verb::Goal)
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
