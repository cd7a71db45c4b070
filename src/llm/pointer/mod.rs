//! Large grounders: models that answer "where is this?" with a point.

mod answer;
mod dialect;
mod grid;
#[cfg(test)]
mod tests;
mod zoom;

use std::sync::Arc;

use image::RgbImage;

pub use zoom::zoom_window;

use super::endpoint::{Endpoint, real_environment};
use super::provider::Provider;
use super::retry::Patience;
use super::sizing::{Limits, Size};
use super::{Client, Part, Prompt, picture};
use crate::domain::{Error, Point, Result};
use dialect::Dialect;
use grid::Grid;

/// Room for the models that think before they point.
const MOST_TOKENS: u32 = 1024;
/// A point this share of a side beyond the image still means its edge.
const OVERSHOOT: f64 = 0.02;

#[derive(Debug)]
pub struct Pointer {
    client: Client,
    dialect: Dialect,
    grid: Option<Grid>,
}

impl Pointer {
    /// `grounder` is `DIALECT:NAME`, served by an OpenAI-compatible server at `url`. The forms
    /// `DIALECT@llamacpp:NAME` and `DIALECT@ollama:NAME` keep images within those servers' own bounds.
    pub fn new(grounder: &str, url: Option<&str>) -> Result<Self> {
        let (dialect, server, model) = parse(grounder).ok_or_else(|| {
            Error::new(
                format!("`{grounder}` does not name a dialect and a model"),
                format!(
                    "Write --grounder DIALECT:NAME, where DIALECT is one of {}, and may end in @llamacpp \
                     or @ollama",
                    Dialect::names()
                ),
            )
        })?;
        let grid = dialect.grid().map(|grid| match server {
            Provider::LlamaCpp => grid.within(8, 4096),
            Provider::Ollama => grid.within(1024, 4096),
            _ => grid,
        });
        let endpoint = Endpoint::of_grounder(grounder, (server, model), url, &real_environment)?;
        let patience = Patience::with(&endpoint);
        Ok(Self { client: Client::at(endpoint, Limits::NONE, patience)?, dialect, grid })
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    /// The question "where is `words`?" in this dialect, with the image resized as the dialect needs.
    pub fn question(&self, image: &RgbImage, words: &str) -> Result<Prompt> {
        let size @ (width, height) = image.dimensions();
        let seen = self.size_seen(size).ok_or_else(|| {
            Error::new(
                format!("{} cannot look at an image of {width}x{height}", self.client.name()),
                format!("Give it one at most {} times as long as it is wide", Grid::LONGEST_ASPECT),
            )
        })?;
        let (system, question) = self.dialect.wording(words.trim(), seen);
        let parts = vec![Part::Image(Arc::new(picture::resized(image, seen))), Part::Text(question)];
        Ok(Prompt { system, parts, schema: None, most_tokens: MOST_TOKENS, greedy: true })
    }

    /// The point that `reply` names, in the pixels of the image of `size` that was asked about.
    pub fn point(&self, reply: &str, size: (u32, u32)) -> Option<Point> {
        let (x, y) = answer::coordinates(self.dialect, reply)?;
        // Models answer (0, 0) or (-1, -1) for what they cannot find.
        if x <= 0.0 && y <= 0.0 {
            return None;
        }
        let seen = self.size_seen(size)?;
        let place = |value: f64, seen: u32, side: u32| {
            let (share, side) = (value / self.dialect.scale().unwrap_or(seen.into()), f64::from(side));
            let pixel = match self.dialect {
                Dialect::MolmoWeb => ((share * side * 10.0).round() / 10.0).min(side - 2.0).max(1.0),
                _ => share * side,
            };
            (-OVERSHOOT..=1.0 + OVERSHOOT).contains(&share).then(|| pixel.clamp(0.0, side - 1.0) as f32)
        };
        Some(Point::new(place(x, seen.0, size.0)?, place(y, seen.1, size.1)?))
    }

    fn size_seen(&self, size: Size) -> Option<Size> {
        self.grid.map_or((size.0 > 0 && size.1 > 0).then_some(size), |grid| grid.fit(size))
    }
}

fn parse(grounder: &str) -> Option<(Dialect, Provider, &str)> {
    let (kind, model) = grounder.split_once(':').filter(|(_, model)| !model.trim().is_empty())?;
    let (dialect, server) = match kind.split_once('@') {
        None => (kind, Provider::Compatible),
        Some((dialect, "vllm")) => (dialect, Provider::Vllm),
        Some((dialect, "llamacpp")) => (dialect, Provider::LlamaCpp),
        Some((dialect, "ollama")) => (dialect, Provider::Ollama),
        Some(_) => return None,
    };
    Some((Dialect::named(dialect)?, server, model.trim()))
}

#[cfg(any(test, feature = "fuzz"))]
pub fn read_in_every_dialect(reply: &str) {
    dialect::NAMED.iter().for_each(|(_, dialect)| _ = answer::coordinates(*dialect, reply));
}
