//! Steps that a task in words leaves unsaid, because any person would take them: saving a change, and saying yes to
//! the very deed that was ordered.

use super::state::Run;
use crate::domain::words::mentions;
use crate::domain::{
    Author, Intent, IntentId, Progress, Purpose, Result, Step, Target, Verb, lexicon, record,
};
use crate::policy;
use crate::surface::DialogKind;
use crate::verify;

const CONFIRMING: &str = "confirm what was ordered";
const SAVING: &str = "save the change";
const OF_AN_OUTCOME: &str = "should|must|ought|needs to|need to|has to|have to|make sure|ensure|until|all the way|before saving|before you save";
const REQUESTING: &str = "order|request|book|reserve|register|enrol|subscribe";
const HOLDING_BACK: &str = "confirm|save|saving|submit|submitting|send|sending|stop|yet|review|ok|yes";

impl Run<'_> {
    /// Adds the implied intent that is due, if there is one.
    pub fn add_what_is_implied(&mut self) -> Result<()> {
        let is_its_own = |step: &&Step| step.acted() && step.purpose() != Some(Purpose::Dismiss);
        let Some(last) = self.steps.iter().rfind(is_its_own).and_then(Step::action) else { return Ok(()) };
        let (done, next) = (&self.plan.intents[last.intent], self.plan.current());
        let is_the_task_s = done.author == Author::Task && self.plan.parts[done.part].is_in_words;
        let is_held_back = self.plan.constraints.iter().any(|rule| mentions(rule, HOLDING_BACK));
        let is_repeated =
            |said: &str| self.plan.intents.iter().skip(last.intent).take(2).any(|it| it.said == said);
        if !is_the_task_s
            || is_held_back
            || self.gate.wariness.is_some()
            || next.is_some_and(|next| next <= last.intent)
        {
            return Ok(());
        }
        let (at, part) = (next.unwrap_or(self.plan.intents.len()), done.part);
        if let Some(setting) = next.and_then(|next| self.find_what_was_left_out(next)) {
            return self.insert(at, Intent { part, ..setting });
        }
        let (verb, said) = match () {
            _ if self.awaits_a_yes(done, next) && !is_repeated(CONFIRMING) => (Verb::Confirm, CONFIRMING),
            _ if next.is_none_or(|next| self.begins_another_job(done, next))
                && self.awaits_saving(done)
                && !is_repeated(SAVING) =>
            {
                (Verb::Submit, SAVING)
            }
            _ => return Ok(()),
        };
        self.insert(at, Intent { said: said.into(), part, ..Intent::new(verb, Target::default()) })?;
        let left_out = self.find_what_was_left_out(at).filter(|_| said == SAVING);
        left_out.map_or(Ok(()), |setting| self.insert(at, Intent { part, ..setting }))
    }

    fn insert(&mut self, at: IntentId, implied: Intent) -> Result<()> {
        self.plan.intents.insert(at, implied);
        self.record_the_plan_from(at)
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
                verify::question_left_open(&self.plan, &self.steps, &self.view.screen)
                    .map(|(_, text)| text.text.as_str())
            }
            None => None,
        };
        let orders = &self.plan.parts[done.part].orders;
        // "Overwrite the old one?" is a new question, which the task has not answered.
        let is_about_the_deed = |question: &str| {
            let deed = done.target.name.as_deref().unwrap_or_default();
            let repeats_it = question
                .split(|mark: char| !mark.is_alphanumeric())
                .any(|word| word.len() > 2 && lexicon::same_deed(deed, word));
            let is_bare = mentions(question, "are you sure") && question.split(' ').count() < 9;
            let is_to_be_finished = self.view.frame.dialog.is_none() && mentions(orders, OF_AN_OUTCOME);
            (repeats_it || is_bare || is_to_be_finished) && policy::asks_for_all_in(orders, question)
        };
        !next.is_some_and(may_answer) && question.is_some_and(is_about_the_deed)
    }

    /// Whether the next sentence turns to another record, so that the form in hand is finished.
    fn begins_another_job(&self, done: &Intent, next: IntentId) -> bool {
        let (next, words) = (&self.plan.intents[next], &self.plan.parts[done.part].words);
        let between = words
            .split_once(&done.said)
            .and_then(|(_, rest)| rest.split_once(&next.said))
            .map(|(between, _)| between);
        let makes_one = next.states_a_deed()
            && lexicon::same_deed(&next.said, "add")
            && !mentions(&next.said, "another|line|row|item|attachment");
        let goes_elsewhere = next.verb == Verb::Search
            || next.verb == Verb::Open
            || next.verb == Verb::Click && next.said.contains('>');
        next.progress == Progress::Pending
            && between.is_some_and(|it| it.contains(['.', '\n']))
            && (makes_one || goes_elsewhere)
    }

    /// "Type Ada into Name" orders the typing alone. "Change Ada's town" and "add a member called Ada" order more.
    fn awaits_saving(&self, done: &Intent) -> bool {
        let own = || self.plan.intents.iter().filter(|intent| intent.part == done.part && !intent.logs_in());
        let is_about_data = mentions(&self.plan.parts[done.part].orders, OF_AN_OUTCOME)
            || own().any(|intent| {
                let asks_for_something =
                    mentions(intent.said.split(' ').next().unwrap_or_default(), REQUESTING);
                intent.states_a_deed()
                    || intent.target.record.is_some() && intent.verb != Verb::Find
                    || asks_for_something
            });
        is_about_data
            && !self.view.screen.is_desktop()
            && verify::unsent_edit(&self.plan, &self.steps).is_some()
            && verify::edit_at_stake(&self.plan, &self.steps).and_then(Step::edited).is_some_and(|input| {
                input.column.is_none()
                    || input.label.is_some()
                    || record::holds_a_row_s_value(input, &done.target)
            })
    }
}
