//! The runs in a home folder: the latest, and the removal of old ones.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::Serialize;

use super::disk::inside;
use crate::domain::{Error, Result};
use crate::trajectory::{FILE, RUNS, Recorder};

pub struct Pruning {
    pub age: Duration,
    pub keep: usize,
    pub with_downloads: bool,
    pub dry_run: bool,
}

#[derive(Default, Serialize)]
pub struct Pruned {
    pub removed: Vec<String>,
    pub bytes: u64,
    /// Old enough, and kept because they hold the user's files.
    pub with_downloads: Vec<String>,
}

pub fn latest_run(home: &Path) -> Result<PathBuf> {
    let none = || {
        Error::new(format!("There are no runs in {}", home.display()), "Name a run's folder, or pass --home")
    };
    runs(home).into_iter().next().map(|(_, run)| run).ok_or_else(none)
}

/// A run that is still going stays.
pub fn prune(home: &Path, pruning: &Pruning) -> Result<Pruned> {
    let mut pruned = Pruned::default();
    let is_old = |(written, _): &(SystemTime, PathBuf)| written.elapsed().is_ok_and(|age| age >= pruning.age);
    for (_, run) in runs(home).into_iter().skip(pruning.keep).filter(is_old) {
        let name = run.display().to_string();
        if !pruning.with_downloads && inside(&run.join("downloads")).next().is_some() {
            pruned.with_downloads.push(name);
        } else if Recorder::claim(&run).is_ok() {
            pruned.bytes += size(&run);
            if !pruning.dry_run {
                let stays = |why| Error::new(format!("Cannot remove {name}: {why}"), "Check its permissions");
                fs::remove_dir_all(&run).map_err(stays)?;
            }
            pruned.removed.push(name);
        }
    }
    Ok(pruned)
}

/// By when each was last written, the latest first. Links and other folders are none of ours.
fn runs(home: &Path) -> Vec<(SystemTime, PathBuf)> {
    let dated = |run: PathBuf| Some((run.join(FILE).metadata().ok()?.modified().ok()?, run));
    let mut runs: Vec<_> =
        inside(&home.join(RUNS)).filter(|run| !run.is_symlink()).filter_map(dated).collect();
    runs.sort_by_cached_key(|run| Reverse(run.clone()));
    runs
}

fn size(path: &Path) -> u64 {
    match path.symlink_metadata() {
        Ok(folder) if folder.is_dir() => inside(path).map(|inner| size(&inner)).sum(),
        file => file.map_or(0, |file| file.len()),
    }
}
