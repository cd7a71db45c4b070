//! What the tagger finds. `models/train/tagger/corpus/README.md` defines each act and role.

use std::ops::Range;

use serde::Deserialize;

use super::words::Word;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Act {
    Click,
    #[serde(rename = "dclick")]
    DoubleClick,
    #[serde(rename = "rclick")]
    RightClick,
    Hover,
    Search,
    Find,
    Open,
    Set,
    On,
    Off,
    Login,
    #[serde(rename = "cred")]
    Credentials,
    Submit,
    Confirm,
    Dismiss,
    Read,
    Note,
    Key,
    Scroll,
    Drag,
    Visit,
    Back,
    Tab,
    CloseTab,
    Wait,
    Keep,
    Info,
    Unclear,
    If,
    IfNot,
    Else,
    Each,
    /// A count and the thing counted, as two values.
    #[serde(skip)]
    LineItem,
    /// Closes a condition. It stands for no words.
    #[serde(skip)]
    End,
}

impl Act {
    /// Whether it says when or how often other clauses apply.
    pub fn governs(self) -> bool {
        matches!(self, Self::If | Self::IfNot | Self::Else | Self::Each | Self::End)
    }

    pub fn is_order(self) -> bool {
        !matches!(self, Self::Keep | Self::Info | Self::Unclear | Self::Credentials) && !self.governs()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Role {
    #[serde(rename = "a")]
    Caption,
    #[serde(rename = "t")]
    Name,
    #[serde(rename = "n")]
    Noun,
    #[serde(rename = "v")]
    Value,
    #[serde(rename = "r")]
    Record,
    #[serde(rename = "x")]
    Pronoun,
    #[serde(rename = "f")]
    Fact,
    #[serde(rename = "p")]
    Place,
    #[serde(rename = "o")]
    Ordinal,
    #[serde(rename = "s")]
    Side,
    #[serde(rename = "e")]
    Every,
    #[serde(rename = "u")]
    User,
    #[serde(rename = "w")]
    Password,
    #[serde(rename = "vs")]
    Starts,
    #[serde(rename = "ve")]
    Ends,
    #[serde(rename = "vc")]
    Holds,
    #[serde(rename = "vl")]
    Like,
}

#[derive(Debug, Clone)]
pub struct Clause {
    pub act: Act,
    pub optional: bool,
    /// The tagger was not sure of its act, or left its words out.
    pub is_doubtful: bool,
    /// Counts words. Never empty.
    pub words: Range<usize>,
    pub parts: Vec<Part>,
}

/// Words that play one role.
#[derive(Debug, Clone)]
pub struct Part {
    pub role: Role,
    pub words: Range<usize>,
    /// Its place in the text, less quotation marks.
    pub bytes: Range<usize>,
    pub quoted: bool,
}

impl Part {
    /// Leaves out the sentence's own punctuation, and is `None` if there was nothing else.
    pub fn new(role: Role, mut span: Range<usize>, words: &[Word]) -> Option<Self> {
        while words[span.clone()].first()?.is_any(", ; : =") {
            span.start += 1;
        }
        let mid_sentence = |at: usize| {
            let goes_on = |next: &Word| next.glued || next.text.starts_with(char::is_lowercase);
            words.get(at).is_some_and(|next| !next.starts_line && goes_on(next))
        };
        while let last = words[span.clone()].last()?
            && (last.is_any(", ; :") || (last.text == "." && !mid_sentence(span.end)))
        {
            span.end -= 1;
        }
        let (first, last) = (words[span.start], words[span.end - 1]);
        let quoted = span.len() == 1 && first.quoted;
        let bytes = if quoted { first.inside() } else { first.start..last.end() };
        Some(Self { role, words: span, bytes, quoted })
    }

    /// Whether the word just before it is one of these.
    pub fn comes_after(&self, any_of: &str, words: &[Word]) -> bool {
        words[..self.words.start].last().is_some_and(|word| word.is_any(any_of))
    }

    /// Whether the word just after it is one of these.
    pub fn comes_before(&self, any_of: &str, words: &[Word]) -> bool {
        words.get(self.words.end).is_some_and(|word| word.is_any(any_of))
    }
}

impl Clause {
    /// One that is neither optional nor in doubt.
    pub fn new(act: Act, words: Range<usize>, parts: Vec<Part>) -> Self {
        Self { act, optional: false, is_doubtful: false, words, parts }
    }

    pub fn all(&self, role: Role) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |part| part.role == role)
    }

    pub fn first(&self, role: Role) -> Option<&Part> {
        self.all(role).next()
    }

    pub fn has(&self, role: Role) -> bool {
        self.first(role).is_some()
    }

    pub fn bytes(&self, words: &[Word]) -> Range<usize> {
        // A password may run on past the clause's last word.
        let own = self.parts.iter().filter(|part| self.words.contains(&part.words.start));
        let end = own.map(|part| part.bytes.end).fold(words[self.words.end - 1].end(), usize::max);
        words[self.words.start].start..end
    }

    /// Its words that lie in none of its parts.
    pub fn free_words(&self) -> impl Iterator<Item = usize> {
        self.words.clone().filter(|at| !self.parts.iter().any(|part| part.words.contains(at)))
    }

    /// Whether it has one of these words outside its parts.
    pub fn says(&self, any_of: &str, words: &[Word]) -> bool {
        self.free_words().any(|at| words[at].is_any(any_of))
    }

    /// Whether it has one of these words anywhere.
    pub fn holds(&self, any_of: &str, words: &[Word]) -> bool {
        words[self.words.clone()].iter().any(|word| word.is_any(any_of))
    }
}
