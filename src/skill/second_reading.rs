//! The tagger reads a task before any screen is seen. A form's own labels may show that it took one part for another.

use super::{Situation, caption};
use crate::domain::words::{mentions, same_name, stems};
use crate::domain::{Element, Intent, Kind, Purpose, Target, Text, Value, Verb};

/// What stands in place of the present intent and of those after it, `replaces` in all.
pub struct Reading {
    pub replaces: usize,
    pub intent: Intent,
}

pub fn by_the_labels(situation: &Situation) -> Option<Reading> {
    let has_begun = situation.has_tried(Purpose::Act) || situation.has_tried(Purpose::OpenInput);
    if !situation.is_in_words() || situation.intent().logs_in() || has_begun {
        return None;
    }
    let alone = |intent| Reading { replaces: 1, intent };
    names_the_next_field(situation).map(|intent| Reading { replaces: 2, intent }).or_else(|| {
        swapped(situation)
            .or_else(|| holds_its_label(situation))
            .or_else(|| one_more_option(situation))
            .map(alone)
    })
}

/// A guess is one whose target does not bear the intent's name.
pub fn is_a_guess(intent: &Intent, target: &Element) -> bool {
    !intent
        .target
        .name
        .as_deref()
        .is_some_and(|name| caption::bears_the_name(target, name) || same_name(&target.text, name))
}

fn written(intent: &Intent) -> Option<String> {
    match &intent.value {
        Some(Value::Given(text)) if intent.verb == Verb::Set && !text.has_secret() => Some(text.to_string()),
        _ => None,
    }
}

fn is_a_label(situation: &Situation, words: &str) -> bool {
    let mut inputs =
        situation.screen.elements.iter().filter(|it| matches!(it.kind, Kind::Field | Kind::Select));
    inputs.any(|input| input.label.as_deref().is_some_and(|label| same_name(label, words)))
}

fn setting(intent: &Intent, name: &str, value: &str) -> Intent {
    let target = Target { record: intent.target.record.clone(), ..Target::named(name) };
    Intent { verb: Verb::Set, target, value: Some(Value::Given(Text::plain(value))), ..intent.clone() }
}

/// `Replace the text in "Reason" with "Sold"` was read as two values.
fn names_the_next_field(situation: &Situation) -> Option<Intent> {
    let intent = situation.intent();
    let label = written(intent).filter(|value| is_a_label(situation, value))?;
    let next = situation.next_intent().filter(|next| next.verb == Verb::Set && next.target.name.is_none())?;
    let has_its_own = intent.target.name.as_deref().is_some_and(|name| is_a_label(situation, name));
    (!has_its_own).then(|| Intent { target: Target::named(label), ..next.clone() })
}

/// "Pick Depth in the Sort list" was read the wrong way round.
fn swapped(situation: &Situation) -> Option<Intent> {
    let intent = situation.intent();
    let (name, value) = (intent.target.name.as_deref()?, written(intent)?);
    let is_the_other_way = is_a_label(situation, &value)
        && name.starts_with(char::is_uppercase)
        && mentions(&intent.said, "choose|select|pick")
        && !situation
            .screen
            .elements
            .iter()
            .any(|it| it.kind.is_input() && caption::bears_the_name(it, name));
    is_the_other_way.then(|| setting(intent, &value, name))
}

/// "Urgent priority" and "the Priority urgent" hold both a field and its value.
fn holds_its_label(situation: &Situation) -> Option<Intent> {
    let (intent, screen) = (situation.intent(), situation.screen);
    let value = written(intent)
        .filter(|it| intent.target.name.is_none() && intent.said.contains(&format!(" {it}")))?;
    let is_a_caption = |word: &str| {
        let heads = |it: &Element| it.text.ends_with(':') && stems(&it.text) == stems(word);
        is_a_label(situation, word) || screen.elements.iter().any(heads)
    };
    let label_last = value.rsplit_once(' ').filter(|(_, last)| last.starts_with(char::is_lowercase));
    let (option, label) = label_last.filter(|(_, last)| is_a_caption(last)).or(value
        .split_once(' ')
        .filter(|(first, _)| is_a_caption(first))
        .map(|(first, rest)| (rest, first)))?;
    let is_whole = screen.elements.iter().any(|it| same_name(&it.text, &value));
    let is_one_name = [option, label].iter().all(|words| words.starts_with(char::is_uppercase));
    (!is_whole && !is_one_name && option.split(' ').count() < 3).then(|| setting(intent, label, option))
}

/// In "Tags: Red and Blue", Blue was read as a box to tick, and stands in the list that Red was chosen from.
fn one_more_option(situation: &Situation) -> Option<Intent> {
    let (intent, screen) = (situation.intent(), situation.screen);
    let option = intent.target.name.as_deref().filter(|_| intent.verb == Verb::Check)?;
    let last = situation.earlier_intents().next().filter(|last| last.verb == Verb::Set)?;
    let is_listed = |list: &Element| screen.within(list.bounds).any(|it| same_name(&it.text, option));
    let is_a_box = screen.elements.iter().any(|it| it.kind.is_toggle() && same_name(it.name(), option));
    (screen.of_kind(Kind::List).any(is_listed) && !is_a_box)
        .then(|| Intent { target: last.target.clone(), ..setting(intent, "", option) })
}
