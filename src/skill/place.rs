//! Going to the section of an application that an intent names.

use super::Situation;
use super::offer::{Offers, says_it_commits, trusted};
use crate::domain::words::{mentions, stems};
use crate::domain::{Element, Kind, Purpose, Result, Risk, Step, Verb};
use crate::ground::{Query, Want};

/// Words that say what sort of place is meant, and are no part of its name.
const PLACE_NOUNS: &str = "list page section tab menu table area screen panel";

/// Goes to the section that the intent names, unless the run is already there.
pub fn visit(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let Some(place) = &situation.intent().target.place.clone().or_else(|| list_spoken_of(situation)) else {
        return Ok(());
    };
    let wanted: Vec<String> =
        stems(place).into_iter().filter(|stem| !stems(PLACE_NOUNS).contains(stem)).collect();
    let is_place = |element: &Element| {
        !element.kind.is_input() && [&wanted, &stems(place)].contains(&&stems(element.name()))
    };
    let arrived = |step: &&Step| step.navigated || step.purpose() == Some(Purpose::Visit);
    let stays_in_the_place = |step: &Step| {
        step.aimed_at().is_some_and(|element| element.kind.is_input())
            || matches!(step.purpose(), Some(Purpose::NextPage | Purpose::OpenRecord))
    };
    let came_by = situation
        .steps
        .iter()
        .rev()
        .filter(|step| !stays_in_the_place(step))
        .find(arrived)
        .and_then(Step::aimed_at);
    if wanted.is_empty() || situation.has_tried(Purpose::Visit) || came_by.is_some_and(is_place) {
        return Ok(());
    }
    // Plain words amid the page head a part of it, which is then in view.
    let is_in_the_content = |it: &Element| {
        !situation.screen.is_desktop()
            && it.kind == Kind::Text
            && it.bounds.top > 160.0
            && it.bounds.left > 190.0
            && situation.intent().verb != Verb::Click
    };
    let doors: Vec<&Element> = situation
        .screen
        .elements
        .iter()
        .filter(|element| is_place(element) && !element.state.checked && !is_in_the_content(element))
        .collect();
    let Some(first) = doors.first() else { return Ok(()) };
    let found = situation.find_among(&Query::named(Want::Press, first.name()), &doors)?;
    if let Some(door) = trusted(&found, Risk::None).filter(|door| !says_it_commits(door.element)) {
        offers.click(Purpose::Visit, door);
    }
    Ok(())
}

/// In "search the orders for …" the place may have gone unmarked. With no field to search in, a section by that name is it.
fn list_spoken_of(situation: &Situation) -> Option<String> {
    let intent = situation.intent();
    let seeks = matches!(intent.verb, Verb::Search | Verb::Find | Verb::Open)
        && situation.screen.of_kind(Kind::Field).next().is_none();
    let sought = situation
        .value()
        .map(|value| value.to_string())
        .or(intent.target.record.clone())
        .filter(|_| seeks)?;
    let rest = stems(&intent.said.replace(&sought, ""));
    let spoken = |text: &&Element| {
        text.kind.is_text()
            && text.text.ends_with('s')
            && matches!(&stems(&text.text)[..], [only] if rest.contains(only))
    };
    situation
        .screen
        .elements
        .iter()
        .find(spoken)
        .filter(|_| !situation.screen.shows(&sought) && !mentions(&intent.said, "scroll"))
        .map(|text| text.text.clone())
}
