//! Sentence vectors from all-MiniLM-L6-v2.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::path::Path;
use std::sync::{Arc, Mutex};

use tokenizers::Tokenizer;

use super::engine::lock;
use super::{Model, Tensor};
use crate::domain::{Error, Result};

/// The 256 pieces that MiniLM reads at once, less the two marks around them.
const WINDOW: usize = 254;
const BATCH_PIECES: usize = 2048;
const CACHED_SENTENCES: usize = 8192;
/// Text beyond this would fall outside the window anyway, so it is not worth tokenising.
const LONGEST_TEXT_BYTES: usize = 4096;

#[derive(Clone)]
pub struct Encoder(Arc<Shared>);

struct Shared {
    model: Model,
    tokenizer: Tokenizer,
    /// The pieces that open and close every input.
    marks: [u32; 2],
    cache: Mutex<HashMap<String, Arc<[f32]>>>,
}

impl Encoder {
    /// The length of every vector.
    pub const WIDTH: usize = 384;

    pub(super) fn new(model: Model, tokenizer_file: &Path) -> Result<Self> {
        let unusable = |why: &dyn Display| {
            let problem = format!("The tokenizer {} is unusable: {why}", tokenizer_file.display());
            Error::new(problem, "Replace it with the file named in models/minilm.md, or remove it")
        };
        let mut tokenizer =
            Tokenizer::from_bytes(super::read(tokenizer_file)?).map_err(|why| unusable(&why))?;
        tokenizer.with_padding(None).with_truncation(None).map_err(|why| unusable(&why))?;
        // A "[SEP]" in a text is only text.
        tokenizer.set_encode_special_tokens(true);
        let mark = |name| tokenizer.token_to_id(name).ok_or_else(|| unusable(&format!("it has no {name}")));
        let marks = [mark("[CLS]")?, mark("[SEP]")?];
        let encoder = Self(Arc::new(Shared { model, tokenizer, marks, cache: Mutex::default() }));
        // A device or a file that does not work shows now, and not in the middle of a task.
        encoder.sentences(&["ready"])?;
        Ok(encoder)
    }

    /// A unit vector for each text, from its first 254 word pieces.
    ///
    /// The model quantises each batch as a whole, so a vector varies slightly with its companions.
    pub fn sentences(&self, texts: &[&str]) -> Result<Vec<Arc<[f32]>>> {
        let texts: Vec<&str> = texts.iter().map(|text| clipped(text)).collect();
        let mut vectors: HashMap<&str, Arc<[f32]>> = {
            let cache = lock(&self.0.cache);
            texts.iter().filter_map(|&text| Some((text, cache.get(text)?.clone()))).collect()
        };
        // Texts of one length run together, so that no batch needs padding.
        let mut by_length: BTreeMap<usize, BTreeMap<&str, Vec<u32>>> = BTreeMap::new();
        for &text in texts.iter().filter(|text| !vectors.contains_key(*text)) {
            let mut pieces = self.pieces(text)?;
            pieces.truncate(WINDOW);
            by_length.entry(pieces.len()).or_default().insert(text, pieces);
        }
        for (length, group) in by_length {
            for batch in Vec::from_iter(group).chunks(BATCH_PIECES / (length + 2)) {
                let rows: Vec<&[u32]> = batch.iter().map(|(_, pieces)| pieces.as_slice()).collect();
                let states = self.last_layer(&rows)?;
                for ((text, _), states) in batch.iter().zip(states.chunks((length + 2) * Self::WIDTH)) {
                    vectors.insert(text, self.remember(text, unit(mean(states))));
                }
            }
        }
        Ok(texts.iter().map(|text| vectors[text].clone()).collect())
    }

    fn pieces(&self, text: &str) -> Result<Vec<u32>> {
        let encoding = self.0.tokenizer.encode_fast(text, false).map_err(|error| {
            Error::new(format!("The tokenizer failed: {error}"), "Use the one named in models/minilm.md")
        })?;
        Ok(encoding.get_ids().to_vec())
    }

    /// The vectors of rows of one length, each between its two marks.
    #[tracing::instrument(name = "encode", skip_all)]
    fn last_layer(&self, rows: &[&[u32]]) -> Result<Vec<f32>> {
        let [open, close] = &self.0.marks;
        let marked = rows.iter().flat_map(|row| [open].into_iter().chain(*row).chain([close]));
        let ids: Vec<i64> = marked.map(|&id| id.into()).collect();
        let shape = [rows.len(), ids.len() / rows.len()];
        let mut outputs = self.0.model.run(vec![
            ("attention_mask", Tensor::integers(&shape, vec![1; ids.len()])),
            ("token_type_ids", Tensor::integers(&shape, vec![0; ids.len()])),
            ("input_ids", Tensor::integers(&shape, ids)),
        ])?;
        Ok(outputs.take("last_hidden_state", &[shape[0], shape[1], Self::WIDTH].map(Some))?.values)
    }

    fn remember(&self, text: &str, vector: Arc<[f32]>) -> Arc<[f32]> {
        let mut cache = lock(&self.0.cache);
        // Starting afresh costs one screen's texts, which is less than keeping track of their ages.
        if cache.len() >= CACHED_SENTENCES {
            cache.clear();
        }
        cache.insert(text.to_owned(), vector.clone());
        vector
    }
}

fn clipped(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_TEXT_BYTES)]
}

fn mean(vectors: &[f32]) -> Vec<f32> {
    let count = (vectors.len() / Encoder::WIDTH) as f32;
    let mut mean = vec![0.0; Encoder::WIDTH];
    for vector in vectors.chunks(Encoder::WIDTH) {
        mean.iter_mut().zip(vector).for_each(|(sum, value)| *sum += value / count);
    }
    mean
}

fn unit(vector: Vec<f32>) -> Arc<[f32]> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::EPSILON);
    vector.into_iter().map(|value| value / length).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::onnx::Runtime;

    fn cosine(a: &[f32], b: &[f32]) -> f32 {
        unit(a.to_vec()).iter().zip(unit(b.to_vec()).iter()).map(|(a, b)| a * b).sum()
    }

    #[test]
    fn sentences_come_back_in_order_and_close_in_meaning() {
        let encoder = Runtime::for_tests().encoder();
        let long = "é ".repeat(9000);
        let texts = ["delete the record", "weather in May", "remove this entry", "", &long, "weather in May"];
        let vectors = encoder.sentences(&texts).unwrap();
        for vector in &vectors {
            assert_eq!(vector.len(), Encoder::WIDTH);
            assert!((vector.iter().map(|value| value * value).sum::<f32>() - 1.0).abs() < 1e-4);
        }
        assert!(cosine(&vectors[0], &vectors[2]) > cosine(&vectors[0], &vectors[1]) + 0.3);
        assert_eq!(vectors[1], vectors[5]);
        assert!(Arc::ptr_eq(&vectors[0], &encoder.sentences(&texts[..1]).unwrap()[0]));
    }
}
