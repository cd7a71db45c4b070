//! Where a collection lies. A rollout arrives there whole or not at all, so a kill loses or doubles nothing.

mod bucket;
mod folder;
mod format;
mod rollout;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bucket::Bucket;
use folder::Folder;
pub use format::{
    Claim, Flaw, Key, Mark, Reasoning, Record, Reflection, Selection, Summary, VERSION, Verdict,
};
pub use rollout::{Move, Rollout, Shot};

use super::disk::{unwritable, write_whole};
use crate::domain::{Error, Result};

const ROLLOUTS: &str = "rollouts";
const RECORD: &str = "rollout.json";
const SELECTION: &str = ".best.json";

pub struct Store {
    /// As the user wrote it.
    pub name: String,
    place: Place,
}

enum Place {
    Folder(Folder),
    Bucket(Bucket),
}

/// A collection without its trajectories and its steps' labels.
#[derive(Default)]
pub struct Index {
    pub records: BTreeMap<Key, Record>,
    /// By the first of the rollouts that each was chosen from.
    pub selections: BTreeMap<Key, Selection>,
}

impl Index {
    fn add(&mut self, record: Record) {
        self.records.insert(record.key.clone(), Record { marks: Vec::new(), reflection: None, ..record });
    }

    fn add_selection(&mut self, selection: Selection) {
        self.selections.insert(selection.best.first(), selection);
    }
}

impl Store {
    /// A folder, or `s3://BUCKET/PREFIX`. Touches neither.
    pub fn at(name: &str) -> Result<Self> {
        let place = match name.split_once("://") {
            Some(("s3", rest)) => Place::Bucket(Bucket::new(rest)?),
            Some(_) => {
                let mend = "Name a folder, or s3://BUCKET/PREFIX";
                return Err(Error::new(format!("A collection cannot lie at {name}"), mend));
            }
            None => Place::Folder(Folder(std::path::absolute(name).map_err(|why| unwritable(name, why))?)),
        };
        Ok(Self { name: name.to_owned(), place })
    }

    pub fn may_hold_rollouts(&self) -> bool {
        self.folder().is_none_or(|folder| folder.join(ROLLOUTS).is_dir())
    }

    pub async fn index(&self) -> Result<Index> {
        match &self.place {
            Place::Folder(folder) => folder.index(),
            Place::Bucket(bucket) => bucket.index().await,
        }
    }

    /// The same, for a command that has nothing to do without rollouts.
    pub async fn filled_index(&self) -> Result<Index> {
        let problem = format!("There are no rollouts in {}", self.name);
        let empty = Error::new(problem, "Name what `handeye collect` was given as --out");
        Some(self.index().await?).filter(|index| !index.records.is_empty()).ok_or(empty)
    }

    /// Takes a run's folder in, with its record. Only a rollout that ended in an error is ever replaced.
    pub async fn commit(&self, record: &Record, run_dir: &Path) -> Result<()> {
        write_whole(&run_dir.join(RECORD), &json_of(record))?;
        match &self.place {
            Place::Folder(folder) => folder.commit(&record.key, run_dir),
            Place::Bucket(bucket) => bucket.commit(&record.key, run_dir).await,
        }
    }

    pub async fn select(&self, selection: &Selection) -> Result<()> {
        let name = format!("{ROLLOUTS}/{}{SELECTION}", selection.best.first());
        match &self.place {
            Place::Folder(folder) => write_whole(&folder.0.join(name), &json_of(selection)),
            Place::Bucket(bucket) => bucket.put(&name, json_of(selection)).await,
        }
    }

    pub async fn open(&self, key: &Key) -> Result<Rollout> {
        let (dir, copy) = match &self.place {
            Place::Folder(folder) => (folder.of(key), None),
            Place::Bucket(bucket) => {
                bucket.fetch(key).await.map(|copy| (copy.path().to_owned(), Some(copy)))?
            }
        };
        Rollout::read(folder::read(&dir.join(RECORD))?, dir, copy)
    }

    /// None for a bucket.
    pub fn folder(&self) -> Option<&Path> {
        match &self.place {
            Place::Folder(folder) => Some(&folder.0),
            Place::Bucket(_) => None,
        }
    }

    /// None for a bucket.
    pub fn folder_of(&self, key: &Key) -> Option<PathBuf> {
        self.folder().map(|root| Folder(root.to_owned()).of(key))
    }
}

fn json_of(value: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec_pretty(value).expect("its keys are text")
}
