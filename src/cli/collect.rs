use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use handeye::Result;
use handeye::collect::{self, Entry, News, Order, Shard, Store, Verdict};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use serde_json::json;

use super::output::{Output, note};
use super::place::Place;
use super::setup::{Running, seconds, workers};
use super::signal::interrupted;
use super::stats;

#[derive(Args)]
pub struct Arguments {
    /// Task files, folders of them, or tasks in words
    #[arg(required = true)]
    tasks: Vec<String>,
    /// The collection: a folder, or s3://BUCKET/PREFIX. What it holds already is kept
    #[arg(long, value_name = "DIR")]
    out: String,
    /// How many rollouts of each task, each with values of its own
    #[arg(long, short = 'n', value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..))]
    rollouts: u32,
    /// Make N rollouts with the same values, and select the best
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=16))]
    best_of: u32,
    /// Give each rollout that fails N more, with the same values
    #[arg(long, value_name = "N", default_value_t = 0)]
    extra: u32,
    /// How many rollouts at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    workers: Option<u16>,
    /// Do only the Ith of N equal parts
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Settles the drawn values
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The longest that a set-up, a reset or a validator may take
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    command_timeout: Duration,
    /// Let rollouts recall and teach the memory in --home
    #[arg(long, conflicts_with = "no_memory")]
    memory: bool,
    /// Do not have --model write reasoning for each step
    #[arg(long)]
    no_reflection: bool,
    /// Write the outcomes as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    running: Running,
}

pub async fn collect(arguments: Arguments, output: Output) -> Result<ExitCode> {
    let Arguments { rollouts, best_of, extra, shard, seed, command_timeout, out, .. } = arguments;
    let (workers, reflects) = (workers(arguments.workers), !arguments.no_reflection);
    let order = Order { rollouts, best_of, extra, seed, shard, workers, command_timeout, reflects };
    let mut as_written = Vec::new();
    let entries = Entry::all(&arguments.tasks, |task| {
        as_written.push(task.clone());
        arguments.place.clone().of(task)
    })?;
    arguments.place.check_variables(&as_written)?;
    let mut options = arguments.running.options();
    options.memory = arguments.memory;
    let mut progress = Progress::new();
    let tally = collect::collect(
        entries,
        Store::at(&out)?,
        order,
        options,
        |news| progress.show(news),
        interrupted(),
    )
    .await;
    progress.bar.finish_and_clear();
    let (tally, store) = (tally?, Store::at(&out)?);
    let index = store.index().await?;
    arguments.junit.iter().try_for_each(|file| collect::write_junit(&store, &index, file))?;
    let statistics = collect::statistics(&index, &[])?;
    let is_whole = tally.missing == 0 && !tally.interrupted;
    let mut whole = json!(statistics);
    whole["status"] = json!(if is_whole { "done" } else { "incomplete" });
    (whole["collected"], whole["missing"], whole["out"]) =
        (json!(tally.collected), json!(tally.missing), json!(out));
    output.result(&whole, || {
        let ending = match is_whole {
            true => String::new(),
            false => format!(
                "\n{} are missing or ended in an error. Run the same command to go on.",
                tally.missing
            ),
        };
        format!("{}\n\n{} new rollouts in {out}{ending}", stats::table(&statistics), tally.collected)
    });
    Ok(ExitCode::from(u8::from(!is_whole)))
}

/// A bar on a terminal, with a line for each rollout that did not pass. Elsewhere, a line for every rollout.
struct Progress {
    bar: ProgressBar,
    began: Instant,
    present: usize,
    made: u32,
}

impl Progress {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {msg}").unwrap_or(ProgressStyle::default_bar());
        Self { bar: ProgressBar::no_length().with_style(style), began: Instant::now(), present: 0, made: 0 }
    }

    fn show(&mut self, news: News) {
        match news {
            News::Rehearsing(tasks) => self.say(&format!("checking the tasks: {tasks}")),
            News::Warning(warning) => self.say(&format!("warning: {warning}")),
            News::Begun { present, to_do } => {
                (self.began, self.present) = (Instant::now(), present);
                self.say(&format!("rollouts: {present} present, {to_do} to do"));
            }
            News::Finished { record, to_do } => {
                (self.made, self.present) = (self.made + 1, self.present + 1);
                let (left, all) = (self.began.elapsed() / self.made * to_do as u32, self.present + to_do);
                let standing = format!("{}/{all}, {} left", self.present, HumanDuration(left));
                if record.outcome != Verdict::Pass {
                    self.say(&format!("[{standing}] {} {}: {}", record.key, record.outcome, record.reason));
                } else if self.bar.is_hidden() {
                    self.say(&format!("[{standing}] {} {}", record.key, record.outcome));
                }
                record.warnings.iter().for_each(|warning| self.say(&format!("warning: {warning}")));
                self.bar.set_length(all as u64);
                self.bar.set_position(self.present as u64);
                self.bar.set_message(standing);
            }
        }
    }

    fn say(&self, line: &str) {
        self.bar.suspend(|| note(line));
    }
}
