//! The way that the pointer takes in a drag.

use crate::domain::Point;

const STEPS: u8 = 12;

/// Evenly spaced points after `from`, up to `to`. A program does not take one leap for a drag.
pub fn path(from: Point, to: Point) -> impl Iterator<Item = Point> {
    (1..=STEPS).map(move |step| {
        let share = f32::from(step) / f32::from(STEPS);
        Point::new(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share)
    })
}
