//! Runs the tagger. Its card is `models/tagger.md`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde::de::DeserializeOwned;

use super::clause::{Act, Clause, Part, Role};
use super::decode::{Choices, best_runs};
use super::words::{SHAPES, Word};
use crate::domain::{Error, Result};
use crate::onnx::{Model, Runtime, Tensor, Weights};

const WEIGHTS: Weights =
    Weights { file: "tagger.onnx", built_in: include_bytes!("../../models/tagger.onnx") };
const MEND: &str = "Use a model that fits models/tagger.md";
/// An act that is less likely than this is reported as unclear.
const LEAST_CHANCE: f32 = 0.3;
const SURE: f32 = 0.7;
/// Background needs more, because an order that is taken for it is never done.
const LEAST_CHANCE_OF_INFO: f32 = 0.5;
/// A word of substance is passed over only when it is this likely to be outside every clause.
const LEAST_CHANCE_OUTSIDE: f32 = 0.9;
/// The word pieces that the network reads at once, less the two marks around them.
const WINDOW: usize = 126;
/// The context that a piece keeps on each side where a long instruction is cut.
const MARGIN: usize = 32;

pub struct Tagger {
    model: Model,
    acts: Vec<Act>,
    roles: Vec<Role>,
    pieces: HashMap<String, i64>,
    /// Words that stood between clauses in training: "then", "please".
    linking: HashSet<String>,
}

struct Piece {
    id: i64,
    shape: [bool; SHAPES],
    /// A word's scores are those of its first piece.
    is_first: bool,
}

/// Log probabilities, a row for each word.
#[derive(Default)]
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
        let model = runtime.load_for_rare_use(&WEIGHTS)?;
        Ok(Self {
            acts: labels(&model, "acts")?,
            roles: labels(&model, "roles")?,
            pieces: model.metadata("vocabulary")?.lines().map(str::to_owned).zip(0..).collect(),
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
        let choices = |at: usize| {
            let boundary = &scores.boundary[at];
            let goes_on = if opens_a_sentence(words, at) { f32::NEG_INFINITY } else { boundary[2] };
            let labels = scores.act[at].iter().map(|act| [boundary[1] + act, goes_on + act]).collect();
            Choices { outside: boundary[0], labels }
        };
        let runs = best_runs((0..words.len()).map(choices));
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

    /// Each output's name and width, and where its rows go.
    fn heads<'a>(&self, scores: &'a mut Scores) -> [(&'static str, usize, &'a mut Vec<Vec<f32>>); 4] {
        [
            ("boundary", 3, &mut scores.boundary),
            ("act", self.acts.len(), &mut scores.act),
            ("optional", 2, &mut scores.optional),
            ("role", 1 + 2 * self.roles.len(), &mut scores.role),
        ]
    }

    fn score(&self, words: &[Word]) -> Result<Scores> {
        let mut pieces = Vec::new();
        for word in words {
            for (index, piece) in word.pieces(|piece| self.pieces.contains_key(piece)).iter().enumerate() {
                pieces.push(Piece { id: self.id(piece)?, shape: word.shape(), is_first: index == 0 });
            }
        }
        let mark = |name| self.id(name).map(|id| Piece { id, shape: [false; SHAPES], is_first: false });
        let (open, close) = (mark("[CLS]")?, mark("[SEP]")?);
        let mut scores = Scores::default();
        for (read, kept) in windows(pieces.len()) {
            let marked = || [&open].into_iter().chain(&pieces[read.clone()]).chain([&close]);
            let shapes = marked().flat_map(|piece| piece.shape).map(f32::from).collect();
            let length = read.len() + 2;
            let mut outputs = self.model.run(vec![
                ("pieces", Tensor::integers(&[1, length], marked().map(|piece| piece.id).collect())),
                ("shapes", Tensor::floats(&[1, length, SHAPES], shapes)),
            ])?;
            for (name, width, rows) in self.heads(&mut scores) {
                let values = outputs.take(name, &[Some(1), Some(length), Some(width)])?.values;
                let scored =
                    values.chunks(width).skip(1 + kept.start - read.start).zip(&pieces[kept.clone()]);
                rows.extend(scored.filter(|(_, piece)| piece.is_first).map(|(row, _)| row.to_vec()));
            }
        }
        Ok(scores)
    }

    fn id(&self, piece: &str) -> Result<i64> {
        let lacking = || Error::new(format!("The tagger's vocabulary lacks {piece}"), MEND);
        self.pieces.get(piece).copied().ok_or_else(lacking)
    }

    fn clause(&self, label: usize, run: Range<usize>, words: &[Word], scores: &Scores) -> Clause {
        let chance =
            scores.act[run.clone()].iter().map(|acts| acts[label].exp()).sum::<f32>() / run.len() as f32;
        let act = self.acts[label];
        let sure = chance >= if act == Act::Info { LEAST_CHANCE_OF_INFO } else { LEAST_CHANCE };
        Clause {
            act: if sure { act } else { Act::Unclear },
            is_doubtful: chance < SURE,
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
            is_doubtful: true,
            parts: self.parts(run.clone(), words, scores),
            words: run,
        })
    }
}

/// The network does not see the full stop at the end of a quotation.
fn opens_a_sentence(words: &[Word], at: usize) -> bool {
    let ends_one = |word: &Word| {
        word.quoted && word.text.trim_end_matches(['"', '”', '\'', '’']).ends_with(['.', '!', '?'])
    };
    words[..at].last().is_some_and(ends_one) && words[at].text.starts_with(char::is_uppercase)
}

/// Overlapping runs of pieces to read, each with those whose scores are kept. Every piece is kept once.
fn windows(pieces: usize) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let start = usize::saturating_sub(done, MARGIN);
        let end = pieces.min(start + WINDOW);
        let kept = done..if end == pieces { end } else { end - MARGIN };
        done = kept.end;
        (!kept.is_empty()).then_some((start..end, kept))
    })
}

fn labels<Label: DeserializeOwned>(model: &Model, key: &str) -> Result<Vec<Label>> {
    // Splitting, unlike `lines`, makes an empty list an error.
    let names = model.metadata(key)?.split('\n').collect();
    serde_json::from_value(names)
        .map_err(|error| Error::new(format!("The tagger's {key} are not known: {error}"), MEND))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::words::split;

    #[test]
    fn windows_keep_each_piece_once() {
        for pieces in [0, 1, WINDOW, WINDOW + 1, 5 * WINDOW] {
            assert!(windows(pieces).flat_map(|(_, kept)| kept).eq(0..pieces));
        }
    }

    #[test]
    fn clauses_keep_their_places_across_windows() {
        let text = "Click Vexmoor. Set the title to \"Spring fair\". Do not delete the draft. ".repeat(110);
        let clauses = Tagger::load(&Runtime::for_tests()).unwrap().tag(&split(&text)).unwrap();
        let found: Vec<_> = clauses.iter().map(|clause| (clause.act, clause.words.len())).collect();
        assert_eq!(found, [(Act::Click, 2), (Act::Set, 5), (Act::Keep, 5)].repeat(110));
    }
}
