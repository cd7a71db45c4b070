//! Words to ranked targets on a [`Screen`]. `models/grounder.md` describes the tensors.

pub mod custom;
mod features;
mod likeness;
mod noun;
mod query;

use std::sync::Arc;

use crate::domain::{Element, ElementId, Result, Screen};
use crate::onnx::{Encoder, Model, Runtime, Tensor, Weights};
use features::{Described, Describer};
pub use features::{FEATURES, cosine};
pub use likeness::Phrase;
pub use noun::{colour_named, kinds_named, sort_of};
pub use query::{Query, Want};

pub const WEIGHTS: Weights =
    Weights { file: "grounder.onnx", built_in: include_bytes!("../../models/grounder.onnx") };
const VECTOR: usize = Encoder::WIDTH;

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
