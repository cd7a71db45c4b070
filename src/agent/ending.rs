//! The ways in which a run ends, each with its reason in words.

use std::process::Stdio;

use serde_json::Value as Json;

use super::run::Run;
use crate::domain::{
    Effect, Error, Expect, Intent, IntentId, Plan, Progress, Purpose, Result, Screen, Status, Step, Value,
    Verb,
};
use crate::ground::record;
use crate::surface::DialogKind;
use crate::task::Check;
use crate::verify;

const NEAREST: usize = 3;

pub struct Ending {
    pub status: Status,
    pub reason: String,
}

impl Ending {
    pub fn new(status: Status, reason: impl Into<String>) -> Self {
        Self { status, reason: reason.into() }
    }
}

/// Half of a task can do harm, so one that was not wholly understood is not begun.
pub fn before_starting(plan: &Plan) -> Option<Ending> {
    let no_order = plan.background.iter().chain(&plan.constraints).next().filter(|_| plan.intents.is_empty());
    let clause = plan.unclear.first().or(no_order)?;
    let reason = format!(
        "Did not understand \"{clause}\". Say which control to use, or write it as a structured step"
    );
    Some(Ending::new(Status::Failed, reason))
}

pub fn rejected(intent: &Intent, words: &str) -> Ending {
    Ending::new(Status::Failed, format!("The application refused \"{}\": {words}", intent.said))
}

/// What the plan's Read intents have read so far.
pub fn answer(plan: &Plan, steps: &[Step]) -> Json {
    let (mut single, mut fields) = (Json::Null, serde_json::Map::new());
    for taken in steps.iter().filter_map(Step::action) {
        if let (Verb::Read { field }, Some(fact)) = (&plan.intents[taken.intent].verb, &taken.fact) {
            fields.insert(field.clone().unwrap_or_else(|| fact.key.clone()), fact.value.as_str().into());
            single =
                if field.is_none() && fields.len() == 1 { fact.value.as_str().into() } else { Json::Null };
        }
    }
    if fields.is_empty() || !single.is_null() { single } else { fields.into() }
}

impl Run<'_> {
    /// An alert raised by the last intent is still that intent's to close.
    pub fn alert_to_close(&self) -> Option<IntentId> {
        self.view.frame.dialog.as_ref().filter(|dialog| dialog.kind == DialogKind::Alert)?;
        self.plan.intents.len().checked_sub(1)
    }

    /// Nothing on offer was trusted.
    pub fn give_up(&mut self, id: IntentId, step: &Step) -> Option<Ending> {
        let is_last = id + 1 == self.plan.intents.len();
        let intent = &mut self.plan.intents[id];
        let own = self.steps.iter().filter(|step| step.action().is_some_and(|taken| taken.intent == id));
        let attempt =
            own.clone().rfind(|step| step.action().is_some_and(|taken| taken.purpose == Purpose::Act));
        match attempt.and_then(|attempt| attempt.action().zip(attempt.effect.as_ref())) {
            _ if self.view.frame.dialog.is_some() => return self.open_question(),
            Some((taken, _)) if is_last && taken.expect == Expect::Change => {
                intent.progress = Progress::Unconfirmed
            }
            Some((taken, Effect::Missing(seen))) => {
                return Some(Ending::new(
                    Status::Failed,
                    format!("For \"{}\", tried to {}, but {seen}", intent.said, taken.summary),
                ));
            }
            _ if intent.optional => intent.progress = Progress::Skipped,
            _ => {
                return Some(Ending::new(
                    Status::Failed,
                    miss(intent, &own.chain([step]).collect::<Vec<_>>()),
                ));
            }
        }
        None
    }

    fn open_question(&self) -> Option<Ending> {
        let question = &self.view.frame.dialog.as_ref()?.message;
        Some(Ending::new(
            Status::Blocked,
            format!("The page asks \"{question}\", and the task gives no answer. Add \"and confirm\" to it"),
        ))
    }

    /// Every intent has had its turn. A check of the user's that passes is evidence too.
    pub async fn conclude(&mut self) -> Result<Ending> {
        if let Some(ending) = self.open_question() {
            return Ok(ending);
        }
        let (status, reason) = verify::conclude(&self.plan, &self.steps, &self.view.screen);
        for check in self.task.checks.clone() {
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
        let location = self.view.frame.location.as_deref().unwrap_or_default();
        Ok(match check {
            Check::See(text) => {
                (!self.view.screen.shows(text)).then(|| format!("\"{text}\" is not on the screen"))
            }
            Check::Url(part) => {
                (!location.contains(part)).then(|| format!("the address {location} does not hold \"{part}\""))
            }
            Check::Run(command) => {
                let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
                let mut process = tokio::process::Command::new(shell);
                process.args([flag, command]).envs(&self.task.vars).stdin(Stdio::null()).kill_on_drop(true);
                self.task.folder.iter().for_each(|folder| _ = process.current_dir(folder));
                let ended = process.output().await.map_err(|cause| {
                    Error::new(format!("Cannot start `{shell}`: {cause}"), "Put it on the PATH")
                })?;
                let said = String::from_utf8_lossy(&ended.stderr);
                (!ended.status.success()).then(|| {
                    format!(
                        "`{command}` ended with {}. {}",
                        ended.status,
                        said.lines().last().unwrap_or_default()
                    )
                })
            }
        })
    }
}

/// What was sought, and the nearest things seen.
fn miss(intent: &Intent, steps: &[&Step]) -> String {
    let screens = || steps.iter().map(|step| &*step.screen);
    let named = |screen: &Screen, name: &str| {
        record::mentions(screen, name).iter().any(|element| !element.kind.is_input())
    };
    let lost_record =
        intent.target.record.as_deref().filter(|name| !screens().any(|screen| named(screen, name)));
    let mut near: Vec<String> = match lost_record {
        Some(name) => screens()
            .flat_map(|screen| record::namesakes(screen, name))
            .map(|element| element.description())
            .collect(),
        None => {
            let mut aims: Vec<_> = steps
                .iter()
                .flat_map(|step| &step.candidates)
                .filter(|c| c.purpose == Purpose::Act)
                .filter_map(|c| c.aim.as_ref())
                .collect();
            aims.sort_by(|one, other| other.score.total_cmp(&one.score));
            aims.into_iter().map(|aim| aim.description.clone()).collect()
        }
    };
    let mut listed = std::collections::HashSet::new();
    near.retain(|description| listed.insert(description.clone()));
    near.truncate(NEAREST);
    let value = match &intent.value {
        Some(Value::Given(text)) => Some(text.to_string()),
        _ => None,
    };
    let sought =
        lost_record.or(intent.target.name.as_deref()).or(value.as_deref()).or(intent.target.noun.as_deref());
    let nearest = if near.is_empty() {
        "Nothing like it was seen".into()
    } else {
        format!("The nearest seen: {}", near.join(", "))
    };
    format!("Could not find \"{}\" for \"{}\". {nearest}", sought.unwrap_or("a target"), intent.said)
}
