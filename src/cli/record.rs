use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use handeye::{Agent, Result, Task};

use super::output::{Output, note};
use super::run::{self, Place};
use super::setup::Running;

#[derive(Args)]
pub struct Arguments {
    /// What the task is called
    words: Option<String>,
    /// The task file to write [default: task.yaml in the run's folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    running: Running,
}

pub async fn record(arguments: Arguments, output: Output) -> Result<ExitCode> {
    let Arguments { words, out, place, running } = arguments;
    let (agent, task) = (Agent::new(running.options()).await?, place.of(Task::default()));
    let recorded =
        handeye::record(&agent, &task, words.as_deref(), out.as_deref(), note, run::interrupted()).await?;
    let file = recorded.task_file.iter().map(|file| format!("\ntask file: {}", file.display()));
    Ok(run::announce_as(&recorded, &recorded.outcome, &file.collect::<String>(), output))
}
