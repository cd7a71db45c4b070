//! Steps that a task in words leaves unsaid, because any person would take them: saving a change, and saying yes to
//! the very deed that was ordered.

use super::run::Run;
use crate::domain::words::mentions;
use crate::domain::{Author, Intent, IntentId, Progress, Purpose, Result, Step, Target, Verb};
use crate::policy;
use crate::surface::DialogKind;
use crate::verify;

const CONFIRMING: &str = "confirm what was ordered";
const SAVING: &str = "save the change";
const OF_AN_OUTCOME: &str =
    "should|must|ought|needs to|need to|has to|have to|make sure|ensure|until|all the way";
const HOLDING_BACK: &str = "confirm|save|saving|submit|submitting|send|sending|stop|yet|review|ok|yes";

impl Run<'_> {
    /// Adds the implied intent that is due, if there is one.
    pub fn add_what_is_implied(&mut self) -> Result<()> {
        let is_its_own = |step: &&Step| step.acted() && step.purpose() != Some(Purpose::Dismiss);
        let Some(last) = self.steps.iter().rfind(is_its_own).and_then(Step::action) else { return Ok(()) };
        let (done, next) = (&self.plan.intents[last.intent], self.plan.current());
        let is_the_task_s = done.author == Author::Task && self.plan.parts[done.part].is_in_words;
        let is_held_back = self.plan.constraints.iter().any(|rule| mentions(rule, HOLDING_BACK));
        let is_repeated = |said: &str| self.plan.intents.iter().skip(last.intent).any(|it| it.said == said);
        if !is_the_task_s
            || is_held_back
            || self.gate.wariness.is_some()
            || next.is_some_and(|next| next <= last.intent)
        {
            return Ok(());
        }
        let (verb, said) = match () {
            _ if self.awaits_a_yes(done, next) && !is_repeated(CONFIRMING) => (Verb::Confirm, CONFIRMING),
            _ if next.is_none() && self.awaits_saving(done) && !is_repeated(SAVING) => (Verb::Submit, SAVING),
            _ => return Ok(()),
        };
        let at = next.unwrap_or(self.plan.intents.len());
        let implied = Intent { said: said.into(), part: done.part, ..Intent::new(verb, Target::default()) };
        self.plan.intents.insert(at, implied);
        self.recorder.revision(self.steps.len() + 1, at, &self.plan.intents[at..])
    }

    fn awaits_a_yes(&self, done: &Intent, next: Option<IntentId>) -> bool {
        let next = next.map(|next| &self.plan.intents[next]);
        let may_answer = |next: &Intent| {
            next.progress != Progress::Pending
                || matches!(next.verb, Verb::Confirm | Verb::Dismiss | Verb::Submit | Verb::Goal)
                || next.target.name.as_deref().is_some_and(|name| mentions(name, "ok|yes|confirm|cancel|no"))
        };
        let question = match &self.view.frame.dialog {
            Some(dialog) => (dialog.kind == DialogKind::Confirm).then_some(dialog.message.as_str()),
            // A question on the page may be the next intent's to answer, in any words.
            None if next.is_none() && !self.view.screen.is_desktop() => {
                verify::question_left_open(&self.steps, &self.view.screen).map(|(_, text)| text.text.as_str())
            }
            None => None,
        };
        let is_about_the_deed =
            |question: &str| policy::asks_for_all_in(&self.plan.parts[done.part].orders, question);
        !next.is_some_and(may_answer) && question.is_some_and(is_about_the_deed)
    }

    /// "Type Ada into Name" orders the typing alone. "Change Ada's town" and "add a member called Ada" order more.
    fn awaits_saving(&self, done: &Intent) -> bool {
        let own = || self.plan.intents.iter().filter(|intent| intent.part == done.part && !intent.logs_in());
        let is_about_data = mentions(&self.plan.parts[done.part].orders, OF_AN_OUTCOME)
            || own().any(|intent| {
                intent.states_a_deed() || intent.target.record.is_some() && intent.verb != Verb::Find
            });
        is_about_data
            && !self.view.screen.is_desktop()
            && verify::unsent_edit(&self.plan, &self.steps).is_some()
            && verify::edit_at_stake(&self.plan, &self.steps)
                .and_then(Step::edited)
                .is_some_and(|input| input.column.is_none() || input.label.is_some())
    }
}
