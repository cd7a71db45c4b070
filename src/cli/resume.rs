use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use handeye::{Agent, Result};

use super::outcome::announce;
use super::output::Output;
use super::place::pair;
use super::progress::show;
use super::setup::Running;
use super::signal::interrupted;

#[derive(Args)]
pub struct Arguments {
    /// The folder of a run that was killed, blocked or reached a limit
    run: PathBuf,
    /// A secret that the run had from its words, or whose variable has changed
    #[arg(long, value_name = "NAME=ENV_VAR", value_parser = pair)]
    secret: Vec<(String, String)>,
    #[command(flatten)]
    running: Running,
}

pub async fn resume(arguments: Arguments, output: Output) -> Result<ExitCode> {
    let agent = Agent::new(arguments.running.options()).await?;
    let outcome = agent.resume(&arguments.run, &arguments.secret, show, interrupted()).await?;
    Ok(announce(&outcome, output))
}
