//! Crops as the models take them, and the colour of a box.

use image::imageops::{self, FilterType};
use image::{GrayImage, Luma, RgbImage};

use crate::domain::{Colour, Rect};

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

pub fn grey_crop(image: &RgbImage, area: Rect) -> GrayImage {
    let area = within(image, area);
    GrayImage::from_fn(area.width() as u32, area.height() as u32, |x, y| {
        let [red, green, blue] = image.get_pixel(area.left as u32 + x, area.top as u32 + y).0.map(u32::from);
        Luma([((299 * red + 587 * green + 114 * blue + 500) / 1000) as u8])
    })
}

pub fn resized(crop: &GrayImage, width: u32, height: u32) -> GrayImage {
    imageops::resize(crop, width, height, FilterType::Triangle)
}

pub fn median(mut values: Vec<u8>) -> u8 {
    let middle = values.len() / 2;
    *values.select_nth_unstable(middle).1
}

/// The ground becomes 0 and the strongest ink 1, whether the theme is light or dark.
pub fn ink(crop: &GrayImage, ground: u8) -> Vec<f32> {
    let values: Vec<f32> = crop.iter().map(|&value| f32::from(value) - f32::from(ground)).collect();
    let strongest = values.iter().fold(16f32, |most, value| most.max(value.abs()));
    let gain = if values.iter().sum::<f32>() >= 0.0 { 1.0 } else { -1.0 } / strongest;
    values.into_iter().map(|value| value * gain).collect()
}

fn mean(image: &RgbImage, area: Rect) -> [f32; 3] {
    let [left, top, right, bottom] = within(image, area).rounded().map(|edge| edge as u32);
    let mut sum = [0f32; 3];
    for (x, y) in (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y))) {
        (0..3).for_each(|channel| sum[channel] += f32::from(image.get_pixel(x, y)[channel]));
    }
    sum.map(|total| total / ((right - left) * (bottom - top)) as f32)
}

/// Whether two neighbouring words are written in different hues. The space between them shows the ground.
pub fn inks_differ(image: &RgbImage, one: Rect, next: Rect) -> bool {
    let between = one.right.midpoint(next.left);
    let ground = mean(image, Rect::new(between, one.top, between, one.top));
    let [one, next] = [one, next].map(|word| {
        let ink: [f32; 3] = std::array::from_fn(|channel| mean(image, word)[channel] - ground[channel]);
        ink.map(|part| part / ink.iter().map(|part| part * part).sum::<f32>().sqrt().max(f32::EPSILON))
    });
    one.iter().zip(next).map(|(a, b)| a * b).sum::<f32>() < 0.985
}

/// Sums the colour over the box, so that the fringes of subpixel text cancel out.
pub fn colour(image: &RgbImage, area: Rect) -> Option<Colour> {
    let [red, green, blue] = mean(image, area);
    let (warm, cool) = (2.0 * red - green - blue, 3f32.sqrt() * (green - blue));
    (warm.hypot(cool) > 26.0).then(|| match cool.atan2(warm).to_degrees().rem_euclid(360.0) as u32 {
        18..42 => Colour::Orange,
        42..70 => Colour::Yellow,
        70..170 => Colour::Green,
        170..255 => Colour::Blue,
        255..325 => Colour::Purple,
        _ => Colour::Red,
    })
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
