use std::process::ExitCode;

use clap::Args;
use handeye::memory::Memory;
use handeye::{Agent, Options, Status, Task};
use serde::Serialize;
use serde_json::json;

use super::demo::Site;
use super::output::Output;
use super::setup::Running;

#[derive(Args)]
pub struct Arguments {
    /// Fail unless the desktop can be used, and leave the browser out
    #[arg(long)]
    desktop: bool,
    /// The same for a virtual display
    #[arg(long = "virtual")]
    is_virtual: bool,
    /// Also check that this command opens a window there
    #[arg(long, value_name = "COMMAND")]
    launch: Option<String>,
    #[command(flatten)]
    running: Running,
}

#[derive(Serialize)]
struct Finding {
    name: &'static str,
    ok: bool,
    detail: String,
}

fn finding(name: &'static str, result: Result<String, String>) -> Finding {
    Finding { name, ok: result.is_ok(), detail: result.unwrap_or_else(|fault| fault) }
}

pub async fn doctor(arguments: Arguments, output: Output) -> ExitCode {
    let mut options = arguments.running.options();
    let mut findings = vec![finding("home", writable(&options))];
    let episodes = std::mem::take(&mut options.memory).then(|| Memory::open(&options.home)?.list());
    let wants_a_desktop = arguments.desktop || arguments.is_virtual || arguments.launch.is_some();
    let launches = options.cdp.is_none() && !wants_a_desktop;
    if launches {
        findings
            .push(finding("browser", options.describe_browser().await.map_err(|error| error.to_string())));
    }
    let desktop = match options.describe_desktop(arguments.is_virtual, arguments.launch.as_deref()).await {
        // A server that only runs browser tasks is sound without one.
        Err(lack) if !wants_a_desktop => finding("desktop", Ok(format!("none. {lack}"))),
        described => finding("desktop", described.map_err(|error| error.to_string())),
    };
    let agent = Agent::new(options).await.map_err(|error| error.to_string());
    findings.push(finding(
        "models",
        agent
            .as_ref()
            .map(|agent| format!("on {}, by {}", agent.provider(), agent.runtime_library().display()))
            .map_err(String::clone),
    ));
    if let Ok(agent) = agent
        && launches
        && findings.iter().all(|finding| finding.ok)
    {
        findings.push(finding("a run", trial(&agent).await));
    }
    findings.push(desktop);
    let described = episodes.map(|listed| {
        listed.map(|all| format!("episodes: {}", all.len())).map_err(|error| error.to_string())
    });
    findings.extend(described.map(|described| finding("memory", described)));
    let ok = findings.iter().all(|finding| finding.ok);
    output.result(&json!({ "ok": ok, "checks": findings }), || {
        let line = |finding: &Finding| {
            format!("{} {:<8} {}", if finding.ok { "ok  " } else { "FAIL" }, finding.name, finding.detail)
        };
        findings.iter().map(line).collect::<Vec<_>>().join("\n")
    });
    ExitCode::from(if ok { 0 } else { 2 })
}

fn writable(options: &Options) -> Result<String, String> {
    let home = options.home.display();
    let probe = std::fs::create_dir_all(&options.home).and_then(|()| tempfile::tempfile_in(&options.home));
    probe
        .map(|_| home.to_string())
        .map_err(|cause| format!("Cannot write to {home}: {cause}. Pass --home with another folder."))
}

/// Only a real run shows that the browser starts and has fonts to draw with.
async fn trial(agent: &Agent) -> Result<String, String> {
    let site = Site::serve(0).await?;
    let outcome = agent
        .run(&Task::from_words("Click Members").url(&site.url), |_| ())
        .await
        .map_err(|error| error.to_string())?;
    if outcome.status == Status::Done {
        Ok("a click on the demo site showed its effect".into())
    } else {
        Err(outcome.reason)
    }
}
