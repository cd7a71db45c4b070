//! Orders that the screen shows to be met already: going where the run is, or opening a form that is open.

use super::compare::has_all_of;
use super::offer::{Offers, trusted};
use super::{Situation, by_words, caption, field};
use crate::domain::words::mentions;
use crate::domain::{Intent, Kind, Purpose, Result, Risk, Verb, lexicon};
use crate::ground::{Query, Want};
use crate::verify;

/// Whether the next intent's target is on this screen.
fn next_is_at_hand(situation: &Situation) -> Result<bool> {
    if situation.next_intent().is_none() || situation.peeks {
        return Ok(false);
    }
    let ahead = Situation { id: situation.id + 1, peeks: true, ..*situation };
    let mut offers = Offers::new(&ahead);
    by_words(&mut offers)?;
    Ok(offers.reach_the_target(0.55))
}

/// Whether the form for the next value shows down to its button.
pub fn whole_form_is_at_hand(situation: &Situation) -> bool {
    let last = situation.screen.elements.iter().rfind(|it| it.kind.is_input());
    let has_ended = last
        .is_some_and(|last| situation.screen.of_kind(Kind::Button).any(|it| it.bounds.top > last.bounds.top));
    let is_the_first = situation.earlier_intents().all(Intent::logs_in);
    let has_its_input = |name: &str| caption::names_an_input(situation.screen, name);
    is_the_first
        && has_ended
        && values_after(situation).iter().filter_map(|it| it.target.name.as_deref()).any(has_its_input)
}

fn values_after<'a>(situation: &Situation<'a>) -> &'a [Intent] {
    let later = situation.later_intents();
    &later[..later.iter().take_while(|next| next.verb.fills()).count()]
}

/// "Book a room for two nights" may be said at the form itself, whose button must then wait for the values.
pub fn form_is_open(situation: &Situation) -> Result<bool> {
    let (intent, screen, values) = (situation.intent(), situation.screen, values_after(situation));
    if !intent.states_a_deed() || values.is_empty() || intent.target.record.is_some() {
        return Ok(false);
    }
    let fields = || {
        screen.of_kind(Kind::Field).filter(|it| !field::searches(screen, it) && !mentions(&it.text, "filter"))
    };
    let opener = trusted(&situation.find(&Query::new(Want::Press, intent.target.clone()))?, Risk::Commits);
    let ends_the_form = opener.is_none_or(|opener| {
        opener.element.state.heading
            || opener.element.kind == Kind::Button
                && fields().any(|input| input.bounds.top < opener.element.bounds.bottom)
    });
    let given = values.iter().filter(|value| value.verb == Verb::Set).count();
    let has_room = 2 * screen
        .elements
        .iter()
        .filter(|it| it.kind.is_input() && it.column.is_none() || it.label.is_some() && !it.kind.is_toggle())
        .count()
        >= given;
    // Values with no names cannot be looked for, but they can be counted.
    let fits_by_count = opener.is_none()
        && given > 1
        && fields().count() == given
        && values.iter().all(|it| it.target.name.is_none());
    Ok(ends_the_form
        && has_room
        && fields().next().is_some()
        && (fits_by_count || next_is_at_hand(situation)?))
}

/// A place that is described and not named, or that a heading names, needs no click if the next target is here.
pub fn already_there(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let (intent, target) = (situation.intent(), &situation.intent().target);
    let name = target.name.as_deref().or(target.noun.as_deref()).unwrap_or_default();
    let only_leads = matches!(intent.verb, Verb::Click | Verb::Find | Verb::Open)
        && situation.is_in_words()
        && target.record.is_none()
        && !target.quoted
        && !situation.has_tried(Purpose::Wander)
        && !mentions(&intent.said, "click|press|hit|tap|choose|select|pick")
        && (intent.verb != Verb::Click
            || mentions(&intent.said, "go|open|in|on|under|from|head|back|return|switch|look|see|read"))
        && !name.contains(char::is_numeric)
        && !lexicon::names_a_change(name)
        && !verify::stores(name);
    let heads_the_page = situation
        .screen
        .elements
        .iter()
        .any(|text| (text.state.heading || text.state.checked) && has_all_of(&text.text, name));
    let next_commits = situation.next_intent().is_some_and(|next| {
        matches!(next.verb, Verb::Submit | Verb::Confirm)
            || next.states_a_deed() && next.target.record.is_none() && !heads_the_page
    });
    if only_leads
        && !next_commits
        && (heads_the_page || !name.contains(char::is_uppercase))
        && next_is_at_hand(situation)?
    {
        offers.met("it is there already");
    }
    Ok(())
}
