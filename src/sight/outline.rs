//! Checks a detected box against the edges in the picture. The detector sees only so far, so it may break a wide
//! control into pieces, or take the space between two rules for a field.

use image::RgbImage;

use super::pixels;
use crate::domain::Rect;

/// How far from the detector's line an edge is looked for.
const SLACK: i32 = 4;
const CONTRAST: u8 = 5;

struct Edges<'a>(&'a RgbImage);

impl Edges<'_> {
    fn differ(&self, one: (i32, i32), other: (i32, i32)) -> bool {
        // A negative coordinate wraps to a place far outside the image.
        let place = |(x, y): (i32, i32)| (x as u32, y as u32);
        pixels::differ_at(self.0, place(one), place(other), CONTRAST)
    }

    fn across(&self, x: i32, y: i32) -> bool {
        self.differ((x, y - 1), (x, y))
    }

    /// The row near `y` along which an edge runs over most of the span.
    fn rule(&self, left: i32, right: i32, y: i32) -> Option<i32> {
        let length = |y: &i32| (left..right).filter(|x| self.across(*x, *y)).count() as i32;
        (y - SLACK..=y + SLACK).max_by_key(length).filter(|y| 3 * length(y) > 2 * (right - left))
    }

    /// Whether a side crosses the whole of the box's middle near `x`, and its top and bottom edges end there.
    fn ends_near(&self, x: i32, step: i32, top: i32, bottom: i32) -> bool {
        let corner = (bottom - top) / 4;
        let (within, beyond) = (x - step * (corner + SLACK), x + step * SLACK);
        let ends =
            |y: i32| (y - SLACK..=y + SLACK).any(|y| self.across(within, y) && !self.across(beyond, y));
        let is_a_side = |x: i32| (top + corner..bottom - corner).all(|y| self.differ((x - 1, y), (x, y)));
        (x - SLACK..=x + SLACK).any(is_a_side) && ends(top) && ends(bottom)
    }

    fn upright(&self, x: i32, top: i32, bottom: i32) -> bool {
        let length = (top + 2..bottom - 2).filter(|y| self.differ((x - 1, *y), (x, *y))).count() as i32;
        10 * length >= 9 * (bottom - top - 4)
    }
}

/// The box, widened to where its top and bottom edges end. None if it is only a blank stretch between long rules.
pub fn traced(image: &RgbImage, bounds: Rect) -> Option<Rect> {
    let (edges, [left, top, right, bottom]) = (Edges(image), bounds.rounded());
    let (Some(top), Some(bottom)) = (edges.rule(left, right, top), edges.rule(left, right, bottom)) else {
        return Some(bounds);
    };
    // Gives the side, and whether something closes the box there.
    let side = |start: i32, step: i32| {
        // In a table, the longest edges near a control are its row's, which run on past it.
        if edges.ends_near(start, step, bounds.top as i32, bounds.bottom as i32) {
            return (start, true);
        }
        let mut x = start - step * (SLACK + 2);
        while edges.across(x, top) && edges.across(x, bottom) && !edges.upright(x, top, bottom) {
            x += step;
        }
        let closed = (-2..=(bottom - top) / 2).any(|on| {
            edges.differ((x + step * on - 1, (top + bottom) / 2), (x + step * on, (top + bottom) / 2))
        });
        (if (x - start) * step > SLACK { x } else { start }, closed)
    };
    let ((new_left, left_closed), (new_right, right_closed)) = (side(left, -1), side(right, 1));
    let grew = new_left != left || new_right != right;
    (!grew || left_closed && right_closed).then_some(Rect {
        left: new_left as f32,
        right: new_right as f32,
        ..bounds
    })
}

/// A tall box, with its sides and bottom where the edges that start at its top really run.
pub fn deepened(image: &RgbImage, bounds: Rect) -> Rect {
    let (edges, [left, top, right, _]) = (Edges(image), bounds.rounded());
    let Some(top) = edges.rule(left, right, top) else { return bounds };
    let side = |start: i32, step: i32| {
        let along = (0..)
            .map(|on| start + step * (on - 2 * SLACK))
            .take_while(|x| edges.across(x - 2 * SLACK * step, top));
        along.into_iter().find(|x| edges.upright(*x, top + SLACK, top + 44))
    };
    let (Some(left), Some(right)) = (side(left, -1), side(right, 1)) else { return bounds };
    let runs_on = |y: &i32| [left, right].into_iter().all(|x| edges.differ((x - 1, *y), (x, *y)));
    let bottom = (top + 30..).take_while(runs_on).last().filter(|bottom| *bottom > top + 44);
    bottom.map_or(bounds, |bottom| Rect::new(left as f32, bounds.top, right as f32, bottom as f32 + 1.0))
}

/// Whether edges run along the box's top and down both of its sides.
pub fn is_closed(image: &RgbImage, bounds: Rect) -> bool {
    let (edges, [left, top, right, bottom]) = (Edges(image), bounds.rounded());
    let inset = ((bottom - top) / 2).min((right - left) / 4);
    let side = |x: i32| {
        (x - 2 * SLACK..=x + 2 * SLACK)
            .any(|x| edges.differ((x - 1, (top + bottom) / 2), (x, (top + bottom) / 2)))
    };
    edges.rule(left + inset, right - inset, top).is_some() && side(left) && side(right)
}

/// Whether a rail runs unbroken from one box to the other, which are then pieces of one slider.
pub fn rail_joins(image: &RgbImage, one: Rect, other: Rect) -> bool {
    let (edges, [_, top, _, bottom]) = (Edges(image), one.rounded());
    let mut between = one.right.min(other.right) as i32..one.left.max(other.left) as i32;
    between.all(|x| (top..=bottom).any(|y| edges.across(x, y)))
}

/// The separate marks in a box, by the blank columns between them.
pub fn marks(image: &RgbImage, bounds: Rect) -> Vec<Rect> {
    let (edges, [left, top, right, bottom]) = (Edges(image), bounds.rounded());
    let inked_rows = |x: i32| (top..bottom).filter(|y| edges.across(x, *y)).collect::<Vec<_>>();
    let columns: Vec<(i32, Vec<i32>)> = (left - SLACK..right + SLACK).map(|x| (x, inked_rows(x))).collect();
    let runs = columns.split(|(_, rows)| rows.is_empty()).filter_map(|run| {
        let rows = || run.iter().flat_map(|(_, rows)| rows.iter().copied());
        Some(Rect::new(
            run.first()?.0 as f32,
            rows().min()? as f32,
            run.last()?.0 as f32 + 1.0,
            rows().max()? as f32,
        ))
    });
    runs.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picture(dark: impl Fn(u32, u32) -> bool) -> RgbImage {
        RgbImage::from_fn(400, 60, |x, y| image::Rgb([if dark(x, y) { 120 } else { 255 }; 3]))
    }

    #[test]
    fn a_piece_of_a_wide_box_grows_to_its_sides() {
        let filled = picture(|x, y| (20..380).contains(&x) && (10..40).contains(&y));
        let [left, _, right, _] = traced(&filled, Rect::new(150.0, 11.0, 220.0, 39.0)).unwrap().rounded();
        assert!((19..=21).contains(&left) && (379..=381).contains(&right), "{left} to {right}");
    }

    #[test]
    fn a_rounded_box_in_a_striped_row_keeps_its_own_sides() {
        let striped = picture(|x, y| {
            let (across, down) = (x.abs_diff(185), y.abs_diff(25));
            let is_in_the_box = across <= 35 && down <= 13 && across + down <= 43;
            (20..380).contains(&x) && (9..42).contains(&y) && !is_in_the_box
        });
        let own = Rect::new(150.0, 12.0, 221.0, 39.0);
        assert_eq!(traced(&striped, own), Some(own));
    }

    #[test]
    fn the_space_between_two_rules_is_no_box() {
        let ruled = picture(|_, y| y == 10 || y == 40);
        assert_eq!(traced(&ruled, Rect::new(150.0, 11.0, 220.0, 39.0)), None);
    }
}
