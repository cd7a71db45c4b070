//! Settles controls by the edges in the picture, before any word is known.

use image::RgbImage;

use super::TALLEST_LINE;
use crate::domain::{Kind, Rect};
use crate::sight::detections::{Control, SURE};
use crate::sight::outline;

/// Joins the pieces of wide controls, and drops fields that have no outline.
pub fn by_outlines(image: &RgbImage, controls: Vec<Control>) -> Vec<Control> {
    let mut kept = Vec::new();
    for control in controls.into_iter().filter(|control| !is_a_scroll_bar(control)) {
        if let Some(bounds) = outline_of(image, &control) {
            join_or_add(image, &mut kept, Control { bounds, ..control });
        }
    }
    drop_arrows(&mut kept);
    drop_striped_rows(&mut kept);
    drop_panels(&mut kept);
    kept
}

fn is_a_scroll_bar(control: &Control) -> bool {
    control.kind != Kind::Slider
        && control.bounds.width() < TALLEST_LINE
        && control.bounds.height() > 2.0 * TALLEST_LINE
}

/// The control's box as the picture's edges have it. None where they show no control.
fn outline_of(image: &RgbImage, control: &Control) -> Option<Rect> {
    match control.kind {
        Kind::Button => outline::traced(image, control.bounds),
        Kind::Field | Kind::Select | Kind::List => {
            let bounds = outline::traced(image, control.bounds)?;
            if control.confidence < SURE && !outline::is_closed(image, bounds) {
                return None;
            }
            Some(if bounds.height() > 56.0 { outline::deepened(image, bounds) } else { bounds })
        }
        _ => Some(control.bounds),
    }
}

fn join_or_add(image: &RgbImage, kept: &mut Vec<Control>, control: Control) {
    let one_rail = |other: &Control| {
        let both = [other.kind, control.kind] == [Kind::Slider; 2] && other.bounds.level_with(control.bounds);
        both && outline::rail_joins(image, other.bounds, control.bounds)
    };
    // Two inputs never share most of one's room.
    let is_a_piece = |other: &Control| {
        let (one, two) = (other.bounds, control.bounds);
        [other.kind, control.kind].iter().all(|kind| matches!(kind, Kind::Field | Kind::Select))
            && one.share_inside(two).max(two.share_inside(one)) > 0.75
            && (one.left - two.left).abs() < 8.0
            && (one.height() - two.height()).abs() < 12.0
    };
    let is_the_same = |other: &Control| other.bounds.overlap(control.bounds) > 0.6;
    match kept.iter_mut().find(|other| is_the_same(other) || one_rail(other) || is_a_piece(other)) {
        Some(piece) if is_a_piece(piece) && !is_the_same(piece) => {
            if control.bounds.area() > piece.bounds.area() {
                *piece = Control { confidence: piece.confidence.max(control.confidence), ..control };
            }
        }
        Some(whole) if whole.kind == Kind::Slider => whole.bounds = whole.bounds.union(control.bounds),
        // Only the piece with the arrow can tell that the whole is a select.
        Some(whole) if whole.kind == Kind::Field && control.kind == Kind::Select => whole.kind = Kind::Select,
        Some(whole) => whole.confidence = whole.confidence.max(control.confidence),
        None => kept.push(control),
    }
}

fn fields_among(controls: &[Control]) -> Vec<Rect> {
    controls.iter().filter(|it| it.kind == Kind::Field).map(|field| field.bounds).collect()
}

/// The arrow at the end of a box that takes typing is no input of its own.
fn drop_arrows(controls: &mut Vec<Control>) {
    let fields = fields_among(controls);
    controls.retain(|Control { kind, bounds, .. }| {
        let ends = |field: &Rect| {
            field.level_with(*bounds) && (field.right - bounds.left).abs() < 0.4 * bounds.height()
        };
        *kind != Kind::Select || bounds.width() > 1.3 * bounds.height() || !fields.iter().any(ends)
    });
}

/// A form's striped row runs from the label to the end of its field.
fn drop_striped_rows(controls: &mut Vec<Control>) {
    let fields = fields_among(controls);
    controls.retain(|Control { kind, bounds, .. }| {
        let is_its_input = |field: &Rect| {
            field.share_inside(*bounds) > 0.75 && field.left > bounds.left + 100.0 && field.width() > 100.0
        };
        *kind != Kind::Field || bounds.height() > 2.0 * TALLEST_LINE || !fields.iter().any(is_its_input)
    });
}

/// A box around other controls is a panel.
fn drop_panels(controls: &mut Vec<Control>) {
    let wide: Vec<Rect> =
        controls.iter().map(|control| control.bounds).filter(|bounds| bounds.width() > 50.0).collect();
    controls.retain(|control| {
        let holds = |other: &Rect| {
            other.share_inside(control.bounds) > 0.9 && other.height() < control.bounds.height() - 8.0
        };
        let is_low = control.bounds.height() < 4.0 * TALLEST_LINE;
        control.kind != Kind::Button && control.confidence >= SURE && is_low || !wide.iter().any(holds)
    });
}
