//! What a task says and no intent holds, until a screen shows where it belongs.

use super::state::Run;
use crate::domain::words::{mentions, stems};
use crate::domain::{
    Element, Intent, IntentId, Kind, Progress, Risk, Step, Target, Text, Value, Verb, lexicon, on_this_page,
};
use crate::language::quotations;
use crate::verify;

const NAMING: &str = "called|named|titled|name|title";

impl Run<'_> {
    /// The intent that is due before the `next`, if the screen has shown one.
    pub fn find_what_was_left_out(&self, next: IntentId) -> Option<Intent> {
        (self.entry_for_the_new_record(next))
            .or_else(|| self.sort_of_the_new_record(next))
            .or_else(|| self.filter_to_apply(next))
            .or_else(|| self.value_passed_over(next))
            .or_else(|| self.value_in_a_remark(next))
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
        let sending = self.about_to_send(next)?;
        let own = || self.plan.intents[..next].iter().filter(|it| it.part == sending.part);
        let is_taken = |word: &str| own().flat_map(Intent::terms).any(|term| term.contains(word));
        on_this_page(&self.steps).flat_map(|step| step.screen.of_kind(Kind::Select)).find_map(|select| {
            let label = select.label.as_deref().filter(|label| self.is_untouched(label))?;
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

    /// "We have agreed on a motto, 'Fair winds'" is background, until the form to be sent has a field Motto.
    fn value_in_a_remark(&self, next: IntentId) -> Option<Intent> {
        self.about_to_send(next)?;
        let screens = || on_this_page(&self.steps).map(|step| &step.screen).chain([&self.view.screen]);
        let labels = || {
            screens()
                .flat_map(|screen| screen.of_kind(Kind::Field))
                .filter_map(|field| field.label.as_deref())
                .filter(|label| self.is_untouched(label))
        };
        self.plan.background.iter().find_map(|remark| {
            let value = quotations(remark).find(|words| !self.plan.uses(words))?;
            let lead = remark.split_once(value)?.0;
            let last_word = lead.split_whitespace().rfind(|word| word.contains(char::is_alphabetic))?;
            let is_new = self.plan.intents[..=next]
                .iter()
                .any(|it| it.target.name.as_deref().is_some_and(|deed| lexicon::same_deed(deed, "add")));
            let label = match mentions(last_word, NAMING) && is_new {
                true => {
                    labels().find(|label| stems(label).len() < 3 && mentions(label, "name|title|subject"))
                }
                false => labels().find(|label| stems(label).iter().all(|stem| stems(lead).contains(stem))),
            }?;
            let value = Some(Value::Given(Text::plain(value)));
            Some(Intent { said: remark.clone(), value, ..Intent::new(Verb::Set, Target::named(label)) })
        })
    }

    /// Until a filter is applied, "all the rows" are also those that it was to leave out.
    fn filter_to_apply(&self, next: IntentId) -> Option<Intent> {
        let choosing = self.steps.last().filter(|step| {
            step.action().is_some_and(|it| it.risk == Risk::Edits)
                && !step.navigated
                && !step.sent
                && !step.screen.is_desktop()
        })?;
        let filter = &self.plan.intents[choosing.action().filter(|it| it.intent + 1 == next)?.intent];
        let following = &self.plan.intents[next];
        let works_on_rows = following.target.every
            || matches!(following.verb, Verb::Read { .. } | Verb::Note | Verb::Open | Verb::Find);
        let applies = |it: &&Element| {
            matches!(it.kind, Kind::Button | Kind::Link)
                && it.words.len() < 3
                && mentions(&it.text, "apply|filter|update")
                && !mentions(&it.text, "add|clear|reset|save")
        };
        let button = self.view.screen.elements.iter().find(applies)?;
        (filter.verb == Verb::Set && mentions(&filter.said, "filter|narrow") && works_on_rows).then(|| {
            Intent {
                said: "apply the filter".into(),
                ..Intent::new(Verb::Click, Target::named(&button.text))
            }
        })
    }

    fn about_to_send(&self, next: IntentId) -> Option<&Intent> {
        let sending = Some(&self.plan.intents[next]).filter(|it| it.progress == Progress::Pending)?;
        let sends = sending.verb == Verb::Submit
            || sending.verb == Verb::Click && verify::stores(sending.target.name.as_deref()?);
        verify::edit_at_stake(&self.plan, &self.steps)
            .filter(|_| sends && !sending.logs_in())
            .map(|_| sending)
    }

    fn is_untouched(&self, label: &str) -> bool {
        !on_this_page(&self.steps).filter_map(Step::aimed_at).any(|it| it.label.as_deref() == Some(label))
    }
}
