//! Files, folders and the other items of lists, trees and icon views. One click selects an item, and two open it.

use super::caption::{self, Caption};
use super::folder::{self, is_a_file};
use super::title;
use crate::domain::words::{fold, mentions, same_name};
use crate::domain::{
    Button, Expect, Intent, Modifier, Purpose, Result, Risk, Step, Target, Value, Verb, record,
};
use crate::ground::{Query, Want};
use crate::skill::offer::{Offers, settled, trusted};
use crate::skill::{Situation, fold, option, scroll};
use crate::verify;

const SORTS: &str = "file|files|folder|folders|directory|document|item|items|entry|picture|photo|track|node";

/// The name of the item that the intent is about, where it is about nothing else.
fn sought(situation: &Situation) -> Option<String> {
    let intent = situation.intent();
    let target = &intent.target;
    let of_a_sort = target.noun.as_deref().is_some_and(|noun| mentions(noun, SORTS));
    let just_made = || {
        let named = |earlier: &Intent| match &earlier.value {
            Some(Value::Given(name)) if earlier.verb == Verb::Set => Some(name.to_string()),
            _ => None,
        };
        situation.earlier_intents().find_map(named).filter(|_| mentions(&intent.said, "new|that|it"))
    };
    let spoken_of_as_new = |name: &String| mentions(name, "new") && (of_a_sort || mentions(name, SORTS));
    match (&target.record, &target.name) {
        (Some(name), None) | (None, Some(name))
            if spoken_of_as_new(name) && !target.quoted && intent.verb != Verb::Click =>
        {
            just_made()
        }
        (None, Some(name)) if spoken_of_as_new(name) && opens(situation) => just_made(),
        (None, None) if of_a_sort && !target.every && target.ordinal.is_none() => just_made(),
        (Some(record), None) => Some(record.clone()),
        (None, Some(name)) if of_a_sort || intent.verb != Verb::Click || !intent.holding.is_empty() => {
            Some(name.clone())
        }
        (None, name) => name.clone().filter(|name| is_a_file(name)),
        _ => None,
    }
}

fn opens(situation: &Situation) -> bool {
    let intent = situation.intent();
    let own = intent.said.replace(intent.target.name.as_deref().unwrap_or("\0"), "");
    matches!(intent.verb, Verb::Open | Verb::DoubleClick)
        || mentions(&own, "open|enter|go|inside|into|navigate")
}

pub fn pick(offers: &mut Offers) -> Result<bool> {
    let situation = offers.situation;
    let intent = situation.intent();
    let of_files = intent.target.name.iter().chain(&intent.target.noun).any(|words| mentions(words, SORTS));
    if folder::enter_the_one_spoken_of(offers) {
        return Ok(true);
    } else if matches!(intent.value, Some(Value::Fitting { .. })) && (intent.verb == Verb::Click || of_files)
    {
        select_all_that_fit(offers);
        return Ok(true);
    } else if !matches!(
        intent.verb,
        Verb::Click | Verb::DoubleClick | Verb::RightClick | Verb::Open | Verb::Find
    ) {
        return Ok(false);
    } else if let (Some(record), Some(_), Verb::Click) =
        (&intent.target.record, &intent.target.name, &intent.verb)
    {
        return ask_for_its_menu(offers, record);
    }
    let Some(name) = sought(situation) else { return Ok(false) };
    let went_there =
        |step: &Step| step.aimed_at().is_some_and(|it| same_name(&it.text, &name)) && step.took_effect();
    let title = title(situation.screen);
    let is_open = same_name(title, &name) || situation.last_action().is_some_and(went_there);
    folder::go_to_the_one_named(offers);
    match caption::bearing(situation, &name) {
        _ if offers.suffice() => {}
        _ if is_open
            && opens(situation)
            && intent.verb != Verb::DoubleClick
            && !situation.screen.is_dialog() =>
        {
            offers.met("it is open");
        }
        Some(item) if intent.verb == Verb::Find => _ = offers.already("see", settled(item.line)),
        Some(item) => press(offers, &item),
        // A name may be that of a control after all, but a record is never guessed at.
        None if intent.target.record.is_none() => return Ok(false),
        None => offers.try_in_turn(&[
            folder::through_the_file_dialog,
            scroll,
            fold::unfold,
            super::window::try_another,
        ])?,
    }
    Ok(true)
}

/// A list beside a form shows the selected item's values there. Where none show, a double click opens its form.
pub fn select_before_editing(offers: &mut Offers) -> Result<bool> {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let intent = situation.intent();
    let gives_a_value = intent.verb.fills() && intent.target.name.is_some();
    if !gives_a_value || verify::edits_in_the_window(situation.steps, screen) || !screen.menus().is_empty() {
        return Ok(false);
    }
    let is_meant = |item: &Caption| match &intent.target.record {
        Some(record) => same_name(&item.text, record),
        None => {
            let quoted = [('"', '"'), ('\'', '\''), ('“', '”')]
                .map(|(open, close)| format!("{open}{}{close}", item.text));
            screen.is_dialog()
                && situation
                    .plan
                    .background
                    .iter()
                    .any(|remark| quoted.iter().any(|name| remark.contains(name)))
        }
    };
    let is_an_entry = |item: &Caption| item.line.kind.is_text() && record::is_listed(screen, item.line);
    let Some(item) = caption::all(screen).into_iter().filter(is_an_entry).find(is_meant) else {
        return Ok(false);
    };
    let has_its_own = screen
        .elements
        .iter()
        .any(|it| it.kind.is_input() && situation.belongs_to_its_record(it) && it.column.is_some());
    let is_at_hand = || -> Result<bool> {
        let want = if intent.verb == Verb::Set { Want::Enter } else { Want::Toggle };
        let query = Query::new(want, Target { record: None, ..intent.target.clone() });
        Ok(trusted(&situation.find(&query)?, Risk::Edits).is_some())
    };
    let (verb, count) = match situation.steps_to(Purpose::OpenRecord).count() {
        0 if !has_its_own => ("click", 1),
        1 if !is_at_hand()? => ("double-click", 2),
        _ => return Ok(false),
    };
    item.offer(offers, Purpose::OpenRecord, verb, vec![item.click(Button::Left, count, &[])]).expect =
        Expect::Nothing;
    Ok(true)
}

/// A command for an item is in its context menu. The bar's would act on whatever is selected.
fn ask_for_its_menu(offers: &mut Offers, name: &str) -> Result<bool> {
    let situation = offers.situation;
    let names_a_control =
        situation.intent().target.noun.as_deref().is_some_and(|noun| mentions(noun, "button|icon"));
    match caption::bearing(situation, name) {
        _ if situation.has_tried(Purpose::OpenRecord) => return Ok(false),
        _ if situation.has_tried(Purpose::Visit) => {}
        // "It" may be said of a file that has been opened, or whose dialog is up.
        _ if situation.screen.is_dialog()
            || situation.is_open(name) && !mentions(&situation.intent().said, "menu") =>
        {
            return Ok(false);
        }
        Some(item) if names_a_control => {
            item.offer(offers, Purpose::OpenRecord, "click", vec![item.click(Button::Left, 1, &[])]).expect =
                Expect::Nothing;
        }
        Some(item) => {
            _ = item.offer(offers, Purpose::Visit, "right-click", vec![item.click(Button::Right, 1, &[])])
        }
        None => scroll(offers)?,
    }
    Ok(true)
}

fn press(offers: &mut Offers, item: &Caption) {
    let situation = offers.situation;
    let intent = situation.intent();
    // A side bar opens a place at one click, and a file dialog's own button may be the task's next step.
    let in_a_side_bar = situation.screen.is_dialog()
        && item.bounds.centre().x < situation.screen.bounds.left + 0.2 * situation.screen.bounds.width();
    let opened_next = situation.screen.is_dialog()
        && situation.next_intent().is_some_and(|next| {
            next.verb != Verb::Open
                && next
                    .target
                    .name
                    .as_deref()
                    .is_some_and(|name| ["open", "ok"].contains(&fold(name).as_str()))
        });
    let (verb, button, count) = match intent.verb {
        Verb::RightClick => ("right-click", Button::Right, 1),
        Verb::DoubleClick => ("double-click", Button::Left, 2),
        _ if opens(situation) && !in_a_side_bar && !opened_next => ("double-click", Button::Left, 2),
        _ => ("click", Button::Left, 1),
    };
    let candidate = item.offer(offers, Purpose::Act, verb, vec![item.click(button, count, &intent.holding)]);
    // An item that is selected already has nothing more to show.
    if verb == "click" && intent.holding.is_empty() && item.line.colour.is_some() {
        candidate.expect = Expect::Nothing;
    }
}

/// Only where all the items show, since one that was missed would go unnoticed.
fn select_all_that_fit(offers: &mut Offers) {
    let situation = offers.situation;
    let mut fitting = caption::all(situation.screen);
    fitting.retain(|item| {
        item.line.kind.is_text() && item.readings().iter().any(|name| option::fits(situation, name))
    });
    let own = &situation.own_steps()[situation.steps_to(Purpose::Dismiss).count()..];
    if own.is_empty() {
        scroll::onwards(offers);
    } else if let ([wheel], [first, others @ ..]) = (own, &fitting[..])
        && !wheel.took_effect()
    {
        let added = others.iter().map(|item| item.click(Button::Left, 1, &[Modifier::PRIMARY]));
        let clicks = [first.click(Button::Left, 1, &[])].into_iter().chain(added).collect();
        first.offer(offers, Purpose::Act, &format!("select {} items, from", fitting.len()), clicks);
    }
}

/// The wheel changes a combo box, a spin box or the tabs that it is over, so a dialog of such controls is left alone.
pub fn scroll(offers: &mut Offers) -> Result<()> {
    let screen = offers.situation.screen;
    let inputs = screen.elements.iter().filter(|element| element.kind.is_input()).count();
    if inputs < 4 || !screen.is_dialog() {
        scroll::onwards(offers);
    }
    Ok(())
}
