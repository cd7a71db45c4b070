//! YAML as a tree that knows its lines. Every scalar stays the text that was written: `007`, `1.50`, `no`.

use std::collections::HashSet;
use std::fmt::Display;
use std::sync::Arc;

use serde_json::Value as Json;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, StrInput};

use super::as_typed;
use crate::domain::{Error, Result};

const DEEPEST_NESTING: usize = 12;
const QUOTE_IT: &str = "put text in double quotes if it holds `: `, ` #` or brackets";

#[derive(Debug, Clone)]
pub struct Node {
    pub shape: Shape,
    /// None for text that came from no file.
    place: Option<Place>,
}

#[derive(Debug, Clone)]
pub enum Shape {
    Empty,
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

#[derive(Debug, Clone)]
struct Place {
    file: Arc<str>,
    line: usize,
}

impl Place {
    fn error(&self, problem: impl Display, mend: impl Display) -> Error {
        Error::new(format!("{}, line {}: {problem}", self.file, self.line), mend)
    }
}

impl Node {
    pub fn given(text: String) -> Self {
        Self { shape: Shape::Text(text), place: None }
    }

    /// Other text at the same place.
    pub fn with_text(&self, text: String) -> Self {
        Self { shape: Shape::Text(text), ..self.clone() }
    }

    pub fn of_json(json: &Json) -> Self {
        let shape = match json {
            Json::Null => Shape::Empty,
            Json::String(text) => Shape::Text(text.clone()),
            Json::Array(items) => Shape::List(items.iter().map(Self::of_json).collect()),
            Json::Object(keys) => Shape::Map(
                keys.iter().map(|(key, value)| (Self::given(key.clone()), Self::of_json(value))).collect(),
            ),
            scalar => Shape::Text(scalar.to_string()),
        };
        Self { shape, place: None }
    }

    /// A map becomes a list of pairs, which keeps its order.
    pub fn to_json(&self) -> Json {
        match &self.shape {
            Shape::Empty => Json::Null,
            Shape::Text(text) => text.as_str().into(),
            Shape::List(items) => items.iter().map(Self::to_json).collect(),
            Shape::Map(entries) => {
                entries.iter().map(|(key, value)| vec![key.to_json(), value.to_json()]).collect()
            }
        }
    }

    pub fn error(&self, problem: impl Display, mend: impl Display) -> Error {
        match &self.place {
            Some(place) => place.error(problem, mend),
            None => Error::new(problem, mend),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &self.shape {
            Shape::Text(text) => Ok(text),
            Shape::Empty => Err(self.error("A value is missing", "Write one, or \"\" for empty text")),
            _ => Err(self.error("Text is expected here", format!("Write one value, and {QUOTE_IT}"))),
        }
    }

    /// A word of the format's own, in which letter case does not matter, and a space or a hyphen may stand for `_`.
    pub fn keyword(&self) -> Result<String> {
        Ok(self.text()?.to_lowercase().replace([' ', '-'], "_"))
    }

    pub fn is_keyword(&self, word: &str) -> bool {
        self.keyword().is_ok_and(|written| written == word)
    }

    /// Entries whose keys are keywords, so that none may stand twice in two spellings.
    pub fn options(&self) -> Result<&[(Node, Node)]> {
        let (entries, mut seen) = (self.entries()?, HashSet::new());
        match entries.iter().find(|(key, _)| !seen.insert(key.keyword().unwrap_or_default())) {
            Some((key, _)) => Err(key.error(format!("`{}` is given twice", key.text()?), "Give it once")),
            None => Ok(entries),
        }
    }

    pub fn entries(&self) -> Result<&[(Node, Node)]> {
        match &self.shape {
            Shape::Map(entries) => Ok(entries),
            Shape::Empty => Ok(&[]),
            _ => Err(self.error("Names with values are expected here", "Write `{ name: value }`")),
        }
    }

    /// The items of a list. Anything else is a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.shape {
            Shape::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The error for a key that is none of `known`.
    pub fn unknown_key(&self, known: &[&str]) -> Error {
        let key = self.text().unwrap_or_default();
        let distance = |known: &str| strsim::damerau_levenshtein(known, &key.to_lowercase());
        let nearest = known.iter().filter(|_| key.len() < 20).min_by_key(|known| distance(known));
        let mend = match nearest.filter(|nearest| distance(nearest) <= nearest.len().div_ceil(4)) {
            Some(nearest) => format!("Write `{nearest}` if you meant that"),
            None => format!("Use one of {}, or {QUOTE_IT}", known.join(", ")),
        };
        // A whole sentence before a colon may hold a password.
        let first_word = key.split_once(' ').map_or(key.to_owned(), |(first, _)| format!("{first} …"));
        self.error(format!("`{first_word}` is not a key here"), mend)
    }
}

pub fn parse(text: &str, file: &str) -> Result<Node> {
    let text = &as_typed::masked(text);
    let mut reader =
        Reader { text, events: Parser::new_from_str(text), place: Place { file: file.into(), line: 1 } };
    let Some(root) = reader.node(0)? else {
        return Ok(Node { shape: Shape::Empty, place: Some(reader.place) });
    };
    match reader.node(0)? {
        Some(second) if !matches!(second.shape, Shape::Empty) => {
            Err(second.error("A second document starts", "Keep one task in a file"))
        }
        _ => Ok(root),
    }
}

struct Reader<'a> {
    text: &'a str,
    events: Parser<'a, StrInput<'a>>,
    /// Of the last event.
    place: Place,
}

impl Reader<'_> {
    /// None at the end of the enclosing list, map or file.
    fn node(&mut self, depth: usize) -> Result<Option<Node>> {
        if depth > DEEPEST_NESTING {
            return Err(self.place.error("This is nested too deeply", "Keep the steps in one flat list"));
        }
        while let Some(event) = self.events.next() {
            let (event, span) = event.map_err(|error| {
                self.place.line = error.marker().line();
                // The parser may blame the line before.
                let mut lines = (1..).zip(self.text.lines()).skip(self.place.line.saturating_sub(1));
                let tabbed = lines.find(|(_, line)| line.trim_start_matches([' ', '-']).starts_with('\t'));
                if let Some((number, _)) = tabbed.filter(|_| error.info().contains("tab")) {
                    self.place.line = number;
                    return self.place.error("This line is indented with a tab", "Indent with spaces");
                }
                let mend = format!("Check the brackets and the indentation, and {QUOTE_IT}");
                self.place.error(format!("This is not YAML ({})", error.info()), mend)
            })?;
            let before = self.place.clone();
            self.place.line = span.start.line();
            let mut place = self.place.clone();
            if event.is_alias() || event.anchor_id().is_some() || event.tag().is_some() {
                let mend = "Use `vars` to repeat a value, and quote text that starts with `&`, `*` or `!`";
                return Err(place.error("Anchors, aliases and tags are not read", mend));
            }
            let shape = match event {
                Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. }
                    if matches!(&*value, "" | "~" | "null") =>
                {
                    // The parser puts what is left out where the next thing starts.
                    place = before;
                    Shape::Empty
                }
                Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. } => {
                    Shape::Text(as_typed::unmasked(as_typed::unquoted(&value)))
                }
                Event::Scalar { value, .. } => Shape::Text(as_typed::unmasked(&value)),
                Event::SequenceStart { .. } => Shape::List(self.children(depth)?),
                Event::MappingStart { .. } => Shape::Map(paired(self.children(depth)?)?),
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                _ => continue,
            };
            return Ok(Some(Node { shape, place: Some(place) }));
        }
        Ok(None)
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Node>> {
        std::iter::from_fn(|| self.node(depth + 1).transpose()).collect()
    }
}

fn paired(nodes: Vec<Node>) -> Result<Vec<(Node, Node)>> {
    let (mut nodes, mut entries, mut seen) = (nodes.into_iter(), Vec::new(), HashSet::new());
    while let (Some(key), Some(value)) = (nodes.next(), nodes.next()) {
        if !seen.insert(key.text()?.to_owned()) {
            return Err(key.error(
                format!("`{}` is given twice", key.text()?),
                "Start each step with `- `, and give a key once",
            ));
        }
        entries.push((key, value));
    }
    Ok(entries)
}
