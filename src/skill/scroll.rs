//! Scrolling: to find something, or because the task says so.

use super::Situation;
use super::offer::{Offers, trusted};
use crate::domain::{
    Action, Direction, Element, Expect, Kind, Point, Purpose, Result, Risk, Screen, Side, Step,
};
use crate::ground::{Query, Want};
use crate::verify;

/// A turn of the wheel leaves this share of the pane in view, so that no line is skipped.
const STRIDE: f32 = 0.7;
/// A desktop's wheel turns by notches, for which some programs move half as far again as others.
pub const DESKTOP_STRIDE: f32 = 0.45;
/// On a page that is only tried.
const MOST_TURNS: usize = 5;
const INNER_PANES: usize = 2;
pub const NUDGE: Purpose = Purpose::Scroll { pane: INNER_PANES + 2, down: true };
const TO_THE_TOP: Purpose = Purpose::Scroll { pane: INNER_PANES + 3, down: false };
const DOWN_AGAIN: Purpose = Purpose::Scroll { pane: INNER_PANES + 3, down: true };
const SIDEWAYS: Purpose = Purpose::Scroll { pane: INNER_PANES + 4, down: true };
const FAR: f32 = 50_000.0;

/// The turns of the wheel since the last other action for this intent, the latest first.
pub fn sweep<'a>(situation: &Situation<'a>) -> Vec<&'a Step> {
    let only_looks = |step: &&Step| {
        step.scrolled() || step.purpose() == Some(Purpose::Wait) || verify::sought_a_tooltip(step)
    };
    situation.own_steps().iter().rev().take_while(only_looks).collect()
}

/// Whether inputs have gone by in the search, so that those in view are not all there are.
pub fn has_passed_inputs(situation: &Situation) -> bool {
    let first = sweep(situation).into_iter().rfind(|step| step.scrolled() && step.took_effect());
    let inputs = |screen: &Screen| {
        screen
            .elements
            .iter()
            .filter(|it| it.kind.is_input() && it.value().is_empty() || it.kind == Kind::Select)
            .count()
    };
    first.is_some_and(|first| inputs(&first.screen) > 1)
}

fn turns<'a>(sweep: &[&'a Step], purpose: Purpose) -> Vec<&'a Step> {
    sweep.iter().copied().filter(|step| step.purpose() == Some(purpose)).collect()
}

/// Offers the next turn of the wheel that has not proved useless: the page down, its panes down, the page up.
pub fn onwards(offers: &mut Offers) {
    let situation = offers.situation;
    let sweep = sweep(situation);
    if !turns(&sweep, TO_THE_TOP).is_empty() {
        return;
    }
    let on_this_page = situation.steps.iter().rev().skip(sweep.len()).take_while(|step| !step.navigated);
    let since_the_top = on_this_page.take_while(|step| step.purpose() != Some(TO_THE_TOP));
    let began_lower = since_the_top.into_iter().any(|step| step.scrolled() && step.took_effect())
        || situation.frame.location.as_ref().is_some_and(|address| address.contains('#'));
    let side = situation.intent().target.side;
    let panes = panes(situation.screen, side);
    let mut order: Vec<(usize, bool)> = (0..panes.len()).map(|pane| (pane, true)).collect();
    // A page that scrolls as a whole seldom has panes that do, and one that is only tried is not worth the turns.
    let page_scrolls =
        turns(&sweep, Purpose::Scroll { pane: 0, down: true }).iter().any(|step| step.took_effect());
    let is_only_tried =
        situation.own_steps().iter().any(|step| step.navigated && step.purpose() != Some(Purpose::Visit));
    if matches!(side, Some(Side::Left | Side::Right)) && order.len() > 1 {
        order.swap(0, 1);
    } else if is_only_tried || page_scrolls && situation.intent().target.record.is_none() {
        order.truncate(1);
    }
    for (pane, down) in order.into_iter().chain(began_lower.then_some((0, false))) {
        let purpose = Purpose::Scroll { pane, down };
        let taken = turns(&sweep, purpose);
        let is_far = taken.len() >= MOST_TURNS
            && situation.has_tried(Purpose::Wander)
            && situation.intent().target.record.is_some();
        if taken.iter().all(|step| step.took_effect()) && !flickers(&taken) && !is_far {
            let (at, height) = panes[pane];
            let stride = if situation.screen.is_desktop() { DESKTOP_STRIDE } else { STRIDE };
            let (summary, sign) = if down { ("scroll down", 1.0) } else { ("scroll up", -1.0) };
            offers.unaimed(
                purpose,
                summary,
                vec![Action::Scroll { at, right: 0.0, down: sign * stride * height }],
            );
            return;
        }
    }
}

/// Scrolls down over a column at `x`, by half a screen so that rows overlap, until nothing moves.
pub fn down_the_page(offers: &mut Offers, x: f32) {
    let (purpose, whole) = (Purpose::Scroll { pane: 0, down: true }, offers.situation.screen.bounds);
    if turns(&sweep(offers.situation), purpose).iter().all(|step| step.took_effect()) {
        let at = Point::new(x, whole.centre().y);
        offers.unaimed(
            purpose,
            "scroll down",
            vec![Action::Scroll { at, right: 0.0, down: 0.5 * whole.height() }],
        );
    }
}

/// Goes over the swept page a second time, for something that was passed on the way.
pub fn once_more(offers: &mut Offers) {
    let sweep = sweep(offers.situation);
    let (at, height) = panes(offers.situation.screen, None)[0];
    if turns(&sweep, TO_THE_TOP).is_empty() {
        offers.unaimed(TO_THE_TOP, "scroll to the top", vec![Action::Scroll { at, right: 0.0, down: -FAR }]);
    } else if turns(&sweep, DOWN_AGAIN).iter().all(|step| step.took_effect()) {
        offers.unaimed(
            DOWN_AGAIN,
            "scroll down",
            vec![Action::Scroll { at, right: 0.0, down: STRIDE * height }],
        );
    }
}

/// A match that is only like the name waits until the rest of a long form has been seen, and is taken on the way back.
pub fn before_settling(offers: &mut Offers, trust: f32) {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let has_moved = situation.steps_on_this_page().any(|step| step.scrolled() && step.took_effect());
    let first_input = screen
        .elements
        .iter()
        .find(|it| it.kind.is_input() && it.label.is_some())
        .map_or(0.0, |it| it.bounds.top);
    let ends_in_view = screen
        .of_kind(Kind::Button)
        .any(|button| verify::stores(&button.text) && button.bounds.bottom > first_input);
    let is_back = !turns(&sweep(situation), TO_THE_TOP).is_empty();
    let is_the_best = trust + 0.1 > best_passed(situation);
    if screen.is_desktop() || situation.peeks || is_back && is_the_best || ends_in_view && !has_moved {
        return;
    }
    onwards(offers);
    if !offers.suffice() && has_moved {
        once_more(offers);
    }
}

/// Goes back for a match that [`before_settling`] passed over.
pub fn back_to_what_was_passed(offers: &mut Offers) -> Result<()> {
    if best_passed(offers.situation) > 0.0 {
        once_more(offers);
    }
    Ok(())
}

fn best_passed(situation: &Situation) -> f32 {
    let offered = sweep(situation).into_iter().flat_map(|step| &step.candidates);
    let passed = offered.filter(|other| other.purpose.touches_the_target() && verify::is_trusted(other));
    passed.map(|other| other.trust).fold(0.0, f32::max)
}

/// Scrolls a wide table to the right, over one of its rows.
pub fn along(offers: &mut Offers, cell: &Element) {
    if offers.situation.steps_to(SIDEWAYS).all(Step::took_effect) {
        let right = 0.4 * offers.situation.screen.bounds.width();
        offers.unaimed(
            SIDEWAYS,
            "scroll right",
            vec![Action::Scroll { at: cell.bounds.centre(), right, down: 0.0 }],
        );
    }
}

/// Turns that only swap two screens, as when entries light up under the pointer by turns, lead nowhere.
fn flickers(turns: &[&Step]) -> bool {
    let layout = |step: &Step| step.screen.elements.iter().map(|it| it.bounds).collect::<Vec<_>>();
    let looks: Vec<_> = turns.iter().take(4).map(|step| (step.print, layout(step))).collect();
    looks.len() == 4 && looks[0] != looks[1] && looks[..2] == looks[2..]
}

/// A point in each thing that may scroll, with its height. The first is the page.
fn panes(screen: &Screen, side: Option<Side>) -> Vec<(Point, f32)> {
    let whole = screen.bounds;
    let spots = [0.6, 0.7, 0.5, 0.8, 0.95]
        .map(|share| Point::new(whole.left + share * whole.width(), whole.top + 0.6 * whole.height()));
    let free = |spot: &Point| {
        !screen.elements.iter().any(|element| element.kind.is_input() && element.bounds.contains(*spot))
    };
    let mut found = vec![(spots.into_iter().find(free).unwrap_or(whole.centre()), whole.height())];
    let mut columns: Vec<Vec<&Element>> = Vec::new();
    for text in screen.elements.iter().filter(|element| element.kind.is_text()) {
        let continues = |column: &&mut Vec<&Element>| {
            column.last().is_some_and(|last| {
                (last.bounds.left - text.bounds.left).abs() < 4.0 && last.bounds.gap(text.bounds) < 50.0
            })
        };
        match columns.iter_mut().find(continues) {
            Some(column) => column.push(text),
            None => columns.push(vec![text]),
        }
    }
    let is_on_the_side = |column: &[&Element]| match side {
        Some(Side::Left) => column[0].bounds.left < whole.left + 0.2 * whole.width(),
        Some(Side::Right) => column[0].bounds.left > whole.left + 0.6 * whole.width(),
        _ => false,
    };
    columns.sort_by_key(|column| std::cmp::Reverse((is_on_the_side(column), column.len())));
    found.extend(columns.iter().filter(|column| column.len() > 2).take(INNER_PANES).map(|column| {
        (
            column[column.len() / 2].bounds.centre(),
            column[column.len() - 1].bounds.bottom - column[0].bounds.top,
        )
    }));
    found
}

/// Scrolls a list of options, down to its end and then up. Offers nothing once both ends have been seen.
pub fn within(offers: &mut Offers, at: Point, height: f32) {
    let moves = |situation: &Situation, purpose| situation.steps_to(purpose).all(Step::took_effect);
    for (down, sign) in [(true, 1.0), (false, -1.0)] {
        let purpose = Purpose::Scroll { pane: INNER_PANES + 1, down };
        if moves(offers.situation, purpose) {
            offers.unaimed(
                purpose,
                "scroll the list",
                vec![Action::Scroll { at, right: 0.0, down: sign * STRIDE * height }],
            );
            return;
        }
    }
}

pub fn as_told(offers: &mut Offers, direction: Direction, to_end: bool) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    let (mut at, mut height) = panes(situation.screen, None)[0];
    if target.name.is_some() || target.noun.is_some() {
        let boxes: Vec<&Element> = situation
            .screen
            .elements
            .iter()
            .filter(|element| matches!(element.kind, Kind::Field | Kind::List))
            .collect();
        let tall: Vec<&Element> =
            boxes.into_iter().filter(|element| element.bounds.height() > 40.0).collect();
        let named =
            trusted(&situation.find_among(&Query::new(Want::Enter, target.clone()), &tall)?, Risk::None);
        if let Some(pane) =
            named.map(|found| found.element).or(tall.first().copied().filter(|_| tall.len() == 1))
        {
            (at, height) = (pane.bounds.centre(), pane.bounds.height());
        }
    }
    let distance = if to_end { FAR } else { STRIDE * height };
    let (right, down) = match direction {
        Direction::Up => (0.0, -distance),
        Direction::Down => (0.0, distance),
        Direction::Left => (-distance, 0.0),
        Direction::Right => (distance, 0.0),
    };
    // A pane that is already at its end has nothing to show.
    offers.unaimed(Purpose::Act, "scroll", vec![Action::Scroll { at, right, down }]).expect = Expect::Nothing;
    Ok(())
}
