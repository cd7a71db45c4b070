//! The text that names an input.

use crate::domain::{Element, Kind, Screen};

/// A toggle's label stands right of it. Any other input's stands left of it or above it.
pub fn of(screen: &Screen, input: &Element) -> Option<String> {
    if !input.kind.is_input() {
        return None;
    }
    if input.kind.is_toggle()
        && let Some(text) = screen.right_of(input).filter(is_wordy).filter(|text| distance(text, input) < 2.0)
        && !runs_leftwards(text)
    {
        return Some(whole_phrase(screen, text));
    }
    mirrored(screen, input).or_else(|| left_or_above(screen, input)).map(|text| text.text.clone())
}

fn is_wordy(element: &&Element) -> bool {
    element.kind.is_text() && element.text.chars().any(char::is_alphanumeric)
}

/// In heights of the text.
fn distance(text: &Element, input: &Element) -> f32 {
    text.bounds.gap(input.bounds) / text.bounds.height()
}

/// The label in a form that runs from right to left.
fn mirrored<'a>(screen: &'a Screen, input: &'a Element) -> Option<&'a Element> {
    let over = screen.above(input).filter(|text| {
        (text.bounds.right - input.bounds.right).abs() < 1.5 * text.bounds.height()
            && distance(text, input) < 1.8
    });
    let beside = if input.kind.is_toggle() { screen.left_of(input) } else { screen.right_of(input) };
    let beside = beside.filter(|text| distance(text, input) < 12.0);
    [beside, over].into_iter().flatten().filter(is_wordy).find(|text| runs_leftwards(text))
}

fn left_or_above<'a>(screen: &'a Screen, input: &'a Element) -> Option<&'a Element> {
    let left = to_the_left(screen, input);
    let above = screen.above(input).filter(is_wordy).filter(|text| {
        let aligned = (text.bounds.left - input.bounds.left).abs() < 1.5 * text.bounds.height();
        let centred =
            (text.bounds.centre().x - input.bounds.centre().x).abs() < 12.0 && !input.kind.is_toggle();
        let is_close = distance(text, input) < if left.is_some() { 1.8 } else { 2.6 };
        (aligned || centred && left.is_none())
            && !text.state.heading
            && is_close
            && !labels_a_toggle(screen, text)
    });
    let cost =
        |text: &Element, distance: f32| distance - if text.text.ends_with([':', '*']) { 0.7 } else { 0.0 };
    match (left, above) {
        (Some(left), Some(above))
            if cost(above, distance(above, input) + 0.3) < cost(left, distance(left, input) / 9.0)
                || left.words.len() > 8 && above.words.len() < 5 =>
        {
            Some(over_its_hint(screen, above))
        }
        _ => left.or(above.map(|text| over_its_hint(screen, text))),
    }
}

fn to_the_left<'a>(screen: &'a Screen, input: &'a Element) -> Option<&'a Element> {
    // An asterisk or a help icon may stand between a label and its input.
    let ornament = |element: &Element| !element.kind.is_input() && !is_wordy(&element);
    let left = screen.left_of(input).and_then(|next| match ornament(next) {
        true => screen.left_of(next).filter(|text| {
            text.bounds.gap(next.bounds) < text.bounds.height()
                || next.kind == Kind::Icon && !input.kind.is_toggle() && text.words.len() > 1
        }),
        false => Some(next),
    });
    left.filter(is_wordy).filter(|text| {
        distance(text, input) < if text.kind == Kind::Link { 3.0 } else { 26.0 }
            && !labels_a_toggle(screen, text)
    })
}

/// A sentence of help may stand between a label and its input.
fn over_its_hint<'a>(screen: &'a Screen, text: &'a Element) -> &'a Element {
    let is_a_sentence = |it: &Element| it.words.len() > 3 && it.text.ends_with('.');
    let heads_it = |upper: &&Element| {
        let is_close = upper.bounds.gap(text.bounds) < 0.8 * text.bounds.height()
            && (upper.bounds.left - text.bounds.left).abs() < 3.0;
        upper.kind == Kind::Text && upper.words.len() < 6 && !is_a_sentence(upper) && is_close
    };
    screen.above(text).filter(|_| is_a_sentence(text)).filter(heads_it).unwrap_or(text)
}

/// Hebrew, Arabic and their neighbours in Unicode.
fn runs_leftwards(text: &Element) -> bool {
    text.text.contains(|letter| ('\u{590}'..'\u{900}').contains(&letter))
}

fn labels_a_toggle(screen: &Screen, text: &Element) -> bool {
    let close = |toggle: &Element| toggle.bounds.gap(text.bounds) < text.bounds.height();
    screen.left_of(text).is_some_and(|toggle| toggle.kind.is_toggle() && close(toggle))
}

/// The text with what follows it on its line, since a link in a label is an element of its own.
fn whole_phrase(screen: &Screen, first: &Element) -> String {
    let following = std::iter::successors(Some(first), |text| {
        let adjoins = |next: &&Element| next.bounds.gap(text.bounds) < 0.5 * text.bounds.height();
        screen.right_of(text).filter(|next| next.kind.is_text() && next.id > text.id).filter(adjoins)
    });
    following.map(|text| text.text.as_str()).collect::<Vec<_>>().join(" ")
}
