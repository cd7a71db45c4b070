//! The one record of a run. `docs/trajectory.md` describes the format.

mod convert;
mod format;
mod images;
mod journal;
mod names;
mod past;
mod read;
mod recorder;
mod report;
mod settings;

pub(crate) use convert::Scrubber;
pub use format::{
    Aftermath, Aim, Call, Candidate, Control, Diagnosis, Effect, Element, Ending, Fact, Intent, Last, Part,
    Plan, PromptPart, Proposal, Revision, Ruling, Start, Step, Tokens, Trajectory, Window,
};
pub(crate) use images::{FOLDER as IMAGES, crop, picture};
pub(crate) use names::name_of;
pub(crate) use past::Past;
pub(crate) use recorder::{Exchange, Recorder, Remains};
pub(crate) use report::Template;
pub use report::write_report;
pub use settings::{Desktop, Settings};

use std::fmt::Display;
use std::path::Path;

use crate::domain::Error;

pub(crate) const FILE: &str = "trajectory.jsonl";
/// The folder in a home that holds the runs.
pub(crate) const RUNS: &str = "runs";
const NAME_A_RUN: &str = "Name a run's folder, as `handeye run` prints it";

fn unwritable(path: &Path, why: impl Display) -> Error {
    let problem = format!("Cannot write {}: {why}", path.display());
    Error::new(problem, "Free some space, or keep runs in a folder that you can write to with --home")
}

#[cfg(test)]
mod tests;
