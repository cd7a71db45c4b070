//! The sizes at which servers leave an image alone.

pub type Size = (u32, u32);

/// The largest image that a server takes as it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    long_edge: u32,
    short_edge: u32,
    /// The side of the square that costs one token.
    patch: u32,
    patches: u64,
}

impl Limits {
    pub const NONE: Self = Self { long_edge: u32::MAX, short_edge: u32::MAX, patch: 28, patches: u64::MAX };
    pub const CLAUDE_STANDARD: Self = Self { long_edge: 1568, patches: 1568, ..Self::NONE };
    pub const CLAUDE_HIGH: Self = Self { long_edge: 2576, patches: 4784, ..Self::NONE };
    /// The large models take more patches, but a name does not always tell them from the small.
    pub const OPENAI_PATCHES: Self = Self { long_edge: 2048, patch: 32, patches: 1536, ..Self::NONE };
    pub const OPENAI_TILES: Self = Self { short_edge: 768, ..Self::OPENAI_PATCHES };
    /// Within llama.cpp's cap for Qwen-VL models, and Gemini's on a side.
    pub const COMMON: Self = Self { long_edge: 3072, patches: 4096, ..Self::NONE };

    pub fn tokens(self, (width, height): Size) -> u64 {
        u64::from(width.div_ceil(self.patch)) * u64::from(height.div_ceil(self.patch))
    }

    fn allow(self, (width, height): Size) -> bool {
        width.max(height) <= self.long_edge
            && width.min(height) <= self.short_edge
            && self.tokens((width, height)) <= self.patches
    }

    /// The largest size of the same shape that is allowed. Never enlarges.
    pub fn fit(self, size @ (width, height): Size) -> Size {
        if self.allow(size) {
            return size;
        }
        let (long, short) = (width.max(height), width.min(height));
        let aspect = f64::from(long) / f64::from(short);
        let with_long_edge = |edge: u32| {
            let other = ((f64::from(edge) / aspect).round_ties_even() as u32).max(1);
            if width >= height { (edge, other) } else { (other, edge) }
        };
        (1..=long.min(self.long_edge))
            .rev()
            .map(with_long_edge)
            .find(|&size| self.allow(size))
            .unwrap_or((1, 1))
    }
}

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
    fn claude_sizes_are_those_of_the_reference_function() {
        for (screen, standard, high) in [
            ((1280, 800), (1280, 800), (1280, 800)),
            ((1366, 768), (1366, 768), (1366, 768)),
            ((1440, 900), (1389, 868), (1440, 900)),
            ((1920, 1080), (1456, 819), (1920, 1080)),
            ((2560, 1600), (1389, 868), (2420, 1512)),
            ((3840, 2160), (1456, 819), (2576, 1449)),
            ((1080, 2400), (706, 1568), (1080, 2400)),
            ((2000, 1500), (1270, 952), (2000, 1500)),
        ] {
            assert_eq!(Limits::CLAUDE_STANDARD.fit(screen), standard);
            assert_eq!(Limits::CLAUDE_HIGH.fit(screen), high);
        }
    }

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
        fn a_fitted_size_is_allowed_and_keeps_its_shape(width in 1u32..9000, height in 1u32..9000) {
            let all = [Limits::CLAUDE_STANDARD, Limits::CLAUDE_HIGH, Limits::OPENAI_TILES, Limits::COMMON];
            for limits in all {
                let (across, down) = limits.fit((width, height));
                prop_assert!(limits.allow((across, down)));
                prop_assert!((1..=width).contains(&across) && (1..=height).contains(&down));
                prop_assert!((across * height).abs_diff(down * width) <= width.max(height));
            }
        }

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
