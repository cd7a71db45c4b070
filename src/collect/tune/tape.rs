//! Reverse-mode gradients for the few operations that the grounder and the verifier are made of.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, Axis, concatenate, s};

pub type Matrix = Array2<f32>;

/// As in PyTorch's `normalize`, where it keeps a vector of zeros at zero.
const SHORTEST: f32 = 1e-4;

/// A value on the tape.
#[derive(Clone, Copy)]
pub struct Node(usize);

/// Indices into the parameters. A weight is `[out, in]`, and a bias `[1, out]`.
#[derive(Clone, Copy)]
pub struct Layer {
    pub weight: usize,
    pub bias: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Operation {
    Given,
    Linear(Node, Layer),
    Relu(Node),
    Tanh(Node),
    Sum(Node, Node),
    /// Each row, scaled to length 1.
    Unit(Node),
    /// Each row of the first with each row of the second.
    Dot(Node, Node),
    Beside(Node, Node),
    /// Each value less the largest in its column.
    BehindTheBest(Node),
}

pub struct Tape<'a> {
    parameters: &'a [Matrix],
    nodes: Vec<(Operation, Matrix)>,
}

impl<'a> Tape<'a> {
    pub fn new(parameters: &'a [Matrix]) -> Self {
        Self { parameters, nodes: Vec::new() }
    }

    pub fn given(&mut self, value: Matrix) -> Node {
        self.nodes.push((Operation::Given, value));
        Node(self.nodes.len() - 1)
    }

    pub fn then(&mut self, operation: Operation) -> Node {
        let of = |node: Node| &self.nodes[node.0].1;
        let value = match operation {
            Operation::Given => unreachable!("`given` brings its value"),
            Operation::Linear(input, Layer { weight, bias }) => {
                let product = of(input).dot(&self.parameters[weight].t());
                bias.into_iter().fold(product, |product, bias| product + &self.parameters[bias])
            }
            Operation::Relu(input) => of(input).mapv(|value| value.max(0.0)),
            Operation::Tanh(input) => of(input).mapv(f32::tanh),
            Operation::Sum(one, other) => of(one) + of(other),
            Operation::Unit(input) => of(input) / &lengths(of(input)),
            Operation::Dot(one, other) => of(one).dot(&of(other).t()),
            Operation::Beside(one, other) => concatenate![Axis(1), *of(one), *of(other)],
            Operation::BehindTheBest(input) => {
                of(input) - &of(input).fold_axis(Axis(0), f32::MIN, |a, b| a.max(*b))
            }
        };
        self.nodes.push((operation, value));
        Node(self.nodes.len() - 1)
    }

    /// The last value, which is one column.
    pub fn result(&self) -> Vec<f32> {
        self.nodes.iter().last().map(|(_, value)| value.iter().copied().collect()).unwrap_or_default()
    }

    /// Given the loss's slope at each of the results, adds its slopes at the parameters to `gradients`.
    pub fn backward(&self, slopes: Vec<f32>, gradients: &mut [Matrix]) {
        let mut pending: Vec<Option<Matrix>> = vec![None; self.nodes.len() - 1];
        pending.push(Some(ndarray::Array1::from(slopes).insert_axis(Axis(1))));
        for (index, (operation, value)) in self.nodes.iter().enumerate().rev() {
            let Some(slope) = pending[index].take() else { continue };
            let of = |node: Node| &self.nodes[node.0].1;
            let mut pass = |node: Node, slope: &dyn Fn() -> Matrix| {
                if !matches!(self.nodes[node.0].0, Operation::Given) {
                    pending[node.0] =
                        Some(pending[node.0].take().into_iter().fold(slope(), |sum, more| sum + more));
                }
            };
            match *operation {
                Operation::Given => {}
                Operation::Linear(input, Layer { weight, bias }) => {
                    general_mat_mul(1.0, &slope.t(), of(input), 1.0, &mut gradients[weight]);
                    bias.into_iter().for_each(|bias| gradients[bias] += &slope.sum_axis(Axis(0)));
                    pass(input, &|| slope.dot(&self.parameters[weight]));
                }
                Operation::Relu(input) => pass(input, &|| value.mapv(|it| f32::from(it > 0.0)) * &slope),
                Operation::Tanh(input) => pass(input, &|| value.mapv(|it| 1.0 - it * it) * &slope),
                Operation::Sum(one, other) => {
                    [one, other].into_iter().for_each(|node| pass(node, &|| slope.clone()))
                }
                Operation::Unit(input) => {
                    let along = (&slope * value).sum_axis(Axis(1)).insert_axis(Axis(1));
                    pass(input, &|| (&slope - value * &along) / lengths(of(input)));
                }
                Operation::Dot(one, other) => {
                    pass(one, &|| slope.dot(of(other)));
                    pass(other, &|| slope.t().dot(of(one)));
                }
                Operation::Beside(one, other) => {
                    let seam = of(one).ncols();
                    pass(one, &|| slope.slice(s![.., ..seam]).to_owned());
                    pass(other, &|| slope.slice(s![.., seam..]).to_owned());
                }
                Operation::BehindTheBest(input) => pass(input, &|| {
                    let mut own = slope.clone();
                    for (mut column, gaps) in own.columns_mut().into_iter().zip(value.columns()) {
                        let (best, total) =
                            (gaps.iter().position(|gap| *gap == 0.0).unwrap_or(0), column.sum());
                        column[best] -= total;
                    }
                    own
                }),
            }
        }
    }
}

fn lengths(rows: &Matrix) -> Matrix {
    rows.map_axis(Axis(1), |row| row.dot(&row).sqrt().max(SHORTEST)).insert_axis(Axis(1))
}
