//! A trajectory as one page, for people.

mod template;
mod why;

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::format::{Call, Candidate, Effect, Ending, Fact, Intent, Start, Step, Tokens, Trajectory};
use super::images::FOLDER;
use crate::domain::Result;
pub use template::Template;

const TEMPLATE: Template = Template {
    html: concat!(
        include_str!("../../../assets/report/step.html"),
        include_str!("../../../assets/report/run.html")
    ),
    script: include_str!("../../../assets/report/run.js"),
};

#[derive(Serialize)]
struct Page<'a> {
    started: &'a str,
    start: Option<&'a Start>,
    ending: Option<&'a Ending>,
    intents: Vec<Intent>,
    scenes: Vec<Scene<'a>>,
    readings: Vec<Reading<'a>>,
    tokens: Tokens,
    calls: usize,
    model_millis: u64,
}

/// A step, with all that belongs to it.
#[derive(Serialize)]
struct Scene<'a> {
    step: &'a Step,
    taken: Option<&'a Candidate>,
    why: String,
    /// `seen`, `missing`, `rejected`, `denied` or `none`.
    result: &'static str,
    /// Whether it may have stored something.
    commits: bool,
    /// The path of the screen that followed.
    after: Option<String>,
    /// From when the step before was chosen until this one was, or to the end for the last.
    millis: u64,
    calls: Vec<&'a Call>,
}

/// A fact, with the step whose screenshot its crop comes from.
#[derive(Serialize)]
struct Reading<'a> {
    fact: &'a Fact,
    image: &'a str,
}

/// Writes `report.html` into a run's folder, and gives its path. The run need not have ended.
pub fn write_report(run_dir: impl AsRef<Path>) -> Result<PathBuf> {
    let run = Trajectory::read(&run_dir)?;
    let facts = run.steps.iter().filter_map(|step| step.chosen()?.fact.as_ref());
    let readings = facts.filter_map(|fact| {
        Some(Reading { fact, image: &run.steps.iter().find(|step| step.number == fact.step)?.image })
    });
    let sum = |of: fn(&Call) -> u64| run.calls.iter().map(of).fold(0, u64::saturating_add);
    let page = Page {
        started: &run.started,
        start: run.start.as_ref(),
        ending: run.ending.as_ref(),
        intents: run.intents(),
        scenes: (0..run.steps.len()).map(|index| scene(&run, index)).collect(),
        readings: readings.collect(),
        tokens: Tokens {
            input: sum(|call| call.tokens.input),
            cached: sum(|call| call.tokens.cached),
            output: sum(|call| call.tokens.output),
            estimated: run.calls.iter().any(|call| call.tokens.estimated),
        },
        calls: run.calls.len(),
        model_millis: sum(|call| call.millis),
    };
    TEMPLATE.write(run_dir.as_ref(), &page)
}

fn scene(run: &Trajectory, index: usize) -> Scene<'_> {
    let (step, next) = (&run.steps[index], run.steps.get(index + 1));
    let stored = |image: &str| format!("{FOLDER}/{image}");
    let at_the_end = || {
        let diagnosed =
            || Some(run.ending.as_ref()?.diagnosis.as_ref()?.picture.as_ref()?.display().to_string());
        run.last.as_ref().map(|last| stored(&last.image)).or_else(diagnosed)
    };
    let until = run.ending.as_ref().filter(|_| next.is_none()).map_or(step.millis, |ending| ending.millis);
    // The clock starts anew when a run is resumed.
    let since =
        index.checked_sub(1).map(|before| run.steps[before].millis).filter(|since| *since <= step.millis);
    Scene {
        step,
        taken: step.chosen(),
        why: why::of(step),
        result: match &step.effect {
            _ if step.rulings.last().is_some_and(|ruling| ruling.verdict == "deny") => "denied",
            Some(Effect::Seen(_)) => "seen",
            Some(Effect::Missing(_)) => "missing",
            Some(Effect::Rejected(_)) => "rejected",
            None => "none",
        },
        commits: step
            .carried_out()
            .is_some_and(|taken| taken.risk == "commits" || step.aftermath.sent || step.aftermath.downloaded),
        after: next.map(|next| stored(&next.image)).or_else(at_the_end),
        millis: until.saturating_sub(since.unwrap_or(0)),
        calls: run.calls.iter().filter(|call| call.step == step.number).collect(),
    }
}
