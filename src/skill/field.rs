//! Typing into a field, and what to do when it does not take the text.

use super::compare::sole;
use super::offer::{Offers, best, settled};
use super::{Situation, amend, calendar, desktop, dialog, explore, option, respell, select, slider};
use crate::domain::words::{mentions, number, same_name};
use crate::domain::{
    Action, Candidate, Chord, Element, Expect, Intent, Key, Kind, Modifier, Point, Purpose, Result, Risk,
    Screen, Step, Target, Text, Value, Verb, lexicon, spoken,
};
use crate::ground::{Query, Want};
use crate::verify::{Found, reads_as, suggestion};

const MOST_ATTEMPTS: usize = 2;

/// Whether its own words, its icon or its button mark it as a search box.
pub fn searches(screen: &Screen, field: &Element) -> bool {
    let beside = [screen.left_of(field), screen.right_of(field)]
        .into_iter()
        .flatten()
        .filter(|next| next.bounds.gap(field.bounds) < 40.0);
    // A setting's long label may speak of searching.
    let says_so = |words: &str| words.split(' ').count() < 8 && mentions(words, lexicon::SEARCH);
    field.state.hint && says_so(&field.text)
        || beside.chain([field]).any(|element| element.shows_icon("search") || says_so(element.name()))
}

/// The left end is clear of icons, and is where a date's first part stands.
pub fn start_of(field: &Element) -> Point {
    let line = field.first_line();
    // A spin box is mostly its buttons.
    let inset = if field.shows_icon("add") || field.shows_icon("minus") { 16.0 } else { 40.0 };
    let x = field
        .words
        .first()
        .map_or(line.left + (line.width() / 2.0).min(inset), |word| word.bounds.left + 4.0);
    Point::new(x, line.centre().y)
}

/// The key for it in the program that has the keyboard.
pub fn select_all(situation: &Situation) -> Action {
    match situation.frame.active_window() {
        Some(window) if window.program.has_tk_keys => Action::select_all_in_tk(),
        _ => Action::select_all(),
    }
}

pub fn typing_over(situation: &Situation, field: &Element, text: &Text) -> Vec<Action> {
    let mut actions = vec![Action::click(start_of(field))];
    if keeps_its_old_text(situation, field) {
        let to_the_end = Action::Press { chord: Chord { holding: vec![Modifier::Shift], key: Key::End } };
        actions.extend([Action::press(Key::Home), to_the_end]);
    } else if !field.value().is_empty() || !field.state.exact {
        actions.push(select_all(situation));
    }
    actions.push(if text.to_string().is_empty() {
        Action::press(Key::Backspace)
    } else {
        Action::Type { text: text.clone() }
    });
    actions
}

/// Whether a desktop's field of one line has grown by what was typed over it, as it does if nothing was selected.
fn keeps_its_old_text(situation: &Situation, field: &Element) -> bool {
    let added_to_it = |step: &Step| {
        let typed = step.action().and_then(|taken| taken.actions.iter().find_map(Action::typed));
        step.edited().zip(typed).is_some_and(|(old, typed)| {
            old.bounds.overlap(field.bounds) > 0.5
                && !old.value().is_empty()
                && field.value().chars().count()
                    >= typed.to_string().chars().count() + old.value().chars().count()
        })
    };
    situation.screen.is_desktop()
        && !field.is_a_text_area()
        && situation.steps_to(Purpose::Act).any(added_to_it)
}

pub fn enter(offers: &mut Offers, found: Found, value: &Text) {
    if amend::keeps_the_rest(offers, found, value) {
        return;
    }
    let (situation, field) = (offers.situation, found.element);
    let is_quoted =
        ['"', '“', '\''].iter().any(|mark| situation.intent().said.contains(&format!("{mark}{value}")));
    let is_literal = (is_quoted || !situation.is_in_words()) && spoken::amount(&value.to_string()).is_some();
    let text =
        if is_literal { value.clone() } else { respell::for_the_field(situation.screen, field, value) };
    type_over(offers, found, text);
}

pub fn type_over(offers: &mut Offers, found: Found, text: Text) {
    let (situation, field) = (offers.situation, found.element);
    let mut actions = typing_over(situation, field, &text);
    let sent_later = situation
        .later_intents()
        .iter()
        .find(|next| !next.verb.fills())
        .is_some_and(|next| matches!(next.verb, Verb::Click | Verb::Submit | Verb::Press(_)));
    let key_follows = situation.next_intent().is_some_and(|next| matches!(next.verb, Verb::Press(_)));
    // In a dialog, Enter presses its main button.
    if situation.screen.is_dialog() {
        // A spin box takes its number only on being left.
        actions
            .extend((number(&text.to_string()).is_some() && !key_follows).then(|| Action::press(Key::Tab)));
    } else if searches(situation.screen, field) && !sent_later && situation.next_intent().is_some() {
        actions.push(Action::press(Key::Enter));
    }
    let takes_a_suggestion = matches!(situation.intent().value, Some(Value::Fitting { .. }));
    let candidate = offers.aimed(Purpose::Act, &format!("type \"{text}\" into"), found, actions);
    (candidate.risk, candidate.completes) = (Risk::Edits, !takes_a_suggestion);
    candidate.expect = Expect::Reads { at: field.bounds, value: text };
}

/// Meets a Type: at the caret, or after the text of the field that it names.
pub fn type_on(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    let Some(text) = situation.value().filter(|_| !situation.has_tried(Purpose::Act)) else { return Ok(()) };
    if *target == Target::default() {
        offers.unaimed(Purpose::Act, format!("type \"{text}\""), vec![Action::Type { text }]).risk =
            Risk::Edits;
        return Ok(());
    }
    let fields: Vec<&Element> = situation.screen.of_kind(Kind::Field).collect();
    best(situation.find_among(&Query::new(Want::Enter, target.clone()), &fields)?)
        .for_each(|found| append(offers, found, &text));
    explore::explore(offers)
}

pub fn append(offers: &mut Offers, field: Found, text: &Text) {
    let focus = Action::click(field.element.first_line().centre());
    let actions = vec![focus, Action::to_the_end_of_the_text(), Action::Type { text: text.clone() }];
    let candidate = offers.aimed(Purpose::Act, &format!("add \"{text}\" to"), field, actions);
    candidate.risk = Risk::Edits;
    // Only a witness knows all that the field held.
    if field.element.state.exact && !text.to_string().ends_with('\n') {
        let value = Text([Text::plain(field.element.value()).0, text.0.clone()].concat());
        candidate.expect = Expect::Reads { at: field.element.bounds, value };
    }
}

/// A form that wants a new password twice is given it twice, as soon as the second box shows.
pub fn repeat_the_password(offers: &mut Offers) -> bool {
    let situation = offers.situation;
    let on_this_page = situation.steps_on_this_page().take_while(|step| !step.sent);
    let secrets = on_this_page.filter(|step| step.action().is_some_and(Candidate::types_a_secret));
    let Some(typing) = sole(secrets) else { return false };
    let gives_one = |later: &Intent| matches!(&later.value, Some(Value::Given(text)) if text.has_secret());
    if situation.plan.intents[situation.id..].iter().take_while(|it| it.verb == Verb::Set).any(gives_one) {
        return false;
    }
    let text = typing.action().and_then(|taken| taken.actions.iter().find_map(Action::typed));
    let asks_again = |field: &&Element| {
        let is_masked =
            situation.frame.password_boxes.iter().any(|masked| masked.overlap(field.bounds) > 0.3);
        is_masked
            && field.value().is_empty()
            && mentions(field.name(), "again|confirm|confirmation|repeat|retype|verify|re enter")
    };
    let (Some(text), Some(field)) = (text, situation.screen.of_kind(Kind::Field).find(asks_again)) else {
        return false;
    };
    enter(offers, settled(field), text);
    offers.make_the_last_preparatory();
    true
}

/// A list of suggestions may drop only after the value has been read back.
pub fn take_a_late_suggestion(offers: &mut Offers) -> bool {
    let situation = offers.situation;
    let Some(typing) =
        situation.steps.last().filter(|step| step.took_effect() && !step.navigated && !step.sent)
    else {
        return false;
    };
    let typed = typing.action().and_then(|taken| taken.actions.last()?.typed()).map(Text::to_string);
    let is_the_task_s = matches!(situation.intent().verb, Verb::Press(_))
        || situation
            .intent()
            .target
            .name
            .as_deref()
            .zip(typed.as_deref())
            .is_some_and(|(name, typed)| same_name(name, typed));
    let field =
        typing.edited().filter(|it| !is_the_task_s && !situation.peeks && !searches(&typing.screen, it));
    let offered = field.zip(typed).and_then(|(field, typed)| {
        suggestion(&situation.fresh(), field.bounds, &typed)
            .filter(|entry| entry.bounds.gap(field.bounds) < 60.0)
    });
    if let Some(entry) = offered {
        offers.click(Purpose::Dismiss, settled(entry)).expect = Expect::Nothing;
    }
    offered.is_some()
}

/// One field a step, until each of them has had the value.
pub fn enter_in_all(offers: &mut Offers, fields: &[&Element], value: &Text) {
    let done = offers.situation.steps_to(Purpose::Adjust).filter(|step| step.took_effect()).count();
    let failed = offers.situation.own_steps().iter().any(|step| !step.took_effect());
    if let Some(field) = fields.get(done).filter(|_| !failed) {
        enter(offers, settled(field), value);
        if done + 1 < fields.len() {
            offers.make_the_last_preparatory();
        }
    }
}

/// `first` typed into `field`, and that did not meet the intent.
pub fn mend(offers: &mut Offers, first: &Step, field: &Element, value: &Text) -> Result<()> {
    let situation = offers.situation;
    if situation.frame.native_list_open {
        // Sight took a list for a field.
        select::choose(offers, first, field);
        return Ok(());
    }
    let fresh = situation.screen.new_since(&first.screen);
    let now = situation.again(first);
    let wanted = value.to_string();
    let hangs =
        |entry: &&Element| !entry.kind.is_input() && entry.bounds.intersection(field.bounds).width() > 0.0;
    let offered = suggestion(&fresh, field.bounds, &wanted)
        .filter(|entry| option::fits(situation, &entry.text))
        .or_else(|| fresh.iter().copied().filter(hangs).find(|entry| option::fits(situation, &entry.text)));
    let attempts = situation.steps_to(Purpose::Act).count();
    if let Some(entry) = offered.filter(|_| attempts <= MOST_ATTEMPTS) {
        let candidate = offers.click(Purpose::Act, settled(entry));
        (candidate.risk, candidate.expect) =
            (Risk::Edits, Expect::Reads { at: field.bounds, value: Text::plain(&entry.text) });
    } else if let Some(now) =
        now.filter(|now| option::fits(situation, now.value()) || reads_as(now, &wanted) && attempts > 1)
    {
        offers.already("keep", settled(now));
    } else if situation.screen.is_desktop() && attempts == 1 && !value.has_secret() {
        desktop::check_by_selecting(offers, now.unwrap_or(field), value);
    } else if let Some(now) =
        now.filter(|now| attempts <= MOST_ATTEMPTS && keeps_its_old_text(situation, now))
    {
        enter(offers, settled(now), value);
    } else if let Some(now) = now.filter(|now| number(now.value()).is_some() && number(&wanted).is_some()) {
        slider::step(offers, now, value);
    } else if !calendar::pick(offers, field, &wanted) {
        if !situation.has_tried(Purpose::Dismiss) {
            dialog::clear_away(offers)?;
        }
        if let Some(now) = now.filter(|_| {
            attempts < MOST_ATTEMPTS + usize::from(situation.screen.is_desktop()) && !offers.suffice()
        }) {
            enter(offers, settled(now), value);
        }
    }
    Ok(())
}
