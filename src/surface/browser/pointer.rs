//! Gestures of the mouse as DevTools events. Points are in CSS pixels.

use serde_json::{Value, json};

use super::input::Stroke;
use super::keyboard::{modifier_bits, while_holding};
use crate::domain::{Button, Modifier, Point};
use crate::surface::drag;

fn event(kind: &str, at: Point, modifiers: u8) -> Value {
    json!({ "type": kind, "x": at.x, "y": at.y, "modifiers": modifiers })
}

fn with_button(mut event: Value, button: Button, clicks: u8) -> Value {
    let (name, bit) = match button {
        Button::Left => ("left", 1),
        Button::Right => ("right", 2),
    };
    let held = event["type"] != "mouseReleased";
    event["button"] = json!(name);
    event["buttons"] = json!(if held { bit } else { 0 });
    event["force"] = json!(if held { 0.5 } else { 0.0 });
    event["clickCount"] = json!(clicks);
    event
}

pub fn hover(at: Point) -> Vec<Stroke> {
    vec![Stroke::Move(event("mouseMoved", at, 0))]
}

pub fn click(at: Point, button: Button, count: u8, holding: &[Modifier]) -> Vec<Stroke> {
    let modifiers = modifier_bits(holding);
    let mut strokes = vec![Stroke::Move(event("mouseMoved", at, modifiers))];
    for nth in 1..=count {
        let [down, up] = ["mousePressed", "mouseReleased"]
            .map(|kind| with_button(event(kind, at, modifiers), button, nth));
        strokes.extend([Stroke::button(down, up), Stroke::Release]);
    }
    while_holding(holding, strokes)
}

/// Chromium turns these moves into HTML drag-and-drop where the page starts one.
pub fn drag(from: Point, to: Point) -> Vec<Stroke> {
    let held = |kind, at, clicks| with_button(event(kind, at, 0), Button::Left, clicks);
    let mut strokes = hover(from);
    strokes.push(Stroke::button(held("mousePressed", from, 1), held("mouseReleased", to, 1)));
    // The last point comes twice: a drop target must be entered, and then be moved over.
    strokes.extend(drag::path(from, to).chain([to]).map(|at| Stroke::Move(held("mouseMoved", at, 0))));
    strokes.push(Stroke::Release);
    strokes
}

pub fn scroll(at: Point, by: Point) -> Vec<Stroke> {
    let wheel = json!({ "type": "mouseWheel", "x": at.x, "y": at.y, "deltaX": by.x, "deltaY": by.y });
    hover(at).into_iter().chain([Stroke::Move(wheel)]).collect()
}
