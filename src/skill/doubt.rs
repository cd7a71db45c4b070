//! Matches that the verifier trusts, and that a person would not click.

use super::compare::{are_kin, has_all_of, has_any_of};
use super::{Situation, door};
use crate::domain::words::{fold, mentions, stems};
use crate::domain::{Element, Kind, Target, Verb, lexicon, record};
use crate::verify::{self, Found};

/// MiniLM's cosine, below which two captions share no sense.
const UNRELATED: f32 = 0.25;

/// Lowers the trust in what only resembles the intent's target.
pub fn weigh<'a>(situation: &Situation, mut found: Found<'a>) -> Found<'a> {
    let (intent, element) = (situation.intent(), found.element);
    let name = intent.target.name.as_deref().unwrap_or_default();
    // Plain words are seldom a control, so likeness of meaning alone is no ground to click them.
    let is_a_guess =
        element.kind == Kind::Text && !shares_a_word(&intent.target, element) && found.trust < 0.6;
    // In a menu that has just opened, the deed has been said already.
    let is_fresh = situation.last_action().is_some_and(|step| !step.navigated)
        && situation.history().fresh.contains(&element.id);
    let is_mere_prose = element.kind == Kind::Text
        && verify::stores(name)
        && (element.words.len() > 4 && element.span_of(name).is_none() || element.text.ends_with('?'));
    // "Reset prices" is like "Price list", but does something that was not asked for.
    let is_partly_like = !has_all_of(&element.text, name);
    let does_more = is_partly_like
        && door::may_act(element)
        && !door::speaks_of_a_deed(&intent.said)
        && !lexicon::names_a_change(name);
    // A form's title, and a field's label, may be close to the caption of its button.
    let only_tells = element.kind == Kind::Text && element.state.heading && element.span_of(name).is_none()
        || element.kind == Kind::Field && !has_any_of(name, element.name());
    let heads_a_column = element.kind == Kind::Text
        && verify::stores(name)
        && situation
            .screen
            .elements
            .iter()
            .any(|it| it.kind.is_input() && it.column.as_ref() == Some(&element.text));
    // "Save a draft as I type" is a setting, and saves nothing.
    let labels_it = |it: &Element| it.kind.is_toggle() && it.name() == element.name();
    let is_a_setting = ["save", "submit"].contains(&fold(name).as_str())
        && element.name().split(' ').count() > 3
        && situation.screen.elements.iter().any(labels_it);
    let acts_on_no_row = intent.target.record.is_some()
        && mentions(&element.text, "selected|checked")
        && !situation
            .steps_on_this_page()
            .any(|step| step.edited().is_some_and(|it| it.kind == Kind::Checkbox))
        && !situation.screen.is_desktop();
    if is_a_guess
        || acts_on_no_row
        || is_a_setting
        || is_unrelated(situation, name, element)
        || lexicon::at_odds(name, &element.text)
        || heads_a_column
        || is_of_another_record(situation, element)
        || deletes_more_than_the_part(situation, element)
        || only_tells
            && !name.is_empty()
            && intent.target.noun.as_deref().is_none_or(|noun| mentions(noun, "button"))
        || does_more && !name.is_empty()
        || is_mere_prose
        || lacks_the_deed(name, element) && !is_fresh && !situation.screen.is_desktop()
    {
        found.trust *= 0.3;
    }
    found
}

/// Whether the element's words have nothing to do with the name, in spelling or in meaning.
fn is_unrelated(situation: &Situation, name: &str, element: &Element) -> bool {
    let own = stems(&format!("{} {} {}", element.text, element.name(), element.icon.join(" ")));
    let mut wanted = lexicon::wordings(name).into_iter().flat_map(|it| stems(&it));
    let is_remote = || situation.finder.closeness(name, &[element.name()]).is_ok_and(|it| it[0] < UNRELATED);
    let is_worded = element.name().len() > 2 && element.icon.is_empty() && !element.state.unwitnessed;
    !name.is_empty()
        && is_worded
        && !wanted.any(|stem| own.iter().any(|own| are_kin(own, &stem)))
        && is_remote()
}

/// "Search for Skua and click Edit" does not mean the Edit of whichever row the search gave instead.
fn is_of_another_record(situation: &Situation, control: &Element) -> bool {
    let follows_it = situation
        .previous_intent()
        .is_some_and(|last| matches!(last.verb, Verb::Search | Verb::Find | Verb::Hover));
    let name = situation.intent().target.name.as_deref().unwrap_or_default();
    let Some(sought) = situation.subject().filter(|_| follows_it && lexicon::names_a_change(name)) else {
        return false;
    };
    let names_it = |text: &Element| {
        !text.kind.is_input() && text.column.is_some() && fold(&text.text).contains(&fold(&sought))
    };
    record::is_cell(situation.screen, control) && !situation.screen.elements.iter().any(names_it)
}

/// "Remove the owner from Skua" is not met by Skua's own Delete, where Owner is the caption of one of its values.
fn deletes_more_than_the_part(situation: &Situation, control: &Element) -> bool {
    let (intent, screen) = (situation.intent(), situation.screen);
    let deletes = intent.target.name.as_deref().is_some_and(|name| lexicon::same_deed(name, "delete"));
    let said = fold(&intent.said);
    let ends = [" from ", " of ", " off "].into_iter().filter_map(|link| said.find(link));
    let Some((_, part)) = ends.min().and_then(|end| said[..end].split_once(" the ")).filter(|_| deletes)
    else {
        return false;
    };
    let is_the_part = |caption: &str| stems(caption) == stems(part);
    let holds_it = |value: &Element| match (&value.column, &value.label) {
        (Some(column), _) if is_the_part(column) => {
            value.row == control.row && control.column.as_ref() != Some(column) && value.kind != Kind::Link
        }
        (_, Some(label)) if is_the_part(label) => value.row != control.row,
        _ => {
            value.row != control.row
                && screen.left_of(value).is_some_and(|it| it.kind == Kind::Text && is_the_part(&it.text))
                && value.kind == Kind::Text
        }
    };
    intent.target.record.is_some()
        && !has_any_of(control.name(), part)
        && screen.elements.iter().any(holds_it)
}

pub fn shares_a_word(target: &Target, element: &Element) -> bool {
    let own = stems(&element.text);
    let is_like = |stem: &String| own.iter().any(|own| are_kin(own, stem));
    target
        .name
        .as_deref()
        .is_none_or(|name| stems(name).iter().filter(|stem| !mentions(stem, "and|or|with")).any(is_like))
}

/// "Add user" is not the link Users, though that may be the way to it.
fn lacks_the_deed(name: &str, element: &Element) -> bool {
    let caption = format!("{} {}", element.text, element.icon.join(" "));
    let is_the_deed = |verb: &&str| name.contains(' ') && lexicon::same_deed(name, verb);
    let words = match ["add", "delete", "edit"].into_iter().find(is_the_deed) {
        Some("add") => lexicon::CREATE,
        Some("delete") => lexicon::DELETE,
        Some(_) => lexicon::EDIT,
        None => return false,
    };
    let thing = stems(name.split_once(' ').map_or("", |(_, thing)| thing));
    let own = stems(element.name());
    let only_names_the_thing = own.iter().any(|stem| thing.contains(stem)) && !element.text.starts_with('+');
    let may_be_another_verb = element.kind == Kind::Button && words != lexicon::DELETE;
    only_names_the_thing && !mentions(&caption, words) && !may_be_another_verb
}
