//! Second readings of a task's words, and second guesses at their targets.

use super::state::Run;
use crate::domain::words::mentions;
use crate::domain::{
    Author, Candidate, Element, Intent, IntentId, Kind, Progress, Purpose, Result, Step, Target, Text, Value,
    Verb, lexicon, on_this_page,
};
use crate::skill::second_reading;
use crate::verify;

const IN_TURN: &str = "then|next|after|afterwards|finally|lastly|once|now|also";

const MOST_GUESSES: usize = 3;

impl Run<'_> {
    /// `step` is what would be done for the intent as it stands. Gives the intent to go on with, if the plan has changed.
    pub fn reread(&mut self, id: IntentId, step: &Step) -> Result<Option<IntentId>> {
        for way in [Self::take_the_way_first, Self::try_it_as_an_option, Self::guess_again] {
            if let Some(first) = way(self, id, step)? {
                return Ok(Some(first));
            }
        }
        Ok(None)
    }

    pub fn read_it_by_the_labels(&mut self, id: IntentId) -> Result<Option<IntentId>> {
        let Some(reading) = second_reading::by_the_labels(&self.situation(id, &[])) else { return Ok(None) };
        let then = reading.then.map(|then| Intent { progress: Progress::Pending, ..then });
        self.plan.intents.splice(id + 1..id + reading.replaces, then);
        self.put_in_its_place(id, reading.intent).map(Some)
    }

    /// The intent keeps its index, since steps may refer to it.
    fn put_in_its_place(&mut self, id: IntentId, other: Intent) -> Result<IntentId> {
        self.plan.intents[id].progress = Progress::Dropped;
        self.plan.intents.insert(id + 1, Intent { progress: Progress::Pending, ..other });
        self.record_the_plan_from(id + 1)?;
        Ok(id + 1)
    }

    /// A wrong guess that has left the page as it was does not end the search for an input.
    fn guess_again(&mut self, id: IntentId, step: &Step) -> Result<Option<IntentId>> {
        let own = self.plan.intents[id].clone();
        let tries = self.plan.intents[..=id]
            .iter()
            .rev()
            .take_while(|it| it.said == own.said && it.value == own.value);
        let is_free = own.verb == Verb::Set && own.author == Author::Task && !own.logs_in();
        if step.taken.is_some()
            || !is_free
            || tries.count() >= MOST_GUESSES
            || self.view.frame.dialog.is_some()
            || step.screen.is_desktop()
        {
            return Ok(None);
        }
        let touches = |tried: &&Step| {
            tried.action().is_some_and(|it| it.intent == id && it.purpose.touches_the_target())
        };
        let left_no_trace = |tried: &Step| {
            let is_as_it_was = |target: &Element| match step.screen.input_at(target.bounds) {
                _ if !target.kind.is_input() => verify::changed_nothing(tried),
                Some(now) => now.value() == target.value() && !now.kind.is_toggle(),
                None => !target.state.exact,
            };
            let is_a_secret = tried.action().is_some_and(Candidate::types_a_secret);
            let was_harmless =
                tried.aimed_at().is_none_or(|it| second_reading::is_a_guess(&own, it) && is_as_it_was(it));
            was_harmless && !tried.committed() && !tried.navigated && !is_a_secret
        };
        let mut attempts = self.steps.iter().filter(touches).peekable();
        match attempts.peek().is_some() && attempts.all(left_no_trace) && !self.view.frame.native_list_open {
            true => self.put_in_its_place(id, own).map(Some),
            false => Ok(None),
        }
    }

    /// People often say what they want before they say where it is done.
    fn take_the_way_first(&mut self, id: IntentId, step: &Step) -> Result<Option<IntentId>> {
        let (intents, own) = (&self.plan.intents, &self.plan.intents[id]);
        let part = &self.plan.parts[own.part];
        if !self.is_lost(id, step) || verify::edit_at_stake(&self.plan, &self.steps).is_some() {
            return Ok(None);
        }
        let is_open = |later: &&Intent| later.part == own.part && later.progress == Progress::Pending;
        let start = id + 1 + intents[id + 1..].iter().take_while(|it| is_open(it) && it.verb.edits()).count();
        let end = start + intents[start..].iter().take_while(|it| is_open(it) && leads_on(it)).count();
        let between = intents[start..end].first().and_then(|first| {
            let (_, rest) = part.words.split_once(&intents[start - 1].said)?;
            Some(rest.split_once(&first.said)?.0)
        });
        let is_an_afterthought = between.is_some_and(|words| {
            words.contains(['.', ';', '(', ':', '?'])
                && !words.contains('\n')
                && !mentions(&words.replace("from now on", ""), IN_TURN)
        });
        // With its form opened already, Add after the values is what sends them.
        let sends = intents[start..end].first().is_some_and(Intent::makes_a_record)
            && intents[..id].iter().any(Intent::makes_a_record);
        if !is_an_afterthought || sends || leads_on(own) && !own.states_a_deed() {
            return Ok(None);
        }
        let mut way: Vec<Intent> = self.plan.intents.drain(start..end).collect();
        way.sort_by_key(opens_a_form);
        let first = self.plan.insert_before(id, way);
        self.record_the_plan_from(first)?;
        Ok(Some(first))
    }

    /// "Mark it as resolved" may mean a box or an option. With no such box on the page, the lists are looked into.
    fn try_it_as_an_option(&mut self, id: IntentId, step: &Step) -> Result<Option<IntentId>> {
        let own = &self.plan.intents[id];
        let has_lists = on_this_page(&self.steps)
            .map(|it| &it.screen)
            .chain([&step.screen])
            .any(|screen| screen.of_kind(Kind::Select).next().is_some());
        let is_a_state =
            own.verb == Verb::Check && !own.target.quoted && mentions(&own.said, "mark|marked|make|flag|be");
        let Some(state) =
            own.target.name.clone().filter(|_| is_a_state && has_lists && self.is_lost(id, step))
        else {
            return Ok(None);
        };
        let target = Target { record: own.target.record.clone(), ..Target::default() };
        let value = Some(Value::Given(Text::plain(state)));
        self.put_in_its_place(id, Intent { verb: Verb::Set, target, value, ..own.clone() }).map(Some)
    }

    /// Whether an order in the user's words has been sought all over the page, and nowhere else yet.
    fn is_lost(&self, id: IntentId, step: &Step) -> bool {
        let own = &self.plan.intents[id];
        let is_free = own.author == Author::Task
            && self.plan.parts[own.part].is_in_words
            && !own.logs_in()
            && !own.optional;
        let only_looks =
            |purpose| matches!(purpose, Purpose::Scroll { .. } | Purpose::Wait | Purpose::Dismiss);
        let mut taken = self.steps.iter().filter_map(Step::action).filter(|taken| taken.intent == id);
        is_free
            && matches!(step.purpose(), None | Some(Purpose::Wander | Purpose::Unfold))
            && taken.all(|it| {
                only_looks(it.purpose) || it.purpose == Purpose::OpenRecord && own.verb == Verb::Check
            })
    }
}

fn opens_a_form(intent: &Intent) -> bool {
    intent.target.name.as_deref().is_some_and(lexicon::opens_a_form)
}

fn leads_on(intent: &Intent) -> bool {
    let name = intent.target.name.as_deref().unwrap_or_default();
    match intent.verb {
        Verb::Search | Verb::Find | Verb::Open => true,
        Verb::Click => {
            opens_a_form(intent)
                || mentions(name, "edit")
                || !verify::stores(name) && !intent.states_a_deed() && !mentions(name, "ok|yes|next|continue")
        }
        _ => false,
    }
}
