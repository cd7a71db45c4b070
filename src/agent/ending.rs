//! The ways in which a run ends, each with its reason in words.

use std::time::Duration;

use super::diagnosis::Lead;
use super::state::Run;
use crate::domain::{Error, Intent, Plan, Progress, Result, Status, Verb};
use crate::surface::{Dialog, DialogKind};
use crate::task::{Check, shell};
use crate::verify;

pub const INTERRUPTED: &str = "The run was interrupted";

pub struct Ending {
    pub status: Status,
    pub reason: String,
}

impl Ending {
    pub fn new(status: Status, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }

    pub fn was_interrupted(&self) -> bool {
        self.reason == INTERRUPTED
    }

    pub fn of(error: Error) -> Self {
        Self::new(if error.is_limit { Status::Limit } else { Status::Error }, error.to_string())
    }
}

/// Half of a task can do harm, so one that was not wholly understood is not begun.
pub fn before_starting(plan: &Plan, has_planner: bool, lead: &mut Lead) -> Option<Ending> {
    let needs_a_model = |intent: &Intent| {
        intent.verb == Verb::Goal && intent.progress == Progress::Pending && !plan.parts[intent.part].known
    };
    if let Some(goal) = plan.intents.iter().find(|intent| needs_a_model(intent) && !has_planner) {
        *lead = Lead::of_a_clause(&goal.said);
        return Some(Ending::new(Status::Failed, "A `goal` step needs a model to plan it. Pass --model"));
    }
    let no_order = plan.background.iter().chain(&plan.constraints).next().filter(|_| plan.intents.is_empty());
    let clause = plan.unclear.first().or(no_order)?;
    *lead = Lead::of_a_clause(clause);
    let reason = format!(
        "Did not understand \"{clause}\". Say which control to use, write it as a structured step, or pass --model"
    );
    Some(Ending::new(Status::Failed, reason))
}

impl Run<'_> {
    pub fn only_checks_remain(&self) -> bool {
        !self.task.checks.is_empty()
            && self.plan.current().is_some_and(|goal| goal + 1 == self.plan.intents.len())
    }

    pub fn open_question(&self) -> Option<Ending> {
        let reason = match self.view.frame.dialog.as_ref()? {
            Dialog { kind: DialogKind::File, .. } => {
                "The page asks for a file. Pass it with --file, and name it in the task".into()
            }
            Dialog { kind: DialogKind::Leave, .. } => {
                "The page warns that leaving it would lose what was entered".into()
            }
            Dialog { message, .. } if self.plan.goes_on => {
                format!("The page asks \"{message}\". Answer with \"confirm\" or \"dismiss\"")
            }
            Dialog { message, .. } => format!(
                "The page asks \"{message}\", and the task gives no answer. Add \"and confirm\" to it"
            ),
        };
        Some(Ending::new(Status::Blocked, reason))
    }

    /// Every intent has had its turn. A check of the user's that passes is evidence too.
    pub async fn conclude(&mut self) -> Result<Ending> {
        if let Some(ending) = self.open_question() {
            return Ok(ending);
        }
        let (status, reason) = match self.finish_downloads().await? {
            Some(failed) if failed.status == Status::Failed => return Ok(failed),
            Some(doubt) => (doubt.status, doubt.reason),
            None => verify::conclude(&self.plan, &self.steps, &self.view.screen),
        };
        if self.plan.goes_on {
            self.trail.doubts.extend(verify::unsaved(&self.plan, &self.steps, &self.view.screen));
        }
        if let Some(doubted) = self.plan.intents.iter().find(|it| it.progress == Progress::Unconfirmed) {
            self.trail.lead = Lead::of(doubted);
        }
        for check in self.task.checks.clone() {
            self.trail.lead = match &check {
                Check::See(text) => {
                    Lead::of_a_text(format!("see: {text}"), text, [&*self.view.screen].into_iter())
                }
                Check::Url(part) => Lead::of_a_clause(format!("url: {part}")),
                Check::Run(command) => Lead::of_a_clause(format!("run: {command}")),
            };
            if let Some(fault) = self.fault(&check).await? {
                let reason = verify::with_the_message(format!("A check failed: {fault}"), &self.view.screen);
                return Ok(Ending::new(Status::Failed, reason));
            }
        }
        Ok(match self.task.checks.len() {
            0 => Ending::new(status, reason),
            _ => Ending::new(Status::Done, "The steps were taken, and the task's checks passed"),
        })
    }

    async fn fault(&mut self, check: &Check) -> Result<Option<String>> {
        let Check::Run(command) = check else {
            return Ok(check.fault_on(&self.view.screen, self.view.frame.location.as_deref()));
        };
        // The run's own clock is the limit.
        let ran = shell::run(command, &self.task.vars, self.task.folder.as_deref(), Duration::MAX).await?;
        Ok((!ran.status.success()).then(|| ran.account(command)))
    }
}
