//! A collection on a disk. A rollout is a folder, which one renaming puts in its place.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::format::{self, Key, Record, Verdict};
use super::{Index, RECORD, ROLLOUTS, SELECTION};
use crate::collect::disk::unwritable;
use crate::domain::{Error, Result};

const LARGEST_RECORD_BYTES: u64 = 16 << 20;

pub struct Folder(pub PathBuf);

impl Folder {
    pub fn of(&self, key: &Key) -> PathBuf {
        self.0.join(ROLLOUTS).join(key.to_string())
    }

    pub fn index(&self) -> Result<Index> {
        let mut index = Index::default();
        for task in entries(&self.0.join(ROLLOUTS))?.into_iter().filter(|task| task.is_dir()) {
            for path in entries(&task)? {
                if path.to_string_lossy().ends_with(SELECTION) {
                    index.add_selection(read(&path)?);
                } else if path.is_dir() {
                    let record: Record = read(&path.join(RECORD))?;
                    if self.of(&record.key) != path {
                        let problem = format!("{} holds the rollout {}", path.display(), record.key);
                        return Err(Error::new(problem, "Give it that name again, or move it elsewhere"));
                    }
                    index.add(record);
                }
            }
        }
        Ok(index)
    }

    pub fn commit(&self, key: &Key, run_dir: &Path) -> Result<()> {
        let place = self.of(key);
        let failed = |why| unwritable(&place, why);
        sync(run_dir).map_err(failed)?;
        place.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
        if read::<Record>(&place.join(RECORD)).is_ok_and(|earlier| earlier.outcome == Verdict::Error) {
            fs::rename(&place, run_dir.with_extension("replaced")).map_err(failed)?;
        }
        // Where shards overlap, the first to finish stays.
        fs::rename(run_dir, &place)
            .or_else(|why| if place.join(RECORD).exists() { Ok(()) } else { Err(failed(why)) })
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = fs::read_dir(folder).and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    match listed {
        Err(why) if why.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        listed => listed
            .map_err(|why| Error::new(format!("Cannot list {}: {why}", folder.display()), "Check the path")),
    }
}

pub fn read<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let bytes = crate::files::read(path, LARGEST_RECORD_BYTES);
    let unreadable = |why| {
        Error::new(
            format!("Cannot read {}: {why}", path.display()),
            "Remove its folder, and collect it again",
        )
    };
    format::parse(&bytes.map_err(unreadable)?, &path.display())
}

/// So that a power cut cannot leave a rollout in its place with its files empty.
fn sync(folder: &Path) -> io::Result<()> {
    fs::read_dir(folder)?.try_for_each(|entry| match entry?.path() {
        inner if inner.is_dir() => sync(&inner),
        file => File::options().append(true).open(file)?.sync_data(),
    })
}
