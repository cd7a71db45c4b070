//! A whole task file, from steps that were demonstrated.

use std::path::Path;

use super::template::written;
use super::write_step::{is_unprintable, line, scalar};
use super::{OnDesktop, Resolved};
use crate::domain::{Intent, Text};

/// Noncharacters, which stand for a variable's braces while all others are being escaped.
const BRACES: [char; 2] = ['\u{fdd0}', '\u{fdd1}'];

/// What to put in an intent's text for `{name}`.
pub fn variable(name: &str) -> String {
    format!("{}{name}{}", BRACES[0], BRACES[1])
}

/// Takes the name, the place and the secrets from `task`. `notes` become comments. The file is to lie in `folder`.
pub fn to_file(
    task: &Resolved,
    vars: &[(String, String)],
    intents: &[Intent],
    notes: &[String],
    folder: Option<&Path>,
) -> String {
    let literal = |text: &str| scalar(&written(&Text::plain(task.secrets.scrub(text))));
    let mut lines: Vec<String> =
        notes.iter().map(|note| format!("# {}", note.replace(is_unprintable, " "))).collect();
    lines.extend(task.name.iter().map(|name| format!("name: {}", scalar(&task.secrets.scrub(name)))));
    lines.extend(task.url.iter().map(|url| format!("url: {}", literal(url))));
    if let Some(desktop) = &task.desktop {
        lines.push(match desktop.launch.is_empty() {
            true => "desktop: true".to_owned(),
            false => format!("launch: {}", literal(&command(desktop, folder))),
        });
        lines.extend(desktop.is_virtual.then(|| "virtual: true".to_owned()));
    }
    let source = |name: &str| task.sources.get(name).cloned().unwrap_or_else(|| name.to_uppercase());
    let secrets: Vec<_> =
        task.secrets.names().into_iter().map(|name| (name.to_owned(), source(name))).collect();
    for (key, pairs) in [("vars", vars), ("secrets", &secrets)] {
        lines.extend((!pairs.is_empty()).then(|| format!("{key}:")));
        lines.extend(pairs.iter().map(|(name, value)| format!("  {}: {}", scalar(name), scalar(value))));
    }
    lines.push("do:".to_owned());
    let step = |intent| format!("  - {}", line(intent).replace(BRACES[0], "{").replace(BRACES[1], "}"));
    lines.into_iter().chain(intents.iter().map(step)).map(|line| line + "\n").collect()
}

/// A task file's command starts in the file's folder, so paths from another one are made whole.
fn command(desktop: &OnDesktop, folder: Option<&Path>) -> String {
    let whole = |(index, word): (usize, &String)| {
        let path = desktop.folder.as_deref().filter(|own| Some(*own) != folder).map(|own| own.join(word));
        let is_a_path = |path: &std::path::PathBuf| {
            path.exists() && !word.is_empty() && (index > 0 || word.contains('/'))
        };
        path.filter(is_a_path).map_or_else(|| word.clone(), |path| path.display().to_string())
    };
    shell_words::join(desktop.launch.iter().enumerate().map(whole))
}
