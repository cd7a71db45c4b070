use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use handeye::{Agent, Result};

use super::output::Output;
use super::run;
use super::setup::Running;

#[derive(Args)]
pub struct Arguments {
    /// The folder of a run that was killed, blocked or reached a limit
    run: PathBuf,
    /// A secret that the run had from its words, or whose variable has changed
    #[arg(long, value_name = "NAME=ENV_VAR", value_parser = run::pair)]
    secret: Vec<(String, String)>,
    #[command(flatten)]
    running: Running,
}

pub async fn resume(arguments: Arguments, output: Output) -> Result<ExitCode> {
    let agent = Agent::new(arguments.running.options()).await?;
    let outcome = agent.resume(&arguments.run, &arguments.secret, run::show, run::interrupted()).await?;
    Ok(run::announce(&outcome, output))
}
