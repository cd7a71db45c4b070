//! A property that is on or off may be a box, a list of Yes and No, or two radio buttons. The task need not know which.

use super::compare::has_all_of;
use super::offer::{Offers, settled, trusted};
use super::{Situation, caption, query, select, toggle};
use crate::domain::words::bare;
use crate::domain::{Element, Kind, Purpose, Result, Risk, Text, Verb};
use crate::ground::Want;

const ON: [&str; 9] = ["yes", "on", "true", "enabled", "enable", "ticked", "checked", "ja", "oui"];
const OFF: [&str; 9] = ["no", "off", "false", "disabled", "disable", "unticked", "unchecked", "nein", "non"];

pub fn state_named(words: &str) -> Option<bool> {
    let word = bare(words);
    [true, false]
        .into_iter()
        .zip([ON, OFF])
        .find(|(_, names)| names.contains(&word.as_str()))
        .map(|(state, _)| state)
}

/// "Yes" for "No", and "disabled" for "enabled".
pub fn opposite(words: &str) -> Option<&'static str> {
    let word = bare(words);
    ON.into_iter()
        .zip(OFF)
        .chain(OFF.into_iter().zip(ON))
        .find(|(one, _)| *one == word)
        .map(|(_, other)| other)
}

/// The state that the intent asks for, if it asks for one.
pub fn wanted(situation: &Situation) -> Option<bool> {
    match situation.intent().verb {
        Verb::Check => Some(true),
        Verb::Uncheck => Some(false),
        _ => state_named(&situation.value()?.to_string()),
    }
}

/// Meets "Private: yes" with the box of that name.
pub fn by_a_box(offers: &mut Offers, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let (Some(state), Some(name)) = (state_named(&value.to_string()), &situation.intent().target.name) else {
        return Ok(());
    };
    let found = trusted(&situation.find(&query::first(situation, Want::Toggle))?, Risk::Edits);
    if let Some(found) =
        found.filter(|it| it.element.kind == Kind::Checkbox && caption::bears_the_name(it.element, name))
        && !situation.has_tried(Purpose::Act)
    {
        toggle::offer(offers, found, state);
    }
    Ok(())
}

/// Meets a tick where there is no box.
pub fn by_a_choice(offers: &mut Offers) {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let (Some(state), Some(name)) = (wanted(situation), &situation.intent().target.name) else { return };
    let is_its_list =
        |list: &&Element| state_named(list.value()).is_some() && caption::bears_the_name(list, name);
    let is_its_caption = |text: &&Element| text.kind.is_text() && has_all_of(&text.text, name);
    let radio = screen.elements.iter().find(is_its_caption).and_then(|text| {
        let follows = |radio: &&Element| {
            (-12.0..45.0).contains(&(radio.bounds.top - text.bounds.top))
                && radio.bounds.right > text.bounds.left
        };
        screen.of_kind(Kind::Radio).filter(follows).find(|radio| state_named(radio.name()) == Some(state))
    });
    match (screen.of_kind(Kind::Select).find(is_its_list), radio) {
        _ if !situation.is_at_its_record() => {}
        (Some(list), _) => select::open(offers, settled(list)),
        (None, Some(radio)) => toggle::offer(offers, settled(radio), true),
        (None, None) => {}
    }
}
