//! The JSON Schema of task files, made from the parser's own tables.

use serde_json::{Map, Value as Json, json};

use super::Task;
use super::read_step::{
    DIRECTIONS, LONGEST_WAIT_SECONDS, OTHER_VERBS, PLAIN_VERBS, SIDES, main_key, stands_alone,
};

impl Task {
    /// The JSON Schema of task files, for editors. It knows each key by its usual spelling only.
    pub fn schema() -> Json {
        let by_name =
            |about: &str| json!({ "description": about, "type": "object", "additionalProperties": text("") });
        let commands = |about: &str| described(about, one_or_more(text("")));
        let keys = json!({
            "name": text("A name for people."),
            "base": text("Another task file, whose steps come first and whose other keys serve as defaults."),
            "url": text("Where to start."),
            "desktop": flag("Work on the desktop, in the active program."),
            "launch": text("A command that starts the program to work in."),
            "virtual": flag("Launch it on a private display."),
            "vars": by_name("Values for {name}."),
            "secrets": by_name("Each secret's environment variable."),
            "totp": by_name("The environment variables of seeds for one-time codes."),
            "draw": { "description": "Variables that are drawn afresh for each run.", "type": "object", "additionalProperties": draw() },
            "setup": commands("Commands to run before each run."),
            "reset": commands("Commands to run after each run."),
            "isolated": flag("Whether runs that overlap leave each other alone."),
            "do": described("The steps, in order.", one_or_more(json!({ "$ref": "#/definitions/step" }))),
            "extract": by_name("The answer's fields, each with the words for what to read at the end."),
            "check": described("What must hold for the run to be done.", one_or_more(one_of_the_keys(checks()))),
            "validate": described("What labels a collection's rollout as a pass.", one_or_more(one_of_the_keys(validators()))),
        });
        let about = json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "A handeye task",
            "definitions": { "step": step() },
        });
        merged(object(keys), about)
    }
}

fn step() -> Json {
    let verbs = PLAIN_VERBS.iter().map(|(verb, _)| *verb).chain(OTHER_VERBS);
    let verbs: Map<_, _> = verbs.map(|verb| (verb.to_owned(), argument(verb))).collect();
    json!({ "anyOf": [{ "type": "string", "description": "Plain words." }, one_of_the_keys(verbs.into())] })
}

fn argument(verb: &str) -> Json {
    let direction = choice(DIRECTIONS.map(|(name, _)| name));
    let own = match verb {
        "goal" => return text("An outcome that is left to the model."),
        "fill" => {
            return json!({ "description": "Values by label.", "type": "object", "additionalProperties": value() });
        }
        "read" => json!({ "as": text("The answer's field.") }),
        "visit" => json!({ "url": text("The address.") }),
        "press" => json!({ "key": text("Such as Enter or Ctrl+S.") }),
        "scroll" => json!({ "direction": direction, "to_end": flag("As far as it goes.") }),
        "drag" => json!({ "onto": { "anyOf": [text(""), object(target())] } }),
        "wait" => json!({
            "see": text("Text to wait for."),
            "url": text("A part of the address to wait for."),
            "seconds": { "type": ["number", "string"], "minimum": 0, "maximum": LONGEST_WAIT_SECONDS },
        }),
        _ => json!({}),
    };
    let shared = json!({
        "value": value(),
        "optional": flag("Skip the step if its target does not show."),
        "holding": text("Keys held during a click, such as Ctrl+Shift."),
    });
    let mut forms = vec![object(merged(merged(target(), shared), own))];
    forms.extend(
        main_key(verb).map(|key| if key == "direction" { direction } else { text(&format!("Its {key}.")) }),
    );
    forms.extend(stands_alone(verb).then(|| json!({ "type": "null" })));
    one_or_more(json!({ "anyOf": forms }))
}

fn target() -> Json {
    json!({
        "name": text("What the control is called, or a word for it."),
        "exact": flag("The name stands on the screen just so."),
        "kind": text("The sort of control, such as button."),
        "record": text("The name or number of its row or card, which must match exactly."),
        "in": text("The section, menu or neighbour that it is in or beside."),
        "nth": text("Which of several: from 1, or last, or from the end as -2."),
        "side": choice(SIDES.map(|(name, _)| name)),
        "every": flag("Every control that fits."),
    })
}

fn value() -> Json {
    let described = json!({
        "noted": text("What an earlier note read."),
        "like": text("The option closest in meaning."),
        "starts": text(""), "ends": text(""), "holds": text(""),
        "any": flag("Any option."),
    });
    json!({ "anyOf": [text(""), object(described)] })
}

fn draw() -> Json {
    json!({ "anyOf": [
        { "type": "array", "minItems": 1 },
        object(json!({ "from": text("A whole number or a date."), "to": text("") })),
        object(json!({ "pattern": text("# stands for a digit, and ? for a letter.") })),
    ] })
}

fn checks() -> Json {
    json!({
        "see": text("Text on the last screen."),
        "url": text("A part of the last address."),
        "run": text("A command that must exit with 0. It gets the variables in its environment."),
    })
}

fn validators() -> Json {
    let answer = json!({ "anyOf": [text(""), { "type": "object", "additionalProperties": text("") }] });
    merged(
        checks(),
        json!({ "page": text("A JavaScript expression that must give true."), "answer": answer }),
    )
}

/// Other readers of YAML take `007` for a number, and `{name}` for a map with no value.
fn text(about: &str) -> Json {
    let schema = json!({ "type": ["string", "number", "boolean", "object"], "maxProperties": 1, "additionalProperties": { "type": "null" } });
    described(about, schema)
}

fn flag(about: &str) -> Json {
    described(about, json!({ "anyOf": [{ "type": "boolean" }, choice(["yes", "no", "true", "false"])] }))
}

fn choice<const COUNT: usize>(names: [&str; COUNT]) -> Json {
    json!({ "anyOf": [{ "enum": names.as_slice() }, { "type": "string", "pattern": "\\{.+\\}" }] })
}

fn object(keys: Json) -> Json {
    json!({ "type": "object", "properties": keys, "additionalProperties": false })
}

fn one_of_the_keys(keys: Json) -> Json {
    merged(object(keys), json!({ "minProperties": 1, "maxProperties": 1 }))
}

fn one_or_more(item: Json) -> Json {
    json!({ "anyOf": [{ "type": "array", "items": item }, item] })
}

fn described(about: &str, schema: Json) -> Json {
    if about.is_empty() { schema } else { merged(schema, json!({ "description": about })) }
}

fn merged(one: Json, other: Json) -> Json {
    [one, other]
        .iter()
        .filter_map(Json::as_object)
        .flatten()
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_has_the_keys_that_the_parser_takes() {
        let mut keys = crate::task::file::KEYS;
        keys.sort_unstable();
        assert!(Task::schema()["properties"].as_object().unwrap().keys().eq(keys));
    }
}
