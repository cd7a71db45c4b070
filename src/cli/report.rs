use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use handeye::collect::{self, Store};
use handeye::trajectory::write_report;
use serde_json::json;

use super::output::Output;
use super::setup::Home;

#[derive(Args)]
pub struct Arguments {
    /// The folder of a run or of a collection [default: the latest run]
    folder: Option<PathBuf>,
    #[command(flatten)]
    home: Home,
}

pub async fn report(Arguments { folder, home }: Arguments, output: Output) -> handeye::Result<ExitCode> {
    let report = match folder {
        None => write_report(collect::latest_run(&home.folder())?)?,
        Some(folder) => match Store::at(&folder.to_string_lossy())? {
            store if store.may_hold_rollouts() => collect::write_overview(&store).await?,
            _ if !folder.exists() => {
                let mend = "Name the folder of a run or a collection, or none for the latest run";
                return Ok(output.failure(&format!("There is no folder {}. {mend}.", folder.display())));
            }
            _ => write_report(folder)?,
        },
    };
    output.result(&json!({ "report": report.to_string_lossy() }), || report.display().to_string());
    Ok(ExitCode::SUCCESS)
}
