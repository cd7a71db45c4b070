//! From a structured step to intents.

use std::time::Duration;

use super::template::Names;
use super::yaml::{Node, Shape};
use crate::domain::{Branch, Direction, Error, Intent, Modifier, Result, Side, Target, Value, Verb};

pub const LONGEST_WAIT_SECONDS: f64 = 86_400.0;

pub const SIDES: [(&str, Side); 4] =
    [("top", Side::Top), ("bottom", Side::Bottom), ("left", Side::Left), ("right", Side::Right)];
pub const DIRECTIONS: [(&str, Direction); 4] = [
    ("up", Direction::Up),
    ("down", Direction::Down),
    ("left", Direction::Left),
    ("right", Direction::Right),
];

/// The verbs that have no keys of their own.
pub const PLAIN_VERBS: [(&str, Verb); 22] = [
    ("click", Verb::Click),
    ("double_click", Verb::DoubleClick),
    ("right_click", Verb::RightClick),
    ("hover", Verb::Hover),
    ("search", Verb::Search),
    ("find", Verb::Find),
    ("open", Verb::Open),
    ("set", Verb::Set),
    ("type", Verb::Type),
    ("tick", Verb::Check),
    ("untick", Verb::Uncheck),
    ("submit", Verb::Submit),
    ("confirm", Verb::Confirm),
    ("dismiss", Verb::Dismiss),
    ("note", Verb::Note),
    ("back", Verb::Back),
    ("switch_tab", Verb::SwitchTab),
    ("close_tab", Verb::CloseTab),
    ("if", Verb::Branch(Branch::If)),
    ("unless", Verb::Branch(Branch::Unless)),
    ("else", Verb::Branch(Branch::Else)),
    ("end", Verb::Branch(Branch::End)),
];
pub const OTHER_VERBS: [&str; 8] = ["goal", "fill", "read", "press", "scroll", "drag", "visit", "wait"];

/// The key that `verb: TEXT` is short for.
pub fn main_key(verb: &str) -> Option<&'static str> {
    Some(match verb {
        "set" | "drag" | "wait" => return None,
        "search" | "type" => "value",
        "find" | "open" => "record",
        "press" => "key",
        "scroll" => "direction",
        "visit" => "url",
        _ => "name",
    })
}

pub fn plain_verb(word: &str) -> Option<Verb> {
    PLAIN_VERBS.into_iter().find(|(name, _)| *name == word).map(|(_, verb)| verb)
}

pub fn stands_alone(verb: &str) -> bool {
    matches!(verb, "submit" | "confirm" | "dismiss" | "back" | "close_tab" | "else" | "end")
}

pub fn intents(step: &Node, names: &Names) -> Result<Vec<Intent>> {
    let Ok([(key, arguments)]) = step.entries() else {
        let mend =
            "Start each step with `- `, and put its options in braces: `- click: { name: OK, nth: 2 }`";
        return Err(step.error("A step is plain words or one verb", mend));
    };
    let verbs: Vec<&str> = PLAIN_VERBS.iter().map(|(name, _)| *name).chain(OTHER_VERBS).collect();
    let intents = match &*key.keyword()? {
        "fill" => arguments.entries()?.iter().map(|(label, given)| filling(label, given, names)).collect(),
        verb if verbs.contains(&verb) => {
            arguments.items().iter().map(|one| intent(verb, one, names)).collect()
        }
        _ => Err(key.unknown_key(&verbs)),
    };
    let mut intents: Vec<Intent> = intents?;
    if intents.is_empty() {
        return Err(key.error("This step does nothing", "Say what it applies to"));
    }
    intents.iter_mut().for_each(|intent| intent.said = super::write_step::line(intent));
    Ok(intents)
}

fn filling(label: &Node, given: &Node, names: &Names) -> Result<Intent> {
    let target = Target::named(names.words(label)?);
    Ok(Intent { value: Some(value(given, names)?), ..Intent::new(Verb::Set, target) })
}

fn intent(word: &str, argument: &Node, names: &Names) -> Result<Intent> {
    if matches!(argument.shape, Shape::Empty) && !stands_alone(word) {
        return Err(argument.error(format!("`{word}` has nothing after it"), "Say what it applies to"));
    }
    let mut keys = Keys::new(argument, main_key(word), names)?;
    let verb = verb(word, &mut keys)?;
    let target = target(&mut keys, if verb == Verb::WaitToSee { "see" } else { "name" })?;
    let value = keys.take("value").map(|given| value(given, names)).transpose()?;
    let optional = keys.flag("optional")?;
    let holding = keys.take("holding").map(|held| modifiers(held, names)).transpose()?.unwrap_or_default();
    keys.refuse_the_rest()?;
    Ok(Intent { value, holding, optional, ..Intent::new(verb, target) })
}

fn modifiers(node: &Node, names: &Names) -> Result<Vec<Modifier>> {
    let written = names.plain(node)?;
    let held: Option<_> =
        written.to_lowercase().split('+').map(|name| Modifier::named(name.trim())).collect();
    held.ok_or_else(|| {
        node.error(format!("`{written}` cannot be held"), "Write Ctrl, Shift, Alt or Meta, or several with +")
    })
}

fn verb(word: &str, keys: &mut Keys) -> Result<Verb> {
    if let Some(verb) = plain_verb(word) {
        return Ok(verb);
    }
    let names = keys.names;
    Ok(match word {
        "read" => Verb::Read { field: keys.words("as")? },
        "visit" => Verb::Visit { url: names.address(keys.require("url")?)? },
        "press" => {
            let key = keys.require("key")?;
            let chord = names.plain(key)?.parse();
            Verb::Press(chord.map_err(|error: Error| key.error(error.problem(), error.mend()))?)
        }
        "scroll" => {
            let direction = choice(keys.require("direction")?, &DIRECTIONS, names)?;
            Verb::Scroll { direction, to_end: keys.flag("to_end")? }
        }
        "drag" => {
            let mut keys = Keys::new(keys.require("onto")?, Some("name"), names)?;
            let onto = Box::new(target(&mut keys, "name")?);
            keys.refuse_the_rest()?;
            Verb::Drag { onto }
        }
        _ => match (keys.words("url")?, keys.take("seconds")) {
            (None, None) => Verb::WaitToSee,
            (Some(url), None) => Verb::WaitForUrl(url),
            (None, Some(seconds)) => Verb::Pause(duration(seconds, names)?),
            (Some(_), Some(both)) => return Err(both.error("This waits for two things", "Write two steps")),
        },
    })
}

fn target(keys: &mut Keys, name_key: &'static str) -> Result<Target> {
    let names = keys.names;
    Ok(Target {
        name: keys.words(name_key)?,
        quoted: keys.flag("exact")?,
        noun: keys.words("kind")?,
        record: keys.words("record")?,
        place: keys.words("in")?,
        ordinal: keys.take("nth").map(|nth| ordinal(nth, names)).transpose()?,
        side: keys.take("side").map(|side| choice(side, &SIDES, names)).transpose()?,
        every: keys.flag("every")?,
    })
}

fn value(node: &Node, names: &Names) -> Result<Value> {
    if !matches!(node.shape, Shape::Map(_)) {
        return names.typed(node).map(Value::Given);
    }
    let mut keys = Keys::new(node, None, names)?;
    let noted = keys.take("noted").map(|words| names.plain(words)).transpose()?;
    let (like, any) = (keys.words("like")?, keys.flag("any")?);
    let (starts, ends, holds) = (keys.words("starts")?, keys.words("ends")?, keys.words("holds")?);
    keys.refuse_the_rest()?;
    match (noted, like, any || starts.is_some() || ends.is_some() || holds.is_some()) {
        (Some(words), None, false) => Ok(Value::Noted(words)),
        (None, Some(words), false) => Ok(Value::Like(words)),
        (None, None, true) => Ok(Value::Fitting { starts, ends, holds }),
        _ => Err(node
            .error("This is not one value", "Give text, `noted`, `like`, or `starts`, `ends` and `holds`")),
    }
}

fn ordinal(node: &Node, names: &Names) -> Result<i32> {
    let written = names.plain(node)?;
    let number = if written.eq_ignore_ascii_case("last") {
        Some(-1)
    } else {
        written.parse().ok().filter(|&number| number != 0)
    };
    number
        .ok_or_else(|| node.error(format!("`{written}` is not a position"), "Count from 1, or write `last`"))
}

fn duration(node: &Node, names: &Names) -> Result<Duration> {
    let written = names.plain(node)?;
    let seconds = written.parse().ok().filter(|&seconds| seconds <= LONGEST_WAIT_SECONDS);
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or_else(|| {
        let mend = format!("Write seconds from 0 to {LONGEST_WAIT_SECONDS}, such as 1.5");
        node.error(format!("`{written}` is not a time to wait"), mend)
    })
}

fn choice<T: Copy>(node: &Node, options: &[(&str, T)], names: &Names) -> Result<T> {
    let written = names.plain(node)?;
    let chosen = options.iter().find(|(name, _)| name.eq_ignore_ascii_case(&written));
    chosen.map(|(_, option)| *option).ok_or_else(|| {
        let known: Vec<&str> = options.iter().map(|(name, _)| *name).collect();
        node.error(format!("`{written}` is not an option here"), format!("Use one of {}", known.join(", ")))
    })
}

/// A step's keys. It remembers which were asked for, so that any other can be refused.
struct Keys<'a> {
    node: &'a Node,
    /// The key that the node stands for, where it is only text.
    short_for: Option<&'static str>,
    entries: &'a [(Node, Node)],
    asked: Vec<&'static str>,
    names: &'a Names<'a>,
}

impl<'a> Keys<'a> {
    fn new(node: &'a Node, main_key: Option<&'static str>, names: &'a Names<'a>) -> Result<Self> {
        let short_for = main_key.filter(|_| matches!(node.shape, Shape::Text(_)));
        let entries = if short_for.is_some() { &[] } else { node.options()? };
        if let [(key, Node { shape: Shape::Empty, .. })] = entries {
            let key = key.text()?;
            let mend = format!("Give it one, or write {{{key}}} with no spaces if it is a variable");
            return Err(node.error(format!("`{key}` has no value"), mend));
        }
        Ok(Self { node, short_for, entries, asked: Vec::new(), names })
    }

    fn take(&mut self, key: &'static str) -> Option<&'a Node> {
        self.asked.push(key);
        let entry = self.entries.iter().find(|(written, _)| written.is_keyword(key));
        entry.map(|(_, value)| value).or((self.short_for == Some(key)).then_some(self.node))
    }

    fn require(&mut self, key: &'static str) -> Result<&'a Node> {
        self.take(key).ok_or_else(|| self.node.error(format!("`{key}` is missing"), "Add it to the step"))
    }

    fn words(&mut self, key: &'static str) -> Result<Option<String>> {
        self.take(key).map(|node| self.names.words(node)).transpose()
    }

    fn flag(&mut self, key: &'static str) -> Result<bool> {
        let options = [("true", true), ("false", false), ("yes", true), ("no", false)];
        self.take(key).map_or(Ok(false), |node| choice(node, &options, self.names))
    }

    fn refuse_the_rest(self) -> Result<()> {
        let unknown =
            self.entries.iter().find(|(key, _)| !key.keyword().is_ok_and(|key| self.asked.contains(&&*key)));
        unknown.map_or(Ok(()), |(key, _)| Err(key.unknown_key(&self.asked)))
    }
}
