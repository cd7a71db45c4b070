//! Acting on a control that memory picked. The verifier judges it on the present screen all the same.

use super::offer::{Offers, says_it_commits, settled};
use super::pointed::{self, ON_ITS_WORD, Spot};
use super::{Situation, fold, pager};
use crate::domain::{Candidate, Element, Kind, Purpose, Result, Target, Verb, record};
use crate::ground::{Query, Want};
use crate::verify::is_trusted;

/// A value that is one option among others is found by its name, and a record's control only by its record.
pub fn possible_targets<'a>(situation: &Situation<'a>) -> Vec<&'a Element> {
    let (screen, intent) = (situation.screen, situation.intent());
    // The last one, or the one under a heading, may be another than it was.
    let Target { ordinal: None, side: None, place: None, every: false, .. } = intent.target else {
        return Vec::new();
    };
    if intent.target.name.is_none() {
        return Vec::new();
    }
    let record = intent.target.record.clone().filter(|record| !situation.is_open(record));
    let anchors = record.map(|record| record::mentions(screen, &record));
    let fits = |element: &&Element| {
        let is_an_option =
            intent.verb == Verb::Set && (!element.kind.is_input() || element.kind == Kind::Radio);
        let its_own = anchors.as_ref().is_none_or(|anchors| record::tie(screen, anchors, element).is_some());
        its_own && !is_an_option && !element.state.disabled
    };
    screen.elements.iter().filter(fits).collect()
}

/// With no `known_as`, the name that it had for this very intent, it must answer to the intent's own words.
pub fn act_on<'a>(
    situation: &'a Situation<'a>,
    target: &'a Element,
    known_as: Option<&String>,
) -> Result<Vec<Candidate>> {
    let trust = match known_as {
        None => 0.0,
        Some(name) if name.is_empty() => ON_ITS_WORD,
        Some(name) => situation.judge(&Query::named(Want::of(target.kind), name), target)?.trust,
    };
    let mut offers = Offers::new(situation);
    pointed::offer(&mut offers, Spot { at: target.bounds.centre(), element: Some(target) }, trust)?;
    Ok(offers.into_candidates())
}

/// A click that only leads on. A button may do more than that, whatever an episode says of it.
pub fn go_through(situation: &Situation, door: &Element, purpose: Purpose) -> Result<Option<Candidate>> {
    let harmless = (door.kind.is_text() || door.kind == Kind::Tab) && !says_it_commits(door);
    if !harmless && !fold::is_folded(situation, door) {
        return Ok(None);
    }
    let found = match door.name() {
        "" => settled(door),
        name => situation.judge(&Query::named(Want::Press, name), door)?,
    };
    Ok(Some(Offers::new(situation).click(purpose, found).clone()).filter(is_trusted))
}

pub fn turn_the_page(situation: &Situation) -> Result<Option<Candidate>> {
    let mut offers = Offers::new(situation);
    pager::next_page(&mut offers)?;
    Ok(offers.into_candidates().pop())
}
