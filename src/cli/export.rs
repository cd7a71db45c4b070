use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use handeye::Result;
use handeye::collect::{self, Coordinates, Export, Format, Store};

use super::output::Output;
use super::setup::share;

#[derive(Args)]
pub struct Arguments {
    /// A collection: a folder, or s3://BUCKET/PREFIX
    collection: String,
    /// What is to load it
    #[arg(long)]
    format: Format,
    /// A new folder for the splits, the pictures and the data card
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Write Hugging Face Parquet with the pictures inside, and not JSONL
    #[arg(long)]
    parquet: bool,
    /// How points are written: pixels, unit (0 to 1) or thousandths [default: pixels, and unit for agentnet]
    #[arg(long)]
    coordinates: Option<Coordinates>,
    /// The share of the tasks that goes to the test split
    #[arg(long, value_name = "SHARE", default_value = "0.1", value_parser = share)]
    test_share: f64,
    /// Take only the rollouts that --best-of selected
    #[arg(long)]
    best: bool,
}

pub async fn export(arguments: Arguments, output: Output) -> Result<ExitCode> {
    let Arguments { collection, format, out, parquet, coordinates, test_share, best } = arguments;
    let wish = Export { format, out, parquet, coordinates, test_share, best };
    let exported = collect::export(&Store::at(&collection)?, &wish).await?;
    output.result(&exported, || {
        let splits: Vec<String> =
            exported.rows.iter().rev().map(|(split, rows)| format!("{rows} {split}")).collect();
        let (rollouts, duplicates, out) = (exported.rollouts, exported.duplicates, wish.out.display());
        format!(
            "{} rows from {rollouts} rollouts in {out}\nduplicates left out: {duplicates}",
            splits.join(" and ")
        )
    });
    Ok(ExitCode::SUCCESS)
}
