//! One rollout: set up, check that the validator fails, run, ask the validator, reset, label and store.

use std::collections::BTreeMap;
use std::time::Instant;

use tokio_util::sync::CancellationToken;

use super::examiner::{Examiner, Finding};
use super::workshop::{Bench, Workshop};
use super::{Entry, Order};
use crate::agent::{Agent, Manner, Outcome};
use crate::collect::disk::unwritable;
use crate::collect::label::{self, Labeller};
use crate::collect::store::{Claim, Key, Record, Rollout, Store, VERSION, Verdict};
use crate::collect::{run_in, seed_of};
use crate::domain::{Error, Result, Status};
use crate::task::Fixture;

/// For a browser that is lost, or a set-up that fails.
const ATTEMPTS: u32 = 3;
/// Drawn values may happen to be those that the application has already.
const DRAWS: u32 = 8;

/// What all workers share, the loaded models among it.
pub struct Worker {
    pub agent: Agent,
    pub order: Order,
    pub entries: Vec<Entry>,
    pub store: Store,
    pub workshop: Workshop,
    pub labeller: Option<Labeller>,
    pub stop: CancellationToken,
}

struct Attempt {
    bench: Bench,
    ended: Result<Outcome>,
    examiner: Examiner,
    reset: Result<()>,
}

impl Worker {
    /// Opens the task's application and asks its validators, and takes no action. Gives what is wrong with the task.
    pub async fn rehearse(&self, task: usize) -> Result<Option<String>> {
        let key = Key { task: self.entries[task].id.clone(), number: 1, repeat: 0 };
        let attempt = self.keep_trying(task, &key, true).await?;
        let never_began = attempt.ended.as_ref().ok().filter(|_| attempt.examiner.before.is_none());
        let fault = attempt.fault().or(never_began.map(|outcome| outcome.reason.clone()));
        Ok(fault.or(attempt.reset.err().map(|fault| fault.to_string())))
    }

    /// None if it was stopped. An `Err` means that the collection cannot go on.
    pub async fn roll_out(&self, task: usize, key: Key) -> Result<Option<Record>> {
        let began = Instant::now();
        let attempt = self.keep_trying(task, &key, false).await?;
        let (outcome, reason) = attempt.verdict();
        let mut record = Record {
            version: VERSION,
            varied: self.varies(task, &key),
            key,
            conditions: self.conditions(task),
            outcome,
            reason,
            judge: None,
            claim: attempt.ended.as_ref().ok().map(claim_of),
            seconds: began.elapsed().as_millis() as f64 / 1000.0,
            marks: Vec::new(),
            reflection: None,
            warnings: attempt.ended.iter().flat_map(|outcome| outcome.warnings.clone()).collect(),
        };
        record.warnings.extend(attempt.reset.as_ref().err().map(Error::to_string));
        let dir =
            attempt.ended.as_ref().map_or(attempt.bench.path().join("nothing"), |it| it.run_dir.clone());
        if outcome == Verdict::Error {
            std::fs::create_dir_all(&dir).map_err(|why| unwritable(&dir, why))?;
        } else {
            let labelling = label::label(Rollout::read(record, dir.clone(), None)?, self.labeller.as_ref());
            let Some(labelled) = self.stop.run_until_cancelled(labelling).await else { return Ok(None) };
            record = labelled;
        }
        if self.stop.is_cancelled() {
            return Ok(None);
        }
        self.store.commit(&record, &dir).await.map(|()| Some(record))
    }

    pub fn conditions(&self, task: usize) -> BTreeMap<String, String> {
        let options = &self.agent.options;
        let name = |name: &Option<String>| name.clone().unwrap_or_else(|| "none".into());
        let conditions = [
            ("task", self.entries[task].print.clone()),
            ("seed", self.order.seed.to_string()),
            ("model", name(&options.model)),
            ("grounder", name(&options.grounder)),
            ("planner", format!("{:?}", options.planner).to_lowercase()),
            (
                "models",
                name(
                    &options.models.as_deref().and_then(|it| Some(it.file_name()?.to_string_lossy().into())),
                ),
            ),
            ("viewport", format!("{}x{}", options.viewport.0, options.viewport.1)),
            ("memory", options.memory.to_string()),
            ("pixels-only", options.pixels_only.to_string()),
        ];
        conditions.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }

    /// With the same values, the same choices would only give the same rollout again.
    fn varies(&self, task: usize, key: &Key) -> bool {
        key.repeat > 0 && self.entries[task].task.resets()
    }

    async fn keep_trying(&self, task: usize, key: &Key, rehearses: bool) -> Result<Attempt> {
        // Without a `draw`, the `reset` that has just run may still have mended it.
        let draws = if self.entries[task].task.draws_values() { DRAWS } else { 2 };
        let (mut draw, mut attempts) = (0, 1);
        loop {
            self.workshop.check_for_room()?;
            let attempt = self.attempt(task, key, draw, rehearses).await?;
            self.workshop.check_for_room()?;
            match &attempt.examiner.before {
                _ if self.stop.is_cancelled() => return Ok(attempt),
                Some(Finding::Pass) if draw + 1 < draws => draw += 1,
                _ if attempt.may_be_bad_luck() && attempts < ATTEMPTS => attempts += 1,
                _ => return Ok(attempt),
            }
        }
    }

    async fn attempt(&self, task: usize, key: &Key, draw: u32, rehearses: bool) -> Result<Attempt> {
        let (entry, bench, limit) = (&self.entries[task], self.workshop.bench()?, self.order.command_timeout);
        let seed = |key: &Key| seed_of(&[&self.order.seed.to_string(), &key.to_string(), &draw.to_string()]);
        let mut fixture = Fixture::new(&entry.task, seed(&key.first()), &bench.scratch(), limit)?;
        bench.owe_a_reset(entry, &fixture)?;
        let mut examiner = Examiner::new(limit, rehearses);
        let dice = self.varies(task, key).then(|| fastrand::Rng::with_seed(seed(key)));
        let manner = Manner { onlooker: Some(&mut examiner), dice, wariness: None };
        let ended = run_in(&mut fixture, &self.agent, bench.path(), manner, &self.stop).await;
        let reset = fixture.reset().await;
        bench.settle_the_reset();
        Ok(Attempt { bench, ended, examiner, reset })
    }
}

impl Attempt {
    /// What kept it from saying anything about the agent.
    fn fault(&self) -> Option<String> {
        let Examiner { before, after, .. } = &self.examiner;
        match (&self.ended, after.as_ref().or(before.as_ref())) {
            (Err(fault), _) => Some(fault.to_string()),
            (Ok(outcome), _) if outcome.status == Status::Error => Some(outcome.reason.clone()),
            (_, Some(Finding::Broken(why))) => Some(format!(
                "The validator broke: {why}. It must say yes or no on any screen, within --command-timeout"
            )),
            (_, Some(Finding::Lost(why))) => Some(format!("The validator could not be asked: {why}")),
            _ if *before == Some(Finding::Pass) => Some(
                "The validator passes before the run, so it proves nothing. Have it test what the task changes, or add a `reset`".into(),
            ),
            (Ok(outcome), None) if outcome.status == Status::Limit => Some(outcome.reason.clone()),
            _ => None,
        }
    }

    fn may_be_bad_luck(&self) -> bool {
        let Examiner { before, after, .. } = &self.examiner;
        self.ended.as_ref().map_or_else(|fault| !fault.is_limit, |outcome| outcome.status == Status::Error)
            || [before, after].iter().any(|finding| matches!(finding, Some(Finding::Lost(_))))
    }

    fn verdict(&self) -> (Verdict, String) {
        match (self.fault(), &self.examiner.after) {
            (Some(fault), _) => (Verdict::Error, fault),
            (_, Some(Finding::Pass)) => (Verdict::Pass, "The validator passed".into()),
            (_, Some(Finding::Fail(why))) => (Verdict::Fail, format!("The validator failed: {why}")),
            (_, Some(_)) => (Verdict::Unknown, "The task has no validator, and no model is set".into()),
            (_, None) => (Verdict::Fail, "The agent did not begin".into()),
        }
    }
}

fn claim_of(outcome: &Outcome) -> Claim {
    let Outcome { status, reason, answer, steps, model_calls, tokens, .. } = outcome.clone();
    Claim { status, reason, answer, steps, model_calls, tokens }
}
