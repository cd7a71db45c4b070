//! The folder that downloads go to, and their names in it.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::domain::Secrets;

/// Of the 255 bytes that file systems allow, this leaves room for a number and an ending.
const LONGEST_STEM: usize = 200;
const LONGEST_ENDING: usize = 16;

pub struct Shelf {
    folder: PathBuf,
    secrets: Secrets,
    /// Each file, after the name that its page gave it.
    saved: Vec<(String, PathBuf)>,
}

impl Shelf {
    pub fn new(folder: PathBuf, secrets: Secrets) -> Self {
        Self { folder, secrets, saved: Vec::new() }
    }

    /// Renames the browser's file, and never over another. One that a page has sent twice is kept once.
    pub fn put(&mut self, guid: &str, name: &str) -> io::Result<PathBuf> {
        let arrived = self.folder.join(guid);
        let mut file = TempPath::try_from_path(&arrived)?;
        let mut namesakes = self.saved.iter().filter(|(known, _)| known == name);
        if let Some((_, twin)) = namesakes.find(|(_, path)| have_the_same_bytes(path, &arrived)) {
            return Ok(twin.clone());
        }
        let ((stem, ending), mut number) = (safe_parts(&self.secrets.scrub(name)), 1);
        loop {
            let mark = if number == 1 { String::new() } else { format!(" ({number})") };
            let path = self.folder.join(format!("{stem}{mark}{ending}"));
            match file.persist_noclobber(&path) {
                Ok(()) => {
                    self.saved.push((name.to_owned(), path.clone()));
                    return Ok(path);
                }
                Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => file = taken.path,
                Err(failed) => return Err(failed.error),
            }
            number += 1;
        }
    }

    pub fn discard(&self, guid: &str) {
        for name in [guid.to_owned(), format!("{guid}.crdownload")] {
            fs::remove_file(self.folder.join(name)).ok();
        }
    }
}

/// A name that is neither a path nor hidden, cut where a number belongs.
fn safe_parts(name: &str) -> (String, String) {
    let name = name.trim_matches(['.', ' ']);
    let dot = name.rfind('.').filter(|dot| name.len() - dot <= LONGEST_ENDING).unwrap_or(name.len());
    let dot = name[..dot].strip_suffix(".tar").map_or(dot, str::len);
    let [stem, ending] = [&name[..name[..dot].floor_char_boundary(LONGEST_STEM)], &name[dot..]].map(|part| {
        let options = sanitize_filename::Options { windows: true, truncate: false, replacement: "_" };
        sanitize_filename::sanitize_with_options(part, options)
    });
    (if stem.is_empty() { "download".into() } else { stem }, ending)
}

fn have_the_same_bytes(one: &Path, other: &Path) -> bool {
    let (Ok(one), Ok(other)) = (File::open(one), File::open(other)) else { return false };
    let length = |file: &File| file.metadata().map(|about| about.len()).ok();
    let bytes = |file| BufReader::new(file).bytes().map_while(Result::ok);
    length(&one) == length(&other) && bytes(one).eq(bytes(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_in_the_folder_and_replaces_nothing() {
        let (folder, mut secrets) = (tempfile::tempdir().unwrap(), Secrets::default());
        secrets.insert("pin", "4711");
        let mut shelf = Shelf::new(folder.path().into(), secrets);
        let (long, cut) = ("é".repeat(300) + ".pdf", "é".repeat(100) + ".pdf");
        for (name, content, saved) in [
            ("a.tar.gz", "1", "a.tar.gz"),
            ("a.tar.gz", "2", "a (2).tar.gz"),
            ("a.tar.gz", "1", "a.tar.gz"),
            ("../../up.txt", "3", "_.._up.txt"),
            ("C:\\in\nto.txt", "4", "C__in_to.txt"),
            (".profile", "5", "profile"),
            ("..", "6", "download"),
            ("for-4711.csv", "7", "for-{pin}.csv"),
            (&long, "8", &cut),
        ] {
            fs::write(folder.path().join("guid"), content).unwrap();
            assert_eq!(shelf.put("guid", name).unwrap(), folder.path().join(saved));
            assert_eq!(fs::read_to_string(folder.path().join(saved)).unwrap(), content);
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 8);
    }
}
