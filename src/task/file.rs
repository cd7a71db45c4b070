//! From a YAML file to a task.

use std::collections::BTreeMap;
use std::path::Path;

use super::draw::Draw;
use super::yaml::{Node, Shape};
use super::{Task, yaml_file};
use crate::domain::Result;

const KEYS: [&str; 15] = [
    "name", "url", "desktop", "launch", "virtual", "vars", "draw", "secrets", "setup", "reset", "isolated", "do", "extract", "check", "validate",
];

pub fn read(path: &Path) -> Result<Task> {
    let file = std::path::absolute(path).ok();
    let launch_folder = file.as_deref().and_then(Path::parent).map(Path::to_owned);
    Ok(Task { file, launch_folder, ..of(&yaml_file::read(path, "task")?)? })
}

pub fn of(root: &Node) -> Result<Task> {
    let no_steps = || root.error("The task has no steps", "List them under `do:`");
    let mut task = Task::default();
    for (key, value) in root.entries().map_err(|_| no_steps())? {
        if key.text()? != "url" {
            task.written += &serde_json::json!([key.to_json(), value.to_json()]).to_string();
        }
        match key.text()? {
            known if KEYS.contains(&known) && matches!(value.shape, Shape::Empty) => {}
            "name" => task.name = Some(value.text()?.to_owned()),
            "url" => task.url = Some(value.clone()),
            "desktop" => task.desktop = is_true(value)?,
            "launch" => task.launch = Some(value.clone()),
            "virtual" => task.is_virtual = is_true(value)?,
            "vars" => task.vars = texts_by_name(value)?,
            "secrets" => task.secrets = texts_by_name(value)?,
            "do" => task.steps = value.items().to_vec(),
            "check" => task.checks = value.items().to_vec(),
            "validate" => task.validators = value.items().to_vec(),
            "setup" => task.setup = value.items().to_vec(),
            "reset" => task.reset = value.items().to_vec(),
            "isolated" => task.isolated = Some(is_true(value)?),
            "draw" => {
                let draws = value.entries()?.iter().map(|(name, source)| Draw::read(name, source));
                task.draws = draws.collect::<Result<_>>()?;
            }
            "extract" => {
                for (field, words) in value.entries()? {
                    task.extract.push((field.text()?.to_owned(), words.clone()));
                }
            }
            _ => return Err(key.unknown_key(&KEYS)),
        }
    }
    if task.steps.is_empty() && task.extract.is_empty() && task.checks.is_empty() {
        return Err(no_steps());
    }
    let drawn = Task { draws: task.draws.clone(), ..Task::default() }.drawn(0);
    match drawn.vars.keys().find(|name| task.vars.contains_key(*name)) {
        Some(name) => Err(root.error(format!("`{name}` is under both `vars` and `draw`"), "Keep one of them")),
        None => Ok(task),
    }
}

fn is_true(node: &Node) -> Result<bool> {
    node.text()?.parse().map_err(|_| node.error("This is neither true nor false", "Write one of the two"))
}

pub fn texts_by_name(node: &Node) -> Result<BTreeMap<String, String>> {
    let entry = |(name, value): &(Node, Node)| {
        super::template::check_name(name)?;
        Ok((name.text()?.to_owned(), value.text()?.to_owned()))
    };
    node.entries()?.iter().map(entry).collect()
}
