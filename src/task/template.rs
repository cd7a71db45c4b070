//! Fills `{name}` in. A value is never read as a template in its turn.

use std::cell::Cell;
use std::collections::BTreeMap;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::LARGEST_TASK_BYTES;
use super::yaml::Node;
use crate::domain::{Error, Piece, Result, Text};

/// A stretch of a step in plain words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Span {
    Words(String),
    /// A variable's value, which is data and never an instruction.
    Variable(String),
    /// A secret's name.
    Secret(String),
}

/// Words and values that follow each other become one piece.
impl FromIterator<Span> for Text {
    fn from_iter<Spans: IntoIterator<Item = Span>>(spans: Spans) -> Self {
        let mut pieces = Vec::new();
        for span in spans {
            match (span, pieces.last_mut()) {
                (Span::Secret(name), _) => pieces.push(Piece::Secret(name)),
                (Span::Words(more) | Span::Variable(more), Some(Piece::Plain(text))) => text.push_str(&more),
                (Span::Words(text) | Span::Variable(text), _) => pieces.push(Piece::Plain(text)),
            }
        }
        if pieces.is_empty() { Self::plain("") } else { Self(pieces) }
    }
}

/// A task's variables and secrets.
pub struct Names<'a> {
    vars: &'a BTreeMap<String, String>,
    secrets: &'a BTreeMap<String, String>,
    /// The text given out so far. A long value used often must not fill the memory.
    filled_bytes: Cell<usize>,
}

impl<'a> Names<'a> {
    pub fn new(vars: &'a BTreeMap<String, String>, secrets: &'a BTreeMap<String, String>) -> Result<Self> {
        vars.keys().chain(secrets.keys()).try_for_each(|name| check_name(&Node::given(name.clone())))?;
        match vars.keys().find(|name| secrets.contains_key(*name)) {
            Some(name) => {
                Err(Error::new(format!("`{name}` is both a variable and a secret"), "Keep one of them"))
            }
            None => Ok(Self { vars, secrets, filled_bytes: Cell::new(0) }),
        }
    }

    pub fn spans(&self, node: &Node) -> Result<Vec<Span>> {
        let (mut spans, mut rest, mut open_escapes) = (Vec::new(), node.text()?, 0);
        self.spend(rest.len(), node)?;
        while let Some(next) = rest.chars().next() {
            if let Some(name) = reference(rest) {
                spans.push(self.look_up(name, node)?);
                rest = &rest[name.len() + 2..];
                continue;
            }
            // `}}` only closes a `{{`, so that nested JSON can be written as it is.
            let doubled = rest.starts_with("{{") || (open_escapes > 0 && rest.starts_with("}}"));
            if doubled {
                open_escapes += if next == '{' { 1 } else { -1 };
            }
            match spans.last_mut() {
                Some(Span::Words(words)) => words.push(next),
                _ => spans.push(Span::Words(next.into())),
            }
            rest = &rest[if doubled { 2 } else { next.len_utf8() }..];
        }
        Ok(spans)
    }

    /// A value to type, which alone may hold secrets.
    pub fn typed(&self, node: &Node) -> Result<Text> {
        Ok(self.spans(node)?.into_iter().collect())
    }

    pub fn plain(&self, node: &Node) -> Result<String> {
        self.join(node, |_, value| value)
    }

    /// Text to look for. Blank text would match anything.
    pub fn words(&self, node: &Node) -> Result<String> {
        let words = self.plain(node)?;
        if words.trim().is_empty() {
            return Err(node.error("This text is blank", "Write some, or give its variable a value"));
        }
        Ok(words)
    }

    /// An address. In its query, a variable is encoded so that it stays one value.
    pub fn address(&self, node: &Node) -> Result<String> {
        self.join(node, |before, value| match before.contains('?') {
            true => utf8_percent_encode(&value, NON_ALPHANUMERIC).to_string(),
            false => value,
        })
    }

    /// A command stays as written, so that no value can become a part of it.
    pub fn command(&self, node: &Node) -> Result<String> {
        let command = node.text()?;
        if command.trim().is_empty() {
            return Err(node.error("The command is blank", "Write one"));
        }
        let braces = command.match_indices('{').filter(|(at, _)| !command[..*at].ends_with('$'));
        for name in braces.filter_map(|(at, _)| reference(&command[at..])) {
            if self.secrets.contains_key(name) {
                return Err(not_typed(name, node));
            }
            if self.vars.contains_key(name) {
                let problem = format!("`{{{name}}}` is not filled into a command");
                return Err(
                    node.error(problem, format!("Write \"${name}\": variables are in its environment"))
                );
            }
        }
        Ok(command.to_owned())
    }

    fn join(&self, node: &Node, spell: impl Fn(&str, String) -> String) -> Result<String> {
        self.spans(node)?.into_iter().try_fold(String::new(), |before, span| {
            let more = match span {
                Span::Words(words) => words,
                Span::Variable(value) => spell(&before, value),
                Span::Secret(name) => return Err(not_typed(&name, node)),
            };
            Ok(before + &more)
        })
    }

    fn look_up(&self, name: &str, node: &Node) -> Result<Span> {
        if self.secrets.contains_key(name) {
            return Ok(Span::Secret(name.to_owned()));
        }
        let value = self.vars.get(name).ok_or_else(|| {
            let mend = format!(
                "Pass --var {name}=VALUE or --secret {name}=ENV_VAR, or write {{{{{name}}}}} for the braces themselves"
            );
            node.error(format!("The variable `{name}` is not set"), mend)
        })?;
        self.spend(value.len(), node)?;
        Ok(Span::Variable(value.clone()))
    }

    fn spend(&self, bytes: usize, node: &Node) -> Result<()> {
        self.filled_bytes.update(|filled| filled + bytes);
        if self.filled_bytes.get() > LARGEST_TASK_BYTES {
            let problem = format!("With its variables, the task is over {} KiB", LARGEST_TASK_BYTES >> 10);
            return Err(node.error(problem, "Split it into several tasks"));
        }
        Ok(())
    }
}

/// The template that gives `text` back.
pub fn written(text: &Text) -> String {
    let (mut template, mut open_escapes) = (String::new(), 0);
    for piece in &text.0 {
        match piece {
            Piece::Secret(name) => template.extend(["{", name, "}"]),
            Piece::Plain(plain) => plain.chars().for_each(|next| {
                template.push(next);
                if next == '{' || (next == '}' && open_escapes > 0) {
                    open_escapes += if next == '{' { 1 } else { -1 };
                    template.push(next);
                }
            }),
        }
    }
    template
}

pub fn check_name(node: &Node) -> Result<()> {
    let name = node.text()?;
    if reference(&format!("{{{name}}}")) != Some(name) {
        let mend = "Use letters, digits, `_` and `-`, and start with a letter";
        return Err(node.error(format!("`{name}` cannot name a variable"), mend));
    }
    Ok(())
}

/// Each `{name}` in the text, and each `$name` that a command may read.
pub fn mentioned_in(text: &str) -> impl Iterator<Item = &str> {
    let in_braces = text
        .match_indices('{')
        .filter(|(at, _)| !text[..*at].ends_with('{'))
        .filter_map(|(at, _)| reference(&text[at..]));
    let after_a_dollar = text
        .split('$')
        .skip(1)
        .filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
    in_braces.chain(after_a_dollar.filter(|name| name.starts_with(char::is_lowercase)))
}

/// The name, where `text` starts with `{name}`.
fn reference(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('{')?;
    let (name, after) = inside.split_at(inside.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')?);
    (after.starts_with('}') && name.starts_with(|c: char| c.is_alphabetic() || c == '_')).then_some(name)
}

fn not_typed(name: &str, node: &Node) -> Error {
    let problem = format!("The secret `{name}` stands where it would not be typed");
    node.error(problem, "Use a secret only as a value in `fill`, `set` or `search`")
}
