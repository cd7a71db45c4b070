//! The one mapping between a screenshot's pixels and the CSS pixels that input and scripts use.

use crate::domain::{Point, Rect, Word};

/// The image's pixels for each CSS pixel.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale(pub f32);

impl Scale {
    /// The page's own ratio is exact where widths are rounded, but another client's emulation can falsify it.
    pub fn measure(image_width: u32, page_width: f32, pixel_ratio: f32) -> Self {
        let measured = image_width as f32 / page_width;
        let agrees = (measured - pixel_ratio).abs() < 0.02 * pixel_ratio;
        Self(if agrees || !measured.is_normal() { pixel_ratio } else { measured })
    }

    pub fn point_to_page(self, point: Point) -> Point {
        Point::new(point.x / self.0, point.y / self.0)
    }

    pub fn box_to_page(self, bounds: Rect) -> [f32; 4] {
        [bounds.left, bounds.top, bounds.right, bounds.bottom].map(|edge| edge / self.0)
    }

    pub fn box_to_image(self, [left, top, right, bottom]: [f32; 4]) -> Rect {
        Rect::new(left, top, right, bottom).scaled(self.0)
    }

    pub fn words_to_image(self, words: Vec<(String, [f32; 4])>) -> Vec<Word> {
        words.into_iter().map(|(text, bounds)| Word { text, bounds: self.box_to_image(bounds) }).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_box_seen_is_clicked_in_its_middle(
            width in 300f32..3000.0, ratio in 0.5f32..4.0, truthful: bool, x in 0f32..1.0, y in 0f32..900.0,
        ) {
            let (x, claimed) = (x * width, if truthful { ratio } else { 2.0 * ratio });
            let scale = Scale::measure((width.floor() * ratio).round() as u32, width.floor(), claimed);
            let seen = Rect::new(x, y, x + 20.0, y + 10.0).scaled(ratio);
            prop_assert!(scale.point_to_page(seen.centre()).distance(Point::new(x + 10.0, y + 5.0)) < 3.0);
            prop_assert!(scale.box_to_image(scale.box_to_page(seen)).overlap(seen) > 0.99);
        }
    }
}
