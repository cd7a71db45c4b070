use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use handeye::Agent;
use handeye::collect::{Annotated, Hits};
use indicatif::ProgressBar;
use serde_json::json;

use super::output::Output;
use super::see;
use super::setup::Models;

#[derive(Args)]
pub struct Arguments {
    /// A PNG, JPEG or WebP screenshot, or a folder in ScreenSpot's format to score
    image: PathBuf,
    /// What to find, such as "the Save button"
    words: Option<String>,
    /// Write the picture with the match marked
    #[arg(long, value_name = "FILE", requires = "words")]
    out: Option<PathBuf>,
    #[command(flatten)]
    models: Models,
}

pub async fn locate(arguments: Arguments, output: Output) -> handeye::Result<ExitCode> {
    let Some(words) = &arguments.words else { return score(arguments, output).await };
    let agent = Agent::new(arguments.models.options()).await?;
    let picture = agent.see(&arguments.image)?;
    let located = agent.locate(&picture, words)?;
    arguments
        .out
        .iter()
        .try_for_each(|path| picture.write_marked(path, Some(located.bounds.unwrap_or([-1; 4]))))?;
    let mut result = json!(located);
    result["provider"] = agent.provider().into();
    output.result(&result, || {
        let found = located.point.map_or("No good match".into(), |[x, y]| format!("{x}, {y}"));
        let others = located
            .runners_up
            .iter()
            .map(|other| format!("\n{:.2} {}", other.confidence, see::line(&other.element)));
        format!("{found} (confidence {:.2}){}", located.confidence, others.collect::<String>())
    });
    Ok(ExitCode::from(u8::from(located.point.is_none())))
}

async fn score(arguments: Arguments, output: Output) -> handeye::Result<ExitCode> {
    let (folder, bar) = (Annotated::read(&arguments.image)?, ProgressBar::no_length());
    let scored = folder.score(&Agent::new(arguments.models.options()).await?, |done, of| {
        bar.set_length(of as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    let scored = scored?;
    output.result(&scored, || {
        let line = |(name, Hits { hits, wrong, of }): (&str, &Hits)| {
            let percent = |count: &usize| 100.0 * *count as f32 / *of as f32;
            format!("{:5.1}% hit, {:5.1}% wrong, of {of:5}  {name}", percent(hits), percent(wrong))
        };
        let groups = scored.groups.iter().map(|(name, hits)| (name.as_str(), hits));
        groups.chain([("all", &scored.all)]).map(line).collect::<Vec<_>>().join("\n")
    });
    Ok(ExitCode::SUCCESS)
}
