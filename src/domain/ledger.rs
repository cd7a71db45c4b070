//! What a run has read on its way.

use super::words::stems;
use super::{Proposal, Rect};

#[derive(Debug, Clone, PartialEq)]
pub struct Fact {
    /// The words that the task used for it.
    pub key: String,
    pub value: String,
    /// The step on whose screenshot it was read, and where.
    pub step: usize,
    pub bounds: Rect,
}

/// The facts that hold, oldest first.
#[derive(Debug, Clone, Default)]
pub struct Ledger {
    pub facts: Vec<Fact>,
}

impl Ledger {
    /// A newer value takes the place of the older under the same key.
    pub fn note(&mut self, fact: Fact) {
        self.forget(&fact.key);
        self.facts.push(fact);
    }

    pub fn heed(&mut self, proposal: &Proposal) {
        proposal.dropped.iter().for_each(|key| self.forget(key));
        proposal.notes.iter().cloned().for_each(|fact| self.note(fact));
    }

    fn forget(&mut self, key: &str) {
        self.facts.retain(|fact| stems(&fact.key) != stems(key));
    }

    /// The fact that the words refer to; the latest where they are empty. A number in them must be in its key.
    pub fn meant_by(&self, words: &str) -> Option<&Fact> {
        let wanted = stems(words);
        let fit = |fact: &Fact| {
            let key = stems(&fact.key);
            let numbered = wanted.iter().all(|stem| !stem.contains(char::is_numeric) || key.contains(stem));
            (numbered, key.iter().filter(|stem| wanted.contains(stem)).count(), key == wanted)
        };
        let fact = self.facts.iter().max_by_key(|fact| fit(fact))?;
        let is_the_only_one = self.facts.len() == 1 && (fit(fact).0 || !fact.key.contains(char::is_numeric));
        (matches!(fit(fact), (true, 1.., _)) || words.is_empty() || is_the_only_one).then_some(fact)
    }
}
