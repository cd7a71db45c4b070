//! Finds a record by its exact name, and ties controls to it. No model takes part: likeness never picks a record.

use super::words::{bare, looks_the_same, same_name, stems};
use super::{Element, Kind, Screen, Target};

/// How a control belongs to a record, the closest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// It bears the record's name.
    Own,
    Row,
    /// It is the first of its like under the name, as on a card.
    Card,
    /// The whole page is about the record.
    Page,
}

/// The elements that name the record. Those that say nothing else come first.
pub fn mentions<'a>(screen: &'a Screen, record: &str) -> Vec<&'a Element> {
    let mut found: Vec<&Element> = screen.elements.iter().filter(|element| names(element, record)).collect();
    found.sort_by_key(|element| !same_name(&element.text, record));
    if found.iter().all(|element| element.kind.is_input() || !same_name(&element.text, record)) {
        let pieces =
            in_pieces(screen, record).into_iter().filter(|piece| !found.iter().any(|it| it.id == piece.id));
        found.extend(pieces.collect::<Vec<_>>());
    }
    if found.is_empty() {
        found.extend(over_two_lines(screen, record));
    }
    if found.is_empty() {
        found.extend(under_its_sort(screen, record));
    }
    found
}

/// A box that holds a value is named by its column, even one out of sight. One that selects a row has the row's name for a label.
pub fn holds_a_row_s_value(input: &Element, target: &Target) -> bool {
    let is_its_column =
        |name: &str| input.column.as_deref().map_or(input.label.is_none(), |it| same_name(it, name));
    target.record.is_some() && target.name.as_deref().is_some_and(is_its_column)
}

/// In "the Oslo depot", a heading may say "depot" for all the rows.
fn under_its_sort<'a>(screen: &'a Screen, record: &str) -> Vec<&'a Element> {
    let is_name_and_sort = |(name, sort): &(&str, &str)| {
        name.starts_with(char::is_uppercase) && sort.chars().all(char::is_lowercase)
    };
    let Some((name, sort)) = record.rsplit_once(' ').filter(is_name_and_sort) else { return Vec::new() };
    let says_the_sort = |head: &String| stems(sort).iter().all(|stem| stems(head).contains(stem));
    let is_headed = |cell: &Element| cell.column.iter().chain(&cell.group).any(says_the_sort);
    screen.elements.iter().filter(|cell| same_name(&cell.text, name) && is_headed(cell)).collect()
}

/// Search results mark the words that were sought, which breaks a name up. Gives the piece of each that is best to click.
fn in_pieces<'a>(screen: &'a Screen, record: &str) -> Vec<&'a Element> {
    let touch = |one: &Element, next: &Element| {
        let close =
            one.bounds.level_with(next.bounds) && one.bounds.gap(next.bounds) < 0.5 * one.bounds.height();
        close && one.kind.is_text() && next.kind.is_text()
    };
    let longest = |pieces: &'a [Element]| {
        let words: Vec<_> = pieces.iter().flat_map(|piece| piece.words.clone()).collect();
        let text = pieces.iter().map(|piece| piece.text.as_str()).collect::<Vec<_>>().join(" ");
        let line = Element { text, words, ..Element::default() };
        let name = names(&line, record).then(|| line.bounds_of(record))?;
        pieces
            .iter()
            .filter(|piece| name.contains(piece.bounds.centre()))
            .max_by_key(|piece| (piece.kind == Kind::Link, piece.text.len()))
    };
    screen.elements.chunk_by(touch).filter(|pieces| pieces.len() > 1).filter_map(longest).collect()
}

/// The upper of two lines that spell the name together, as on a narrow card.
fn over_two_lines<'a>(screen: &'a Screen, record: &str) -> Option<&'a Element> {
    screen.elements.iter().filter(|upper| upper.kind.is_text() && record.starts_with(&upper.text)).find(
        |upper| {
            screen.elements.iter().any(|lower| {
                let drop = lower.bounds.top - upper.bounds.bottom;
                (-3.0..0.6 * lower.bounds.height()).contains(&drop)
                    && lower.bounds.intersection(upper.bounds.grown(0.0, 20.0)).width() > 0.0
                    && same_name(&format!("{} {}", upper.text, lower.text), record)
            })
        },
    )
}

fn names(element: &Element, record: &str) -> bool {
    let unmarked = |text: &str| text.trim_start_matches(['#', '@']).to_owned();
    let is_the_same = if element.state.unwitnessed { looks_the_same } else { same_name };
    if is_the_same(&unmarked(element.value()), &unmarked(record)) {
        return true;
    }
    let Some(span) = element.span_of(record).filter(|_| !element.kind.is_input()) else { return false };
    // "Ada Quill Junior" is another record than "Ada Quill", while "Ada Quill (admin)" is the same.
    let open_ended = |word: &str| word.ends_with(char::is_alphanumeric);
    let name_like =
        |word: &str| word.starts_with(|first: char| first.is_uppercase() || first.is_ascii_digit());
    let word = |index: usize| element.words.get(index).map_or("", |word| word.text.as_str());
    let coded = record.contains(|mark: char| mark.is_ascii_digit()) || record.starts_with('@');
    let runs_on = open_ended(word(span.end - 1)) && name_like(word(span.end));
    let before = span.start.checked_sub(1).map_or("", word);
    let runs_in =
        open_ended(before) && name_like(before) && name_like(word(span.start)) && !element.state.heading;
    coded || !(runs_on || runs_in)
}

/// Names on the screen that are spelt nearly as the record or hold it, the nearest first.
pub fn namesakes<'a>(screen: &'a Screen, record: &str) -> Vec<&'a Element> {
    let likeness = |element: &Element| strsim::jaro_winkler(&bare(&element.text), &bare(record));
    let mut near: Vec<&Element> = screen.elements.iter().filter(|element| element.kind.is_text()).collect();
    near.retain(|element| match likeness(element) {
        ..0.8 => element.span_of(record).is_some(),
        alike => alike < 1.0,
    });
    near.sort_by(|one, other| likeness(other).total_cmp(&likeness(one)));
    near
}

/// Other elements that look the same, as the Edit buttons of a table do.
pub fn twins<'a>(screen: &'a Screen, element: &'a Element) -> impl Iterator<Item = &'a Element> {
    screen.elements.iter().filter(move |other| {
        let stacked = (other.bounds.left - element.bounds.left).abs() < 4.0;
        let alike = match element.kind {
            Kind::Icon => other.icon == element.icon && (stacked || !element.icon.is_empty()),
            kind if kind.is_input() => {
                stacked
                    && (element.column.is_some() && other.column == element.column
                        || other.label == element.label)
            }
            _ => other.name() == element.name(),
        };
        other.id != element.id
            && alike
            && (other.kind == element.kind || other.kind.is_text() && element.kind.is_text())
    })
}

/// `anchors` are the record's [`mentions`].
pub fn tie(screen: &Screen, anchors: &[&Element], element: &Element) -> Option<Tie> {
    anchors.iter().filter_map(|anchor| tie_to(screen, anchor, element)).min()
}

fn tie_to(screen: &Screen, anchor: &Element, element: &Element) -> Option<Tie> {
    if anchor.id == element.id {
        return (!anchor.kind.is_input()).then_some(Tie::Own);
    }
    let alone = || twins(screen, element).next().is_none();
    if anchor.kind.is_input() {
        // A search box that holds the name says nothing of the rows under it.
        let searches =
            crate::domain::words::mentions(anchor.name(), "search|find|filter") || anchor.label.is_none();
        return (!searches && alone()).then_some(Tie::Page);
    }
    if element.bounds.level_with(anchor.bounds) {
        Some(Tie::Row)
    } else if is_in_another_row(screen, anchor, element) {
        None
    } else if is_on_its_card(screen, anchor, element) {
        Some(Tie::Card)
    } else {
        (alone() && (anchor.state.heading || !is_listed(screen, anchor))).then_some(Tie::Page)
    }
}

/// Sight may have missed the row's own control, and that of a row further down is no stand-in.
fn is_in_another_row(screen: &Screen, anchor: &Element, element: &Element) -> bool {
    let is_another_entry = |other: &Element| {
        let is_its_like =
            other.kind == anchor.kind && (other.bounds.height() - anchor.bounds.height()).abs() < 2.0;
        let in_its_column = (other.bounds.left - anchor.bounds.left).abs() < 3.0
            || anchor.column.is_some() && other.column == anchor.column;
        other.id != anchor.id
            && other.id != element.id
            && is_its_like
            && in_its_column
            && other.bounds.level_with(element.bounds)
            && other.text != element.text
    };
    element.bounds.left > anchor.bounds.right
        && is_listed(screen, anchor)
        && screen.elements.iter().any(is_another_entry)
}

fn is_on_its_card(screen: &Screen, anchor: &Element, element: &Element) -> bool {
    let drop = |other: &Element| other.bounds.centre().y - anchor.bounds.centre().y;
    let level = |other: &Element| other.bounds.level_with(anchor.bounds);
    let pitch = twins(screen, element)
        .map(|twin| (drop(twin) - drop(element)).abs())
        .filter(|gap| *gap > 8.0)
        .reduce(f32::min);
    let first_below =
        !twins(screen, element).any(|twin| level(twin) || (0.0..drop(element) - 8.0).contains(&drop(twin)));
    let reach =
        pitch.map_or(6.0 * anchor.bounds.height(), |pitch| 0.9 * pitch).min(12.0 * anchor.bounds.height());
    first_below && (0.0..reach).contains(&drop(element)) && (pitch.is_some() || !is_listed(screen, anchor))
}

/// Whether the text stands in a table: it has a column, and so has its near neighbour.
pub fn is_cell(screen: &Screen, text: &Element) -> bool {
    let in_line = |other: &Element| {
        other.column.is_some() && (other.bounds.centre().y - text.bounds.centre().y).abs() < 2.0
    };
    text.column.is_some() && [screen.left_of(text), screen.right_of(text)].into_iter().flatten().any(in_line)
}

/// Whether the name is one entry among others, and not what the page is about.
pub fn is_listed(screen: &Screen, name: &Element) -> bool {
    let sibling = |other: &&Element| {
        let aligned = (other.bounds.left - name.bounds.left).abs() < 3.0;
        let same_size = (other.bounds.height() - name.bounds.height()).abs() < 2.0;
        other.id != name.id
            && other.kind == name.kind
            && aligned
            && same_size
            && other.bounds.gap(name.bounds) < 40.0
    };
    !name.state.heading && (name.column.is_some() || screen.elements.iter().filter(sibling).count() >= 2)
}
