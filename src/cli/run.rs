use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use handeye::collect::Batch;
use handeye::{Agent, Options, Outcome, Result, Task};
use serde_json::json;

use super::outcome::announce_as;
use super::output::Output;
use super::place::Place;
use super::progress::show;
use super::rows;
use super::setup::Running;
use super::signal::interrupted;

#[derive(Args)]
pub struct Arguments {
    /// What to do, or a .yaml task file
    task: String,
    #[command(flatten)]
    place: Place,
    /// Do the task once for each row, with the columns as its variables. Rows that are done are skipped
    #[arg(long, value_name = "FILE.csv")]
    rows: Option<PathBuf>,
    /// Where the rows' results go [default: FILE.results.csv]
    #[arg(long, value_name = "FILE", requires = "rows")]
    results: Option<PathBuf>,
    /// Print the plan as structured steps, and open nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    running: Running,
}

/// Words, or the path of a task file. A path with spaces counts only if the file exists.
pub fn task_from(argument: &str) -> Result<Task> {
    let may_be_a_path = !argument.contains(char::is_whitespace) || Path::new(argument).is_file();
    if Task::is_a_file_name(argument) && may_be_a_path {
        Task::from_file(argument)
    } else {
        Ok(Task::from_words(argument))
    }
}

pub async fn run(arguments: Arguments, output: Output) -> Result<ExitCode> {
    let fixed = arguments.place.names_given();
    let task = task_from(&arguments.task)?;
    let warnings = arguments.place.check_variables(std::slice::from_ref(&task))?;
    let task = arguments.place.of(task);
    let options = arguments.running.options();
    if let Some(file) = arguments.rows {
        let (batch, agent) =
            (Batch::read(task, &fixed, &file, arguments.results)?, Agent::new(options).await?);
        return if arguments.dry_run {
            rows::preview(&batch, &agent, output)
        } else {
            rows::run(&batch, &agent, output).await
        };
    } else if arguments.dry_run {
        let preview = Agent::new(options).await?.preview(&task)?;
        output.result(&preview, || preview.yaml.trim_end().to_owned());
        return Ok(ExitCode::from(u8::from(!preview.unclear.is_empty())));
    }
    let outcome = carry_out(&task, options).await?;
    // These were printed before the run, and so go only into its JSON.
    let mut whole = json!(outcome);
    whole["warnings"] = json!([warnings, outcome.warnings.clone()].concat());
    Ok(announce_as(&whole, &outcome, "", output))
}

pub async fn carry_out(task: &Task, options: Options) -> Result<Outcome> {
    Agent::for_task(options, task).await?.run_until(task, show, interrupted()).await
}
