//! What is sought, and which elements could be meant by it.

use super::noun::{colour_named, kinds_named};
use crate::domain::words::{same_name, stems};
use crate::domain::{Element, Kind, Screen, Target, index_of, record};

/// What the target is wanted for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Want {
    Press,
    Enter,
    Toggle,
    Read,
}

#[derive(Debug, Clone)]
pub struct Query {
    pub target: Target,
    pub want: Want,
    /// The value to be entered, which hints at its field.
    pub value: Option<String>,
}

impl Query {
    pub fn new(want: Want, target: Target) -> Self {
        Self { target, want, value: None }
    }

    pub fn named(want: Want, name: &str) -> Self {
        Self::new(want, Target::named(name))
    }

    /// The elements that could be meant, by the rules that no model may bend.
    pub fn admitted<'a>(&self, screen: &'a Screen) -> Vec<&'a Element> {
        let Target { name, noun, record, ordinal, .. } = &self.target;
        let sort = noun.as_deref().and_then(kinds_named).filter(|_| name.is_none());
        let colour = noun.as_deref().and_then(colour_named).filter(|_| name.is_none());
        let mut numbers = stems(name.as_deref().unwrap_or_default());
        numbers.retain(|stem| stem.chars().all(|mark| mark.is_ascii_digit()));
        let anchors = record.as_deref().map(|record| record::mentions(screen, record));
        let mut admitted: Vec<&Element> = (screen.elements.iter())
            .filter(|element| self.want.admits(element))
            .filter(|element| sort.is_none_or(|sort| sort.admits(element)))
            .filter(|element| colour.is_none() || element.colour == colour)
            .filter(|element| numbers.iter().all(|number| bears_the_number(screen, element, number)))
            .filter(|element| {
                anchors.as_ref().is_none_or(|anchors| record::tie(screen, anchors, element).is_some())
            })
            .collect();
        // A box that bears the record's name selects its row, and is none of the row's named properties.
        let selects_the_row = |toggle: &&Element| {
            toggle.kind.is_toggle()
                && toggle
                    .label
                    .as_deref()
                    .zip(record.as_deref())
                    .is_some_and(|(label, record)| same_name(label, record))
        };
        if self.want == Want::Toggle && name.is_some() && !admitted.iter().all(selects_the_row) {
            admitted.retain(|toggle| !selects_the_row(toggle));
        }
        if let Some(name) = name.as_deref().filter(|_| self.want == Want::Press && ordinal.is_none()) {
            drop_those_that_say_more(&mut admitted, name);
        }
        if let Some(name) = name.as_deref().filter(|_| ordinal.is_some() || self.target.every) {
            let wanted = stems(name);
            let called = |element: &&Element| {
                let own = stems(&format!("{} {}", element.name(), element.icon.join(" ")));
                wanted.iter().all(|stem| own.contains(stem))
            };
            admitted.retain(called);
        }
        match *ordinal {
            Some(nth) => Vec::from_iter(index_of(nth, admitted.len()).map(|index| admitted[index])),
            None => admitted,
        }
    }
}

/// In its own text, its label or the text before it.
fn bears_the_number(screen: &Screen, element: &Element, number: &str) -> bool {
    let around =
        [Some(&element.text), element.label.as_ref(), screen.left_of(element).map(|left| &left.text)];
    around.into_iter().flatten().flat_map(|text| stems(text)).any(|stem| stem == number)
}

/// Beside a Reply, "reply" is not Reply all.
fn drop_those_that_say_more(admitted: &mut Vec<&Element>, name: &str) {
    let wanted = stems(name);
    let exact: Vec<&Element> = admitted.iter().copied().filter(|it| same_name(&it.text, name)).collect();
    admitted.retain(|other| {
        let is_its_fellow = |own: &&Element| {
            own.kind == other.kind
                && own.state.heading == other.state.heading
                && own.bounds.gap(other.bounds) < 80.0
        };
        !exact.iter().any(is_its_fellow) || {
            let own = stems(&other.text);
            own.len() <= wanted.len() || !wanted.iter().all(|stem| own.contains(stem))
        }
    });
}

impl Want {
    pub fn of(kind: Kind) -> Self {
        match kind {
            kind if kind.is_toggle() => Self::Toggle,
            kind if kind.is_input() => Self::Enter,
            _ => Self::Press,
        }
    }

    fn admits(self, element: &Element) -> bool {
        match self {
            Self::Press => true,
            Self::Enter => element.kind.is_input() && !element.kind.is_toggle(),
            Self::Toggle => element.kind.is_toggle(),
            Self::Read => !element.value().is_empty() && !matches!(element.kind, Kind::Button | Kind::Tab),
        }
    }
}
