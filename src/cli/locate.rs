use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use handeye::Agent;
use serde_json::json;

use super::output::Output;
use super::see;
use super::setup::Models;

#[derive(Args)]
pub struct Arguments {
    /// A PNG, JPEG or WebP screenshot
    image: PathBuf,
    /// What to find, such as "the Save button"
    words: String,
    /// Write the picture with the match marked
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    models: Models,
}

pub async fn locate(arguments: Arguments, output: Output) -> handeye::Result<ExitCode> {
    let agent = Agent::new(arguments.models.options()).await?;
    let picture = agent.see(&arguments.image)?;
    let located = agent.locate(&picture, &arguments.words)?;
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
