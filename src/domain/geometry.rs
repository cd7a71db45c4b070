//! Positions in a screenshot's pixels, with the origin at its top left.

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn distance(self, other: Self) -> f32 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rect {
    pub fn new(left: f32, top: f32, right: f32, bottom: f32) -> Self {
        Self { left, top, right, bottom }
    }

    /// From left, top, right and bottom, as they are stored.
    pub fn of(edges: [i32; 4]) -> Self {
        let [left, top, right, bottom] = edges.map(|edge| edge as f32);
        Self { left, top, right, bottom }
    }

    pub fn width(self) -> f32 {
        (self.right - self.left).max(0.0)
    }

    pub fn height(self) -> f32 {
        (self.bottom - self.top).max(0.0)
    }

    pub fn area(self) -> f32 {
        self.width() * self.height()
    }

    pub fn centre(self) -> Point {
        Point::new(self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    pub fn contains(self, point: Point) -> bool {
        (self.left..=self.right).contains(&point.x) && (self.top..=self.bottom).contains(&point.y)
    }

    /// Has no area where the two do not overlap.
    pub fn intersection(self, other: Self) -> Self {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        Self::new(left, top, self.right.min(other.right), self.bottom.min(other.bottom))
    }

    pub fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self::new(left, top, self.right.max(other.right), self.bottom.max(other.bottom))
    }

    /// Intersection over union.
    pub fn overlap(self, other: Self) -> f32 {
        let shared = self.intersection(other).area();
        shared / (self.area() + other.area() - shared).max(f32::EPSILON)
    }

    /// The share of this box that lies within `other`.
    pub fn share_inside(self, other: Self) -> f32 {
        self.intersection(other).area() / self.area().max(f32::EPSILON)
    }

    /// Whether the two stand on one line: they share half of the lower one's height.
    pub fn level_with(self, other: Self) -> bool {
        self.intersection(other).height() > 0.5 * self.height().min(other.height())
    }

    /// The shortest distance between the two boxes' edges.
    pub fn gap(self, other: Self) -> f32 {
        let shared = self.intersection(other);
        (shared.left - shared.right).max(0.0).hypot((shared.top - shared.bottom).max(0.0))
    }

    pub fn grown(self, x: f32, y: f32) -> Self {
        Self::new(self.left - x, self.top - y, self.right + x, self.bottom + y)
    }

    pub fn moved(self, x: f32, y: f32) -> Self {
        Self::new(self.left + x, self.top + y, self.right + x, self.bottom + y)
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self::new(self.left * factor, self.top * factor, self.right * factor, self.bottom * factor)
    }

    /// Left, top, right and bottom in whole pixels.
    pub fn rounded(self) -> [i32; 4] {
        [self.left, self.top, self.right, self.bottom].map(|edge| edge.round() as i32)
    }
}

/// An 8K screen fits.
const MOST_PIXELS: u64 = 36_000_000;
const LONGEST_SIDE: u32 = 16_384;

/// Refuses a picture that is empty or too large to look at.
pub fn check_size(picture: impl std::fmt::Display, width: u32, height: u32) -> super::Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    let mend =
        format!("Crop or shrink it to {} million pixels, and {LONGEST_SIDE} a side", MOST_PIXELS / 1_000_000);
    match (1..=MOST_PIXELS).contains(&pixels) && width.max(height) <= LONGEST_SIDE {
        true => Ok(()),
        false => Err(super::Error::new(format!("{picture} is {width}×{height}"), mend)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn rect() -> impl Strategy<Value = Rect> {
        (-500f32..500.0, -500f32..500.0, 1f32..400.0, 1f32..400.0)
            .prop_map(|(x, y, width, height)| Rect::new(x, y, x + width, y + height))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn overlap_is_a_symmetric_share(a in rect(), b in rect()) {
            prop_assert!((0.0..=1.001).contains(&a.overlap(b)));
            prop_assert!((a.overlap(b) - b.overlap(a)).abs() < 1e-5);
        }

        #[test]
        fn a_union_holds_both(a in rect(), b in rect()) {
            prop_assert!(a.share_inside(a.union(b)) > 0.999 && b.share_inside(a.union(b)) > 0.999);
        }

        #[test]
        fn boxes_overlap_or_have_a_gap_but_not_both(a in rect(), b in rect()) {
            prop_assert!(a.gap(b) == 0.0 || a.overlap(b) == 0.0);
            prop_assert!(a.gap(b) <= a.centre().distance(b.centre()));
        }

        #[test]
        fn scaling_keeps_the_centre_inside(a in rect(), factor in 0.25f32..4.0) {
            let centre = a.centre();
            prop_assert!(a.scaled(factor).contains(Point::new(centre.x * factor, centre.y * factor)));
        }
    }
}
