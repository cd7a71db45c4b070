//! The changes that a long results file does not hold yet, a line of JSON each.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::collect::disk::unwritable;
use crate::domain::{Error, Result};

/// A row's id, and its new cells by their columns.
pub type Change = (String, Vec<(String, String)>);

pub struct Journal(PathBuf);

impl Journal {
    pub fn beside(results: &Path) -> Self {
        let mut path = results.as_os_str().to_owned();
        path.push(".journal");
        Self(path.into())
    }

    /// A line that a kill cut short is passed over: nothing was done on the strength of it.
    pub fn read(&self) -> Result<Vec<Change>> {
        let bytes = match fs::read(&self.0) {
            Err(why) if why.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|why| {
                let mend = "Make it readable: it tells which rows are done";
                Error::new(format!("Cannot read {}: {why}", self.0.display()), mend)
            })?,
        };
        Ok(bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }

    pub fn append(&self, change: &Change) -> Result<()> {
        // The break comes first, to end a line that was cut short.
        let line = format!("\n{}", serde_json::json!(change));
        let opened = File::options().create(true).append(true).open(&self.0);
        opened
            .and_then(|mut file| file.write_all(line.as_bytes()).and_then(|()| file.sync_data()))
            .map_err(|why| unwritable(&self.0, why))
    }

    pub fn remove(&self) -> Result<()> {
        match fs::remove_file(&self.0) {
            Err(why) if why.kind() != ErrorKind::NotFound => Err(unwritable(&self.0, why)),
            _ => Ok(()),
        }
    }
}
