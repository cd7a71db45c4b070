//! A field that is drawn as a row of boxes, one for each character of a code.

use super::{Element, Kind, Screen};

const FEWEST_BOXES: usize = 4;

impl Screen {
    /// The boxes of the split field that this one belongs to, from the left. None if it stands alone.
    pub fn split_field(&self, one: &Element) -> Option<Vec<&Element>> {
        let (width, height) = (one.bounds.width(), one.bounds.height());
        let is_its_like = |other: &&Element| {
            other.bounds.level_with(one.bounds) && (other.bounds.width() - width).abs() < 0.25 * width
        };
        let mut boxes: Vec<&Element> = self.of_kind(Kind::Field).filter(is_its_like).collect();
        boxes.sort_by(|one, other| one.bounds.left.total_cmp(&other.bounds.left));
        (width < 2.0 * height && boxes.len() >= FEWEST_BOXES).then_some(boxes)
    }
}
