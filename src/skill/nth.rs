//! An entry by its place in a list.

use super::offer::{Offers, settled};
use super::pager;
use crate::domain::words::mentions;
use crate::domain::{Element, Kind, Purpose, Result, Screen, index_of};

pub fn names_entries(noun: &str) -> bool {
    mentions(noun, "result|entry|item|row|hit|match")
}

/// Opens the entry with the intent's ordinal, counting over the list's pages.
pub fn open(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let nth = situation.intent().target.ordinal.unwrap_or(1);
    let passed: usize =
        situation.steps_to(Purpose::NextPage).map(|step| list_of_links(&step.screen).len()).sum();
    let links = list_of_links(situation.screen);
    let on_this_page = if nth < 0 { nth } else { (nth - passed as i32).max(0) };
    match index_of(on_this_page, links.len()) {
        Some(index) => _ = offers.click(Purpose::Act, settled(links[index])),
        None if links.is_empty() => {}
        None => pager::next_page(offers)?,
    }
    Ok(())
}

/// The fullest column of like links: a page's results, and not its navigation.
fn list_of_links(screen: &Screen) -> Vec<&Element> {
    let links = || screen.of_kind(Kind::Link).filter(|link| link.text.contains(char::is_alphabetic));
    let column_of = |first: &Element| -> Vec<&Element> {
        let alike = |link: &&Element| {
            (link.bounds.left - first.bounds.left).abs() < 4.0
                && link.colour == first.colour
                && !link.text.contains("://")
                && !link.text.starts_with("www.")
        };
        links().filter(alike).collect()
    };
    let described =
        |column: &[&Element]| column.windows(2).filter(|pair| pair[1].id > pair[0].id + 1).count();
    links().map(column_of).max_by_key(|column| (described(column), column.len())).unwrap_or_default()
}
