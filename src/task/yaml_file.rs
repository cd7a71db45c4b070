//! From a file's bytes to YAML.

use std::io::ErrorKind;
use std::path::Path;

use super::LARGEST_TASK_BYTES;
use super::yaml::{self, Node};
use crate::domain::{Error, Result};
use crate::files;

const SPLIT_IT: &str = "Split it into several";

/// `sort` says what the file is, for its errors.
pub fn read(path: &Path, sort: &str) -> Result<Node> {
    let bytes = files::read(path, LARGEST_TASK_BYTES as u64).map_err(|why| {
        let mend = if why.kind() == ErrorKind::FileTooLarge { SPLIT_IT } else { "Check its path" };
        Error::new(format!("Cannot read the {sort} file {}: {why}", path.display()), mend)
    })?;
    parse(&bytes, &path.display().to_string())
}

pub fn parse(bytes: &[u8], file: &str) -> Result<Node> {
    if bytes.len() > LARGEST_TASK_BYTES {
        let problem = format!("{file} is larger than {} KiB", LARGEST_TASK_BYTES >> 10);
        return Err(Error::new(problem, SPLIT_IT));
    }
    yaml::parse(&decode(bytes, file)?, file)
}

/// UTF-8 or UTF-16, told apart as YAML specifies: by a byte order mark, or by a first character in ASCII.
fn decode(bytes: &[u8], file: &str) -> Result<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let units: Vec<u16> = pairs.iter().map(|pair| unit(*pair)).collect();
        String::from_utf16(&units).ok().filter(|_| odd.is_empty()).ok_or(1)
    };
    let line_after = |before: &[u8]| 1 + before.iter().filter(|&&byte| byte == b'\n').count();
    let text = match bytes {
        [0xFF, 0xFE, ..] | [_, 0, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, ..] => utf16(u16::from_be_bytes),
        _ => str::from_utf8(bytes)
            .map(str::to_owned)
            .map_err(|error| line_after(&bytes[..error.valid_up_to()])),
    };
    // The parser would take a NUL for the end of the file, and drop the steps after it.
    let text = text.and_then(|text| match text.find('\0') {
        Some(at) => Err(line_after(&text.as_bytes()[..at])),
        None => Ok(text.trim_start_matches('\u{feff}').to_owned()),
    });
    text.map_err(|line| {
        Error::new(format!("{file}, line {line}: This is not UTF-8 or UTF-16 text"), "Save the file as UTF-8")
    })
}
