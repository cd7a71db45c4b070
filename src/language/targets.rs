//! Moves a target's words to where they belong: its name, its noun, its record or its place.

use crate::domain::words::mentions;
use crate::domain::{Intent, Side, Target, Verb};

const WIDGETS: &str = "button|buttons|link|links|tab|tabs|box|boxes|textbox|textarea|field|fields|input|list|dropdown|\
    drop down|menu|checkbox|checkboxes|switch|toggle|slider|spinner|icon|arrow|section|sections|panel|row|rows|result|\
    results|entry|item|option|bar|area|editor|picker|widget|control|dialog|folder|file|radio|select";

pub fn settle(intent: &mut Intent) {
    noun_as_the_name(intent);
    page_by_its_number(&mut intent.target);
    neighbour_as_the_record(intent);
    match intent.verb {
        Verb::Click => absence_as_a_deletion(intent),
        Verb::Check => every_row_meant(intent),
        Verb::DoubleClick => sort_of_item_as_the_noun(&mut intent.target),
        Verb::Set => entry_at_a_side(intent),
        _ => {}
    }
    // An entry at a side has become a click by now.
    if intent.verb == Verb::Click {
        row_by_its_letter(intent);
        name_by_where_it_leads(intent);
        place_as_the_name(&mut intent.target);
    }
}

/// A "sort of control" that is none, such as "date", is the control's name.
fn noun_as_the_name(Intent { verb, target, .. }: &mut Intent) {
    let names_a_control = matches!(verb, Verb::Set | Verb::Read { .. } | Verb::Note | Verb::Uncheck);
    if target.name.is_none() && names_a_control && !target.every && target.ordinal.is_none() {
        target.name = target.noun.take_if(|noun| !mentions(noun, WIDGETS));
    }
}

fn page_by_its_number(target: &mut Target) {
    if let (None, Some(nth @ 1..), Some("page")) = (&target.name, target.ordinal, target.noun.as_deref()) {
        *target = Target { place: target.place.take(), ..Target::named(nth.to_string()) };
    }
}

/// A proper name that a control stands beside is that of its row.
fn neighbour_as_the_record(Intent { target, said, .. }: &mut Intent) {
    let beside = |place: &mut String| {
        let before = said.split(place.as_str()).next().unwrap_or_default();
        let proper = place.starts_with(char::is_uppercase) || before.ends_with(['"', '\'', '“', '‘']);
        proper && mentions(before, "next to|beside|row")
    };
    if target.record.is_none() {
        target.record = target.place.take_if(beside);
    }
}

fn absence_as_a_deletion(Intent { target, said, .. }: &mut Intent) {
    let is_to_go = mentions(said, "no longer exist|no longer exists|not exist|be gone|no longer be there");
    if target.record.is_some() && is_to_go && !target.quoted {
        (target.name, target.noun) = (Some("delete".into()), None);
    }
}

fn every_row_meant(Intent { target, said, .. }: &mut Intent) {
    // "The three letters from Ada" are all that bear her name.
    let counts = |noun: &str| {
        noun.ends_with('s')
            && said.split_once(noun).is_some_and(|(lead, _)| mentions(lead, "two|three|four|five|six"))
    };
    target.every |= target.name.is_none()
        && target.record.is_some()
        && target.noun.as_deref().is_some_and(|noun| counts(noun) && !mentions(noun, "boxes|checkboxes"));
    // "All" takes in every row, whoever was spoken of last.
    if target.every && target.record.as_ref().is_some_and(|name| !said.contains(name)) {
        target.record = None;
    }
}

fn sort_of_item_as_the_noun(target: &mut Target) {
    if target.noun.is_none() && !target.quoted {
        target.noun = target.name.take_if(|name| name == "folder" || name == "file");
    }
}

/// What is picked at one side of a window is an entry there, and no field's value.
fn entry_at_a_side(intent: &mut Intent) {
    let side = intent.target.side;
    if let Some(entry) = intent.given()
        && intent.target == (Target { side, ..Target::default() })
        && matches!(side, Some(Side::Left | Side::Right))
        && mentions(&intent.said, "pick|choose|select")
    {
        intent.target.name = Some(entry.to_string());
        (intent.verb, intent.value) = (Verb::Click, None);
    }
}

/// A plan of seats or shelves has a letter at the start of each row.
fn row_by_its_letter(Intent { target, said, .. }: &mut Intent) {
    let row = said.split_once(" row ").and_then(|(_, rest)| rest.split([' ', ',']).next());
    if let Some(letter) = row.filter(|it| it.len() == 1 && it.starts_with(char::is_uppercase)) {
        (target.record, target.place) = (Some(letter.to_owned()), None);
    }
}

/// "The link to the archive" names it by where it leads.
fn name_by_where_it_leads(Intent { target, said, .. }: &mut Intent) {
    if *target == (Target { noun: target.noun.clone(), ..Target::default() }) {
        let after = |link: &str| {
            said.split_once(&format!("{} {link} ", target.noun.as_deref()?)).map(|(_, rest)| rest)
        };
        target.name = after("to the")
            .or(after("for the"))
            .filter(|name| name.split(' ').count() < 4)
            .map(str::to_owned);
    }
}

fn place_as_the_name(target: &mut Target) {
    let is_a_nameless_tab = target.name.is_none() && target.noun.as_deref() == Some("tab");
    if is_a_nameless_tab || *target == (Target { place: target.place.clone(), ..Target::default() }) {
        target.name = target.place.take();
    }
}
