//! Large boxes, found by their edges. The detector sees too little of a text area at once to find it whole.

use image::RgbImage;

use super::detections::{Control, Line};
use super::pixels;
use crate::domain::{Kind, Rect};
use crate::surface::Testimony;

const NARROWEST: u32 = 140;
const LOWEST: u32 = 44;
/// Rounded corners shorten an edge by up to this.
const CORNER: u32 = 10;
const CONTRAST: u8 = 12;
const MOST_FRAMES: usize = 12;

fn differ(image: &RgbImage, one: (u32, u32), other: (u32, u32)) -> bool {
    pixels::differ_at(image, one, other, CONTRAST)
}

/// Each long level edge, as its row and its two ends.
fn rules(image: &RgbImage) -> Vec<[u32; 3]> {
    let (mut found, width) = (Vec::new(), image.width());
    let rows = pixels::lines(image, pixels::bounds(image));
    for ((above, below), y) in rows.clone().zip(rows.skip(1)).zip(1..) {
        let is_an_edge = |x: &u32| pixels::differ(above[*x as usize], below[*x as usize], CONTRAST);
        // A long edge crosses one of these columns, so only from them is it followed.
        let mut end = 0;
        for x in (0..width).step_by(NARROWEST as usize).filter(is_an_edge) {
            if x >= end {
                let start = (0..=x).rev().take_while(is_an_edge).last().unwrap_or(x);
                end = x + (x..width).take_while(is_an_edge).count() as u32;
                found.extend((end - start >= NARROWEST).then_some([y, start, end]));
            }
        }
    }
    found
}

/// The closed boxes that hold no other control than pieces of themselves.
#[tracing::instrument(name = "frames", skip_all)]
pub fn find(image: &RgbImage, controls: &[Control]) -> Vec<Rect> {
    let rules = rules(image);
    // How far the longest upright edge near the column runs, from a corner's height off the row.
    let side = |near: u32, row: u32, down: bool| {
        let runs = |x: u32| {
            let rows = (CORNER..).map_while(|on| if down { Some(row + on) } else { row.checked_sub(on) });
            rows.take_while(|y| differ(image, (x - 1, *y), (x, *y))).count() as u32
        };
        CORNER + (near.saturating_sub(CORNER).max(1)..near + CORNER).map(runs).max().unwrap_or(0)
    };
    let mut frames: Vec<Rect> = Vec::new();
    // Tabs may break a box's top edge, so it is traced up from the bottom one, unless that is out of view.
    for (&[row, left, right], down) in rules.iter().flat_map(|rule| [(rule, false), (rule, true)]) {
        let height = side(left, row, down).min(side(right, row, down));
        let (mut top, bottom) = if down { (row, row + height) } else { (row.saturating_sub(height), row) };
        let divides = |other: &&[u32; 3]| {
            other[1].abs_diff(left) < CORNER
                && other[2].abs_diff(right) < 2 * CORNER
                && (top + 6..bottom.saturating_sub(6)).contains(&other[0])
        };
        let divider = rules.iter().rfind(divides);
        top = divider.map_or(top, |divider| divider[0]);
        if bottom < top + LOWEST || down && (bottom + 2 < image.height() || divider.is_some()) {
            continue;
        }
        let frame = Rect::new(left as f32, top as f32, right as f32, bottom as f32);
        let rules_it_out = |control: &Control| {
            let is_a_piece = control.kind != Kind::Button
                && control.bounds.width() > 0.8 * frame.width()
                && control.bounds.top < frame.top + 12.0;
            control.bounds.share_inside(frame) > 0.8 && !is_a_piece && control.confidence > 0.8
        };
        if !controls.iter().any(rules_it_out) && !frames.iter().any(|other| other.overlap(frame) > 0.8) {
            frames.push(frame);
        }
    }
    let all = frames.clone();
    frames.retain(|frame| !all.iter().any(|inner| inner != frame && inner.share_inside(*frame) > 0.95));
    frames.truncate(MOST_FRAMES);
    frames
}

/// Makes a field of each frame that a witness knows a value for, or that has a grip for resizing it.
pub fn adopt(
    image: &RgbImage,
    frames: &[Rect],
    testimony: &[Testimony],
    lines: &[Line],
    controls: &mut Vec<Control>,
) {
    for (at, &bounds) in frames.iter().enumerate() {
        let value = testimony.get(at).and_then(|said| said.value.clone());
        // The value of a small input in the middle of a panel is not the panel's.
        let words = lines
            .iter()
            .filter(|line| line.witnessed && !line.state.hint && line.bounds.share_inside(bounds) > 0.9);
        let is_its_own =
            |value: &String| words.flat_map(|line| &line.words).all(|word| value.contains(&word.text));
        if value.as_ref().is_some_and(is_its_own) || testimony.is_empty() && has_a_grip(image, bounds) {
            controls.retain(|control| control.bounds.share_inside(bounds) < 0.6);
            controls.push(Control::field(bounds, value));
        }
    }
}

fn has_a_grip(image: &RgbImage, frame: Rect) -> bool {
    let [_, _, right, bottom] = frame.rounded().map(|edge| edge.max(16) as u32);
    let slants = |x: u32, y: u32| {
        (0..4).all(|on| {
            differ(image, (x + on, y - on), (x + on - 2, y - on - 1))
                && !differ(image, (x + on, y - on), (x, y))
        })
    };
    let is_plain = |x: u32, y: u32| !differ(image, (x - 3, y - 5), (x - 9, y - 11));
    (right - 12..right - 3)
        .any(|x| (bottom - 5..bottom).any(|y| y > 11 && x > 9 && slants(x, y) && is_plain(x, y)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closed_box_is_a_frame_and_two_rules_are_none() {
        let picture = |sides: bool| {
            RgbImage::from_fn(400, 300, |x, y| {
                let level = (20..=380).contains(&x) && [40, 240].contains(&y);
                let upright = sides && (40..=240).contains(&y) && [20, 380].contains(&x);
                image::Rgb([if level || upright { 120 } else { 255 }; 3])
            })
        };
        assert_eq!(
            find(&picture(true), &[]).iter().map(|it| it.rounded()).collect::<Vec<_>>(),
            [[21, 39, 380, 240]]
        );
        assert!(find(&picture(false), &[]).is_empty());
    }
}
