//! Reading order, rows, labels, columns and groups, from where things stand.

use crate::domain::{Element, Kind, Rect, Screen};

pub fn arrange(mut elements: Vec<Element>, bounds: Rect) -> Screen {
    join_wrapped(&mut elements);
    number_rows(&mut elements);
    elements
        .sort_by(|one, other| one.row.cmp(&other.row).then(one.bounds.left.total_cmp(&other.bounds.left)));
    elements.iter_mut().enumerate().for_each(|(id, element)| element.id = id);
    let mut screen = Screen { bounds, elements, front: None };
    let text = |element: Option<&Element>| element.map(|element| element.text.clone());
    let found: Vec<_> = (screen.elements.iter())
        .map(|element| {
            let column = column_heading(&screen, element);
            (label(&screen, element), text(column), text(heading(&screen, element)))
        })
        .collect();
    for (element, found) in screen.elements.iter_mut().zip(found) {
        (element.label, element.column, element.group) = found;
    }
    screen
}

/// Joins the lines of a table's cell or a label that wrapped for lack of room.
fn join_wrapped(elements: &mut Vec<Element>) {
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

/// A toggle's label stands right of it. Any other input's stands left of it or above it.
fn label(screen: &Screen, input: &Element) -> Option<String> {
    if !input.kind.is_input() {
        return None;
    }
    let wordy =
        |element: &&Element| element.kind.is_text() && element.text.chars().any(char::is_alphanumeric);
    let distance = |text: &Element| text.bounds.gap(input.bounds) / text.bounds.height();
    if input.kind.is_toggle()
        && let Some(text) = screen.right_of(input).filter(wordy).filter(|text| distance(text) < 2.0)
        && !runs_leftwards(text)
    {
        return Some(whole_phrase(screen, text));
    }
    // Right-to-left forms mirror all this.
    let over = screen.above(input).filter(|text| {
        (text.bounds.right - input.bounds.right).abs() < 1.5 * text.bounds.height() && distance(text) < 1.8
    });
    let beside = if input.kind.is_toggle() { screen.left_of(input) } else { screen.right_of(input) };
    let mut mirrored =
        [beside.filter(|text| distance(text) < 12.0), over].into_iter().flatten().filter(wordy);
    if let Some(text) = mirrored.find(|text| runs_leftwards(text)) {
        return Some(text.text.clone());
    }
    // An asterisk or a help icon may stand between a label and its input.
    let ornament = |element: &Element| !element.kind.is_input() && !wordy(&element);
    let left = screen.left_of(input).and_then(|next| match ornament(next) {
        true => screen.left_of(next).filter(|text| {
            text.bounds.gap(next.bounds) < text.bounds.height()
                || next.kind == Kind::Icon && !input.kind.is_toggle() && text.words.len() > 1
        }),
        false => Some(next),
    });
    let left = left.filter(wordy).filter(|text| {
        distance(text) < if text.kind == Kind::Link { 3.0 } else { 26.0 } && !labels_a_toggle(screen, text)
    });
    let above = screen.above(input).filter(wordy).filter(|text| {
        let aligned = (text.bounds.left - input.bounds.left).abs() < 1.5 * text.bounds.height();
        let centred =
            (text.bounds.centre().x - input.bounds.centre().x).abs() < 12.0 && !input.kind.is_toggle();
        let is_close = distance(text) < if left.is_some() { 1.8 } else { 2.6 };
        (aligned || centred && left.is_none())
            && !text.state.heading
            && is_close
            && !labels_a_toggle(screen, text)
    });
    let cost =
        |text: &Element, distance: f32| distance - if text.text.ends_with([':', '*']) { 0.7 } else { 0.0 };
    match (left, above) {
        (Some(left), Some(above))
            if cost(above, distance(above) + 0.3) < cost(left, distance(left) / 9.0)
                || left.words.len() > 8 && above.words.len() < 5 =>
        {
            Some(over_its_hint(screen, above))
        }
        _ => left.or(above.map(|text| over_its_hint(screen, text))),
    }
    .map(|text| text.text.clone())
}

/// A sentence of help may stand between a label and its input.
fn over_its_hint<'a>(screen: &'a Screen, text: &'a Element) -> &'a Element {
    let is_a_sentence = |it: &Element| it.words.len() > 3 && it.text.ends_with('.');
    let heads_it = |upper: &&Element| {
        let is_close = upper.bounds.gap(text.bounds) < 0.8 * text.bounds.height()
            && (upper.bounds.left - text.bounds.left).abs() < 3.0;
        upper.kind == Kind::Text && upper.words.len() < 6 && !is_a_sentence(upper) && is_close
    };
    screen.above(text).filter(|_| is_a_sentence(text)).filter(heads_it).unwrap_or(text)
}

/// Hebrew, Arabic and their neighbours in Unicode.
fn runs_leftwards(text: &Element) -> bool {
    text.text.contains(|letter| ('\u{590}'..'\u{900}').contains(&letter))
}

fn labels_a_toggle(screen: &Screen, text: &Element) -> bool {
    let close = |toggle: &Element| toggle.bounds.gap(text.bounds) < text.bounds.height();
    screen.left_of(text).is_some_and(|toggle| toggle.kind.is_toggle() && close(toggle))
}

/// The text with what follows it on its line, since a link in a label is an element of its own.
fn whole_phrase(screen: &Screen, first: &Element) -> String {
    let following = std::iter::successors(Some(first), |text| {
        let adjoins = |next: &&Element| next.bounds.gap(text.bounds) < 0.5 * text.bounds.height();
        screen.right_of(text).filter(|next| next.kind.is_text() && next.id > text.id).filter(adjoins)
    });
    following.map(|text| text.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// Climbs the column while the element's neighbour in the row has a column too, as in a table.
fn column_heading<'a>(screen: &'a Screen, cell: &'a Element) -> Option<&'a Element> {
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

fn heading<'a>(screen: &'a Screen, element: &Element) -> Option<&'a Element> {
    let own = element.bounds;
    let headings = screen.elements.iter().filter(|other| {
        let over = other.bounds.bottom <= own.top + 2.0 && other.bounds.left < own.left + 40.0;
        other.state.heading && other.kind != Kind::Icon && over
    });
    let cost = |heading: &Element| own.top - heading.bounds.bottom + (own.left - heading.bounds.left).abs();
    headings.min_by(|one, other| cost(one).total_cmp(&cost(other)))
}
