//! Second readings of a task's words, for when a target is not on the page.

use super::run::Run;
use crate::domain::words::mentions;
use crate::domain::{
    Author, Intent, IntentId, Kind, Progress, Purpose, Result, Step, Target, Text, Value, Verb, lexicon,
};
use crate::verify;

const IN_TURN: &str = "then|next|after|afterwards|finally|lastly|once|now|also";

impl Run<'_> {
    /// People often say what they want before they say where it is done. `step` is what would be done for the intent
    /// otherwise. Gives the first intent of the way, if there is one.
    pub fn take_the_way_first(&mut self, id: IntentId, step: &Step) -> Result<Option<IntentId>> {
        let (intents, own) = (&self.plan.intents, &self.plan.intents[id]);
        let part = &self.plan.parts[own.part];
        if !self.is_lost(id, step) || verify::edit_at_stake(&self.plan, &self.steps).is_some() {
            return Ok(None);
        }
        let is_open = |later: &&Intent| later.part == own.part && later.progress == Progress::Pending;
        let start =
            id + 1 + intents[id + 1..].iter().take_while(|it| is_open(it) && is_wanted_there(it)).count();
        let end = start + intents[start..].iter().take_while(|it| is_open(it) && leads_on(it)).count();
        let between = intents[start..end].first().and_then(|first| {
            let (_, rest) = part.words.split_once(&intents[start - 1].said)?;
            Some(rest.split_once(&first.said)?.0)
        });
        let is_an_afterthought = between.is_some_and(|words| {
            words.contains(['.', ';', '(', ':', '?']) && !words.contains('\n') && !mentions(words, IN_TURN)
        });
        if !is_an_afterthought || leads_on(own) && !own.states_a_deed() {
            return Ok(None);
        }
        let mut way: Vec<Intent> = self.plan.intents.drain(start..end).collect();
        way.sort_by_key(opens_a_form);
        let first = self.plan.insert_before(id, way);
        self.recorder.revision(self.steps.len() + 1, first, &self.plan.intents[first..])?;
        Ok(Some(first))
    }

    /// "Mark it as resolved" may mean a box or an option. With no such box on the page, the lists are looked into.
    pub fn try_it_as_an_option(&mut self, id: IntentId, step: &Step) -> Result<Option<IntentId>> {
        let own = &self.plan.intents[id];
        let mut screens =
            self.steps.iter().rev().take_while(|it| !it.navigated).map(|it| &it.screen).chain([&step.screen]);
        let has_lists = screens.any(|screen| screen.of_kind(Kind::Select).next().is_some());
        let is_a_state =
            own.verb == Verb::Check && !own.target.quoted && mentions(&own.said, "mark|marked|make|flag|be");
        let Some(state) =
            own.target.name.clone().filter(|_| is_a_state && has_lists && self.is_lost(id, step))
        else {
            return Ok(None);
        };
        let target = Target { record: own.target.record.clone(), ..Target::default() };
        let value = Some(Value::Given(Text::plain(state)));
        let choosing = Intent { verb: Verb::Set, target, value, progress: Progress::Pending, ..own.clone() };
        self.plan.intents[id].progress = Progress::Dropped;
        self.plan.intents.insert(id + 1, choosing);
        self.recorder.revision(self.steps.len() + 1, id + 1, &self.plan.intents[id + 1..])?;
        Ok(Some(id + 1))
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

fn is_wanted_there(intent: &Intent) -> bool {
    matches!(intent.verb, Verb::Set | Verb::Type | Verb::Check | Verb::Uncheck)
}

fn opens_a_form(intent: &Intent) -> bool {
    let name = intent.target.name.as_deref().unwrap_or_default();
    ["add", "edit"].iter().any(|verb| lexicon::same_deed(name, verb))
}

fn leads_on(intent: &Intent) -> bool {
    let name = intent.target.name.as_deref().unwrap_or_default();
    match intent.verb {
        Verb::Search | Verb::Find | Verb::Open => true,
        Verb::Click => {
            opens_a_form(intent)
                || !verify::stores(name) && !intent.states_a_deed() && !mentions(name, "ok|yes|next|continue")
        }
        _ => false,
    }
}
