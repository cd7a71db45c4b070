use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use handeye::collect::{self, Answers, Store, Tuned};
use handeye::{Agent, Result};

use super::output::{Output, note};
use super::setup::{Models, share};

#[derive(Args)]
pub struct Arguments {
    /// A collection: a folder, or s3://BUCKET/PREFIX
    collection: String,
    /// A new folder, to give to --models afterwards
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The share of the pages to measure on, and not to train on
    #[arg(long, value_name = "SHARE", default_value = "0.25", value_parser = share)]
    keep_back: f64,
    /// Settles which pages are kept back, and the order of training
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    models: Models,
}

pub async fn tune(arguments: Arguments, output: Output) -> Result<ExitCode> {
    let Arguments { collection, out, keep_back, seed, models } = arguments;
    let (store, agent) = (Store::at(&collection)?, Agent::new(models.options()).await?);
    let tuned = collect::tune(&agent, &store, &out, keep_back, seed, note).await?;
    output.result(&tuned, || {
        let Tuned { questions, failures, before, after, .. } = &tuned;
        let trained =
            format!("Trained on {questions} questions, of which the models got {failures} wrong at first.");
        let verdict = match tuned.pages_kept_back.is_empty() {
            true => {
                return format!(
                    "{trained}\nNothing was kept back to measure on. Use them with --models {}",
                    out.display()
                );
            }
            false if after.merit() > before.merit() => "They do better there. Use them with --models",
            false => "They do no better there, so keep to the old ones. The new ones are in",
        };
        format!("{trained}\n\n{}\n\n{verdict} {}", table(&tuned), out.display())
    });
    Ok(ExitCode::SUCCESS)
}

fn table(Tuned { pages, pages_kept_back, before, after, .. }: &Tuned) -> String {
    let row = |name: &str, before: Answers, after: Answers| {
        let percent = |count: usize| 100.0 * count as f64 / before.of.max(1) as f64;
        let [was_right, right, was_wrong, wrong] =
            [before.right, after.right, before.wrong, after.wrong].map(percent);
        format!(
            "{name:24} {:>6}   {was_right:5.1}% to {right:5.1}%   {was_wrong:5.1}% to {wrong:5.1}%",
            before.of
        )
    };
    let title = format!("{} of {pages} pages kept back", pages_kept_back.len());
    [
        format!("{title:24}  asked   {:>16}   {:>16}", "right clicks", "wrong clicks"),
        row("targets on the screen", before.present, after.present),
        row("  with new names", before.new_names, after.new_names),
        row("absent targets", before.absent, after.absent),
    ]
    .join("\n")
}
