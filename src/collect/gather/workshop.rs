//! The folder in which one collector's rollouts are made, and what a killed one left there.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::{Entry, Shard};
use crate::collect::digest;
use crate::collect::disk::{inside, unwritable};
use crate::collect::store::Store;
use crate::domain::{Error, Result};
use crate::task::Fixture;

/// With less than this free, an application may fail to save, and the agent would take the blame.
const ROOM_BYTES: usize = 1 << 20;
const OWED: &str = "reset.json";
/// A collector that was just killed may not have let go yet.
const LOCK_TRIES: u32 = 20;

pub struct Workshop {
    folder: PathBuf,
    _lock: File,
}

/// A `reset` that has yet to run.
#[derive(Serialize, Deserialize)]
struct Owed {
    task: String,
    given: BTreeMap<String, String>,
}

impl Workshop {
    /// It lies in the collection's folder, so that a renaming can move a rollout over. For a bucket it lies in `home`.
    pub async fn open(store: &Store, shard: Shard, home: &Path) -> Result<Self> {
        let parent = store
            .folder()
            .map_or_else(|| home.join("collecting").join(digest(&[&store.name])), |it| it.join(".work"));
        let folder = parent.join(format!("{}-of-{}", shard.index, shard.count));
        let folder = std::path::absolute(&folder).map_err(|why| unwritable(&folder, why))?;
        let failed = |why| unwritable(&folder, why);
        fs::create_dir_all(&folder).map_err(failed)?;
        let lock = File::create(folder.with_extension("lock")).map_err(failed)?;
        for _ in 0..LOCK_TRIES {
            // Some file systems have no locks, and a collection must not fail for that.
            if !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
                return Ok(Self { folder, _lock: lock });
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        let problem = format!("Another collector is at work on {}", store.name);
        Err(Error::new(problem, "Stop it, or give each its own --shard"))
    }

    /// Runs each `reset` that a kill prevented, and removes the unfinished rollouts. Gives what went wrong.
    pub async fn clear(&self, entries: &[Entry], limit: Duration) -> Vec<Error> {
        let mut faults = Vec::new();
        for bench in inside(&self.folder) {
            let owed = fs::read(bench.join(OWED)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
            if let Some(Owed { task, given }) = owed
                && let Some(entry) = entries.iter().find(|entry| entry.id == task)
            {
                faults.extend(Fixture::left_behind(&entry.task, given, limit).reset().await.err());
            }
            _ = fs::remove_dir_all(bench);
        }
        faults
    }

    pub fn bench(&self) -> Result<Bench> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let bench =
            Bench(builder.prefix("").tempdir_in(&self.folder).map_err(|why| unwritable(&self.folder, why))?);
        fs::create_dir(bench.scratch()).map_err(|why| unwritable(bench.scratch(), why))?;
        Ok(bench)
    }

    /// By writing, which also meets quotas. The browser's profile and a command's output lie in the temporary folder.
    pub fn check_for_room(&self) -> Result<()> {
        [self.folder.clone(), std::env::temp_dir()].into_iter().try_for_each(|folder| {
            let written =
                tempfile::tempfile_in(&folder).and_then(|mut probe| probe.write_all(&vec![1; ROOM_BYTES]));
            written.map_err(|why| {
                let problem = format!("There is no room in {}: {why}", folder.display());
                Error::new(problem, "Free some space, and run the same command to go on")
            })
        })
    }
}

/// One attempt's folder, which goes when this does.
pub struct Bench(TempDir);

impl Bench {
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The folder that the task knows as `rollout_dir`.
    pub fn scratch(&self) -> PathBuf {
        self.path().join("own")
    }

    pub fn owe_a_reset(&self, entry: &Entry, fixture: &Fixture) -> Result<()> {
        let owed = serde_json::json!(Owed { task: entry.id.clone(), given: fixture.given.clone() });
        fs::write(self.path().join(OWED), owed.to_string()).map_err(|why| unwritable(self.path(), why))
    }

    pub fn settle_the_reset(&self) {
        _ = fs::remove_file(self.path().join(OWED));
    }
}
