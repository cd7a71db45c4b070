//! What the tools share: the agent, the place that the user set up, and the session that is open.

use std::path::PathBuf;

use handeye::stepwise::{self, Session};
use handeye::{Agent, Options, Task};
use tokio::sync::{Mutex, MutexGuard, OnceCell};
use tokio_util::sync::CancellationToken;

use super::reply::{Refusable, Refusal};

type Open = Option<Session<'static>>;

pub struct Server {
    options: Options,
    /// Gives a task the place, the variables and the secrets of the command line.
    place: Box<dyn Fn(Task) -> Task + Send + Sync>,
    tasks: Option<PathBuf>,
    agent: OnceCell<Agent>,
    /// Held throughout each call, so that calls take turns.
    open: Mutex<Open>,
    ending: CancellationToken,
}

impl Server {
    pub fn new(
        options: Options,
        place: impl Fn(Task) -> Task + Send + Sync + 'static,
        tasks: Option<PathBuf>,
    ) -> Self {
        let (agent, open, ending) = Default::default();
        Self { options, place: Box::new(place), tasks, agent, open, ending }
    }

    pub async fn agent(&self) -> handeye::Result<&Agent> {
        self.agent.get_or_try_init(|| Agent::new(self.options.clone())).await
    }

    /// Completes when the client cancels the call, or the server ends.
    pub async fn stop(&self, call: &CancellationToken) {
        tokio::select! {
            () = call.cancelled() => (),
            () = self.ending.cancelled() => (),
        }
    }

    /// A call that is cancelled while it waits does nothing.
    pub async fn turn(
        &'static self,
        call: &CancellationToken,
    ) -> Refusable<(&'static Agent, MutexGuard<'static, Open>)> {
        tokio::select! {
            biased;
            () = self.stop(call) => Err(Refusal("The call was cancelled.".into())),
            turn = async { (self.open.lock().await, self.agent().await) } => Ok((turn.1?, turn.0)),
        }
    }

    /// `url` is the client's, and takes the place of the user's only where the user's set-up allows it.
    pub fn placed(&self, agent: &Agent, task: Task, url: Option<String>) -> Refusable<Task> {
        let task = (self.place)(task);
        let Some(url) = url else { return Ok(task) };
        stepwise::check_address(agent, &task, &url)?;
        // An address is no template, so a variable cannot turn it into another.
        Ok(task.url(url.replace('{', "%7B").replace('}', "%7D")))
    }

    pub fn task_names(&self) -> Vec<String> {
        let entries = self.tasks.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        let mut names: Vec<String> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|name| Task::is_a_file_name(name));
        names.sort();
        names
    }

    /// A task file may run commands, so only those that the user has offered are read.
    pub fn task(&self, words: &str) -> Refusable<Task> {
        let names = self.task_names();
        match &self.tasks {
            Some(folder) if names.iter().any(|name| name == words) => {
                Ok(Task::from_file(folder.join(words))?)
            }
            _ if !Task::is_a_file_name(words) || words.contains(char::is_whitespace) => {
                Ok(Task::from_words(words))
            }
            Some(_) => {
                Err(Refusal(format!("There is no such task file. Name one of: {}.", names.join(", "))))
            }
            None => Err(Refusal(
                "The server offers no task files. Give words, or start it with --tasks DIR.".into(),
            )),
        }
    }

    pub async fn shut_down(&self) {
        self.ending.cancel();
        if let Some(session) = self.open.lock().await.take() {
            session.close().await.iter().for_each(|warning| eprintln!("warning: {warning}"));
        }
    }
}
