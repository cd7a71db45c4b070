//! An instruction as one string, in which variables and secrets cannot be read.

use std::collections::BTreeMap;
use std::ops::Range;

use super::words::OPAQUE;
use crate::domain::{Secrets, Text};
use crate::task::Span;

pub struct Source<'a> {
    text: &'a str,
    /// The stretches of the text that stand for something else: their ends and spans, by their starts.
    standing: BTreeMap<usize, (usize, Span)>,
}

/// The text that the tagger reads: each variable and secret is one character.
pub fn flatten(spans: &[Span]) -> String {
    spans.iter().map(flat).collect()
}

fn flat(span: &Span) -> &str {
    match span {
        Span::Words(words) => words,
        Span::Variable(_) | Span::Secret(_) => "\u{fffc}",
    }
}

impl<'a> Source<'a> {
    /// `text` is what [`flatten`] made of these spans.
    pub fn new(text: &'a str, spans: &[Span]) -> Self {
        let (mut standing, mut at) = (BTreeMap::new(), 0);
        for span in spans {
            if !matches!(span, Span::Words(_)) {
                standing.insert(at, (at + OPAQUE.len_utf8(), span.clone()));
            }
            at += flat(span).len();
        }
        Self { text, standing }
    }

    pub fn written(&self) -> &str {
        self.text
    }

    pub fn spans(&self, bytes: Range<usize>) -> Vec<Span> {
        let (mut spans, mut at) = (Vec::new(), bytes.start);
        let words = |from, to| (from < to).then(|| Span::Words(self.text[from..to].to_owned()));
        for (&start, (end, span)) in self.standing.range(..bytes.end) {
            if *end > bytes.start {
                spans.extend(words(at, start));
                spans.push(span.clone());
                at = *end;
            }
        }
        spans.extend(words(at, bytes.end));
        spans
    }

    pub fn text(&self, bytes: Range<usize>) -> Text {
        self.spans(bytes).into_iter().collect()
    }

    /// With variables by value and secrets by name.
    pub fn prose(&self, bytes: Range<usize>) -> String {
        self.text(bytes).to_string()
    }

    /// Turns these bytes into a secret, unless they hold one already. Gives the value that it hid.
    pub fn lift(&mut self, bytes: Range<usize>, secrets: &mut Secrets) -> Option<String> {
        let text = self.text(bytes.clone());
        let value = Some(text.to_string()).filter(|value| !value.is_empty() && !text.has_secret())?;
        self.standing.retain(|start, _| !bytes.contains(start));
        self.standing.insert(bytes.start, (bytes.end, Span::Secret(secrets.lift(&value))));
        Some(value)
    }

    /// The arrows that the user wrote in these bytes, as in "File > Save" or "File -> Save".
    pub fn arrows(&self, bytes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let (start, text) = (bytes.start, &self.text[bytes]);
        text.match_indices(['>', '→', '›'])
            .map(move |(at, head)| start + text[..at].trim_end_matches('-').len()..start + at + head.len())
    }

    /// Where `value` stands by itself, or as a variable.
    pub fn occurrences(&self, value: &str) -> Vec<Range<usize>> {
        let written = self.text.match_indices(value).map(|(at, _)| at..at + value.len()).filter(|found| {
            !self.text[..found.start].ends_with(char::is_alphanumeric)
                && !self.text[found.end..].starts_with(char::is_alphanumeric)
        });
        let variables = self.standing.iter().filter_map(|(start, (end, span))| {
            matches!(span, Span::Variable(held) if held == value).then_some(*start..*end)
        });
        written.chain(variables).collect()
    }
}
