//! A table of inputs with a row for each item and its quantity, and a control that adds a row.

use super::offer::{Offers, settled};
use super::{Situation, input, scroll};
use crate::domain::words::mentions;
use crate::domain::{Element, Kind, Purpose, Text, lexicon};

const QUANTITY: &str = "quantity|qty|count|units|pieces";
const ROWS: &str = "another|line|row|item|product|position";

pub fn is_meant(situation: &Situation) -> bool {
    situation.intent().target.place.as_deref() == Some(lexicon::LINE_ITEM)
}

pub fn fill(offers: &mut Offers, value: &Text) {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let input = match situation.intent().target.name.as_deref() {
        Some("quantity") => beside_the_last_item(situation),
        _ => quantities(situation).find_map(|quantity| free_item_beside(situation, quantity)),
    };
    let last_row = quantities(situation).last();
    let adds_a_row = |control: &&Element| {
        !control.kind.is_input()
            && control.words.iter().any(|word| mentions(&word.text, "add|new"))
            && mentions(&control.text, ROWS)
            && !mentions(&control.text, "save")
            && last_row.is_some_and(|row| (0.0..120.0).contains(&(control.bounds.top - row.bounds.top)))
    };
    match (input, screen.elements.iter().find(adds_a_row)) {
        (Some(input), _) => input::offer(offers, settled(input), value),
        (None, Some(control)) if !situation.has_tried(Purpose::Unfold) => {
            _ = offers.click(Purpose::Unfold, settled(control))
        }
        _ => scroll::onwards(offers),
    }
}

/// The heading may have scrolled away, but its column stays where it was.
fn quantities<'a>(situation: &Situation<'a>) -> impl Iterator<Item = &'a Element> + use<'a> {
    let earlier = situation.steps_on_this_page().map(|step| &*step.screen);
    let heads =
        |text: &&Element| text.kind.is_text() && text.words.len() < 3 && mentions(&text.text, QUANTITY);
    let in_view = situation.screen.elements.iter().find(heads);
    let heading = in_view.or_else(|| earlier.flat_map(|screen| &screen.elements).find(heads));
    let is_under = move |field: &&Element| {
        heading.is_some_and(|it| field.bounds.left < it.bounds.right && it.bounds.left < field.bounds.right)
            && in_view.is_none_or(|it| field.bounds.top > it.bounds.top)
    };
    situation.screen.of_kind(Kind::Field).filter(is_under)
}

fn free_item_beside<'a>(situation: &Situation<'a>, quantity: &Element) -> Option<&'a Element> {
    let is_beside = |input: &&Element| {
        matches!(input.kind, Kind::Field | Kind::Select)
            && input.id != quantity.id
            && input.bounds.level_with(quantity.bounds)
    };
    let item = situation.screen.elements.iter().find(is_beside)?;
    let is_blank =
        !item.value().contains(char::is_alphanumeric) || mentions(item.value(), "select|choose|none");
    is_blank.then_some(item)
}

fn beside_the_last_item<'a>(situation: &Situation<'a>) -> Option<&'a Element> {
    let item = situation.steps.iter().rev().find_map(|step| step.edited())?;
    quantities(situation).find(|field| field.bounds.level_with(item.bounds))
}
