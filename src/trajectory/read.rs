//! Reads a trajectory back, whole or as far as it got.

use std::fmt::Display;
use std::path::Path;

use super::format::{Candidate, Intent, Line, Step, Trajectory, VERSION};
use super::{FILE, NAME_A_RUN, Settings};
use crate::domain::{Error, Result};

const LARGEST_BYTES: u64 = 512 << 20;

/// The one key that every version's first line will keep.
#[derive(serde::Deserialize)]
struct Versioned {
    version: u64,
}

impl Trajectory {
    /// Reads `trajectory.jsonl` in a run's folder. The run may have been killed, or still be going.
    pub fn read(run_dir: impl AsRef<Path>) -> Result<Self> {
        let path = run_dir.as_ref().join(FILE);
        let unreadable = |why: &dyn Display| {
            let problem = format!("Cannot read {}: {why}", path.display());
            Error::new(problem, NAME_A_RUN)
        };
        let bytes = crate::files::read(&path, LARGEST_BYTES).map_err(|why| unreadable(&why))?;
        let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let first = lines.next().unwrap_or_default();
        if let Ok(Versioned { version }) = serde_json::from_slice(first)
            && version > VERSION.into()
        {
            let problem =
                format!("{} has format {version}, and this handeye reads up to {VERSION}", path.display());
            return Err(Error::new(problem, "Update handeye"));
        }
        let Ok(Line::Run { started, .. }) = serde_json::from_slice(first) else {
            return Err(unreadable(&"it does not start as a trajectory does"));
        };
        let mut trajectory = Self {
            started,
            start: None,
            steps: Vec::new(),
            revisions: Vec::new(),
            calls: Vec::new(),
            last: None,
            ending: None,
        };
        for (number, line) in (2usize..).zip(lines).filter(|(_, line)| !line.trim_ascii().is_empty()) {
            match serde_json::from_slice(line) {
                Ok(line) => trajectory.add(line),
                // Only the last line can lack its newline: the run was killed while writing it.
                Err(_) if !line.ends_with(b"\n") => {}
                Err(why) => {
                    let problem = format!("Line {number} of {} is damaged ({why})", path.display());
                    return Err(Error::new(problem, "Remove that line to read the others"));
                }
            }
        }
        Ok(trajectory)
    }

    /// The plan's intents after every revision. The candidates that were taken point into these.
    pub fn intents(&self) -> Vec<Intent> {
        let mut intents = self.start.as_ref().map(|start| start.plan.intents.clone()).unwrap_or_default();
        for revision in &self.revisions {
            intents.truncate(revision.kept);
            intents.extend(revision.intents.iter().cloned());
        }
        intents
    }

    fn add(&mut self, line: Line) {
        match line {
            Line::Start(start) => self.start = Some(start),
            Line::Step(step) => self.steps.push(step),
            Line::Resume { undone_from, settings } => {
                self.steps
                    .iter_mut()
                    .filter(|step| step.number >= undone_from)
                    .for_each(|step| step.undone = true);
                self.start.iter_mut().for_each(|start| {
                    start.settings = Settings { secrets: start.settings.secrets.clone(), ..settings.clone() }
                });
                (self.last, self.ending) = (None, None);
            }
            Line::Effect { step: number, effect, aftermath } => {
                if let Some(step) = self.step_mut(number) {
                    (step.effect, step.aftermath) = (Some(effect), aftermath);
                }
            }
            Line::Ruling { step: number, ruling } => {
                if let Some(step) = self.step_mut(number) {
                    step.rulings.push(ruling);
                }
            }
            Line::Revision(revision) => self.revisions.push(revision),
            Line::Call(call) => self.calls.push(call),
            Line::Controls { step: number, controls } => {
                if let Some(step) = self.step_mut(number) {
                    step.controls = controls;
                }
            }
            Line::Last(last) => self.last = Some(last),
            Line::End(ending) => self.ending = Some(ending),
            Line::Run { .. } | Line::Other => {}
        }
    }

    fn step_mut(&mut self, number: usize) -> Option<&mut Step> {
        self.steps.iter_mut().rfind(|step| step.number == number)
    }
}

impl Step {
    /// The candidate that was taken, unless the gate stopped it or a resumed run had to take the step again.
    pub fn carried_out(&self) -> Option<&Candidate> {
        let stopped =
            !self.aftermath.sent && self.rulings.last().is_some_and(|ruling| ruling.verdict != "allow");
        self.chosen().filter(|_| !stopped && !self.undone)
    }

    pub(super) fn chosen(&self) -> Option<&Candidate> {
        self.candidates.get(self.taken?)
    }
}
