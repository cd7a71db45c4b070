//! What to try when the target does not show. None of it commits anything.

use super::offer::{Offers, Way, says_it_commits, settled, trusted};
use super::{PAGE_HEAD, Situation, desktop, dialog, door, login, needless, record, scroll, tooltip, wander};
use crate::domain::words::{mentions, stems};
use crate::domain::{
    self, Action, Author, Element, Key, Kind, Purpose, Rect, Result, Risk, Screen, Step, Verb,
};
use crate::ground::{Query, Want};
use crate::verify;

const MOST_UNFOLDED: usize = 12;
const MOST_PAGES_UNFOLDED: usize = 3;
/// Words that say what sort of place is meant, and are no part of its name.
const PLACE_NOUNS: &str = "list page section tab menu table area screen panel";

/// Every way, the likeliest first.
pub fn explore(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    if situation.intent().optional || situation.peeks {
        return Ok(());
    } else if situation.screen.is_desktop() {
        return desktop::explore(offers);
    }
    let at_stake = verify::edit_at_stake(situation.plan, situation.steps);
    let ways: &[Way] = match at_stake {
        // What has been entered would go with the page, so the target is looked for on it, unless the task says where else.
        Some(_) if situation.intent().target.record.is_none() => {
            &[look_further, scroll::back_to_what_was_passed, visit_place, unfold, tooltip::ask]
        }
        _ => &[
            login::to_the_form,
            visit_place,
            needless::already_there,
            |offers| {
                if tooltip::is_spoken_of(offers.situation) && !record::is_only_a_hit(offers.situation) {
                    tooltip::ask(offers)
                } else {
                    Ok(())
                }
            },
            record::approach,
            look_further,
            scroll::back_to_what_was_passed,
            wander::by_the_task_s_words,
            unfold,
            record::seek_own,
            tooltip::ask,
            wander::anywhere,
        ],
    };
    offers.try_in_turn(ways)
}

/// Clears away what covers the page, and scrolls.
pub fn look_further(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    if situation.peeks {
        return Ok(());
    } else if situation.screen.is_desktop() {
        return desktop::explore(offers);
    }
    let after_typing = situation.last_action().is_some_and(|step| step.edited().is_some() && !step.navigated);
    if after_typing
        && !situation.has_tried(Purpose::Dismiss)
        && (situation.fresh().len() > 1 || hangs_from_the_field(situation))
    {
        dialog::clear_away(offers)?;
        if !offers.suffice() {
            offers.unaimed(
                Purpose::Dismiss,
                "close the list that typing opened",
                vec![Action::press(Key::Escape)],
            );
        }
    }
    // A menu that has just opened is all in view, and would close on scrolling.
    let opened_a_menu = situation.own_steps().last().is_some_and(|step| {
        let lowest = situation.fresh().iter().map(|it| it.bounds.bottom).fold(0.0, f32::max);
        let only_opened =
            matches!(step.purpose(), Some(Purpose::Wander | Purpose::Unfold)) && !step.navigated;
        only_opened && !verify::sought_a_tooltip(step) && lowest < 0.85 * situation.screen.bounds.bottom
    });
    if !offers.suffice() && !opened_a_menu {
        scroll::onwards(offers);
    }
    Ok(())
}

fn hangs_from_the_field(situation: &Situation) -> bool {
    let field = situation.last_action().and_then(Step::edited).filter(|it| it.kind == Kind::Field);
    field.is_some_and(|field| {
        situation.fresh().iter().any(|list| {
            (list.bounds.left - field.bounds.left).abs() < 8.0 && list.bounds.gap(field.bounds) < 24.0
        })
    })
}

/// Goes to the section that the intent names, unless the run is already there.
pub fn visit_place(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let Some(place) = &situation.intent().target.place.clone().or_else(|| list_spoken_of(situation)) else {
        return Ok(());
    };
    let wanted: Vec<String> =
        stems(place).into_iter().filter(|stem| !stems(PLACE_NOUNS).contains(stem)).collect();
    let is_place = |element: &Element| {
        !element.kind.is_input() && [&wanted, &stems(place)].contains(&&stems(element.name()))
    };
    let arrived =
        |step: &&Step| step.navigated || step.action().is_some_and(|taken| taken.purpose == Purpose::Visit);
    let stays_in_the_place = |step: &Step| {
        step.aimed_at().is_some_and(|element| element.kind.is_input())
            || step
                .action()
                .is_some_and(|taken| matches!(taken.purpose, Purpose::NextPage | Purpose::OpenRecord))
    };
    let came_by = situation
        .steps
        .iter()
        .rev()
        .filter(|step| !stays_in_the_place(step))
        .find(arrived)
        .and_then(Step::aimed_at);
    if wanted.is_empty() || situation.has_tried(Purpose::Visit) || came_by.is_some_and(is_place) {
        return Ok(());
    }
    // Plain words amid the page head a part of it, which is then in view.
    let is_in_the_content = |it: &Element| {
        !situation.screen.is_desktop()
            && it.kind == Kind::Text
            && it.bounds.top > 160.0
            && it.bounds.left > 190.0
            && situation.intent().verb != Verb::Click
    };
    let doors: Vec<&Element> = situation
        .screen
        .elements
        .iter()
        .filter(|element| is_place(element) && !element.state.checked && !is_in_the_content(element))
        .collect();
    let Some(first) = doors.first() else { return Ok(()) };
    let found = situation.find_among(&Query::named(Want::Press, first.name()), &doors)?;
    if let Some(door) = trusted(&found, Risk::None).filter(|door| !says_it_commits(door.element)) {
        offers.click(Purpose::Visit, door);
    }
    Ok(())
}

/// In "search the orders for …" the place may have gone unmarked. With no field to search in, a section by that name is it.
fn list_spoken_of(situation: &Situation) -> Option<String> {
    let intent = situation.intent();
    let seeks = matches!(intent.verb, Verb::Search | Verb::Find | Verb::Open)
        && situation.screen.of_kind(Kind::Field).next().is_none();
    let sought = situation
        .value()
        .map(|value| value.to_string())
        .or(intent.target.record.clone())
        .filter(|_| seeks)?;
    let rest = stems(&intent.said.replace(&sought, ""));
    let spoken = |text: &&Element| {
        text.kind.is_text()
            && text.text.ends_with('s')
            && matches!(&stems(&text.text)[..], [only] if rest.contains(only))
    };
    situation
        .screen
        .elements
        .iter()
        .find(spoken)
        .filter(|_| !situation.screen.shows(&sought) && !mentions(&intent.said, "scroll"))
        .map(|text| text.text.clone())
}

/// Opens, one by one, the tabs, folded sections and branches that may hide the target.
pub fn unfold(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let opened: Vec<&Step> =
        situation.steps_to(Purpose::Unfold).filter(|step| !verify::sought_a_tooltip(step)).collect();
    // Tabs that load pages lead through the whole application. A model that guessed wrongly will know better.
    let loads_pages = opened.iter().filter(|step| step.navigated).count() >= MOST_PAGES_UNFOLDED;
    let has_wandered = wander::trail(situation).iter().any(|step| step.navigated) && opened.len() > 1;
    if opened.len() >= MOST_UNFOLDED
        || loads_pages
        || has_wandered
        || situation.intent().author == Author::Model
    {
        return Ok(());
    }
    let caption = |screen: &Screen, element: &Element| match element.text.as_str() {
        "" => screen.right_of(element).map(|beside| beside.text.clone()).unwrap_or_default(),
        text => text.to_owned(),
    };
    // The tabs in a page's head lead away from what has been entered.
    let may_leave =
        verify::edit_at_stake(situation.plan, situation.steps).is_none() || situation.screen.is_desktop();
    let is_new = |element: &&Element| {
        let own = caption(situation.screen, element);
        (may_leave || element.bounds.top > 140.0)
            && !opened.iter().any(|step| step.aimed_at().is_some_and(|old| caption(&step.screen, old) == own))
    };
    if let Some(fold) =
        situation.screen.elements.iter().filter(|element| is_folded(situation, element)).find(is_new)
    {
        offers.click(Purpose::Unfold, settled(fold));
    }
    Ok(())
}

fn is_worded(element: &Element) -> bool {
    element.text.matches(char::is_alphabetic).count() > 2
}

pub fn is_folded(situation: &Situation, element: &Element) -> bool {
    let pointing = element.shows_icon("right arrow") || element.shows_icon("down arrow");
    match element.kind {
        Kind::Tab => {
            !element.state.checked
                && !desktop::is_a_title(situation, element)
                && element.text.contains(char::is_alphanumeric)
                && !door::may_act(element)
        }
        // A section's bar has its words at the left, where a button has them in the middle.
        Kind::Button => {
            let words =
                element.words.iter().map(|word| word.bounds).reduce(Rect::union).unwrap_or(element.bounds);
            let (before, after) = (words.left - element.bounds.left, element.bounds.right - words.right);
            after > 40.0 && after > 2.0 * before && is_worded(element) && !door::may_act(element)
        }
        Kind::Icon => {
            let leads = situation
                .screen
                .right_of(element)
                .is_some_and(|next| !next.kind.is_input() && next.bounds.gap(element.bounds) < 14.0);
            let branch = pointing
                || element.shows_icon("plus")
                    && situation
                        .screen
                        .right_of(element)
                        .is_some_and(|next| !mentions(&next.text, "add|new|create"));
            leads && branch && element.bounds.width() < 20.0 && (pointing || element.bounds.top > PAGE_HEAD)
        }
        _ => false,
    }
}

/// The record's own menu of further actions and its place, if it has not been opened yet.
pub fn overflow_menu<'a>(situation: &Situation<'a>, record: &str) -> Option<(&'a Element, Rect)> {
    let anchors = domain::record::mentions(situation.screen, record);
    let is_untried = !situation.steps_to(Purpose::Unfold).filter_map(Step::aimed_at).any(door::is_a_menu);
    let menus: Vec<&Element> =
        situation.screen.elements.iter().filter(|it| is_untried && door::is_a_menu(it)).collect();
    let is_its_own = |menu: &&&Element| domain::record::tie(situation.screen, &anchors, menu).is_some();
    let entry = anchors.iter().find(|it| !it.kind.is_input() && it.column.is_some());
    // Faint dots are easily missed, but every row has them in the same place.
    let in_line = |menu: &&&Element| {
        menus.iter().filter(|other| (other.bounds.centre().x - menu.bounds.centre().x).abs() < 4.0).count()
            > 1
    };
    match (entry, menus.iter().find(in_line)) {
        (Some(entry), Some(menu)) if !menus.iter().any(|it| is_its_own(&it)) => {
            Some((*menu, Rect { top: entry.bounds.top, bottom: entry.bounds.bottom, ..menu.bounds }))
        }
        _ => menus.iter().find(is_its_own).map(|menu| (*menu, menu.bounds)),
    }
}
