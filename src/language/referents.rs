//! Values that a task gives by way of others: "the same date", or a text with a noted number in it.

use crate::domain::words::{mentions, stems};
use crate::domain::{Intent, Plan, Text, Value, Verb, calendar};

/// `first` is the first of the intents that the sentence added.
pub fn resolve(plan: &mut Plan, first: usize) {
    let mut at = first;
    while let Some(intent) = plan.intents.get(at) {
        let earlier = &plan.intents[..at];
        if let Some(value) = plan.intents.get(at + 1).and_then(|next| announced_by(intent, next, earlier)) {
            let given = plan.intents.remove(at + 1);
            plan.intents[at].value = Some(value);
            plan.intents[at].said += &format!(": {}", given.said);
        } else if follows_the_last(intent, earlier) {
            let (before, after) = plan.intents.split_at_mut(at);
            if let Some(Value::Given(Text(pieces))) = &mut before[at - 1].value {
                pieces.extend(Text::plain(" ").0);
            }
            (after[0].verb, after[0].target) = (Verb::Type, before[at - 1].target.clone());
        } else if names_the_field_of_the_last(intent, earlier) {
            let target = plan.intents.remove(at).target;
            plan.intents[at - 1].target = target;
            continue;
        } else if let Some(value) = given_before(intent, earlier) {
            plan.intents[at].value = Some(value);
        } else if let Some(pieces) = around_a_blank(intent, &plan.intents) {
            let count = pieces.len();
            plan.intents.splice(at..=at, pieces);
            at += count - 1;
        }
        at += 1;
    }
}

/// "Type this into Notes: …" points ahead to its value.
fn announced_by(intent: &Intent, next: &Intent, earlier: &[Intent]) -> Option<Value> {
    let points_ahead = intent.verb == Verb::Set
        && mentions(&intent.said, "this|the following")
        && matches!(intent.value, Some(Value::Noted(_)));
    let is_bare = next.verb == Verb::Set && next.target.name.is_none();
    next.value
        .clone()
        .filter(|_| points_ahead && is_bare && !earlier.iter().any(|other| other.verb == Verb::Note))
}

fn follows_the_last(intent: &Intent, earlier: &[Intent]) -> bool {
    let goes_on = |last: &Intent| {
        last.verb == Verb::Set && [&last.said, &intent.said].iter().any(|said| mentions(said, "followed by"))
    };
    intent.verb == Verb::Set
        && intent.target.name.is_none()
        && matches!(intent.value, Some(Value::Noted(_)))
        && earlier.last().is_some_and(goes_on)
}

/// In "Ask for Oslo: type it into Station", the second order only says where the first one's value goes.
fn names_the_field_of_the_last(intent: &Intent, earlier: &[Intent]) -> bool {
    let has_no_field = |last: &Intent| {
        last.verb == Verb::Set
            && last.target.noun.is_none()
            && !last.logs_in()
            && !mentions(&last.said, "type|enter|put")
    };
    intent.value == Some(Value::Noted(String::new()))
        && intent.verb == Verb::Set
        && earlier.last().is_some_and(has_no_field)
        && !earlier.iter().any(|other| other.verb == Verb::Note)
        && !mentions(&intent.said, "again|too|also|repeat|confirm")
}

/// "The same day" is the last date that was entered, where nothing was noted by that name.
fn given_before(intent: &Intent, earlier: &[Intent]) -> Option<Value> {
    let Some(Value::Noted(words)) = &intent.value else { return None };
    let shares_a_word = |other: &Intent| {
        let own = stems(&format!(
            "{} {}",
            other.target.name.as_deref().unwrap_or_default(),
            other.target.noun.as_deref().unwrap_or_default()
        ));
        stems(words).iter().any(|stem| own.contains(stem))
    };
    let mut notes = earlier.iter().filter(|other| other.verb == Verb::Note).peekable();
    let has_notes = notes.peek().is_some();
    if notes.any(shares_a_word) || has_notes && !mentions(&intent.said, "same|new") {
        return None;
    }
    let is_a_date = |other: &Intent| {
        other
            .given()
            .is_some_and(|text| calendar::date(&text.to_string(), Some(calendar::Order::DayFirst)).is_some())
    };
    let mut given = earlier
        .iter()
        .rev()
        .filter(|other| other.verb == Verb::Set && other.given().is_some() && !other.logs_in());
    let made = earlier
        .windows(2)
        .rfind(|pair| pair[0].states_a_deed() && shares_a_word(&pair[0]) && pair[1].verb == Verb::Set);
    let source = match mentions(words, "day|date") {
        false if made.is_some() => made.map(|pair| &pair[1]),
        true => given.find(|other| is_a_date(other)),
        false => given
            .clone()
            .find(|other| shares_a_word(other))
            .or(given.next().filter(|_| mentions(&intent.said, "same|again"))),
    };
    source?.value.clone()
}

/// "Order 0000" or "Order <number>", where a value has been noted that nothing else uses.
fn around_a_blank(intent: &Intent, all: &[Intent]) -> Option<Vec<Intent>> {
    let (Verb::Set, Some(Value::Given(text))) = (&intent.verb, &intent.value) else { return None };
    let is_unused = all.iter().any(|other| other.verb == Verb::Note)
        && !all.iter().any(|other| matches!(other.value, Some(Value::Noted(_))));
    let text = Some(text.to_string()).filter(|_| is_unused && !text.has_secret())?;
    let bracketed = [('<', '>'), ('[', ']')].into_iter().find_map(|(open, close)| {
        let start = text.find(open)?;
        Some(start..start + text[start..].find(close)? + 1)
    });
    let is_a_blank =
        |word: &&str| word.len() > 2 && "0XxN#_?".chars().any(|mark| word.chars().all(|it| it == mark));
    let blank = bracketed.or_else(|| {
        let word = text.split([' ', '.', ',', '-']).find(is_a_blank)?;
        text.find(word).map(|start| start..start + word.len())
    })?;
    let plain = |piece: &str| (!piece.is_empty()).then(|| Value::Given(Text::plain(piece)));
    let pieces = [plain(&text[..blank.start]), Some(Value::Noted(String::new())), plain(&text[blank.end..])];
    Some(in_pieces(intent, pieces.into_iter().flatten().collect()))
}

/// The first piece replaces what the field held, and the others follow it.
pub fn in_pieces(intent: &Intent, pieces: Vec<Value>) -> Vec<Intent> {
    let verbs = std::iter::once(Verb::Set).chain(std::iter::repeat(Verb::Type));
    verbs.zip(pieces).map(|(verb, value)| Intent { verb, value: Some(value), ..intent.clone() }).collect()
}
