//! What one screenshot shows.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::words::{bare, fold, mentions, same_name};
use super::{Element, Kind, Point, Rect};

#[derive(Debug, Clone, Default)]
pub struct Screen {
    pub bounds: Rect,
    /// In reading order.
    pub elements: Vec<Element>,
    /// None in a browser.
    pub front: Option<Front>,
}

/// The desktop window that has the keyboard. A screen's elements are its own, and those of its open menus.
#[derive(Debug, Clone, Default)]
pub struct Front {
    /// None where no window has it, and the screen is of the whole desktop.
    pub id: Option<u32>,
    pub title: String,
    pub is_dialog: bool,
    /// The innermost last.
    pub menus: Vec<Rect>,
}

impl Front {
    /// Whether its title bears the mark of changes that are not saved.
    pub fn is_unsaved(&self) -> bool {
        let marked = |word: &str| word.starts_with(['*', '•', '●']) || word.ends_with('*');
        self.title.split_whitespace().any(marked) || mentions(&self.title, "modified|edited")
    }
}

impl Screen {
    pub fn is_desktop(&self) -> bool {
        self.front.is_some()
    }

    pub fn is_dialog(&self) -> bool {
        self.front.as_ref().is_some_and(|front| front.is_dialog)
    }

    pub fn menus(&self) -> &[Rect] {
        self.front.as_ref().map_or(&[], |front| &front.menus)
    }

    /// What begins the element's line, in a menu. It says what a click on the shortcut or the arrow beside it does.
    pub fn menu_entry_of(&self, element: &Element) -> Option<&Element> {
        let menu = self.menus().iter().rfind(|menu| menu.contains(element.bounds.centre()))?;
        let named = self.within(*menu).filter(|part| !part.text.is_empty() || part.kind.is_toggle());
        let line = named.filter(|part| part.bounds.level_with(element.bounds));
        line.min_by(|one, other| one.bounds.left.total_cmp(&other.bounds.left))
    }

    pub fn window(&self) -> Option<u32> {
        self.front.as_ref()?.id
    }

    pub fn within(&self, area: Rect) -> impl Iterator<Item = &Element> {
        self.elements.iter().filter(move |element| area.contains(element.bounds.centre()))
    }

    /// The nearest element on the same line that ends before this one starts.
    pub fn left_of(&self, element: &Element) -> Option<&Element> {
        let line = element.first_line();
        self.nearest(element, |other| other.level_with(line) && other.right <= line.left + 4.0)
    }

    pub fn right_of(&self, element: &Element) -> Option<&Element> {
        let line = element.first_line();
        self.nearest(element, |other| other.level_with(line) && other.left >= line.right - 4.0)
    }

    pub fn above(&self, element: &Element) -> Option<&Element> {
        let own = element.bounds;
        self.nearest(element, |other| other.intersection(own).width() > 0.0 && other.bottom <= own.top + 4.0)
    }

    fn nearest(&self, element: &Element, fits: impl Fn(Rect) -> bool) -> Option<&Element> {
        let gap = |other: &Element| other.bounds.gap(element.bounds);
        let others = self.elements.iter().filter(|other| other.id != element.id && fits(other.bounds));
        others.min_by(|one, other| gap(one).total_cmp(&gap(other)))
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Element> + Clone {
        self.elements.iter().filter(move |element| element.kind == kind)
    }

    /// The input that stands where `bounds` was, as after typing into it.
    pub fn input_at(&self, bounds: Rect) -> Option<&Element> {
        let overlap = |element: &Element| element.bounds.overlap(bounds);
        // Only a piece of a large field may have been seen.
        let starts_there = |field: &Element| {
            field.kind == Kind::Field
                && (field.bounds.left - bounds.left).abs().max((field.bounds.top - bounds.top).abs()) < 6.0
        };
        let inputs =
            self.elements.iter().filter(|it| it.kind.is_input() && overlap(it) > 0.25 || starts_there(it));
        inputs.max_by(|one, other| overlap(one).total_cmp(&overlap(other)))
    }

    /// The elements that `before` did not show. One that only moved is not new.
    pub fn new_since<'a>(&'a self, before: &Screen) -> Vec<&'a Element> {
        let mut unmatched: Vec<&Element> = before.elements.iter().collect();
        let mut claim = |element: &Element, in_place: bool| {
            let same = |old: &&Element| {
                let near = old.bounds.overlap(element.bounds) > 0.5;
                let alike = if element.text.is_empty() || element.kind.is_input() {
                    old.kind == element.kind && (near || old.name() == element.name())
                } else {
                    old.text == element.text
                };
                alike && (near || !in_place)
            };
            unmatched.iter().position(same).map(|index| unmatched.swap_remove(index)).is_some()
        };
        let moved: Vec<&Element> = self.elements.iter().filter(|element| !claim(element, true)).collect();
        moved.into_iter().filter(|element| !claim(element, false)).collect()
    }

    /// Whether any element holds the text, letter case and spacing aside. "Unsaved" does not hold "saved", nor "1040" "104".
    pub fn shows(&self, text: &str) -> bool {
        let everything: String = self.elements.iter().map(|element| format!("{} ", element.text)).collect();
        let (everything, text) = (fold(&everything), bare(text));
        let (letter, digit) = (|mark: char| mark.is_ascii_alphabetic(), |mark: char| mark.is_ascii_digit());
        everything.match_indices(&text).any(|(start, _)| {
            let (before, after) = (&everything[..start], &everything[start + text.len()..]);
            !(before.ends_with(letter) && text.starts_with(letter)
                || before.ends_with(digit) && text.starts_with(digit)
                || after.starts_with(digit) && text.ends_with(digit))
        })
    }

    /// The box of the text as whole words, in one element or in several that follow each other.
    pub fn where_it_shows(&self, text: &str) -> Option<Rect> {
        let whole = || {
            self.elements.iter().find(|element| same_name(&element.text, text)).map(|element| element.bounds)
        };
        let in_a_value =
            |field: &&Element| field.state.exact && text.len() > 8 && fold(&field.text).contains(&bare(text));
        let words = self.elements.iter().flat_map(|element| &element.words).cloned().collect();
        let page = Element { words, ..Element::default() };
        let spelt = || page.span_of(text).map(|_| page.bounds_of(text));
        whole().or_else(spelt).or_else(|| self.elements.iter().find(in_a_value).map(|field| field.bounds))
    }

    /// The smallest element at the point.
    pub fn under(&self, point: Point) -> Option<&Element> {
        let around = self.elements.iter().filter(|element| element.bounds.grown(2.0, 2.0).contains(point));
        around.min_by(|one, other| one.bounds.area().total_cmp(&other.bounds.area()))
    }

    /// The same for screens that show the same texts and states. A clock may have moved on.
    pub fn print(&self) -> u64 {
        let is_time = |text: &str| text.split(':').skip(1).any(|after| after.starts_with(char::is_numeric));
        let telling = self.elements.iter().filter(|element| {
            element.kind.is_input() || element.text.contains(char::is_alphanumeric) && !is_time(&element.text)
        });
        let mut hasher = DefaultHasher::new();
        telling.for_each(|element| (&element.text, element.state.checked).hash(&mut hasher));
        hasher.finish()
    }
}
