//! The headings that an element stands under.

use crate::domain::{Element, Kind, Screen};

/// Climbs the column while the element's neighbour in the row has a column too, as in a table.
pub fn of_column<'a>(screen: &'a Screen, cell: &'a Element) -> Option<&'a Element> {
    let beside = screen.left_of(cell).or_else(|| screen.right_of(cell))?;
    let over = |upper: &Element, lower: &Element| {
        let slack = if upper.kind.is_toggle() || lower.kind.is_toggle() { 6.0 } else { 0.0 };
        upper.bounds.grown(slack, 0.0).intersection(lower.bounds).width() > 0.0
    };
    let (mut top, mut pitch) = (cell, None::<f32>);
    while let Some(next) = screen.above(top).filter(|next| next.row < top.row) {
        let step = top.bounds.centre().y - next.bounds.centre().y;
        let has_neighbour = |other: &Element| {
            other.id != next.id && other.bounds.level_with(next.bounds) && over(other, beside)
        };
        let regular = pitch.map_or(step < 70.0, |pitch| step < 1.3 * pitch);
        let alike = next.kind == top.kind || (next.kind.is_text() && top.kind.is_text());
        if !regular || !(alike || next.kind.is_text()) || !screen.elements.iter().any(has_neighbour) {
            break;
        }
        if top.id != cell.id && is_in_a_toolbar(screen, next, top) {
            break;
        }
        (top, pitch) = (next, pitch.or(Some(step)));
        if !alike {
            break;
        }
    }
    (top.id != cell.id && top.kind.is_text()).then_some(top)
}

/// A search box with its buttons may stand as close above the headings as a row would, but it keeps to no column.
fn is_in_a_toolbar(screen: &Screen, upper: &Element, lower: &Element) -> bool {
    let has_controls = |row: usize| {
        screen.elements.iter().any(|it| it.row == row && matches!(it.kind, Kind::Field | Kind::Button))
    };
    let edges = |it: &Element| [it.bounds.left, it.bounds.centre().x, it.bounds.right];
    let lines_up = edges(upper).into_iter().zip(edges(lower)).any(|(one, other)| (one - other).abs() < 4.0);
    has_controls(upper.row) && !has_controls(lower.row) && !lines_up
}

/// The nearest heading above the element.
pub fn of_group<'a>(screen: &'a Screen, element: &Element) -> Option<&'a Element> {
    let own = element.bounds;
    let headings = screen.elements.iter().filter(|other| {
        let over = other.bounds.bottom <= own.top + 2.0 && other.bounds.left < own.left + 40.0;
        other.state.heading && other.kind != Kind::Icon && over
    });
    let cost = |heading: &Element| own.top - heading.bounds.bottom + (own.left - heading.bounds.left).abs();
    headings.min_by(|one, other| cost(one).total_cmp(&cost(other)))
}
