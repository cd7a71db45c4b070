//! What must hold after a run: the `check` list, and the `validate` list that a collection asks.

use super::template::Names;
use super::yaml::{Node, Shape};
use crate::domain::{Result, Screen};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Check {
    See(String),
    Url(String),
    /// A shell command, as written. It gets the variables only through its environment.
    Run(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Validator {
    Check(Check),
    /// A JavaScript expression, as written. It gets the variables as `vars`.
    Page(String),
    /// The answer's fields and their values. A field of None is the whole answer.
    Answer(Vec<(Option<String>, String)>),
}

impl Check {
    pub fn read(check: &Node, names: &Names) -> Result<Self> {
        let mend = "Write `see: TEXT`, `url: TEXT` or `run: COMMAND`, each on a line that starts with `- `";
        let (key, value) = only_entry(check, mend)?;
        Self::of(key, value, names, mend)
    }

    fn of(key: &Node, value: &Node, names: &Names, mend: &str) -> Result<Self> {
        match &*key.keyword()? {
            "see" => names.words(value).map(Self::See),
            "url" => names.words(value).map(Self::Url),
            "run" => names.command(value).map(Self::Run),
            other => Err(key.error(format!("`{other}` is not a check"), mend)),
        }
    }

    /// Why the screen or its address does not pass. A command asks nothing of them.
    pub fn fault_on(&self, screen: &Screen, location: Option<&str>) -> Option<String> {
        let location = location.unwrap_or_default();
        match self {
            Self::See(text) if !screen.shows(text) => Some(format!("\"{text}\" is not on the screen")),
            Self::Url(part) if !location.contains(part) => {
                Some(format!("the address {location} does not hold \"{part}\""))
            }
            _ => None,
        }
    }
}

impl Validator {
    pub fn read(validator: &Node, names: &Names) -> Result<Self> {
        let mend = "Write `run: COMMAND`, `page: EXPRESSION`, `answer: TEXT`, `see: TEXT` or `url: TEXT`, each on a line that starts with `- `";
        let (key, value) = only_entry(validator, mend)?;
        match (&*key.keyword()?, &value.shape) {
            ("page", _) => Ok(Self::Page(value.text()?.to_owned())),
            ("answer", Shape::Map(fields)) if !fields.is_empty() => {
                let field =
                    |(name, value): &(Node, Node)| Ok((Some(name.text()?.into()), names.words(value)?));
                fields.iter().map(field).collect::<Result<_>>().map(Self::Answer)
            }
            ("answer", _) => Ok(Self::Answer(vec![(None, names.words(value)?)])),
            _ => Check::of(key, value, names, mend).map(Self::Check),
        }
    }
}

fn only_entry<'a>(check: &'a Node, mend: &str) -> Result<&'a (Node, Node)> {
    match &check.shape {
        Shape::Map(entries) if entries.len() == 1 => Ok(&entries[0]),
        Shape::Map(_) => Err(check.error("A check has exactly one key", mend)),
        _ => Err(check.error("This is not a check", mend)),
    }
}
