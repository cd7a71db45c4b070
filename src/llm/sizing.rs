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

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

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
    }
}
