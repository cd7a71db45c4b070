//! Finds text lines, controls and icons. `models/detector.md` describes the planes.

use std::borrow::Cow;

use image::RgbImage;
use image::imageops::{self, FilterType};

use crate::domain::{Kind, Rect, Result, State, Word};
use crate::onnx::{Model, Runtime, Tensor, Weights};

pub const FOR_PAGES: Weights =
    Weights { file: "detector.onnx", built_in: include_bytes!("../../models/detector.onnx") };
pub const FOR_WINDOWS: Weights =
    Weights { file: "detector-desktop.onnx", built_in: include_bytes!("../../models/detector-desktop.onnx") };
const STRIDE: usize = 4;
const DISTANCE_UNIT: f32 = 6.0;
const KINDS: [Kind; 8] = [
    Kind::Button,
    Kind::Field,
    Kind::Select,
    Kind::List,
    Kind::Checkbox,
    Kind::Radio,
    Kind::Tab,
    Kind::Slider,
];

/// Each of the first three is a score, followed by the distances to the left, top, right and bottom.
mod plane {
    pub const TEXT: usize = 0;
    pub const CONTROL: usize = 5;
    pub const ICON: usize = 10;
    pub const KINDS: usize = 15;
    pub const CHECKED: usize = 23;
    pub const DISABLED: usize = 24;
    pub const LINK: usize = 25;
    pub const HINT: usize = 26;
    pub const HEADING: usize = 27;
    pub const COUNT: usize = 28;
}

/// A cell belongs to a box above the first score. The box needs one cell above the second.
const MEMBER: f32 = 0.36;
const SEED: f32 = 0.5;

pub struct Detections {
    pub lines: Vec<Line>,
    pub controls: Vec<Control>,
    pub icons: Vec<Rect>,
}

pub struct Line {
    pub bounds: Rect,
    pub state: State,
    /// Along the line: a position, and the chance that a link stands there.
    pub links: Vec<(f32, f32)>,
    pub words: Vec<Word>,
    /// The words are a witness's and not the reader's.
    pub witnessed: bool,
    pub confidence: f32,
}

pub struct Control {
    pub bounds: Rect,
    pub kind: Kind,
    pub state: State,
    /// From a witness.
    pub value: Option<String>,
    pub confidence: f32,
}

pub struct Detector(Model);

impl Detector {
    pub fn load(runtime: &Runtime, weights: &Weights) -> Result<Self> {
        runtime.load(weights).map(Self)
    }

    pub fn detect(&self, image: &RgbImage, scale: f32) -> Result<Detections> {
        // The model has seen scales up to 1.5.
        let shrink = if scale > 1.4 { scale } else { 1.0 };
        let small = if shrink > 1.0 {
            let [width, height] =
                [image.width(), image.height()].map(|side| (side as f32 / shrink).ceil() as u32);
            Cow::Owned(imageops::resize(image, width, height, FilterType::Triangle))
        } else {
            Cow::Borrowed(image)
        };
        let [width, height] = [small.width(), small.height()].map(|side| side.next_multiple_of(32) as usize);
        let input = Tensor::floats(&[1, 3, height, width], channels(&small, width, height));
        let (rows, columns) = (height / STRIDE, width / STRIDE);
        let shape = [1, plane::COUNT, rows, columns].map(Some);
        let values = self.0.run(vec![("image", input)])?.take("planes", &shape)?.values;
        Ok(Planes { values, rows, columns, shrink, image: super::pixels::bounds(image) }.decode())
    }
}

/// Pads by repeating the last row and column, which draws no new edge.
fn channels(image: &RgbImage, width: usize, height: usize) -> Vec<f32> {
    let mut values = Vec::with_capacity(3 * width * height);
    let line_length = 3 * image.width() as usize;
    for channel in 0..3 {
        for y in 0..height {
            let line = &image.as_raw()[y.min(image.height() as usize - 1) * line_length..][..line_length];
            values.extend(line.chunks_exact(3).map(|pixel| f32::from(pixel[channel]) / 255.0));
            values.resize(values.len().next_multiple_of(width), values[values.len() - 1]);
        }
    }
    values
}

struct Planes {
    values: Vec<f32>,
    rows: usize,
    columns: usize,
    shrink: f32,
    image: Rect,
}

/// Touching cells that belong to one box, each with its score.
struct Blob {
    cells: Vec<(usize, f32)>,
    bounds: Rect,
    confidence: f32,
}

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

fn weighted_mean(pairs: impl Iterator<Item = (f32, f32)>) -> f32 {
    let (sum, total) =
        pairs.fold((0.0, 0.0), |(sum, total), (value, weight)| (sum + value * weight, total + weight));
    sum / f32::max(total, f32::EPSILON)
}

impl Planes {
    fn decode(&self) -> Detections {
        let lines = self.blobs(plane::TEXT).into_iter().map(|blob| Line {
            state: State {
                hint: self.mean(plane::HINT, &blob) > 0.0,
                heading: self.mean(plane::HEADING, &blob) > 0.0,
                ..State::default()
            },
            links: (blob.cells.iter())
                .map(|&(cell, _)| (self.centre(cell)[0] * self.shrink, sigmoid(self.at(plane::LINK, cell))))
                .collect(),
            words: Vec::new(),
            witnessed: false,
            bounds: blob.bounds,
            confidence: blob.confidence,
        });
        let controls = self.blobs(plane::CONTROL).into_iter().map(|blob| {
            let kinds = KINDS.into_iter().zip((plane::KINDS..).map(|plane| self.mean(plane, &blob)));
            let kind =
                kinds.max_by(|one, other| one.1.total_cmp(&other.1)).map_or(Kind::Button, |best| best.0);
            let state = State {
                checked: (kind.is_toggle() || kind == Kind::Tab) && self.mean(plane::CHECKED, &blob) > 0.0,
                disabled: matches!(kind, Kind::Button | Kind::Field)
                    && self.mean(plane::DISABLED, &blob) > 1.0,
                ..State::default()
            };
            Control { bounds: blob.bounds, kind, state, value: None, confidence: blob.confidence }
        });
        let icons = self.blobs(plane::ICON).into_iter().map(|blob| blob.bounds).collect();
        Detections { lines: lines.collect(), controls: controls.collect(), icons }
    }

    fn at(&self, plane: usize, cell: usize) -> f32 {
        self.values[plane * self.rows * self.columns + cell]
    }

    fn mean(&self, plane: usize, blob: &Blob) -> f32 {
        weighted_mean(blob.cells.iter().map(|&(cell, score)| (self.at(plane, cell), score)))
    }

    fn centre(&self, cell: usize) -> [f32; 2] {
        [cell % self.columns, cell / self.columns].map(|index| (index as f32 + 0.5) * STRIDE as f32)
    }

    /// Where the cell puts its box's left, top, right or bottom edge.
    fn edge(&self, layer: usize, cell: usize, side: usize) -> f32 {
        let distance = self.at(layer + 1 + side, cell).sinh() * DISTANCE_UNIT;
        self.centre(cell)[side % 2] + if side < 2 { -distance } else { distance }
    }

    fn blobs(&self, layer: usize) -> Vec<Blob> {
        let least = (MEMBER / (1.0 - MEMBER)).ln();
        let mut free: Vec<bool> =
            (0..self.rows * self.columns).map(|cell| self.at(layer, cell) > least).collect();
        let mut blobs: Vec<Blob> = Vec::new();
        for first in 0..free.len() {
            if std::mem::take(&mut free[first]) {
                let blob = self.measure(layer, self.flood(layer, first, &mut free));
                if blob.confidence > SEED && blob.bounds.width() >= 2.0 && blob.bounds.height() >= 4.0 {
                    blobs.push(blob);
                }
            }
        }
        // A scrap of a larger box is not a box of its own.
        blobs.sort_by_key(|blob| std::cmp::Reverse(blob.cells.len()));
        let mut kept: Vec<Blob> = Vec::new();
        for blob in blobs {
            let repeats = |larger: &Blob| {
                let inside = blob.bounds.share_inside(larger.bounds) > 0.7;
                inside
                    && (layer != plane::CONTROL
                        || blob.confidence < 0.8
                        || blob.bounds.overlap(larger.bounds) > 0.3)
            };
            if !kept.iter().any(repeats) {
                kept.push(blob);
            }
        }
        kept
    }

    /// Neighbours join only if they agree on the box's top, which keeps close lines apart.
    fn flood(&self, layer: usize, first: usize, free: &mut [bool]) -> Vec<usize> {
        let (mut cells, mut next) = (vec![first], 0);
        while let Some(&cell) = cells.get(next) {
            next += 1;
            let (x, y) = (cell % self.columns, cell / self.columns);
            let neighbours = [
                (x > 0).then(|| cell - 1),
                (x + 1 < self.columns).then(|| cell + 1),
                (y > 0).then(|| cell - self.columns),
                (y + 1 < self.rows).then(|| cell + self.columns),
            ];
            for other in neighbours.into_iter().flatten() {
                let level = || (self.edge(layer, cell, 1) - self.edge(layer, other, 1)).abs() < 6.0;
                if free[other] && level() && !(layer == plane::CONTROL && self.side_by_side(cell, other)) {
                    free[other] = false;
                    cells.push(other);
                }
            }
        }
        cells
    }

    /// Controls that touch have cells that touch. Only a cell near a side can tell where it is.
    fn side_by_side(&self, one: usize, other: usize) -> bool {
        [0, 2].into_iter().any(|side| {
            let [ours, theirs] =
                [one, other].map(|cell| (self.edge(plane::CONTROL, cell, side), self.centre(cell)[0]));
            [ours, theirs].iter().all(|(edge, x)| (edge - x).abs() < 16.0) && (ours.0 - theirs.0).abs() > 5.0
        })
    }

    fn measure(&self, layer: usize, cells: Vec<usize>) -> Blob {
        let cells: Vec<(usize, f32)> =
            cells.into_iter().map(|cell| (cell, sigmoid(self.at(layer, cell)))).collect();
        let columns = || cells.iter().map(|(cell, _)| cell % self.columns);
        let (first, last) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
        // Only the cells near a side can see it.
        let [left, top, right, bottom] =
            [first..=first + 1, first..=last, last.saturating_sub(1)..=last, first..=last];
        let side = |side: usize, near: std::ops::RangeInclusive<usize>| {
            let voters = cells.iter().filter(|(cell, _)| near.contains(&(cell % self.columns)));
            weighted_mean(voters.map(|&(cell, score)| (self.edge(layer, cell, side), score * score)))
        };
        let bounds = Rect::new(side(0, left), side(1, top), side(2, right), side(3, bottom));
        let confidence = cells.iter().fold(0f32, |most, (_, score)| most.max(*score));
        Blob { bounds: bounds.scaled(self.shrink).intersection(self.image), cells, confidence }
    }
}
