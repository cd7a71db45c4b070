//! Drop-down lists, the system's and scripted ones.

use super::offer::{Offers, best, settled};
use super::{Situation, field, option, scroll, second_reading, yes_or_no};
use crate::domain::words::{fold, mentions, same_name};
use crate::domain::{
    Action, Element, Expect, Intent, Key, Kind, Purpose, Rect, Result, Risk, Step, Target, Text, Verb, record,
};
use crate::ground::{Query, Want};
use crate::verify::Found;

const MOST_OPENINGS: usize = 3;
const FEWEST_THAT_SCROLL: usize = 12;

pub fn open(offers: &mut Offers, select: Found) {
    if option::fits(offers.situation, select.element.value()) {
        offers.already("keep", select);
    } else {
        // A system list may be drawn outside the picture.
        let candidate = offers.click(Purpose::OpenInput, select);
        (candidate.risk, candidate.expect) = (Risk::Edits, Expect::Nothing);
    }
}

pub fn is_choosing(situation: &Situation) -> bool {
    situation.has_tried(Purpose::OpenInput)
}

pub fn close_the_list(offers: &mut Offers) {
    offers.unaimed(Purpose::Dismiss, "close the list", vec![Action::press(Key::Escape)]).expect =
        Expect::Nothing;
}

/// Types into an open list's own search box, which has the focus.
pub fn narrow_the_list(offers: &mut Offers, text: Text) {
    offers.unaimed(Purpose::Adjust, format!("narrow the list to \"{text}\""), vec![Action::Type { text }]);
}

/// Picks from the list that `opening` dropped from `select`.
pub fn choose(offers: &mut Offers, opening: &Step, select: &Element) {
    let situation = offers.situation;
    let intent = situation.intent();
    let other_state = yes_or_no::opposite(select.value()).filter(|_| yes_or_no::wanted(situation).is_some());
    let words = situation.value().map(|value| value.to_string()).or(other_state.map(str::to_owned));
    let words = words.or(intent.target.name.clone()).unwrap_or_default();
    let near = |element: &&Element| element.bounds.grown(30.0, 0.0).intersection(select.bounds).width() > 0.0;
    let dropped: Vec<&Element> =
        situation.screen.new_since(&opening.screen).into_iter().filter(near).collect();
    let options: Vec<&Element> = dropped
        .iter()
        .copied()
        .filter(|element| element.kind != Kind::Field && !select.bounds.contains(element.bounds.centre()))
        .collect();
    let meant = option::meant(situation, &words, &options);
    let worded = options.iter().filter(|option| option.text.len() > 1).count();
    if situation.frame.native_list_open {
        let is_the_wrong_list = meant.is_none()
            && intent.verb == Verb::Set
            && intent.target.name.is_some()
            && second_reading::is_a_guess(intent, select)
            && (2..FEWEST_THAT_SCROLL).contains(&worded);
        // The letters would pick whichever option begins like them.
        return if is_the_wrong_list {
            close_the_list(offers)
        } else {
            choose_by_typing(offers, select, &words, meant.map(|(_, spelling)| spelling))
        };
    }
    let now = situation.again(opening);
    let takes_typing =
        |input: &&Element| worded < 2 && input.state.exact || options.is_empty() && input.kind == Kind::Field;
    if let Some(now) = now.filter(|_| situation.has_tried(Purpose::Act)) {
        // The letters may have stopped at a longer option, and typing them again moves on.
        let overshot = fold(now.value()).starts_with(&fold(&words));
        if option::fits(situation, now.value()) || option::described(&words, &[now]).is_some() {
            offers.already("keep", settled(now));
        } else if overshot && situation.steps_to(Purpose::OpenInput).count() < MOST_OPENINGS {
            open(offers, settled(now));
        }
    } else if situation.has_tried(Purpose::Dismiss) && options.is_empty() {
        // It was the wrong list, and has been closed.
    } else if let Some((option, _)) = meant {
        let candidate = offers.click(Purpose::Act, settled(option));
        (candidate.risk, candidate.expect) =
            (Risk::Edits, Expect::Reads { at: select.bounds, value: Text::plain(&option.text) });
    } else if let (Some(field), Some(value)) = (now.filter(takes_typing), situation.value()) {
        // Sight took a field for a list.
        field::enter(offers, settled(field), &value);
    } else if dropped.iter().any(|element| element.kind == Kind::Field)
        && !situation.has_tried(Purpose::Adjust)
    {
        narrow_the_list(offers, Text::plain(&words));
    } else if let Some(list) = options.iter().map(|option| option.bounds).reduce(Rect::union) {
        scroll::within(offers, list.centre(), list.height());
    }
}

/// A system list takes no clicks, but it follows the letters typed. `spelling` is that of the option that was seen.
fn choose_by_typing(offers: &mut Offers, select: &Element, words: &str, spelling: Option<String>) {
    let differs = |spelling: &&str| {
        // Two lines of the list may have been seen as one.
        let runs_over = fold(spelling).starts_with(&fold(words)) && !option::fits(offers.situation, spelling);
        !same_name(spelling, words) && !runs_over
    };
    let text = spelling.as_deref().filter(differs).unwrap_or(words);
    let actions = vec![Action::Type { text: Text::plain(text) }, Action::press(Key::Enter)];
    let candidate =
        offers.unaimed(Purpose::Act, format!("choose \"{text}\" in {}", select.description()), actions);
    (candidate.risk, candidate.expect) =
        (Risk::Edits, Expect::Reads { at: select.bounds, value: Text::plain(text) });
}

fn offers_actions(select: &Element) -> bool {
    mentions(&format!("{} {}", select.name(), select.text), "action|actions|with selected|bulk")
}

/// Whether rows have been ticked for a deed, and the page has a list of such deeds.
pub fn acts_on_ticked_rows(situation: &Situation) -> bool {
    let ticked = situation.steps.iter().rev().find_map(Step::edited);
    let is_a_value = |last: &Intent| ticked.is_some_and(|it| record::holds_a_row_s_value(it, &last.target));
    situation.previous_intent().is_some_and(|last| last.verb == Verb::Check && !is_a_value(last))
        && situation.screen.of_kind(Kind::Select).any(offers_actions)
}

/// "Run the archive action": an option of a select, and then the button beside it.
pub fn run_action(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let Some(opening) = situation.steps_to(Purpose::OpenInput).next() else {
        let target = &situation.intent().target;
        let selects: Vec<&Element> = situation.screen.of_kind(Kind::Select).collect();
        if let Some(of_actions) = selects.iter().find(|select| offers_actions(select)) {
            open(offers, settled(of_actions));
            return Ok(());
        }
        let name = target.place.as_deref().or(target.noun.as_deref()).filter(|_| selects.len() > 1);
        let query = Query::new(Want::Enter, Target { name: name.map(str::to_owned), ..Target::default() });
        best(situation.find_among(&query, &selects)?).for_each(|select| open(offers, select));
        return Ok(());
    };
    let (Some(select), now) = (opening.aimed_at(), situation.again(opening)) else { return Ok(()) };
    let name = situation.intent().target.name.as_deref().unwrap_or_default();
    let chosen = now.filter(|now| {
        !situation.frame.native_list_open
            && (option::fits(situation, now.value()) || option::described(name, &[now]).is_some())
    });
    let beside = |now: &Element| {
        situation
            .screen
            .right_of(now)
            .filter(|next| next.kind == Kind::Button && next.bounds.gap(now.bounds) < 40.0)
    };
    let pressed_next =
        situation.next_intent().is_some_and(|next| matches!(next.verb, Verb::Click | Verb::Submit));
    match chosen.map(|now| (now, beside(now).filter(|_| !pressed_next))) {
        Some((_, Some(button))) => _ = offers.click(Purpose::Act, settled(button)),
        Some((now, None)) => _ = offers.already("keep", settled(now)),
        None => {
            choose(offers, opening, select);
            offers.amend(|choice| choice.completes = false);
        }
    }
    Ok(())
}
