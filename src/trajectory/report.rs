//! A trajectory as one page, for people.

use std::path::{Path, PathBuf};

use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;

use super::format::{Fact, Intent, Step, Trajectory};
use super::unwritable;
use crate::domain::{Error, Result};

const TEMPLATE: &str = include_str!("../../assets/report.html");

#[derive(Serialize)]
struct Page<'a> {
    run: &'a Trajectory,
    intents: Vec<Intent>,
    readings: Vec<Reading<'a>>,
}

/// A fact, with the step whose screenshot its crop comes from.
#[derive(Serialize)]
struct Reading<'a> {
    fact: &'a Fact,
    step: &'a Step,
}

/// Writes `report.html` into a run's folder, and gives its path. The run need not have ended.
pub fn write_report(run_dir: impl AsRef<Path>) -> Result<PathBuf> {
    let run = Trajectory::read(&run_dir)?;
    let facts = run.steps.iter().filter_map(|step| step.candidates.get(step.taken?)?.fact.as_ref());
    let readings = facts.filter_map(|fact| {
        Some(Reading { fact, step: run.steps.iter().find(|step| step.number == fact.step)? })
    });
    let page = Page { run: &run, intents: run.intents(), readings: readings.collect() };
    // The name's ending turns escaping on.
    let html = Environment::new().render_named_str("report.html", TEMPLATE, Serde(&page)).map_err(|why| {
        Error::new(format!("The report cannot be made: {why}"), "Use the trajectory as handeye wrote it")
    })?;
    let path = run_dir.as_ref().join("report.html");
    std::fs::write(&path, html).map_err(|why| unwritable(&path, why))?;
    Ok(path)
}
