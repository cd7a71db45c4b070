//! Where an answer stood, by the words around it, so that the next one can be read from the same place.

use serde::{Deserialize, Serialize};

use super::template::{Values, fill, slot_mark};
use crate::domain::words::same_name;
use crate::domain::{Element, Fact, Screen, record};

const LEADING_WORDS: usize = 3;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Anchor {
    place: Place,
    /// The slots whose values showed on the screen, and so said which record it was about.
    about: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Place {
    /// In running text, as so many words after these.
    After {
        words: String,
        length: usize,
    },
    /// In the input with this label, or right of this text.
    Beside(String),
    Cell {
        column: String,
        row: String,
    },
}

impl Anchor {
    /// None unless reading the old screen by it gives the old answer. A record that the route has just opened may have
    /// its name scrolled out of sight.
    pub fn of(
        answer: &Fact,
        screen: &Screen,
        values: &Values,
        spelt: &[String],
        inside_a_record: bool,
    ) -> Option<Self> {
        let element = screen.under(answer.bounds.centre())?;
        let slots = (1..=spelt.len()).map(slot_mark);
        let about: Vec<String> =
            slots.zip(spelt).filter(|(_, value)| screen.shows(value)).map(|(slot, _)| slot).collect();
        let after = element.span_of(&answer.value).filter(|span| span.start > 0).map(|span| {
            let leading = element.words[span.start.saturating_sub(LEADING_WORDS)..span.start].iter();
            let words = values.slotted(&leading.map(|word| word.text.as_str()).collect::<Vec<_>>().join(" "));
            Place::After { words, length: span.len() }
        });
        let cells = about
            .iter()
            .filter_map(|row| Some(Place::Cell { column: element.column.clone()?, row: row.clone() }));
        let beside = caption(screen, element).map(|caption| Place::Beside(values.slotted(caption)));
        let mut anchors =
            after.into_iter().chain(cells).chain(beside).map(|place| Self { place, about: about.clone() });
        anchors.find(|anchor| {
            let is_single = element.column.is_none() || element.label.is_some();
            let tied = !anchor.about.is_empty() || (spelt.is_empty() || inside_a_record) && is_single;
            tied && anchor.read(screen, spelt).is_some_and(|(read, _)| same_name(&read, &answer.value))
        })
    }

    /// The one value at this place, with the element that holds it.
    pub fn read<'a>(&self, screen: &'a Screen, values: &[String]) -> Option<(String, &'a Element)> {
        let filled = |slotted: &str| fill(slotted, values, str::to_owned);
        if !self.about.iter().all(|slot| screen.where_it_shows(&filled(slot)).is_some()) {
            return None;
        }
        let value = |element: &Element| match &self.place {
            Place::After { words, length } => {
                let following = element.words.get(element.span_of(&filled(words))?.end..)?.get(..*length)?;
                let text = following.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
                Some(text.trim_end_matches(['.', ',', ';']).to_owned())
            }
            Place::Beside(name) => {
                same_name(caption(screen, element)?, &filled(name)).then(|| element.value().to_owned())
            }
            Place::Cell { column, row } => {
                let in_row =
                    || record::mentions(screen, &filled(row)).iter().any(|name| name.row == element.row);
                (element.column.as_ref() == Some(column) && in_row()).then(|| element.value().to_owned())
            }
        };
        let mut found = screen
            .elements
            .iter()
            .filter_map(|element| Some((value(element).filter(|it| !it.is_empty())?, element)));
        found.next().filter(|_| found.next().is_none())
    }
}

fn caption<'a>(screen: &'a Screen, element: &'a Element) -> Option<&'a str> {
    element
        .label
        .as_deref()
        .or_else(|| screen.left_of(element).filter(|left| left.kind.is_text()).map(|left| left.text.as_str()))
}
