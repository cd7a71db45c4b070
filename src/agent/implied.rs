//! Steps that a task in words leaves unsaid, because any person would take them: saving a change, and saying yes to
//! the very deed that was ordered.

use super::run::Run;
use crate::domain::words::{mentions, stems};
use crate::domain::{
    Author, Intent, IntentId, Kind, Progress, Purpose, Result, Step, Target, Text, Value, Verb, lexicon,
    on_this_page,
};
use crate::policy;
use crate::surface::DialogKind;
use crate::verify;

const CONFIRMING: &str = "confirm what was ordered";
const SAVING: &str = "save the change";
const OF_AN_OUTCOME: &str =
    "should|must|ought|needs to|need to|has to|have to|make sure|ensure|until|all the way";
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
        if let Some(setting) = next.and_then(|next| {
            self.entry_for_the_new_record(next)
                .or_else(|| self.sort_of_the_new_record(next))
                .or_else(|| self.value_passed_over(next))
        }) {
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
        self.insert(at, Intent { said: said.into(), part, ..Intent::new(verb, Target::default()) })
    }

    fn insert(&mut self, at: IntentId, implied: Intent) -> Result<()> {
        self.plan.intents.insert(at, implied);
        self.recorder.revision(self.steps.len() + 1, at, &self.plan.intents[at..])
    }

    /// A plus may only open a menu of all that can be made.
    fn entry_for_the_new_record(&self, next: IntentId) -> Option<Intent> {
        let opening = self.steps.last().filter(|step| !step.navigated && !step.sent && step.took_effect())?;
        let deed = &self.plan.intents[opening.action().filter(|it| it.intent + 1 == next)?.intent];

        let fresh = self.view.screen.new_since(&opening.screen);
        let entries = || fresh.iter().filter(|it| it.words.len() > 1 && lexicon::same_deed(&it.text, "add"));
        let is_a_menu = entries().count() > 1 && !fresh.iter().any(|it| it.kind == Kind::Field);
        let following = &self.plan.intents[next];
        let said = stems(&format!("{} {}", deed.said, following.said));
        let mut meant = entries().filter(|it| stems(&it.text).iter().skip(1).all(|stem| said.contains(stem)));
        let entry = meant.next().filter(|_| meant.next().is_none() && is_a_menu && following.verb.fills())?;
        deed.makes_a_record().then(|| Intent {
            said: deed.said.clone(),
            ..Intent::new(Verb::Click, Target::named(&entry.text))
        })
    }

    /// "Add an Urgent ticket" opens the form for any ticket, which then has a list with that value.
    fn sort_of_the_new_record(&self, next: IntentId) -> Option<Intent> {
        let deed = self.plan.intents[..next].last().filter(|it| it.states_a_deed())?;
        let opening =
            self.steps.last().filter(|step| step.action().is_some_and(|it| it.intent + 1 == next))?;
        let words: Vec<&str> = deed.target.name.as_deref()?.split(' ').collect();
        let [_, sort, thing] = words[..] else { return None };
        let is_unmet = !opening.aimed_at()?.text.to_lowercase().contains(&sort.to_lowercase())
            && self.view.screen.of_kind(Kind::Select).next().is_some()
            && !self.view.screen.elements.iter().any(|it| it.state.heading && it.span_of(sort).is_some());
        let is_a_value = sort.starts_with(char::is_uppercase) && thing.starts_with(char::is_lowercase);
        let value = Some(Value::Given(Text::plain(sort)));
        (is_unmet && is_a_value && self.plan.intents[next].verb == Verb::Set).then(|| Intent {
            said: format!("{sort} {thing}"),
            value,
            ..Intent::new(Verb::Set, Target::default())
        })
    }

    /// A value that the tagger missed may stand right before its label, as in "a new boat in the North basin". The form
    /// tells, just before it is sent.
    fn value_passed_over(&self, next: IntentId) -> Option<Intent> {
        let sending = Some(&self.plan.intents[next]).filter(|it| it.progress == Progress::Pending)?;
        let sends = sending.verb == Verb::Submit
            || sending.verb == Verb::Click && verify::stores(sending.target.name.as_deref()?);
        verify::edit_at_stake(&self.plan, &self.steps).filter(|_| sends && !sending.logs_in())?;
        let is_untouched = |label: &str| {
            !on_this_page(&self.steps).filter_map(Step::aimed_at).any(|it| it.label.as_deref() == Some(label))
        };
        let own = || self.plan.intents[..next].iter().filter(|it| it.part == sending.part);
        let is_taken = |word: &str| own().any(|it| format!("{:?} {:?}", it.value, it.target).contains(word));
        on_this_page(&self.steps).flat_map(|step| step.screen.of_kind(Kind::Select)).find_map(|select| {
            let label = select.label.as_deref().filter(|label| is_untouched(label))?;
            let is_its_value = |pair: &&[&str]| {
                pair[0].starts_with(char::is_uppercase)
                    && stems(pair[1]) == stems(label)
                    && pair[1].starts_with(char::is_lowercase)
                    && !is_taken(pair[0])
            };
            own().filter(|it| it.verb == Verb::Click).find_map(|deed| {
                let words: Vec<&str> = deed.said.split(' ').skip(1).collect();
                let pair = words.windows(2).find(is_its_value)?;
                let value = Some(Value::Given(Text::plain(pair[0])));
                Some(Intent { said: pair.join(" "), value, ..Intent::new(Verb::Set, Target::named(label)) })
            })
        })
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
            && verify::edit_at_stake(&self.plan, &self.steps)
                .and_then(Step::edited)
                .is_some_and(|input| input.column.is_none() || input.label.is_some())
    }
}
