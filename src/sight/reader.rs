//! Reads lines of text. `models/reader.md` describes the tensors.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, PoisonError};

use image::{GrayImage, RgbImage};

use super::pixels;
use crate::domain::{Rect, Result, Word};
use crate::onnx::{Model, Runtime, Tensor, Weights};

const WEIGHTS: Weights =
    Weights { file: "reader.onnx", built_in: include_bytes!("../../models/reader.onnx") };
const HEIGHT: usize = 24;
const WIDEST: usize = 8192;
const COLUMNS_A_BATCH: usize = 3000;
const REMEMBERED_LINES: usize = 4000;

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
    /// By the hash of a crop. Most lines stay the same from one step to the next.
    known: Mutex<HashMap<u64, Vec<Letter>>>,
}

impl Reader {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        let model = runtime.load(&WEIGHTS)?;
        Ok(Self { alphabet: model.metadata("alphabet")?.chars().collect(), model, known: Mutex::default() })
    }

    pub fn read(&self, image: &RgbImage, lines: &[Rect]) -> Result<Vec<Reading>> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() > REMEMBERED_LINES {
            known.clear();
        }
        let mut unread: HashMap<u64, GrayImage> = HashMap::new();
        let crops: Vec<(u64, Rect)> = (lines.iter())
            .map(|line| {
                let area = pixels::within(image, line.grown(0.23 * line.height(), 0.08 * line.height()));
                let crop = pixels::grey_crop(image, area);
                let mut hasher = DefaultHasher::new();
                crop.hash(&mut hasher);
                let key = hasher.finish();
                if !known.contains_key(&key) {
                    let width = (area.width() * HEIGHT as f32 / area.height()).round() as usize;
                    unread.insert(key, pixels::resized(&crop, width.clamp(8, WIDEST) as u32, HEIGHT as u32));
                }
                (key, area)
            })
            .collect();
        let mut unread: Vec<(u64, GrayImage)> = unread.into_iter().collect();
        unread.sort_by_key(|(key, crop)| (std::cmp::Reverse(crop.width()), *key));
        let mut rest = &unread[..];
        while let Some((_, widest)) = rest.first() {
            let width = (widest.width() as usize).next_multiple_of(32);
            let (batch, later) = rest.split_at((COLUMNS_A_BATCH / width).clamp(1, rest.len()));
            known.extend(batch.iter().map(|(key, _)| *key).zip(self.read_batch(batch, width)?));
            rest = later;
        }
        Ok(crops.iter().zip(lines).map(|((key, area), line)| reading(&known[key], *area, *line)).collect())
    }

    fn read_batch(&self, batch: &[(u64, GrayImage)], width: usize) -> Result<Vec<Vec<Letter>>> {
        let mut values = Vec::with_capacity(batch.len() * HEIGHT * width);
        for (_, crop) in batch {
            for line in pixels::ink(crop, pixels::median(crop.to_vec())).chunks(crop.width() as usize) {
                values.extend_from_slice(line);
                values.resize(values.len().next_multiple_of(width), 0.0);
            }
        }
        let input = Tensor::floats(&[batch.len(), 1, HEIGHT, width], values);
        let (frames, classes) = (width / 2, self.alphabet.len() + 1);
        let scores = self
            .model
            .run(vec![("lines", input)])?
            .take("scores", &[batch.len(), frames, classes].map(Some))?;
        let lines = scores.values.chunks(frames * classes).zip(batch);
        Ok(lines
            .map(|(line, (_, crop))| self.letters(&line[..crop.width() as usize / 2 * classes]))
            .collect())
    }

    /// Greedy CTC: the best class of each frame, without repeats and blanks.
    fn letters(&self, scores: &[f32]) -> Vec<Letter> {
        let frames = scores.chunks(self.alphabet.len() + 1);
        let count = frames.len() as f32;
        let (mut letters, mut previous) = (Vec::<Letter>::new(), 0);
        for (frame, classes) in frames.enumerate() {
            let (class, score) =
                classes.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)).unwrap_or((0, &0.0));
            match letters.last_mut() {
                _ if class == 0 => {}
                Some(last) if class == previous => last.chance = last.chance.max(score.exp()),
                _ => letters.push(Letter {
                    character: self.alphabet[class - 1],
                    position: (frame as f32 + 0.5) / count,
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
