//! A convolutional network as stages, each of which can run on a part of a picture. `models/detector.md` has the format.

use serde::Deserialize;

use super::engine::Use;
use super::graph::Graph;
use super::{Model, Runtime, Weights};
use crate::domain::Result;

/// Pictures' sides are multiples of this.
pub const COARSEST: usize = 32;
const FARTHEST_REACH: usize = 1024;
const MOST_CHANNELS: usize = 4096;

/// Its lengths are in the picture's pixels.
#[derive(Deserialize)]
pub struct Cut {
    pub inputs: Vec<String>,
    pub output: String,
    /// The side of one cell of the output.
    pub stride: usize,
    pub channels: usize,
    /// A part must begin and end at multiples of this.
    pub grain: usize,
    /// How far around a cell the inputs bear on it. None where that is not known.
    pub reach: Option<usize>,
}

pub struct Stage {
    pub model: Model,
    pub cut: Cut,
}

impl Runtime {
    /// A file that names no stages has one, which is `whole`.
    pub fn load_in_stages(&self, weights: &Weights, whole: Cut) -> Result<Vec<Stage>> {
        let (origin, graph) = (self.origin_of(weights), Graph::of(&self.bytes_of(weights)?));
        let Some((graph, listed)) = graph.as_ref().and_then(|graph| Some((graph, graph.metadata("stages")?)))
        else {
            return Ok(vec![Stage { model: self.load(weights)?, cut: whole }]);
        };
        let unfit = || origin.error("has stages that do not fit together");
        let cuts: Vec<Cut> = serde_json::from_str(listed)
            .ok()
            .filter(|cuts: &Vec<_>| fit_together(cuts, &whole))
            .ok_or_else(unfit)?;
        let load = |cut: Cut| {
            let part = graph.part(&cut.inputs, &cut.output).ok_or_else(unfit)?;
            Ok(Stage { model: Model::new(&self.engine, origin.clone(), part.into(), Use::Often)?, cut })
        };
        cuts.into_iter().map(load).collect()
    }
}

/// Whether the cuts lead from the whole's input to its output, each on a grid that suits those before it.
fn fit_together(cuts: &[Cut], whole: &Cut) -> bool {
    let is_sound = |(at, cut): (usize, &Cut)| {
        let is_made = |name: &String| {
            cuts[..at].iter().any(|it| it.output == *name && cut.grain.is_multiple_of(it.stride))
        };
        COARSEST.is_multiple_of(cut.grain)
            && cut.grain.is_multiple_of(cut.stride)
            && (1..=MOST_CHANNELS).contains(&cut.channels)
            && cut.reach.is_none_or(|reach| reach <= FARTHEST_REACH)
            && !cut.inputs.is_empty()
            && cut.inputs.iter().all(|name| whole.inputs.contains(name) || is_made(name))
            && cuts[..at].iter().all(|it| it.output != cut.output)
            && !whole.inputs.contains(&cut.output)
    };
    let ends = |last: &Cut| {
        (&last.output, last.stride, last.channels) == (&whole.output, whole.stride, whole.channels)
    };
    cuts.iter().enumerate().all(is_sound) && cuts.last().is_some_and(ends)
}
