use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use handeye::Result;
use handeye::memory::{Memory, Summary};
use serde_json::json;

use super::output::Output;
use super::setup::Home;

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    order: Order,
    #[command(flatten)]
    home: Home,
}

#[derive(Subcommand)]
enum Order {
    /// List the episodes, the newest first
    List,
    /// Show one episode's steps and targets
    Show { id: i64 },
    /// Remove one episode, or all
    Forget {
        #[arg(required_unless_present = "all")]
        id: Option<i64>,
        /// Remove every episode
        #[arg(long, conflicts_with = "id")]
        all: bool,
    },
    /// Write every episode to a file
    Export { file: PathBuf },
    /// Add a file's episodes
    Import { file: PathBuf },
}

pub fn memory(arguments: Arguments, output: Output) -> Result<ExitCode> {
    let memory = Memory::open(arguments.home.folder())?;
    let count = |done: &str, count: usize| {
        output.result(&json!({ done: count }), || format!("episodes {done}: {count}"))
    };
    match arguments.order {
        Order::List => {
            let episodes = memory.list()?;
            let none = || "No episodes yet".to_owned();
            output.result(&json!({ "episodes": episodes }), || {
                episodes.iter().map(line).reduce(|all, next| all + "\n" + &next).unwrap_or_else(none)
            });
        }
        Order::Show { id } => {
            let episode = memory.show(id)?;
            output.result(&episode, || {
                let steps = episode.steps.iter().map(|step| format!("\n  step: {step}"));
                let targets = episode.targets.iter().map(|target| format!("\n  target: {target}"));
                let warning = episode.warning.iter().map(|warning| format!("\n  warning: {warning}"));
                line(&episode.summary) + &steps.chain(targets).chain(warning).collect::<String>()
            });
        }
        Order::Forget { id: Some(id), .. } => count("forgotten", memory.forget(id).map(|()| 1)?),
        Order::Forget { id: None, .. } => count("forgotten", memory.forget_all()?),
        Order::Export { file } => count("exported", memory.export(file)?),
        Order::Import { file } => count("imported", memory.import(file)?),
    }
    Ok(ExitCode::SUCCESS)
}

fn line(Summary { id, app, task, done, .. }: &Summary) -> String {
    format!("{id:>4}  {:<6}  {app}  {}", if *done { "done" } else { "failed" }, task.replace('\n', " / "))
}
