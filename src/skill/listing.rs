//! Reading a whole column: down the page, and page by page. Each step reads the rows that are new.

use super::compare::heads_cells;
use super::offer::Offers;
use super::{Situation, explore, option, pager, scroll};
use crate::domain::{Element, Purpose, Rect, Result, Screen, Step};

const SAME_MEANING: f32 = 0.55;
/// Rows further apart than this many of the usual gaps belong to something else.
const LOOSEST: f32 = 1.7;

pub fn read_all(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let own = situation.own_steps();
    let first_screen =
        situation.steps_to(Purpose::Adjust).next().map_or(situation.screen, |step| &step.screen);
    let Some(heading) = heading(situation, first_screen)? else { return explore::explore(offers) };
    // Another page may set its columns otherwise.
    let on_this_page = || own.iter().rev().take_while(|step| step.purpose() != Some(Purpose::NextPage));
    let mut screens = [situation.screen].into_iter().chain(on_this_page().map(|step| &*step.screen));
    let heading = screens.find_map(|screen| shown(screen, heading)).unwrap_or(heading);
    let before = on_this_page().find(|step| step.purpose() == Some(Purpose::Adjust));
    let fresh = match own.last() {
        Some(last) if last.purpose() == Some(Purpose::Adjust) || !last.took_effect() => Vec::new(),
        _ => beyond(before, heading, situation.screen),
    };
    if let Some(bounds) = fresh.iter().map(|cell| cell.bounds).reduce(Rect::union) {
        let value = fresh.iter().map(|cell| cell.value()).collect::<Vec<_>>().join("\n");
        let summary = format!("read {} rows under \"{}\"", fresh.len(), heading.text);
        offers.unaimed(Purpose::Adjust, summary, Vec::new()).fact =
            Some(situation.fact(heading.text.clone(), value, bounds));
        return Ok(());
    }
    scroll::down_the_page(offers, heading.bounds.centre().x);
    if !offers.suffice() {
        pager::next_page(offers)?;
    }
    if !offers.suffice() && situation.has_tried(Purpose::Adjust) && !pager::has_turned_all_it_may(situation) {
        offers.met("the list has been read to its end");
    }
    Ok(())
}

fn heads_a_column(screen: &Screen, text: &Element) -> bool {
    text.kind.is_text() && text.column.is_none() && heads_cells(screen, text)
}

fn shown<'a>(screen: &'a Screen, heading: &Element) -> Option<&'a Element> {
    screen.elements.iter().find(|it| it.text == heading.text && heads_a_column(screen, it))
}

fn heading<'a>(situation: &Situation, screen: &'a Screen) -> Result<Option<&'a Element>> {
    let target = &situation.intent().target;
    let Some(name) = target.name.as_ref().or(target.noun.as_ref()) else { return Ok(None) };
    let headings: Vec<&Element> = screen.elements.iter().filter(|it| heads_a_column(screen, it)).collect();
    option::called(situation, name, &headings, SAME_MEANING)
}

/// The whole cells in the heading's column, each with the text of its row. The heading may have scrolled away.
fn column<'a>(screen: &'a Screen, heading: &Element) -> Vec<(&'a Element, String)> {
    let is_under = |cell: &&Element| {
        let lines_up = (cell.bounds.left - heading.bounds.left).abs() < 4.0
            || (cell.bounds.right - heading.bounds.right).abs() < 4.0;
        let is_whole = cell.bounds.top > 2.0 && cell.bounds.bottom < screen.bounds.bottom - 2.0;
        (lines_up || cell.column.as_ref() == Some(&heading.text)) && is_whole && !cell.value().is_empty()
    };
    let top = shown(screen, heading).map_or(0.0, |it| it.bounds.bottom);
    let row = |cell: &'a Element| {
        (
            cell,
            screen
                .elements
                .iter()
                .filter(|it| it.row == cell.row && it.kind.is_text())
                .map(|it| it.text.as_str())
                .collect::<Vec<_>>(),
        )
    };
    let mut cells: Vec<_> = screen
        .elements
        .iter()
        .filter(is_under)
        .filter(|cell| cell.bounds.top >= top - 2.0)
        .map(row)
        .collect();
    let pitch = |at: usize| cells[at].0.bounds.top - cells[at - 1].0.bounds.top;
    let breaks_off = |at: &usize| {
        2 * cells[*at].1.len() <= cells[0].1.len()
            || *at > 1 && pitch(*at) > LOOSEST * pitch(at - 1) && cells[*at].1.len() != cells[0].1.len()
    };
    cells.truncate((1..cells.len()).find(breaks_off).unwrap_or(cells.len()));
    cells.into_iter().filter(|(_, row)| row.len() > 1).map(|(cell, row)| (cell, row.join("\t"))).collect()
}

/// The cells below the rows that the step `before` had in view.
fn beyond<'a>(before: Option<&Step>, heading: &Element, screen: &'a Screen) -> Vec<&'a Element> {
    let (old, new) =
        (before.map(|step| column(&step.screen, heading)).unwrap_or_default(), column(screen, heading));
    let agree =
        |count: &usize| old[old.len() - count..].iter().zip(&new).all(|(one, other)| one.1 == other.1);
    let shared = (0..=old.len().min(new.len())).rev().find(agree).unwrap_or(0);
    // What follows the table has none of its rows above it.
    let has_left_the_table = shared == 0
        && !old.is_empty()
        && new.iter().all(|(_, row)| row.split('\t').count() != old[0].1.split('\t').count());
    new[shared..].iter().filter(|_| !has_left_the_table).map(|(cell, _)| *cell).collect()
}
