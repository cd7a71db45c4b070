//! What handeye has learned from earlier runs. `docs/memory.md` describes it.

pub(crate) mod episodic;
mod exchange;
pub(crate) mod working;

use std::path::Path;

use serde::Serialize;
use serde_json::Value as Json;

use crate::domain::{Error, Result};
use episodic::{Episode, Store};

/// The episodes under one home folder. Many processes may use it at once.
pub struct Memory(Store);

/// An episode, in brief.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Its number in this memory.
    pub id: i64,
    /// The application's host.
    pub app: String,
    /// The task, with numbered slots where its values stood.
    pub task: String,
    /// False for a failure, which is kept as a warning.
    pub done: bool,
    /// When it was learned, in RFC 3339.
    pub learned: String,
}

/// An episode, for people.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Details {
    /// What it is.
    #[serde(flatten)]
    pub summary: Summary,
    /// Why it failed, if it did.
    pub warning: Option<String>,
    /// Its intents, as the structured steps of a task file.
    pub steps: Vec<Json>,
    /// Whether a model's part in it can be repeated without the model.
    pub replayable: bool,
    /// The controls that it acted on.
    pub targets: Vec<String>,
}

impl Memory {
    /// Opens the memory, or makes an empty one. A damaged or newer one is an error, and is left as it is.
    pub fn open(home: impl AsRef<Path>) -> Result<Self> {
        Store::open(home.as_ref()).map(Self)
    }

    /// The newest first.
    pub fn list(&self) -> Result<Vec<Summary>> {
        self.0.summaries(None)
    }

    /// One episode.
    pub fn show(&self, id: i64) -> Result<Details> {
        let summary = self.0.summaries(Some(id))?.pop().ok_or_else(|| unknown(id))?;
        let Episode { warning, routes, moves, .. } = self.0.episode(id)?.ok_or_else(|| unknown(id))?;
        let looks = moves.iter().filter_map(|step| step.look.as_ref());
        Ok(Details {
            summary,
            warning,
            replayable: routes.iter().any(|route| route.replayable),
            steps: routes.into_iter().flat_map(|route| route.steps).collect(),
            targets: looks.map(ToString::to_string).collect(),
        })
    }

    /// Removes one episode, and overwrites its bytes in the store.
    pub fn forget(&self, id: i64) -> Result<()> {
        if self.0.remove(Some(id))? == 0 { Err(unknown(id)) } else { Ok(()) }
    }

    /// Gives how many there were.
    pub fn forget_all(&self) -> Result<usize> {
        self.0.remove(None)
    }

    /// Writes every episode to a file, and gives how many.
    pub fn export(&self, file: impl AsRef<Path>) -> Result<usize> {
        exchange::export(&self.0, file.as_ref())
    }

    /// Adds all of a file's episodes or none, and gives how many.
    pub fn import(&self, file: impl AsRef<Path>) -> Result<usize> {
        self.0.add_each(exchange::read(file.as_ref())?)
    }
}

fn unknown(id: i64) -> Error {
    Error::new(format!("There is no episode {id}"), "See `handeye memory list`")
}
