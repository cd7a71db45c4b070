//! Runs sight and the grounder's feature code over labelled pages, so that training sees what a run sees.

use std::collections::HashMap;
use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::domain::{Element, Error, Rect, Result, Screen, Side, Target};
use crate::ground::{self, Query, Want};
use crate::onnx::{Device, Runtime};
use crate::sight::{Sight, picture};

#[derive(Deserialize)]
struct Page {
    image: PathBuf,
    queries: Vec<Asked>,
}

#[derive(Deserialize)]
struct Asked {
    want: Want,
    name: Option<String>,
    noun: Option<String>,
    record: Option<String>,
    place: Option<String>,
    value: Option<String>,
    ordinal: Option<i32>,
    side: Option<String>,
    quoted: bool,
    /// The part of the page that stands for the whole screen.
    within: [f32; 4],
}

/// Reads one page with its queries from each line, and writes one line of shortlists for it.
/// `models/train/grounder/harvest.py` is the other end.
pub async fn harvest(models: Option<&Path>, pages: impl BufRead, mut out: impl Write) -> Result<()> {
    let broken = |cause: &dyn std::fmt::Display| {
        Error::new(format!("The harvest broke off: {cause}"), "Run it through `make` in models/train")
    };
    let runtime = Runtime::start(Device::Auto, models, Arc::new(|_, _, _| ())).await?;
    let (sight, encoder) = (Sight::load(&runtime)?, runtime.encoder());
    for line in pages.lines() {
        let page: Page =
            serde_json::from_str(&line.map_err(|cause| broken(&cause))?).map_err(|cause| broken(&cause))?;
        let whole = sight.look(&picture::open(&page.image)?)?;
        let mut vectors = Vectors::default();
        let mut shortlists = Vec::new();
        for asked in page.queries {
            let screen = part_of(&whole, asked.within);
            let query = asked.into_query();
            let found = ground::shortlist(&encoder, &query, &screen, &query.admitted(&screen))?;
            let name = query.target.name.as_deref().unwrap_or_default();
            let elements: Vec<Value> = (found.elements.iter())
                .map(|described| {
                    let element = &screen.elements[described.element];
                    let bounds = if element.kind.is_text() { element.bounds_of(name) } else { element.bounds };
                    let vector = vectors.index(described.meaning.as_ref());
                    json!({ "box": bounds.rounded(), "disabled": element.state.disabled, "features": thousandths(&described.features), "vector": vector })
                })
                .collect();
            shortlists.push(json!({ "vector": vectors.index(found.meaning.as_ref()), "elements": elements }));
        }
        let vectors: Vec<_> = vectors.all.iter().map(|vector| thousandths(vector)).collect();
        writeln!(out, "{}", json!({ "shortlists": shortlists, "vectors": vectors }))
            .map_err(|cause| broken(&cause))?;
    }
    Ok(())
}

fn thousandths(values: &[f32]) -> Vec<i16> {
    values.iter().map(|value| (value * 1000.0).round() as i16).collect()
}

fn part_of(whole: &Screen, [left, top, right, bottom]: [f32; 4]) -> Screen {
    let bounds = Rect::new(left, top, right, bottom);
    let elements = whole.within(bounds).enumerate().map(|(id, element)| Element { id, ..element.clone() });
    Screen { bounds, elements: elements.collect(), front: None }
}

impl Asked {
    fn into_query(self) -> Query {
        let Self { want, name, noun, record, place, value, ordinal, quoted, side, .. } = self;
        let sides =
            [("top", Side::Top), ("bottom", Side::Bottom), ("left", Side::Left), ("right", Side::Right)];
        let side = sides.into_iter().find(|(word, _)| side.as_deref() == Some(word)).map(|(_, side)| side);
        Query {
            want,
            value,
            target: Target { name, quoted, noun, record, place, ordinal, side, every: false },
        }
    }
}

/// Each vector once for a page.
#[derive(Default)]
struct Vectors {
    all: Vec<Arc<[f32]>>,
    by_address: HashMap<usize, usize>,
}

impl Vectors {
    fn index(&mut self, vector: Option<&Arc<[f32]>>) -> Option<usize> {
        let vector = vector?;
        Some(*self.by_address.entry(vector.as_ptr() as usize).or_insert_with(|| {
            self.all.push(vector.clone());
            self.all.len() - 1
        }))
    }
}
