//! The intents that one clause stands for, by its act.

use std::time::Duration;

use super::clause::{Act, Clause, Part, Role};
use super::reading::Reading;
use super::{login, terms, values};
use crate::domain::{Branch, Intent, Target, Value, Verb};

/// For "wait" with no time and nothing to wait for.
const SHORT_PAUSE: Duration = Duration::from_secs(1);

/// What a clause's meaning may depend on.
pub struct Around<'a> {
    pub last: Option<&'a Intent>,
    pub next: Option<&'a Clause>,
    pub latest: Option<String>,
    pub figure: Option<String>,
}

/// `None` where the clause lacks what its act needs.
pub fn for_each_record(reading: Reading, named: &[String], around: &Around) -> Option<Vec<Intent>> {
    let unnamed =
        reading.unnamed_target().or_else(|| (reading.clause.act == Act::Tab).then(Target::default))?;
    // The second record of a drag is where the first one goes.
    let count = if reading.clause.act == Act::Drag { 1 } else { named.len().max(1) };
    let mut all = Vec::new();
    for index in 0..count {
        all.extend(intents(
            reading,
            &Target {
                record: named.get(index).cloned(),
                every: unnamed.every && named.len() < 2,
                ..unnamed.clone()
            },
            around,
        )?);
    }
    Some(all)
}

fn intents(reading: Reading, unnamed: &Target, around: &Around) -> Option<Vec<Intent>> {
    let target = reading.target(unnamed);
    let one = |verb, target| Some(vec![Intent::new(verb, target)]);
    let written = reading.first(Role::Value).or(target.name.clone());
    match reading.clause.act {
        Act::Click | Act::On if target.record.as_deref() == Some("nothing") => Some(Vec::new()),
        Act::Click => aimed(Verb::Click, reading, unnamed),
        Act::DoubleClick => aimed(Verb::DoubleClick, reading, unnamed),
        Act::RightClick => aimed(Verb::RightClick, reading, unnamed),
        Act::Hover => aimed(Verb::Hover, reading, unnamed),
        Act::On => aimed(Verb::Check, reading, unnamed),
        Act::Off => aimed(Verb::Uncheck, reading, unnamed),
        Act::Find | Act::Open => locate(reading, target, around),
        Act::Search => values::search(reading, target),
        Act::Set => values::set(reading, unnamed, around),
        Act::Note => values::note(reading, unnamed),
        Act::Read => aimed(Verb::Read { field: None }, reading, unnamed).or_else(|| {
            one(Verb::Read { field: None }, Target::named("result"))
                .filter(|_| reading.says("gives get shows comes says"))
        }),
        Act::Login => Some(log_in(reading, around)),
        Act::Submit => save_as(reading).or_else(|| one(Verb::Submit, target)),
        Act::Confirm => one(Verb::Confirm, target),
        Act::Dismiss => one(Verb::Dismiss, target),
        Act::Key => press(reading),
        // The tagger takes "return to the list" for a way to move the page.
        Act::Scroll if !reading.says("scroll scrolling swipe page up down left right top bottom end") => None,
        Act::Scroll => {
            let verb = terms::scroll(&reading.all(Role::Side), reading.says("way"));
            one(verb, Target { side: None, ..target })
        }
        Act::Drag => drag(reading, target),
        Act::Visit => one(Verb::Visit { url: written? }, Target::default()),
        Act::Back => one(Verb::Back, Target::default()),
        Act::Tab => one(Verb::SwitchTab, Target { name: written, ..target }),
        Act::CloseTab => one(Verb::CloseTab, target),
        Act::Wait => match (written.as_deref().and_then(terms::duration), written.or(target.record)) {
            (Some(time), _) => one(Verb::Pause(time), Target::default()),
            (None, None) => one(Verb::Pause(SHORT_PAUSE), Target::default()),
            (None, name) => {
                let quoted = reading.clause.parts.iter().any(|part| part.quoted);
                one(Verb::WaitToSee, Target { name, quoted, ..Target::default() })
            }
        },
        Act::Credentials | Act::Keep | Act::Info | Act::Unclear | Act::Each => None,
        Act::If => condition(Branch::If, reading, target),
        Act::IfNot => condition(Branch::Unless, reading, target),
        Act::Else => one(Verb::Branch(Branch::Else), Target::default()),
        Act::End => one(Verb::Branch(Branch::End), Target::default()),
        Act::LineItem => values::line_item(reading),
    }
}

fn condition(branch: Branch, reading: Reading, target: Target) -> Option<Vec<Intent>> {
    let compares = reading.says("than over above below before after least most exceeds");
    let (value, more) = {
        let mut all = reading.values().into_iter();
        (all.next().map(|(_, value)| value), all.next())
    };
    let is_testable = target.name.is_some() || target.record.is_some() || value.is_some();
    (is_testable && !compares && more.is_none())
        .then(|| vec![Intent { value, ..Intent::new(Verb::Branch(branch), target) }])
}

/// The verb for each thing that the clause names. A value beside the name is entered afterwards.
pub fn aimed(verb: Verb, reading: Reading, unnamed: &Target) -> Option<Vec<Intent>> {
    let is_named = reading.clause.has(Role::Name) || reading.clause.has(Role::Caption);
    let targets = reading.targets(unnamed, if is_named { Role::Name } else { Role::Value });
    if targets == [Target::default()] {
        return None;
    }
    let mut intents: Vec<Intent> =
        targets.into_iter().map(|target| Intent::new(verb.clone(), target)).collect();
    let mut values = reading.values().into_iter().map(|(_, value)| value);
    match &mut intents[..] {
        _ if is_named && verb == Verb::Click => {
            intents.extend(values.map(|value| values::setting(Target::default(), value)))
        }
        [every] => every.value = values.find(|value| matches!(value, Value::Fitting { .. })),
        // Only the end of a menu's path is ticked.
        [path @ .., _]
            if reading.clause.all(Role::Name).count() == 1 && matches!(verb, Verb::Check | Verb::Uncheck) =>
        {
            path.iter_mut().for_each(|stop| stop.verb = Verb::Click)
        }
        _ => {}
    }
    Some(intents)
}

/// "Save it as notes.txt in Documents" is a whole dialog's worth of steps.
fn save_as(reading: Reading) -> Option<Vec<Intent>> {
    let has_an_extension = |name: &str| {
        name.rsplit_once('.')
            .is_some_and(|(_, end)| (1..=8).contains(&end.len()) && end.chars().all(char::is_alphanumeric))
    };
    let name = reading.clause.first(Role::Value).filter(|name| has_an_extension(&reading.prose(name)))?;
    let folder = reading.first(Role::Place).map(|folder| Intent::new(Verb::Open, Target::of_record(folder)));
    let naming =
        values::setting(Target::named("name"), Value::Given(reading.source.text(name.bytes.clone())));
    let steps = [
        Some(Intent::new(Verb::Click, Target::named("save as"))),
        folder,
        Some(naming),
        Some(Intent::new(Verb::Submit, Target::named("save"))),
    ];
    Some(steps.into_iter().flatten().collect())
}

fn locate(reading: Reading, mut target: Target, around: &Around) -> Option<Vec<Intent>> {
    target.record = target.record.or(reading.first(Role::Value));
    if target.record.is_none() && target.name.is_none() && target.ordinal.is_none() {
        if reading.says("back return") {
            return Some(vec![Intent::new(Verb::Back, Target::default())]);
        }
        target.record = around.latest.clone();
    }
    // "The Rotas" is a part of the application. A record has no article, or a word for its sort after it.
    let is_a_section = |name: &Part| {
        name.words.len() == 1
            && !name.quoted
            && name.words.end == reading.clause.words.end
            && reading.said().ends_with('s')
            && name.comes_after("the", reading.words)
    };
    if reading.clause.act == Act::Open
        && target.name.is_none()
        && reading.clause.first(Role::Record).is_some_and(is_a_section)
    {
        target.name = target.record.take();
    }
    let verb = match reading.clause.act {
        _ if target == Target::default() => return None,
        Act::Find => Verb::Find,
        _ if target.name.is_some() && target.record.is_none() => Verb::Click,
        _ => Verb::Open,
    };
    Some(vec![Intent::new(verb, target)])
}

fn log_in(reading: Reading, around: &Around) -> Vec<Intent> {
    let field = |(role, name)| {
        let text = reading.source.text(reading.clause.first(role)?.bytes.clone());
        Some(values::setting(Target::named(name), Value::Given(text)))
    };
    let fields = [(Role::User, "username"), (Role::Password, "password")];
    let mut intents: Vec<Intent> = fields.into_iter().filter_map(field).collect();
    let is_filled = !intents.is_empty() || around.last.is_some_and(|last| last.verb == Verb::Set);
    if !around.next.is_some_and(|next| login::sends_the_form(next, reading.source)) {
        intents
            .push(Intent::new(if is_filled { Verb::Submit } else { Verb::Click }, Target::named("log in")));
    }
    intents
}

/// "Press Export" names no key, so it is a click.
fn press(reading: Reading) -> Option<Vec<Intent>> {
    let intent = |key: &String| match key.parse().or_else(|_| key.replace(' ', "+").parse()) {
        Ok(chord) => Intent::new(Verb::Press(chord), Target::default()),
        Err(_) => Intent::new(Verb::Click, Target::named(key)),
    };
    let mut keys = reading.all(if reading.clause.has(Role::Value) { Role::Value } else { Role::Name });
    // In "press End to get to Total", the rest says what the key is for.
    let is_a_key = |key: &String| intent(key).verb != Verb::Click;
    if keys.first().is_some_and(is_a_key) && reading.says("to") {
        keys.retain(is_a_key);
    }
    let times = terms::times(&reading.said());
    (!keys.is_empty()).then(|| keys.iter().cycle().take(keys.len() * times).map(intent).collect())
}

fn drag(reading: Reading, mut target: Target) -> Option<Vec<Intent>> {
    let onto = match (reading.all(Role::Place).pop(), reading.all(Role::Record).get(1)) {
        (Some(place), _) => Target::named(place),
        (None, record) => Target::of_record(record?),
    };
    target.place = target.place.filter(|place| Some(place) != onto.name.as_ref());
    target.noun = reading.first(Role::Noun);
    (target != Target::default()).then(|| vec![Intent::new(Verb::Drag { onto: Box::new(onto) }, target)])
}
