//! Settles which boxes are inputs, by what a witness says of them.

use image::RgbImage;

use super::TALLEST_LINE;
use crate::domain::{Kind, Rect};
use crate::sight::detections::{Control, Line, SURE};
use crate::sight::outline;
use crate::surface::Testimony;

/// An input's characters are a value, and a page's own words are not. A witness tells which a box holds.
pub fn by_testimony(image: &RgbImage, controls: &mut Vec<Control>, lines: &[Line]) {
    // No input holds a heading, so such a box is a card.
    controls.retain(|control| {
        let heads = |line: &Line| line.state.heading && line.bounds.share_inside(control.bounds) > 0.9;
        control.value.is_some() || control.bounds.height() < 6.0 * TALLEST_LINE || !lines.iter().any(heads)
    });
    // A witness is silent on a canvas or a foreign frame, so its silence only tells near words that it gave.
    let witnessed_nearby = |bounds: Rect| {
        let nearest =
            lines.iter().min_by(|one, other| one.bounds.gap(bounds).total_cmp(&other.bounds.gap(bounds)));
        nearest.is_some_and(|line| line.witnessed)
    };
    controls.retain_mut(|control| {
        let bounds = control.bounds;
        let is_inside = |line: &Line| line.bounds.share_inside(bounds) > 0.7;
        let mut own_words = lines.iter().filter(|line| line.witnessed && is_inside(line));
        match (control.kind, &control.value, own_words.clone().count()) {
            (Kind::Button | Kind::Tab | Kind::List, Some(_), 0) => control.kind = Kind::Field,
            // A list shows its value, so what stands in an empty one is a field's hint.
            (Kind::Select, Some(value), 0) if value.is_empty() && lines.iter().any(is_inside) => {
                control.kind = Kind::Field
            }
            (Kind::Field, None, 2..) if control.bounds.height() > 60.0 => control.kind = Kind::List,
            (Kind::Field, None, 1..) => return own_words.all(|line| line.state.hint),
            (Kind::Field, None, 0) if witnessed_nearby(control.bounds) => {
                return control.confidence >= SURE && outline::is_closed(image, control.bounds);
            }
            _ => {}
        }
        true
    });
}

/// A line whose characters are an input's value or its hint stands in an input, however faint the outline is.
pub fn around_values(controls: &mut Vec<Control>, lines: &[Line], testimony: &[Testimony]) {
    for (line, said) in lines.iter().zip(testimony) {
        let is_its_text =
            |value: &&String| !line.witnessed || line.words.iter().all(|word| value.contains(&word.text));
        let Some(value) = said.value.as_ref().filter(is_its_text) else { continue };
        let holds_it = |control: &Control| line.bounds.share_inside(control.bounds) > 0.5;
        if line.words.is_empty() || controls.iter().any(holds_it) {
            continue;
        }
        let bounds = line.bounds.grown(4.0, 4.0);
        let goes_on = |area: &&mut Control| {
            let has_lines = value.contains('\n') || value.len() > 40 || area.bounds.level_with(bounds);
            area.value.as_ref() == Some(value) && has_lines && area.bounds.gap(bounds) < 4.0 * TALLEST_LINE
        };
        match controls.iter_mut().find(goes_on) {
            Some(area) => area.bounds = area.bounds.union(bounds),
            None => controls.push(Control::field(bounds, Some(value.clone()))),
        }
    }
}
