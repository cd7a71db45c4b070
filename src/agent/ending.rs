//! The ways in which a run ends, each with its reason in words.

use std::time::Duration;

use serde_json::Value as Json;

use super::diagnosis::Lead;
use super::run::Run;
use crate::domain::{
    Action, Effect, Error, Expect, Fact, Intent, IntentId, Plan, Progress, Purpose, Result, Status, Step,
    Verb,
};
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

pub fn rejected(intent: &Intent, words: &str) -> Ending {
    Ending::new(Status::Failed, format!("The application refused \"{}\": {words}", intent.said))
}

/// What has been read for the answer so far. A model's answer to a part stands for all that the part read before.
pub fn answer(plan: &Plan, steps: &[Step]) -> Json {
    let mut readings: Vec<(IntentId, Option<&String>, &Fact, Json)> = Vec::new();
    for (taken, fact) in
        steps.iter().filter_map(Step::action).filter_map(|taken| Some((taken, taken.fact.as_ref()?)))
    {
        let (id, Intent { verb, part, target, .. }) = (taken.intent, &plan.intents[taken.intent]);
        let rows = || fact.value.lines().map(Json::from);
        match (verb, readings.last_mut()) {
            (Verb::Read { .. }, Some((last, .., Json::Array(list)))) if *last == id => list.extend(rows()),
            (Verb::Read { field }, _) if target.every => {
                readings.push((id, field.as_ref(), fact, rows().collect()))
            }
            (Verb::Read { field }, _) => {
                readings.push((id, field.as_ref(), fact, fact.value.as_str().into()))
            }
            (Verb::Goal, _) => {
                readings.retain(|(earlier, ..)| plan.intents[*earlier].part != *part);
                readings.push((id, plan.parts[*part].field.as_ref(), fact, fact.value.as_str().into()));
            }
            _ => {}
        }
    }
    match &readings[..] {
        [] => Json::Null,
        [(_, None, _, only)] => only.clone(),
        _ => readings
            .iter()
            .map(|(_, field, fact, value)| (field.unwrap_or(&fact.key).clone(), value.clone()))
            .collect(),
    }
}

impl Run<'_> {
    /// An alert or a file chooser raised by the last intent is still that intent's to close.
    pub fn dialog_to_close(&self) -> Option<IntentId> {
        self.view
            .frame
            .dialog
            .as_ref()
            .filter(|dialog| matches!(dialog.kind, DialogKind::Alert | DialogKind::File))?;
        self.plan.intents.len().checked_sub(1)
    }

    fn last_attempt(&self, id: IntentId) -> Option<&Step> {
        self.steps.iter().rfind(|step| {
            step.action().is_some_and(|taken| taken.intent == id && taken.purpose == Purpose::Act)
        })
    }

    /// How an intent ends that need not show its target, or that was the task's last click and showed nothing.
    pub fn excuse(&self, id: IntentId) -> Option<Progress> {
        let clicked =
            |step: &Step| !step.dead_end && step.action().is_some_and(|taken| taken.expect == Expect::Change);
        match self.last_attempt(id) {
            _ if self.view.frame.dialog.is_some() => None,
            Some(attempt) => {
                (id + 1 == self.plan.intents.len() && clicked(attempt)).then_some(Progress::Unconfirmed)
            }
            None => self.plan.intents[id].optional.then_some(Progress::Skipped),
        }
    }

    /// Nothing on offer was trusted.
    pub fn give_up(&mut self, id: IntentId, step: &Step) -> Option<Ending> {
        if let Some(progress) = self.excuse(id) {
            self.plan.intents[id].progress = progress;
            return None;
        }
        let intent = &self.plan.intents[id];
        if intent.verb == Verb::Goal {
            let in_its_part = |step: &Step| {
                step.action().is_some_and(|taken| self.plan.intents[taken.intent].part == intent.part)
            };
            return self.open_question().or(Some(match self.steps.iter().any(in_its_part) {
                true => Ending::new(
                    Status::Unverified,
                    "The remembered steps were taken, but their outcome did not show as it did before",
                ),
                false => Ending::new(
                    Status::Failed,
                    "The remembered route does not fit this screen. Pass --model, or --no-memory",
                ),
            }));
        }
        let own = self.steps.iter().filter(|step| step.action().is_some_and(|taken| taken.intent == id));
        let way_in = own.clone().next_back().filter(|step| {
            step.action().is_some_and(|taken| matches!(taken.actions[..], [Action::Click { count: 2, .. }]))
        });
        let reason = match self
            .last_attempt(id)
            .or(way_in)
            .and_then(|attempt| attempt.action().zip(attempt.effect.as_ref()))
        {
            Some((taken, Effect::Missing(seen))) => {
                format!("For \"{}\", tried to {}, but {seen}", intent.said, taken.summary)
            }
            _ => {
                self.trail.lead = Lead::of_a_miss(intent, &own.chain([step]).collect::<Vec<_>>());
                self.trail.lead.as_a_miss()
            }
        };
        self.open_question().or(Some(Ending::new(Status::Failed, reason)))
    }

    /// Takes back the choice to send a form that no longer holds what was entered.
    pub fn hold_back_an_altered_form(&self, step: &mut Step) -> Option<Ending> {
        let account = verify::altered_figure(&self.steps, &step.screen).filter(|_| step.committed())?;
        step.taken = None;
        Some(Ending::new(Status::Failed, format!("{account}, so the form was not sent")))
    }

    pub fn only_checks_remain(&self) -> bool {
        !self.task.checks.is_empty()
            && self.plan.current().is_some_and(|goal| goal + 1 == self.plan.intents.len())
    }

    fn open_question(&self) -> Option<Ending> {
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
                return Ok(Ending::new(Status::Failed, format!("A check failed: {fault}")));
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
