//! The route of a task that was done before, for other words that ask for the same.
//!
//! Two tasks that are merely similar may differ in the one word that matters. So likeness only picks the routes to examine.
//! Every value must find its slot, and neither wording may order something that the other does not.

mod agree;
mod bind;
mod vocabulary;

use crate::domain::{Intent, Secrets};
use crate::memory::episodic::{Recollection, Route};

/// A part of a task, and what was understood of it.
pub struct Reading<'a> {
    pub words: &'a str,
    /// The words less quotations and variables.
    pub orders: &'a str,
    pub intents: &'a [Intent],
    pub unclear: &'a [String],
    pub constraints: &'a [String],
    pub background: &'a [String],
}

pub fn route_for(reading: &Reading, memory: &Recollection, secrets: &Secrets) -> Option<Vec<Intent>> {
    let mentions = bind::mentions_in(reading);
    let gist = mentions
        .iter()
        .filter(|it| it.firm)
        .fold(reading.words.to_owned(), |words, it| words.replace(&it.text, " "));
    memory.route_like(&gist, |route| adapted(route, reading, &mentions, secrets))
}

fn adapted(
    route: &Route,
    reading: &Reading,
    mentions: &[bind::Mention],
    secrets: &Secrets,
) -> Option<Vec<Intent>> {
    let values = bind::values_for(route, mentions, secrets)?;
    agree::steps(route, route.intents(&values, secrets)?, &values, reading)
}

#[cfg(test)]
mod tests;
