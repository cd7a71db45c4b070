//! A whole task file, from steps that were demonstrated.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::template::written;
use super::write_step::{is_unprintable, line, scalar};
use super::yaml::Node;
use super::{OnDesktop, Resolved, Task};
use crate::domain::{Error, Intent, Result, Secrets, Text};

/// Noncharacters, which stand for a variable's braces while all others are being escaped.
const BRACES: [char; 2] = ['\u{fdd0}', '\u{fdd1}'];

/// What to put in an intent's text for `{name}`.
pub fn variable(name: &str) -> String {
    format!("{}{name}{}", BRACES[0], BRACES[1])
}

/// The step on one line, with its variables in braces.
pub fn step_line(intent: &Intent) -> String {
    line(intent).replace(BRACES[0], "{").replace(BRACES[1], "}")
}

/// The YAML for text whose braces are no variables.
pub fn template_of(text: &str) -> String {
    scalar(&written(&Text::plain(text)))
}

impl Task {
    /// The lines by which a file in `folder` builds on this task: its file as the base, and what was set over that.
    pub(crate) fn heading(&self, folder: &Path, secrets: &Secrets) -> Result<String> {
        let (base, mut lines) =
            (self.file.as_ref().map(Self::from_file).transpose()?.unwrap_or_default(), Vec::new());
        if let Some(file) = self.file.as_ref().and_then(|file| file.canonicalize().ok()) {
            lines.push(format!(
                "base: {}",
                scalar(&relative_to(folder, &file).unwrap_or(file).to_string_lossy())
            ));
        }
        let json = |start: &Option<Node>| start.as_ref().map(Node::to_json);
        if let Some(url) = self.url.as_ref().filter(|_| json(&self.url) != json(&base.url)) {
            lines.push(format!("url: {}", scalar(&secrets.scrub(url.text()?))));
        }
        if let Some(launch) = self.launch.as_ref().filter(|_| json(&self.launch) != json(&base.launch)) {
            // Its variables stay as they are written.
            let desktop = shell_words::split(launch.text()?).map(|launch| OnDesktop {
                launch,
                folder: std::env::current_dir().ok(),
                ..OnDesktop::default()
            });
            let whole = desktop
                .map_or(secrets.scrub(launch.text()?), |desktop| command(&desktop, Some(folder), secrets));
            lines.push(format!("launch: {}\nvirtual: true", scalar(&whole)));
        }
        let vars = set_over(&self.vars, &base.vars);
        if let Some((name, _)) = vars.iter().find(|(_, value)| secrets.scrub(value) != *value) {
            return Err(Error::new(
                format!("`{name}` is a password, and would be written down"),
                "Pass it with --secret",
            ));
        }
        lines.extend(section("vars", &vars));
        let (seeds, plain): (Vec<_>, Vec<_>) = set_over(&self.secrets, &base.secrets)
            .into_iter()
            .partition(|(name, _)| self.seeds.contains(name));
        lines.extend([section("secrets", &plain), section("totp", &seeds)].into_iter().flatten());
        Ok(lines.into_iter().map(|line| line + "\n").collect())
    }
}

fn relative_to(folder: &Path, file: &Path) -> Option<PathBuf> {
    let mut ancestors = folder.ancestors().enumerate();
    ancestors.find_map(|(up, above)| Some(Path::new(&"../".repeat(up)).join(file.strip_prefix(above).ok()?)))
}

fn set_over(ours: &BTreeMap<String, String>, base: &BTreeMap<String, String>) -> Vec<(String, String)> {
    ours.clone().into_iter().filter(|(name, value)| base.get(name) != Some(value)).collect()
}

/// The lines of a key and its pairs, or none if there are no pairs.
fn section(key: &str, pairs: &[(String, String)]) -> Vec<String> {
    let heading = (!pairs.is_empty()).then(|| format!("{key}:"));
    let entries = pairs.iter().map(|(name, value)| format!("  {}: {}", scalar(name), scalar(value)));
    heading.into_iter().chain(entries).collect()
}

/// Takes the name, the place and the secrets from `task`. `notes` become comments. The file is to lie in `folder`.
pub fn to_file(
    task: &Resolved,
    vars: &[(String, String)],
    intents: &[Intent],
    notes: &[String],
    folder: Option<&Path>,
) -> String {
    let literal = |text: &str| template_of(&task.secrets.scrub(text));
    let mut lines: Vec<String> =
        notes.iter().map(|note| format!("# {}", note.replace(is_unprintable, " "))).collect();
    lines.extend(task.name.iter().map(|name| format!("name: {}", scalar(&task.secrets.scrub(name)))));
    lines.extend(task.url.iter().map(|url| format!("url: {}", literal(url))));
    if let Some(desktop) = &task.desktop {
        lines.push(match desktop.launch.is_empty() {
            true => "desktop: true".to_owned(),
            false => format!("launch: {}", template_of(&command(desktop, folder, &task.secrets))),
        });
        lines.extend(desktop.is_virtual.then(|| "virtual: true".to_owned()));
    }
    let source = |name: &str| task.sources.get(name).cloned().unwrap_or_else(|| name.to_uppercase());
    let (seeds, secrets): (Vec<_>, Vec<_>) = task
        .secrets
        .names()
        .into_iter()
        .map(|name| (name.to_owned(), source(name)))
        .partition(|(name, _)| task.secrets.is_a_seed(name));
    for (key, pairs) in [("vars", vars), ("secrets", &secrets), ("totp", &seeds)] {
        lines.extend(section(key, pairs));
    }
    lines.push("do:".to_owned());
    let step = |intent| format!("  - {}", step_line(intent));
    lines.into_iter().chain(intents.iter().map(step)).map(|line| line + "\n").collect()
}

/// A task file's command starts in the file's folder, so paths from another one are made whole.
fn command(desktop: &OnDesktop, folder: Option<&Path>, secrets: &Secrets) -> String {
    let whole = |(index, word): (usize, &String)| {
        let path = desktop.folder.as_deref().filter(|own| Some(*own) != folder).map(|own| own.join(word));
        let is_a_path =
            |path: &PathBuf| path.exists() && !word.is_empty() && (index > 0 || word.contains('/'));
        path.filter(is_a_path).map_or_else(|| word.clone(), |path| path.display().to_string())
    };
    // Quoting would hide a secret from a later scrub.
    shell_words::join(desktop.launch.iter().enumerate().map(whole).map(|word| secrets.scrub(&word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_in_the_command_to_launch_is_not_written_down() {
        let mut secrets = Secrets::default();
        secrets.insert("key", "it's-tangerine");
        let task = Task::from_words("Click Save").launch("vault --key \"it's-tangerine\"");
        let heading = task.heading(Path::new("/"), &secrets).unwrap();
        let file = to_file(&Resolved { secrets, ..task.resolve().unwrap() }, &[], &[], &[], None);
        for written in [heading, file] {
            assert!(written.contains("vault --key") && !written.contains("tangerine"), "{written}");
        }
    }
}
