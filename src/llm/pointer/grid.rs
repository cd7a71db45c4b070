//! The sizes at which a grounder sees an image.

use crate::llm::sizing::Size;

/// Qwen-VL's "smart resize": sides in multiples of `factor`, and an area within bounds.
#[derive(Debug, Clone, Copy)]
pub struct Grid {
    pub factor: u32,
    pub fewest_pixels: u32,
    pub most_pixels: u32,
}

impl Grid {
    pub const LONGEST_ASPECT: f64 = 200.0;

    /// The same grid within a server's own bounds, which count squares of `factor` pixels.
    pub fn within(self, fewest_tokens: u32, most_tokens: u32) -> Self {
        let square = self.factor * self.factor;
        Self {
            fewest_pixels: self.fewest_pixels.max(fewest_tokens * square),
            most_pixels: self.most_pixels.min(most_tokens * square),
            ..self
        }
    }

    /// None for an image that is empty or too thin.
    pub fn fit(self, (width, height): Size) -> Option<Size> {
        let [width, height, factor, fewest, most] =
            [width, height, self.factor, self.fewest_pixels, self.most_pixels].map(f64::from);
        if width.min(height) < 1.0 || width.max(height) / width.min(height) > Self::LONGEST_ASPECT {
            return None;
        }
        let sides = |cells: &dyn Fn(f64) -> f64| [width, height].map(|side| cells(side).max(1.0) * factor);
        let mut fitted = sides(&|side| (side / factor).round_ties_even());
        if fitted[0] * fitted[1] > most {
            let shrink = (width * height / most).sqrt();
            fitted = sides(&|side| (side / shrink / factor).floor());
        } else if fitted[0] * fitted[1] < fewest {
            let grow = (fewest / (width * height)).sqrt();
            fitted = sides(&|side| (side * grow / factor).ceil());
        }
        Some((fitted[0] as u32, fitted[1] as u32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    const QWEN: Grid = Grid { factor: 28, fewest_pixels: 3136, most_pixels: 12_845_056 };

    #[test]
    fn ties_round_to_even() {
        assert_eq!(QWEN.fit((1302, 742)), Some((1288, 728)));
        assert_eq!(QWEN.fit((1330, 770)), Some((1344, 784)));
        assert_eq!(Grid { factor: 32, ..QWEN }.fit((1280, 720)), Some((1280, 704)));
    }

    #[test]
    fn an_empty_or_thin_image_has_no_grid() {
        assert_eq!([(0, 0), (5, 0), (2010, 10)].map(|size| QWEN.fit(size)), [None; 3]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_server_finds_nothing_to_resize(width in 100u32..6000, height in 100u32..6000) {
            for grid in [QWEN, QWEN.within(8, 4096), QWEN.within(1024, 4096), QWEN.within(4, 1280)] {
                let (across, down) = grid.fit((width, height)).unwrap();
                prop_assert!(across % 28 == 0 && down % 28 == 0);
                prop_assert!((grid.fewest_pixels..=grid.most_pixels).contains(&(across * down)));
                prop_assert_eq!(grid.fit((across, down)), Some((across, down)));
            }
        }
    }
}
