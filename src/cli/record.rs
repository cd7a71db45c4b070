use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use handeye::{Agent, Result, Task};

use super::outcome::announce_as;
use super::output::{Output, note};
use super::place::Place;
use super::progress::show;
use super::setup::Running;
use super::signal::interrupted;

const AS_SHOWN: &str = "Do what the screen recording shows";

#[derive(Args)]
pub struct Arguments {
    /// What the task is called. With --video, the goal for the model
    words: Option<String>,
    /// Have --model do the task, with this screen recording as its guide
    #[arg(long, value_name = "FILE")]
    video: Option<PathBuf>,
    /// The task file to write [default: task.yaml in the run's folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    running: Running,
}

pub async fn record(arguments: Arguments, output: Output) -> Result<ExitCode> {
    let Arguments { words, video, out, place, running } = arguments;
    let (options, words, out) = (running.options(), words.as_deref(), out.as_deref());
    let recorded = match video {
        Some(video) => {
            let task = place.of(Task::from_words(words.unwrap_or(AS_SHOWN)));
            handeye::collect::follow_video(options, &task, &video, out, show, interrupted()).await?
        }
        None => {
            let (agent, task) = (Agent::new(options).await?, place.of(Task::default()));
            handeye::collect::record(&agent, &task, words, out, note, interrupted()).await?
        }
    };
    let file = recorded.task_file.iter().map(|file| format!("\ntask file: {}", file.display()));
    Ok(announce_as(&recorded, &recorded.outcome, &file.collect::<String>(), output))
}
