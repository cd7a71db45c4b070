//! Toggles in the style of Motif and Tk: a bevelled square or diamond that is sunken and dark when on, with no mark.
//! The detector is unsure of them, but they are drawn in flat colours, which tell both their shape and their state.

use std::ops::Range;

use image::RgbImage;

use crate::domain::{Kind, Rect, State};
use crate::sight::detections::{Control, Line, SURE};

const LEAST_SIDE: usize = 7;
/// How far the lit edge and the shaded one stand out from the ground, at least.
const RELIEF: i32 = 10;
/// A sunken fill that is lighter than this, and darker than the ground, stands for a mixed or a disabled state.
const LIGHTEST_FILL: i32 = 128;

/// Puts each one that stands before a caption in the place of whatever it was taken for.
pub fn bevelled_toggles(
    image: &RgbImage,
    lines: &[Line],
    controls: &mut Vec<Control>,
    icons: &mut Vec<Rect>,
) {
    for caption in lines.iter().map(|line| line.bounds) {
        let Some(toggle) = before(image, caption) else { continue };
        // Its ring of focus can pass for a field or a button.
        let whole = toggle.bounds.union(caption).grown(caption.height(), 0.5 * caption.height());
        controls.retain(|control| {
            let is_its_ring =
                control.bounds.share_inside(whole) > 0.9 && control.bounds.contains(caption.centre());
            !is_its_ring
                && (control.bounds.share_inside(whole) < 0.9 || control.bounds.gap(toggle.bounds) > 0.0)
        });
        icons.retain(|icon| !icon.contains(toggle.bounds.centre()));
        controls.push(toggle);
    }
}

fn before(image: &RgbImage, caption: Rect) -> Option<Control> {
    let (reach, y) = (caption.height() as i32, caption.centre().y as i32);
    // The caption's box may take the toggle in.
    let mut x = caption.left as i32 + reach;
    while x > (caption.left as i32 - reach).max(0) {
        let across = run(x, reach, |x| grey(image, x, y));
        let found =
            (across.len() > 3).then(|| at(image, across.start.midpoint(across.end), y, reach)).flatten();
        if found.is_some() {
            return found;
        }
        x = across.start - 1;
    }
    None
}

/// The toggle whose upright axis runs through the point.
fn at(image: &RgbImage, x: i32, y: i32, reach: i32) -> Option<Control> {
    let down = run(y, reach, |y| grey(image, x, y));
    let rows: Vec<Range<i32>> = down.clone().map(|y| run(x, reach, |x| grey(image, x, y))).collect();
    let widest = rows.iter().max_by_key(|row| row.len())?;
    let is_squarish =
        rows.len() >= LEAST_SIDE && widest.len().abs_diff(rows.len()) <= 2 && widest.len() < reach as usize;
    let kind = shape(&rows).filter(|_| is_squarish)?;
    let checked = [3, 5].into_iter().find_map(|margin| state(image, x, &down, margin))?;
    Some(Control {
        bounds: Rect::of([widest.start, down.start, widest.end, down.end]).grown(2.0, 2.0),
        kind,
        state: State { checked, ..State::default() },
        value: None,
        confidence: SURE,
    })
}

/// Whether it is on, by the shades of its inside and of its edges, which lie within `margin` of that.
fn state(image: &RgbImage, x: i32, inside: &Range<i32>, margin: i32) -> Option<bool> {
    let shade = |y: i32| grey(image, x, y);
    let (fill, ground) =
        (shade(inside.start)?, shade(inside.start - margin).filter(|it| *it > LIGHTEST_FILL)?);
    // The lower edge is lost in a fill as light as it.
    let beyond = (inside.end..inside.end + margin).find(|y| shade(*y) == Some(ground))?;
    let (upper, lower) = (shade(inside.start - 1)? - ground, shade(beyond - 1)? - ground);
    // Light falls from above.
    let (is_sunken, is_raised) = (upper < -RELIEF && lower > RELIEF, upper > RELIEF && lower < -RELIEF);
    if is_sunken && fill < LIGHTEST_FILL {
        Some(true)
    } else {
        (is_sunken && fill > ground + RELIEF || is_raised && fill > LIGHTEST_FILL).then_some(false)
    }
}

fn shape(rows: &[Range<i32>]) -> Option<Kind> {
    let narrows = |pair: &[Range<i32>]| (2..=4).contains(&pair[0].len().abs_diff(pair[1].len()));
    let is_pointed = rows.first()?.len() <= 2 && rows.last()?.len() <= 2;
    if rows.iter().all(|row| *row == rows[0]) {
        Some(Kind::Checkbox)
    } else {
        (is_pointed && rows.windows(2).all(narrows)).then_some(Kind::Radio)
    }
}

/// The stretch of one shade around `from`, up to `reach` either way.
fn run(from: i32, reach: i32, shade: impl Fn(i32) -> Option<i32>) -> Range<i32> {
    let length =
        |step: i32| (1..=reach).take_while(|on| shade(from + step * on) == shade(from)).count() as i32;
    from - length(-1)..from + length(1) + 1
}

fn grey(image: &RgbImage, x: i32, y: i32) -> Option<i32> {
    let pixel = image.get_pixel_checked(x.try_into().ok()?, y.try_into().ok()?)?;
    Some(pixel.0.into_iter().map(i32::from).sum::<i32>() / 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is seen of a square with these shades for its upper edge, its inside and its lower edge.
    fn state_of([upper, fill, lower]: [u8; 3]) -> Option<bool> {
        let image = RgbImage::from_fn(80, 30, |x, y| {
            image::Rgb(
                [match (x, y) {
                    (11..19, 11..19) => fill,
                    (10..20, 10) | (10, 10..20) => upper,
                    (10..20, 10..20) => lower,
                    _ => 217,
                }; 3],
            )
        });
        before(&image, Rect::new(24.0, 7.0, 70.0, 23.0)).map(|toggle| toggle.state.checked)
    }

    #[test]
    fn a_bevelled_square_is_on_if_it_is_dark_and_off_if_it_is_light() {
        assert_eq!(state_of([130, 100, 255]), Some(true));
        assert_eq!(state_of([130, 255, 255]), Some(false));
        assert_eq!(state_of([255, 217, 130]), Some(false));
        assert_eq!(state_of([130, 185, 255]), None);
    }

    #[test]
    fn a_legend_s_swatch_and_a_raised_dark_square_are_no_toggles() {
        for shades in [[217, 100, 217], [0, 100, 0], [255, 100, 130]] {
            assert_eq!(state_of(shades), None, "{shades:?}");
        }
    }
}
