//! A part may have two routes: that of its own words, and a remembered one. Where the first fails and has stored nothing,
//! the run goes back and takes the other.

use super::state::Run;
use crate::domain::{Author, Intent, IntentId, Progress, Result, Step, Target, Verb};
use crate::verify;

impl Run<'_> {
    pub fn note_the_setting_out(&mut self, id: IntentId) {
        let intent = &self.plan.intents[id];
        let is_noted = self.setting_out.as_ref().is_some_and(|(part, _)| *part == intent.part);
        if intent.logs_in() {
            self.setting_out = None;
        } else if !is_noted {
            self.setting_out = Some((intent.part, self.view.frame.location.clone()));
        }
    }

    /// Gives the other route's first intent, if it may be taken.
    pub fn change_route(&mut self, id: IntentId) -> Result<Option<IntentId>> {
        let part = self.plan.intents[id].part;
        let mut other = std::mem::take(&mut self.plan.parts[part].set_aside);
        let of_the_part = self
            .steps
            .iter()
            .filter(|step| step.acted() && self.plan.intent_behind(step).is_some_and(|it| it.part == part));
        let (log_in, taken): (Vec<&Step>, Vec<&Step>) =
            of_the_part.partition(|step| self.plan.intent_behind(step).is_some_and(Intent::logs_in));
        let by_a_model =
            self.plan.intents.iter().any(|intent| intent.part == part && intent.author == Author::Model);
        if other.is_empty()
            || by_a_model
            || self.view.frame.dialog.is_some()
            || taken.iter().any(|step| may_have_changed(step))
        {
            return Ok(None);
        }
        if log_in.iter().any(|step| step.committed()) {
            other.retain(|intent| !intent.logs_in());
        }
        if !taken.is_empty() {
            let start =
                self.setting_out.clone().filter(|(begun, _)| *begun == part).and_then(|(_, address)| address);
            let Some(url) = start.filter(|url| !self.gate.on_desktop && self.task.secrets.scrub(url) == *url)
            else {
                return Ok(None);
            };
            let (said, author) = ("go back to where the task began".into(), self.plan.intents[id].author);
            other.insert(0, Intent { said, author, ..Intent::new(Verb::Visit { url }, Target::default()) });
        }
        let begun = |intent: &Intent| intent.progress != Progress::Pending;
        let first = id + usize::from(begun(&self.plan.intents[id]));
        let end =
            self.plan.intents.iter().rposition(|intent| intent.part == part).map_or(first, |last| last + 1);
        let given_up = self.plan.intents[..first]
            .iter_mut()
            .filter(|it| it.part == part && it.progress != Progress::Met);
        given_up.for_each(|intent| intent.progress = Progress::Dropped);
        self.plan.intents.splice(first..end, other.into_iter().map(|intent| Intent { part, ..intent }));
        self.plan.parts[part].known = false;
        self.record_the_plan_from(first)?;
        Ok(Some(first))
    }
}

/// A search or a filter is sent by a button too, but it only leads to another address.
fn may_have_changed(step: &Step) -> bool {
    let by_its_name = step.aimed_at().is_some_and(|it| !it.kind.is_input() && verify::stores(it.name()));
    step.sent || by_its_name || verify::was_announced(step) || step.committed() && !step.navigated
}
