//! The crop for a second, closer look.

use crate::domain::{Point, Rect};

const LONGEST_SIDE: u32 = 1024;

/// The part of a screen of `size` to look at again: half of each side, in whole pixels, centred on `around`
/// and shifted to stay on screen.
pub fn zoom_window(around: Point, (width, height): (u32, u32)) -> Rect {
    let span = |centre: f32, side: u32| {
        let length = side.div_ceil(2).min(LONGEST_SIDE);
        let start = ((centre - length as f32 / 2.0).round() as u32).min(side - length);
        (start as f32, (start + length) as f32)
    };
    let ((left, right), (top, bottom)) = (span(around.x, width), span(around.y, height));
    Rect::new(left, top, right, bottom)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn the_window_is_centred_shifted_and_capped() {
        assert_eq!(zoom_window(Point::new(640.0, 400.0), (1280, 800)).rounded(), [320, 200, 960, 600]);
        assert_eq!(zoom_window(Point::new(5.0, 790.0), (1280, 800)).rounded(), [0, 400, 640, 800]);
        assert_eq!(zoom_window(Point::new(9e9, -7.0), (3840, 2160)).rounded(), [2816, 0, 3840, 1024]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_window_holds_the_point_and_stays_on_screen(
            width in 1u32..6000, height in 1u32..6000, x in 0f32..1.0, y in 0f32..1.0,
        ) {
            let screen = Rect::new(0.0, 0.0, width as f32, height as f32);
            let around = Point::new(x * screen.right, y * screen.bottom);
            let window = zoom_window(around, (width, height));
            prop_assert!(window.contains(around) && window.area() > 0.0);
            prop_assert_eq!(window.intersection(screen), window);
        }
    }
}
