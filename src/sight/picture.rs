//! Opens a user's screenshot, and draws what was seen on it.

use std::path::Path;

use image::{ImageReader, Rgb, RgbImage};

use super::pixels;
use crate::domain::{Element, Error, Kind, Rect, Result, check_size};

const LARGEST_BYTES: u64 = 128 << 20;
/// Each digit as five rows of three bits.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];

pub fn open(path: &Path) -> Result<RgbImage> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        Error::new(
            format!("Cannot read the image {}: {cause}", path.display()),
            "Give a whole PNG, JPEG or WebP file",
        )
    };
    let reader = || {
        ImageReader::open(path).and_then(ImageReader::with_guessed_format).map_err(|cause| unreadable(&cause))
    };
    crate::files::open(path, LARGEST_BYTES).map_err(|cause| unreadable(&cause))?;
    let (width, height) = reader()?.into_dimensions().map_err(|cause| unreadable(&cause))?;
    check_size(format_args!("The image {}", path.display()), width, height)?;
    Ok(reader()?.decode().map_err(|cause| unreadable(&cause))?.into_rgb8())
}

/// The image with each element's box and id.
pub fn marked<'a>(image: &RgbImage, elements: impl Iterator<Item = &'a Element>) -> RgbImage {
    let mut marked = image.clone();
    for element in elements {
        let colour = Rgb(match element.kind {
            Kind::Text => [0, 140, 70],
            Kind::Link => [0, 100, 230],
            Kind::Icon => [160, 40, 200],
            Kind::Button | Kind::Tab => [220, 30, 60],
            _ => [215, 110, 0],
        });
        let Rect { left, top, right, bottom } = element.bounds.grown(1.0, 1.0);
        for (x, y) in [(left, top), (right - 1.0, bottom - 1.0)] {
            fill(&mut marked, Rect::new(left, y, right, y + 1.0), colour);
            fill(&mut marked, Rect::new(x, top, x + 1.0, bottom), colour);
        }
        write_number(&mut marked, element.id, left, (top - 11.0).max(0.0), colour);
    }
    marked
}

pub fn write(image: &RgbImage, path: &Path) -> Result<()> {
    image.save(path).map_err(|cause| {
        Error::new(
            format!("Cannot write {}: {cause}", path.display()),
            "Name a .png file in a folder that you can write to",
        )
    })
}

fn write_number(image: &mut RgbImage, number: usize, left: f32, top: f32, colour: Rgb<u8>) {
    let digits = number.to_string();
    fill(image, Rect::new(left, top, left + 7.0 * digits.len() as f32 + 1.0, top + 12.0), colour);
    for (place, digit) in digits.bytes().enumerate() {
        for dot in (0..15).filter(|dot| DIGITS[usize::from(digit - b'0')] >> (14 - dot) & 1 == 1) {
            let (x, y) = (left + (1 + 7 * place + 2 * (dot % 3)) as f32, top + (1 + 2 * (dot / 3)) as f32);
            fill(image, Rect::new(x, y, x + 2.0, y + 2.0), Rgb([255; 3]));
        }
    }
}

fn fill(image: &mut RgbImage, area: Rect, colour: Rgb<u8>) {
    let [left, top, right, bottom] = pixels::within(image, area).rounded().map(|edge| edge as u32);
    (top..bottom).for_each(|y| (left..right).for_each(|x| image.put_pixel(x, y, colour)));
}
