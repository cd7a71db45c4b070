//! The loop: see, propose, ground, judge, gate, act, settle, check.

use serde_json::Value as Json;

use super::act::Input;
use super::answer;
use super::diagnosis::Lead;
use super::ending::Ending;
use super::state::Run;
use crate::domain::{Candidate, IntentId, Result, Status, Step};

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
            *answer = answer::so_far(&self.plan, &self.steps);
            match ending {
                // The user's own checks can settle what a model's claim could not.
                Some(ending) if ending.status == Status::Unverified && self.only_checks_remain() => break,
                Some(ending) => return Ok(ending),
                None => {}
            }
        }
        match self.hand_over_at_the_end().await? {
            Some(ending) => Ok(ending),
            None => self.conclude().await,
        }
    }

    /// What the last step saw as it settled is what this one begins with.
    #[tracing::instrument(name = "step", skip_all)]
    async fn step(&mut self, id: IntentId) -> Result<Option<Ending>> {
        self.wait_for_hand_back().await?;
        let (mut step, id) = self.propose_ground_and_judge(id).await?;
        self.trail.lead = Lead::of(&self.plan.intents[id]);
        if self.a_person_intervened() {
            // Nothing of it is on record yet, so the choice is simply made again.
            return Ok(None);
        }
        if let Some(need) = self.need_of_a_person(id, &step) {
            return self.hand_over(step, need).await;
        }
        let refusal = self.pass_the_gate(&mut step).await?;
        let ending = match step.action().cloned() {
            Some(chosen) => self.take(&chosen, &mut step).await?,
            None if refusal.is_some() => refusal,
            None if step.overtaken => self.see_afresh().await.map(|()| None)?,
            None => self.give_up(id, &step),
        };
        self.keep(step, id);
        Ok(ending)
    }

    async fn take(&mut self, chosen: &Candidate, step: &mut Step) -> Result<Option<Ending>> {
        let before = self.view.clone();
        let blocked = match self.act(chosen, step).await? {
            Input::Sent => {
                let settled = self.settle_and_see(chosen, &before).await?;
                self.check_the_effect(chosen, step, &before, settled)?
            }
            Input::Withheld(why) => self.note_as_withheld(step, why).await.map(|()| None)?,
            Input::Refused(why) => Some(self.block(step, why)?),
        };
        if blocked.is_some() {
            return Ok(blocked);
        }
        self.excuse_a_challenge(step)?;
        self.advance(chosen, step)
    }
}
