use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, value_parser};
use handeye::collect::{self, Expedition, Explored};
use handeye::{Result, Task};

use super::output::{Output, note};
use super::place::Place;
use super::setup::{Running, workers};
use super::signal::interrupted;

#[derive(Args)]
pub struct Arguments {
    /// A task file that gets into the application, as by logging in. The new tasks build on it
    base: Option<PathBuf>,
    /// A new folder for the task files and the map
    #[arg(long, value_name = "DIR", default_value = "explored")]
    out: PathBuf,
    /// The most clicks from the first screen
    #[arg(long, value_name = "N", default_value_t = 3)]
    depth: usize,
    /// The most screens to map
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = value_parser!(u16).range(1..=1000))]
    max_screens: u16,
    /// The most controls to try
    #[arg(long, value_name = "N", default_value_t = 150)]
    max_probes: usize,
    /// Also press buttons that may change data, and send forms. The application must reset
    #[arg(long)]
    may_commit: bool,
    /// How many controls to try at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    workers: Option<u16>,
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    running: Running,
}

pub async fn explore(arguments: Arguments, output: Output) -> Result<ExitCode> {
    let Arguments { base, out, depth, max_probes, may_commit, place, .. } = arguments;
    let base = base.map(Task::from_file).transpose()?.unwrap_or_default();
    place.check_variables(std::slice::from_ref(&base))?;
    let base = place.of(base);
    let (most_screens, workers) = (arguments.max_screens.into(), workers(arguments.workers));
    let wish = Expedition { base, out, depth, most_screens, most_probes: max_probes, may_commit, workers };
    let explored = collect::explore(&wish, arguments.running.options(), note, interrupted()).await?;
    output.result(&explored, || {
        let Explored { screens, tasks, probes, left_alone, untried } = &explored;
        let controls =
            format!("Controls: {probes} tried, {left_alone} left alone, {untried} beyond the limits.");
        format!("{screens} screens and {} task files are in {}\n{controls}", tasks.len(), wish.out.display())
    });
    Ok(ExitCode::SUCCESS)
}
