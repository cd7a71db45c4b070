//! Controls with no words of their own, which go by what they stand beside.

use super::click::offer;
use super::compare::sole;
use super::offer::{Offers, settled};
use super::{PAGE_HEAD, Situation, door};
use crate::domain::record::Tie;
use crate::domain::words::{mentions, same_name};
use crate::domain::{Element, Kind, Purpose, Risk, Verb, lexicon};
use crate::verify::Found;

/// The menu of any one of the ticked rows acts on them all.
pub fn in_the_selection(offers: &mut Offers) {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let intent = situation.intent();
    let is_meant = intent.target.every
        || mentions(&intent.said, "selection|any of|one of|any row|selected rows|ticked rows");
    let mut ticked = screen.of_kind(Kind::Checkbox).filter(|toggle| toggle.state.checked);
    let Some(toggle) = ticked.nth(1).filter(|_| is_meant && situation.own_steps().is_empty()) else { return };
    let mut row = screen.elements.iter().filter(|cell| cell.row == toggle.row);
    let aim = match intent.verb {
        Verb::RightClick => row.find(|cell| cell.kind == Kind::Text),
        _ if mentions(&intent.said, "menu") || mentions(&intent.said, lexicon::MORE) => {
            row.find(|cell| door::is_a_menu(cell))
        }
        _ => None,
    };
    aim.into_iter().for_each(|aim| offer(offers, settled(aim)));
}

/// "The arrow next to Save" is the other half of a split button.
pub fn beside_a_button(offers: &mut Offers) {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let (intent, target) = (situation.intent(), &situation.intent().target);
    let is_meant = mentions(&intent.said, "next to|beside|right of")
        && target.name.as_deref().is_some_and(|name| mentions(name, "arrow|caret|chevron|triangle"));
    let neighbour = target
        .record
        .as_deref()
        .or(target.place.as_deref())
        .filter(|_| is_meant && situation.own_steps().is_empty());
    let buttons = screen.elements.iter().filter(|it| neighbour.is_some_and(|name| same_name(&it.text, name)));
    let half = sole(buttons)
        .and_then(|button| screen.right_of(button).filter(|it| it.bounds.gap(button.bounds) < 200.0));
    if let Some(half) = half.filter(|it| it.text.chars().count() < 3 && !it.kind.is_input()) {
        offers.click(Purpose::Act, settled(half)).risk = Risk::None;
    }
}

/// "…" has no letters to match by.
pub fn the_page_s_own_menu(offers: &mut Offers) {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let target = &situation.intent().target;
    let by_its_dots = |name: &str| {
        mentions(name, "dot|dots|ellipsis|kebab")
            || name.split(' ').any(|word| word.starts_with("...") || word.starts_with(['…', '⋯', '⋮']))
                && name.split(' ').all(|word| {
                    !word.contains(char::is_alphabetic) || mentions(word, "more|menu|button|icon|actions")
                })
    };
    if target.name.as_deref().is_some_and(by_its_dots) && !situation.has_tried(Purpose::Act) {
        let menus: Vec<&Element> = screen.elements.iter().filter(|it| door::is_a_menu(it)).collect();
        let menu = match target.record.as_deref().filter(|_| !situation.is_at_its_record()) {
            Some(record) => super::record::overflow_menu(situation, record),
            None => menus
                .first()
                .filter(|_| menus.len() < 3 && target.ordinal.is_none())
                .map(|menu| (*menu, menu.bounds)),
        };
        if let Some((menu, bounds)) = menu {
            offers.click_at(Purpose::Act, settled(menu), bounds).risk = Risk::None;
        }
    }
}

/// Of controls that look the same, the one at the field just filled in is meant.
pub fn beside_the_last_edit<'a>(situation: &Situation<'a>, found: &mut [Found<'a>]) {
    let follows_a_value =
        situation.previous_intent().is_some_and(|last| matches!(last.verb, Verb::Set | Verb::Search));
    let field =
        situation.steps.iter().rev().take(2).find_map(|step| step.edited().and(situation.again(step)));
    let (Some(best), Some(field)) = (found.first_mut(), field.filter(|_| follows_a_value)) else { return };
    let is_its_like = |other: &&Element| {
        !other.kind.is_input() && other.text == best.element.text && other.icon == best.element.icon
    };
    let is_at_the_field =
        |other: &&Element| other.bounds.level_with(field.bounds) && other.bounds.gap(field.bounds) < 30.0;
    best.element =
        situation.screen.elements.iter().filter(is_its_like).find(is_at_the_field).unwrap_or(best.element);
}

pub fn is_beside_its_record(situation: &Situation, control: &Element) -> bool {
    matches!(situation.tie_to_its_record(control), Some(Tie::Own | Tie::Row | Tie::Card))
}

/// A site's head and a page's own tabs may have a caption in common.
pub fn among_the_page_s_tabs(situation: &Situation, found: &mut [Found]) {
    let is_a_tab = situation.intent().target.noun.as_deref().is_some_and(|noun| mentions(noun, "tab"));
    if let [best, next, ..] = found
        && is_a_tab
        && best.element.text == next.element.text
        && best.element.bounds.top < PAGE_HEAD
        && next.element.bounds.top > PAGE_HEAD
    {
        std::mem::swap(&mut best.element, &mut next.element);
    }
}
