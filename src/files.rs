//! Opens users' files, within a limit.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Take};
use std::path::Path;

/// Refuses a larger file without reading it, and anything that is no file: opening a pipe could wait for ever.
pub fn open(path: &Path, most_bytes: u64) -> io::Result<Take<File>> {
    let metadata = path.metadata()?;
    if metadata.is_file() && metadata.len() <= most_bytes {
        return Ok(File::open(path)?.take(most_bytes));
    }
    let kind = if metadata.is_file() { ErrorKind::FileTooLarge } else { ErrorKind::InvalidInput };
    Err(io::Error::new(kind, format!("it is not a file of at most {}", in_words(most_bytes))))
}

pub fn read(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let mut file = open(path, most_bytes)?;
    let mut bytes = Vec::with_capacity(file.get_ref().metadata()?.len().min(most_bytes) as usize);
    file.read_to_end(&mut bytes).map(|_| bytes)
}

fn in_words(bytes: u64) -> String {
    match bytes >> 20 {
        0 => format!("{} KiB", bytes >> 10),
        mebibytes => format!("{mebibytes} MiB"),
    }
}
