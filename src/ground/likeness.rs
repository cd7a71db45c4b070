//! How alike two phrases are in their letters.

use crate::domain::words::{bare, same_name, stems};

pub struct Phrase {
    text: String,
    bare: String,
    stems: Vec<String>,
}

#[derive(Clone, Copy, Default)]
pub struct Likeness {
    pub exact: f32,
    /// The share of the phrase's words that the other text has.
    pub recall: f32,
    /// The share of the other text's words that the phrase has.
    pub precision: f32,
    /// Likeness of spelling, which survives a misread letter.
    pub spelling: f32,
}

impl Phrase {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), bare: bare(text), stems: stems(text) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn compare(&self, other: &str) -> Likeness {
        if self.stems.is_empty() || other.is_empty() {
            return Likeness::default();
        }
        let theirs = stems(other);
        let share = |these: &[String], those: &[String]| {
            let best =
                |stem: &String| those.iter().map(|other| stem_likeness(stem, other)).fold(0.0, f32::max);
            these.iter().map(best).sum::<f32>() / these.len().max(1) as f32
        };
        let comparable = other.len() < 3 * self.bare.len() + 4;
        Likeness {
            exact: if same_name(&self.text, other) {
                1.0
            } else if self.stems == theirs {
                0.8
            } else {
                0.0
            },
            recall: share(&self.stems, &theirs),
            precision: share(&theirs, &self.stems),
            spelling: if comparable {
                strsim::normalized_levenshtein(&self.bare, &bare(other)) as f32
            } else {
                0.0
            },
        }
    }
}

impl Likeness {
    pub fn values(self) -> [f32; 4] {
        [self.exact, self.recall, self.precision, self.spelling]
    }

    pub fn overall(self) -> f32 {
        (self.recall + self.precision).midpoint(self.exact + self.spelling) / 2.0
    }
}

fn stem_likeness(one: &str, other: &str) -> f32 {
    let (short, long) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    if one == other {
        1.0
    } else if short.len() < 4 || short.contains(|mark: char| mark.is_ascii_digit()) {
        0.0
    } else if long.len() - short.len() <= 1 && strsim::levenshtein(one, other) == 1 {
        0.7
    } else if long.starts_with(short) {
        0.6
    } else {
        0.0
    }
}
