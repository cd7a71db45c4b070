//! Small comparisons that many skills make.

use crate::domain::words::stems;
use crate::domain::{Element, Screen};

/// The item, if there is exactly one.
pub fn sole<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// Whether the text has every stem of the words, in any order.
pub fn has_all_of(text: &str, words: &str) -> bool {
    let own = stems(text);
    stems(words).iter().all(|stem| own.contains(stem))
}

/// Whether the text has some stem of the words.
pub fn has_any_of(text: &str, words: &str) -> bool {
    let own = stems(text);
    stems(words).iter().any(|stem| own.contains(stem))
}

/// Whether the stems stand in the text one after another.
pub fn spelt_in(words: &[String], text: &[String]) -> bool {
    !words.is_empty() && text.windows(words.len()).any(|run| run == words)
}

/// Whether one stem begins with the other.
pub fn are_kin(one: &str, other: &str) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

/// Whether sight took the text for some input's label.
pub fn labels_an_input(screen: &Screen, text: &Element) -> bool {
    screen.elements.iter().any(|input| input.label.as_ref() == Some(&text.text))
}

/// Whether sight took the text for the heading of some cell's column.
pub fn heads_cells(screen: &Screen, text: &Element) -> bool {
    screen.elements.iter().any(|cell| cell.column.as_ref() == Some(&text.text))
}
