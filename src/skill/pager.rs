//! Turning the pages of a list.

use super::Situation;
use super::offer::{Offers, settled};
use crate::domain::words::{bare, mentions, number};
use crate::domain::{Element, Kind, Purpose, Result, Step, Verb};

const MOST_PAGES: usize = 30;

pub fn has_turned_all_it_may(situation: &Situation) -> bool {
    situation.steps_to(Purpose::NextPage).count() >= MOST_PAGES
}

/// Turns to a list's next page: by its Next control, or by the number after the pages seen.
pub fn next_page(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let turned: Vec<&Step> = situation.steps_to(Purpose::NextPage).collect();
    if has_turned_all_it_may(situation) || turned.last().is_some_and(|step| !step.took_effect()) {
        return Ok(());
    }
    let elements = &situation.screen.elements;
    let numbers_in_row = |element: &Element| -> Vec<f64> {
        let near = elements.iter().filter(|other| {
            other.bounds.level_with(element.bounds) && other.bounds.gap(element.bounds) < 200.0
        });
        near.flat_map(|other| &other.words).filter_map(|word| number(&word.text)).collect()
    };
    let in_pager = |element: &Element| {
        let numbers = numbers_in_row(element);
        numbers.windows(2).any(|pair| pair[1] == pair[0] + 1.0)
            || numbers.len() == 1 && numbers[0] == turned.len() as f64 + 1.0
    };
    let leads_on = |element: &&Element| {
        let worded =
            element.kind != Kind::Button && element.words.len() < 4 && mentions(&element.text, "next|older")
                || mentions(&element.text, "next page|load more|show more");
        let marked = element.words.last().is_some_and(|word| [">", "›", "→"].contains(&word.text.as_str()))
            || element.shows_icon("next")
            || bare(&element.text) == "next";
        !element.state.disabled && (worded || marked && in_pager(element))
    };
    if let Some(next) = elements.iter().find(leads_on) {
        let mark = next.words.last().map_or(next.bounds, |word| word.bounds);
        offers.click_at(Purpose::NextPage, settled(next), mark);
        return Ok(());
    }
    let page = (turned.len() + 2).to_string();
    let numbered =
        elements.iter().rev().filter(|element| !element.kind.is_input() && element.span_of(&page).is_some());
    let mut in_run = numbered.filter(|element| {
        // The present page's number is a lone mark of plain text, which sight may miss.
        let may_lead = element.text == page && matches!(element.kind, Kind::Link | Kind::Button);
        numbers_in_row(element).windows(2).any(|pair| {
            pair[1] == pair[0] + 1.0
                && (pair[1].to_string() == page || may_lead && pair[0].to_string() == page)
        })
    });
    // A pager stands above a list and below it. More rows of numbers are a calendar or a plan of seats.
    if let Some(link) = in_run.next().filter(|_| in_run.count() < 2) {
        offers.click_at(Purpose::NextPage, settled(link), link.bounds_of(&page));
    }
    Ok(())
}

/// The last resort for a link that may be on a later page of a list.
pub fn for_a_quoted_link(offers: &mut Offers) -> Result<()> {
    let intent = offers.situation.intent();
    if intent.verb == Verb::Click && intent.target.quoted { next_page(offers) } else { Ok(()) }
}
