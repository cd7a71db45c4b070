//! Parses the command line, calls the library and prints.

mod collect;
mod config;
mod demo;
mod doctor;
mod examples;
mod explore;
mod export;
mod locate;
mod mcp;
mod memory;
mod misuse;
mod outcome;
mod output;
mod place;
mod progress;
mod prune;
mod record;
mod report;
mod resume;
mod rows;
mod run;
mod see;
mod setup;
mod signal;
mod stats;
mod trace;
mod tune;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use serde_json::json;

pub use outcome::account;
use output::Output;
pub use progress::progress_line;

/// Does tasks in a browser or on a desktop by looking at the screen, with local models and no key.
///
/// Flags take their defaults from handeye/config.yaml in your configuration folder, or from the file that HANDEYE_CONFIG names.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print exactly one JSON value on stdout, on failure too
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Do a task, given in words or as a YAML file
    Run(run::Arguments),
    /// Go on with a run that was killed, blocked or reached a limit
    Resume(resume::Arguments),
    /// Watch you do a task, and write it down as a task file
    Record(record::Arguments),
    /// Make many rollouts of tasks, each labelled by a validator
    Collect(collect::Arguments),
    /// Give a collection's pass rates, or compare two
    Stats(stats::Arguments),
    /// Write a collection as training data
    Export(export::Arguments),
    /// Walk an application, map its screens, and write task files for it
    Explore(explore::Arguments),
    /// Tune the grounder and the verifier on a collection
    Tune(tune::Arguments),
    /// See, share or forget what earlier runs taught
    Memory(memory::Arguments),
    /// Write the HTML report of a run or a collection
    Report(report::Arguments),
    /// Remove old runs
    Prune(prune::Arguments),
    /// List the text and the controls on a screenshot
    See(see::Arguments),
    /// Find what some words point to on a screenshot
    Locate(locate::Arguments),
    /// Serve tools to an MCP client over stdio
    Mcp(mcp::Arguments),
    /// Check that this machine can run tasks
    Doctor(doctor::Arguments),
    /// Run a task on the built-in demo site, or only serve the site
    Demo(demo::Arguments),
    /// Print the JSON Schema of task files, for editors
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    Harvest {
        #[arg(long)]
        models: Option<std::path::PathBuf>,
    },
    #[command(hide = true)]
    TimeLooks(setup::Models),
}

fn parse() -> Result<Arguments, ExitCode> {
    let output = Output { json: std::env::args_os().any(|argument| argument == "--json") };
    let mut command =
        config::apply(examples::add(Arguments::command())).map_err(|why| output.failure(&why))?;
    let matches = command.try_get_matches_from_mut(std::env::args_os());
    matches.and_then(|matches| Arguments::from_arg_matches(&matches)).map_err(|misuse| {
        let words: Vec<String> =
            std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
        let misuse = misuse::with_a_tip(misuse, &mut command, &words);
        match misuse.use_stderr() && output.json {
            true => output.failure(misuse.to_string().trim_start_matches("error: ").trim()),
            false => misuse.exit(),
        }
    })
}

fn completions(shell: clap_complete::Shell, output: Output) -> ExitCode {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "handeye", &mut script);
    output.verbatim(&json!({ "script": String::from_utf8_lossy(&script) }), &script)
}

pub async fn main() -> ExitCode {
    let Arguments { command, json } = match parse() {
        Ok(arguments) => arguments,
        Err(exit) => return exit,
    };
    let (output, trace) = (Output { json }, trace::begin());
    let ended = match command {
        Command::Run(arguments) => run::run(arguments, output).await,
        Command::Resume(arguments) => resume::resume(arguments, output).await,
        Command::Record(arguments) => record::record(arguments, output).await,
        Command::Collect(arguments) => collect::collect(arguments, output).await,
        Command::Stats(arguments) => stats::stats(arguments, output).await,
        Command::Export(arguments) => export::export(arguments, output).await,
        Command::Explore(arguments) => explore::explore(arguments, output).await,
        Command::Tune(arguments) => tune::tune(arguments, output).await,
        Command::Memory(arguments) => memory::memory(arguments, output),
        Command::Report(arguments) => report::report(arguments, output).await,
        Command::Prune(arguments) => prune::prune(arguments, output),
        Command::Mcp(arguments) => mcp::mcp(arguments, trace).await,
        Command::Schema => {
            let schema = handeye::Task::schema();
            Ok(output.verbatim(&schema, format!("{schema:#}\n").as_bytes()))
        }
        Command::Completions { shell } => Ok(completions(shell, output)),
        Command::See(arguments) => see::see(arguments, output).await,
        Command::Locate(arguments) => locate::locate(arguments, output).await,
        Command::Doctor(arguments) => Ok(doctor::doctor(arguments, output).await),
        Command::Demo(arguments) => demo::demo(arguments, output).await,
        Command::TimeLooks(models) => handeye::Agent::new(models.options()).await.and_then(|agent| {
            handeye::collect::time_looks(&agent, std::io::stdin().lock(), std::io::stdout())
                .map(|()| ExitCode::SUCCESS)
        }),
        Command::Harvest { models } => {
            handeye::collect::harvest(models.as_deref(), std::io::stdin().lock(), std::io::stdout())
                .await
                .map(|()| ExitCode::SUCCESS)
        }
    };
    ended.unwrap_or_else(|error| output.failure(&error.to_string()))
}
