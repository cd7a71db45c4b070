//! Finding out whether a condition holds. What cannot be seen either way is left undecided, which ends the run.

use super::offer::{Offers, trusted};
use super::{Situation, explore, pager, query, read};
use crate::domain::words::same_name;
use crate::domain::{Branch, Result, Risk, record};
use crate::ground::Want;

pub fn test(offers: &mut Offers, wanted: bool) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    let is_about_a_value = target.name.is_some() && (situation.value().is_some() || target.record.is_some());
    let mut found = state_of(situation)?;
    if found.is_none() && is_about_a_value {
        return explore::explore(offers);
    } else if found.is_none() {
        // Something is absent only when all the page and all the list have been seen.
        explore::look_further(offers)?;
        if !offers.suffice() && target.record.is_some() {
            pager::next_page(offers)?;
        }
        found = (!offers.suffice()).then_some(false);
    }
    if let Some(found) = found {
        let holds = found == wanted;
        offers.met(if holds { Branch::TAKEN } else { Branch::PASSED }).rules_out = !holds;
    }
    Ok(())
}

fn state_of(situation: &Situation) -> Result<Option<bool>> {
    let (screen, target) = (situation.screen, &situation.intent().target);
    let shows = |words: &str| screen.where_it_shows(words).map(|_| true);
    let first =
        |want| -> Result<_> { Ok(trusted(&situation.find(&query::first(situation, want))?, Risk::Commits)) };
    Ok(match (&target.name, situation.value(), &target.record) {
        (Some(_), Some(value), _) => {
            read::value_of(situation)?.map(|read| same_name(&read, &value.to_string()))
        }
        (Some(name), None, record) => match (first(Want::Toggle)?, first(Want::Enter)?) {
            (Some(toggle), _) => Some(toggle.element.state.checked),
            (_, Some(input)) => Some(!input.element.value().is_empty()),
            _ => shows(name).filter(|_| record.is_none()),
        },
        (None, Some(value), Some(_)) if !situation.is_at_its_record() => {
            let mut own = screen.elements.iter().filter(|it| situation.belongs_to_its_record(it)).peekable();
            own.peek().is_some().then(|| own.any(|cell| cell.span_of(&value.to_string()).is_some()))
        }
        (None, Some(value), _) => shows(&value.to_string()),
        (None, None, Some(name)) => {
            record::mentions(screen, name).iter().any(|it| !it.kind.is_input()).then_some(true)
        }
        (None, None, None) => None,
    })
}
