//! Matches that the verifier trusts, and that a person would not click.

use std::cmp::Ordering;

use super::scroll;
use super::{Situation, caption, door};
use crate::domain::words::{fold, mentions, stems};
use crate::domain::{Element, Kind, Target, Verb, lexicon};
use crate::ground::record;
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
        && element.words.len() > 4
        && verify::stores(name)
        && element.span_of(name).is_none();
    // "Reset prices" is like "Price list", but does something that was not asked for.
    let is_partly_like = !stems(name).iter().all(|stem| stems(&element.text).contains(stem));
    let does_more = is_partly_like
        && door::may_act(element)
        && !door::speaks_of_a_deed(&intent.said)
        && !lexicon::names_a_change(name);
    // A form's title, and a field's label, may be close to the caption of its button.
    let only_tells = element.kind == Kind::Text && element.state.heading && element.span_of(name).is_none()
        || element.kind == Kind::Field
            && !stems(element.name()).iter().any(|stem| stems(name).contains(stem));
    let heads_a_column = element.kind == Kind::Text
        && verify::stores(name)
        && situation
            .screen
            .elements
            .iter()
            .any(|it| it.kind.is_input() && it.column.as_ref() == Some(&element.text));
    let acts_on_no_row = intent.target.record.is_some()
        && mentions(&element.text, "selected|checked")
        && !situation
            .steps_on_this_page()
            .any(|step| step.edited().is_some_and(|it| it.kind == Kind::Checkbox))
        && !situation.screen.is_desktop();
    if is_a_guess
        || acts_on_no_row
        || is_unrelated(situation, name, element)
        || heads_a_column
        || is_of_another_record(situation, element)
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
    let mut wanted = lexicon::rewordings(name).into_iter().chain([name.to_owned()]).flat_map(|it| stems(&it));
    let is_remote = || situation.finder.closeness(name, &[element.name()]).is_ok_and(|it| it[0] < UNRELATED);
    let is_worded = element.name().len() > 2 && element.icon.is_empty() && !element.state.unwitnessed;
    !name.is_empty()
        && is_worded
        && !wanted.any(|stem| own.iter().any(|own| are_kin(own, &stem)))
        && is_remote()
}

/// An empty frame, such as a bar of progress, looks like a field. A witness finds no value in it, but neither does it in
/// a foreign frame's field, so such a box is still taken where it bears the name.
pub fn may_be_no_field(situation: &Situation, input: &Element) -> bool {
    let name = situation.intent().target.name.as_deref();
    matches!(input.kind, Kind::Field | Kind::Select)
        && !input.state.exact
        && situation.screen.of_kind(Kind::Field).any(|other| other.state.exact)
        && !name.is_some_and(|name| caption::bears_the_name(input, name))
}

/// Whether the input has no label, and none of the words near it are the name's.
pub fn has_no_caption(situation: &Situation, input: &Element) -> bool {
    let Some(name) = situation.intent().target.name.as_deref() else { return false };
    let wanted: Vec<String> =
        lexicon::rewordings(name).iter().map(String::as_str).chain([name]).flat_map(stems).collect();
    let is_near =
        |text: &&Element| text.bounds.gap(input.bounds) < 130.0 || text.bounds.level_with(input.bounds);
    let mut words = situation.screen.elements.iter().filter(is_near).flat_map(|text| stems(&text.text));
    input.label.is_none()
        && input.column.is_none()
        && !input.state.hint
        && !words.any(|stem| wanted.iter().any(|it| are_kin(it, &stem) && stem.len() > 2 || *it == stem))
}

/// Whether the input has a label of its own that is not the name, although the page has a caption that is.
pub fn is_called_otherwise(situation: &Situation, input: &Element) -> bool {
    let (Some(name), Some(label)) = (situation.intent().target.name.as_deref(), input.label.as_deref())
    else {
        return false;
    };
    let (wanted, own) = (stems(name), stems(label));
    let swept = scroll::sweep(situation).into_iter().map(|step| &*step.screen);
    let spells_it =
        |text: &Element| text.kind == Kind::Text && !text.state.heading && stems(&text.text) == wanted;
    let is_elsewhere = swept.flat_map(|screen| &screen.elements).any(spells_it)
        && !situation.screen.elements.iter().any(spells_it);
    // So long a name is a label that was copied.
    let is_copied = wanted.len() > 4 && !own.iter().any(|stem| wanted.contains(stem));
    own != wanted && wanted.len() > 1 && (is_elsewhere || is_copied)
}

/// Where the name is a piece of several labels, the rest of the clause must tell them apart.
pub fn among_namesakes(situation: &Situation, found: &mut [Found]) {
    let intent = situation.intent();
    let target = &intent.target;
    let Some(name) = target.name.as_deref().filter(|_| target.record.is_none() && target.place.is_none())
    else {
        return;
    };
    let (wanted, said) = (stems(name), stems(&intent.said));
    let spoken = |it: &Found| {
        let label = stems(it.element.name());
        let holds_it = label.len() > wanted.len() && wanted.iter().all(|stem| label.contains(stem));
        holds_it.then(|| label.iter().filter(|stem| said.contains(stem)).count())
    };
    if let [best, next, ..] = found
        && let (Some(one), Some(other)) = (spoken(best), spoken(next))
        && best.element.name() != next.element.name()
        && best.trust < 0.6
    {
        match one.cmp(&other) {
            Ordering::Less => std::mem::swap(&mut best.element, &mut next.element),
            Ordering::Equal => [best, next].into_iter().for_each(|it| it.trust *= 0.5),
            Ordering::Greater => {}
        }
    }
}

fn are_kin(one: &str, other: &str) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

/// "Search for Skua and click Edit" does not mean the Edit of whichever row the search gave instead.
fn is_of_another_record(situation: &Situation, control: &Element) -> bool {
    let follows_it = situation
        .earlier_intents()
        .next()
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
