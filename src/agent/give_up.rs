//! What follows when nothing on offer is trusted: the intent is excused, or the run ends and says why.

use super::diagnosis::Lead;
use super::ending::Ending;
use super::missing_option::MissingOption;
use super::state::Run;
use crate::domain::{
    Action, Author, Effect, Expect, IntentId, Program, Progress, Purpose, Status, Step, Verb,
};
use crate::verify;

impl Run<'_> {
    pub fn give_up(&mut self, id: IntentId, step: &Step) -> Option<Ending> {
        if let Some(progress) = self.excuse(id) {
            self.plan.intents[id].progress = progress;
            return None;
        }
        let plain = match self.plan.intents[id].verb {
            Verb::Goal => self.unmet_goal(id),
            _ => self.unmet_step(id, step),
        };
        self.loss_of_the_program().or_else(|| self.open_question()).or(Some(plain))
    }

    /// A desktop does not tell what was sent, so there even a click on dead words may have done something.
    fn last_attempt(&self, id: IntentId) -> Option<&Step> {
        let intent = &self.plan.intents[id];
        self.steps.iter().rfind(|step| {
            step.action().is_some_and(|taken| taken.intent == id && taken.purpose == Purpose::Act)
                && (intent.target.name.is_none()
                    || step.screen.is_desktop()
                    || !verify::hit_dead_words(step, intent))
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

    /// A model would have given an ending of its own, so it is a remembered route that has failed.
    fn unmet_goal(&self, id: IntentId) -> Ending {
        let part = self.plan.intents[id].part;
        let in_its_part = |step: &Step| self.plan.intent_behind(step).is_some_and(|it| it.part == part);
        match self.steps.iter().any(in_its_part) {
            true => Ending::new(
                Status::Unverified,
                "The remembered steps were taken, but their outcome did not show as it did before",
            ),
            false => Ending::new(
                Status::Failed,
                "The remembered route does not fit this screen. Pass --model, or --no-memory",
            ),
        }
    }

    fn unmet_step(&mut self, id: IntentId, step: &Step) -> Ending {
        let intent = &self.plan.intents[id];
        let own = self.steps.iter().filter(|step| step.action().is_some_and(|taken| taken.intent == id));
        let way_in = own.clone().next_back().filter(|step| {
            step.action().is_some_and(|taken| matches!(taken.actions[..], [Action::Click { count: 2, .. }]))
        });
        let attempt = self.last_attempt(id).or(way_in);
        let own: Vec<&Step> = own.chain([step]).collect();
        let missing = MissingOption::of(intent, &own);
        let reason =
            match (attempt.and_then(|attempt| attempt.action().zip(attempt.effect.as_ref())), &missing) {
                (Some((taken, Effect::Missing(seen))), _) => {
                    let options: String = missing.iter().map(|it| format!(". {}", it.listing())).collect();
                    format!("For \"{}\", tried to {}, but {seen}{options}", intent.said, taken.summary)
                }
                (_, Some(missing)) => missing.as_a_miss(intent),
                (_, None) => {
                    self.trail.lead = Lead::of_a_miss(intent, &own);
                    self.trail.lead.as_a_miss()
                }
            };
        if let Some(missing) = missing {
            self.trail.lead = missing.lead(intent);
        }
        let reason = match intent.author {
            Author::Memory => format!(
                "{}. That step is from a like task's route. Pass --no-memory to do without it",
                reason.trim_end_matches('.')
            ),
            _ => reason,
        };
        Ending::new(Status::Failed, verify::with_the_message(reason, &self.view.screen))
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
}
