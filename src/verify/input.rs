//! Whether an input took the value or the state that it was given.

use super::{Aftermath, reads_as};
use crate::domain::words::same_name;
use crate::domain::{Candidate, Effect, Element, Kind, Rect, Secrets, Text};

pub const READS_BACK: &str = "it reads back as entered";
pub const SHOWS: &str = "it shows as entered";
pub const MARKED: &str = "it is marked as chosen";
const GONE: &str = "it no longer shows";

pub fn typed(candidate: &Candidate, at: Rect, value: &Text, seen: &Aftermath, secrets: &Secrets) -> Effect {
    // Only a choice or Enter loads a page for its value. A click that does so has missed its field.
    let was_only_typed = candidate.actions.last().is_some_and(|last| last.typed().is_some());
    match read_back(at, &secrets.reveal(value).unwrap_or_default(), !was_only_typed, seen) {
        // A secret that is cut short or misread would pass the scrubbing.
        Effect::Missing(_) if value.has_secret() => {
            Effect::Missing("it does not read back as entered".into())
        }
        effect => effect,
    }
}

fn read_back(at: Rect, wanted: &str, may_load: bool, seen: &Aftermath) -> Effect {
    let fresh = seen.fresh();
    if let Some(offer) = suggestion(&fresh, at, wanted) {
        return Effect::Missing(format!("the suggestion \"{}\" is on offer", offer.text));
    }
    let input = seen.after.input_at(at);
    let boxes = input.and_then(|first| seen.after.split_field(first));
    let over = |element: &&Element| element.bounds.share_inside(at.grown(4.0, 4.0)) > 0.6;
    let mut shown = input.into_iter().chain(seen.after.elements.iter().filter(over));
    if boxes.is_some_and(|boxes| boxes.iter().map(|one| one.value()).collect::<String>() == wanted)
        || shown.any(|element| reads_as(element, wanted))
        || seen.selection.is_some_and(|said| same_name(said, wanted))
    {
        return Effect::Seen(READS_BACK.into());
    }
    if may_load && seen.activity.navigated && seen.after.shows(wanted) {
        return Effect::Seen("a new page shows the value".into());
    }
    let heads_a_new_row = |text: &Element| {
        same_name(&text.text, wanted)
            && text.bounds.gap(at) > 0.0
            && fresh.iter().any(|new| new.kind.is_input() && new.row == text.row)
    };
    match input {
        // A list that adds a row for the option chosen goes back to its prompt.
        Some(select) if select.kind == Kind::Select && seen.after.elements.iter().any(heads_a_new_row) => {
            Effect::Seen("a row was added for it".into())
        }
        Some(input) => Effect::Missing(format!("it reads \"{}\"", input.value())),
        None if fresh.iter().any(|text| text.bounds.level_with(at) && reads_as(text, wanted)) => {
            Effect::Seen(SHOWS.into())
        }
        None => Effect::Missing(GONE.into()),
    }
}

/// The entry, in a list that dropped from the input at `at`, that spells the value.
pub fn suggestion<'a>(fresh: &[&'a Element], at: Rect, wanted: &str) -> Option<&'a Element> {
    fresh.iter().copied().find(|entry| {
        let hangs = entry.bounds.intersection(at).width() > 0.0 && entry.bounds.gap(at) < 320.0;
        !entry.kind.is_input()
            && hangs
            && !at.contains(entry.bounds.centre())
            && same_name(&entry.text, wanted)
    })
}

pub fn toggled(at: Rect, wanted: bool, seen: &Aftermath) -> Effect {
    let (old, new) = (seen.before.input_at(at), seen.after.input_at(at));
    let is_the_same = old.zip(new).is_some_and(|(old, new)| old.name() == new.name());
    // A marked one in its ring of focus can pass for an icon, and a radio button has only one way to change.
    let is_still_there = || {
        seen.after.under(at.centre()).is_some_and(|it| it.kind == Kind::Icon)
            || old.is_some_and(|old| old.kind == Kind::Radio && seen.after.shows(old.name()))
    };
    // A small dot is too little of the whole to be noticed.
    let has_a_dot = || {
        old.is_some_and(|old| old.kind == Kind::Radio)
            && (seen.restyled)(at.grown(-0.25 * at.width(), -0.25 * at.height()))
    };
    match new {
        _ if old.is_some_and(|old| flipped_in_its_ring(old, wanted, seen)) => {
            Effect::Seen("its mark has changed".into())
        }
        Some(toggle) if toggle.state.checked == wanted => {
            Effect::Seen(format!("it is {}", if wanted { "on" } else { "off" }))
        }
        _ if seen.activity.navigated && !is_the_same => Effect::Seen("a new page loaded".into()),
        Some(_) => Effect::Missing("it kept its state".into()),
        None if wanted && ((seen.restyled)(at) || has_a_dot()) && is_still_there() => {
            Effect::Seen(MARKED.into())
        }
        None => Effect::Missing(GONE.into()),
    }
}

/// A ring of focus around a checkbox and its label can pass for a field. It leaves the inside of the box alone.
fn flipped_in_its_ring(old: &Element, wanted: bool, seen: &Aftermath) -> bool {
    let (at, label) = (old.bounds, old.name());
    let rings_it = |ring: &Element| {
        !ring.kind.is_toggle()
            && at.share_inside(ring.bounds) > 0.8
            && !label.is_empty()
            && ring.text.ends_with(label)
    };
    old.kind == Kind::Checkbox
        && old.state.checked != wanted
        && seen.after.under(at.centre()).is_some_and(rings_it)
        && (seen.restyled)(at.grown(-0.2 * at.width(), -0.2 * at.height()))
}
