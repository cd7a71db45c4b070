//! `run --rows`.

use std::process::ExitCode;

use handeye::collect::{Batch, RowNews, RowTally};
use handeye::{Agent, Preview, Result};
use serde_json::json;

use super::outcome::explain;
use super::output::{Output, note};
use super::progress::show;
use super::signal::interrupted;

pub async fn run(batch: &Batch, agent: &Agent, output: Output) -> Result<ExitCode> {
    warn(batch);
    let tell = |news: RowNews| match news {
        RowNews::Begun { number, of } => note(&format!("row {number} of {of}")),
        RowNews::Step(event) => show(event),
        RowNews::Ended(outcome) => {
            note(&format!("     {}: {}", outcome.status, outcome.reason));
            outcome.diagnosis.iter().for_each(explain);
        }
        RowNews::Left { line, why } => note(&format!("line {line}: {why}")),
    };
    let tally = batch.run(agent, tell, interrupted()).await?;
    let RowTally { rows, done, skipped, .. } = tally;
    let earlier = if skipped > 0 { format!(", {skipped} of them earlier") } else { String::new() };
    let (status, reason) =
        (if done == rows { "done" } else { "failed" }, format!("{done} of {rows} rows are done{earlier}"));
    let mut whole = json!(tally);
    for (key, value) in [
        ("status", json!(status)),
        ("reason", json!(reason)),
        ("answer", json!(null)),
        ("run_dir", json!(null)),
    ] {
        whole[key] = value;
    }
    whole["results"] = json!(batch.results.to_string_lossy());
    output.result(&whole, || format!("{status}: {reason}\nresults: {}", batch.results.display()));
    Ok(ExitCode::from(u8::from(done < rows)))
}

/// Each row's plan.
pub fn preview(batch: &Batch, agent: &Agent, output: Output) -> Result<ExitCode> {
    warn(batch);
    let previews: Vec<Preview> = batch.tasks().map(|task| agent.preview(&task)).collect::<Result<_>>()?;
    let numbered = (1..).zip(&previews).map(|(number, preview)| format!("# row {number}\n{}", preview.yaml));
    output.result(&json!({ "rows": previews }), || numbered.collect::<String>().trim_end().to_owned());
    Ok(ExitCode::from(u8::from(previews.iter().any(|preview| !preview.unclear.is_empty()))))
}

fn warn(batch: &Batch) {
    batch.warning.iter().for_each(|warning| note(&format!("warning: {warning}")));
}
