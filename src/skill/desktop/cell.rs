//! Selecting, filling in and reading a spreadsheet's cells.

use super::caret;
use super::grid::{Address, Grid, column_lettered};
use crate::domain::words::{mentions, same_name};
use crate::domain::{
    Action, Aim, Button, Candidate, Chord, Expect, Key, Modifier, Purpose, Rect, Result, Risk, Step, Verb,
};
use crate::skill::Situation;
use crate::skill::offer::Offers;
use crate::skill::scroll::DESKTOP_STRIDE;

const CELL: &str = "cell ";
const SORTS: &str = "code|number|value|figure|name|id|cell|entry";
const FREE_ROW: &str = "first empty|next empty|first free|next free|first blank|next blank|new row|empty row";

/// What the intent says of its cell. A row may have to be scrolled to.
enum Wanted {
    Cells(Address, Address),
    Row { record: String },
}

pub fn work(offers: &mut Offers) -> Result<bool> {
    let situation = offers.situation;
    let intent = situation.intent();
    let concerns_cells = matches!(
        intent.verb,
        Verb::Click
            | Verb::DoubleClick
            | Verb::RightClick
            | Verb::Set
            | Verb::Type
            | Verb::Find
            | Verb::Check
            | Verb::Read { .. }
            | Verb::Note
    );
    if let Some(typing) = situation.own_steps().iter().find(|step| is_an_entry(step)) {
        if typing.took_effect() && !situation.has_tried(Purpose::Act) {
            offers.unaimed(Purpose::Act, "press Enter", vec![Action::press(Key::Enter)]).expect =
                Expect::Nothing;
        }
        return Ok(true);
    }
    let Some(grid) = Grid::on(situation.screen, &situation.frame.image).filter(|_| concerns_cells) else {
        return Ok(false);
    };
    match wanted(situation, &grid) {
        Some(Wanted::Cells(first, last)) => match grid.cell(first).zip(grid.cell(last)) {
            Some(ends) => act_on(offers, &grid, (first, last), ends),
            None => scroll(offers, &grid, Some(last.row > grid.last_row())),
        },
        Some(Wanted::Row { record })
            if intent.verb == Verb::Find && row_of(situation, &grid, &record).is_some() =>
        {
            offers.met(format!("see \"{record}\""));
        }
        Some(Wanted::Row { record }) if row_of(situation, &grid, &record).is_none() => {
            scroll(offers, &grid, None)
        }
        // "In the first empty row" only says where the values that follow go.
        None if intent.verb == Verb::Find && mentions(&intent.said, FREE_ROW) => {
            offers.met("stay on this sheet");
        }
        _ => return Ok(select_those_just_filled(offers, &grid)),
    }
    Ok(true)
}

fn address_aimed_at(step: &Step) -> Option<Address> {
    Address::parse(step.action()?.aim.as_ref()?.description.strip_prefix(CELL)?)
}

fn is_an_entry(step: &Step) -> bool {
    address_aimed_at(step).is_some() && step.action().is_some_and(|taken| taken.risk == Risk::Edits)
}

/// The intent's own words, less its value.
fn wording(situation: &Situation) -> Vec<String> {
    let intent = situation.intent();
    let value = situation.value().map(|value| value.to_string()).filter(|value| !value.is_empty());
    let said = value.map_or(intent.said.clone(), |value| intent.said.replacen(&value, " ", 1));
    let named = [&intent.target.name, &intent.target.place].into_iter().flatten().cloned();
    let all = named.chain([said]).collect::<Vec<_>>().join(" ");
    all.split(|mark: char| !mark.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn wanted(situation: &Situation, grid: &Grid) -> Option<Wanted> {
    let (intent, words) = (situation.intent(), wording(situation));
    let is_the_record =
        |word: &str| intent.target.record.as_deref() == Some(word) && !mentions(&intent.said, "cell|cells");
    let addresses: Vec<Address> =
        words.iter().filter(|it| !is_the_record(it)).filter_map(|it| Address::parse(it)).collect();
    if let (Some(first), Some(last)) = (addresses.first(), addresses.last())
        && !intent.target.noun.as_deref().is_some_and(|noun| mentions(noun, "sheet|tab"))
    {
        return Some(Wanted::Cells(*first, if intent.value.is_some() { *first } else { *last }));
    }
    let after = |noun: &str| {
        words.windows(2).find(|pair| pair[0].eq_ignore_ascii_case(noun)).map(|pair| pair[1].clone())
    };
    let numbered = after("row").and_then(|row| row.parse().ok());
    let record = intent.target.record.clone().filter(|_| numbered.is_none());
    let column =
        after("column").and_then(|letters| column_lettered(&letters)).or_else(|| headed(situation, grid));
    let Some(column) = column.filter(|_| intent.verb != Verb::Find) else {
        return record.map(|record| Wanted::Row { record });
    };
    let in_this_window =
        situation.steps.iter().rev().take_while(|step| step.screen.window() == situation.screen.window());
    let row = match (numbered, record.or_else(|| situation.subject())) {
        (Some(row), _) => row,
        (_, Some(record)) => match row_of(situation, grid, &record) {
            Some(row) => row,
            None => return Some(Wanted::Row { record }),
        },
        _ => in_this_window
            .filter_map(address_aimed_at)
            .next()
            .map(|last| last.row)
            .or_else(|| free_row(situation, grid))?,
    };
    Some(Wanted::Cells(Address { column, row }, Address { column, row }))
}

/// The column under the heading that the intent names, which may since have been scrolled out of sight.
fn headed(situation: &Situation, grid: &Grid) -> Option<u32> {
    let target = &situation.intent().target;
    let names: Vec<&str> = [&target.name, &target.place]
        .into_iter()
        .flatten()
        .map(|it| it.trim_end_matches(" column"))
        .collect();
    let is_of_a_cell = target.record.is_some()
        || situation.subject().is_some()
        || mentions(&situation.intent().said, "cell|column");
    let scrolled = situation.steps.iter().rev().take_while(|step| !step.acted() || step.scrolled());
    let screens = [situation.screen].into_iter().chain(scrolled.map(|step| &*step.screen));
    let lines: Vec<_> =
        screens.flat_map(|screen| screen.within(grid.area())).filter(|_| is_of_a_cell).collect();
    let heading = |name: &str| {
        let line = lines
            .iter()
            .find(|line| line.span_of(name).is_some() && target.record.as_deref() != Some(name))?;
        grid.column_at(line.bounds_of(name).centre().x)
    };
    // A heading may leave out what sort of thing stands under it.
    let shortened =
        names.iter().filter_map(|name| name.rsplit_once(' ')).filter(|(_, sort)| mentions(sort, SORTS));
    names.iter().copied().chain(shortened.map(|(name, _)| name)).find_map(heading)
}

/// None also where several rows bear the name.
fn row_of(situation: &Situation, grid: &Grid, record: &str) -> Option<u32> {
    let mut rows = grid.contents(situation.screen);
    rows.retain(|(.., text)| same_name(text, record));
    rows.dedup_by_key(|(address, ..)| address.row);
    if let [(only, ..)] = rows[..] { Some(only.row) } else { None }
}

fn free_row(situation: &Situation, grid: &Grid) -> Option<u32> {
    let words = &situation.plan.parts.get(situation.intent().part)?.words;
    let last = grid.contents(situation.screen).into_iter().map(|(address, ..)| address.row).max()?;
    (mentions(words, FREE_ROW) && last < grid.last_row()).then_some(last + 1)
}

fn aim(candidate: &mut Candidate, address: Address, bounds: Rect) {
    candidate.aim = Some(Aim { element: None, bounds, description: format!("{CELL}{address}"), score: 1.0 });
}

fn act_on(offers: &mut Offers, grid: &Grid, (first, last): (Address, Address), (from, to): (Rect, Rect)) {
    let situation = offers.situation;
    let intent = situation.intent();
    let click =
        |cell: Rect, button, count, holding| Action::Click { at: cell.centre(), button, count, holding };
    let candidate = match (&intent.verb, situation.value()) {
        _ if situation.has_tried(Purpose::Act) => return,
        (Verb::Read { .. } | Verb::Note, _) => {
            let cells = grid.contents(situation.screen);
            let Some((_, line, value)) = cells.into_iter().find(|(address, ..)| *address == first) else {
                return;
            };
            let candidate = offers.met(format!("read \"{value}\" from {CELL}{first}"));
            let key = intent.target.name.clone().unwrap_or_else(|| first.to_string());
            candidate.fact = Some(situation.fact(key, value, from));
            candidate.trust = line.confidence;
            candidate
        }
        (Verb::Set | Verb::Type, Some(text)) if intent.target.name.is_some() || caret::types(intent) => {
            let is_entered_next = situation.next_intent().is_some_and(|next| {
                matches!(next.verb, Verb::Press(Chord { key: Key::Enter | Key::Tab, .. }))
            });
            let actions = vec![Action::click(from.centre()), Action::Type { text: text.clone() }];
            let purpose = if is_entered_next { Purpose::Act } else { Purpose::Adjust };
            let candidate = offers.unaimed(purpose, format!("type \"{text}\" into {CELL}{first}"), actions);
            (candidate.risk, candidate.expect) =
                (Risk::Edits, Expect::Reads { at: situation.screen.bounds, value: text });
            candidate
        }
        (Verb::RightClick, _) => offers.unaimed(
            Purpose::Act,
            format!("right-click {CELL}{first}"),
            vec![click(from, Button::Right, 1, Vec::new())],
        ),
        (Verb::Set | Verb::Type, _) => return,
        (verb, _) => {
            let mut actions = vec![click(
                from,
                Button::Left,
                if *verb == Verb::DoubleClick { 2 } else { 1 },
                intent.holding.clone(),
            )];
            actions.extend((first != last).then(|| click(to, Button::Left, 1, vec![Modifier::Shift])));
            let span = if first == last { format!("{CELL}{first}") } else { format!("{first}:{last}") };
            let candidate = offers.unaimed(Purpose::Act, format!("select {span}"), actions);
            candidate.expect = Expect::Nothing;
            candidate
        }
    };
    aim(candidate, first, from);
}

/// "Select both cells" and "make those cells bold" speak of the ones that the task has just filled in.
fn select_those_just_filled(offers: &mut Offers, grid: &Grid) -> bool {
    let situation = offers.situation;
    let intent = situation.intent();
    let filled: Vec<Address> =
        situation.steps.iter().filter(|step| is_an_entry(step)).filter_map(address_aimed_at).collect();
    let ends = filled.first().copied().zip(filled.last().copied());
    let fills_the_range = |(first, last): &(Address, Address)| {
        ((first.row.abs_diff(last.row) + 1) * (first.column.abs_diff(last.column) + 1)) as usize
            == filled.len()
    };
    if let Some((first, last)) = ends.filter(fills_the_range)
        && let Some(cells) = grid.cell(first).zip(grid.cell(last))
        && mentions(&intent.said, "cells|that cell|this cell")
        && situation.own_steps().is_empty()
    {
        act_on(offers, grid, (first, last), cells);
        if intent.target.name.as_deref().is_some_and(|name| !mentions(name, "cell|cells")) {
            offers.make_the_last_preparatory();
        }
    }
    offers.suffice()
}

/// Down to the end of what is filled in and then up, unless the way is known.
fn scroll(offers: &mut Offers, grid: &Grid, way: Option<bool>) {
    let situation = offers.situation;
    let turns = |down| situation.steps_to(Purpose::Scroll { pane: 0, down });
    let last_filled = grid.contents(situation.screen).into_iter().map(|(address, ..)| address.row).max();
    let more_below =
        last_filled.is_some_and(|last| last + 2 >= grid.last_row()) && turns(false).next().is_none();
    let down = way.unwrap_or(more_below);
    let at_the_top = grid.row_at(grid.area().top + 4.0).is_none_or(|row| row == 1);
    if turns(down).all(Step::took_effect) && (down || !at_the_top) {
        let distance = DESKTOP_STRIDE * grid.area().height() * if down { 1.0 } else { -1.0 };
        let wheel = Action::Scroll { at: grid.area().centre(), right: 0.0, down: distance };
        offers.unaimed(
            Purpose::Scroll { pane: 0, down },
            if down { "scroll down" } else { "scroll up" },
            vec![wheel],
        );
    }
}
