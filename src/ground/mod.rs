//! Words to ranked targets on a [`Screen`]. `models/grounder.md` describes the tensors.

pub mod custom;
mod features;
mod likeness;
mod noun;

use std::sync::Arc;

use crate::domain::words::{same_name, stems};
use crate::domain::{Element, ElementId, Kind, Result, Screen, Target, index_of, record};
use crate::onnx::{Encoder, Model, Runtime, Tensor, Weights};
use features::{Described, Describer};
pub use features::{FEATURES, cosine, sort_of};
pub use likeness::Phrase;
pub use noun::{colour_named, kinds_named};

pub const WEIGHTS: Weights =
    Weights { file: "grounder.onnx", built_in: include_bytes!("../../models/grounder.onnx") };
const VECTOR: usize = Encoder::WIDTH;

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
        let colour = noun.as_deref().and_then(noun::colour_named).filter(|_| name.is_none());
        let numbers: Vec<String> = stems(name.as_deref().unwrap_or_default());
        let numbers: Vec<_> =
            numbers.iter().filter(|stem| stem.chars().all(|mark| mark.is_ascii_digit())).collect();
        let anchors = record.as_deref().map(|record| record::mentions(screen, record));
        let mut admitted: Vec<&Element> = (screen.elements.iter())
            .filter(|element| self.want.admits(element))
            .filter(|element| sort.is_none_or(|sort| sort.admits(element)))
            .filter(|element| colour.is_none() || element.colour == colour)
            .filter(|element| {
                let around = || {
                    [
                        Some(&element.text),
                        element.label.as_ref(),
                        screen.left_of(element).map(|left| &left.text),
                    ]
                };
                numbers
                    .iter()
                    .all(|number| around().into_iter().flatten().any(|text| stems(text).contains(number)))
            })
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

/// An element with the grounder's view of it.
#[derive(Debug, Clone)]
pub struct Ranked {
    pub element: ElementId,
    /// A logit.
    pub score: f32,
    pub features: Vec<f32>,
}

/// The model's inputs for one query: the likeliest elements, each described.
pub struct Shortlist {
    /// The vector of the name sought. None where a literal match makes meaning needless.
    pub meaning: Option<Arc<[f32]>>,
    pub elements: Vec<Described>,
}

pub struct Grounder {
    model: Model,
    encoder: Encoder,
}

impl Grounder {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        Ok(Self { model: runtime.load(&WEIGHTS)?, encoder: runtime.encoder() })
    }

    /// The cosine of the words with each of the texts.
    pub fn closeness(&self, words: &str, among: &[&str]) -> Result<Vec<f32>> {
        if among.is_empty() {
            return Ok(Vec::new());
        }
        let texts: Vec<&str> = among.iter().copied().chain([words]).collect();
        let vectors = self.encoder.sentences(&texts)?;
        Ok(vectors[..among.len()]
            .iter()
            .map(|vector| features::cosine(vector, &vectors[among.len()]))
            .collect())
    }

    /// Ranks the elements `among`, the best first.
    pub fn rank(&self, query: &Query, screen: &Screen, among: &[&Element]) -> Result<Vec<Ranked>> {
        let Shortlist { meaning, elements } = shortlist(&self.encoder, query, screen, among)?;
        if elements.is_empty() {
            return Ok(Vec::new());
        }
        let count = elements.len();
        let values = |vector: &Option<Arc<[f32]>>| vector.as_deref().unwrap_or(&[0.0; VECTOR]).to_vec();
        let features = elements.iter().flat_map(|described| described.features.iter().copied()).collect();
        let names = elements.iter().flat_map(|described| values(&described.meaning)).collect();
        let mut outputs = self.model.run(vec![
            ("features", Tensor::floats(&[1, count, FEATURES], features)),
            ("sought", Tensor::floats(&[1, VECTOR], values(&meaning))),
            ("names", Tensor::floats(&[1, count, VECTOR], names)),
        ])?;
        let scores = outputs.take("scores", &[Some(1), Some(count)])?.values;
        let mut ranked: Vec<Ranked> = (elements.into_iter().zip(scores))
            .map(|(described, score)| Ranked {
                element: described.element,
                score,
                features: described.features,
            })
            .collect();
        ranked.sort_by(|one, other| other.score.total_cmp(&one.score));
        Ok(ranked)
    }
}

pub fn shortlist(encoder: &Encoder, query: &Query, screen: &Screen, among: &[&Element]) -> Result<Shortlist> {
    Describer::new(query, screen).shortlist(encoder, among)
}
