//! Choosing a step: the free proposer first, then those that cost, and last the gate.

use super::Event;
use super::run::Run;
use crate::domain::{Intent, IntentId, Result, Ruling, Step, Then, Verb, Verdict};
use crate::policy::Attempt;
use crate::propose::{Follow, Proposer};
use crate::skill::Situation;
use crate::verify::{self, is_trusted};

impl Run<'_> {
    pub fn next_intent(&mut self) -> Result<Option<IntentId>> {
        match self.plan.current().or_else(|| self.dialog_to_close()) {
            None if let Some(last) = self.unfinished_route() => self.revise(last, &[], false).map(Some),
            current => Ok(current),
        }
    }

    /// The task's own route has ended short of its outcome, with no commit in doubt, so a model may finish it.
    fn unfinished_route(&self) -> Option<IntentId> {
        let last =
            self.plan.intents.iter().rposition(|intent| self.plan.parts[intent.part].field.is_none())?;
        let may_go_on = self.agent.large.planner.is_some()
            && self.task.checks.is_empty()
            && self.plan.intents[last].verb != Verb::Goal;
        let unfinished = self.view.frame.dialog.is_some()
            || verify::stops_short(&self.plan, &self.steps, &self.view.screen);
        (may_go_on && unfinished).then_some(last)
    }

    /// Also gives the intent that is current afterwards, since a model may have replaced it.
    pub async fn decide(&mut self, mut id: IntentId) -> Result<(Step, IntentId)> {
        let mut step = self.poll(id, &[&Follow], None).await?;
        if self.look_is_stale(&step).await? {
            step = self.poll(id, &[&Follow], None).await?;
        }
        let free = step.taken;
        if self.excuse(id).is_none() {
            step = self.poll(id, self.paid, Some(step)).await?;
        }
        if let Some(proposal) = step.action().and_then(|chosen| chosen.proposal.clone()) {
            self.ledger.facts.extend(proposal.notes.iter().cloned());
            id = self.revise(id, &proposal.intents, proposal.then == Then::Finish)?;
        }
        if step.taken != free {
            self.drop_if_overtaken(&mut step).await?;
        }
        Ok((step, id))
    }

    /// Asks each proposer that is wanted. The first trusted candidate of the last one to have any is chosen.
    async fn poll(&mut self, id: IntentId, proposers: &[&dyn Proposer], begun: Option<Step>) -> Result<Step> {
        let situation = Situation {
            screen: &self.view.screen,
            frame: &self.view.frame,
            masks: &self.eye.masks(&self.view),
            plan: &self.plan,
            id,
            ledger: &self.ledger,
            steps: &self.steps,
            files: &self.gate.files,
            finder: &self.agent.finder,
            since_last_action: self.last_action.elapsed(),
        };
        let mut step = begun.unwrap_or_else(|| Step::new(self.steps.len() + 1, self.view.screen.clone()));
        for proposer in proposers {
            if proposer.is_wanted(&situation, step.action()) {
                proposer
                    .model()
                    .into_iter()
                    .for_each(|model| (self.report)(Event::Asking { model: model.into() }));
                let offered = proposer.propose(&situation).await?;
                step.taken =
                    offered.iter().position(is_trusted).map(|at| step.candidates.len() + at).or(step.taken);
                step.candidates.extend(offered);
            }
        }
        Ok(step)
    }

    /// Puts the intents in place of the rest of the part of the task that `id` belongs to. Gives the next intent.
    pub fn revise(&mut self, id: IntentId, intents: &[Intent], foreseen: bool) -> Result<IntentId> {
        let next = self.plan.revise(id, intents);
        self.plan.foreseen = foreseen;
        self.recorder.revision(self.steps.len() + 1, next, &self.plan.intents[next..])?;
        Ok(next)
    }

    /// Gives the gate's decisions, and takes the choice back unless the last of them allows it.
    pub async fn pass_the_gate(&mut self, step: &mut Step) -> Result<Vec<Ruling>> {
        let Some(candidate) = step.action() else { return Ok(Vec::new()) };
        let (screen, frame) = (&self.view.screen, &self.view.frame);
        let ruling =
            self.gate.rule(&Attempt { candidate, plan: &self.plan, screen, frame, steps: &self.steps });
        let mut rulings = vec![ruling.clone()];
        if ruling.verdict == Verdict::Ask {
            rulings.push(self.ask_a_person(&ruling.reason).await);
        }
        match rulings[..] {
            [.., Ruling { verdict: Verdict::Deny, .. }] => step.taken = None,
            [_, _] => self.drop_if_overtaken(step).await?,
            _ => {}
        }
        Ok(rulings)
    }

    async fn ask_a_person(&mut self, reason: &str) -> Ruling {
        let Some(ask) = self.agent.options.ask.clone() else {
            let mend = "Run it in a terminal to say yes, or allow it in the task's words or with --policy";
            return Ruling::new(Verdict::Deny, format!("{reason}. {mend}"));
        };
        let (question, (answer, answered)) =
            (self.task.secrets.scrub(reason), tokio::sync::oneshot::channel());
        // The runtime would wait at its end for a blocking task of its own.
        std::thread::spawn(move || answer.send(ask(&question)));
        match answered.await {
            Ok(true) => Ruling::new(Verdict::Allow, "A person said yes"),
            _ => Ruling::new(Verdict::Deny, format!("{reason}. A person said no")),
        }
    }
}
