//! A screen that exploring has found: what tells it from the others, and what could be pressed on it.

use std::collections::{BTreeSet, HashSet};

use super::probe::Sighting;
use crate::domain::words::{bare, same_name};
use crate::domain::{Element, Intent, Kind, Rect, Target, Verb, record};
use crate::trajectory::Control;

const LONGEST_NAME: usize = 40;
/// Screens are the same if no more than this share of their names differs.
const LEEWAY: f32 = 0.05;

pub struct Place {
    pub sighting: Sighting,
    pub route: Vec<Intent>,
    /// The place that its route comes from.
    pub parent: Option<usize>,
    /// Its texts, without those of its data.
    names: BTreeSet<String>,
}

impl Place {
    pub fn new(sighting: Sighting, route: Vec<Intent>, parent: Option<usize>) -> Self {
        let screen = &sighting.screen;
        let is_data = |element: &Element| element.column.is_some() && screen.menu_entry_of(element).is_none();
        let lasting = screen.elements.iter().filter(|element| !is_data(element) && is_a_name(element.name()));
        let names = lasting
            .map(|element| bare(element.name()))
            .filter(|name| !name.contains(char::is_numeric))
            .collect();
        Self { sighting, route, parent, names }
    }

    pub fn is_the_same_as(&self, other: &Self) -> bool {
        let (differing, all) =
            (self.names.symmetric_difference(&other.names).count(), self.names.union(&other.names).count());
        differing as f32 <= (LEEWAY * all as f32).max(1.0)
    }

    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.sighting.screen.elements.iter().filter(|element| self.may_tell(&element.text))
    }

    pub fn may_tell(&self, text: &str) -> bool {
        self.sighting.secrets.scrub(text) == text
    }

    /// The path and the fragment. A query may hold a session's token.
    pub fn path(&self) -> Option<String> {
        let url = url::Url::parse(self.sighting.location.as_deref()?).ok()?;
        let fragment = url.fragment().map_or(String::new(), |fragment| format!("#{fragment}"));
        Some(format!("{}{fragment}", url.path())).filter(|path| self.may_tell(path))
    }

    /// A text that shows here and on none of the others: a heading if there is one, or else the longest.
    pub fn mark_against(&self, others: &[&Self]) -> Option<&str> {
        let is_new = |element: &&Element| {
            !element.kind.is_input()
                && is_read_cleanly(&element.text)
                && self.names.contains(&bare(&element.text))
                && others.iter().all(|other| !other.sighting.screen.shows(&element.text))
        };
        let best =
            self.elements().filter(is_new).max_by_key(|element| (element.state.heading, element.text.len()));
        best.map(|element| element.text.as_str())
    }

    /// Each with the step that presses it. Of a table's rows, only the first is tried.
    pub fn ways_on(&self) -> Vec<(&Element, Intent)> {
        let (screen, mut met) = (&self.sighting.screen, HashSet::new());
        let in_a_menu = |element: &Element| match screen.menus().last() {
            Some(menu) => menu.contains(element.bounds.centre()),
            None => screen.is_desktop() && element.row == screen.elements[0].row,
        };
        let leads_on = |element: &&Element| match element.kind {
            _ if element.state.disabled || !screen.menus().is_empty() && !in_a_menu(element) => false,
            _ if screen.menu_entry_of(element).is_some_and(|entry| entry.id != element.id) => false,
            Kind::Text => in_a_menu(element) || self.declared(element).is_some(),
            // One that only adorns a caption leads where the caption does.
            Kind::Icon => self.declared(element).is_none_or(|control| {
                let within = |words: &Element| Rect::of(control.bounds).contains(words.bounds.centre());
                !self.elements().any(|words| is_a_name(&words.text) && within(words))
            }),
            kind => !kind.is_input(),
        };
        let way = |element| Some((element, Intent::new(Verb::Click, self.target_of(element)?)));
        let first_of_its_sort = |(element, intent): &(&Element, Intent)| {
            met.insert(self.column_of(element).map(str::to_owned).or(intent.target.name.clone()))
        };
        self.elements().filter(leads_on).filter_map(way).filter(first_of_its_sort).collect()
    }

    /// That of a table's cell. A menu with shortcuts only looks like a table.
    pub fn column_of<'a>(&self, cell: &'a Element) -> Option<&'a str> {
        cell.column
            .as_deref()
            .filter(|_| cell.kind.is_text() && self.sighting.screen.menu_entry_of(cell).is_none())
    }

    pub fn declared(&self, element: &Element) -> Option<&Control> {
        self.sighting.controls.iter().rfind(|it| Rect::of(it.bounds).contains(element.bounds.centre()))
    }

    fn target_of(&self, element: &Element) -> Option<Target> {
        // Sight may have read an icon into the caption.
        let mut declared = self.declared(element).into_iter().flat_map(|control| &control.names);
        let name = match element.text.is_empty() {
            true => element.icon.first()?,
            false => declared.find(|name| element.text.contains(*name)).unwrap_or(&element.text),
        };
        let has_twins = record::twins(&self.sighting.screen, element).next().is_some();
        let record =
            self.record_of(element).filter(|record| has_twins && !same_name(record, name)).map(str::to_owned);
        let noun = element.text.is_empty().then(|| "icon".to_owned());
        is_a_name(name).then(|| Target { record, noun, ..Target::named(name) })
    }

    /// The first cell of its row, where that names no other row.
    pub fn record_of(&self, element: &Element) -> Option<&str> {
        let first = self.elements().find(|cell| cell.row == element.row && self.column_of(cell).is_some())?;
        let is_unique = self.elements().filter(|other| same_name(&other.text, &first.text)).count() == 1;
        Some(first.text.as_str()).filter(|name| is_unique && is_a_name(name))
    }

    pub fn title(&self) -> String {
        let names = self.route.iter().filter_map(|intent| intent.target.name.as_deref());
        Some(names.collect::<Vec<_>>().join(" > "))
            .filter(|title| !title.is_empty())
            .unwrap_or_else(|| "the start".into())
    }
}

pub fn is_a_name(text: &str) -> bool {
    text.chars().count() <= LONGEST_NAME && text.chars().filter(|mark| mark.is_alphabetic()).count() >= 2
}

/// A stray letter or sign is often a picture that was read as text, and may be read otherwise next time.
fn is_read_cleanly(text: &str) -> bool {
    let is_a_word = |word: &str| word.chars().filter(|mark| mark.is_alphabetic()).count() > 1;
    !text.contains(char::REPLACEMENT_CHARACTER) && text.split_whitespace().all(is_a_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_with_a_picture_read_into_it_marks_no_screen() {
        assert!(["Due Date (optional)", "Print...", "設定"].into_iter().all(is_read_cleanly));
        assert!(!["m Notes", "Sort by v", "* ab *", "Ane\u{fffd}"].into_iter().any(is_read_cleanly));
    }
}
