//! Puts a sentence's intents into the order in which they can be done.

use super::{announcement, paths, unsaid};
use crate::domain::words::{mentions, same_name};
use crate::domain::{Intent, Plan, Side, Target, Value, Verb, lexicon};

const WIDGETS: &str = "button|buttons|link|links|tab|tabs|box|boxes|textbox|textarea|field|fields|input|list|dropdown|\
    drop down|menu|checkbox|checkboxes|switch|toggle|slider|spinner|icon|arrow|section|sections|panel|row|rows|result|\
    results|entry|item|option|bar|area|editor|picker|widget|control|dialog|folder|file|radio|select";

/// `first` is the first of the intents that the instruction added. `text` has its variables filled in, and `written` not.
pub fn arrange(plan: &mut Plan, first: usize, text: &str, written: &str) {
    plan.intents[first..].iter_mut().for_each(settle_name);
    plan.intents[first..].iter_mut().for_each(unsaid::field_by_the_verb);
    unsaid::thing_to_make(plan, first);
    // "Enter three lines, with Add for more rows" only announces the items.
    if let Some(mut at) =
        plan.intents.iter().position(|it| it.target.place.as_deref() == Some(lexicon::LINE_ITEM))
    {
        while at > first
            && plan.intents[at - 1].verb == Verb::Click
            && mentions(&plan.intents[at - 1].said, "lines|rows")
        {
            at -= 1;
            plan.intents.remove(at);
        }
    }
    let is_preamble = |at: &usize| only_sets_out(&plan.intents[*at]) && at + 1 < plan.intents.len();
    if let Some(at) = (first..plan.intents.len()).find(is_preamble) {
        plan.background.push(plan.intents.remove(at).said);
    }
    // "Put both in" after the values themselves ticks nothing.
    let is_empty = |pair: &[Intent]| {
        pair[0].verb == Verb::Set
            && pair[1].verb == Verb::Check
            && pair[1].target == Target { every: true, ..Target::default() }
            && mentions(&pair[1].said, "enter|type|put|fill")
    };
    if let Some(at) = plan.intents[first..].windows(2).position(is_empty) {
        plan.background.push(plan.intents.remove(first + at + 1).said);
    }
    // An arrow is the means of moving an entry, so the list is that of the entry before.
    for at in first + 1..plan.intents.len() {
        let is_moved =
            plan.intents[at].target.name.as_deref().is_some_and(|name| mentions(name, "arrow|arrows"));
        if is_moved && plan.intents[at - 1..=at].iter().all(|intent| intent.verb == Verb::Set) {
            plan.intents[at].target = plan.intents[at - 1].target.clone();
        }
    }
    save_after_the_rest(&mut plan.intents[first..], text);
    paths::unfold(plan, first, written);
    open_what_the_command_is_for(plan, first);
    announcement::settle(plan, first, text);
    let is_said_twice = |pair: &[Intent]| {
        let is_a_scrap = pair[0].target == Target::default()
            || !pair[0].said.contains(' ') && !lexicon::names_a_change(&pair[0].said);
        pair[0].verb == Verb::Submit && is_a_scrap && pair[1].verb == Verb::Submit
    };
    if let Some(at) = plan.intents[first..].windows(2).position(is_said_twice) {
        plan.intents.remove(first + at);
    }
    plan.intents.extend(implied_sending(&plan.intents[first..]));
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
    let is_to_go =
        mentions(&intent.said, "no longer exist|no longer exists|not exist|be gone|no longer be there");
    if intent.verb == Verb::Click && target.record.is_some() && is_to_go && !target.quoted {
        (target.name, target.noun) = (Some("delete".into()), None);
    }
    // "The three letters from Ada" are all that bear her name.
    let counts = |noun: &str| {
        noun.ends_with('s')
            && intent.said.split_once(noun).is_some_and(|(lead, _)| mentions(lead, "two|three|four|five|six"))
    };
    target.every |= intent.verb == Verb::Check
        && target.name.is_none()
        && target.record.is_some()
        && target.noun.as_deref().is_some_and(|noun| counts(noun) && !mentions(noun, "boxes|checkboxes"));
    // "All" takes in every row, whoever was spoken of last.
    if intent.verb == Verb::Check
        && target.every
        && target.record.as_ref().is_some_and(|name| !intent.said.contains(name))
    {
        target.record = None;
    }
    if intent.verb == Verb::DoubleClick && target.noun.is_none() && !target.quoted {
        target.noun = target.name.take_if(|name| name == "folder" || name == "file");
    }
    // What is picked at one side of a window is an entry there, and no field's value.
    let is_at_a_side = *target == (Target { side: target.side, ..Target::default() })
        && matches!(target.side, Some(Side::Left | Side::Right));
    if let (Verb::Set, Some(Value::Given(entry)), true) =
        (&intent.verb, &intent.value, is_at_a_side && mentions(&intent.said, "pick|choose|select"))
    {
        target.name = Some(entry.to_string());
        (intent.verb, intent.value) = (Verb::Click, None);
    }
    // A plan of seats or shelves has a letter at the start of each row.
    let row = intent.said.split_once(" row ").and_then(|(_, rest)| rest.split([' ', ',']).next());
    if let Some(letter) =
        row.filter(|it| it.len() == 1 && it.starts_with(char::is_uppercase) && intent.verb == Verb::Click)
    {
        (target.record, target.place) = (Some(letter.to_owned()), None);
    }
    // "The link to the archive" names it by where it leads.
    if intent.verb == Verb::Click && *target == (Target { noun: target.noun.clone(), ..Target::default() }) {
        let after = |link: &str| {
            intent.said.split_once(&format!("{} {link} ", target.noun.as_deref()?)).map(|(_, rest)| rest)
        };
        target.name = after("to the")
            .or(after("for the"))
            .filter(|name| name.split(' ').count() < 4)
            .map(str::to_owned);
    }
    if intent.verb == Verb::Click && target.name.is_none() && target.noun.as_deref() == Some("tab") {
        target.name = target.place.take();
    }
    if intent.verb == Verb::Click && *target == (Target { place: target.place.clone(), ..Target::default() })
    {
        target.name = target.place.take();
    }
}

/// "Reply with the text …" and "Add a member called …" are not done until their form is sent.
fn implied_sending(intents: &[Intent]) -> Option<Intent> {
    let fills = |intent: &Intent| intent.verb.fills();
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
