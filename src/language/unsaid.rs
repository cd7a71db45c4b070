//! Names that a clause leaves to its verb, or to an earlier sentence.

use crate::domain::words::mentions;
use crate::domain::{Intent, Plan, Target, Text, Value, Verb};

const FIELDS_OF_VERBS: [(&str, &str); 4] =
    [("retitle", "title"), ("describe", "description"), ("assign", "assignee"), ("reassign", "assignee")];

/// "Describe it as …", "for that member" and "the same date as …" each name a field.
pub fn field_by_the_verb(intent: &mut Intent) {
    let said = intent.said.clone();
    let words: Vec<&str> = said.split(' ').collect();
    let of_the_verb =
        |verb: &str| FIELDS_OF_VERBS.iter().find(|(known, _)| mentions(verb, known)).map(|(_, field)| *field);
    let target = &mut intent.target;
    let is_unnamed = target.name.as_deref().is_none_or(|name| name == "to") && target.noun.is_none();
    match (&intent.verb, &words[..]) {
        (Verb::Set, [verb, ..]) if is_unnamed && let Some(field) = of_the_verb(verb) => {
            target.name = Some(field.into())
        }
        (Verb::Set, ["for", "that" | "this", sort]) if is_unnamed => target.name = Some((*sort).into()),
        (Verb::Set, ["the", "same", rest @ ..])
            if let Some(end @ 1..) = rest.iter().position(|word| *word == "as") =>
        {
            target.name = Some(rest[..end].join(" "))
        }
        (Verb::Click, _)
            if target.name.as_deref() == Some("retitle")
                && let Some(title) = target.record.take_if(|name| {
                    said.trim_end_matches(['"', '\'', '”', '’']).ends_with(name.as_str())
                }) =>
        {
            (intent.verb, intent.value, *target) =
                (Verb::Set, Some(Value::Given(Text::plain(title))), Target::named("title"));
        }
        _ => {}
    }
}

/// In "We need a new berth. Start one from the menu", the remark says what is to be started.
pub fn thing_to_make(plan: &mut Plan, first: usize) -> Option<()> {
    let is_bare = |it: &&mut Intent| {
        it.makes_a_record()
            && mentions(&it.said, "one")
            && it.target.name.as_deref().is_some_and(|name| !name.contains(' '))
    };
    let deed = plan.intents[first..].iter_mut().find(is_bare)?;
    let thing = plan
        .background
        .iter()
        .rev()
        .find_map(|remark| remark.split_once(" new ")?.1.split([' ', ',', ':']).next())?;
    deed.target.name = Some(format!("{} {thing}", deed.target.name.as_deref()?));
    Some(())
}
