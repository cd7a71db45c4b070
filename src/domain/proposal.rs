//! What a model proposes in place of the rest of a plan.

use super::{Fact, Intent, Status};

#[derive(Debug, Clone, PartialEq)]
pub struct Proposal {
    pub thought: String,
    pub intents: Vec<Intent>,
    /// Values that it read off the screen, for later.
    pub notes: Vec<Fact>,
    pub then: Then,
    /// How many samples began with the same action.
    pub votes: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Then {
    /// The model is asked again after the intents.
    Look,
    /// The intents meet the goal, if they show their effects.
    Finish,
    End(Status, String),
}
