//! Picking an option by its words, and from a list box.

use super::compare::sole;
use super::offer::{Offers, settled};
use super::{Situation, scroll, yes_or_no};
use crate::domain::words::{fold, mentions, same_name, shape, stems};
use crate::domain::{
    Action, Author, Button, Element, Expect, Kind, Modifier, Purpose, Result, Risk, Text, Value, Verb,
    lexicon,
};
use crate::verify::Found;

/// Whether an option with this text is the one that the intent asks for.
pub fn fits(situation: &Situation, option: &str) -> bool {
    let intent = situation.intent();
    match (&intent.value, situation.value()) {
        _ if let Some((asked, offered)) =
            yes_or_no::wanted(situation).zip(yes_or_no::state_named(option)) =>
        {
            asked == offered
        }
        (Some(Value::Fitting { starts, ends, holds }), _) => {
            let option = fold(option);
            let holds_for = |part: &Option<String>, test: fn(&str, &str) -> bool| {
                part.as_ref().is_none_or(|part| test(&option, &fold(part)))
            };
            holds_for(starts, |all, part| all.starts_with(part))
                && holds_for(ends, |all, part| all.ends_with(part))
                && holds_for(holds, |all, part| all.contains(part))
        }
        (_, Some(value)) => {
            let value = value.to_string();
            same_name(option, &value)
                || runs_on(situation, &value, option)
                || is_its_full_name(situation, &value, option)
                || follows_its_label(situation, &value, option)
                || is_followed_by_its_sort(situation, &value, option)
        }
        _ => intent.target.name.as_deref().is_some_and(|name| same_name(option, name)),
    }
}

/// "The Harbour room" is the option Harbour, unless another is called all that.
fn is_followed_by_its_sort(situation: &Situation, value: &str, option: &str) -> bool {
    let is_unquoted = situation.is_in_words() && situation.intent().said.contains(&format!(" {value}"));
    value.rsplit_once(' ').is_some_and(|(name, sort)| {
        same_name(name, option)
            && name.starts_with(char::is_uppercase)
            && sort.chars().all(char::is_lowercase)
            && is_unquoted
            && !situation.screen.elements.iter().any(|other| same_name(&other.text, value))
            && (situation.screen.shows(sort) || situation.intent().said.contains(&format!("the {value}")))
    })
}

fn follows_its_label(situation: &Situation, value: &str, option: &str) -> bool {
    let opened =
        situation.steps_to(Purpose::OpenInput).next().and_then(|step| step.aimed_at()?.label.as_deref());
    opened
        .zip(value.split_once(' '))
        .is_some_and(|(label, (first, rest))| stems(label) == stems(first) && same_name(rest, option))
}

/// A short form stands for the full name that the task gave earlier.
fn is_its_full_name(situation: &Situation, short: &str, option: &str) -> bool {
    let intent = situation.intent();
    let words = situation.task_words();
    let earlier = words.split_once(&intent.said).map_or("", |(earlier, _)| earlier);
    let is_half_of_it = option.split_once(' ').is_some_and(|(first, last)| [first, last].contains(&short));
    is_half_of_it
        && option.split(' ').all(|word| word.starts_with(char::is_uppercase))
        && earlier.contains(option)
}

/// Where an unquoted value ends is a guess. An option that goes on just as the instruction does settles it.
fn runs_on(situation: &Situation, value: &str, option: &str) -> bool {
    let intent = situation.intent();
    let (value, option) = (fold(value), fold(option));
    let said = situation
        .plan
        .parts
        .get(intent.part)
        .filter(|_| intent.author == Author::Task)
        .map(|part| fold(&part.orders));
    let ends_there = |after: &str| !after.starts_with(char::is_alphanumeric);
    option.starts_with(&format!("{value} "))
        && said.is_some_and(|said| {
            said.matches(&value).count() == 1
                && said.split_once(&option).is_some_and(|(_, after)| ends_there(after))
        })
}

/// The option on show that the value stands for, with the spelling to choose it by. The reader may have missed a letter.
pub fn meant<'a>(
    situation: &Situation,
    value: &str,
    options: &[&'a Element],
) -> Option<(&'a Element, String)> {
    let only = |test: &dyn Fn(&str) -> bool| {
        sole(options.iter().copied().filter(|option| !option.text.is_empty() && test(&option.text)))
    };
    let by_its_own = |option: &'a Element| (option, option.text.clone());
    let misread = |text: &str| {
        situation.frame.native_list_open && strsim::normalized_levenshtein(&shape(text), &shape(value)) > 0.85
    };
    // An option may be indented, or have a count or a code.
    let adorned = |text: &str| {
        same_name(
            text.split(['(', '[']).next().unwrap_or_default().trim_start_matches(['»', '-', '—', ' ']),
            value,
        )
    };
    (options.iter().copied().find(|option| fits(situation, &option.text)).map(by_its_own))
        .or_else(|| only(&misread).map(|option| (option, value.to_owned())))
        .or_else(|| only(&adorned).map(by_its_own))
        .or_else(|| described(value, options).map(by_its_own))
}

/// The one that spells the name or a rewording of it, or else the closest in meaning above `least`.
pub fn called<'a>(
    situation: &Situation,
    name: &str,
    among: &[&'a Element],
    least: f32,
) -> Result<Option<&'a Element>> {
    let mut names = lexicon::wordings(name).into_iter();
    if let Some(spelt) = names.find_map(|name| among.iter().find(|it| stems(&it.text) == stems(&name))) {
        return Ok(Some(spelt));
    }
    let texts: Vec<&str> = among.iter().map(|it| it.text.as_str()).collect();
    let closeness = situation.finder.closeness(name, &texts)?;
    let closest = among.iter().zip(closeness).max_by(|one, other| one.1.total_cmp(&other.1));
    Ok(closest.filter(|(_, close)| *close > least).map(|(it, _)| *it))
}

/// The one option that the words describe. A name or a number, which has capitals or digits, is never a description.
pub fn described<'a>(words: &str, options: &[&'a Element]) -> Option<&'a Element> {
    let wanted: Vec<String> =
        stems(words).into_iter().filter(|stem| !["run", "action"].contains(&stem.as_str())).collect();
    let covering =
        options.iter().filter(|option| wanted.iter().all(|stem| stems(&option.text).contains(stem)));
    let descriptive =
        wanted.len() > 1 && !words.chars().skip(1).any(|mark| mark.is_uppercase() || mark.is_ascii_digit());
    sole(covering).filter(|_| descriptive).copied()
}

pub fn from_list(offers: &mut Offers, list: Found, value: &Text) {
    let situation = offers.situation;
    let bounds = list.element.bounds;
    let inside = |element: &&Element| element.kind.is_text() && bounds.contains(element.bounds.centre());
    let transfer = transfer_arrow(situation, list.element);
    let Some(option) =
        situation.screen.elements.iter().filter(inside).find(|option| fits(situation, &option.text))
    else {
        scroll::within(offers, bounds.centre(), bounds.height());
        offers.amend(|scroll| scroll.trust = scroll.trust.min(list.trust));
        return;
    };
    let adds = situation
        .previous_intent()
        .is_some_and(|earlier| earlier.verb == Verb::Set && earlier.target == situation.intent().target);
    let holding = if adds && transfer.is_none() { vec![Modifier::PRIMARY] } else { Vec::new() };
    let mut actions =
        vec![Action::Click { at: option.bounds.centre(), button: Button::Left, count: 1, holding }];
    actions.extend(transfer.map(|arrow| Action::click(arrow.bounds.centre())));
    if !situation.has_tried(Purpose::Act) {
        let candidate = offers.aimed(
            Purpose::Act,
            &format!("choose \"{value}\":"),
            Found { trust: list.trust, ..settled(option) },
            actions,
        );
        candidate.risk = Risk::Edits;
        candidate.expect =
            if transfer.is_some() { Expect::Change } else { Expect::Restyled { at: option.bounds } };
    }
}

/// In a pair of lists, an option counts once the arrow between them has moved it. None if the task presses it itself.
fn transfer_arrow<'a>(situation: &Situation<'a>, list: &Element) -> Option<&'a Element> {
    let later = situation.plan.intents[situation.id..].iter().find(|intent| intent.verb != Verb::Set);
    if later.is_some_and(|intent| intent.verb == Verb::Click && mentions(&intent.said, "arrow")) {
        return None;
    }
    situation.screen.elements.iter().find(|arrow| {
        let between = (0.0..60.0).contains(&(arrow.bounds.left - list.bounds.right))
            && arrow.bounds.level_with(list.bounds.grown(0.0, 40.0));
        between
            && arrow.kind != Kind::Field
            && (arrow.shows_icon("right arrow") || [">", "›", "→"].contains(&arrow.text.as_str()))
    })
}
