//! A planner's reply, as data. Nothing in it is trusted yet.

use std::time::Duration;

use serde::{Deserialize, Deserializer};
use serde_json::{Value as Json, json};

use crate::domain::{Author, Direction, Intent, Point, Pointed, Secrets, Target, Value, Verb};
use crate::llm::{json_in, object_schema};
use crate::task;

const MOST_STEPS: usize = 60;
const LONGEST_NAME: usize = 300;
const VERBS: [&str; 21] = [
    "click",
    "double_click",
    "right_click",
    "hover",
    "fill",
    "type",
    "tick",
    "untick",
    "search",
    "open",
    "submit",
    "confirm",
    "dismiss",
    "press",
    "scroll",
    "drag",
    "visit",
    "back",
    "close_tab",
    "switch_tab",
    "wait",
];

#[derive(Deserialize)]
pub struct Written {
    #[serde(default, deserialize_with = "text")]
    pub thought: Option<String>,
    pub notes: Option<Vec<Note>>,
    pub drop: Option<Vec<String>>,
    #[serde(default, deserialize_with = "text")]
    pub fold: Option<String>,
    steps: Option<Vec<WrittenStep>>,
    pub then: Option<Next>,
    pub evidence: Option<Vec<String>>,
    #[serde(default, deserialize_with = "text")]
    pub answer: Option<String>,
}

#[derive(Deserialize)]
pub struct Note {
    pub name: String,
    #[serde(default, deserialize_with = "text")]
    pub value: Option<String>,
}

#[derive(Deserialize, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum Next {
    Look,
    Done,
    GiveUp,
    AskPerson,
}

#[derive(Deserialize)]
struct WrittenStep {
    #[serde(rename = "do")]
    verb: String,
    #[serde(default, deserialize_with = "text")]
    target: Option<String>,
    #[serde(default, deserialize_with = "text")]
    record: Option<String>,
    #[serde(default, deserialize_with = "text")]
    value: Option<String>,
    at: Option<Vec<f32>>,
}

/// Models write numbers bare where text is asked for.
fn text<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    match Json::deserialize(from)? {
        Json::Null => Ok(None),
        Json::String(text) => Ok(Some(text)),
        scalar @ (Json::Number(_) | Json::Bool(_)) => Ok(Some(scalar.to_string())),
        _ => Err(serde::de::Error::custom("text is expected in place of a list or an object")),
    }
}

/// In the subset that every provider's strict mode takes.
pub fn schema() -> Json {
    let or_null = |sort: Json| json!({ "anyOf": [sort, { "type": "null" }] });
    let list = |items: Json| json!({ "type": "array", "items": items });
    let text = json!({ "type": "string" });
    let step = object_schema(&[
        ("do", json!({ "type": "string", "enum": VERBS })),
        ("target", or_null(text.clone())),
        ("record", or_null(text.clone())),
        ("value", or_null(text.clone())),
        ("at", or_null(list(json!({ "type": "integer" })))),
    ]);
    object_schema(&[
        ("thought", text.clone()),
        ("notes", list(object_schema(&[("name", text.clone()), ("value", text.clone())]))),
        ("drop", list(text.clone())),
        ("fold", or_null(text.clone())),
        ("steps", list(step)),
        ("then", json!({ "type": "string", "enum": ["look", "done", "give_up", "ask_person"] })),
        ("evidence", list(text.clone())),
        ("answer", or_null(text)),
    ])
}

/// What is needed to turn written steps into intents.
pub struct Setting<'a> {
    pub secrets: &'a Secrets,
    /// The screenshot's size as the model saw it, and the screen's pixels for each of its own.
    pub size: (u32, u32),
    pub scale: f32,
    pub step: usize,
    pub may_point: bool,
}

impl Written {
    pub fn read(reply: &str) -> Result<Self, String> {
        let object = json_in(reply).ok_or("it holds no JSON object")?;
        serde_json::from_value(object).map_err(|why| format!("it does not have the form asked for: {why}"))
    }

    pub fn intents(&self, setting: &Setting) -> Result<Vec<Intent>, String> {
        let steps = self.steps.as_deref().unwrap_or_default();
        if steps.len() > MOST_STEPS {
            return Err(format!("it has more than {MOST_STEPS} steps"));
        }
        let numbered = |(number, step): (usize, &WrittenStep)| {
            step.intent(setting).map_err(|why| format!("its step {number} {why}"))
        };
        (1..).zip(steps).map(numbered).collect()
    }
}

impl WrittenStep {
    fn intent(&self, setting: &Setting) -> Result<Intent, String> {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let mut target =
            Target { name: given(&self.target), record: given(&self.record), ..Target::default() };
        if [&target.name, &target.record].into_iter().flatten().any(|name| name.len() > LONGEST_NAME) {
            return Err("has a target that is too long for a name".into());
        }
        // Where a verb takes one thing, models put it under either key.
        let sole = || given(&self.value).or(given(&self.target)).ok_or("has no value");
        let verb = match self.verb.as_str() {
            "fill" => Verb::Set,
            "press" => Verb::Press(sole()?.parse().map_err(|_| "names no key")?),
            "scroll" => scroll(&sole()?).ok_or("has no direction")?,
            "drag" => Verb::Drag { onto: Box::new(Target::named(given(&self.value).ok_or("has no value")?)) },
            "visit" => Verb::Visit { url: sole()? },
            "wait" if sole().is_err() => Verb::Pause(Duration::from_secs(1)),
            "wait" => Verb::WaitToSee,
            other => {
                task::plain_verb(other).filter(|_| VERBS.contains(&other)).ok_or("has an unknown `do`")?
            }
        };
        let mut value = None;
        match verb {
            Verb::Set | Verb::Type | Verb::Search => {
                value =
                    Some(Value::Given(setting.secrets.named_in(self.value.as_deref().ok_or("has no value")?)))
            }
            Verb::WaitToSee | Verb::SwitchTab => target = Target::named(sole()?),
            Verb::Press(_) | Verb::Visit { .. } | Verb::Scroll { .. } => target = Target::default(),
            Verb::Open => {
                let record = target.record.or(target.name).or(given(&self.value));
                target = Target { record, ..Target::default() }
            }
            _ => {}
        }
        let aims =
            matches!(verb, Verb::Click | Verb::DoubleClick | Verb::RightClick | Verb::Hover | Verb::Open)
                || matches!(verb, Verb::Set | Verb::Check | Verb::Uncheck | Verb::Drag { .. });
        if aims && target == Target::default() {
            return Err("does not name its target".into());
        }
        let optional = matches!(verb, Verb::Confirm | Verb::Dismiss);
        let intent = Intent {
            optional,
            value,
            author: Author::Model,
            pointed: self.pointed(setting),
            ..Intent::new(verb, target)
        };
        Ok(Intent { said: task::line(&intent), ..intent })
    }

    /// A point on the picture's edge or beyond is a placeholder or a mistake, and the words must do without it.
    fn pointed(&self, setting: &Setting) -> Option<Pointed> {
        let [x, y] = self.at.as_deref()?[..] else { return None };
        let within = |at: f32, side: u32| (2.0..side as f32).contains(&at);
        (within(x, setting.size.0) && within(y, setting.size.1)).then(|| Pointed {
            is_binding: false,
            at: Point::new(x * setting.scale, y * setting.scale),
            step: setting.step,
            last_resort: setting.may_point,
        })
    }
}

fn scroll(way: &str) -> Option<Verb> {
    let (direction, to_end) = match way.trim().to_lowercase().as_str() {
        "up" => (Direction::Up, false),
        "down" => (Direction::Down, false),
        "left" => (Direction::Left, false),
        "right" => (Direction::Right, false),
        "top" => (Direction::Up, true),
        "bottom" => (Direction::Down, true),
        _ => return None,
    };
    Some(Verb::Scroll { direction, to_end })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::domain::{Piece, Text};

    fn intents(steps: Json) -> Result<Vec<Intent>, String> {
        let mut secrets = Secrets::default();
        secrets.insert("pin", "4471");
        let setting = Setting { secrets: &secrets, size: (640, 400), scale: 2.0, step: 1, may_point: true };
        Written::read(&format!("Here you are:\n```json\n{}\n```", json!({ "steps": steps })))?
            .intents(&setting)
    }

    #[test]
    fn only_a_known_secret_s_name_is_more_than_text() {
        let typed = intents(json!([{ "do": "fill", "target": "Code", "value": "{pin}{HOME}" }])).unwrap();
        let pieces = vec![Piece::Secret("pin".into()), Piece::Plain("{HOME}".into())];
        assert_eq!(typed[0].value, Some(Value::Given(Text(pieces))));
    }

    #[test]
    fn a_step_that_lacks_a_part_is_refused_with_its_number() {
        for (step, why) in [
            (json!({ "do": "click", "at": [10, 10] }), "its step 2 does not name its target"),
            (json!({ "do": "fill", "target": "Town" }), "its step 2 has no value"),
            (json!({ "do": "goal", "target": "x" }), "its step 2 has an unknown `do`"),
            (json!({ "do": "press", "value": "Hyper+Q" }), "its step 2 names no key"),
        ] {
            assert_eq!(intents(json!([{ "do": "back" }, step])).unwrap_err(), why);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_point_is_scaled_and_is_never_on_the_edge_or_outside(
            verb in proptest::sample::select(&VERBS[..]),
            words in proptest::option::of("\\PC{0,12}"),
            at in proptest::collection::vec(prop_oneof![Just(0), -700..700], 0..4),
        ) {
            let step = json!([{ "do": verb, "target": words, "value": words, "at": at }]);
            for pointed in intents(step).into_iter().flatten().filter_map(|intent| intent.pointed) {
                prop_assert_eq!(pointed.at, Point::new(2.0 * at[0] as f32, 2.0 * at[1] as f32));
                prop_assert!((4.0..1280.0).contains(&pointed.at.x) && (4.0..800.0).contains(&pointed.at.y));
            }
        }
    }
}
