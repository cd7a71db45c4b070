//! What surrounds one run of a task: its drawn values, a folder and a port of its own, `setup` and `reset`.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Task;
use super::shell::{self, Ran};
use super::template::{Names, check_name};
use super::yaml::Node;
use crate::domain::{Error, Result, Secrets};

const DIR: &str = "rollout_dir";
const PORT: &str = "rollout_port";
const TRY_IT: &str = "Try the command in the task file's folder";
const BETWEEN_KNOCKS: Duration = Duration::from_millis(25);

/// As written, with the folder that it starts in.
pub type Command = (Node, Option<PathBuf>);

pub struct Fixture {
    /// With all its variables, once it is set up.
    pub task: Task,
    /// Those that were drawn or given out, which a `reset` after a kill needs again.
    pub given: BTreeMap<String, String>,
    limit: Duration,
    /// What `setup` started runs for as long as this is kept.
    started: Vec<(String, Ran)>,
}

impl Task {
    /// The same task with its `draw` settled by the seed. A variable that is set already stays.
    pub(crate) fn drawn(&self, seed: u64) -> Self {
        let (mut task, mut dice) = (self.clone(), fastrand::Rng::with_seed(seed));
        for (name, value) in std::mem::take(&mut task.draws).iter().flat_map(|draw| draw.values(&mut dice)) {
            task.vars.entry(name).or_insert(value);
        }
        task
    }

    /// For a look at the task before anything has been set up.
    pub(crate) fn with_sample_values(&self) -> Self {
        self.drawn(0).var(DIR, std::env::temp_dir().to_string_lossy()).var(PORT, "8000")
    }

    pub(crate) fn has_a_setup(&self) -> bool {
        !self.setup.is_empty()
    }

    pub(crate) fn draws_values(&self) -> bool {
        !self.draws.is_empty()
    }

    pub(crate) fn starts_on_a_page(&self) -> bool {
        self.url.is_some() && !self.desktop && self.launch.is_none()
    }

    pub(crate) fn needs_a_fixture(&self) -> bool {
        self.draws_values() || self.has_commands() || self.start_mentions(&[DIR, PORT])
    }

    /// Whether each run finds the application as the first one did.
    pub(crate) fn resets(&self) -> bool {
        self.has_commands() || self.isolated == Some(true)
    }

    /// Whether runs that overlap would meet each other's `setup` or `reset`.
    pub(crate) fn needs_the_application_alone(&self) -> bool {
        !self.isolated.unwrap_or(!self.has_commands() || self.start_mentions(&[DIR, PORT]))
    }

    /// The page's origin or the program's name, as written.
    pub(crate) fn application(&self) -> String {
        match (&self.url, &self.launch) {
            (Some(url), _) => {
                let url = url.text().unwrap_or_default();
                let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
                rest.split(['/', '?', '#']).next().unwrap_or_default().replace("localhost", "127.0.0.1")
            }
            (None, launch) => {
                let command = launch.as_ref().and_then(|command| command.text().ok()).unwrap_or_default();
                command.split_whitespace().next().unwrap_or_default().to_owned()
            }
        }
    }

    pub(super) fn has_commands(&self) -> bool {
        !self.setup.is_empty() || !self.reset.is_empty()
    }

    fn start_mentions(&self, variables: &[&str]) -> bool {
        self.starts().any(|start| variables.iter().any(|name| start.contains(&format!("{{{name}}}"))))
    }
}

impl Fixture {
    /// Runs nothing yet. `folder` is the run's own, and `limit` is the time that each command has.
    pub fn new(task: &Task, seed: u64, folder: &Path, limit: Duration) -> Result<Self> {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|free| free.local_addr());
        let port = port.map_err(|why| Error::new(format!("No port is free: {why}"), "Use fewer workers"))?;
        let mut own = task.drawn(seed).var(DIR, folder.to_string_lossy()).var(PORT, port.port().to_string());
        own.home = Some(folder.to_owned());
        let mut given = own.vars.clone();
        given.retain(|name, _| !task.vars.contains_key(name));
        Ok(Self { task: own, given, limit, started: Vec::new() })
    }

    /// The fixture of a run that was killed, for its `reset`.
    pub fn left_behind(task: &Task, given: BTreeMap<String, String>, limit: Duration) -> Self {
        let task = given.iter().fold(task.clone(), |task, (name, value)| task.var(name, value));
        Self { task, given, limit, started: Vec::new() }
    }

    pub async fn set_up(&mut self, stop: impl Future<Output = ()>) -> Result<()> {
        tokio::select! {
            ended = self.run_the_setup() => ended,
            () = stop => Err(Error::new("The set-up was interrupted", "Start it again")),
        }
    }

    /// Each line `NAME=VALUE` that a command prints sets a variable.
    async fn run_the_setup(&mut self) -> Result<()> {
        self.task.reset.iter().try_for_each(|(command, _)| self.text_of(command).map(drop))?;
        for command in self.task.setup.clone() {
            let ran = self.run("setup", &command).await?;
            for (name, value) in ran.stdout.lines().filter_map(|line| line.split_once('=')) {
                if check_name(&Node::given(name.to_owned())).is_ok() {
                    self.task.vars.insert(name.to_owned(), value.to_owned());
                }
            }
            self.started.push((self.text_of(&command.0)?, ran));
        }
        if self.task.url.is_some() && self.task.start_mentions(&[PORT]) {
            self.await_the_server().await?;
        }
        Ok(())
    }

    /// Afterwards, all that `setup` started is ended. What `reset` starts goes on.
    pub async fn reset(self) -> Result<()> {
        for command in &self.task.reset {
            self.run("reset", command).await?.release();
        }
        Ok(())
    }

    fn text_of(&self, command: &Node) -> Result<String> {
        Names::new(&self.task.vars, &self.task.secrets)?.command(command)
    }

    async fn run(&self, key: &str, (command, folder): &Command) -> Result<Ran> {
        let command = &self.text_of(command)?;
        let ran = shell::run(command, &self.task.vars, folder.as_deref(), self.limit).await?;
        if ran.status.success() {
            return Ok(ran);
        }
        let problem = format!("`{key}` failed: {}", ran.account(command));
        Err(Error::new(self.secrets()?.scrub(&problem), TRY_IT))
    }

    fn secrets(&self) -> Result<Secrets> {
        self.task.read_secrets(|variable| std::env::var(variable).ok())
    }

    /// Fails if the shell could not start a program that `setup` put in the background.
    pub fn check_the_background(&self) -> Result<()> {
        let failed =
            self.started.iter().find_map(|(command, ran)| Some((command, ran.false_start(command)?)));
        let Some((command, complaint)) = failed else { return Ok(()) };
        let problem = format!("`setup` failed: `{command}` did not start. {complaint}");
        Err(Error::new(self.secrets()?.scrub(&problem), TRY_IT))
    }

    async fn await_the_server(&self) -> Result<()> {
        let address = format!("localhost:{}", self.task.vars[PORT]);
        let knocking = async {
            while tokio::net::TcpStream::connect(&address).await.is_err() {
                self.check_the_background()?;
                tokio::time::sleep(BETWEEN_KNOCKS).await;
            }
            Ok(())
        };
        if let Ok(ended) = tokio::time::timeout(self.limit, knocking).await {
            return ended;
        }
        let secrets = self.secrets()?;
        let quote = |(command, ran): &(String, Ran)| {
            Some(format!(". `{}` wrote: {}", secrets.scrub(command), ran.last_lines(&secrets)?))
        };
        let (seconds, written) =
            (self.limit.as_secs_f32(), self.started.iter().filter_map(quote).collect::<String>());
        let problem = format!("Nothing listens on `{PORT}` {seconds} seconds after `setup`{written}");
        Err(Error::limit(problem, format!("Have `setup` start a server on ${PORT}")))
    }
}
