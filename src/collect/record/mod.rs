//! Learning a task from a person's demonstration. `docs/recording.md` describes it.

mod compose;
mod guided;
mod keeping;
mod line;
mod name;
mod reduce;
mod review;
mod script;
mod secrecy;
mod steps;
mod tape;
#[cfg(test)]
mod tests;
mod typing;
mod video;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value as Json;

use self::compose::{Composer, Deed};
pub use self::guided::follow_video;
use self::tape::Tape;
use crate::agent::{Agent, Eye, Outcome};
use crate::domain::{Action, Error, Program, Result, Secrets, Status};
use crate::memory::episodic;
use crate::policy::Origins;
use crate::surface::{Browser, BrowserOptions, Surface, Watched};
use crate::task::{Resolved, Task};
use crate::trajectory::{Recorder, Tokens};

/// What `handeye record` made.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Recorded {
    /// As of a run.
    #[serde(flatten)]
    pub outcome: Outcome,
    /// None where there were no steps to write.
    #[serde(serialize_with = "crate::domain::lossy::optional_path")]
    pub task_file: Option<PathBuf>,
}

/// Watches a person work where `place` says, until they have done or `stop` completes.
pub async fn record(
    agent: &Agent,
    place: &Task,
    name: Option<&str>,
    out: Option<&Path>,
    mut tell: impl FnMut(&str),
    stop: impl Future<Output = ()>,
) -> Result<Recorded> {
    let (mut task, options, mut stop) = (place.resolve()?, &agent.options, pin!(stop));
    out.map(script::check_the_place).transpose()?;
    let (mut surface, program) = open(agent, &mut task, &mut stop).await?;
    let watched = async {
        let mut tape = Tape::begin(surface.as_mut(), !options.pixels_only).await?;
        let cut_short = tape.run(surface.as_mut(), options.timeout, &mut tell, stop).await;
        Ok::<_, Error>((tape.end(), cut_short))
    }
    .await;
    surface.close().await;
    let ((gestures, last), cut_short) = watched?;

    tell("naming the targets");
    let mut eye = Eye::new(agent.sight.clone(), !options.pixels_only);
    let (gestures, last) = review::review(&eye, gestures, last).await?;
    let mut composer = Composer::new(&agent.finder, &mut eye, &gestures, &last, task.secrets);
    composer.compose()?;
    let Composer { deeds, secrets, .. } = composer;
    let task = Resolved { secrets, name: name.map(str::to_owned), ..task };
    keep(agent, &task, program.as_ref(), &eye, &deeds, cut_short, out)
}

/// Makes a run of the deeds, and then a task file and an episode.
fn keep(
    agent: &Agent,
    task: &Resolved,
    program: Option<&Program>,
    eye: &Eye,
    deeds: &[Deed],
    cut_short: Option<String>,
    out: Option<&Path>,
) -> Result<Recorded> {
    let (plan, recorder) =
        (steps::plan_of(deeds), Recorder::create(&agent.options.home, task.secrets.clone())?);
    let words: Vec<&str> =
        task.name.as_deref().into_iter().chain(plan.parts.iter().map(|part| part.words.as_str())).collect();
    let settings = agent.settings(task, program);
    recorder.start(&words.join("\n"), task.url.as_deref(), &plan, &agent.provider(), &settings)?;
    let (steps, mut warnings) = steps::write(&recorder, eye, &plan, deeds)?;
    warnings.extend(further_origins(task, deeds));
    let (status, mut reason) = match plan.intents.len() {
        0 => (Status::Failed, "Nothing was done that a task could repeat".to_owned()),
        _ => (Status::Done, "The demonstration was recorded".to_owned()),
    };
    reason.extend(cut_short.map(|why| recorder.scrub(&format!(", up to this: {why}"))));
    recorder.end(status, &reason, &Json::Null, &Default::default())?;
    let save = || script::save(task, &plan.intents, &warnings, out, recorder.dir());
    let task_file = (status == Status::Done).then(save).transpose()?;
    let learned = agent.recollection(task, program).and_then(|memory| {
        memory.map_or(Ok(()), |memory| {
            memory.close(|app, encoder| episodic::episode_of(recorder.dir(), app, encoder))
        })
    });
    warnings.extend(learned.err().map(|fault| format!("{fault} The recording did without it.")));
    let outcome = Outcome {
        status,
        reason,
        answer: Json::Null,
        steps,
        recalled_steps: 0,
        model_calls: 0,
        tokens: Tokens::default(),
        provider: agent.provider(),
        run_dir: recorder.dir().to_owned(),
        downloads: Vec::new(),
        diagnosis: None,
        warnings,
    };
    Ok(Recorded { outcome, task_file })
}

/// Fills in the task's address where an attached browser's tab gives it.
async fn open(
    agent: &Agent,
    task: &mut Resolved,
    stop: impl Future<Output = ()>,
) -> Result<(Box<dyn Watched>, Option<Program>)> {
    let options = &agent.options;
    if let Some(wanted) = &task.desktop {
        if wanted.is_virtual {
            return Err(Error::new("Nobody can demonstrate on a virtual display", "Leave out --virtual"));
        }
        let desktop = options.open_desktop(wanted, None, stop).await?;
        let program = desktop.program().cloned();
        return Ok((Box::new(desktop), program));
    } else if task.url.is_none() && options.cdp.is_none() {
        return Err(Error::new("It is not said where to record", "Pass --url, --cdp, --launch or --desktop"));
    }
    let start = task.url.as_deref().map(Origins::parse).transpose()?;
    if options.save_state.is_some() || options.downloads.is_some() {
        let mend = "Leave them out. --profile keeps a login that you make by hand";
        return Err(Error::new("--save-state and --downloads do not apply to a demonstration", mend));
    }
    let wanted = BrowserOptions { headed: true, watched: true, ..options.browser_options(task)? };
    // The origin rule binds the agent, and not a person.
    let mut browser = Browser::open(&wanted, Arc::new(|_| true)).await?;
    if let Some(url) = start {
        browser.perform(&Action::Navigate { url: url.into() }, &Secrets::default()).await?;
    }
    browser.settle(options.timeout).await?;
    task.url = task.url.take().or(browser.capture().await?.location);
    Ok((Box::new(browser), None))
}

fn further_origins(task: &Resolved, deeds: &[Deed]) -> Option<String> {
    let origin = |address: &str| Some(Origins::parse(address).ok()?.origin()).filter(url::Origin::is_tuple);
    let own = origin(task.url.as_deref()?);
    let visited = deeds.iter().filter_map(|deed| origin(deed.after.frame.location.as_deref()?));
    let flags: BTreeSet<String> = (visited.filter(|other| Some(other) != own.as_ref()))
        .map(|other| format!(" --allow {}", other.ascii_serialization()))
        .collect();
    (!flags.is_empty()).then(|| format!("It left its first site, so run it with{}", String::from_iter(flags)))
}
