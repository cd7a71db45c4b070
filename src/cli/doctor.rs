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
    /// It is lacking, and was not asked for.
    #[serde(skip)]
    is_skipped: bool,
}

impl Finding {
    fn new(name: &'static str, result: Result<String, impl ToString>) -> Self {
        let ok = result.is_ok();
        Self { name, ok, detail: result.unwrap_or_else(|fault| fault.to_string()), is_skipped: false }
    }

    fn line(&self) -> String {
        let mark = match self.ok {
            true if self.is_skipped => "skip",
            true => "ok",
            false => "FAIL",
        };
        format!("{mark:<4} {:<8} {}", self.name, self.detail)
    }
}

pub async fn doctor(arguments: Arguments, output: Output) -> ExitCode {
    let mut options = arguments.running.options();
    let mut findings = vec![Finding::new("home", writable(&options))];
    let episodes = std::mem::take(&mut options.memory).then(|| Memory::open(&options.home)?.list());
    let wants_a_desktop = arguments.desktop || arguments.is_virtual || arguments.launch.is_some();
    let launches = options.cdp.is_none() && !wants_a_desktop;
    if launches {
        findings.push(Finding::new("browser", options.describe_browser().await));
    }
    let desktop = match options.describe_desktop(arguments.is_virtual, arguments.launch.as_deref()).await {
        // A server that only runs browser tasks is sound without one.
        Err(lack) if !wants_a_desktop => {
            Finding { name: "desktop", ok: true, detail: format!("none. {lack}"), is_skipped: true }
        }
        described => Finding::new("desktop", described),
    };
    let agent = Agent::new(options).await;
    let running_on =
        |agent: &Agent| format!("on {}, by {}", agent.provider(), agent.runtime_library().display());
    findings.push(Finding::new("models", agent.as_ref().map(running_on)));
    if let Ok(agent) = agent
        && launches
        && findings.iter().all(|finding| finding.ok)
    {
        findings.push(Finding::new("a run", trial(&agent).await));
    }
    findings.push(desktop);
    findings.extend(
        episodes.map(|listed| Finding::new("memory", listed.map(|all| format!("episodes: {}", all.len())))),
    );
    let ok = findings.iter().all(|finding| finding.ok);
    output.result(&json!({ "ok": ok, "checks": findings }), || {
        findings.iter().map(Finding::line).collect::<Vec<_>>().join("\n")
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
