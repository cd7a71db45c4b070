//! The loop: see, propose, judge, gate, act, check.

use std::time::Instant;

use serde_json::Value as Json;

use super::diagnosis::{Lead, Trail};
use super::ending::{self, Ending};
use super::eye::{Eye, View};
use super::{Agent, Event};
use crate::domain::{
    Author, Candidate, Effect, IntentId, Ledger, Plan, Program, Progress, Purpose, Result, Source, Status,
    Step, Then,
};
use crate::policy::Gate;
use crate::propose::Proposer;
use crate::surface::Surface;
use crate::task::Resolved;
use crate::trajectory::Recorder;
use crate::verify;

/// So many of the latest steps keep their whole screens.
const STEPS_IN_FULL: usize = 40;

pub struct Run<'a> {
    pub agent: &'a Agent,
    pub task: Resolved,
    pub plan: Plan,
    pub ledger: Ledger,
    pub steps: Vec<Step>,
    pub free: &'a [&'a dyn Proposer],
    /// The proposers that call a large model, the cheapest first.
    pub paid: &'a [&'a dyn Proposer],
    pub surface: &'a mut dyn Surface,
    pub eye: &'a mut Eye,
    pub view: View,
    pub gate: Gate,
    pub recorder: &'a Recorder,
    pub report: &'a mut (dyn FnMut(Event) + Send),
    pub last_action: Instant,
    /// The part in hand, and the address at which it began, once logged in.
    pub setting_out: Option<(usize, Option<String>)>,
    /// The number of the step at which a person was last asked for.
    pub handed_over_at: Option<usize>,
    /// Whether the controls that a page declares are recorded.
    pub harvests: bool,
    pub dice: Option<fastrand::Rng>,
    pub trail: &'a mut Trail,
}

impl Run<'_> {
    /// `answer` is kept up to date, so that a run cut short still gives what it has read.
    pub async fn finish(mut self, answer: &mut Json) -> Result<Ending> {
        let ending = self.go_through_the_plan(answer).await;
        self.trail.view = Some(self.view);
        ending
    }

    async fn go_through_the_plan(&mut self, answer: &mut Json) -> Result<Ending> {
        while let Some(id) = self.next_intent()? {
            (self.trail.lead, self.trail.view) = (Lead::of(&self.plan.intents[id]), Some(self.view.clone()));
            if let Some(reason) = self.gate.spent(&self.steps) {
                return Ok(Ending::new(Status::Limit, reason));
            }
            let ending = self.step(id).await?;
            *answer = ending::answer(&self.plan, &self.steps);
            match ending {
                // The user's own checks can settle what a model's claim could not.
                Some(ending) if ending.status == Status::Unverified && self.only_checks_remain() => break,
                Some(ending) => return Ok(ending),
                None => {}
            }
        }
        self.wait_for_hand_back().await?;
        while let Some(need) = self.need_at_the_end() {
            let step = Step::new(self.steps.len() + 1, self.view.screen.clone());
            if let Some(ending) = self.hand_over(step, need).await? {
                return Ok(ending);
            }
        }
        self.conclude().await
    }

    #[tracing::instrument(name = "step", skip_all)]
    async fn step(&mut self, id: IntentId) -> Result<Option<Ending>> {
        self.wait_for_hand_back().await?;
        let (mut step, id) = self.decide(id).await?;
        self.trail.lead = Lead::of(&self.plan.intents[id]);
        if self.a_person_intervened() {
            // Nothing of it is on record yet, so the choice is simply made again.
            return Ok(None);
        }
        if let Some(need) = self.need_of_a_person(id, &step) {
            return self.hand_over(step, need).await;
        }
        let altered = self.hold_back_an_altered_form(&mut step);
        let refusal = self.pass_the_gate(&mut step).await?;
        let ending = match (step.action().cloned(), refusal) {
            (Some(chosen), _) => {
                let summary = chosen.summary.clone();
                (self.report)(Event::Step {
                    number: step.number,
                    summary,
                    trust: chosen.trust,
                    recalled: chosen.source == Source::Recall,
                });
                match self.act(&chosen, &mut step).await? {
                    None => self.excuse_a_challenge(&mut step).and_then(|()| self.advance(&chosen, &step))?,
                    blocked => blocked,
                }
            }
            (None, Some(refusal)) => Some(Ending::new(Status::Blocked, refusal)),
            (None, _) if altered.is_some() => altered,
            (None, _) if step.overtaken => {
                self.view = self.eye.look(self.surface, None).await?;
                None
            }
            (None, _) => self.give_up(id, &step).map(|ending| self.loss_of_the_program().unwrap_or(ending)),
        };
        self.steps.push(step);
        let old = self.steps.len().checked_sub(STEPS_IN_FULL + 1).map(|old| &mut self.steps[old]);
        old.filter(|old| old.action().is_none_or(|taken| taken.intent != id))
            .into_iter()
            .for_each(Step::slim);
        Ok(ending)
    }

    /// A program may quit with the task's last step, but not before it.
    fn loss_of_the_program(&self) -> Option<Ending> {
        let is_gone =
            |program: &&Program| self.view.frame.windows.iter().all(|window| !window.program.is(program));
        let name = &self.gate.program.as_ref().filter(is_gone)?.name;
        let reason = format!(
            "{name} has no window any more, and the task is not finished. Check whether a step closed it, or it crashed"
        );
        Some(Ending::new(Status::Failed, reason))
    }

    /// Moves the plan on by what the step showed.
    fn advance(&mut self, chosen: &Candidate, step: &Step) -> Result<Option<Ending>> {
        chosen.fact.iter().cloned().for_each(|fact| self.ledger.note(fact));
        if let Some(Then::End(status, reason)) = chosen.proposal.as_ref().map(|proposal| &proposal.then) {
            return Ok(Some(Ending::new(*status, reason)));
        }
        let reading = chosen.fact.as_ref().zip(step.aimed_at());
        self.trail.doubts.extend(reading.and_then(|(fact, source)| verify::doubt_in(&fact.value, source)));
        self.plan.branch(chosen);
        let has_planner = self.agent.large.planner.is_some();
        let intent = &mut self.plan.intents[chosen.intent];
        intent.progress = match &step.effect {
            // A door that was only tried has refused nothing that the task asked for.
            Some(Effect::Rejected(_)) if chosen.purpose == Purpose::Wander => intent.progress.after(step),
            Some(Effect::Rejected(words)) if !has_planner => {
                return Ok(Some(ending::rejected(intent, words)));
            }
            Some(Effect::Rejected(_)) => Progress::Dropped,
            _ => intent.progress.after(step),
        };
        // Keys go wherever the focus is, so on a desktop nothing may follow a step that is in doubt.
        if let Some(Effect::Missing(seen)) = &step.effect
            && intent.progress == Progress::Unconfirmed
            && step.screen.is_desktop()
            && !has_planner
            && self.task.checks.is_empty()
        {
            return Ok(Some(Ending::new(
                Status::Unverified,
                format!("\"{}\" was carried out, but {seen}", intent.said),
            )));
        }
        // The rest of a model's or an episode's plan counted on this effect.
        if intent.progress == Progress::Dropped
            || intent.progress == Progress::Unconfirmed && intent.author != Author::Task
        {
            self.revise(chosen.intent, &[], false)?;
        }
        Ok(None)
    }
}
