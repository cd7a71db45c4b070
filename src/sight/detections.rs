//! The boxes of a picture, on their way from the detector to elements.

use crate::domain::{Kind, Rect, State, Word};

/// From this confidence on, the detector's word stands.
pub const SURE: f32 = 0.9;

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

impl Control {
    /// A field that the detector missed.
    pub fn field(bounds: Rect, value: Option<String>) -> Self {
        Self { kind: Kind::Field, bounds, state: State::default(), confidence: SURE, value }
    }
}
