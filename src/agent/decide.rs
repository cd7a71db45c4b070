//! Choosing a step: the free proposers first, then those that cost, and last the gate.

use super::eye::View;
use super::run::Run;
use super::{Event, manner};
use crate::domain::{Intent, IntentId, Progress, Rect, Result, Ruling, Step, Then, Verb, Verdict, record};
use crate::policy::Attempt;
use crate::propose::Proposer;
use crate::skill::Situation;
use crate::verify::{self, is_trusted};

impl Run<'_> {
    pub fn next_intent(&mut self) -> Result<Option<IntentId>> {
        self.add_what_is_implied()?;
        if self.plan.current().is_none() && verify::stops_short(&self.plan, &self.steps, &self.view.screen) {
            self.change_route(self.plan.intents.len() - 1)?;
        }
        match self.unfinished_route().filter(|_| self.dialog_to_close().is_none()) {
            Some(last) => self.revise(last, &[], false).map(Some),
            None => Ok(self.plan.current().or_else(|| self.dialog_to_close())),
        }
    }

    /// The task's own route has ended short of its outcome, with no commit in doubt, so a model may finish it.
    fn unfinished_route(&self) -> Option<IntentId> {
        let last =
            self.plan.intents.iter().rposition(|intent| self.plan.parts[intent.part].field.is_none())?;
        let extracting =
            self.plan.intents.get(last + 1).is_some_and(|next| next.progress != Progress::Pending);
        let may_go_on = !extracting
            && self.plan.current().is_none_or(|current| current > last)
            && self.agent.large.planner.is_some()
            && self.task.checks.is_empty()
            && self.plan.intents[last].verb != Verb::Goal;
        let unfinished = || {
            self.view.frame.dialog.is_some()
                || verify::stops_short(&self.plan, &self.steps, &self.view.screen)
        };
        (may_go_on && unfinished()).then_some(last)
    }

    /// Also gives the intent that is current afterwards, since a model may have replaced it.
    pub async fn decide(&mut self, mut id: IntentId) -> Result<(Step, IntentId)> {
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

    pub fn situation<'a>(&'a self, id: IntentId, masks: &'a [Rect]) -> Situation<'a> {
        Situation {
            screen: &self.view.screen,
            frame: &self.view.frame,
            masks,
            plan: &self.plan,
            id,
            ledger: &self.ledger,
            steps: &self.steps,
            files: &self.gate.files,
            finder: &self.agent.finder,
            peeks: false,
            since_last_action: self.last_action.elapsed(),
        }
    }

    /// Asks each proposer that is wanted. The first trusted candidate of the last one to have any is chosen.
    #[tracing::instrument(name = "propose", skip_all)]
    async fn poll(&mut self, id: IntentId, proposers: &[&dyn Proposer], begun: Option<Step>) -> Result<Step> {
        let masks = self.eye.masks(&self.view);
        let mut step = begun.unwrap_or_else(|| Step::new(self.steps.len() + 1, self.view.screen.clone()));
        step.location.clone_from(&self.view.frame.location);
        for proposer in proposers {
            if proposer.is_wanted(&self.situation(id, &masks), step.action()) {
                proposer
                    .model()
                    .into_iter()
                    .for_each(|model| (self.report)(Event::Asking { model: model.into() }));
                let situation = self.situation(id, &masks);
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

    /// Records the step with the gate's decision, and takes the choice back unless it is allowed. Gives the refusal.
    pub async fn pass_the_gate(&mut self, step: &mut Step) -> Result<Option<String>> {
        let View { screen, frame } = &self.view;
        let attempt = |candidate| Attempt { candidate, plan: &self.plan, screen, frame, steps: &self.steps };
        let mut ruling = step.action().map(|candidate| self.gate.rule(&attempt(candidate)));
        step.taken.take_if(|_| ruling.as_ref().is_some_and(|ruling| ruling.verdict == Verdict::Deny));
        self.recorder.step(
            step,
            &frame.image,
            &self.eye.masks(&self.view),
            frame.location.as_deref(),
            &frame.windows,
            ruling.as_slice(),
        )?;
        if self.harvests {
            self.recorder.controls(step.number, &self.surface.declared_controls().await?)?;
        }
        if let Some(question) = ruling.take_if(|ruling| ruling.verdict == Verdict::Ask) {
            self.surface.lend().await?;
            let mut answer = self.ask_a_person(&question.reason).await;
            self.surface.take_back().await?;
            self.drop_if_overtaken(step).await?;
            if step.overtaken && answer.verdict == Verdict::Allow {
                answer = Ruling::new(Verdict::Deny, "The screen changed while a person was asked");
                return self.recorder.ruling(step.number, &answer).map(|()| None);
            }
            self.recorder.ruling(step.number, ruling.insert(answer))?;
        } else if commits_in_a_row(step) {
            self.drop_if_overtaken(step).await?;
            if step.overtaken {
                self.recorder
                    .ruling(step.number, &Ruling::new(Verdict::Deny, "The list moved before the click"))?;
            }
        }
        let refusal = ruling.filter(|ruling| ruling.verdict == Verdict::Deny).map(|ruling| ruling.reason);
        step.taken.take_if(|_| refusal.is_some());
        Ok(refusal)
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

/// Through one of many like controls, so that a shift would give the deed to another record.
fn commits_in_a_row(step: &Step) -> bool {
    let is_one_of_many = |control| record::twins(&step.screen, control).count() > 1;
    step.committed() && !step.screen.is_desktop() && step.aimed_at().is_some_and(is_one_of_many)
}
