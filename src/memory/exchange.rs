//! Episodes in a file to share: a line with the format's version, and then one a line.

use std::fmt::Display;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use serde_json::json;

use super::episodic::{Episode, Store};
use crate::domain::{Error, Result};
use crate::files;

const VERSION: u64 = 1;
const LARGEST_BYTES: u64 = 256 << 20;
const LARGEST_EPISODE_BYTES: u64 = 8 << 20;

#[derive(serde::Deserialize)]
struct Head {
    handeye_memory: u64,
}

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

/// Reads one episode at a time, so that a large file takes no more memory than its longest line.
pub fn read(file: &Path) -> Result<impl Iterator<Item = Result<Episode>>> {
    let refused = |why: &dyn Display| {
        Error::new(
            format!("Cannot import {}: {why}", file.display()),
            "Give a file that `handeye memory export` wrote",
        )
    };
    let mut reader = BufReader::new(files::open(file, LARGEST_BYTES).map_err(|why| refused(&why))?);
    let next_line = move |number: usize| {
        let mut line = String::new();
        match reader.by_ref().take(LARGEST_EPISODE_BYTES + 1).read_line(&mut line) {
            Ok(0) => None,
            Ok(length) if length as u64 > LARGEST_EPISODE_BYTES => {
                Some(Err(refused(&format!("line {number} is over {} MiB", LARGEST_EPISODE_BYTES >> 20))))
            }
            read => Some(read.map(|_| (number, line)).map_err(|why| refused(&why))),
        }
    };
    let mut lines = (1..)
        .map_while(next_line)
        .filter(|line| !line.as_ref().is_ok_and(|(_, line)| line.trim().is_empty()));
    let head = lines
        .next()
        .transpose()?
        .and_then(|(_, line)| serde_json::from_str::<Head>(line.trim_start_matches('\u{feff}')).ok());
    match head.map(|head| head.handeye_memory) {
        None => return Err(refused(&"it does not start as an export does")),
        Some(version) if version > VERSION => {
            return Err(Error::new(format!("{} has format {version}", file.display()), "Update handeye"));
        }
        Some(_) => {}
    }
    Ok(lines.map(move |line| {
        let (number, line) = line?;
        serde_json::from_str(&line).map_err(|why| refused(&format!("line {number} is no episode ({why})")))
    }))
}
