//! Bringing a slider or a stepper to a number, by looking at the number after each move.

use super::offer::{Offers, settled};
use crate::domain::words::number;
use crate::domain::{Action, Element, Expect, Key, Point, Purpose, Rect, Risk, Screen, Step, Text};
use crate::verify::Found;

const MOST_MOVES: usize = 8;
const LONGEST_MOVE: f64 = 300.0;
/// The width of a stepper's arrows.
const ARROWS: f32 = 16.0;

pub fn grasp(offers: &mut Offers, slider: Found) {
    let candidate = offers.click(Purpose::OpenInput, slider);
    (candidate.risk, candidate.expect) = (Risk::Edits, Expect::Nothing);
}

/// The number printed beside the input, or else its own value.
fn reading(screen: &Screen, input: &Element) -> Option<f64> {
    let beside =
        screen.elements.iter().filter(|text| text.kind.is_text() && text.bounds.gap(input.bounds) < 45.0);
    let printed = beside.filter_map(|text| {
        Some((text.bounds.gap(input.bounds), text.words.iter().rev().find_map(|word| number(&word.text))?))
    });
    number(input.value()).or(printed.min_by(|one, other| one.0.total_cmp(&other.0)).map(|nearest| nearest.1))
}

pub fn adjust(offers: &mut Offers, slider: &Element, value: &Text) {
    approach(offers, slider, value, |up| Action::press(if up { Key::Right } else { Key::Left }));
}

/// A stepper's two arrows are stacked at the field's right end.
pub fn step(offers: &mut Offers, field: &Element, value: &Text) {
    let end = Point::new(field.bounds.right, field.bounds.centre().y);
    let near = |arrows: &&Element| {
        arrows.id != field.id && arrows.bounds.width() < 30.0 && arrows.bounds.centre().distance(end) < 20.0
    };
    let arrows = offers
        .situation
        .screen
        .elements
        .iter()
        .filter(near)
        .map(|arrows| arrows.bounds.right)
        .reduce(f32::max);
    // Arrows that were not seen stand within the end, or else just beyond it.
    let mut readings = offers
        .situation
        .steps_to(Purpose::Adjust)
        .filter_map(Step::aimed_at)
        .chain([field])
        .map(Element::value);
    let beyond = if readings.next() == readings.next() { ARROWS } else { 0.0 };
    let bounds = Rect { right: arrows.unwrap_or(field.bounds.right + beyond), ..field.bounds };
    approach(offers, field, value, |up| {
        Action::click(Point::new(
            bounds.right - ARROWS / 2.0,
            bounds.top + bounds.height() * if up { 0.27 } else { 0.73 },
        ))
    });
}

fn approach(offers: &mut Offers, input: &Element, value: &Text, nudge: impl Fn(bool) -> Action) {
    let situation = offers.situation;
    let (Some(wanted), Some(now)) = (number(&value.to_string()), reading(situation.screen, input)) else {
        return;
    };
    if now == wanted {
        offers.already(&format!("see {value} on"), settled(input));
        return;
    }
    let moves: Vec<_> = situation.steps_to(Purpose::Adjust).collect();
    // The first nudge measures how far one goes.
    let stride = moves.last().and_then(|last| {
        Some((now - reading(&last.screen, last.aimed_at()?)?).abs() / last.action()?.actions.len() as f64)
    });
    let stride = stride.filter(|stride| *stride > 0.0 || moves.len() > 1);
    let count = stride.map_or(1.0, |stride| ((wanted - now).abs() / stride).round().min(LONGEST_MOVE));
    if moves.len() < MOST_MOVES && stride != Some(0.0) && count >= 1.0 {
        let candidate = offers.aimed(
            Purpose::Adjust,
            &format!("move towards {value}:"),
            settled(input),
            vec![nudge(wanted > now); count as usize],
        );
        (candidate.risk, candidate.expect) = (Risk::Edits, Expect::Nothing);
    }
}
