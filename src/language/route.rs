//! Puts a sentence's intents into the order in which they can be done.

use crate::domain::words::{mentions, same_name};
use crate::domain::{Intent, Plan, Target, Value, Verb};

const WIDGETS: &str = "button|buttons|link|links|tab|tabs|box|boxes|textbox|textarea|field|fields|input|list|dropdown|\
    drop down|menu|checkbox|checkboxes|switch|toggle|slider|spinner|icon|arrow|section|sections|panel|row|rows|result|\
    results|entry|item|option|bar|area|editor|picker|widget|control|dialog|folder|file|radio|select";

/// `first` is the first of the intents that the sentence added.
pub fn arrange(plan: &mut Plan, first: usize) {
    plan.intents[first..].iter_mut().for_each(settle_name);
    let is_preamble = |at: &usize| only_sets_out(&plan.intents[*at]) && at + 1 < plan.intents.len();
    if let Some(at) = (first..plan.intents.len()).find(is_preamble) {
        plan.background.push(plan.intents.remove(at).said);
    }
    ask_last(plan, first);
    let mut at = first;
    while at < plan.intents.len() {
        match route_given_later(&plan.intents, at) {
            Some(reached) => put_off(plan, at, reached),
            None => at += 1,
        }
    }
    plan.intents.extend(implied_sending(&plan.intents[first..]));
}

/// A question that opens a task is answered where the way that follows it ends, if that way stores nothing.
fn ask_last(plan: &mut Plan, first: usize) {
    let reads = |intent: &Intent| matches!(intent.verb, Verb::Read { .. });
    let asks = |intent: &&Intent| {
        reads(intent)
            && mentions(
                intent.said.split([' ', '\'']).next().unwrap_or_default(),
                "what|how|which|who|when|where",
            )
    };
    let questions = plan.intents[first..].iter().take_while(asks).count();
    let way = &plan.intents[first + questions..];
    let stores = |intent: &Intent| {
        matches!(intent.verb, Verb::Submit | Verb::Confirm | Verb::Dismiss)
            || mentions(&intent.said, "delete|remove|save|quit|close|log out")
    };
    if way.last().is_some_and(|last| {
        reads(last)
            && last.target.record.is_none()
            && last.target.name.as_deref().is_none_or(|name| name == "result")
    }) {
        plan.background.extend(plan.intents.drain(first..first + questions).map(|question| question.said));
    } else if !way.iter().any(|intent| stores(intent) || reads(intent)) {
        plan.intents[first..].rotate_left(questions);
    }
}

/// "Look through the list" names nothing to click: it says where the next order's target is.
fn only_sets_out(intent: &Intent) -> bool {
    let names_no_record =
        intent.target.record.is_none() && intent.target.ordinal.is_none() && !intent.target.quoted;
    let through = intent.said.split_whitespace().nth(1).is_some_and(|second| same_name(second, "through"));
    matches!(intent.verb, Verb::Click | Verb::Find)
        && names_no_record
        && through
        && !mentions(&intent.said, "click|to")
}

/// A "sort of control" that is none, such as "date", is the control's name. So is a place that is clicked.
fn settle_name(intent: &mut Intent) {
    let target = &mut intent.target;
    let names_a_control =
        matches!(intent.verb, Verb::Set | Verb::Read { .. } | Verb::Note | Verb::Check | Verb::Uncheck);
    if target.name.is_none() && names_a_control && !target.every && target.ordinal.is_none() {
        target.name = target.noun.take_if(|noun| !mentions(noun, WIDGETS) && intent.verb != Verb::Check);
    }
    if let (None, Some(nth @ 1..), Some("page")) = (&target.name, target.ordinal, target.noun.as_deref()) {
        *target = Target { place: target.place.take(), ..Target::named(nth.to_string()) };
    }
    // A proper name that a control stands beside is that of its row.
    let beside = |place: &mut String| {
        let before = intent.said.split(place.as_str()).next().unwrap_or_default();
        let proper = place.starts_with(char::is_uppercase) || before.ends_with(['"', '\'', '“', '‘']);
        proper && mentions(before, "next to|beside|row")
    };
    if target.record.is_none() {
        target.record = target.place.take_if(beside);
    }
    if intent.verb == Verb::Click && *target == (Target { place: target.place.clone(), ..Target::default() })
    {
        target.name = target.place.take();
    }
}

fn reaches(intent: &Intent, record: &str) -> bool {
    match (&intent.verb, &intent.value) {
        (Verb::Search, Some(Value::Given(words))) => same_name(&words.to_string(), record),
        (Verb::Find | Verb::Open, _) => {
            intent.target.record.as_deref().is_some_and(|other| same_name(other, record))
        }
        _ => false,
    }
}

/// In "I need X's number. Find them under Members", the goal comes before its route. Gives the route's last intent.
fn route_given_later(intents: &[Intent], at: usize) -> Option<usize> {
    let goal = &intents[at];
    let record =
        goal.target.record.as_deref().filter(|_| matches!(goal.verb, Verb::Read { .. } | Verb::Click))?;
    let opens_the_task =
        intents[..at].iter().all(|earlier| earlier.target.record.is_none() && !reaches(earlier, record));
    let first = (at + 1..intents.len()).find(|later| reaches(&intents[*later], record))?;
    let last = (first..intents.len()).take_while(|later| reaches(&intents[*later], record)).last()?;
    (opens_the_task && goal.target.name.is_some()).then_some(last)
}

/// A goal that the route goes on to spell out is only background. Any other is done where the route ends.
fn put_off(plan: &mut Plan, at: usize, reached: usize) {
    let same_sort = |later: &Intent| match plan.intents[at].verb {
        Verb::Click => matches!(later.verb, Verb::Click | Verb::Submit),
        _ => matches!(later.verb, Verb::Read { .. }),
    };
    if plan.intents[reached..].iter().any(same_sort) {
        plan.background.push(plan.intents.remove(at).said);
    } else {
        plan.intents[at..=reached].rotate_left(1);
    }
}

/// "Reply with the text …" and "Add a member called …" are not done until their form is sent.
fn implied_sending(intents: &[Intent]) -> Option<Intent> {
    let fills = |intent: &Intent| matches!(intent.verb, Verb::Set | Verb::Check | Verb::Uncheck);
    let form = intents.iter().rposition(|intent| !fills(intent)).map_or(0, |opener| opener + 1);
    let opener = intents[..form]
        .last()
        .filter(|opener| matches!(opener.verb, Verb::Click | Verb::Press(_)) && !opener.target.quoted);
    let first_word = |intent: &Intent| intent.said.split(' ').next().unwrap_or_default().to_owned();
    let (said, name) = match opener {
        _ if mentions(&first_word(intents.get(form)?), "search") => (&intents[form].said, "search"),
        Some(opener) if mentions(&first_word(opener), "reply|forward") => (&opener.said, "send"),
        Some(opener)
            if opener
                .target
                .name
                .as_deref()
                .is_some_and(|name| mentions(name, "save as|save copy|save a copy")) =>
        {
            (&opener.said, "save")
        }
        Some(opener) if mentions(&first_word(opener), "add|create|make") => (&opener.said, "save"),
        Some(opener) if opener.states_a_deed() && mentions(&opener.said, "a|an") => (&opener.said, "submit"),
        _ => return None,
    };
    Some(Intent { said: said.clone(), ..Intent::new(Verb::Submit, Target::named(name)) })
}
