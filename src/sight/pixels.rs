//! A picture's pixels, and crops of them as the models take them.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::{U8, U8x3};
use fast_image_resize::{FilterType, PixelTrait, ResizeAlg, ResizeOptions, Resizer};
use image::{GrayImage, RgbImage};

use crate::domain::Rect;

pub fn bounds(image: &RgbImage) -> Rect {
    Rect::new(0.0, 0.0, image.width() as f32, image.height() as f32)
}

/// The whole pixels of `area` that lie in the image: at least one.
pub fn within(image: &RgbImage, area: Rect) -> Rect {
    let span = |low: f32, high: f32, size: u32| {
        let low = low.round().clamp(0.0, size as f32 - 1.0);
        (low, high.round().clamp(low + 1.0, size as f32))
    };
    let ((left, right), (top, bottom)) =
        (span(area.left, area.right, image.width()), span(area.top, area.bottom, image.height()));
    Rect::new(left, top, right, bottom)
}

/// The rows of the area's pixels.
pub fn lines(image: &RgbImage, area: Rect) -> impl Iterator<Item = &[[u8; 3]]> + Clone {
    let [left, top, right, bottom] = within(image, area).rounded().map(|edge| edge as usize);
    let rows = image.as_raw().as_chunks().0.chunks(image.width() as usize);
    rows.skip(top).take(bottom - top).map(move |row| &row[left..right])
}

pub fn grey_crop(image: &RgbImage, area: Rect) -> GrayImage {
    let whole = within(image, area);
    let mut crop = GrayImage::new(whole.width() as u32, whole.height() as u32);
    for (greys, colours) in crop.chunks_mut(whole.width() as usize).zip(lines(image, area)) {
        for (grey, colour) in greys.iter_mut().zip(colours) {
            let [red, green, blue] = colour.map(u32::from);
            *grey = ((299 * red + 587 * green + 114 * blue + 500) / 1000) as u8;
        }
    }
    crop
}

pub fn resized(crop: &GrayImage, width: u32, height: u32) -> GrayImage {
    let mut resized = GrayImage::new(width, height);
    resize::<U8>((crop, crop.dimensions()), (&mut resized, (width, height)));
    resized
}

pub fn resized_crop(image: &RgbImage, area: Rect, side: u32) -> RgbImage {
    let (whole, mut resized) = (within(image, area), RgbImage::new(side, side));
    let crop = Vec::from_iter(lines(image, area)).concat();
    resize::<U8x3>(
        (crop.as_flattened(), (whole.width() as u32, whole.height() as u32)),
        (&mut resized, (side, side)),
    );
    resized
}

pub fn scaled(image: &RgbImage, factor: f32) -> RgbImage {
    let [width, height] =
        [image.width(), image.height()].map(|side| (side as f32 * factor - 0.01).ceil().max(1.0) as u32);
    let mut scaled = RgbImage::new(width, height);
    resize::<U8x3>((image, image.dimensions()), (&mut scaled, (width, height)));
    scaled
}

/// Each is the bytes of a picture, with its size. The filter is the one that training uses.
fn resize<P: PixelTrait>((from, size): (&[u8], (u32, u32)), (into, new_size): (&mut [u8], (u32, u32))) {
    let from =
        TypedImageRef::<P>::from_buffer(size.0, size.1, from).expect("a picture has bytes for its size");
    let mut into =
        TypedImage::from_buffer(new_size.0, new_size.1, into).expect("a picture has bytes for its size");
    let bilinear = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Bilinear));
    Resizer::new().resize_typed(&from, &mut into, &bilinear).expect("only cropping can fail");
}

pub fn median(values: &[u8]) -> u8 {
    let (mut counts, mut seen) = ([0; 256], 0);
    values.iter().for_each(|&value| counts[usize::from(value)] += 1);
    let passes_the_middle = |count: &usize| {
        seen += count;
        seen > values.len() / 2
    };
    counts.iter().position(passes_the_middle).unwrap_or(0) as u8
}

/// The ground becomes 0 and the strongest ink 1, whether the theme is light or dark.
pub fn ink(crop: &GrayImage, ground: u8) -> Vec<f32> {
    let strongest = crop.iter().fold(16, |most, value| most.max(value.abs_diff(ground)));
    let is_lighter =
        crop.iter().map(|&value| u64::from(value)).sum::<u64>() >= u64::from(ground) * crop.len() as u64;
    let gain = if is_lighter { 1.0 } else { -1.0 } / f32::from(strongest);
    crop.iter().map(|&value| (f32::from(value) - f32::from(ground)) * gain).collect()
}

/// Whether some channel differs by more than `contrast`.
#[inline]
pub fn differ(one: [u8; 3], other: [u8; 3], contrast: u8) -> bool {
    one.into_iter().zip(other).any(|(a, b)| a.abs_diff(b) > contrast)
}

/// As [`differ`], for two places. One outside the image differs from nothing.
#[inline]
pub fn differ_at(image: &RgbImage, one: (u32, u32), other: (u32, u32), contrast: u8) -> bool {
    let at = |(x, y): (u32, u32)| image.get_pixel_checked(x, y);
    at(one).zip(at(other)).is_some_and(|(one, other)| differ(one.0, other.0, contrast))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_box_crops_to_pixels_of_the_image(edges in proptest::array::uniform4(-50f32..80.0), side in 1u32..30) {
            let image = RgbImage::new(side, side);
            let crop = grey_crop(&image, Rect::new(edges[0], edges[1], edges[2], edges[3]));
            prop_assert!((1..=side).contains(&crop.width()) && (1..=side).contains(&crop.height()));
        }
    }
}
