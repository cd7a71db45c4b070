//! Puts lines and icons into the controls that hold them.

use image::RgbImage;

use super::detector::{Control, Line};
use super::icons::Icon;
use super::pixels;
use crate::domain::{Element, Kind, Rect, Word, calendar};

const WIDE_LETTERS: [char; 4] = ['m', 'w', 'M', 'W'];

pub fn elements(
    image: &RgbImage,
    mut lines: Vec<Line>,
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
    let mut free = Vec::new();
    lines.retain(|line| !line.words.is_empty());
    lines.sort_by(|one, other| one.bounds.top.total_cmp(&other.bounds.top));
    for line in lines {
        match holder(&mut held, line.bounds) {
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
            _ => free.extend(runs(image, &line)),
        }
    }
    for (element, control) in held.iter_mut().zip(controls) {
        element.text = joined(&element.words);
        // A date field's calendar icon stands where a select has its arrow. Only a field shows what is not its value.
        let shows_a_format = element.text.contains("yyyy") || element.text.starts_with("--:--");
        let holds_a_date = control.value.as_ref().is_some_and(|value| {
            !element.text.contains('-') && calendar::date(value, None).is_some() && value.contains('-')
        });
        if element.kind == Kind::Select && (shows_a_format || holds_a_date) {
            element.kind = Kind::Field;
        }
        if let Some(value) = control.value.filter(|_| element.kind.is_input()) {
            element.state.exact = true;
            element.state.hint = value.is_empty() && !element.text.is_empty();
            if !value.is_empty() {
                element.text = value;
            }
        }
    }
    for icon in icons {
        let among_words =
            free.iter().any(|text| text.text.len() > 1 && icon.bounds.share_inside(text.bounds) > 0.7);
        if !among_words && !absorbed(&mut held, &icon) {
            let Icon { bounds, words, confidence } = icon;
            free.push(Element { kind: Kind::Icon, bounds, icon: words, confidence, ..Element::default() });
        }
    }
    for control in &mut held {
        // Words that fill a small box evenly are its caption. A value starts at the left, and leaves room.
        let margins = control.words.first().zip(control.words.last()).map(|(first, last)| {
            [first.bounds.left - control.bounds.left, control.bounds.right - last.bounds.right]
        });
        let is_filled = margins.is_some_and(|[left, right]| {
            (left - right).abs() < 4.0 && left > 3.0 && left < control.bounds.height()
        });
        let is_a_caption = control.words.len() < 3
            && control.text.len() > 1
            && control.text.starts_with(char::is_uppercase)
            && !control.text.contains(char::is_numeric);
        if control.kind == Kind::Field
            && is_filled
            && is_a_caption
            && !control.state.exact
            && control.bounds.width() < 5.0 * control.bounds.height()
        {
            control.kind = Kind::Button;
        }
        // Nothing could be typed into a square that holds a picture.
        let is_square = control.bounds.width() < 1.5 * control.bounds.height();
        let pictured = !control.icon.is_empty()
            || free
                .iter()
                .any(|icon| icon.kind == Kind::Icon && icon.bounds.share_inside(control.bounds) > 0.7);
        if control.kind == Kind::Field
            && is_square
            && pictured
            && control.text.is_empty()
            && !control.state.exact
        {
            control.kind = Kind::Button;
        }
    }
    // A button with nothing on it, whose edge runs through a line of words, is none.
    held.retain(|control| {
        let cuts =
            |text: &Element| text.words.iter().any(|word| word.bounds.share_inside(control.bounds) > 0.15);
        control.kind != Kind::Button
            || !control.text.is_empty()
            || !control.icon.is_empty()
            || !free.iter().any(cuts)
    });
    held.extend(free);
    held.iter_mut().for_each(|element| element.colour = pixels::colour(image, element.bounds));
    held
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

/// Splits a line at wide gaps, and where a link clearly starts or ends.
fn runs(image: &RgbImage, line: &Line) -> Vec<Element> {
    let linked = |bounds: Rect| {
        let under = line.links.iter().filter(|(x, _)| (bounds.left - 2.0..=bounds.right + 2.0).contains(x));
        let (sum, count) = under.fold((0.0, 0.0), |(sum, count), (_, chance)| (sum + chance, count + 1.0));
        if count > 0.0 { sum / count } else { 0.5 }
    };
    let link_ends = |one: Rect, next: Rect| {
        let step = (linked(one) - linked(next)).abs();
        step > 0.85 || step > 0.25 && pixels::inks_differ(image, one, next)
    };
    // A witness's boxes are exact enough to tell the gap between two links of a bar from a space.
    let letters: usize = line.words.iter().map(|word| word.text.chars().count()).sum();
    let letter = line.words.iter().map(|word| word.bounds.width()).sum::<f32>() / letters.max(1) as f32;
    let widest_space = match line.witnessed && line.words.len() < 9 {
        true => (1.15 * letter).clamp(0.4 * line.bounds.height(), 0.75 * line.bounds.height()),
        false => 0.75 * line.bounds.height(),
    };
    let together = |one: &Word, next: &Word| {
        // The reader places a letter by one point of it, so a wide one seems to leave a gap.
        let is_wide = one.text.ends_with(WIDE_LETTERS) || next.text.starts_with(WIDE_LETTERS);
        let slack = if is_wide && !line.witnessed { 0.25 * line.bounds.height() } else { 0.0 };
        let gap = next.bounds.left - one.bounds.right - slack;
        let separates = |word: &Word| ["|", "/", "›", "»", "·"].contains(&word.text.as_str());
        !separates(one) && !separates(next) && gap < widest_space && !link_ends(one.bounds, next.bounds)
    };
    let runs = line.words.chunk_by(together).filter_map(|words| {
        let across = words.iter().map(|word| word.bounds).reduce(Rect::union)?;
        Some(Element {
            kind: if linked(across) > 0.5 { Kind::Link } else { Kind::Text },
            bounds: Rect { left: across.left, right: across.right, ..line.bounds },
            state: crate::domain::State { hint: false, unwitnessed: !line.witnessed, ..line.state },
            text: joined(words),
            words: words.to_vec(),
            confidence: line.confidence,
            ..Element::default()
        })
    });
    runs.collect()
}

fn joined(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}
