//! Tells text that wrapped from lines that only stand below each other.

use crate::domain::{Element, Kind, Rect};

/// Joins the lines of a table's cell or a label that wrapped for lack of room.
pub fn join(elements: &mut Vec<Element>) {
    let mut index = 0;
    while let Some(upper) = elements.get(index) {
        match elements.iter().position(|lower| continues(elements, upper, lower)) {
            Some(found) => {
                let lower = elements.remove(found);
                index -= usize::from(found < index);
                let whole = &mut elements[index];
                (whole.text, whole.bounds) =
                    (format!("{} {}", whole.text, lower.text), whole.bounds.union(lower.bounds));
                whole.words.extend(lower.words);
            }
            None => index += 1,
        }
    }
}

fn continues(elements: &[Element], upper: &Element, lower: &Element) -> bool {
    let (Some(last), Some(first)) = (upper.words.last(), lower.words.first()) else { return false };
    let (above, below) = (upper.bounds, lower.bounds);
    let tight = (-0.3..0.4).contains(&((below.top - above.bottom) / below.height()))
        && (above.left - below.left).abs() < 3.0;
    if !(tight && upper.kind.is_text() && lower.kind.is_text() && upper.words.len() < 8)
        || upper.text.ends_with(':')
    {
        return false;
    }
    if upper.kind != lower.kind && upper.colour != lower.colour || are_two_entries(elements, upper, lower) {
        return false;
    }
    // Two rows of a table each have their own cell to the left.
    let starts_at = |line: Rect| {
        let before = elements.iter().filter(move |other| {
            other.bounds.right <= line.left && (other.bounds.centre().y - line.centre().y).abs() < 3.0
        });
        before.map(|other| other.bounds.left)
    };
    let has_a_toggle = |line: Rect| {
        elements.iter().any(|it| {
            it.kind.is_toggle() && it.bounds.level_with(line) && it.bounds.gap(line) < line.height()
        })
    };
    if has_a_toggle(above)
        && has_a_toggle(below)
        && !elements
            .iter()
            .any(|it| it.kind.is_toggle() && it.bounds.level_with(above) && it.bounds.level_with(below))
    {
        return false;
    }
    let own_line = upper.words.last().map_or(above, |word| Rect { left: above.left, ..word.bounds });
    if starts_at(own_line).filter(|left| starts_at(below).any(|other| (other - left).abs() < 3.0)).count() > 1
    {
        return false;
    }
    let both = above.union(below);
    let beside = || {
        elements.iter().filter(|other| {
            other.kind != Kind::Icon && other.bounds.left >= both.right && other.bounds.level_with(both)
        })
    };
    let Some(next) = beside().map(|other| other.bounds.left).reduce(f32::min) else { return false };
    // Numbers are set flush right, and the cells of two rows may each have a neighbour that begins elsewhere.
    let nearest = beside().find(|other| other.bounds.left == next).map_or(both, |other| other.bounds);
    let has_one_line =
        beside().filter(|other| other.bounds.left < nearest.right.max(next + 12.0)).count() == 1;
    has_one_line && last.bounds.right + first.bounds.width() > next - 2.0 * below.height()
}

/// Two rows each have the same control, and a list's entries follow each other at one pitch.
fn are_two_entries(elements: &[Element], upper: &Element, lower: &Element) -> bool {
    let (above, below) = (upper.words.last().map_or(upper.bounds, |word| word.bounds), lower.bounds);
    let beside = |line: Rect| {
        elements.iter().filter(move |it| {
            it.bounds.left > line.right
                && !it.text.is_empty()
                && (it.bounds.centre().y - line.centre().y).abs() < 5.0
        })
    };
    let pitch = below.bottom - above.bottom;
    let has_an_entry = |nth: &f32| {
        elements.iter().any(|it| {
            it.kind == lower.kind
                && (it.bounds.left - below.left).abs() < 3.0
                && (it.bounds.bottom - below.bottom - nth * pitch).abs() < 2.0
        })
    };
    beside(above).any(|one| beside(below).any(|other| one.text == other.text && one.bounds != other.bounds))
        || [-3.0, -2.0, 1.0, 2.0, 3.0].iter().filter(|nth| has_an_entry(nth)).count() > 2
}
