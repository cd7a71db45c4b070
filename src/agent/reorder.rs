//! People often say what they want before they say where it is done. Where a target is not on the page, the way that the
//! next sentences give is taken first.

use super::run::Run;
use crate::domain::words::mentions;
use crate::domain::{Author, Intent, IntentId, Progress, Purpose, Result, Step, Verb, lexicon};
use crate::verify;

const IN_TURN: &str = "then|next|after|afterwards|finally|lastly|once|now|also";

impl Run<'_> {
    /// `step` is what would be done for the intent otherwise. Gives the first intent of the way, if there is one.
    pub fn take_the_way_first(&mut self, id: IntentId, step: &Step) -> Result<Option<IntentId>> {
        let (intents, own) = (&self.plan.intents, &self.plan.intents[id]);
        let is_lost = matches!(step.purpose(), None | Some(Purpose::Wander | Purpose::Unfold));
        let has_only_looked = (self.steps.iter().filter_map(Step::action)).all(|taken| {
            taken.intent != id || matches!(taken.purpose, Purpose::Scroll { .. } | Purpose::Wait)
        });
        let part = &self.plan.parts[own.part];
        let is_free = own.author == Author::Task && part.is_in_words && !own.logs_in() && !own.optional;
        if !(is_lost && has_only_looked && is_free)
            || verify::edit_at_stake(&self.plan, &self.steps).is_some()
        {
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
