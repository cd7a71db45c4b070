//! Splits text into words and describes them, exactly as `models/train/tagger/words.py` does.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

/// Stands in the text for a variable or a secret.
pub const OPAQUE: char = '\u{fffc}';
pub const SHAPES: usize = 12;
const UNKNOWN: &str = "[UNK]";
const MOST_PIECES: usize = 4;
const MARKS: &str = "\"'“”„‘’«»`()[]{}<>,;:=/|→›…—–?!.";

#[derive(Debug, Clone, Copy)]
pub struct Word<'a> {
    pub start: usize,
    pub text: &'a str,
    /// It is a whole quotation, with its marks.
    pub quoted: bool,
    /// No space parts it from the word before.
    pub glued: bool,
    pub starts_line: bool,
}

impl Word<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_mark(&self) -> bool {
        self.text.chars().count() == 1 && MARKS.contains(self.text)
    }

    pub fn is_opaque(&self) -> bool {
        self.text.contains(OPAQUE)
    }

    /// Whether it is one of these lower-case words, which spaces part.
    pub fn is_any(&self, words: &str) -> bool {
        let key = self.key();
        words.split(' ').any(|word| word == key)
    }

    /// Its bytes in the text, less any quotation marks.
    pub fn inside(&self) -> Range<usize> {
        let width = |mark: Option<char>| mark.filter(|_| self.quoted).map_or(0, char::len_utf8);
        self.start + width(self.text.chars().next())..self.end() - width(self.text.chars().next_back())
    }

    fn bare(&self) -> &str {
        let inside = self.inside();
        &self.text[inside.start - self.start..inside.end - self.start]
    }

    fn shown(&self) -> String {
        self.bare().chars().take(24).collect::<String>().replace(OPAQUE, "xyz")
    }

    /// What the tagger reads: the first few word pieces, and at least one.
    pub fn pieces(&self, is_known: impl Fn(&str) -> bool) -> Vec<String> {
        let mut pieces = word_pieces(&self.shown(), is_known);
        pieces.truncate(MOST_PIECES);
        if self.quoted {
            pieces.insert(0, "\"".to_owned());
            pieces.push("\"".to_owned());
        } else if pieces.is_empty() {
            pieces.push(UNKNOWN.to_owned());
        }
        pieces
    }

    /// What lists of words know it by.
    pub fn key(&self) -> String {
        if self.quoted { "\"\"".to_owned() } else { self.text.to_lowercase().replace('’', "'") }
    }

    pub fn shape(&self) -> [bool; SHAPES] {
        let text = self.bare();
        let (upper, lower) = (text.contains(char::is_uppercase), text.contains(char::is_lowercase));
        let digits = text.contains(|c: char| c.is_ascii_digit());
        [
            text.starts_with(char::is_uppercase),
            upper && !lower,
            lower && text.chars().skip(1).any(char::is_uppercase),
            digits,
            digits && !upper && !lower,
            text.contains('@'),
            text.contains("://"),
            self.is_opaque(),
            self.is_mark(),
            self.quoted,
            self.glued,
            self.starts_line,
        ]
    }
}

/// A quotation is one word, so that nothing in it can be taken for an order.
pub fn split(text: &str) -> Vec<Word<'_>> {
    let mut words: Vec<Word> = Vec::new();
    let mut at = 0;
    while let Some(gap) = text[at..].find(|c| !is_space(c)) {
        let (start, rest) = (at + gap, &text[at + gap..]);
        let glued = !words.is_empty() && gap == 0;
        let may_quote = !glued || words.last().is_some_and(Word::is_mark);
        let quotation = if may_quote { quotation_length(rest) } else { None };
        let length = quotation
            .or_else(|| address_length(rest))
            .or_else(|| path_length(rest).filter(|_| !glued))
            .unwrap_or_else(|| word_length(rest));
        let starts_line = words.is_empty() || text[at..start].contains('\n');
        words.push(Word { start, text: &rest[..length], quoted: quotation.is_some(), glued, starts_line });
        at = start + length;
    }
    words
}

/// BERT's greedy matching, without case or accents. A piece that goes on from a letter or digit starts with ##.
fn word_pieces(text: &str, is_known: impl Fn(&str) -> bool) -> Vec<String> {
    let plain: String = text.nfd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).collect();
    let plain = plain.to_lowercase().replace('’', "'");
    let is_joined = |c: char| c.is_ascii_alphanumeric();
    let (mut pieces, mut at) = (Vec::new(), 0);
    while let Some(gap) = plain[at..].find(|c| !is_space(c)) {
        let (before, rest) = plain.split_at(at + gap);
        let run = rest.find(|c| !is_joined(c)).unwrap_or(rest.len());
        let prefix = if run > 0 && before.ends_with(is_joined) { "##" } else { "" };
        let shortest = rest.ceil_char_boundary(1);
        let mut choices =
            (shortest..=run.max(shortest)).rev().map(|end| (end, format!("{prefix}{}", &rest[..end])));
        let (end, piece) =
            choices.find(|(_, piece)| is_known(piece)).unwrap_or((shortest, UNKNOWN.to_owned()));
        pieces.push(piece);
        at += gap + end;
    }
    pieces
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character < ' '
}

fn is_letter(character: char) -> bool {
    !is_space(character) && !MARKS.contains(character)
}

fn quotation_length(text: &str) -> Option<usize> {
    let closers = match text.chars().next()? {
        '"' | '“' => "\"”",
        '„' => "“”",
        '\'' | '‘' => "'’",
        '«' => "»",
        '`' => "`",
        _ => return None,
    };
    let ends = text.char_indices().skip(1).filter(|(_, c)| closers.contains(*c));
    ends.map(|(at, closer)| at + closer.len_utf8()).find(|&end| !text[end..].starts_with(is_letter))
}

fn address_length(text: &str) -> Option<usize> {
    let scheme = text.find(|c: char| !c.is_ascii_alphabetic()).filter(|&length| length > 0)?;
    Some(scheme + "://".len() + unbroken_length(text[scheme..].strip_prefix("://")?)?)
}

fn path_length(text: &str) -> Option<usize> {
    let root = ["/", "~/", "./"].into_iter().find(|root| text.starts_with(root))?;
    Some(root.len() + unbroken_length(&text[root.len()..])?)
}

/// Up to the next space, less the sentence's own punctuation.
fn unbroken_length(text: &str) -> Option<usize> {
    let run = text.split(|c| is_space(c) || "\"”<>".contains(c)).next()?;
    Some(run.trim_end_matches(|c| ".,;:!?)'’`".contains(c)).len()).filter(|length| *length > 0)
}

fn word_length(text: &str) -> usize {
    let digit = |c: char| c.is_ascii_digit();
    let ends_word = |&(at, character): &(usize, char)| {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let continues = match character {
            '.' => after.starts_with(is_letter),
            ':' | '/' | ',' => before.ends_with(digit) && after.starts_with(digit),
            _ => is_letter(character),
        };
        !(text.starts_with(is_letter) && continues)
    };
    text.char_indices().skip(1).find(ends_word).map_or(text.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn words_are_those_that_training_saw() {
        let mut fixture = include_str!("../../models/train/tagger/words.jsonl").lines();
        let vocabulary: Vec<String> = serde_json::from_str(fixture.next().unwrap()).unwrap();
        let described = |word: &Word| {
            let pieces = word.pieces(|piece| vocabulary.iter().any(|known| known == piece));
            let shape = word.shape().iter().map(|&is| if is { '1' } else { '0' }).collect();
            [word.text.to_owned(), pieces.join(" "), word.key(), shape]
        };
        for line in fixture {
            let (text, expected): (String, Vec<[String; 4]>) = serde_json::from_str(line).unwrap();
            assert_eq!(split(&text).iter().map(described).collect::<Vec<_>>(), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn words_cover_all_but_the_spaces(text in "([a1é .,:/'\"“”\n]|://|\\PC){0,30}") {
            let mut at = 0;
            for word in split(&text) {
                prop_assert!(text[at..word.start].chars().all(is_space));
                prop_assert_eq!(&text[word.inside()], word.bare());
                at = word.end();
            }
            prop_assert!(text[at..].chars().all(is_space));
        }
    }
}
