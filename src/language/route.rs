//! Puts a sentence's intents into the order in which they can be done.

use super::{announcement, paths, targets, unsaid};
use crate::domain::words::{mentions, same_name};
use crate::domain::{Intent, Plan, Target, Verb, lexicon};

/// `first` is the first of the intents that the instruction added. `text` has its variables filled in, and `written` not.
pub fn arrange(plan: &mut Plan, first: usize, text: &str, written: &str) {
    plan.intents[first..].iter_mut().for_each(targets::settle);
    plan.intents[first..].iter_mut().for_each(unsaid::field_by_the_verb);
    unsaid::thing_to_make(plan, first);
    drop_what_announces_items(&mut plan.intents, first);
    file_the_preamble(plan, first);
    file_the_empty_tick(plan, first);
    move_in_the_same_list(&mut plan.intents[first..]);
    save_after_the_rest(&mut plan.intents[first..], text);
    paths::unfold(plan, first, written);
    open_what_the_command_is_for(plan, first);
    announcement::settle(plan, first, text);
    submit_once(&mut plan.intents, first);
    plan.intents.extend(implied_sending(&plan.intents[first..]));
}

/// "Enter three lines, with Add for more rows" only announces the items.
fn drop_what_announces_items(intents: &mut Vec<Intent>, first: usize) {
    let is_an_item = |it: &Intent| it.target.place.as_deref() == Some(lexicon::LINE_ITEM);
    let announces = |it: &Intent| it.verb == Verb::Click && mentions(&it.said, "lines|rows");
    let Some(mut at) = (first..intents.len()).find(|at| is_an_item(&intents[*at])) else { return };
    while at > first && announces(&intents[at - 1]) {
        at -= 1;
        intents.remove(at);
    }
}

fn file_the_preamble(plan: &mut Plan, first: usize) {
    let is_preamble = |at: &usize| only_sets_out(&plan.intents[*at]) && at + 1 < plan.intents.len();
    if let Some(at) = (first..plan.intents.len()).find(is_preamble) {
        plan.background.push(plan.intents.remove(at).said);
    }
}

/// "Put both in" after the values themselves ticks nothing.
fn file_the_empty_tick(plan: &mut Plan, first: usize) {
    let is_empty = |pair: &[Intent]| {
        pair[0].verb == Verb::Set
            && pair[1].verb == Verb::Check
            && pair[1].target == Target { every: true, ..Target::default() }
            && mentions(&pair[1].said, "enter|type|put|fill")
    };
    if let Some(at) = plan.intents[first..].windows(2).position(is_empty) {
        plan.background.push(plan.intents.remove(first + at + 1).said);
    }
}

/// An arrow is the means of moving an entry, so the list is that of the entry before.
fn move_in_the_same_list(intents: &mut [Intent]) {
    for at in 1..intents.len() {
        let is_moved = intents[at].target.name_mentions("arrow|arrows");
        if is_moved && intents[at - 1..=at].iter().all(|intent| intent.verb == Verb::Set) {
            intents[at].target = intents[at - 1].target.clone();
        }
    }
}

fn submit_once(intents: &mut Vec<Intent>, first: usize) {
    let is_said_twice = |pair: &[Intent]| {
        let is_a_scrap = pair[0].target == Target::default()
            || !pair[0].said.contains(' ') && !lexicon::names_a_change(&pair[0].said);
        pair[0].verb == Verb::Submit && is_a_scrap && pair[1].verb == Verb::Submit
    };
    if let Some(at) = intents[first..].windows(2).position(is_said_twice) {
        intents.remove(first + at);
    }
}

/// In "Use File > Open to open notes.txt", the file is chosen after the path, and is no row that the path stands in.
fn open_what_the_command_is_for(plan: &mut Plan, first: usize) -> Option<()> {
    let opens_a_record = |pair: &[Intent]| {
        pair.iter().all(|it| it.verb == Verb::Click && it.said == pair[0].said && it.said.contains('>'))
            && pair[1].target.record.is_some()
            && pair[1]
                .target
                .name
                .as_deref()
                .is_some_and(|name| same_name(name.trim_end_matches(" to"), "open"))
    };
    let at = first + plan.intents[first..].windows(2).position(opens_a_record)?;
    let command = &mut plan.intents[at + 1];
    let file = Target { name: None, ..std::mem::replace(&mut command.target, Target::named("Open")) };
    let opening = Intent { said: command.said.clone(), ..Intent::new(Verb::Open, file) };
    plan.intents[at].target = Target { name: plan.intents[at].target.name.take(), ..Target::default() };
    plan.intents.insert(at + 2, opening);
    Some(())
}

/// "Before saving, tick Hauled" saves when its sentence is through.
fn save_after_the_rest(intents: &mut [Intent], text: &str) -> Option<()> {
    let at = intents.iter().position(|it| it.verb == Verb::Submit && it.said.starts_with("Before "))?;
    let sentence = text.split_once(&intents[at].said)?.1.split(". ").next()?;
    let count = intents[at + 1..].iter().take_while(|it| sentence.contains(&it.said)).count();
    intents[at..=at + count].rotate_left(1);
    Some(())
}

/// "Look through the list" names nothing to click: it says where the next order's target is.
fn only_sets_out(intent: &Intent) -> bool {
    let only_a_side = intent.target.side.is_some()
        && intent.target == Target { side: intent.target.side, ..Target::default() };
    let names_no_record =
        intent.target.record.is_none() && intent.target.ordinal.is_none() && !intent.target.quoted;
    let through = intent.said.split_whitespace().nth(1).is_some_and(|second| same_name(second, "through"));
    matches!(intent.verb, Verb::Click | Verb::Find)
        && names_no_record
        && (through || only_a_side)
        && !mentions(&intent.said, "click|to")
}

/// "Reply with the text …" and "Add a member called …" are not done until their form is sent.
fn implied_sending(intents: &[Intent]) -> Option<Intent> {
    let form = intents.iter().rposition(|intent| !intent.verb.fills()).map_or(0, |opener| opener + 1);
    let opener = intents[..form]
        .last()
        .filter(|opener| matches!(opener.verb, Verb::Click | Verb::Press(_)) && !opener.target.quoted);
    let first_word = |intent: &Intent| intent.said.split(' ').next().unwrap_or_default().to_owned();
    let (said, name) = match opener {
        _ if mentions(&first_word(intents.get(form)?), "search") => (&intents[form].said, "search"),
        Some(opener) if mentions(&first_word(opener), "reply|forward") => (&opener.said, "send"),
        Some(opener) if opener.target.name_mentions("save as|save copy|save a copy") => {
            (&opener.said, "save")
        }
        Some(opener) if mentions(&first_word(opener), "add|create|make") => (&opener.said, "save"),
        Some(opener) if opener.states_a_deed() && mentions(&opener.said, "a|an") => (&opener.said, "submit"),
        _ => return None,
    };
    Some(Intent { said: said.clone(), ..Intent::new(Verb::Submit, Target::named(name)) })
}
