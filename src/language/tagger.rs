//! Runs the tagger, whose card is `models/tagger.md`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde::de::DeserializeOwned;

use super::clause::{Act, Clause, Part, Role};
use super::decode::{Choices, best_runs};
use super::words::{SHAPES, Word, sentences};
use crate::domain::{Error, Result};
use crate::onnx::{Encoder, Model, Runtime, Tensor, Weights};

const WEIGHTS: Weights =
    Weights { file: "tagger.onnx", built_in: include_bytes!("../../models/tagger.onnx") };
/// An act that is less likely than this is reported as unclear.
const LEAST_CHANCE: f32 = 0.4;
/// Background needs more, because an order that is taken for it is never done.
const LEAST_CHANCE_OF_INFO: f32 = 0.55;
/// A word of substance is passed over only when it is this likely to be outside every clause.
const LEAST_CHANCE_OUTSIDE: f32 = 0.9;

pub struct Tagger {
    model: Model,
    encoder: Encoder,
    acts: Vec<Act>,
    roles: Vec<Role>,
    vocabulary: HashMap<String, i64>,
    /// Words that stood between clauses in training: "then", "please".
    linking: HashSet<String>,
}

/// Log probabilities, a row for each word.
struct Scores {
    /// Outside every clause, begins one, continues one.
    boundary: Vec<Vec<f32>>,
    act: Vec<Vec<f32>>,
    optional: Vec<Vec<f32>>,
    /// No role, then a pair for each role: begins it, continues it.
    role: Vec<Vec<f32>>,
}

impl Tagger {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        let model = runtime.load(&WEIGHTS)?;
        Ok(Self {
            encoder: runtime.encoder(),
            acts: labels(&model, "acts")?,
            roles: labels(&model, "roles")?,
            vocabulary: model.metadata("vocabulary")?.lines().map(str::to_owned).zip(1..).collect(),
            linking: model.metadata("linking")?.lines().map(str::to_owned).collect(),
            model,
        })
    }

    /// The clauses in order. Words of substance that the model left out come as unclear clauses.
    pub fn tag(&self, words: &[Word]) -> Result<Vec<Clause>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let scores = self.score(words)?;
        let runs = best_runs(scores.boundary.iter().zip(&scores.act).map(|(boundary, acts)| Choices {
            outside: boundary[0],
            labels: acts.iter().map(|act| [boundary[1] + act, boundary[2] + act]).collect(),
        }));
        let (mut clauses, mut covered) = (Vec::new(), 0);
        for (label, run) in runs {
            clauses.extend(self.left_out(covered..run.start, words, &scores));
            covered = run.end;
            if !words[run.clone()].iter().all(Word::is_mark) {
                clauses.push(self.clause(label, run, words, &scores));
            }
        }
        clauses.extend(self.left_out(covered..words.len(), words, &scores));
        Ok(clauses)
    }

    fn score(&self, words: &[Word]) -> Result<Scores> {
        let spellings: Vec<String> = words.iter().map(Word::spelling).collect();
        let spellings: Vec<&str> = spellings.iter().map(String::as_str).collect();
        let mut vectors = Vec::new();
        for sentence in sentences(words) {
            vectors.extend(self.encoder.words(&spellings[sentence])?.into_iter().flatten());
        }
        let shapes = words.iter().flat_map(Word::shape).map(f32::from).collect();
        let known = words.iter().map(|word| self.vocabulary.get(&word.key()).copied().unwrap_or(0)).collect();
        let length = words.len();
        let mut outputs = self.model.run(vec![
            ("vectors", Tensor::floats(&[1, length, Encoder::WIDTH], vectors)),
            ("shapes", Tensor::floats(&[1, length, SHAPES], shapes)),
            ("words", Tensor::integers(&[1, length], known)),
        ])?;
        let mut rows = |name, width| -> Result<Vec<Vec<f32>>> {
            let values = outputs.take(name, &[Some(1), Some(length), Some(width)])?.values;
            Ok(values.chunks(width).map(<[f32]>::to_vec).collect())
        };
        Ok(Scores {
            boundary: rows("boundary", 3)?,
            act: rows("act", self.acts.len())?,
            optional: rows("optional", 2)?,
            role: rows("role", 1 + 2 * self.roles.len())?,
        })
    }

    fn clause(&self, label: usize, run: Range<usize>, words: &[Word], scores: &Scores) -> Clause {
        let chance =
            scores.act[run.clone()].iter().map(|acts| acts[label].exp()).sum::<f32>() / run.len() as f32;
        let act = self.acts[label];
        let sure = chance >= if act == Act::Info { LEAST_CHANCE_OF_INFO } else { LEAST_CHANCE };
        Clause {
            act: if sure { act } else { Act::Unclear },
            optional: scores.optional[run.clone()].iter().map(|row| row[1] - row[0]).sum::<f32>() > 0.0,
            parts: self.parts(run.clone(), words, scores),
            words: run,
        }
    }

    fn parts(&self, run: Range<usize>, words: &[Word], scores: &Scores) -> Vec<Part> {
        let choices = scores.role[run.clone()]
            .iter()
            .map(|row| Choices { outside: row[0], labels: row[1..].as_chunks().0.to_vec() });
        let mut spans: Vec<(Role, Range<usize>)> = Vec::new();
        for (label, span) in best_runs(choices) {
            let (role, span) = (self.roles[label], run.start + span.start..run.start + span.end);
            let is_plain = |at: usize| !words[at].quoted && !words[at].starts_line;
            match spans.last_mut() {
                // Two names with nothing between them are one name, not two things to click.
                Some((before, last)) if *before == role && last.end == span.start && is_plain(span.start) => {
                    last.end = span.end;
                }
                _ => spans.push((role, span)),
            }
        }
        spans.into_iter().filter_map(|(role, span)| Part::new(role, span, words)).collect()
    }

    fn left_out(&self, gap: Range<usize>, words: &[Word], scores: &Scores) -> Option<Clause> {
        let has_substance = |&at: &usize| {
            let word = words[at];
            word.quoted
                || word.is_opaque()
                || word.text.contains(char::is_alphabetic) && !self.linking.contains(&word.key())
        };
        let substance: Vec<usize> = gap.clone().filter(has_substance).collect();
        let doubtful = |&at: &usize| {
            words[at].quoted || words[at].is_opaque() || scores.boundary[at][0].exp() < LEAST_CHANCE_OUTSIDE
        };
        if substance.len() < 3 && !substance.iter().any(doubtful) {
            return None;
        }
        let mut real = gap.filter(|&at| !words[at].is_mark());
        let start = real.next()?;
        let run = start..real.next_back().unwrap_or(start) + 1;
        Some(Clause {
            act: Act::Unclear,
            optional: false,
            parts: self.parts(run.clone(), words, scores),
            words: run,
        })
    }
}

fn labels<Label: DeserializeOwned>(model: &Model, key: &str) -> Result<Vec<Label>> {
    // Splitting, unlike `lines`, makes an empty list an error.
    let names = model.metadata(key)?.split('\n').collect();
    serde_json::from_value(names).map_err(|error| {
        Error::new(
            format!("The tagger's {key} are not known: {error}"),
            "Use a model that fits models/tagger.md",
        )
    })
}
