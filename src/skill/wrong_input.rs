//! Inputs that the verifier trusts, and that a person would not fill.

use std::cmp::Ordering;

use super::compare::are_kin;
use super::{Situation, caption, scroll};
use crate::domain::words::stems;
use crate::domain::{Element, Kind, lexicon};
use crate::verify::Found;

/// An empty frame, such as a bar of progress, looks like a field. A witness finds no value in it, but neither does it in
/// a foreign frame's field, so such a box is still taken where it bears the name.
pub fn may_be_no_field(situation: &Situation, input: &Element) -> bool {
    let name = situation.intent().target.name.as_deref();
    let follows_its_caption = |name: &str| {
        let before = situation.screen.left_of(input);
        !input.text.is_empty() && before.is_some_and(|caption| stems(&caption.text) == stems(name))
    };
    matches!(input.kind, Kind::Field | Kind::Select)
        && !input.state.exact
        && situation.screen.of_kind(Kind::Field).any(|other| other.state.exact)
        && !name.is_some_and(|name| caption::bears_the_name(input, name) || follows_its_caption(name))
}

/// Whether the input has no label, and none of the words near it are the name's.
pub fn has_no_caption(situation: &Situation, input: &Element) -> bool {
    let Some(name) = situation.intent().target.name.as_deref() else { return false };
    let wanted: Vec<String> = lexicon::wordings(name).iter().flat_map(|it| stems(it)).collect();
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
    let captions: Vec<&Element> = situation.screen.elements.iter().filter(|text| spells_it(text)).collect();
    let is_elsewhere = || captions.is_empty() && swept.flat_map(|screen| &screen.elements).any(spells_it);
    let is_another_s = captions.iter().any(|caption| {
        let beside = situation.screen.right_of(caption);
        beside.is_some_and(|other| other.kind.is_input() && other.label.is_none())
    });
    let shares_no_word = !own.iter().any(|stem| wanted.contains(stem));
    // So long a name is a label that was copied.
    let is_copied = wanted.len() > 4 && shares_no_word;
    // The caption's own input may have no outline.
    let has_its_own_line = label.contains(':')
        && shares_no_word
        && captions.iter().any(|text| text.text.ends_with(':') && text.bounds.gap(input.bounds) < 60.0);
    has_its_own_line || own != wanted && wanted.len() > 1 && (is_another_s || is_copied || is_elsewhere())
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
