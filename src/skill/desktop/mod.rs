//! The habits of desktop programs. Where none applies, the skills that also serve a page take over.

mod caption;
mod caret;
mod cell;
mod folder;
mod grid;
mod item;
mod menu;
mod outcome;
mod property;
mod tooltip;
mod window;

use super::offer::{Offers, settled};
use crate::domain::words::{same_name, shape, stems};
use crate::domain::{Element, Expect, Kind, Purpose, Result, Screen, Verb, record};
use crate::skill::compare::{labels_an_input, spelt_in};
use crate::skill::{fold, place};
pub use caret::check_by_selecting;
pub use menu::is_a_title;

/// True if the intent is this module's alone, whether or not it found a way.
pub fn advance(offers: &mut Offers) -> Result<bool> {
    let ways: [fn(&mut Offers) -> Result<bool>; 13] = [
        outcome::recall_or_read,
        window::switch,
        menu::choose,
        window::close,
        window::finish_the_prompt,
        go_to_the_tab,
        cell::work,
        item::pick,
        item::select_before_editing,
        property::edit,
        caret::enter,
        tooltip::ask,
        menu::instead_of_a_guess,
    ];
    for way in ways {
        if way(offers)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The tab that the intent names comes first, since another may have a control that fits nearly.
fn go_to_the_tab(offers: &mut Offers) -> Result<bool> {
    let situation = offers.situation;
    let behind: Vec<&Element> = situation
        .screen
        .of_kind(Kind::Tab)
        .filter(|tab| !tab.state.checked && !is_a_title(situation, tab))
        .collect();
    let place = situation.intent().target.place.as_deref().filter(|_| situation.own_steps().is_empty());
    if let Some(tab) = place.and_then(|place| captioned(&behind, place)) {
        offers.click(Purpose::Visit, settled(tab)).expect = Expect::Nothing;
    }
    Ok(offers.suffice())
}

/// A dialog of settings lists its pages at the left, and the task may speak of one anywhere in its clause.
fn go_to_the_section(offers: &mut Offers) -> Result<()> {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let said = stems(&situation.intent().said);
    let is_a_page = |entry: &&Element| {
        let is_at_the_left = entry.bounds.left < screen.bounds.left + 0.2 * screen.bounds.width();
        entry.kind.is_text()
            && is_at_the_left
            && record::is_listed(screen, entry)
            && spelt_in(&stems(&entry.text), &said)
            && !labels_an_input(screen, entry)
    };
    let may_turn =
        screen.is_dialog() && situation.intent().verb.fills() && !situation.has_tried(Purpose::Visit);
    if let Some(page) = screen.elements.iter().find(is_a_page).filter(|_| may_turn) {
        offers.click(Purpose::Visit, settled(page)).expect = Expect::Nothing;
    }
    Ok(())
}

/// What to try when the target does not show. None of it commits anything.
pub fn explore(offers: &mut Offers) -> Result<()> {
    let is_a_command = matches!(
        offers.situation.intent().verb,
        Verb::Click | Verb::Submit | Verb::Check | Verb::Uncheck | Verb::Set | Verb::Find
    );
    offers.try_in_turn(&[
        window::go_to_the_one_spoken_of,
        place::visit,
        go_to_the_section,
        if is_a_command { menu::walk } else { |_| Ok(()) },
        fold::unfold,
        item::scroll,
        window::try_another,
    ])
}

/// The one that bears the caption: just so, in another form of its words, or but for letters that look alike.
fn captioned<'a>(among: &[&'a Element], caption: &str) -> Option<&'a Element> {
    let fits: [&dyn Fn(&str) -> bool; 3] = [
        &|text| same_name(text, caption),
        &|text| !text.is_empty() && stems(text) == stems(caption),
        &|text| same_name(&shape(text), &shape(caption)),
    ];
    fits.into_iter().find_map(|fits| among.iter().copied().find(|element| fits(&element.text)))
}

fn title(screen: &Screen) -> &str {
    screen.front.as_ref().map_or("", |front| &front.title)
}
