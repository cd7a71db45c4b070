//! Adding to a longer text, plain or rich.

use super::field;
use super::offer::{Offers, settled, trusted};
use crate::domain::words::mentions;
use crate::domain::{
    Action, Candidate, Chord, Element, Intent, Key, Modifier, Result, Risk, Side, Target, Text, Value,
};
use crate::ground::{Query, Want};

/// Whether the value is to follow the text that is there, and not to replace it.
pub fn adds_to_the_text(intent: &Intent) -> bool {
    let words = match &intent.value {
        Some(Value::Given(text)) if !text.to_string().is_empty() => {
            intent.said.replace(&text.to_string(), " ")
        }
        _ => intent.said.clone(),
    };
    let adds_prose = mentions(&words, "add|append")
        && mentions(&words, "sentence|line|paragraph")
        && !mentions(&words, "field|box");
    adds_prose
        || mentions(
            &words,
            "append|line two|line three|second line|third line|next line|end with|ends with|new line|last line|own line|new paragraph|underneath",
        )
        || mentions(&words, "add|added|adding|tack|put|write")
            && (intent.target.side == Some(Side::Bottom) || mentions(&words, "the end"))
}

/// Adds the value as a new line of the text that the intent names, or of the one large text.
pub fn add_a_line(offers: &mut Offers, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let tall: Vec<&Element> =
        situation.screen.elements.iter().filter(|field| field.is_a_text_area()).collect();
    let target = Target { name: situation.intent().target.name.clone(), ..Target::default() };
    let named = trusted(&situation.find_among(&Query::new(Want::Enter, target), &tall)?, Risk::Edits);
    let filled: Vec<&Element> = tall.iter().copied().filter(|field| !field.value().is_empty()).collect();
    if let Some(found) =
        named.or((filled.len() == 1).then(|| settled(filled[0]))).filter(|_| situation.is_at_its_record())
    {
        let begins_a_line = found.element.value().is_empty() || found.element.value().ends_with('\n');
        let line = Text([Text::plain(if begins_a_line { "" } else { "\n" }).0, value.0.clone()].concat());
        field::append(offers, found, &line);
        if let Some(key) = style(situation.intent(), value) {
            offers.amend(|adding| set_in_a_style(adding, key, value));
        }
    }
    Ok(())
}

/// The key that editors give to the style that the intent asks for.
fn style(intent: &Intent, value: &Text) -> Option<char> {
    let words = intent.said.replace(&value.to_string(), " ");
    let styles = [("bold", 'b'), ("italic|italics", 'i'), ("underlined", 'u')];
    styles.into_iter().find(|(names, _)| mentions(&words, names)).map(|(_, key)| key)
}

/// Turns the style on after the line break, and off after the words.
fn set_in_a_style(adding: &mut Candidate, key: char, value: &Text) {
    let switch =
        Action::Press { chord: Chord { holding: vec![Modifier::PRIMARY], key: Key::Character(key) } };
    let breaks = adding.actions.pop().is_some_and(|typing| typing.typed().is_some_and(|text| text != value));
    adding.actions.extend(breaks.then(|| Action::press(Key::Enter)));
    adding.actions.extend([switch.clone(), Action::Type { text: value.clone() }, switch]);
}
