//! "We have a new supplier, Acme. Please add them" names the new record before it is asked for.

use super::clause::{Act, Clause, Role};
use super::source::Source;
use super::values;
use super::words::Word;
use crate::domain::words::{fold, mentions};
use crate::domain::{Intent, Plan, Target, Value, Verb, lexicon};

const NAMING: &str = "name|named|called|call|title|titled|subject|summary";
const TAKING_IN: &str =
    "add it|add them|add him|add her to|add her as|create it|register them|set them up|set it up";

/// `first` is the first of the intents that the instruction added.
pub fn name(
    clauses: &[Clause],
    words: &[Word],
    source: &Source,
    plan: &mut Plan,
    first: usize,
) -> Option<()> {
    let remark = clauses.iter().find(|clause| clause.act == Act::Info && clause.has(Role::Record))?;
    let record = remark.first(Role::Record)?;
    let (said, name) = (source.prose(remark.bytes(words)), source.prose(record.bytes.clone()));

    let at = first + plan.intents[first..].iter().position(Intent::makes_a_record)?;
    let is_taken_in = mentions(&plan.intents[at].said, TAKING_IN);
    let is_used = |(id, intent): (usize, &Intent)| {
        let is_the_value = intent.given().is_some_and(|text| fold(&name).contains(&fold(&text.to_string())));
        let is_about_it = intent.target.record.as_ref() == Some(&name) && intent.verb != Verb::Set;
        is_the_value
            || is_about_it && !(id == at && is_taken_in)
            || intent.verb == Verb::Set && intent.target.name_mentions(NAMING)
    };
    let before_its_name = said.split(&name).next().unwrap_or_default();
    if !(is_taken_in || mentions(before_its_name, "new"))
        || plan.intents.iter().enumerate().skip(first).any(is_used)
    {
        return None;
    }
    for intent in &mut plan.intents[at..] {
        intent.target.record.take_if(|record| *record == name);
    }
    let leads_on = |it: &&Intent| it.verb == Verb::Click && !lexicon::names_a_change(&it.said);
    let form = at + 1 + plan.intents[at + 1..].iter().take_while(leads_on).count();
    let value = source.text(record.bytes.clone());
    plan.intents.insert(form, Intent { said, ..values::setting(Target::named("name"), Value::Given(value)) });
    Some(())
}
