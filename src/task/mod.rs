//! Tasks, from words or from a file. `docs/tasks.md` describes the format.

mod as_typed;
mod check;
mod desktop;
mod draw;
mod file;
mod fixture;
mod given;
mod read_step;
mod schema;
pub mod shell;
pub mod spelling;
mod stored_step;
mod template;
mod write_file;
mod write_step;
pub mod yaml;
pub mod yaml_file;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub use check::{Check, Validator};
pub use desktop::OnDesktop;
pub use fixture::Fixture;
pub use read_step::plain_verb;
pub use stored_step::intent_of;
pub use template::Span;
pub use write_file::{step_line, template_of, to_file, variable};
pub use write_step::{line, scalar, to_steps, to_yaml};

use crate::domain::{Error, Intent, Result, Secrets, Totp};
use template::Names;
use yaml::{Node, Shape};

const LARGEST_TASK_BYTES: usize = 256 << 10;

/// What to do, where, and with which values.
#[derive(Debug, Clone, Default)]
pub struct Task {
    name: Option<String>,
    file: Option<PathBuf>,
    /// Its words, or its file as JSON.
    written: String,
    vars: BTreeMap<String, String>,
    /// From each secret's name to its environment variable.
    secrets: BTreeMap<String, String>,
    /// The secrets whose values are seeds for one-time codes.
    seeds: BTreeSet<String>,
    desktop: bool,
    is_virtual: bool,
    /// The task file's folder, where its own command starts.
    launch_folder: Option<PathBuf>,
    /// The folder that a program on a virtual display takes for the user's.
    home: Option<PathBuf>,
    /// Whether runs that overlap leave each other alone, where the file says.
    isolated: Option<bool>,
    draws: Vec<draw::Draw>,
    // These stay as written, with their lines, because their meaning depends on the variables.
    url: Option<Node>,
    launch: Option<Node>,
    steps: Vec<Node>,
    extract: Vec<(String, Node)>,
    checks: Vec<Node>,
    validators: Vec<Node>,
    setup: Vec<fixture::Command>,
    reset: Vec<fixture::Command>,
}

/// A task with its variables filled in and its secrets read.
#[derive(Debug, Clone)]
pub struct Resolved {
    pub name: Option<String>,
    pub url: Option<String>,
    /// None for a task in a browser.
    pub desktop: Option<OnDesktop>,
    pub steps: Vec<TaskStep>,
    /// Each field of the answer, with the words for it.
    pub extract: Vec<(String, String)>,
    pub checks: Vec<Check>,
    pub validators: Vec<Validator>,
    pub vars: BTreeMap<String, String>,
    pub secrets: Secrets,
    /// From a secret's name to its environment variable, where it has one.
    pub sources: BTreeMap<String, String>,
    /// The task file's folder, where `run` checks start.
    pub folder: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum TaskStep {
    Words(Vec<Span>),
    /// Words that are left to a model, whatever route they seem to state.
    Goal(Vec<Span>),
    Intents(Vec<Intent>),
}

impl Task {
    /// A task in plain words, in which `{name}` stands for a variable or a secret.
    pub fn from_words(text: impl Into<String>) -> Self {
        let written = text.into();
        Self { steps: vec![Node::given(written.clone())], written, ..Self::default() }
    }

    /// Reads a YAML task file. Its steps are checked when the task runs, once all variables are known.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        file::read(path.as_ref())
    }

    /// For the binary. No part of the stable interface.
    #[doc(hidden)]
    pub fn is_a_file_name(path: impl AsRef<Path>) -> bool {
        let end = path.as_ref().extension();
        end.is_some_and(|end| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml"))
    }

    /// The task of a file that is yet to be written into `folder`.
    pub(crate) fn from_text(yaml: &str, folder: &Path) -> Result<Self> {
        file::at(&folder.join("task.yaml"), &yaml_file::parse(yaml.as_bytes(), "task.yaml")?)
    }

    /// The same place and values with other work: steps as JSON, and the words for a value to read at the end.
    pub(crate) fn with_only(&self, steps: &[serde_json::Value], reading: Option<&str>) -> Self {
        let extract = reading.map(|words| (words.to_owned(), Node::given(words.to_owned())));
        let steps = steps.iter().map(Node::of_json).collect();
        Self { steps, extract: extract.into_iter().collect(), checks: Vec::new(), name: None, ..self.clone() }
    }

    pub(crate) fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// Sets the address to start at.
    #[must_use]
    pub fn url(mut self, url: impl Into<String>) -> Self {
        self.url = Some(Node::given(url.into()));
        self
    }

    /// Sets a variable, in place of the file's value for it.
    #[must_use]
    pub fn var(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.vars.insert(name.into(), value.into());
        self
    }

    /// Names a secret, whose value is in the environment variable `env_var`.
    #[must_use]
    pub fn secret(mut self, name: impl Into<String>, env_var: impl Into<String>) -> Self {
        self.secrets.insert(name.into(), env_var.into());
        self
    }

    /// Names a secret that is typed as the current one-time code (TOTP). The environment variable `env_var` holds
    /// its seed, in base32 or as an `otpauth://` address.
    #[must_use]
    pub fn totp(mut self, name: impl Into<String>, env_var: impl Into<String>) -> Self {
        let name = name.into();
        self.seeds.insert(name.clone());
        self.secret(name, env_var)
    }

    pub(crate) fn resolve(&self) -> Result<Resolved> {
        self.resolve_in(|variable| std::env::var(variable).ok())
    }

    fn resolve_in(&self, environment: impl Fn(&str) -> Option<String>) -> Result<Resolved> {
        let names = Names::new(&self.vars, &self.secrets)?;
        let extract = self.extract.iter().map(|(field, words)| Ok((field.clone(), names.words(words)?)));
        let checks = self.checks.iter().map(|check| Check::read(check, &names));
        let validators = self.validators.iter().map(|validator| Validator::read(validator, &names));
        Ok(Resolved {
            name: self.name.clone(),
            url: self.url.as_ref().map(|url| names.address(url)).transpose()?,
            desktop: self.on_desktop(&names)?,
            steps: self.steps.iter().map(|step| read_task_step(step, &names)).collect::<Result<_>>()?,
            extract: extract.collect::<Result<_>>()?,
            checks: checks.collect::<Result<_>>()?,
            validators: validators.collect::<Result<_>>()?,
            vars: self.vars.clone(),
            secrets: self.read_secrets(environment)?,
            sources: self.secrets.clone(),
            folder: self.folder().map(Path::to_owned),
        })
    }

    /// The task as a collection runs it: never on the user's own screen, and with its checks as its validator if it has
    /// no other, so that the agent's claim does not rest on them.
    pub(crate) fn for_a_collection(mut self) -> Self {
        self.is_virtual |= self.desktop || self.launch.is_some();
        if self.validators.is_empty() {
            self.validators = std::mem::take(&mut self.checks);
        }
        self
    }

    /// Changes when the task does, but not with its layout, its comments, or the address at which it is served.
    pub(crate) fn essence(&self) -> String {
        format!("{}{}", self.written, serde_json::json!(self.vars))
    }

    /// The variables that it has or mentions.
    pub(crate) fn variables(&self) -> BTreeSet<String> {
        let mentioned = self.starts().chain([self.written.as_str()]).flat_map(template::mentioned_in);
        let all = mentioned.map(str::to_owned).chain(self.vars.keys().cloned());
        all.filter(|name| !self.secrets.contains_key(name)).collect()
    }

    pub(crate) fn has_a_value_for(&self, variable: &str) -> bool {
        self.vars.contains_key(variable)
    }

    /// Its address and its command to launch, as written.
    fn starts(&self) -> impl Iterator<Item = &str> {
        self.url.iter().chain(&self.launch).filter_map(|start| start.text().ok())
    }

    fn folder(&self) -> Option<&Path> {
        self.file.as_deref()?.parent()
    }

    fn read_secrets(&self, environment: impl Fn(&str) -> Option<String>) -> Result<Secrets> {
        let mut secrets = Secrets::default();
        for (name, variable) in &self.secrets {
            secrets.insert(name, read_variable(variable, &format!("the secret `{name}`"), &environment)?);
        }
        self.seeds.iter().try_for_each(|name| secrets.take_as_a_seed(name))?;
        Ok(secrets)
    }
}

/// The value of an environment variable that holds a secret.
pub fn read_variable(
    variable: &str,
    purpose: &str,
    environment: impl Fn(&str) -> Option<String>,
) -> Result<String> {
    environment(variable).filter(|value| !value.is_empty()).ok_or_else(|| {
        // What is not written like a variable's name may be the secret itself, given by mistake. So may base32.
        let usual = variable.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
        let usual =
            usual && variable.starts_with(|c: char| c.is_ascii_uppercase()) && Totp::parse(variable).is_err();
        let shown = if usual { format!(" {variable}") } else { String::new() };
        Error::new(
            format!("The environment variable{shown} for {purpose} is unset or empty"),
            "Export it with the secret's value, and give the variable's name only",
        )
    })
}

fn read_task_step(step: &Node, names: &Names) -> Result<TaskStep> {
    let spans = |words: &Node| match words.text()?.trim() {
        "" => Err(words.error("There are no words", "Say what to do")),
        _ => names.spans(words),
    };
    match &step.shape {
        Shape::Text(_) => spans(step).map(TaskStep::Words),
        Shape::Map(entries)
            if let [(key, goal)] = &entries[..]
                && key.keyword()? == "goal" =>
        {
            spans(goal).map(TaskStep::Goal)
        }
        _ => read_step::intents(step, names).map(TaskStep::Intents),
    }
}

#[cfg(test)]
mod tests;
