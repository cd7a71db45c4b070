//! Tabs, sections and branches that hide what they hold until they are clicked.

use super::offer::{Offers, settled};
use super::{PAGE_HEAD, Situation, desktop, door, wander};
use crate::domain::words::mentions;
use crate::domain::{Author, Element, Kind, Purpose, Rect, Result, Screen, Step};
use crate::verify;

const MOST_UNFOLDED: usize = 12;
const MOST_PAGES_UNFOLDED: usize = 3;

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
