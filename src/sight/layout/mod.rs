//! Reading order, rows, labels, columns and groups, from where things stand.

mod headings;
mod label;
mod wrapped;

use crate::domain::{Element, Rect, Screen};

pub fn arrange(mut elements: Vec<Element>, bounds: Rect) -> Screen {
    wrapped::join(&mut elements);
    number_rows(&mut elements);
    elements
        .sort_by(|one, other| one.row.cmp(&other.row).then(one.bounds.left.total_cmp(&other.bounds.left)));
    elements.iter_mut().enumerate().for_each(|(id, element)| element.id = id);
    let mut screen = Screen { bounds, elements, front: None };
    let text = |element: Option<&Element>| element.map(|element| element.text.clone());
    let found: Vec<_> = (screen.elements.iter())
        .map(|element| {
            let column = headings::of_column(&screen, element);
            (label::of(&screen, element), text(column), text(headings::of_group(&screen, element)))
        })
        .collect();
    for (element, found) in screen.elements.iter_mut().zip(found) {
        (element.label, element.column, element.group) = found;
    }
    screen
}

fn number_rows(elements: &mut [Element]) {
    let middle = |element: &Element| element.first_line().centre().y;
    elements.sort_by(|one, other| middle(one).total_cmp(&middle(other)));
    let (mut row, mut start) = (0, f32::MIN);
    for element in elements {
        if middle(element) - start > (0.4 * element.first_line().height()).clamp(5.0, 9.0) {
            (row, start) = (row + 1, middle(element));
        }
        element.row = row;
    }
}
