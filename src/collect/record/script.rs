//! The task file: the steps, with their values as variables.

use std::path::{Path, PathBuf};

use crate::domain::{Error, Intent, Piece, Result, Text, Value, Verb};
use crate::task::{self, Resolved, variable};

const LONGEST_NAME: usize = 3;

/// Refuses before the demonstration what would lose it afterwards.
pub fn check_the_place(file: &Path) -> Result<()> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let problem = match tempfile::tempfile_in(folder) {
        _ if !task::Task::is_a_file_name(file) => "does not end in .yaml".into(),
        _ if file.symlink_metadata().is_ok() => "exists already".into(),
        Err(cause) => format!("cannot be written: {cause}"),
        Ok(_) => return Ok(()),
    };
    Err(Error::new(
        format!("The task file {} {problem}", file.display()),
        "Give --out a new file, such as task.yaml",
    ))
}

/// Writes it to `wanted`, or to the run's folder if there is no such place or it has gone.
pub fn save(
    task: &Resolved,
    intents: &[Intent],
    notes: &[String],
    wanted: Option<&Path>,
    run_dir: &Path,
) -> Result<PathBuf> {
    let (vars, intents) = with_variables(task, intents);
    let write = |file: &Path| -> std::io::Result<PathBuf> {
        let file = std::path::absolute(file)?;
        let text = task::to_file(task, &vars, &intents, notes, file.parent());
        std::io::Write::write_all(&mut std::fs::File::create_new(&file)?, text.as_bytes()).map(|()| file)
    };
    let own = run_dir.join("task.yaml");
    wanted.and_then(|file| write(file).ok()).map_or_else(|| write(&own), Ok).map_err(|cause| {
        Error::new(format!("Cannot write {}: {cause}", own.display()), "Free some space, and record it again")
    })
}

/// A value that was typed stays a variable where it later names a record or a target.
fn with_variables(task: &Resolved, intents: &[Intent]) -> (Vec<(String, String)>, Vec<Intent>) {
    let (mut vars, mut intents) = (Vec::<(String, String)>::new(), intents.to_vec());
    for intent in &mut intents {
        intent.texts_mut().into_iter().for_each(|text| *text = task.secrets.scrub(text));
        let label = intent.target.name.clone().unwrap_or_default();
        let names = intent.target.name.iter_mut().filter(|_| intent.value.is_none());
        for words in names.chain(&mut intent.target.record) {
            if let Some((name, _)) = vars.iter().find(|(_, value)| value == words) {
                *words = variable(name);
            }
        }
        let Some(Value::Given(text)) = &mut intent.value else { continue };
        *text = task.secrets.named_in(&text.to_string());
        let [Piece::Plain(value)] = &text.0[..] else { continue };
        if !value.is_empty() {
            let otherwise = if intent.verb == Verb::Search { "search" } else { "text" };
            let is_taken = |name: &str| {
                task.secrets.has(name) || vars.iter().any(|(known, held)| known == name && held != value)
            };
            let pair = (fresh_name(&label, otherwise, is_taken), value.clone());
            *text = Text::plain(variable(&pair.0));
            vars.extend((!vars.contains(&pair)).then_some(pair));
        }
    }
    (vars, intents)
}

/// `first_name` for "First name:", and `first_name2` if that is taken.
pub fn fresh_name(label: &str, otherwise: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let lower = label.to_lowercase();
    let words = lower
        .split(|mark: char| !mark.is_alphanumeric())
        .skip_while(|it| !it.starts_with(char::is_alphabetic));
    let stem = words.filter(|word| !word.is_empty()).take(LONGEST_NAME).collect::<Vec<_>>().join("_");
    let stem = if stem.is_empty() { otherwise } else { &stem };
    let numbered = (2usize..).map(|number| format!("{stem}{number}"));
    [stem.to_owned()]
        .into_iter()
        .chain(numbered)
        .find(|name| !is_taken(name))
        .expect("the numbers do not run out")
}
