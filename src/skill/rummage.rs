//! Looking into drop-down lists: for a value whose list the task does not name, and for a filter that must be added first.

use super::offer::{Offers, settled};
use super::{PAGE_HEAD, Situation, caption, input, option, select};
use crate::domain::words::mentions;
use crate::domain::{Action, Element, Expect, Key, Kind, Purpose, Result, Risk, Step, Text, Verb};

const MOST_LISTS: usize = 7;
const SAME_MEANING: f32 = 0.6;
const OF_A_SORT: f32 = 0.4;

fn openings<'a>(situation: &Situation<'a>) -> Vec<&'a Step> {
    let opens = |step: &&Step| {
        step.purpose() == Some(Purpose::Unfold) && step.aimed_at().is_some_and(|it| it.kind == Kind::Select)
    };
    situation.own_steps_on_this_page().filter(opens).collect()
}

fn adds_a_filter(select: &Element) -> bool {
    let words = format!("{} {}", select.name(), select.text);
    mentions(&words, "add filter|add a filter|add criterion|add condition|add criteria|filter by")
}

fn property<'a>(situation: &Situation<'a>) -> Option<&'a str> {
    let target = &situation.intent().target;
    [&target.name, &target.place]
        .into_iter()
        .flatten()
        .map(String::as_str)
        .find(|name| !mentions(name, "filter|add|list"))
}

/// Deals with the list that the last step opened. True if there is one.
pub fn look_into(offers: &mut Offers, value: &Text) -> Result<bool> {
    let situation = offers.situation;
    let is_last = |step: &&Step| step.number == situation.steps.len();
    let Some((opening, select)) =
        openings(situation).into_iter().find(is_last).and_then(|step| Some((step, step.aimed_at()?)))
    else {
        return Ok(false);
    };
    let mut options = situation.screen.new_since(&opening.screen);
    options.retain(|it| {
        it.kind != Kind::Field && it.bounds.grown(30.0, 0.0).intersection(select.bounds).width() > 0.0
    });
    let (purpose, wanted) = match property(situation).filter(|_| adds_a_filter(select)) {
        Some(name) => (
            Purpose::Adjust,
            option::called(situation, name, &options, SAME_MEANING)?.map(|it| (it, it.text.clone())),
        ),
        None => (Purpose::Act, option::meant(situation, &value.to_string(), &options)),
    };
    let Some((entry, spelling)) = wanted else {
        select::close_the_list(offers);
        return Ok(true);
    };
    let actions = match situation.frame.native_list_open {
        true => vec![Action::Type { text: Text::plain(&spelling) }, Action::press(Key::Enter)],
        false => vec![Action::click(entry.bounds.centre())],
    };
    let now = situation.again(opening).filter(|_| purpose == Purpose::Act);
    let summary = format!("choose \"{spelling}\" in");
    let choice = match now {
        Some(now) => offers.aimed(purpose, &summary, settled(now), actions),
        None => offers.unaimed(purpose, format!("{summary} {}", select.description()), actions),
    };
    if purpose == Purpose::Act {
        (choice.risk, choice.expect) =
            (Risk::Edits, Expect::Reads { at: select.bounds, value: Text::plain(spelling) });
    }
    Ok(true)
}

/// A filter's new row has its operator first, and its value last.
pub fn into_the_new_input(offers: &mut Offers, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let chose = |step: &&Step| {
        let is_own = step.purpose() == Some(Purpose::Adjust) && !openings(situation).is_empty();
        let is_earlier = situation.intent().target.name.is_none()
            && situation
                .previous_intent()
                .is_some_and(|it| it.verb != Verb::Open && mentions(&it.said, "filter"));
        (is_own || is_earlier) && !step.navigated
    };
    let Some(choosing) = situation.last_action().filter(chose) else { return Ok(()) };
    // The list that was open then hid some of the page.
    let before = situation.steps[..choosing.number - 1]
        .last()
        .filter(|step| step.aimed_at().is_some_and(|it| it.kind == Kind::Select));
    let mut inputs = situation.screen.new_since(&before.unwrap_or(choosing).screen);
    inputs.retain(|it| matches!(it.kind, Kind::Select | Kind::Field));
    if let Some(last) = inputs.iter().rfind(|it| it.row == inputs[0].row) {
        input::offer(offers, settled(last), value);
    }
    Ok(())
}

/// Opens the next list that may hold the value or its filter.
pub fn open_another(offers: &mut Offers, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let opened = openings(situation);
    let filled = situation.history().filled;
    let is_untried = |select: &&Element| {
        !filled.contains(&select.id)
            && !opened.iter().filter_map(|step| situation.again(step)).any(|old| old.id == select.id)
    };
    let filters = mentions(&situation.plan.parts[situation.intent().part].orders, "filter|filters|narrow");
    let may_hold_it = |select: &&Element| match property(situation) {
        Some(name) => filters && adds_a_filter(select) || is_of_its_sort(situation, select, name, value),
        // What stands in the page's head switches between projects or languages.
        None => {
            !adds_a_filter(select)
                && select.bounds.top > PAGE_HEAD
                && situation.intent().target.name.is_none()
        }
    };
    let mut selects = situation.screen.of_kind(Kind::Select).filter(is_untried).filter(may_hold_it);
    if let Some(select) = selects.next().filter(|_| opened.len() < MOST_LISTS && situation.is_at_its_record())
    {
        offers.click(Purpose::Unfold, settled(select)).expect = Expect::Nothing;
    }
    Ok(())
}

/// "Moored in Norway" names no input, and Norway is the sort of thing that the list Country holds.
fn is_of_its_sort(situation: &Situation, select: &Element, name: &str, value: &Text) -> bool {
    let is_loose = situation.is_in_words()
        && !situation.intent().target.quoted
        && !caption::names_an_input(situation.screen, name);
    let suits = |label: &str| {
        situation.finder.closeness(&value.to_string(), &[label]).is_ok_and(|close| close[0] > OF_A_SORT)
    };
    is_loose && !value.has_secret() && select.label.as_deref().is_some_and(suits)
}
