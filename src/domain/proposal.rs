//! What a model proposes in place of the rest of a plan.

use super::{Fact, Intent, Status};

#[derive(Debug, Clone, PartialEq)]
pub struct Proposal {
    pub thought: String,
    pub intents: Vec<Intent>,
    /// Values that it read off the screen, for later.
    pub notes: Vec<Fact>,
    /// The keys of facts that it no longer needs.
    pub dropped: Vec<String>,
    /// Its summary of the steps so far, to be told in their place.
    pub fold: Option<String>,
    /// What it quotes to show that the goal is met.
    pub evidence: Vec<String>,
    pub then: Then,
    /// How many samples began with the same action.
    pub votes: usize,
}

impl Proposal {
    pub fn of(then: Then) -> Self {
        let (intents, notes, dropped, evidence) = Default::default();
        Self { thought: String::new(), intents, notes, dropped, fold: None, evidence, then, votes: 0 }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Then {
    /// The model is asked again after the intents.
    Look,
    /// The intents meet the goal, if they show their effects.
    Finish,
    End(Status, String),
}
