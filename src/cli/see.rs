use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use handeye::{Agent, Seen};
use serde_json::json;

use super::output::Output;
use super::setup::Models;

#[derive(Args)]
pub struct Arguments {
    /// A PNG, JPEG or WebP screenshot
    image: PathBuf,
    /// Write the picture with each element's box and id
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    models: Models,
}

pub async fn see(arguments: Arguments, output: Output) -> handeye::Result<ExitCode> {
    let agent = Agent::new(arguments.models.options()).await?;
    let picture = agent.see(&arguments.image)?;
    arguments.out.iter().try_for_each(|path| picture.write_marked(path, None))?;
    let elements = picture.elements();
    output.result(&json!({ "elements": elements, "provider": agent.provider() }), || {
        elements.iter().map(line).collect::<Vec<_>>().join("\n")
    });
    Ok(ExitCode::SUCCESS)
}

pub fn line(element: &Seen) -> String {
    let notes = [
        element.label.as_ref().map(|label| format!("label {label:?}")),
        element.icon.as_ref().map(|icon| format!("icon {icon}")),
        element.checked.then(|| "checked".into()),
        element.disabled.then(|| "disabled".into()),
    ];
    let notes: String = notes.into_iter().flatten().map(|note| format!(", {note}")).collect();
    format!(
        "{:>3} {:<8} {:<22} {:?}{notes}",
        element.id,
        element.kind,
        format!("{:?}", element.bounds),
        element.text
    )
}
