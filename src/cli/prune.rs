use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use handeye::collect::{Pruning, prune as remove_runs};
use indicatif::HumanBytes;

use super::output::{Output, note};
use super::setup::Home;

#[derive(Args)]
pub struct Arguments {
    /// Remove the runs that ended more than so many days ago
    #[arg(long, value_name = "DAYS", default_value_t = 30)]
    older_than: u32,
    /// Keep so many of the latest runs, whatever their age
    #[arg(long, value_name = "N", default_value_t = 0)]
    keep: usize,
    /// Also remove runs whose folders hold downloaded files
    #[arg(long)]
    with_downloads: bool,
    /// Only say what would be removed
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    home: Home,
}

pub fn prune(arguments: Arguments, output: Output) -> handeye::Result<ExitCode> {
    let Arguments { older_than, keep, with_downloads, dry_run, home } = arguments;
    let age = Duration::from_secs(86_400 * u64::from(older_than));
    let pruned = remove_runs(&home.folder(), &Pruning { age, keep, with_downloads, dry_run })?;
    if !pruned.with_downloads.is_empty() {
        note(&format!(
            "runs kept for their downloads: {}. Add --with-downloads to remove them",
            pruned.with_downloads.len()
        ));
    }
    output.result(&pruned, || {
        let listed: String =
            pruned.removed.iter().filter(|_| dry_run).map(|run| format!("{run}\n")).collect();
        let verb = if dry_run { "to remove" } else { "removed" };
        format!(
            "{listed}runs over {older_than} days old {verb}: {}, with {}",
            pruned.removed.len(),
            HumanBytes(pruned.bytes)
        )
    });
    Ok(ExitCode::SUCCESS)
}
