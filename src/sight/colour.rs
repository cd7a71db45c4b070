//! The colour of a box.

use image::RgbImage;

use super::pixels::{lines, within};
use crate::domain::{Colour, Rect};

/// Sums the colour over the box, so that the fringes of subpixel text cancel out.
pub fn of(image: &RgbImage, area: Rect) -> Option<Colour> {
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

/// Whether two neighbouring words are written in different hues. The space between them shows the ground.
pub fn inks_differ(image: &RgbImage, one: Rect, next: Rect) -> bool {
    let between = one.right.midpoint(next.left);
    let ground = mean(image, Rect::new(between, one.top, between, one.top));
    let [one, next] = [one, next].map(|word| {
        let inked = mean(image, word);
        let ink: [f32; 3] = std::array::from_fn(|channel| inked[channel] - ground[channel]);
        ink.map(|part| part / ink.iter().map(|part| part * part).sum::<f32>().sqrt().max(f32::EPSILON))
    });
    one.iter().zip(next).map(|(a, b)| a * b).sum::<f32>() < 0.985
}

fn mean(image: &RgbImage, area: Rect) -> [f32; 3] {
    let mut sum = [0u64; 3];
    for line in lines(image, area) {
        let of_line = line
            .iter()
            .fold([0u32; 3], |sum, pixel| std::array::from_fn(|at| sum[at] + u32::from(pixel[at])));
        sum = std::array::from_fn(|at| sum[at] + u64::from(of_line[at]));
    }
    sum.map(|total| total as f32 / within(image, area).area())
}
