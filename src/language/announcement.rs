//! A task often says first what it is about, and then how to do it. What was announced is done once, in its place.

use crate::domain::words::{fold, mentions, same_name};
use crate::domain::{Intent, Plan, Verb, lexicon};

/// `first` is the first of the intents that the instruction added, and `text` all its words.
pub fn settle(plan: &mut Plan, first: usize, text: &str) {
    let first = first + plan.intents[first..].iter().take_while(|intent| intent.logs_in()).count();
    take_the_bracketed_way(plan, first, text);
    press_after_the_list(&mut plan.intents[first..], text);
    let mut end = first + opening(&plan.intents[first..], text);
    let mut at = first;
    while at < end && end < plan.intents.len() {
        if let Some(later) = (end..plan.intents.len()).find(|later| {
            spells_out(&plan.intents[*later], &plan.intents[at], plan.intents[*later - 1].verb == Verb::Set)
        }) {
            let goal = plan.intents.remove(at);
            end -= 1;
            hand_on(&goal, &mut plan.intents[end..later]);
            plan.background.push(goal.said);
        } else if let Some(last) = end_of_its_route(&plan.intents[at], &plan.intents[end..]) {
            plan.intents[at..=end + last].rotate_left(1);
            end -= 1;
        } else {
            at += 1;
        }
    }
    report_what_is_only_noted(&mut plan.intents[first..]);
}

/// In "Raise a request (Help, then New)", the clicks in brackets lead to the order before them, or are that order.
fn take_the_bracketed_way(plan: &mut Plan, first: usize, text: &str) {
    for aside in text.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)) {
        let is_in_it = |it: &Intent| {
            it.verb == Verb::Click && aside.contains(&it.said) && text.matches(&it.said).count() == 1
        };
        let Some(start) = (first + 1..plan.intents.len()).find(|at| is_in_it(&plan.intents[*at])) else {
            continue;
        };
        let end = start + plan.intents[start..].iter().take_while(|it| is_in_it(it)).count();
        let (order, last) = (&plan.intents[start - 1], &plan.intents[end - 1]);
        let sentence =
            text.split(aside).next().and_then(|before| before.rsplit(". ").next()).unwrap_or_default();
        if !sentence.contains(&order.said) {
            continue;
        } else if is_a_deed(order) && lexicon::same_deed(name(order), name(last)) {
            let order = plan.intents.remove(start - 1);
            hand_on(&order, &mut plan.intents[start - 1..end - 1]);
            plan.background.push(order.said);
        } else if is_a_deed(order) || order.verb == Verb::Set && !lexicon::names_a_change(name(last)) {
            plan.intents[start - 1..end].rotate_left(1);
        }
    }
}

/// How many intents come before the first full stop or colon that follows one.
fn opening(intents: &[Intent], text: &str) -> usize {
    let start_of = |intent: &Intent| text.find(&intent.said);
    let Some(end) = intents.first().and_then(|first| Some(start_of(first)? + first.said.len())) else {
        return 0;
    };
    let stop = [". ", ": ", "? ", ".\n", ":\n", " - "].iter().filter_map(|mark| text[end..].find(mark)).min();
    let is_a_list = text.trim_start().starts_with(['1', '-', '*']);
    stop.filter(|_| !is_a_list).map_or(0, |stop| {
        intents.iter().take_while(|it| start_of(it).is_some_and(|at| at < end + stop)).count()
    })
}

fn given(intent: &Intent) -> Option<String> {
    intent.given().map(ToString::to_string)
}

fn name(intent: &Intent) -> &str {
    intent.target.name.as_deref().unwrap_or_default()
}

fn is_a_deed(intent: &Intent) -> bool {
    let verb = name(intent).split(' ').next().unwrap_or_default();
    intent.verb == Verb::Click
        && !intent.target.quoted
        && !verb.is_empty()
        && !mentions(&intent.said, "click|press|hit|go|open|choose|pick|select")
        && (intent.states_a_deed() || intent.target.record.is_some())
}

/// Whether the later intent does what the goal announced.
fn spells_out(later: &Intent, goal: &Intent, follows_values: bool) -> bool {
    let is_of_another = matches!((&goal.target.record, &later.target.record), (Some(one), Some(other)) if !same_name(one, other));
    match goal.verb {
        _ if is_of_another || mentions(&later.said, "another|second|again|also|too") => false,
        Verb::Click if is_a_deed(goal) => {
            // "Add a boat. Then add its owner" makes two things, and "Add a boat: click New boat" one.
            let makes = lexicon::same_deed(name(goal), "add");
            let is_its_icon =
                lexicon::same_deed(name(goal), "delete") && mentions(name(later), "bin|trash|dustbin");
            later.verb == Verb::Click
                && !(makes && follows_values)
                && (lexicon::same_deed(name(goal), name(later)) || is_its_icon)
                && !(makes && is_a_deed(later))
        }
        Verb::Set => given(goal).is_some_and(|value| {
            let is_the_same_field = goal.target.name.is_none()
                || later.target.name.is_none()
                || fold(name(later)) == fold(name(goal));
            later.verb == Verb::Click && same_name(name(later), &value)
                || later.verb == Verb::Set
                    && is_the_same_field
                    && goal.target.record.is_some()
                    && given(later).is_some_and(|own| own == value)
        }),
        Verb::Read { .. } | Verb::Note => {
            matches!(later.verb, Verb::Read { .. })
                && (later.target.name.is_none() || fold(name(later)) == fold(name(goal)))
                || goal.target.name.is_none() && goal.target.noun.is_none()
        }
        _ => false,
    }
}

/// The route may leave unsaid which record and which place it is about. Its last intent is the deed.
fn hand_on(goal: &Intent, route: &mut [Intent]) {
    let is_reached = route.iter().any(|intent| intent.target.record.is_some() || intent.verb == Verb::Search);
    let needs_it = |intent: &&mut Intent| {
        matches!(intent.verb, Verb::Check | Verb::RightClick) && intent.target.name.is_none()
            || intent.target.name_mentions(lexicon::MORE)
    };
    if let (false, Some(at)) =
        (is_reached, route.iter_mut().position(|intent| needs_it(&intent)).or(route.len().checked_sub(1)))
    {
        route[at].target.record.clone_from(&goal.target.record);
    }
    if let [next, ..] = route {
        next.target.place = next.target.place.take().or(goal.target.place.clone());
    }
    if let [.., last] = route
        && matches!(last.verb, Verb::Read { .. })
    {
        last.target.name = last.target.name.take().or(goal.target.name.clone());
    }
}

/// The last of the following intents that only lead to where the goal can be met.
fn end_of_its_route(goal: &Intent, rest: &[Intent]) -> Option<usize> {
    let leads = |intent: &&Intent| match intent.verb {
        Verb::Search | Verb::Find | Verb::Open | Verb::Scroll { .. } => true,
        Verb::Click => !is_a_deed(intent) && !mentions(&intent.said, "save|submit|ok|confirm|apply"),
        _ => false,
    };
    let route = rest.iter().take_while(leads).count();
    let record = goal.target.record.as_deref();
    let reaches_it = |intent: &Intent| {
        let named = given(intent).or(intent.target.record.clone());
        named.zip(record).is_some_and(|(named, record)| fold(record).contains(&fold(&named)))
    };
    let is_a_question = matches!(goal.verb, Verb::Read { .. } | Verb::Note);
    let is_told_the_way = match goal.verb {
        _ if is_a_question => route == rest.len() && !mentions(&rest[0].said, "then|after|afterwards"),
        Verb::Click | Verb::Set | Verb::Check | Verb::Uncheck => {
            goal.target.name.is_some()
                && (is_a_deed(goal) || goal.verb != Verb::Click)
                && rest[..route].iter().any(reaches_it)
        }
        _ => false,
    };
    route.checked_sub(1).filter(|_| is_told_the_way)
}

/// "Fill in the following and press Create:" is followed by the values.
fn press_after_the_list(intents: &mut [Intent], text: &str) {
    let heads_a_list = |intent: &Intent| {
        let presses = intent.verb == Verb::Submit
            || intent.verb == Verb::Click && mentions(&intent.said, "click|press|hit");
        presses && text.contains(&format!("and {}:\n", intent.said))
            || intent.verb == Verb::Submit && text.contains(&format!("{}:\n", intent.said))
    };
    let Some(at) = intents.iter().position(heads_a_list) else { return };
    let values = intents[at + 1..].iter().take_while(|it| it.verb.fills()).count();
    if !intents[at + 1 + values..].iter().any(|later| matches!(later.verb, Verb::Click | Verb::Submit)) {
        intents[at..=at + values].rotate_left(1);
    }
}

/// A task that ends by finding something out, and uses it for nothing, wants to be told.
fn report_what_is_only_noted(intents: &mut [Intent]) {
    if let [.., last] = intents
        && last.verb == Verb::Note
        && !mentions(&last.said, "note|remember|copy|keep|memorise|memorize|jot|write")
    {
        last.verb = Verb::Read { field: None };
    }
}
