//! Inputs that go by a caption which sight did not take for their label: one that stands far off, or beyond a hint.

use super::compare::{labels_an_input, sole};
use super::offer::settled;
use super::{Situation, wrong_input};
use crate::domain::words::{mentions, spells_out, stems};
use crate::domain::{Element, Rect, Screen, lexicon};
use crate::ground::{Query, Want, sort_of};
use crate::verify::Found;

const TRUST: f32 = 0.7;
const FARTHEST_BELOW: f32 = 90.0;
/// The words that a caption may have beyond the name.
const MOST_EXTRA_WORDS: usize = 2;
const OF_A_TEXT: &str = "text|body|message|content|contents|description|comment|note|notes|editor";

/// Whether one of the two holds all the words of the other, as they are or reworded.
pub fn bears_the_name(input: &Element, name: &str) -> bool {
    let hint = input.state.hint.then_some(input.text.as_str());
    let mut captions =
        [input.label.as_deref(), hint, input.column.as_deref()].into_iter().flatten().map(stems);
    let within = |few: &[String], many: &[String]| few.iter().all(|stem| many.contains(stem));
    let wanted = stems(name);
    captions.any(|own| {
        let is_reworded = || lexicon::rewordings(name).iter().any(|other| stems(other) == own);
        !own.is_empty() && (within(&wanted, &own) || within(&own, &wanted) || is_reworded())
    })
}

pub fn names_an_input(screen: &Screen, name: &str) -> bool {
    screen.elements.iter().any(|it| it.kind.is_input() && bears_the_name(it, name))
}

/// The input that follows the one text which spells the intent's name, where no input has it for a label.
pub fn input_after<'a>(situation: &Situation<'a>, want: Want) -> Option<Found<'a>> {
    let (screen, target) = (situation.screen, &situation.intent().target);
    let name = target.name.as_deref().filter(|_| target.ordinal.is_none() && !target.every)?;
    let inputs = Query::named(want, "").admitted(screen);
    if !situation.is_at_its_record()
        || inputs
            .iter()
            .any(|input| bears_the_name(input, name) && !wrong_input::is_called_otherwise(situation, input))
    {
        return None;
    }
    let caption = caption_that_spells(screen, name)?;
    let all = screen.elements.iter().filter(|it| it.kind.is_input());
    let reached = all.filter_map(|input| Some((way_to(caption.bounds, input.first_line())?, input)));
    let (_, input) = reached.min_by(|one, other| one.0.total_cmp(&other.0))?;
    // A label that stands apart from the caption is another's.
    let is_of_its_block = |label: &String| {
        let is_another_line = caption.text.ends_with(':') && label.contains(':') && *label != caption.text;
        !is_another_line
            && screen
                .elements
                .iter()
                .any(|text| text.text == *label && text.bounds.gap(caption.bounds) < 12.0)
    };
    let heads_a_section =
        spells_out(&situation.intent().said, &format!("under {name}")) && !labels_an_input(screen, caption);
    let is_free = (heads_a_section || input.label.as_ref().is_none_or(is_of_its_block))
        && inputs.iter().any(|fitting| fitting.id == input.id)
        && !situation.history().filled.contains(&input.id);
    is_free.then(|| Found { trust: TRUST, ..settled(input) })
}

fn caption_that_spells<'a>(screen: &'a Screen, name: &str) -> Option<&'a Element> {
    let wanted = stems(name);
    let extra = |text: &Element| {
        let own = stems(&text.text);
        let holds = text.kind.is_text() && wanted.iter().all(|stem| own.contains(stem));
        own.len().checked_sub(wanted.len()).filter(|extra| holds && *extra <= MOST_EXTRA_WORDS)
    };
    let fewest = screen.elements.iter().filter_map(extra).min()?;
    sole(screen.elements.iter().filter(|text| extra(text) == Some(fewest)))
}

/// How far the eye goes from a caption to an input: along its line, or down.
fn way_to(caption: Rect, input: Rect) -> Option<f32> {
    let drop = input.top - caption.bottom;
    match () {
        _ if input.left >= caption.right - 4.0 && (-caption.height() - 24.0..16.0).contains(&drop) => {
            Some((input.centre().y - caption.centre().y).abs() + 0.05 * (input.left - caption.right))
        }
        _ => ((-4.0..FARTHEST_BELOW).contains(&drop) && input.left < caption.right + 40.0)
            .then(|| 10.0 + drop + 0.05 * input.gap(caption)),
    }
}

/// A toolbar or a row of tabs may stand between a large field and its caption, and a person may call it by its size.
pub fn text_area<'a>(situation: &Situation<'a>, said: &str) -> Option<Found<'a>> {
    let (screen, target, filled) = (situation.screen, &situation.intent().target, situation.history().filled);
    let large = screen.elements.iter().filter(|it| it.is_a_text_area() && !filled.contains(&it.id));
    let names: Vec<String> = target.name.iter().flat_map(|name| lexicon::wordings(name)).collect();
    let is_over = |caption: &Element, field: &Element| {
        let drop = field.bounds.top - caption.bounds.top;
        (-12.0..130.0).contains(&drop)
            && caption.bounds.left < field.bounds.left + 40.0
            && field.bounds.gap(caption.bounds) < 220.0
            && !caption.kind.is_input()
            && names.iter().any(|name| stems(name) == stems(&caption.text))
    };
    let captioned = large.clone().find(|field| screen.elements.iter().any(|caption| is_over(caption, field)));
    let by_its_sort = || {
        let is_meant = mentions(said, &format!("big|large|main|{OF_A_TEXT}")) || is_unnamed_prose(situation);
        sole(large).filter(|_| is_meant)
    };
    let field =
        captioned.or_else(by_its_sort).filter(|_| situation.is_at_its_record() && !screen.is_desktop())?;
    (!wrong_input::is_called_otherwise(situation, field)).then(|| Found { trust: TRUST, ..settled(field) })
}

fn is_unnamed_prose(situation: &Situation) -> bool {
    let target = &situation.intent().target;
    let is_a_sentence = |value: String| sort_of(&value) == "description" && value.ends_with(['.', '!', '?']);
    target.name.is_none()
        && target.noun.is_none()
        && situation.value().map(|it| it.to_string()).is_some_and(is_a_sentence)
}

/// Whether the name is only a word for a form's main text, and no input's whole label.
pub fn names_the_main_text(situation: &Situation) -> bool {
    let Some(name) = situation.intent().target.name.as_deref() else { return is_unnamed_prose(situation) };
    let is_a_label = |input: &Element| input.kind.is_input() && stems(input.name()) == stems(name);
    OF_A_TEXT.split('|').any(|word| stems(word) == stems(name))
        && !situation.screen.elements.iter().any(is_a_label)
}
