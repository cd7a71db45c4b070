//! Reads lines of text. `models/reader.md` describes the tensors.

use std::sync::Arc;

use image::{GrayImage, RgbImage};

use super::known::Known;
use super::pixels;
use crate::domain::{Rect, Result, Word};
use crate::onnx::{Model, Runtime, Tensor, Twins, Weights};

pub const TWINS: Twins = Twins {
    fp16: Weights { file: "reader.onnx", built_in: include_bytes!("../../models/reader.onnx") },
    int8: Weights { file: "reader-int8.onnx", built_in: include_bytes!("../../models/reader-int8.onnx") },
};
const HEIGHT: usize = 24;
const WIDEST: usize = 8192;

pub struct Reading {
    pub words: Vec<Word>,
    pub confidence: f32,
}

/// A character, where it stands as a share of the crop's width, and the reader's belief in it.
#[derive(Clone, Copy)]
struct Letter {
    character: char,
    position: f32,
    chance: f32,
}

pub struct Reader {
    model: Model,
    alphabet: Vec<char>,
    is_accelerated: bool,
    known: Known<Arc<[Letter]>>,
}

impl Reader {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        let model = runtime.load(runtime.choose(&TWINS))?;
        let alphabet = model.metadata("alphabet")?.chars().collect();
        Ok(Self { model, alphabet, is_accelerated: runtime.is_accelerated(), known: Known::default() })
    }

    #[tracing::instrument(name = "read", skip_all)]
    pub fn read(&self, image: &RgbImage, lines: &[Rect]) -> Result<Vec<Reading>> {
        let loosely =
            |line: &Rect| pixels::within(image, line.grown(0.23 * line.height(), 0.08 * line.height()));
        let areas: Vec<Rect> = lines.iter().map(loosely).collect();
        let letters = self.known.of(image, &areas, |unread| self.read_all(image, unread))?;
        Ok(letters
            .iter()
            .zip(areas)
            .zip(lines)
            .map(|((letters, area), line)| reading(letters, area, *line))
            .collect())
    }

    /// A line's padding depends on its own width alone, so that its reading does not depend on its companions.
    fn read_all(&self, image: &RgbImage, areas: &[Rect]) -> Result<Vec<Arc<[Letter]>>> {
        let width = |at: usize| {
            ((areas[at].width() * HEIGHT as f32 / areas[at].height()).round() as usize).clamp(8, WIDEST)
        };
        let padded = |at: usize| match self.is_accelerated {
            true => width(at).next_power_of_two().max(128),
            false => width(at).next_multiple_of(32),
        };
        let columns_a_batch = if self.is_accelerated { 1 << 16 } else { 3000 };
        let (mut order, mut letters) = (Vec::from_iter(0..areas.len()), vec![Arc::default(); areas.len()]);
        order.sort_by_key(|&at| padded(at));
        for alike in order.chunk_by(|&one, &other| padded(one) == padded(other)) {
            for batch in alike.chunks((columns_a_batch / padded(alike[0])).max(1)) {
                let crop = |&at: &usize| {
                    pixels::resized(&pixels::grey_crop(image, areas[at]), width(at) as u32, HEIGHT as u32)
                };
                let read = self.read_batch(&Vec::from_iter(batch.iter().map(crop)), padded(alike[0]))?;
                batch.iter().zip(read).for_each(|(&at, line)| letters[at] = line.into());
            }
        }
        Ok(letters)
    }

    fn read_batch(&self, crops: &[GrayImage], width: usize) -> Result<Vec<Vec<Letter>>> {
        let mut values = Vec::with_capacity(crops.len() * HEIGHT * width);
        for crop in crops {
            for line in pixels::ink(crop, pixels::median(crop)).chunks(crop.width() as usize) {
                values.extend_from_slice(line);
                values.resize(values.len().next_multiple_of(width), 0.0);
            }
        }
        let input = Tensor::floats(&[crops.len(), 1, HEIGHT, width], values);
        let frames = self
            .model
            .run_on_items("lines", input)?
            .take("frames", &[crops.len(), width / 2, 2].map(Some))?;
        let lines = frames.values.as_chunks().0.chunks(width / 2).zip(crops);
        Ok(lines.map(|(line, crop)| self.letters(&line[..crop.width() as usize / 2])).collect())
    }

    /// Greedy CTC: each frame's class, without repeats and blanks.
    fn letters(&self, frames: &[[f32; 2]]) -> Vec<Letter> {
        let (mut letters, mut previous) = (Vec::<Letter>::new(), 0);
        for (frame, &[class, score]) in frames.iter().enumerate() {
            let class = class as usize;
            match (class.checked_sub(1).and_then(|at| self.alphabet.get(at)), letters.last_mut()) {
                (None, _) => {}
                (_, Some(last)) if class == previous => last.chance = last.chance.max(score.exp()),
                (Some(&character), _) => letters.push(Letter {
                    character,
                    position: (frame as f32 + 0.5) / frames.len() as f32,
                    chance: score.exp(),
                }),
            }
            previous = class;
        }
        letters
    }
}

fn reading(letters: &[Letter], crop: Rect, line: Rect) -> Reading {
    let x = |letter: &Letter| crop.left + letter.position * crop.width();
    let half_letter = 0.22 * line.height();
    let words = letters.split(|letter| letter.character == ' ').filter_map(|word| {
        let (left, right) = (x(word.first()?) - half_letter, x(word.last()?) + half_letter);
        Some(Word {
            text: word.iter().map(|letter| letter.character).collect(),
            bounds: Rect { left, right, ..line },
        })
    });
    let confidence = letters.iter().map(|letter| letter.chance).sum::<f32>() / letters.len().max(1) as f32;
    Reading { words: words.collect(), confidence }
}
