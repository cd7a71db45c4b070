//! Puts lines and icons into the controls that hold them.

use image::RgbImage;

use super::detections::{Control, Line};
use super::icons::Icon;
use super::{colour, runs};
use crate::domain::{Element, Kind, Rect, calendar};

pub fn elements(
    image: &RgbImage,
    lines: Vec<Line>,
    controls: Vec<Control>,
    icons: Vec<Icon>,
) -> Vec<Element> {
    let mut held: Vec<Element> = (controls.iter())
        .map(|control| Element {
            kind: control.kind,
            bounds: control.bounds,
            state: control.state,
            confidence: control.confidence,
            ..Element::default()
        })
        .collect();
    let mut free = place_lines(image, lines, &mut held);
    for (element, control) in held.iter_mut().zip(controls) {
        settle_text(element, control.value);
    }
    place_icons(icons, &mut held, &mut free);
    for field in held.iter_mut().filter(|control| control.kind == Kind::Field && !control.state.exact) {
        if has_a_caption(field) || is_a_pictured_square(field, &free) {
            field.kind = Kind::Button;
        }
    }
    held.retain(|control| !is_a_phantom_button(control, &free));
    held.extend(free);
    held.iter_mut().for_each(|element| element.colour = colour::of(image, element.bounds));
    held
}

/// Gives each control its words, and makes elements of the other lines.
fn place_lines(image: &RgbImage, mut lines: Vec<Line>, held: &mut [Element]) -> Vec<Element> {
    let mut free = Vec::new();
    lines.retain(|line| !line.words.is_empty());
    lines.sort_by(|one, other| one.bounds.top.total_cmp(&other.bounds.top));
    for line in lines {
        match holder(held, line.bounds) {
            // The mark in a checkbox can look like a letter.
            Some(toggle) if toggle.kind.is_toggle() => {}
            // Each option of a list is a target of its own.
            Some(control) if !matches!(control.kind, Kind::List | Kind::Slider) => {
                control.state.hint = control.kind == Kind::Field && line.state.hint;
                let beside = control.words.first().is_some_and(|word| word.bounds.level_with(line.bounds));
                control.words.extend(line.words);
                if beside {
                    control.words.sort_by(|one, other| one.bounds.left.total_cmp(&other.bounds.left));
                }
            }
            _ => free.extend(runs::of(image, &line)),
        }
    }
    free
}

/// An input's text is the value that a witness gave, or else its words.
fn settle_text(element: &mut Element, value: Option<String>) {
    element.text = runs::joined(&element.words);
    // A date field's calendar icon stands where a select has its arrow. Only a field shows what is not its value.
    let shows_a_format = element.text.contains("yyyy") || element.text.starts_with("--:--");
    let holds_a_date = value.as_ref().is_some_and(|value| {
        !element.text.contains('-') && calendar::date(value, None).is_some() && value.contains('-')
    });
    if element.kind == Kind::Select && (shows_a_format || holds_a_date) {
        element.kind = Kind::Field;
    }
    if let Some(value) = value.filter(|_| element.kind.is_input()) {
        element.state.exact = true;
        element.state.hint = value.is_empty() && !element.text.is_empty();
        if !value.is_empty() {
            element.text = value;
        }
    }
}

fn place_icons(icons: Vec<Icon>, held: &mut [Element], free: &mut Vec<Element>) {
    for icon in icons {
        let among_words =
            free.iter().any(|text| text.text.len() > 1 && icon.bounds.share_inside(text.bounds) > 0.7);
        if !among_words && !absorbed(held, &icon) {
            let Icon { bounds, words, confidence } = icon;
            free.push(Element { kind: Kind::Icon, bounds, icon: words, confidence, ..Element::default() });
        }
    }
}

/// Words that fill a small box evenly are its caption. A value starts at the left, and leaves room.
fn has_a_caption(control: &Element) -> bool {
    let Some((first, last)) = control.words.first().zip(control.words.last()) else { return false };
    let (left, right) = (first.bounds.left - control.bounds.left, control.bounds.right - last.bounds.right);
    let is_filled = (left - right).abs() < 4.0 && left > 3.0 && left < control.bounds.height();
    let is_worded_so = control.words.len() < 3
        && control.text.len() > 1
        && control.text.starts_with(char::is_uppercase)
        && !control.text.contains(char::is_numeric);
    is_filled && is_worded_so && control.bounds.width() < 5.0 * control.bounds.height()
}

/// Nothing could be typed into a square that holds a picture.
fn is_a_pictured_square(control: &Element, free: &[Element]) -> bool {
    let is_its_icon =
        |icon: &Element| icon.kind == Kind::Icon && icon.bounds.share_inside(control.bounds) > 0.7;
    control.bounds.width() < 1.5 * control.bounds.height()
        && control.text.is_empty()
        && (!control.icon.is_empty() || free.iter().any(is_its_icon))
}

/// A button with nothing on it, whose edge runs through a line of words, is none.
fn is_a_phantom_button(control: &Element, free: &[Element]) -> bool {
    let cuts = |text: &Element| text.words.iter().any(|word| word.bounds.share_inside(control.bounds) > 0.15);
    control.kind == Kind::Button
        && control.text.is_empty()
        && control.icon.is_empty()
        && free.iter().any(cuts)
}

/// The smallest control that the box lies in.
fn holder(controls: &mut [Element], bounds: Rect) -> Option<&mut Element> {
    let around = controls.iter_mut().filter(|control| bounds.share_inside(control.bounds) > 0.7);
    around.min_by(|one, other| one.bounds.area().total_cmp(&other.bounds.area()))
}

/// Gives the icon to its control. One in a field, a tab or a wide bar can also be clicked by itself.
fn absorbed(controls: &mut [Element], icon: &Icon) -> bool {
    let Some(control) = holder(controls, icon.bounds) else { return false };
    // Buttons that touch may be seen as one.
    if control.kind == Kind::Button
        && control.text.is_empty()
        && control.bounds.width() > 2.2 * control.bounds.height()
    {
        return false;
    }
    let is_a_cross = icon.words.first().is_some_and(|word| word == "close");
    // A cross in a field empties it, and says nothing of what the field is for.
    if control.icon.is_empty() && (control.kind == Kind::Button || control.kind == Kind::Field && !is_a_cross)
    {
        control.icon.clone_from(&icon.words);
    }
    let closes = is_a_cross && !control.text.is_empty();
    !closes && !matches!(control.kind, Kind::Field | Kind::Tab | Kind::List)
}
