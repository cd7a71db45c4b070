//! Describes an element, in its context, against a query. Training takes its inputs from this same code.

use std::collections::HashMap;
use std::sync::Arc;

use super::likeness::{Likeness, Phrase};
use super::noun::{self, sort_of};
use super::{Query, Shortlist, Want};
use crate::domain::record::{self, Tie};

use crate::domain::{Element, ElementId, Kind, Result, Screen, Side};
use crate::onnx::Encoder;

/// `models/grounder.md` lists them in order.
pub const FEATURES: usize = 90;
const SHORTLIST: usize = 20;
/// A longer text is a sentence, and is matched by its words alone.
const LONGEST_NAME: usize = 48;

pub struct Described {
    pub element: ElementId,
    pub features: Vec<f32>,
    /// The vector of the element's name.
    pub meaning: Option<Arc<[f32]>>,
}

/// The texts that may name an element: its own, its label, its icon, its column, and those left, right and above.
struct Names<'a> {
    element: &'a Element,
    texts: [&'a str; 7],
    likeness: [Likeness; 7],
}

const OWN: usize = 0;
const LABEL: usize = 1;
const ICON: usize = 2;
/// The first so many of [`Names::texts`] are also compared by meaning.
const BY_MEANING: usize = 5;

pub struct Describer<'a> {
    query: &'a Query,
    screen: &'a Screen,
    name: Phrase,
    place: Phrase,
    /// Texts that spell the name, as a column's heading does.
    name_anchors: Vec<&'a Element>,
    place_anchors: Vec<&'a Element>,
    record_anchors: Vec<&'a Element>,
    vectors: HashMap<&'a str, Arc<[f32]>>,
}

/// Of two unit vectors.
pub fn cosine(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

fn flag(condition: bool) -> f32 {
    f32::from(condition)
}

/// 1 for yes, -1 for no, and 0 where the query does not say.
fn verdict(fits: Option<bool>) -> f32 {
    fits.map_or(0.0, |fits| 2.0 * flag(fits) - 1.0)
}

impl<'a> Describer<'a> {
    pub fn new(query: &'a Query, screen: &'a Screen) -> Self {
        let target = &query.target;
        let [name, place] =
            [&target.name, &target.place].map(|words| Phrase::new(words.as_deref().unwrap_or_default()));
        let anchors = |phrase: &Phrase| {
            let spells = |element: &&Element| {
                !element.kind.is_input() && phrase.compare(&element.text).overall() > 0.45
            };
            screen.elements.iter().filter(spells).collect()
        };
        let record_anchors =
            target.record.as_deref().map(|name| record::mentions(screen, name)).unwrap_or_default();
        let (name_anchors, place_anchors) = (anchors(&name), anchors(&place));
        Self {
            query,
            screen,
            name,
            place,
            name_anchors,
            place_anchors,
            record_anchors,
            vectors: HashMap::new(),
        }
    }

    pub fn shortlist(mut self, encoder: &Encoder, among: &[&'a Element]) -> Result<Shortlist> {
        let all: Vec<Names> = among.iter().map(|element| self.names(element)).collect();
        let own_names = if self.query.want == Want::Read { LABEL..BY_MEANING } else { OWN..ICON };
        let literal =
            all.iter().any(|names| names.likeness[own_names.clone()].iter().any(|like| like.exact > 0.0));
        let (name, value) = (self.query.target.name.as_deref(), self.query.value.as_deref());
        if !literal && (name.is_some() || value.is_some()) {
            let mut texts: Vec<&str> =
                all.iter().flat_map(|names| &names.texts[..BY_MEANING]).copied().collect();
            texts.retain(|text| text.len() <= LONGEST_NAME && text.contains(char::is_alphabetic));
            texts.extend(name.into_iter().chain(value).chain(value.map(sort_of)));
            texts.sort_unstable();
            texts.dedup();
            self.vectors = texts.iter().copied().zip(encoder.sentences(&texts)?).collect();
        }
        let mut promising: Vec<(f32, &Names)> =
            all.iter().map(|names| (self.promise(names), names)).collect();
        promising.sort_by(|one, other| other.0.total_cmp(&one.0));
        let elements = promising.into_iter().take(SHORTLIST).map(|(_, names)| Described {
            element: names.element.id,
            features: [
                self.wording(names),
                self.nature(names.element),
                self.position(names.element),
                self.asked(literal, among),
            ]
            .concat(),
            meaning: self.vectors.get(self.best_name(names)).cloned(),
        });
        Ok(Shortlist { elements: elements.collect(), meaning: self.vectors.get(self.name.text()).cloned() })
    }

    fn names(&self, element: &'a Element) -> Names<'a> {
        let near = |other: Option<&'a Element>, lines: f32| {
            let close = other
                .filter(|other| other.bounds.gap(element.bounds) < lines * other.bounds.height().min(24.0));
            close.filter(|other| !other.kind.is_input()).map_or("", Element::name)
        };
        let fit = |word: &&String| self.name.compare(word).overall();
        let icon = element.icon.iter().rev().max_by(|one, other| fit(one).total_cmp(&fit(other)));
        let texts = [
            element.text.as_str(),
            element.label.as_deref().unwrap_or_default(),
            icon.map_or("", String::as_str),
            element.column.as_deref().unwrap_or_default(),
            near(self.screen.left_of(element), 20.0),
            near(self.screen.right_of(element), 3.0),
            near(self.screen.above(element), 2.0),
        ];
        Names { element, texts, likeness: texts.map(|text| self.name.compare(text)) }
    }

    /// A value is named by its column or its left neighbour, and anything else by its own name.
    fn best_name(&self, names: &Names<'a>) -> &'a str {
        let reads_text = self.query.want == Want::Read && names.element.kind.is_text();
        let mut outer = names.texts[ICON + 1..BY_MEANING].iter().filter(|text| !text.is_empty());
        if reads_text { outer.next_back().copied().unwrap_or_default() } else { names.element.name() }
    }

    fn closeness(&self, one: &str, other: &str) -> f32 {
        let vectors = self.vectors.get(one).zip(self.vectors.get(other));
        vectors.map_or(0.0, |(one, other)| cosine(one, other))
    }

    /// A rough score, only to cut the field down for the model.
    fn promise(&self, names: &Names) -> f32 {
        let by_source = names.likeness.iter().zip(names.texts).enumerate().map(|(source, (like, text))| {
            let own = (source <= ICON) != (self.query.want == Want::Read && names.element.kind.is_text());
            (like.overall() + like.recall + self.closeness(self.name.text(), text))
                * if own { 1.0 } else { 0.5 }
        });
        let noun = self.query.target.noun.as_deref().and_then(noun::kinds_named);
        by_source.fold(0.0, f32::max)
            + 0.2 * verdict(noun.map(|sort| sort.admits(names.element)))
            + 0.1 * flag(names.element.kind != Kind::Text)
            + 0.2 * self.nearness(&self.place_anchors, names.element)
    }

    fn wording(&self, names: &Names) -> Vec<f32> {
        let (element, name) = (names.element, self.name.text());
        let value = self.query.value.as_deref();
        let mut features: Vec<f32> = names.likeness.iter().flat_map(|like| like.values()).collect();
        features.extend(names.texts[..BY_MEANING].iter().map(|text| self.closeness(name, text)));
        let around = format!(
            "{} {} {}",
            names.texts.join(" "),
            element.group.as_deref().unwrap_or_default(),
            self.row_text(element)
        );
        features.extend([
            flag(!name.is_empty() && element.name() == name),
            flag(element.span_of(name).is_some()),
            flag(element.span_of(name).is_some_and(|span| span.start == 0)),
            flag(!name.is_empty() && element.text.split([' ', '.', ',']).any(|word| word == name)),
            self.name.compare(&around).recall,
            value.map_or(0.0, |value| self.closeness(value, element.name())),
            value.map_or(0.0, |value| self.closeness(sort_of(value), element.name())),
            flag(
                value.is_some_and(|value| {
                    !element.text.is_empty() && sort_of(value) == sort_of(&element.text)
                }),
            ),
        ]);
        features
    }

    fn row_text(&self, element: &Element) -> String {
        let near = |other: &&Element| other.row == element.row && other.bounds.gap(element.bounds) < 500.0;
        self.screen
            .elements
            .iter()
            .filter(near)
            .map(|other| other.text.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn nature(&self, element: &Element) -> Vec<f32> {
        let noun = self.query.target.noun.as_deref();
        let mut features = Kind::ALL.map(|kind| flag(element.kind == kind)).to_vec();
        features.extend([
            verdict(noun.and_then(noun::kinds_named).map(|sort| sort.admits(element))),
            verdict(noun.and_then(noun::colour_named).map(|colour| element.colour == Some(colour))),
            flag(element.state.hint),
            flag(element.state.heading),
            flag(element.state.disabled),
            flag(element.value().is_empty()),
            flag(element.label.is_some()),
            flag(self.screen.elements.iter().any(|input| input.label.as_ref() == Some(&element.text))),
            element.confidence,
            (element.words.len() as f32).ln_1p() / 3.0,
            element.bounds.width().ln_1p() / 6.0,
        ]);
        features
    }

    /// Near 1 right beside or under an anchor, and 0 above them all.
    fn nearness(&self, anchors: &[&Element], element: &Element) -> f32 {
        let after = anchors
            .iter()
            .filter(|anchor| anchor.id != element.id && element.bounds.bottom > anchor.bounds.top);
        after.map(|anchor| (-anchor.bounds.gap(element.bounds) / 200.0).exp()).fold(0.0, f32::max)
    }

    fn position(&self, element: &Element) -> Vec<f32> {
        let twins: Vec<&Element> = record::twins(self.screen, element).collect();
        let tie = record::tie(self.screen, &self.record_anchors, element);
        let toward = |element: &Element| {
            let (at, whole) = (element.bounds.centre(), self.screen.bounds);
            let (x, y) =
                ((at.x - whole.left) / whole.width() - 0.5, (at.y - whole.top) / whole.height() - 0.5);
            self.query.target.side.map_or(0.0, |side| match side {
                Side::Top => -y,
                Side::Bottom => y,
                Side::Left => -x,
                Side::Right => x,
            })
        };
        let placed = |element: &Element| {
            let level =
                |anchor: &&Element| anchor.id != element.id && anchor.bounds.level_with(element.bounds);
            flag(self.place_anchors.iter().any(level)) + self.nearness(&self.place_anchors, element)
        };
        let leads = |measure: &dyn Fn(&Element) -> f32| {
            let best = twins.iter().map(|twin| measure(twin)).reduce(f32::max);
            best.map_or(0.0, |best| (4.0 * (measure(element) - best)).clamp(-1.0, 1.0))
        };
        let under = |anchor: &&Element| {
            let column = anchor.bounds.grown(6.0, 0.0).intersection(element.bounds).width() > 0.0;
            column && anchor.bounds.bottom <= element.bounds.top + 2.0
        };
        let mut features =
            [Tie::Own, Tie::Row, Tie::Card, Tie::Page].map(|sort| flag(tie == Some(sort))).to_vec();
        features.extend([
            self.record_anchors
                .iter()
                .map(|anchor| (-anchor.bounds.gap(element.bounds) / 300.0).exp())
                .fold(0.0, f32::max),
            flag(self.name_anchors.iter().any(under)),
            (twins.len() as f32).min(4.0) / 4.0,
            flag(twins.iter().any(|twin| twin.bounds.intersection(element.bounds).width() > 0.0)),
            placed(element),
            leads(&placed),
            self.place.compare(element.group.as_deref().unwrap_or_default()).recall,
            self.place.compare(element.name()).recall,
            toward(element),
            leads(&toward),
        ]);
        features
    }

    /// The same for every element.
    fn asked(&self, literal: bool, among: &[&Element]) -> Vec<f32> {
        let target = &self.query.target;
        let mut features = [Want::Press, Want::Enter, Want::Toggle, Want::Read]
            .map(|want| flag(self.query.want == want))
            .to_vec();
        features.extend([
            flag(target.name.is_some()),
            flag(target.quoted),
            flag(literal),
            flag(target.ordinal.is_some()),
            flag(!self.place_anchors.is_empty()),
            flag(self.query.value.is_some()),
            (self.name.text().split_whitespace().count() as f32).ln_1p() / 2.0,
            1.0 / among.len() as f32,
            (among.len() as f32).ln() / 5.0,
        ]);
        features
    }
}
