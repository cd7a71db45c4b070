//! The acts that carry a value: set, search and note.

use std::ops::Range;

use super::acts::{Around, aimed};
use super::clause::{Act, Clause, Part, Role};
use super::reading::Reading;
use super::referents;
use crate::domain::lexicon::LINE_ITEM;
use crate::domain::words::number;
use crate::domain::{Intent, Target, Text, Value, Verb};

pub fn setting(target: Target, value: Value) -> Intent {
    Intent { value: Some(value), ..Intent::new(Verb::Set, target) }
}

pub fn search(reading: Reading, mut target: Target) -> Option<Vec<Intent>> {
    let mut values: Vec<Value> = reading.values().into_iter().map(|(_, value)| value).collect();
    if values.is_empty() {
        values.push(Value::Given(Text::plain(target.record.take()?)));
    }
    let intent = |value| Intent { value: Some(value), ..Intent::new(Verb::Search, target.clone()) };
    Some(values.into_iter().map(intent).collect())
}

pub fn set(reading: Reading, unnamed: &Target, around: &Around) -> Option<Vec<Intent>> {
    let (clause, target) = (reading.clause, reading.target(unnamed));
    let values = reading.values();
    if values.is_empty() {
        return set_implied(reading, target, around);
    }
    if let Some(part) = clause.first(Role::Value).filter(|_| values.len() == 1) {
        let is_nothing = part.words.len() == 1 && reading.words[part.words.start].is_any("nothing none");
        if is_nothing && target.name.is_none() {
            return Some(Vec::new());
        }
        if target.name.is_none() && reading.steps(part).len() > 1 && !reading.says("type enter write put") {
            return aimed(Verb::Click, reading, unnamed);
        }
    }
    let joins = reading.says("followed plus then")
        && values.iter().any(|(_, value)| matches!(value, Value::Noted(_)));
    if joins && values.len() > 1 && clause.all(Role::Name).count() < 2 {
        let gap = if reading.says("straight directly immediately") { "" } else { " " };
        let mut pieces: Vec<Value> = values.into_iter().map(|(_, value)| value).collect();
        if let Value::Given(Text(first)) = &mut pieces[0] {
            first.extend(Text::plain(gap).0);
        }
        return Some(referents::in_pieces(&Intent::new(Verb::Set, target), pieces));
    }
    // "Two hours of Design" gives a figure, and what it is a figure of.
    let is_its_sort = |part: &&Part| {
        matches!(part.role, Role::Name | Role::Place)
            && reading.follows(part, "of")
            && reading.prose(part).starts_with(char::is_uppercase)
    };
    if let ([(_, figure)], Some(sort)) = (&values[..], clause.parts.last().filter(is_its_sort))
        && clause
            .first(Role::Value)
            .is_some_and(|it| it.words.end + 2 == sort.words.start && number(&reading.prose(it)).is_some())
    {
        let rest = Clause { parts: clause.parts[..clause.parts.len() - 1].to_vec(), ..clause.clone() };
        let rest = Reading { clause: &rest, ..reading };
        let sort = Value::Given(reading.source.text(sort.bytes.clone()));
        return Some(vec![
            setting(rest.target(&rest.unnamed_target()?), figure.clone()),
            setting(Target::default(), sort),
        ]);
    }

    let fields = reading.targets(unnamed, Role::Name);
    let is_list = clause.all(Role::Name).skip(1).any(|name| reading.follows(name, "and ,"));
    if let [(_, value)] = &values[..]
        && (is_list || clause.all(Role::Ordinal).count() > 1)
    {
        return Some(fields.into_iter().map(|field| setting(field, value.clone())).collect());
    }
    let mut intents = Vec::new();
    let is_paired = fields.len() == values.len();
    for (index, (role, value)) in values.into_iter().enumerate() {
        let mut field = if is_paired { fields[index].clone() } else { target.clone() };
        if field.name.is_none() && field.ordinal.is_none() {
            field.name = match role {
                Role::User => Some("username".to_owned()),
                Role::Password => Some("password".to_owned()),
                _ => None,
            };
        }
        // A form's second box for a password is filled when the form is sent.
        field.every &= role != Role::Password;
        intents.push(setting(field, value));
    }
    Some(intents)
}

pub fn line_item(reading: Reading) -> Option<Vec<Intent>> {
    let [(_, count), (_, thing)] = reading.values().try_into().ok()?;
    let in_the_line = |name| Target { place: Some(LINE_ITEM.into()), ..Target::named(name) };
    Some(vec![setting(in_the_line("item"), thing), setting(in_the_line("quantity"), count)])
}

/// A set whose value is not written in it.
fn set_implied(reading: Reading, mut target: Target, around: &Around) -> Option<Vec<Intent>> {
    let owns_the_field = |part: &Part| {
        let last = reading.words[part.words.end - 1];
        last.is_any("their its his")
            || reading.words[part.words.start..]
                .iter()
                .take(part.words.len() + 1)
                .any(|word| word.is_any("'"))
            || reading.clause.all(Role::Name).any(|name| name.words.start == part.words.end)
    };
    let value = if reading.says("clear empty blank wipe erase") && target != Target::default() {
        Value::Given(Text::plain(""))
    } else if around.last.is_some_and(|last| last.verb == Verb::Note) {
        target.record = target.record.filter(|_| reading.clause.has(Role::Record));
        Value::Noted(String::new())
    } else if target.record.is_none()
        && reading.clause.has(Role::Pronoun)
        && around.last.is_some_and(|last| last.verb == Verb::Set)
    {
        Value::Noted(String::new())
    } else if reading.clause.all(Role::Pronoun).any(|part| !owns_the_field(part)) {
        Value::Given(Text::plain(target.record.take()?))
    } else if let Some(figure) =
        around.figure.as_ref().filter(|_| target.name.is_some() && target.record.is_some())
    {
        Value::Given(Text::plain(figure))
    } else if let Some((option, field)) = target.name.clone().as_deref().and_then(option_and_field) {
        target.name = Some(field.to_owned());
        Value::Given(Text::plain(option))
    } else if target.ordinal.is_some() && reading.says("select choose pick") {
        let place = target.name.take().or(target.place.take());
        return Some(vec![Intent::new(Verb::Click, Target { place, quoted: false, ..target })]);
    } else if reading.says("select choose pick") && (target.quoted || reading.clause.has(Role::Record)) {
        return Some(vec![Intent::new(Verb::Click, target)]);
    } else {
        return None;
    };
    Some(vec![setting(target, value)])
}

/// "The Urgent priority" holds both a value and its field.
fn option_and_field(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once(' ').filter(|(option, field)| {
        option.starts_with(char::is_uppercase) && field.starts_with(char::is_lowercase)
    })
}

pub fn note(reading: Reading, unnamed: &Target) -> Option<Vec<Intent>> {
    let parts = &reading.clause.parts;
    let into = parts.iter().position(|part| reading.follows(part, "into onto")).filter(|&at| at > 0);
    let Some(at) = into else { return aimed(Verb::Note, reading, unnamed) };
    let [from, to] = [&parts[..at], &parts[at..]].map(|parts| {
        let clause = Clause { parts: parts.to_vec(), ..reading.clause.clone() };
        let half = Reading { clause: &clause, ..reading };
        Some(half.target(&half.unnamed_target()?))
    });
    let (from, mut to) = (Target { record: unnamed.record.clone(), ..from? }, to?);
    if to.name.is_none() {
        to.name = to.place.take();
    }
    Some(vec![Intent::new(Verb::Note, from), setting(to, Value::Noted(String::new()))])
}

/// Runs of intents that came from one list, as in "choose A, B and C from the menu".
#[derive(Default)]
pub struct Lists {
    runs: Vec<Range<usize>>,
    /// The act of the last clause, and the word at which it ended.
    last: Option<(Act, usize)>,
}

impl Lists {
    pub fn add(&mut self, reading: Reading, intents: Range<usize>) {
        let clause = reading.clause;
        let item = if clause.act == Act::Set { [Role::Value, Role::Like] } else { [Role::Name; 2] };
        let continues = self.last.is_some_and(|(act, end)| {
            let first = clause.parts.first().filter(|part| item.contains(&part.role));
            act == clause.act
                && first.is_some_and(|first| {
                    let link = reading.words.get(end..first.words.start);
                    link.is_some_and(|link| link.iter().all(|word| word.is_any(", and & the")))
                })
        });
        match self.runs.last_mut() {
            Some(run) if continues => run.end = intents.end,
            _ => self.runs.push(intents),
        }
        self.last = Some((clause.act, clause.words.end));
    }

    /// What one item of a list alone says of its target holds for all of it.
    pub fn share_targets(&self, intents: &mut [Intent]) {
        for run in &self.runs {
            let list = &mut intents[run.clone()];
            if list.iter().all(|intent| intent.said == list[0].said) {
                continue;
            } else if list.iter().all(|intent| intent.verb == Verb::Set) {
                share(list, |target| &mut target.name);
                if list.windows(2).any(|pair| pair[0].target.name != pair[1].target.name) {
                    continue;
                }
            } else if !list.iter().all(|intent| matches!(intent.verb, Verb::Check | Verb::Uncheck)) {
                continue;
            }
            share(list, |target| &mut target.noun);
            share(list, |target| &mut target.place);
            share(list, |target| &mut target.record);
        }
    }
}

fn share(list: &mut [Intent], part: fn(&mut Target) -> &mut Option<String>) {
    let stated: Vec<String> = list.iter_mut().filter_map(|intent| part(&mut intent.target).clone()).collect();
    if let [once] = &stated[..] {
        list.iter_mut().for_each(|intent| *part(&mut intent.target) = Some(once.clone()));
    }
}
