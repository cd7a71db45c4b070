//! The grounder and the verifier as `models/train` builds them, on the parameters of their ONNX files.

use ndarray::{Axis, concatenate};

use super::tape::Operation::{BehindTheBest, Beside, Dot, Linear, Relu, Sum, Tanh, Unit};
use super::tape::{Layer, Matrix, Node, Tape};
use crate::domain::{Error, Result};
use crate::ground::FEATURES;
use crate::onnx::{Encoder, Parameter};

/// Each layer's name, its inputs and outputs, and whether it has a bias.
type Plan = &'static [(&'static str, usize, usize, bool)];

pub const GROUNDER: Plan = &[
    ("bend.0", Encoder::WIDTH, 48, false),
    ("bend.2", 48, Encoder::WIDTH, false),
    ("alone.0", FEATURES + 1, 96, true),
    ("alone.2", 96, 96, true),
    ("against.0", 192, 96, true),
    ("head", 96, 1, true),
];
pub const VERIFIER: Plan = &[
    ("match.1", FEATURES, 12, true),
    ("alone.0", 20, 48, true),
    ("against.0", 96, 48, true),
    ("head", 48, 1, true),
];

pub struct Network {
    file: Vec<u8>,
    stored: Vec<Parameter>,
    layers: Vec<Layer>,
    pub parameters: Vec<Matrix>,
}

/// A shortlist, with a row for each element.
pub struct Inputs {
    pub features: Matrix,
    pub sought: Matrix,
    pub names: Matrix,
}

/// The grounder's best elements, with a row for each.
pub struct Rivals {
    pub features: Matrix,
    pub scores: Vec<f32>,
    pub history: Matrix,
}

pub fn of_another_make() -> Error {
    Error::new(
        "The grounder or the verifier is of another make than the built-in ones",
        "Leave it out of --models",
    )
}

impl Network {
    pub fn read(file: Vec<u8>, plan: Plan) -> Result<Self> {
        let mut all = Parameter::all_in(&file).unwrap_or_default();
        let (mut stored, mut parameters) = (Vec::new(), Vec::new());
        let mut take = |name: String, shape: (usize, usize)| {
            let found = all
                .swap_remove(all.iter().position(|it| it.name == name && it.shape.last() == Some(&shape.1))?);
            parameters.push(Matrix::from_shape_vec(shape, found.values.clone()).ok()?);
            stored.push(found);
            Some(stored.len() - 1)
        };
        let layer = |&(name, inputs, outputs, has_a_bias): &(&str, usize, usize, bool)| {
            let weight = take(format!("{name}.weight"), (outputs, inputs))?;
            Some(Layer {
                weight,
                bias: if has_a_bias { Some(take(format!("{name}.bias"), (1, outputs))?) } else { None },
            })
        };
        let layers = plan.iter().map(layer).collect::<Option<_>>().ok_or_else(of_another_make)?;
        Ok(Self { file, stored, layers, parameters })
    }

    /// The ONNX file, with the parameters as they are now.
    pub fn into_file(mut self) -> Vec<u8> {
        for (stored, now) in self.stored.iter().zip(&self.parameters) {
            stored.replace_in(&mut self.file, now.iter().copied());
        }
        self.file
    }

    /// Ends in each element's score.
    pub fn ground(&self, inputs: &Inputs) -> Tape<'_> {
        let mut tape = Tape::new(&self.parameters);
        let [sought, names] = [&inputs.sought, &inputs.names].map(|vectors| {
            let plain = tape.given(vectors.clone());
            let narrow = self.through(&mut tape, plain, 0, Tanh);
            let bend = tape.then(Linear(narrow, self.layers[1]));
            let bent = tape.then(Sum(plain, bend));
            tape.then(Unit(bent))
        });
        let (features, closeness) = (tape.given(inputs.features.clone()), tape.then(Dot(names, sought)));
        let both = tape.then(Beside(features, closeness));
        let hidden = self.through(&mut tape, both, 2, Relu);
        self.against_its_rivals(tape, hidden, 3)
    }

    /// Ends in the logit of each rival's trust.
    pub fn verify(&self, rivals: &Rivals) -> Tape<'_> {
        let scores: Vec<f32> = rivals.scores.iter().map(|score| score.clamp(-12.0, 12.0)).collect();
        let untried: Vec<f32> =
            scores.iter().zip(rivals.history.column(0)).map(|(score, tried)| score - 20.0 * tried).collect();
        let (best, shares) = (untried.iter().copied().fold(f32::MIN, f32::max), softmax(&untried));
        let standing = Matrix::from_shape_fn((scores.len(), 4), |(row, column)| {
            [
                scores[row] / 4.0,
                sigmoid(scores[row]),
                (scores[row] - best).clamp(-8.0, 8.0) / 4.0,
                shares[row],
            ][column]
        });
        let mut tape = Tape::new(&self.parameters);
        let (features, rest) = (
            tape.given(rivals.features.clone()),
            tape.given(concatenate![Axis(1), standing, rivals.history]),
        );
        let matched = self.through(&mut tape, features, 0, Tanh);
        let all = tape.then(Beside(matched, rest));
        self.against_its_rivals(tape, all, 1)
    }

    /// The last three layers, which both networks have.
    fn against_its_rivals<'a>(&self, mut tape: Tape<'a>, input: Node, first: usize) -> Tape<'a> {
        let alone = self.through(&mut tape, input, first, Relu);
        let behind = tape.then(BehindTheBest(alone));
        let both = tape.then(Beside(alone, behind));
        let against = self.through(&mut tape, both, first + 1, Relu);
        tape.then(Linear(against, self.layers[first + 2]));
        tape
    }

    fn through(
        &self,
        tape: &mut Tape,
        input: Node,
        layer: usize,
        bend: fn(Node) -> super::tape::Operation,
    ) -> Node {
        let linear = tape.then(Linear(input, self.layers[layer]));
        tape.then(bend(linear))
    }
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

pub fn softmax(logits: &[f32]) -> Vec<f32> {
    let best = logits.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = logits.iter().map(|logit| (logit - best).exp()).sum();
    logits.iter().map(|logit| (logit - best).exp() / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gradients_agree_with_differences() {
        let mut dice = fastrand::Rng::with_seed(1);
        let mut random = |rows, columns| Matrix::from_shape_simple_fn((rows, columns), || dice.f32() - 0.5);
        let inputs = Inputs {
            features: random(3, FEATURES),
            sought: random(1, 384) / 5.0,
            names: random(3, 384) / 5.0,
        };
        let mut network = Network::read(crate::ground::WEIGHTS.built_in.to_vec(), GROUNDER).unwrap();
        let slopes = vec![1.0, -2.0, 0.5];
        let mut gradients: Vec<Matrix> =
            network.parameters.iter().map(|it| Matrix::zeros(it.dim())).collect();
        network.ground(&inputs).backward(slopes.clone(), &mut gradients);
        for (index, gradient) in gradients.iter().enumerate() {
            let length = gradient.mapv(|it| it * it).sum().sqrt();
            let mut loss_after = |step: f32| -> f32 {
                network.parameters[index].scaled_add(step / length, gradient);
                network.ground(&inputs).result().iter().zip(&slopes).map(|(score, slope)| score * slope).sum()
            };
            let measured = (loss_after(2e-3) - loss_after(-4e-3)) / 4e-3;
            loss_after(2e-3);
            assert!((measured / length - 1.0).abs() < 0.05, "parameter {index}: {measured} against {length}");
        }
    }
}
