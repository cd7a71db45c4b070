//! Goes on training the grounder and then the verifier, mostly on what they get wrong.

use fastrand::Rng;
use ndarray::{Axis, Zip};

use super::network::{Inputs, Network, Rivals, sigmoid, softmax};
use super::questions::{Answer, Question, View};
use super::tape::Matrix;
use crate::domain::{Result, Risk, least_trust};
use crate::ground::{self, FEATURES};
use crate::onnx::Encoder;
use crate::verify::{HISTORY, RIVALS};

/// How much more often a question is drawn that the models get wrong.
const WEIGHT_OF_A_FAILURE: usize = 4;
const BATCH: usize = 32;
const PASSES: usize = 4;
/// A few passes over a small collection move the weights too little to teach a name.
const FEWEST_STEPS: usize = 80;
const RATE: f32 = 1e-3;
/// The share of the way back to its first value that a parameter goes at each step.
const HOMESICKNESS: f32 = 2e-3;
/// The share of each parameter's change that is kept at the end, as in WiSE-FT. It gives up little of the gain, and forgets far less.
const KEPT: f32 = 0.6;

pub struct Example {
    inputs: Inputs,
    disabled: Vec<bool>,
    /// For each element, whether it is right. None where the models' own first answers are to be kept.
    right: Option<Vec<bool>>,
}

pub struct Models {
    pub grounder: Network,
    pub verifier: Network,
}

impl Example {
    /// None where nothing on the screen could be meant.
    pub fn of(question: &Question, view: &View, encoder: &Encoder) -> Result<Option<Self>> {
        let (query, screen) = (&question.query, &view.screen);
        let found = ground::shortlist(encoder, query, screen, &query.admitted(screen))?;
        let (all, count) = (&found.elements, found.elements.len());
        let elements = || all.iter().map(|described| &screen.elements[described.element]);
        let inputs = Inputs {
            features: Matrix::from_shape_fn((count, FEATURES), |(row, at)| all[row].features[at]),
            sought: Matrix::from_shape_fn((1, Encoder::WIDTH), |(_, at)| {
                found.meaning.as_ref().map_or(0.0, |it| it[at])
            }),
            names: Matrix::from_shape_fn((count, Encoder::WIDTH), |(row, at)| {
                all[row].meaning.as_ref().map_or(0.0, |it| it[at])
            }),
        };
        let right = (question.answer != Answer::AsBefore)
            .then(|| elements().map(|it| question.is_met_by(it)).collect());
        Ok((count > 0).then(|| Self {
            inputs,
            disabled: elements().map(|it| it.state.disabled).collect(),
            right,
        }))
    }

    /// The verifier's view of the elements at `rows`, with no history.
    fn rivals(&self, scores: &[f32], rows: &[usize]) -> Rivals {
        Rivals {
            features: self.inputs.features.select(Axis(0), rows),
            scores: rows.iter().map(|row| scores[*row]).collect(),
            history: Matrix::from_shape_fn((rows.len(), HISTORY), |(at, flag)| {
                f32::from(flag == HISTORY - 1 && self.disabled[rows[at]])
            }),
        }
    }
}

fn best_rows(scores: &[f32]) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..scores.len()).collect();
    rows.sort_by(|one, other| scores[*other].total_cmp(&scores[*one]));
    rows.truncate(RIVALS);
    rows
}

impl Models {
    /// The most trusted element's row, and its trust.
    pub fn choice(&self, example: &Example) -> (usize, f32) {
        let scores = self.grounder.ground(&example.inputs).result();
        let rows = best_rows(&scores);
        let logits = self.verifier.verify(&example.rivals(&scores, &rows)).result();
        let best = best_rows(&logits)[0];
        (rows[best], sigmoid(logits[best]))
    }

    fn fail_at(&self, example: &Example) -> bool {
        let Some(right) = &example.right else { return false };
        let (row, trust) = self.choice(example);
        if trust >= least_trust(Risk::None) { !right[row] } else { right.contains(&true) }
    }

    /// Gives how many of the examples they got wrong at first.
    pub fn tune(&mut self, examples: &[Example], dice: &mut Rng) -> usize {
        let failures: Vec<usize> = (0..examples.len()).filter(|at| self.fail_at(&examples[*at])).collect();
        let urn = [Vec::from_iter(0..examples.len()), failures.repeat(WEIGHT_OF_A_FAILURE - 1)].concat();
        let first_scores: Vec<Vec<f32>> =
            examples.iter().map(|it| self.grounder.ground(&it.inputs).result()).collect();
        fit(&mut self.grounder, &urn, dice, |grounder, at, gradients| {
            let tape = grounder.ground(&examples[at].inputs);
            tape.backward(
                grounding_slopes(&tape.result(), examples[at].right.as_deref(), &first_scores[at]),
                gradients,
            );
        });
        let lesson = |(example, first): (&Example, &Vec<f32>)| {
            let scores = self.grounder.ground(&example.inputs).result();
            let rows = best_rows(&scores);
            let mut rivals = example.rivals(&scores, &rows);
            let wanted: Vec<f32> = match &example.right {
                Some(right) => rows.iter().map(|row| f32::from(right[*row])).collect(),
                None => {
                    rivals.history.mapv_inplace(|flag| flag.max(f32::from(dice.f32() < 0.1)));
                    let before = Rivals { history: rivals.history.clone(), ..example.rivals(first, &rows) };
                    self.verifier.verify(&before).result().into_iter().map(sigmoid).collect()
                }
            };
            (rivals, wanted)
        };
        let lessons: Vec<(Rivals, Vec<f32>)> = examples.iter().zip(&first_scores).map(lesson).collect();
        fit(&mut self.verifier, &urn, dice, |verifier, at, gradients| {
            let tape = verifier.verify(&lessons[at].0);
            tape.backward(
                tape.result()
                    .iter()
                    .zip(&lessons[at].1)
                    .map(|(logit, wanted)| sigmoid(*logit) - wanted)
                    .collect(),
                gradients,
            );
        });
        failures.len()
    }
}

/// Of the loss that `models/train` uses: each element by itself, and the right ones against all.
fn grounding_slopes(scores: &[f32], right: Option<&[bool]>, first: &[f32]) -> Vec<f32> {
    let Some(right) = right else {
        return scores.iter().zip(first).map(|(now, first)| sigmoid(*now) - sigmoid(*first)).collect();
    };
    let only_right: Vec<f32> =
        scores.iter().zip(right).map(|(score, right)| if *right { *score } else { -1e4 }).collect();
    let (shares, wanted, ranks) = (softmax(scores), softmax(&only_right), f32::from(right.contains(&true)));
    (0..scores.len())
        .map(|at| sigmoid(scores[at]) - f32::from(right[at]) + ranks * (shares[at] - wanted[at]))
        .collect()
}

/// Adam, with a rate that rises briefly and then falls to nothing. `learn` adds one example's gradients.
fn fit(network: &mut Network, urn: &[usize], dice: &mut Rng, learn: impl Fn(&Network, usize, &mut [Matrix])) {
    let first = network.parameters.clone();
    let zeros = || first.iter().map(|it| Matrix::zeros(it.dim())).collect::<Vec<_>>();
    let (mut means, mut squares) = (zeros(), zeros());
    let steps = if urn.is_empty() { 0 } else { (PASSES * urn.len()).div_ceil(BATCH).max(FEWEST_STEPS) };
    for step in 1..=steps {
        let mut gradients = zeros();
        (0..BATCH).for_each(|_| learn(network, urn[dice.usize(..urn.len())], &mut gradients));
        let pace = (step as f32 / 10.0).min(1.0 - (step - 1) as f32 / steps as f32);
        let rate = RATE * pace * (1.0 - 0.99f32.powi(step as i32)).sqrt() / (1.0 - 0.9f32.powi(step as i32));
        for (at, parameter) in network.parameters.iter_mut().enumerate() {
            let all = Zip::from(parameter)
                .and(&first[at])
                .and(&gradients[at])
                .and(&mut means[at])
                .and(&mut squares[at]);
            all.for_each(|value, first, slope, mean, square| {
                (*mean, *square) = (0.9 * *mean + 0.1 * slope, 0.99 * *square + 0.01 * slope * slope);
                *value -= rate * *mean / (square.sqrt() + 1e-4) + HOMESICKNESS * pace * (*value - first);
            });
        }
    }
    for (now, first) in network.parameters.iter_mut().zip(&first) {
        Zip::from(now).and(first).for_each(|now, first| *now = first + KEPT * (*now - first));
    }
}
