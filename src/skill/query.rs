//! What the grounder is asked for, given how far the run has got with the intent's record.

use super::Situation;
use super::record::in_its_menu;
use crate::domain::record::Tie;
use crate::domain::words::stems;
use crate::domain::{Element, Kind, Purpose, Step, Target, Verb, lexicon, record};
use crate::ground::{Query, Want, kinds_named};

/// The intent's target as queries, to be tried in turn.
pub fn all(situation: &Situation, want: Want) -> Vec<Query> {
    let target = &situation.intent().target;
    let about = |record: Option<String>| Query::new(want, Target { record, ..target.clone() });
    match &target.record {
        // Inside the record, or in a menu opened from it, its name need not show.
        Some(record)
            if situation.is_open(record) || in_its_menu(situation) || is_ticked(situation, record) =>
        {
            vec![about(None)]
        }
        // A toolbar acts on the item that has been selected.
        Some(_) if situation.screen.is_desktop() && situation.has_tried(Purpose::OpenRecord) => {
            vec![about(None)]
        }
        Some(record)
            if target.name.is_none()
                && target.noun.as_deref().and_then(kinds_named).is_none()
                && want == Want::Press =>
        {
            vec![Query::new(want, Target { name: Some(record.clone()), ..target.clone() })]
        }
        // In its row, "shelf 4" may be marked with the 4 alone.
        Some(_)
            if let Some((_, number)) = target.name.as_deref().and_then(|name| name.split_once(' '))
                && number.chars().all(|mark| mark.is_ascii_digit()) =>
        {
            vec![
                about(target.record.clone()),
                Query::new(want, Target { name: Some(number.into()), ..target.clone() }),
            ]
        }
        Some(_) => vec![about(target.record.clone())],
        None if let Some(in_row) = verb_and_row(situation) => vec![Query::new(want, in_row)],
        None if let Some(whole) = verb_and_section(situation) => vec![Query::new(want, whole), about(None)],
        None => {
            [about(None)].into_iter().chain(situation.subject().map(|subject| about(Some(subject)))).collect()
        }
    }
}

/// The likeliest of [`all`].
pub fn first(situation: &Situation, want: Want) -> Query {
    all(situation, want).swap_remove(0)
}

/// "Add member", where several rows have an Add and one of them is Members.
fn verb_and_row(situation: &Situation) -> Option<Target> {
    let target = &situation.intent().target;
    let name = target.name.as_deref()?;
    let (verb, thing) = name.split_once(' ')?;
    let spelling = |words: &str| {
        let wanted = stems(words);
        situation.screen.elements.iter().filter(move |element| stems(&element.text) == wanted)
    };
    let row =
        spelling(thing).find(|row| spelling(verb).any(|control| control.bounds.level_with(row.bounds)))?;
    let in_row = Target { name: Some(verb.into()), record: Some(row.text.clone()), ..target.clone() };
    spelling(name).next().is_none().then_some(in_row)
}

/// "Go to Boats and add one" means Add boat, where the page has that, and not an Add beside another section.
fn verb_and_section(situation: &Situation) -> Option<Target> {
    let target = &situation.intent().target;
    let verb =
        target.name.as_deref().filter(|name| !name.contains(' ') && lexicon::same_deed(name, "add"))?;
    let section = situation.previous_intent().filter(|it| it.verb == Verb::Click)?.target.name.as_deref()?;
    let wanted = stems(&format!("{verb} {section}"));
    let control =
        situation.screen.elements.iter().find(|it| !it.state.heading && stems(&it.text) == wanted)?;
    Some(Target { name: Some(control.text.clone()), ..target.clone() })
}

/// Whether the run has ticked this record's row and no other, so that a list's own buttons act on it alone.
fn is_ticked(situation: &Situation, name: &str) -> bool {
    let mut on_this_page = situation.steps_on_this_page().take_while(|step| !step.sent);
    let in_its_row = |step: &Step| {
        let anchors = record::mentions(&step.screen, name);
        step.edited().is_some_and(|it| {
            it.kind == Kind::Checkbox && record::tie(&step.screen, &anchors, it) == Some(Tie::Row)
        })
    };
    let has_its_own = |control: &Element| {
        let called = situation
            .intent()
            .target
            .name
            .as_deref()
            .is_some_and(|deed| lexicon::same_deed(deed, control.name()));
        called
            && situation.belongs_to_its_record(control)
            && record::twins(situation.screen, control).next().is_some()
    };
    situation.intent().verb == Verb::Click
        && !situation.screen.elements.iter().any(has_its_own)
        && on_this_page.any(|step| step.took_effect() && in_its_row(step))
}
