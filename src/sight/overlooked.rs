//! The detector often misses a lone character beside a caret, which leaves its field looking empty.

use image::RgbImage;

use super::detections::{Control, Line};
use super::pixels;
use super::reader::Reader;
use crate::domain::{Kind, Rect, Result, State};

/// Keeps a focus ring out of the crop.
const INSET: f32 = 3.5;
const LEAST_BELIEF: f32 = 0.8;

/// Reads the short values of fields in which neither the detector nor a witness found any.
pub fn values(
    reader: &Reader,
    image: &RgbImage,
    controls: &[Control],
    lines: &[Line],
    icons: &[Rect],
) -> Result<Vec<Line>> {
    let looks_empty = |field: &&Control| {
        field.kind == Kind::Field
            && field.value.is_none()
            && (16.0..44.0).contains(&field.bounds.height())
            && lines.iter().all(|line| line.bounds.share_inside(field.bounds) < 0.3)
    };
    let inked = controls.iter().filter(looks_empty).filter_map(|field| first_ink(image, field.bounds));
    let boxes: Vec<Rect> =
        inked.filter(|ink| icons.iter().all(|icon| !icon.contains(ink.centre()))).collect();
    let readings = boxes.iter().zip(reader.read(image, &boxes)?);
    let lines = readings.filter_map(|(&bounds, reading)| {
        let is_a_value = matches!(&reading.words[..], [word] if word.text.chars().all(char::is_numeric));
        (is_a_value && reading.confidence > LEAST_BELIEF).then(|| Line {
            bounds,
            state: State::default(),
            links: Vec::new(),
            words: reading.words,
            witnessed: false,
            confidence: reading.confidence,
        })
    });
    Ok(lines.collect())
}

/// The box of what stands at the field's left end, less a caret after it.
fn first_ink(image: &RgbImage, field: Rect) -> Option<Rect> {
    let inside = field.grown(-INSET, -INSET);
    let start = Rect { right: inside.right.min(inside.left + 2.0 * field.height()), ..inside };
    let (area, crop) = (pixels::within(image, start), pixels::grey_crop(image, start));
    let (width, ink) = (crop.width() as usize, pixels::ink(&crop, pixels::median(&crop)));
    let rows_at =
        |x: usize| ink.chunks(width).enumerate().filter(move |(_, row)| row[x] > 0.4).map(|(y, _)| y);
    let mut columns: Vec<usize> = (0..width).filter(|&x| rows_at(x).next().is_some()).collect();
    let tallest_before = columns.split_last()?.1.iter().map(|&x| rows_at(x).count()).max()?;
    columns.pop_if(|&mut last| rows_at(last).count() > tallest_before + 2);
    let rows = || columns.iter().flat_map(|&x| rows_at(x));
    let [left, top, right, bottom] =
        [*columns.first()?, rows().min()?, columns.last()? + 1, rows().max()? + 1].map(|edge| edge as f32);
    let is_a_character = right - left > 2.0 && bottom - top > 5.0 && right < width as f32 - 2.0;
    is_a_character.then(|| {
        Rect::new(area.left + left - 1.0, area.top + top - 3.0, area.left + right, area.top + bottom + 3.0)
    })
}
