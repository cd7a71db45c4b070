//! Listing folders and writing files, for every command here.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::domain::{Error, Result};

/// In no order. A folder that cannot be read holds nothing.
pub fn inside(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// A reader finds the old file or the new one, and never a part.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut partial = path.as_os_str().to_owned();
    partial.push(".partial");
    let written = File::create(&partial)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_data()))
        .and_then(|()| fs::rename(&partial, path));
    written.map_err(|why| {
        _ = fs::remove_file(&partial);
        unwritable(path, why)
    })
}

pub fn unwritable(path: impl AsRef<Path>, why: impl Display) -> Error {
    let problem = format!("Cannot write {}: {why}", path.as_ref().display());
    Error::new(problem, "Free some space or name a folder that you can write to, and run the command again")
}

/// What a command makes never replaces or mixes with the user's files.
pub fn check_is_unused(out: &Path) -> Result<()> {
    match out.is_file() || out.read_dir().is_ok_and(|mut inside| inside.next().is_some()) {
        true => {
            Err(Error::new(format!("{} is in use", out.display()), "Give --out a new or an empty folder"))
        }
        false => Ok(()),
    }
}
