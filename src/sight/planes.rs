//! The detector's planes to boxes. `models/detector.md` describes them.

use std::sync::LazyLock;

use super::detections::{Control, Detections, Line};
use super::layer::Layer;
use crate::domain::{Kind, Rect, State};

pub const COUNT: usize = 28;
pub const STRIDE: usize = 4;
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
}

/// A cell belongs to a box above the first score. The box needs one cell above the second.
const MEMBER: f32 = 0.36;
const SEED: f32 = 0.5;

/// By the byte that stands for each.
static CHANCES: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| 1.0 / (1.0 + (-logit(byte as u8)).exp())));
static DISTANCES: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|byte| ((byte as f32 - 48.0) / 36.0).sinh() * 6.0));

fn logit(byte: u8) -> f32 {
    (f32::from(byte) - 128.0) / 10.0
}

/// `image` was shrunk by `shrink` for the detector.
pub fn decode(layer: &Layer, shrink: f32, image: Rect) -> Detections {
    let [_, rows, columns, _] = layer.shape(layer.area);
    Planes { cells: layer.values.as_chunks().0, rows, columns, shrink, image }.decode()
}

struct Planes<'a> {
    cells: &'a [[u8; COUNT]],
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

fn weighted_mean(pairs: impl Iterator<Item = (f32, f32)>) -> f32 {
    let (sum, total) =
        pairs.fold((0.0, 0.0), |(sum, total), (value, weight)| (sum + value * weight, total + weight));
    sum / f32::max(total, f32::EPSILON)
}

impl Planes<'_> {
    fn decode(&self) -> Detections {
        let lines = self.blobs(plane::TEXT).into_iter().map(|blob| Line {
            state: State {
                hint: self.mean(plane::HINT, &blob) > 0.0,
                heading: self.mean(plane::HEADING, &blob) > 0.0,
                ..State::default()
            },
            links: (blob.cells.iter())
                .map(|&(cell, _)| (self.centre(cell)[0] * self.shrink, self.chance(plane::LINK, cell)))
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

    fn chance(&self, plane: usize, cell: usize) -> f32 {
        CHANCES[usize::from(self.cells[cell][plane])]
    }

    fn mean(&self, plane: usize, blob: &Blob) -> f32 {
        weighted_mean(blob.cells.iter().map(|&(cell, score)| (logit(self.cells[cell][plane]), score)))
    }

    fn centre(&self, cell: usize) -> [f32; 2] {
        [cell % self.columns, cell / self.columns].map(|index| (index as f32 + 0.5) * STRIDE as f32)
    }

    /// Where the cell puts its box's left, top, right or bottom edge.
    fn edge(&self, layer: usize, cell: usize, side: usize) -> f32 {
        let distance = DISTANCES[usize::from(self.cells[cell][layer + 1 + side])];
        self.centre(cell)[side % 2] + if side < 2 { -distance } else { distance }
    }

    fn blobs(&self, layer: usize) -> Vec<Blob> {
        let least = CHANCES.partition_point(|chance| *chance <= MEMBER);
        let mut free: Vec<bool> = self.cells.iter().map(|cell| usize::from(cell[layer]) >= least).collect();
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
            cells.into_iter().map(|cell| (cell, self.chance(layer, cell))).collect();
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
