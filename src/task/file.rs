//! From a YAML file to a task.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::draw::Draw;
use super::yaml::{Node, Shape};
use super::{Task, yaml_file};
use crate::domain::Result;

pub const KEYS: [&str; 17] = [
    "name", "base", "url", "desktop", "launch", "virtual", "vars", "draw", "secrets", "totp", "setup",
    "reset", "isolated", "do", "extract", "check", "validate",
];

pub fn read(path: &Path) -> Result<Task> {
    at(path, &yaml_file::read(path, "task")?)
}

/// The task of a file that lies at `path`.
pub fn at(path: &Path, root: &Node) -> Result<Task> {
    let file = std::path::absolute(path).ok();
    let Some(base) = base_of(root) else { return of(root, file, Task::default()) };
    let base_path = path.with_file_name(base.text()?);
    let base_root = yaml_file::read(&base_path, "base")?;
    if base_of(&base_root).is_some() {
        return Err(base.error("This base has a base of its own", "Merge the two"));
    }
    // What a base reads and checks at its end no longer holds once more steps follow.
    let Task { extract, checks, validators, .. } = Task::default();
    of(root, file, Task { extract, checks, validators, ..at(&base_path, &base_root)? })
}

fn base_of(root: &Node) -> Option<&Node> {
    let entry = root.entries().ok()?.iter().find(|(key, _)| key.is_keyword("base"));
    entry.map(|(_, base)| base).filter(|base| !matches!(base.shape, Shape::Empty))
}

/// Puts the file's keys over those of `task`, and its steps after.
pub fn of(root: &Node, file: Option<PathBuf>, mut task: Task) -> Result<Task> {
    let no_steps = || root.error("The task has no steps", "List them under `do:`");
    task.file = file;
    let folder = task.folder().map(Path::to_owned);
    root.entries().map_err(|_| no_steps())?;
    for (key, value) in root.options()? {
        let keyword = key.keyword()?;
        if !["url", "base"].contains(&&*keyword) {
            task.written += &serde_json::json!([keyword, value.to_json()]).to_string();
        }
        let commands = || value.items().iter().map(|command| (command.clone(), folder.clone()));
        match &*keyword {
            known if KEYS.contains(&known) && matches!(value.shape, Shape::Empty) => {}
            "name" => task.name = Some(value.text()?.to_owned()),
            "base" => {}
            "url" => task.url = Some(value.clone()),
            "desktop" => task.desktop = is_true(value)?,
            "launch" => (task.launch, task.launch_folder) = (Some(value.clone()), folder.clone()),
            "virtual" => task.is_virtual = is_true(value)?,
            "vars" => task.vars.extend(texts_by_name(value)?),
            "secrets" => task.secrets.extend(texts_by_name(value)?),
            "totp" => {
                task =
                    texts_by_name(value)?.into_iter().fold(task, |task, (name, seed)| task.totp(name, seed))
            }
            "do" => task.steps.extend_from_slice(value.items()),
            "check" => task.checks = value.items().to_vec(),
            "validate" => task.validators = value.items().to_vec(),
            "setup" => task.setup.extend(commands()),
            "reset" => task.reset.extend(commands()),
            "isolated" => task.isolated = Some(is_true(value)?),
            "draw" => {
                let draws = value.entries()?.iter().map(|(name, source)| Draw::read(name, source));
                task.draws.extend(draws.collect::<Result<Vec<_>>>()?);
            }
            "extract" => {
                for (field, words) in value.entries()? {
                    task.extract.push((field.text()?.to_owned(), words.clone()));
                }
            }
            _ => return Err(key.unknown_key(&KEYS)),
        }
    }
    // A file that only sets an application up serves as a base.
    let sets_up = task.resets();
    if task.steps.is_empty() && task.extract.is_empty() && task.checks.is_empty() && !sets_up {
        return Err(no_steps());
    }
    let drawn = Task { draws: task.draws.clone(), ..Task::default() }.drawn(0);
    match drawn.vars.keys().find(|name| task.vars.contains_key(*name)) {
        Some(name) => {
            Err(root.error(format!("`{name}` is under both `vars` and `draw`"), "Keep one of them"))
        }
        None => Ok(task),
    }
}

fn is_true(node: &Node) -> Result<bool> {
    match node.text()?.to_lowercase().as_str() {
        "true" | "yes" => Ok(true),
        "false" | "no" => Ok(false),
        _ => Err(node.error("This is neither true nor false", "Write one of the two")),
    }
}

pub fn texts_by_name(node: &Node) -> Result<BTreeMap<String, String>> {
    let entry = |(name, value): &(Node, Node)| {
        super::template::check_name(name)?;
        Ok((name.text()?.to_owned(), value.text()?.to_owned()))
    };
    node.entries()?.iter().map(entry).collect()
}
