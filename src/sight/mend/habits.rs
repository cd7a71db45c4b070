//! Controls that go against the habits of user interfaces are something else.

use image::RgbImage;

use super::TALLEST_LINE;
use crate::domain::{Kind, Rect};
use crate::sight::colour;
use crate::sight::detections::{Control, Line};

/// A radio button is one of several. A round, coloured one by itself is an icon.
pub fn lone_radios(image: &RgbImage, controls: &mut Vec<Control>, icons: &mut Vec<Rect>) {
    let radios: Vec<Rect> = controls.iter().filter(|it| it.kind == Kind::Radio).map(|it| it.bounds).collect();
    let is_lone = |control: &mut Control| {
        let own = control.bounds;
        let is_its_fellow = |other: &Rect| {
            let stacked = (other.left - own.left).abs() < 4.0 && other.gap(own) < 120.0;
            *other != own && (stacked || other.level_with(own) && (other.height() - own.height()).abs() < 3.0)
        };
        control.kind == Kind::Radio && !radios.iter().any(is_its_fellow) && colour::of(image, own).is_some()
    };
    icons.extend(controls.extract_if(.., is_lone).map(|control| control.bounds));
}

/// A box to tick is about as high as a line. What is far higher is a logo or a portrait.
pub fn outsize_toggles(controls: &mut Vec<Control>, lines: &[Line]) {
    let mut heights: Vec<f32> = lines.iter().map(|line| line.bounds.height()).collect();
    heights.sort_by(f32::total_cmp);
    let usual = heights.get(heights.len() / 2).map_or(TALLEST_LINE, |middle| middle.max(TALLEST_LINE));
    controls.retain(|control| !control.kind.is_toggle() || control.bounds.height() < 2.2 * usual);
}

/// A button has one caption. A box with several that stand apart on one line is a bar, and each of them is a target.
pub fn bars(controls: &mut Vec<Control>, lines: &[Line]) {
    controls.retain(|control| {
        let within = lines.iter().filter(|line| line.bounds.share_inside(control.bounds) > 0.7);
        let worded =
            within.flat_map(|line| &line.words).filter(|word| word.text.contains(char::is_alphabetic));
        let mut words: Vec<Rect> = worded.map(|word| word.bounds).collect();
        words.sort_by(|one, other| one.left.total_cmp(&other.left));
        let stand_apart =
            |pair: &&[Rect]| pair[0].level_with(pair[1]) && pair[1].left - pair[0].right > pair[0].height();
        let most_gaps = usize::from(control.bounds.width() < 20.0 * control.bounds.height());
        control.kind != Kind::Button || words.windows(2).filter(stand_apart).count() <= most_gaps
    });
}

/// A form's striped row can pass for one wide input that holds both the label and, far from it, the value.
pub fn stripes(controls: &mut [Control], lines: &[Line]) {
    let is_wide = |it: &&mut Control| {
        matches!(it.kind, Kind::Field | Kind::Select) && it.bounds.width() > 20.0 * it.bounds.height()
    };
    for control in controls.iter_mut().filter(is_wide) {
        let row = control.bounds;
        let mut held: Vec<Rect> =
            lines.iter().map(|line| line.bounds).filter(|line| line.share_inside(row) > 0.7).collect();
        held.sort_by(|one, other| one.left.total_cmp(&other.left));
        if let [label, value] = held[..]
            && label.left - row.left < row.height()
            && value.left - label.right > 4.0 * row.height()
            && row.right - value.right > 4.0 * row.height()
        {
            control.bounds = Rect { left: value.left - 6.0, right: value.right + row.height(), ..row };
        }
    }
}
