//! The loop: see, propose, judge, gate, act, check.

use std::time::Instant;

use serde_json::Value as Json;

use super::ending::{self, Ending};
use super::eye::{Eye, View};
use super::planning::Job;
use super::{Agent, Event};
use crate::domain::{Candidate, Effect, Expect, IntentId, Ledger, Plan, Progress, Result, Status, Step};
use crate::policy::Gate;
use crate::propose::{Follow, Proposer};
use crate::skill::Situation;
use crate::surface::Surface;
use crate::task::Resolved;
use crate::trajectory::Recorder;
use crate::verify::least_trust;

/// The cheapest first.
const PROPOSERS: [&dyn Proposer; 1] = [&Follow];

pub struct Run<'a> {
    pub agent: &'a Agent,
    pub task: Resolved,
    pub plan: Plan,
    pub ledger: Ledger,
    pub steps: Vec<Step>,
    pub surface: &'a mut dyn Surface,
    pub eye: Eye,
    pub view: View,
    pub gate: Gate,
    pub recorder: &'a Recorder,
    pub report: &'a mut (dyn FnMut(Event) + Send),
    pub last_action: Instant,
    /// An ending met while opening the first page.
    pub false_start: Option<Ending>,
}

impl<'a> Run<'a> {
    pub async fn begin(
        agent: &'a Agent,
        Job { task, plan, .. }: Job,
        surface: &'a mut dyn Surface,
        gate: Gate,
        recorder: &'a Recorder,
        report: &'a mut (dyn FnMut(Event) + Send),
    ) -> Result<Self> {
        let false_start = super::act::open_first_page(surface, &task, &gate).await?;
        let eye = Eye::new(agent.sight.clone(), !agent.options.pixels_only);
        let view = eye.look(surface, None).await?;
        let (ledger, steps, last_action) = (Ledger::default(), Vec::new(), Instant::now());
        Ok(Self {
            agent,
            task,
            plan,
            ledger,
            steps,
            surface,
            eye,
            view,
            gate,
            recorder,
            report,
            last_action,
            false_start,
        })
    }

    /// `answer` is kept up to date, so that a run cut short still gives what it has read.
    pub async fn finish(mut self, answer: &mut Json) -> Result<Ending> {
        if let Some(ending) = self.false_start.take() {
            return Ok(ending);
        }
        while let Some(id) = self.plan.current().or_else(|| self.alert_to_close()) {
            if let Some(reason) = self.gate.spent(&self.steps) {
                return Ok(Ending::new(Status::Limit, reason));
            }
            let ending = self.step(id).await?;
            *answer = ending::answer(&self.plan, &self.steps);
            if let Some(ending) = ending {
                return Ok(ending);
            }
        }
        self.conclude().await
    }

    async fn step(&mut self, id: IntentId) -> Result<Option<Ending>> {
        let mut step = self.decide(id).await?;
        if self.look_is_stale(&step).await? {
            step = self.decide(id).await?;
        }
        let refusal = step.action().and_then(|chosen| self.gate.refusal(chosen, &self.steps));
        step.taken = step.taken.filter(|_| refusal.is_none());
        let View { frame, .. } = &self.view;
        self.recorder.step(
            &step,
            &frame.image,
            &self.eye.masks(&self.view),
            frame.location.as_deref(),
            refusal.as_slice(),
        )?;
        let ending = match (step.action().cloned(), refusal) {
            (Some(chosen), _) => {
                (self.report)(Event::Step {
                    number: step.number,
                    summary: chosen.summary.clone(),
                    trust: chosen.trust,
                });
                let blocked = self.act(&chosen, &mut step).await?;
                blocked.or(self.advance(&chosen, &step))
            }
            (None, Some(refusal)) => Some(Ending::new(Status::Blocked, refusal)),
            (None, None) => self.give_up(id, &step),
        };
        self.steps.push(step);
        Ok(ending)
    }

    /// Asks the proposers in turn, until one offers a candidate that the verifier trusts.
    async fn decide(&mut self, id: IntentId) -> Result<Step> {
        let situation = Situation {
            screen: &self.view.screen,
            frame: &self.view.frame,
            plan: &self.plan,
            id,
            ledger: &self.ledger,
            steps: &self.steps,
            finder: &self.agent.finder,
            since_last_action: self.last_action.elapsed(),
        };
        let (mut candidates, mut taken) = (Vec::<Candidate>::new(), None);
        for proposer in PROPOSERS {
            if taken.is_none() {
                candidates.extend(proposer.propose(&situation).await?);
                taken =
                    candidates.iter().position(|candidate| candidate.trust >= least_trust(candidate.risk));
            }
        }
        let (number, screen) = (self.steps.len() + 1, self.view.screen.clone());
        Ok(Step { number, screen, candidates, taken, effect: None, sent: false, navigated: false })
    }

    /// Moves the plan on by what the step showed.
    fn advance(&mut self, chosen: &Candidate, step: &Step) -> Option<Ending> {
        self.ledger.facts.extend(chosen.fact.clone());
        let intent = &mut self.plan.intents[chosen.intent];
        intent.progress = match &step.effect {
            Some(Effect::Rejected(words)) => return Some(ending::rejected(intent, words)),
            _ if !matches!(intent.progress, Progress::Pending | Progress::Started) => intent.progress,
            Some(Effect::Seen(_)) if chosen.completes => Progress::Met,
            // What may have committed is never tried again.
            _ if chosen.completes && step.committed() && chosen.expect == Expect::Change => {
                Progress::Unconfirmed
            }
            _ => Progress::Started,
        };
        None
    }
}
