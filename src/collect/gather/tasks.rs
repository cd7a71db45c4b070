//! The tasks of a collection, from the command line's files, folders and words.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::collect::digest;
use crate::collect::disk::inside;
use crate::domain::{Error, Result};
use crate::task::Task;

pub struct Entry {
    /// Names its folder in the collection.
    pub id: String,
    pub task: Task,
    /// Changes when the task does.
    pub print: String,
}

impl Entry {
    /// `adjust` applies the command line's address and variables.
    pub fn all(arguments: &[String], mut adjust: impl FnMut(Task) -> Task) -> Result<Vec<Self>> {
        let mut found: BTreeMap<String, (Self, Option<PathBuf>)> = BTreeMap::new();
        for argument in arguments {
            for file in files_of(argument)? {
                let entry = Self::read(argument, file.as_deref(), &mut adjust)?;
                let file = file.and_then(|file| file.canonicalize().ok());
                if found.get(&entry.id).is_some_and(|(_, earlier)| *earlier != file) {
                    return Err(Error::new(
                        format!("Two task files are called `{}`", entry.id),
                        "Rename one",
                    ));
                }
                found.insert(entry.id.clone(), (entry, file));
            }
        }
        Ok(found.into_values().map(|(entry, _)| entry).collect())
    }

    fn read(argument: &str, file: Option<&Path>, adjust: impl FnOnce(Task) -> Task) -> Result<Self> {
        let task = file.map_or_else(|| Ok(Task::from_words(argument)), Task::from_file)?;
        let task = adjust(task).for_a_collection();
        let print = digest(&[&task.essence()]);
        let stem = file.and_then(Path::file_stem).map(|stem| stem.to_string_lossy().to_lowercase());
        // Words may hold a password, so they name nothing.
        let id = stem.map_or_else(
            || format!("task-{}", &print[..8]),
            |stem| stem.replace(|mark: char| !mark.is_alphanumeric() && mark != '_', "-"),
        );
        Ok(Self { id, task, print })
    }
}

/// None stands for words.
fn files_of(argument: &str) -> Result<Vec<Option<PathBuf>>> {
    let path = Path::new(argument);
    if !path.is_dir() {
        let is_a_path = path.is_file() || !argument.contains(char::is_whitespace);
        return Ok(vec![is_a_path.then(|| path.to_owned())]);
    }
    let files: Vec<_> = inside(path).filter(|path| Task::is_a_file_name(path)).map(Some).collect();
    match files.is_empty() {
        true => Err(Error::new(
            format!("There is no .yaml file in {argument}"),
            "Name task files, or a folder of them",
        )),
        false => Ok(files),
    }
}
