//! Variables that are given to a task which neither declares nor mentions them.

use std::collections::BTreeSet;

use super::Task;
use super::spelling::is_a_misspelling;
use crate::domain::{Error, Result};

/// What stands before a variable's name in a command or a `page` validator. A task file is kept as JSON.
const READERS: [&str; 6] = ["$", "${", "%", "vars.", "vars['", "vars[\\\""];

impl Task {
    /// For the binary. No part of the stable interface.
    ///
    /// Refuses a name that is nearly a variable's, and gives a warning for any other that none of the tasks knows.
    /// The tasks must not have been given these variables yet.
    #[doc(hidden)]
    pub fn check_given(tasks: &[Self], given: &[String]) -> Result<Vec<String>> {
        let samples: Vec<Self> = tasks.iter().map(|task| task.drawn(0)).collect();
        let mut unset: BTreeSet<String> = samples.iter().flat_map(Self::variables).collect();
        unset.retain(|name| !given.contains(name));
        let lacks = if tasks.len() == 1 { "The task has no" } else { "No task has a" };
        // A script may read what no task file mentions.
        let fate = match tasks.iter().any(Self::runs_commands) {
            true => "only commands and validators get it",
            false => "it is not used",
        };
        let judge = |name: &String| match unset.iter().find(|meant| is_a_misspelling(name, meant)) {
            Some(meant) => Err(Error::new(
                format!("{lacks} variable `{name}`. The nearest is `{meant}`"),
                format!("Write --var {meant}=VALUE, or declare `{name}` under `vars` if it is another thing"),
            )),
            None => Ok(format!("{lacks} variable `{name}`, so {fate}")),
        };
        given.iter().filter(|name| !samples.iter().any(|task| task.knows(name))).map(judge).collect()
    }

    fn knows(&self, name: &str) -> bool {
        let is_read_in = |text: &str| {
            text.match_indices(name).any(|(at, _)| {
                READERS.iter().any(|reader| text[..at].ends_with(reader))
                    && !text[at + name.len()..]
                        .starts_with(|next: char| next.is_alphanumeric() || next == '_')
            })
        };
        self.variables().contains(name)
            || self.secrets.contains_key(name)
            || self.starts().chain([self.written.as_str()]).any(is_read_in)
    }

    fn runs_commands(&self) -> bool {
        let is_a_command = |check: &super::Node| {
            check.entries().is_ok_and(|entries| entries.iter().any(|(key, _)| key.is_keyword("run")))
        };
        self.has_commands() || !self.validators.is_empty() || self.checks.iter().any(is_a_command)
    }
}
