//! Routines of several actions for one intent. A skill only offers candidates: the loop takes them.

mod amend;
mod astray;
mod calendar;
mod caption;
mod cascade;
mod choice;
mod click;
mod compare;
mod condition;
mod consent;
mod cover;
mod desktop;
mod dialog;
mod door;
mod doubt;
mod explore;
mod field;
mod fold;
mod form;
mod input;
mod line_item;
mod listing;
mod login;
mod needless;
mod neighbour;
mod nth;
mod offer;
mod opened;
mod option;
mod pager;
mod place;
mod plain;
pub mod pointed;
mod query;
mod read;
mod record;
pub mod remembered;
mod respell;
mod rummage;
mod scroll;
mod search;
pub mod second_reading;
mod select;
mod sentence;
mod set;
mod situation;
mod slider;
mod spelt;
mod submit;
mod toggle;
mod tooltip;
mod upload;
mod wander;
mod writing;
mod wrong_input;
mod yes_or_no;

use crate::domain::{Branch, Candidate, Point, Result, Verb};
use crate::verify;
pub use login::asks_to_log_in;
use offer::Offers;
pub use offer::risk_of_clicking;
use pointed::{ON_ITS_WORD, Spot};
pub use situation::Situation;
pub use upload::file_name;

/// What stands above this is the same on every page of a site.
const PAGE_HEAD: f32 = 60.0;

/// The ways to advance the current intent, in the order in which they should be tried.
pub fn advance(situation: &Situation) -> Result<Vec<Candidate>> {
    let mut offers = Offers::new(situation);
    if let Some(dialog) = &situation.frame.dialog {
        dialog::answer(&mut offers, dialog);
        return Ok(offers.into_candidates());
    }
    if let Some(dead_end) = situation.steps.last().filter(|step| step.dead_end) {
        offers.go_back(dead_end);
        return Ok(offers.into_candidates());
    }
    if pointed::is_binding(situation) {
        Spot::of_the_intent(situation).map_or(Ok(()), |spot| pointed::offer(&mut offers, spot, 1.0))?;
        return Ok(offers.into_candidates());
    } else if consent::is_done(&offers) {
        return Ok(vec![inaction(situation, "the cookies have been refused")]);
    } else if plain::waits_for_loading(&mut offers) || consent::refuse(&mut offers) {
        return Ok(offers.into_candidates());
    }
    let spot = Spot::of_the_intent(situation);
    if let Some(spot) = spot
        && spot.is_certain(situation)?
    {
        pointed::offer(&mut offers, spot, ON_ITS_WORD)?;
    }
    if !offers.suffice() {
        by_words(&mut offers)?;
    }
    let mut instead = Offers::new(situation);
    let may_point = situation.intent().pointed.is_some_and(|pointed| pointed.last_resort);
    if let Some(spot) = spot.filter(|_| may_point && !offers.reach_the_target(ON_ITS_WORD)) {
        pointed::offer(&mut instead, spot, ON_ITS_WORD)?;
    }
    let mut candidates = [instead.into_candidates(), offers.into_candidates()].concat();
    astray::hold_back(situation, &mut candidates);
    let uncovering = cover::lift(situation, candidates.iter().find(|it| verify::is_trusted(it)))?;
    Ok([uncovering, candidates].concat())
}

/// A grounder points somewhere even when the target is absent, so words that say something else overrule it.
pub fn at_a_grounder_s_point(situation: &Situation, at: Point, agreed: bool) -> Result<Vec<Candidate>> {
    let mut offers = Offers::new(situation);
    if let Some(spot) = Spot::new(situation, at) {
        let worded = spot.element.is_some_and(|element| {
            !element.kind.is_input() && element.text.chars().filter(|mark| mark.is_alphabetic()).count() > 2
        });
        let needs_its_words =
            worded && (situation.intent().target.quoted || spot.element.is_some_and(offer::says_it_commits));
        pointed::offer(&mut offers, spot, if agreed && !needs_its_words { ON_ITS_WORD } else { 0.0 })?;
    }
    Ok(offers.into_candidates())
}

/// A candidate that meets the intent as the screen stands.
pub fn inaction(situation: &Situation, summary: &str) -> Candidate {
    Offers::new(situation).met(summary).clone()
}

fn by_words(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    if situation.screen.is_desktop() && desktop::advance(offers)? {
        return Ok(());
    }
    if field::repeat_the_password(offers) || field::take_a_late_suggestion(offers) {
        return Ok(());
    }
    login::advance(offers)?;
    if offers.suffice() {
        return Ok(());
    }
    match &situation.intent().verb {
        Verb::Click | Verb::DoubleClick | Verb::RightClick | Verb::Hover => click::click(offers),
        Verb::Submit => submit::submit(offers),
        Verb::Search => search::search(offers),
        Verb::Find | Verb::Open => record::reach(offers),
        Verb::Set => set::set(offers),
        Verb::Type => field::type_on(offers),
        Verb::Check => toggle::toggle(offers, true),
        Verb::Uncheck => toggle::toggle(offers, false),
        Verb::Confirm => dialog::confirm(offers),
        Verb::Dismiss => dialog::dismiss(offers),
        Verb::Read { .. } if situation.intent().target.every => listing::read_all(offers),
        Verb::Read { .. } | Verb::Note => read::read(offers),
        Verb::Scroll { direction, to_end } => scroll::as_told(offers, *direction, *to_end),
        Verb::Branch(branch @ (Branch::If | Branch::Unless)) => {
            condition::test(offers, *branch == Branch::If)
        }
        Verb::Branch(_) => {
            offers.met("the condition's steps are done");
            Ok(())
        }
        Verb::Goal => {
            if let Some(evidence) = verify::as_foreseen(&situation.case()).filter(|_| situation.plan.foreseen)
            {
                offers.met(evidence);
            }
            Ok(())
        }
        verb => plain::carry_out(offers, verb),
    }
}
