use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use serde_json::json;

use super::output::Output;

#[derive(Args)]
pub struct Arguments {
    /// A run's folder, which holds trajectory.jsonl
    run: PathBuf,
}

pub fn report(arguments: &Arguments, output: Output) -> handeye::Result<ExitCode> {
    let report = handeye::trajectory::write_report(&arguments.run)?;
    output.result(&json!({ "report": report.to_string_lossy() }), || report.display().to_string());
    Ok(ExitCode::SUCCESS)
}
