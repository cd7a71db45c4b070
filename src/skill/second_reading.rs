//! The tagger reads a task before any screen is seen. A form's own labels may show that it took one part for another.

use super::compare::sole;
use super::{Situation, caption};
use crate::domain::words::{fold, mentions, same_name, spells_out, stems};
use crate::domain::{Element, Intent, Kind, Purpose, Target, Text, Value, Verb};
use crate::language::quotations;

const SORTS: &str =
    "table|page|folder|file|list|account|post|record|entry|group|project|database|category|tag";

/// What stands in place of the present intent and of those after it, `replaces` in all.
pub struct Reading {
    pub replaces: usize,
    pub intent: Intent,
    /// One more that its words held.
    pub then: Option<Intent>,
}

pub fn by_the_labels(situation: &Situation) -> Option<Reading> {
    let has_begun = situation.has_tried(Purpose::Act) || situation.has_tried(Purpose::OpenInput);
    if !situation.is_in_words() || situation.intent().logs_in() || has_begun {
        return None;
    }
    let alone = |intent| Reading { replaces: 1, intent, then: None };
    names_the_next_field(situation)
        .map(|intent| Reading { replaces: 2, intent, then: None })
        .or_else(|| runs_into_a_choice(situation))
        .or_else(|| {
            swapped(situation)
                .or_else(|| holds_its_label(situation))
                .or_else(|| one_more_option(situation))
                .or_else(|| chosen_from_a_list(situation))
                .or_else(|| wished_for(situation))
                .or_else(|| answered_by_a_button(situation))
                .or_else(|| without_its_sort(situation))
                .or_else(|| by_its_sign(situation))
                .or_else(|| as_the_command(situation))
                .or_else(|| by_its_initials(situation))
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

/// In "named Heron in the North basin", the name ends where the choice for the list Basin begins.
fn runs_into_a_choice(situation: &Situation) -> Option<Reading> {
    let intent = situation.intent();
    let value = written(intent).filter(|it| intent.said.contains(&format!(" {it}")))?;
    let (rest, label) = value.rsplit_once(' ').filter(|(_, last)| last.starts_with(char::is_lowercase))?;
    let (own, option) =
        [" in the ", " on the ", " at the ", " with the "].iter().find_map(|link| rest.rsplit_once(link))?;
    let is_a_list = situation
        .screen
        .of_kind(Kind::Select)
        .any(|it| it.label.as_deref().is_some_and(|own| same_name(own, label)));
    let is_set_anyway = situation.plan.intents.iter().any(|other| other.target.name_mentions(&fold(label)));
    (is_a_list && !is_set_anyway && option.split(' ').count() < 3).then(|| Reading {
        replaces: 1,
        intent: Intent { value: Some(Value::Given(Text::plain(own))), ..intent.clone() },
        then: Some(setting(intent, label, option)),
    })
}

/// "Pick Depth in the Sort list" was read the wrong way round.
fn swapped(situation: &Situation) -> Option<Intent> {
    let intent = situation.intent();
    let (name, value) = (intent.target.name.as_deref()?, written(intent)?);
    let is_the_other_way = is_a_label(situation, &value)
        && name.starts_with(char::is_uppercase)
        && mentions(&intent.said, "choose|select|pick")
        && !caption::names_an_input(situation.screen, name);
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
    let last = situation.previous_intent().filter(|last| last.verb == Verb::Set)?;
    let is_listed = |list: &Element| screen.within(list.bounds).any(|it| same_name(&it.text, option));
    let is_a_box = screen.elements.iter().any(|it| it.kind.is_toggle() && same_name(it.name(), option));
    (screen.of_kind(Kind::List).any(is_listed) && !is_a_box)
        .then(|| Intent { target: last.target.clone(), ..setting(intent, "", option) })
}

/// "In the Basin list, select North" was read as a click.
fn chosen_from_a_list(situation: &Situation) -> Option<Intent> {
    let intent = situation.intent();
    let (list, option) =
        (intent.target.place.as_deref()?, intent.target.name.as_ref().xor(intent.target.record.as_ref())?);
    let is_a_list = situation
        .screen
        .of_kind(Kind::Select)
        .any(|it| it.label.as_deref().is_some_and(|label| same_name(label, list)));
    (intent.verb == Verb::Click && is_a_list && mentions(&intent.said, "select|choose|pick"))
        .then(|| Intent { target: Target::named(list), ..setting(intent, list, option) })
}

/// "Give me the winter tariff" asks no question of a form that has a list Tariff and is to be saved.
fn wished_for(situation: &Situation) -> Option<Intent> {
    let intent = situation.intent();
    let (option, field) = intent.target.name.as_deref()?.rsplit_once(' ')?;
    let is_its_list = |list: &Element| {
        list.label
            .as_deref()
            .is_some_and(|label| stems(label).ends_with(&stems(field)) && !spells_out(label, option))
    };
    let is_to_be_saved = situation.plan.intents[situation.id..]
        .iter()
        .find(|it| !matches!(it.verb, Verb::Read { .. }) && !it.verb.fills())
        .is_some_and(|it| it.verb == Verb::Submit);
    let is_a_wish = matches!(intent.verb, Verb::Read { .. })
        && mentions(&situation.plan.parts[intent.part].orders, "give me")
        && !mentions(&intent.said, "tell|what|which");
    (is_a_wish && is_to_be_saved && situation.screen.of_kind(Kind::Select).any(is_its_list))
        .then(|| setting(intent, field, option))
}

/// "Confirm with Delete" names a button and no key, and so does "Write the changes" where that is a caption.
fn answered_by_a_button(situation: &Situation) -> Option<Intent> {
    let (intent, screen) = (situation.intent(), situation.screen);
    let said = stems(&intent.said);
    let is_meant = |control: &&Element| {
        let caption = stems(&control.text);
        match &intent.verb {
            Verb::Press(_) => {
                control.kind == Kind::Button
                    && mentions(&intent.said, "confirm|answer")
                    && said.ends_with(&caption)
                    && !caption.is_empty()
            }
            Verb::Confirm => {
                !screen.is_dialog()
                    && !control.kind.is_input()
                    && caption.len() > 1
                    && said.starts_with(&caption)
                    && !mentions(&intent.said, "confirm")
            }
            _ => false,
        }
    };
    let control = screen.elements.iter().find(is_meant).filter(|_| situation.frame.dialog.is_none())?;
    Some(Intent { verb: Verb::Click, target: Target::named(&control.text), ..intent.clone() })
}

/// "The moorings table" is the record moorings, where nothing is called all that.
fn without_its_sort(situation: &Situation) -> Option<Intent> {
    let (intent, screen) = (situation.intent(), situation.screen);
    let whole = intent.target.record.as_deref()?;
    let (name, sort) = whole.rsplit_once(' ').filter(|(_, sort)| sort.chars().all(char::is_lowercase))?;
    let was_sought = intent.verb == Verb::Open
        && situation.previous_intent().and_then(Intent::record_sought).is_some_and(|it| it == name);
    let words = &situation.plan.parts[intent.part].words;
    let is_unquoted =
        words.contains(&format!(" {name} {sort}")) && !quotations(words).any(|quoted| quoted == whole);
    let shows =
        |words: &str| screen.elements.iter().any(|it| !it.kind.is_input() && same_name(&it.text, words));
    let is_listed =
        shows(name) && !shows(whole) && (was_sought || mentions(sort, SORTS) && !screen.shows(whole));
    (is_unquoted && is_listed && situation.own_steps().is_empty()).then(|| Intent {
        target: Target { record: Some(name.into()), ..intent.target.clone() },
        ..intent.clone()
    })
}

/// "The - button" bears a picture of that sign, and no letter.
fn by_its_sign(situation: &Situation) -> Option<Intent> {
    let intent = situation.intent();
    let sign = intent.target.name.as_deref().filter(|_| intent.verb == Verb::Click)?;
    let (_, name) = [("-", "minus"), ("+", "plus")].into_iter().find(|(known, _)| *known == sign)?;
    let elements = &situation.screen.elements;
    (elements.iter().any(|it| it.shows_icon(name)) && !elements.iter().any(|it| it.text == sign)).then(|| {
        Intent {
            target: Target { name: Some(name.into()), quoted: false, ..intent.target.clone() },
            ..intent.clone()
        }
    })
}

/// A program's list has no boxes to tick, and a command for "select all the files".
fn as_the_command(situation: &Situation) -> Option<Intent> {
    let intent = situation.intent();
    let takes_all = intent.verb == Verb::Click
        && intent.target.every
        && intent.value.is_none()
        && intent.target.name.is_none()
        && intent.target.record.is_none();
    (takes_all && situation.screen.is_desktop() && mentions(&intent.said, "select all"))
        .then(|| Intent { target: Target::named("select all"), ..intent.clone() })
}

/// "The VAT number" may stand on the form as "Value added tax".
fn by_its_initials(situation: &Situation) -> Option<Intent> {
    let (intent, screen) = (situation.intent(), situation.screen);
    let is_short_for_something =
        |word: &&str| (2..5).contains(&word.len()) && word.chars().all(|letter| letter.is_ascii_uppercase());
    let short = intent.target.name.as_deref()?.split(' ').find(is_short_for_something)?;
    let has_them = |label: &&str| {
        let initials: String = label.split(' ').filter_map(|word| word.chars().next()).collect();
        initials.eq_ignore_ascii_case(short)
    };
    let labels = screen.elements.iter().filter_map(|it| it.label.as_deref()).filter(has_them);
    let label = sole(labels).filter(|_| !intent.target.quoted)?;
    let target = Target { name: Some(label.trim_end_matches(':').into()), ..intent.target.clone() };
    (!screen.elements.iter().any(|it| !it.kind.is_input() && mentions(&it.text, &fold(short))))
        .then(|| Intent { target, ..intent.clone() })
}
