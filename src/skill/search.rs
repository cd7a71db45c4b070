//! Putting words into a search box.

use super::offer::{Offers, best, settled, trusted};
use super::{Situation, explore, field, place};
use crate::domain::words::mentions;
use crate::domain::{
    Action, Element, Key, Kind, Purpose, Result, Risk, Screen, Target, Text, Verb, least_trust,
};
use crate::ground::{Query, Want};
use crate::verify::Found;

pub fn search(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let Some(words) = situation.value() else { return Ok(()) };
    place::visit(offers)?;
    if offers.suffice() || situation.has_tried(Purpose::Act) {
        return Ok(());
    }
    // With a button or more criteria to come, this is one field of a form.
    let more_follows = situation.next_intent().is_some_and(|next| {
        let presses_search = next.target.name.as_deref().is_some_and(|name| mentions(name, "search|go|find"));
        next.verb == Verb::Click && presses_search
            || matches!(next.verb, Verb::Press(_))
            || situation.screen.is_dialog()
    });
    if more_follows {
        boxes(situation, true)?.into_iter().for_each(|found| field::enter(offers, found, &words));
    } else {
        boxes(situation, true)?.into_iter().for_each(|found| send(offers, Purpose::Act, found, &words));
    }
    if !offers.suffice() {
        unfold_the_box(offers);
    }
    explore::explore(offers)
}

/// A search box may be folded into its magnifier.
fn unfold_the_box(offers: &mut Offers) {
    let situation = offers.situation;
    let magnifier =
        situation.screen.elements.iter().find(|it| !it.kind.is_input() && it.shows_icon("search"));
    if let Some(icon) = magnifier.filter(|_| !situation.has_tried(Purpose::Unfold)) {
        offers.click(Purpose::Unfold, settled(icon));
    }
}

/// Searches unasked. A box that other pages had too searches the whole site, and is used only if `anywhere` will do.
pub fn for_a_record(offers: &mut Offers, name: &str, anywhere: bool) -> Result<()> {
    let situation = offers.situation;
    let is_on_every_page = |search_box: &Element| {
        let mut left = situation.steps.iter().filter(|step| {
            step.navigated && step.edited().is_none() && step.purpose() != Some(Purpose::Search)
        });
        left.any(|step| {
            step.screen.of_kind(Kind::Field).any(|old| old.bounds.overlap(search_box.bounds) > 0.6)
        })
    };
    let may_be_used = |found: &Found| {
        (anywhere || !is_on_every_page(found.element)) && !is_part_of_a_form(situation.screen, found.element)
    };
    for found in boxes(situation, false)?.into_iter().filter(may_be_used) {
        send(offers, Purpose::Search, found, &Text::plain(name));
    }
    Ok(())
}

/// Enter in one of a column of labelled inputs may save them all.
fn is_part_of_a_form(screen: &Screen, field: &Element) -> bool {
    let is_its_fellow = |input: &&Element| {
        let in_line =
            (input.bounds.left - field.bounds.left).abs() < 6.0 && input.bounds.gap(field.bounds) < 160.0;
        input.id != field.id
            && input.kind.is_input()
            && input.label.is_some()
            && input.column.is_none() == field.column.is_none()
            && in_line
    };
    !field.state.hint && field.label.is_some() && screen.elements.iter().filter(is_its_fellow).count() > 1
}

pub fn send(offers: &mut Offers, purpose: Purpose, search_box: Found, words: &Text) {
    let mut actions = field::typing_over(offers.situation, search_box.element, words);
    actions.push(Action::press(Key::Enter));
    offers.aimed(purpose, &format!("search for \"{words}\" in"), search_box, actions);
}

/// The likeliest search boxes. If the task `asked` to search, its own name for the box counts, and so does a lone, unlabelled field.
fn boxes<'a>(situation: &Situation<'a>, asked: bool) -> Result<Vec<Found<'a>>> {
    let target = &situation.intent().target;
    let fields: Vec<&Element> = situation.screen.of_kind(Kind::Field).collect();
    let marked: Vec<&Element> =
        fields.iter().copied().filter(|field| field::searches(situation.screen, field)).collect();
    let attempts = [
        target.name.clone().filter(|_| asked).map(|name| (Target::named(name), &fields)),
        Some((Target { side: target.side, ..Target::named("search") }, &marked)),
        (marked.len() == 1).then_some((Target::default(), &marked)),
        (asked && matches!(fields[..], [only] if only.label.is_none()))
            .then_some((Target::default(), &fields)),
    ];
    let mut doubtful = Vec::new();
    for (target, among) in attempts.into_iter().flatten() {
        let found = situation.find_among(&Query::new(Want::Enter, target), among)?;
        if trusted(&found, Risk::Edits).is_some() {
            return Ok(best(found).collect());
        }
        doubtful.extend(found.first().filter(|first| first.trust < least_trust(Risk::None)));
    }
    Ok(doubtful)
}
