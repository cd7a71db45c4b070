//! Episodes in a file to share: a line with the format's version, and then one a line.

use std::fmt::Display;
use std::io::{BufWriter, Write};
use std::path::Path;

use serde_json::{Value as Json, json};

use super::episodic::{Episode, Store};
use crate::domain::{Error, Result};

const VERSION: u64 = 1;
const LARGEST_BYTES: u64 = 256 << 20;
const LARGEST_EPISODE_BYTES: usize = 8 << 20;

pub fn export(store: &Store, file: &Path) -> Result<usize> {
    let failed = |why: &dyn Display| {
        Error::new(format!("Cannot write {}: {why}", file.display()), "Name another file")
    };
    let folder =
        std::path::absolute(file).ok().and_then(|whole| Some(whole.parent()?.to_owned())).unwrap_or_default();
    let mut out = BufWriter::new(tempfile::NamedTempFile::new_in(folder).map_err(|why| failed(&why))?);
    writeln!(out, "{}", json!({ "handeye_memory": VERSION })).map_err(|why| failed(&why))?;
    let mut count = 0;
    for summary in store.summaries(None)?.iter().rev() {
        if let Some(episode) = store.episode(summary.id)? {
            writeln!(out, "{}", json!(episode)).map_err(|why| failed(&why))?;
            count += 1;
        }
    }
    out.into_inner().map_err(|why| failed(&why))?.persist(file).map_err(|why| failed(&why))?;
    Ok(count)
}

pub fn read(file: &Path) -> Result<Vec<Episode>> {
    let refused = |why: &dyn Display| {
        Error::new(
            format!("Cannot import {}: {why}", file.display()),
            "Give a file that `handeye memory export` wrote",
        )
    };
    let metadata = file.metadata().map_err(|why| refused(&why))?;
    if !metadata.is_file() || metadata.len() > LARGEST_BYTES {
        return Err(refused(&format!("it is not a file of at most {} MiB", LARGEST_BYTES >> 20)));
    }
    let text = std::fs::read_to_string(file).map_err(|why| refused(&why))?;
    let mut lines = (1usize..)
        .zip(text.trim_start_matches('\u{feff}').lines())
        .filter(|(_, line)| !line.trim().is_empty());
    let head = lines
        .next()
        .filter(|(_, line)| line.len() < 1000)
        .and_then(|(_, line)| serde_json::from_str::<Json>(line).ok());
    match head.and_then(|head| head["handeye_memory"].as_u64()) {
        None => return Err(refused(&"it does not start as an export does")),
        Some(version) if version > VERSION => {
            return Err(Error::new(format!("{} has format {version}", file.display()), "Update handeye"));
        }
        Some(_) => {}
    }
    let episode = |(number, line): (usize, &str)| match line.len() {
        ..=LARGEST_EPISODE_BYTES => {
            serde_json::from_str(line).map_err(|why| refused(&format!("line {number} is no episode ({why})")))
        }
        _ => Err(refused(&format!("line {number} is over {} MiB", LARGEST_EPISODE_BYTES >> 20))),
    };
    lines.map(episode).collect()
}
