//! Moving through the plan: which intent is next, and what a step has made of its own.

use super::ending::Ending;
use super::state::Run;
use crate::domain::{
    Author, Candidate, Effect, Intent, IntentId, Progress, Purpose, Result, Status, Step, Then, Verb,
};
use crate::surface::DialogKind;
use crate::verify;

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

    /// An alert or a file chooser raised by the last intent is still that intent's to close.
    fn dialog_to_close(&self) -> Option<IntentId> {
        self.view
            .frame
            .dialog
            .as_ref()
            .filter(|dialog| matches!(dialog.kind, DialogKind::Alert | DialogKind::File))?;
        self.plan.intents.len().checked_sub(1)
    }

    /// Moves the plan on by what the step showed.
    pub fn advance(&mut self, chosen: &Candidate, step: &Step) -> Result<Option<Ending>> {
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
                return Ok(Some(Ending::new(
                    Status::Failed,
                    format!("The application refused \"{}\": {words}", intent.said),
                )));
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

    /// Puts the intents in place of the rest of the part of the task that `id` belongs to. Gives the next intent.
    pub fn revise(&mut self, id: IntentId, intents: &[Intent], foreseen: bool) -> Result<IntentId> {
        let next = self.plan.revise(id, intents);
        self.plan.foreseen = foreseen;
        self.record_the_plan_from(next)?;
        Ok(next)
    }

    /// Every change of the plan goes on record, or a resumed run would follow the old one.
    pub fn record_the_plan_from(&self, first: IntentId) -> Result<()> {
        self.recorder.revision(self.steps.len() + 1, first, &self.plan.intents[first..])
    }
}
