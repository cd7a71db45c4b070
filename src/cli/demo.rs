use std::process::ExitCode;

use axum::Router;
use axum::response::Html;
use axum::routing::get;
use clap::Args;
use serde_json::json;
use tokio::net::TcpListener;

use super::outcome::announce;
use super::output::{Output, note};
use super::run;
use super::setup::Running;
use super::signal::interrupted;

const PAGE: &str = include_str!("../../assets/demo/index.html");
const EXAMPLE: &str = include_str!("../../assets/demo/task.txt");

#[derive(Args)]
pub struct Arguments {
    /// What to do on the site, or a .yaml task file [default: an example]
    task: Option<String>,
    /// Only serve the site, until Ctrl+C
    #[arg(long, conflicts_with = "task")]
    serve: bool,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long)]
    port: Option<u16>,
    #[command(flatten)]
    running: Running,
}

/// The demo site, served until the program ends. Its data lives in the browser's tab.
pub struct Site {
    pub url: String,
}

impl Site {
    pub async fn serve(port: u16) -> Result<Self, String> {
        let taken =
            |cause| format!("Cannot serve the demo site on port {port}: {cause}. Pass another --port.");
        let listener = TcpListener::bind(("127.0.0.1", port)).await.map_err(taken)?;
        let url = format!("http://{}/", listener.local_addr().map_err(taken)?);
        tokio::spawn(axum::serve(listener, Router::new().route("/", get(Html(PAGE)))).into_future());
        Ok(Self { url })
    }
}

pub async fn demo(arguments: Arguments, output: Output) -> handeye::Result<ExitCode> {
    let site = match Site::serve(arguments.port.unwrap_or(0)).await {
        Ok(site) => site,
        Err(reason) => return Ok(output.failure(&reason)),
    };
    if arguments.serve {
        output.result(&json!({ "url": site.url }), || site.url.clone());
        interrupted().await;
        return Ok(ExitCode::SUCCESS);
    }
    let words = arguments.task.as_deref().unwrap_or(EXAMPLE.trim());
    if arguments.task.is_none() {
        note(&format!("task: {words}"));
    }
    let outcome = run::carry_out(&run::task_from(words)?.url(&site.url), arguments.running.options()).await?;
    let report = handeye::trajectory::write_report(&outcome.run_dir)?;
    let exit = announce(&outcome, output);
    note(&format!("report: {}", report.display()));
    Ok(exit)
}
