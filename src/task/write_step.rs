//! From intents back to the structured steps that a task file would hold.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::read_step::{DIRECTIONS, PLAIN_VERBS, SIDES, main_key, stands_alone};
use super::template::written;
use crate::domain::{Intent, Piece, Plan, Target, Text, Value, Verb};

/// YAML limits the length of a key, so a longer label goes into a `set` step.
const LONGEST_LABEL_BYTES: usize = 100;

/// Like JSON, but its keys keep the order in which they read best.
enum Form {
    Scalar(Json),
    Map(Vec<(String, Form)>),
}

type Keys = Vec<(&'static str, Option<Form>)>;

/// One structured step for each intent.
pub fn to_steps(intents: &[Intent]) -> Json {
    intents.iter().map(|intent| Form::Map(vec![step(intent)]).into_json()).collect()
}

/// A `do:` list to paste into a task file. What is no step follows as comments.
pub fn to_yaml(plan: &Plan) -> String {
    let mut lines = vec![if plan.intents.is_empty() { "do: []" } else { "do:" }.to_owned()];
    lines.extend(plan.intents.iter().map(|intent| format!("  - {}", line(intent))));
    let pieces = plan.intents.iter().filter_map(Intent::given).flat_map(|text| &text.0);
    let secrets: BTreeSet<_> = pieces
        .filter_map(|piece| match piece {
            Piece::Secret(name) => Some(name),
            Piece::Plain(_) => None,
        })
        .collect();
    lines.extend(secrets.iter().map(|name| format!("# needs `secrets: {{ {name}: ENV_VAR }}`")));
    let clauses =
        [("constraint", &plan.constraints), ("background", &plan.background), ("unclear", &plan.unclear)];
    for (sort, clauses) in clauses {
        lines.extend(
            clauses.iter().map(|clause| format!("# {sort}: {}", clause.replace(is_unprintable, " "))),
        );
    }
    lines.join("\n") + "\n"
}

/// The step on one line: `click: { name: Edit, record: Ada }`.
pub fn line(intent: &Intent) -> String {
    let (verb, argument) = step(intent);
    format!("{verb}: {}", argument.into_yaml()).trim_end().to_owned()
}

fn step(intent: &Intent) -> (String, Form) {
    if intent.verb == Verb::Goal {
        return ("goal".to_owned(), Form::Scalar(intent.said.as_str().into()));
    }
    let (verb, own_keys) = verb(&intent.verb);
    let name_key = if intent.verb == Verb::WaitToSee { "see" } else { "name" };
    let held: Vec<String> = intent.holding.iter().map(|modifier| format!("{modifier:?}")).collect();
    let last_keys = [
        ("value", intent.value.as_ref().map(value)),
        ("holding", (!held.is_empty()).then(|| text(&held.join("+")))),
        ("optional", flag(intent.optional)),
    ];
    let mut keys = given(target(&intent.target, name_key).into_iter().chain(own_keys).chain(last_keys));
    let only_label_and_value = keys.iter().map(|(key, _)| key).eq(["name", "value"]);
    let label = intent.target.name.as_ref().filter(|label| label.len() <= LONGEST_LABEL_BYTES);
    let (verb, argument) = match label {
        Some(label) if verb == "set" && only_label_and_value => {
            ("fill", Form::Map(vec![(written(&Text::plain(label)), keys.remove(1).1)]))
        }
        _ if keys.is_empty() && stands_alone(verb) => (verb, Form::Scalar(Json::Null)),
        _ => (verb, shortest(keys, main_key(verb))),
    };
    (verb.to_owned(), argument)
}

fn verb(verb: &Verb) -> (&'static str, Keys) {
    match verb {
        Verb::Read { field } => ("read", vec![("as", field.as_deref().map(text))]),
        Verb::Press(chord) => ("press", vec![("key", Some(text(&chord.to_string())))]),
        Verb::Scroll { direction, to_end } => (
            "scroll",
            vec![("direction", name_of(direction, &DIRECTIONS).map(text)), ("to_end", flag(*to_end))],
        ),
        Verb::Drag { onto } => {
            ("drag", vec![("onto", Some(shortest(given(target(onto, "name")), Some("name"))))])
        }
        Verb::Visit { url } => ("visit", vec![("url", Some(text(url)))]),
        Verb::Pause(time) => ("wait", vec![("seconds", Some(Form::Scalar(json!(time.as_secs_f64()))))]),
        Verb::WaitForUrl(url) => ("wait", vec![("url", Some(text(url)))]),
        Verb::WaitToSee => ("wait", Vec::new()),
        plain => (name_of(plain, &PLAIN_VERBS).expect("every other verb is listed as plain"), Vec::new()),
    }
}

fn target(target: &Target, name_key: &'static str) -> Keys {
    let nth = |nth: i32| if nth == -1 { text("last") } else { Form::Scalar(nth.into()) };
    vec![
        (name_key, target.name.as_deref().map(text)),
        ("exact", flag(target.quoted)),
        ("kind", target.noun.as_deref().map(text)),
        ("record", target.record.as_deref().map(text)),
        ("in", target.place.as_deref().map(text)),
        ("nth", target.ordinal.map(nth)),
        ("side", target.side.and_then(|side| name_of(&side, &SIDES)).map(text)),
        ("every", flag(target.every)),
    ]
}

fn value(value: &Value) -> Form {
    Form::Map(match value {
        Value::Given(typed) => return Form::Scalar(written(typed).into()),
        Value::Noted(words) => given([("noted", Some(text(words)))]),
        Value::Like(words) => given([("like", Some(text(words)))]),
        Value::Fitting { starts: None, ends: None, holds: None } => given([("any", flag(true))]),
        Value::Fitting { starts, ends, holds } => {
            let parts = [("starts", starts), ("ends", ends), ("holds", holds)];
            given(parts.map(|(key, part)| (key, part.as_deref().map(text))))
        }
    })
}

fn given(keys: impl IntoIterator<Item = (&'static str, Option<Form>)>) -> Vec<(String, Form)> {
    keys.into_iter().filter_map(|(key, form)| Some((key.to_owned(), form?))).collect()
}

fn shortest(mut keys: Vec<(String, Form)>, main_key: Option<&str>) -> Form {
    match &keys[..] {
        [(key, Form::Scalar(_))] if Some(key.as_str()) == main_key => keys.remove(0).1,
        _ => Form::Map(keys),
    }
}

fn name_of<T: PartialEq>(wanted: &T, names: &[(&'static str, T)]) -> Option<&'static str> {
    names.iter().find(|(_, each)| each == wanted).map(|(name, _)| *name)
}

fn text(plain: &str) -> Form {
    Form::Scalar(written(&Text::plain(plain)).into())
}

fn flag(set: bool) -> Option<Form> {
    set.then_some(Form::Scalar(true.into()))
}

impl Form {
    fn into_json(self) -> Json {
        match self {
            Self::Scalar(scalar) => scalar,
            Self::Map(keys) => keys.into_iter().map(|(key, form)| (key, form.into_json())).collect(),
        }
    }

    fn into_yaml(self) -> String {
        match self {
            Self::Scalar(Json::Null) => String::new(),
            Self::Scalar(Json::String(text)) => scalar(&text),
            Self::Scalar(other) => other.to_string(),
            Self::Map(keys) if keys.is_empty() => "{}".to_owned(),
            Self::Map(keys) => {
                let pairs =
                    keys.into_iter().map(|(key, form)| format!("{}: {}", scalar(&key), form.into_yaml()));
                format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// Bare where that is safe, and else in double quotes.
pub fn scalar(text: &str) -> String {
    let harmless = |c: char| c.is_alphanumeric() || " _.@/'+-()".contains(c);
    let well_bounded = text.starts_with(char::is_alphanumeric) && !text.ends_with([' ', '-']);
    if well_bounded && text.chars().all(harmless) && text != "null" {
        return text.to_owned();
    }
    let escaped = |c: char| if is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    Json::from(text).to_string().chars().map(escaped).collect()
}

pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
