use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, value_parser};
use handeye::Result;
use handeye::collect::{self, Comparison, Counts, Estimate, Statistics, Store};

use super::output::Output;

#[derive(Args)]
pub struct Arguments {
    /// A collection: a folder, or s3://BUCKET/PREFIX
    collection: String,
    /// A second one, to compare it with
    #[arg(conflicts_with_all = ["k", "junit"])]
    other: Option<String>,
    /// The k of pass@k and pass^k, such as 1,5 [default: 1, 2, 4, 8 and 16, as far as there are rollouts]
    #[arg(long, value_delimiter = ',', value_parser = value_parser!(u32).range(1..))]
    k: Vec<u32>,
    /// Write the outcomes as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub async fn stats(arguments: Arguments, output: Output) -> Result<ExitCode> {
    let store = Store::at(&arguments.collection)?;
    let index = store.filled_index().await?;
    if let Some(other) = &arguments.other {
        let comparison = collect::compare(&index, &Store::at(other)?.filled_index().await?)?;
        output.result(&comparison, || compared(&comparison, &arguments.collection, other));
    } else {
        let statistics = collect::statistics(&index, &arguments.k)?;
        arguments.junit.iter().try_for_each(|file| collect::write_junit(&store, &index, file))?;
        output.result(&statistics, || table(&statistics));
    }
    Ok(ExitCode::SUCCESS)
}

pub fn table(statistics: &Statistics) -> String {
    let width = statistics.tasks.keys().map(|task| task.chars().count()).max().unwrap_or(0).max("task".len());
    let row = |name: &str, Counts { passed, failed, errors, unknown, false_done, .. }: &Counts| {
        format!("{name:width$} {passed:>6} {failed:>6} {errors:>6} {unknown:>8} {false_done:>11}")
    };
    let mut lines = vec![format!("{:width$}   pass   fail  error  unknown  false done", "task")];
    lines.extend(statistics.tasks.iter().map(|(task, counts)| row(task, counts)));
    lines.extend([row("all", &statistics.counts), String::new()]);
    for rates in &statistics.rates {
        let (k, any, all) = (rates.k, with_interval(rates.pass_at_k), with_interval(rates.pass_hat_k));
        let some = if rates.tasks < statistics.tasks.len() {
            format!("  over {} tasks", rates.tasks)
        } else {
            String::new()
        };
        lines.push(if k == 1 {
            format!("pass@1  {any}{some}")
        } else {
            format!("pass@{k:<2} {any}  pass^{k:<2} {all}{some}")
        });
    }
    lines.extend(statistics.best_of.iter().map(|it| {
        format!(
            "of {} draws, the first rollout passed in {}, the selected one in {}, and any in {}",
            it.draws, it.first, it.selected, it.any
        )
    }));
    let judged = statistics.counts.judged_by_a_model;
    lines.extend(
        (judged > 0).then(|| format!("{judged} outcomes were judged by a model, and not by a validator")),
    );
    lines.join("\n").trim_end().to_owned()
}

fn compared(comparison: &Comparison, first: &str, second: &str) -> String {
    let Comparison { tasks, difference, p_value, .. } = comparison;
    let chance = if *p_value < 0.001 { "p < 0.001".to_owned() } else { format!("p = {p_value:.3}") };
    let verdict = match (comparison.may_be_noise, comparison.rollouts_needed) {
        (false, _) => "is more than noise".to_owned(),
        (true, None) => "is none".to_owned(),
        (true, Some(needed)) => {
            format!("may be noise. To show one of this size takes about {needed} rollouts a side")
        }
    };
    let mut lines = vec![
        format!("pass@1 {}  {first}", with_interval(comparison.first)),
        format!("pass@1 {}  {second}", with_interval(comparison.second)),
        format!(
            "Tasks in both: {tasks}. The difference of {:+.1} points ({chance}) {verdict}.",
            100.0 * difference
        ),
    ];
    for (tasks, why) in [
        (&comparison.left_out, "Left out, since only one has them"),
        (&comparison.changed, "Not the same task in both"),
    ] {
        lines.extend((!tasks.is_empty()).then(|| format!("{why}: {}", tasks.join(", "))));
    }
    lines.join("\n")
}

fn with_interval(Estimate { value, low, high }: Estimate) -> String {
    format!("{:5.1}% ({:.1} to {:.1})", 100.0 * value, 100.0 * low, 100.0 * high)
}
