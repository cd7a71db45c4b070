//! Flags that several commands share, as changes to a task.

use clap::Args;
use handeye::{Result, Task};

use super::output::note;

/// Where a task takes place, and with which values.
#[derive(Args, Clone)]
pub struct Place {
    /// The page to start on
    #[arg(long)]
    url: Option<String>,
    /// Work on the desktop, in the program that is active
    #[arg(long, conflicts_with_all = ["url", "cdp"])]
    desktop: bool,
    /// Work on the desktop, in the program that this command starts
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["url", "cdp"])]
    launch: Option<String>,
    /// Launch it on a private display, and leave the mouse to you
    #[arg(long = "virtual", conflicts_with_all = ["url", "cdp"])]
    is_virtual: bool,
    /// A value for {NAME} in the task
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
    var: Vec<(String, String)>,
    /// A secret for {NAME}, read from an environment variable and never stored
    #[arg(long, value_name = "NAME=ENV_VAR", value_parser = pair)]
    secret: Vec<(String, String)>,
    /// Type the current one-time code for {NAME}, from the seed in an environment variable
    #[arg(long, value_name = "NAME=ENV_VAR", value_parser = pair)]
    totp: Vec<(String, String)>,
}

impl Place {
    pub fn of(self, mut task: Task) -> Task {
        task = self.url.into_iter().fold(task, Task::url);
        task = self.launch.into_iter().fold(task, Task::launch);
        if self.desktop {
            task = task.desktop();
        }
        if self.is_virtual {
            task = task.virtual_display();
        }
        task = self.var.into_iter().fold(task, |task, (name, value)| task.var(name, value));
        task = self.totp.into_iter().fold(task, |task, (name, variable)| task.totp(name, variable));
        self.secret.into_iter().fold(task, |task, (name, variable)| task.secret(name, variable))
    }

    /// Refuses a misspelt `--var`. Prints and gives a warning for any other that none of the tasks knows.
    pub fn check_variables(&self, tasks: &[Task]) -> Result<Vec<String>> {
        let without_values = Self { var: Vec::new(), ..self.clone() };
        let tasks: Vec<Task> = tasks.iter().map(|task| without_values.clone().of(task.clone())).collect();
        let warnings = Task::check_given(&tasks, &self.names_given())?;
        warnings.iter().for_each(|warning| note(&format!("warning: {warning}")));
        Ok(warnings)
    }

    /// The variables that `--var` sets.
    pub fn names_given(&self) -> Vec<String> {
        self.var.iter().map(|(name, _)| name.clone()).collect()
    }
}

pub fn pair(written: &str) -> std::result::Result<(String, String), &'static str> {
    written
        .split_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("put = after the name")
}
