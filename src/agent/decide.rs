//! Choosing a step: the free proposers first, and then those that cost. Each grounds and scores what it offers.

use super::state::Run;
use super::{Event, manner};
use crate::domain::{IntentId, Result, Step, Then};
use crate::propose::Proposer;
use crate::verify::is_trusted;

impl Run<'_> {
    /// Also gives the intent that is current afterwards, since a model may have replaced it.
    pub async fn propose_ground_and_judge(&mut self, mut id: IntentId) -> Result<(Step, IntentId)> {
        self.note_the_setting_out(id);
        id = self.read_it_by_the_labels(id)?.unwrap_or(id);
        let mut step = self.poll(id, self.free, None).await?;
        if self.look_is_stale(&step).await? {
            step = self.poll(id, self.free, None).await?;
        }
        if let Some(first) = self.reread(id, &step)? {
            id = first;
            step = self.poll(id, self.free, None).await?;
        }
        if step.taken.is_none()
            && self.excuse(id).is_none()
            && let Some(first) = self.change_route(id)?
        {
            id = first;
            step = self.poll(id, self.free, None).await?;
        }
        if let Some(dice) = &mut self.dice {
            step.taken = manner::vary(&step, dice);
        }
        let free = step.taken;
        if self.excuse(id).is_none() && !self.faces_a_wall(id) {
            step = self.poll(id, self.paid, Some(step)).await?;
        }
        if let Some(proposal) = step.action().and_then(|chosen| chosen.proposal.clone()) {
            self.ledger.heed(&proposal);
            id = self.revise(id, &proposal.intents, proposal.then == Then::Finish)?;
        }
        if step.taken != free {
            self.drop_if_overtaken(&mut step).await?;
        }
        Ok((step, id))
    }

    /// Asks each proposer that is wanted. The first trusted candidate of the last one to have any is chosen.
    #[tracing::instrument(name = "propose", skip_all)]
    async fn poll(&mut self, id: IntentId, proposers: &[&dyn Proposer], begun: Option<Step>) -> Result<Step> {
        let masks = self.eye.masks(&self.view);
        let mut step = begun.unwrap_or_else(|| self.new_step());
        step.location.clone_from(&self.view.frame.location);
        for proposer in proposers {
            if proposer.is_wanted(&self.situation(id, &masks), step.action()) {
                if let Some(model) = proposer.model() {
                    (self.report)(Event::Asking { model: model.into() });
                }
                let situation = self.situation(id, &masks);
                let offered = proposer.propose(&situation).await?;
                step.taken =
                    offered.iter().position(is_trusted).map(|at| step.candidates.len() + at).or(step.taken);
                step.candidates.extend(offered);
            }
        }
        Ok(step)
    }
}
