//! Routines of several actions for one intent. A skill only offers candidates: the loop takes them.

mod calendar;
mod click;
mod dialog;
mod explore;
mod field;
mod moment;
mod offer;
mod option;
mod plain;
mod read;
mod record;
mod scroll;
mod search;
mod select;
mod set;
mod situation;
mod slider;
mod toggle;

use crate::domain::{Candidate, Result, Verb};
use offer::Offers;
pub use situation::Situation;

/// The ways to advance the current intent, in the order in which they should be tried.
pub fn advance(situation: &Situation) -> Result<Vec<Candidate>> {
    let mut offers = Offers::new(situation);
    if let Some(dialog) = &situation.frame.dialog {
        dialog::answer(&mut offers, dialog);
        return Ok(offers.into_candidates());
    }
    match &situation.intent().verb {
        Verb::Click | Verb::DoubleClick | Verb::RightClick | Verb::Hover => click::click(&mut offers)?,
        Verb::Submit => click::submit(&mut offers)?,
        Verb::Search => search::search(&mut offers)?,
        Verb::Find | Verb::Open => record::reach(&mut offers)?,
        Verb::Set => set::set(&mut offers)?,
        Verb::Check => toggle::toggle(&mut offers, true)?,
        Verb::Uncheck => toggle::toggle(&mut offers, false)?,
        Verb::Confirm => dialog::confirm(&mut offers)?,
        Verb::Dismiss => dialog::dismiss(&mut offers)?,
        Verb::Read { .. } | Verb::Note => read::read(&mut offers)?,
        Verb::Scroll { direction, to_end } => scroll::as_told(&mut offers, *direction, *to_end)?,
        verb => plain::carry_out(&mut offers, verb)?,
    }
    Ok(offers.into_candidates())
}
