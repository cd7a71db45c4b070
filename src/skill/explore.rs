//! What to try when the target does not show. None of it commits anything.

use super::offer::{Offers, Way};
use super::{
    Situation, desktop, dialog, fold, login, needless, pager, place, record, scroll, tooltip, wander,
};
use crate::domain::{Action, Key, Kind, Purpose, Result, Step};
use crate::verify;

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
            &[look_further, scroll::back_to_what_was_passed, place::visit, fold::unfold, tooltip::ask]
        }
        _ => &[
            login::to_the_form,
            place::visit,
            needless::already_there,
            ask_the_icons_spoken_of,
            record::approach,
            look_further,
            scroll::back_to_what_was_passed,
            wander::by_the_task_s_words,
            fold::unfold,
            pager::for_a_quoted_link,
            tooltip::ask,
            wander::anywhere,
        ],
    };
    offers.try_in_turn(ways)
}

fn ask_the_icons_spoken_of(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    if tooltip::is_spoken_of(situation) && !record::is_only_a_hit(situation) {
        tooltip::ask(offers)
    } else {
        Ok(())
    }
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
