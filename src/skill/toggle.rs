//! Checkboxes, switches and radio buttons: read the state, and click only if it differs.

use super::offer::{Offers, best, settled};
use super::{Situation, caption, explore, needless, option, query, select, wrong_input, yes_or_no};
use crate::domain::record::Tie;
use crate::domain::words::{mentions, same_name, stems};
use crate::domain::{Element, Expect, Kind, Purpose, Result, Risk, Screen, Value, record};
use crate::ground::{Query, Want};
use crate::verify::Found;

pub fn toggle(offers: &mut Offers, wanted: bool) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    if target.every {
        all(offers, wanted);
        return Ok(());
    }
    if let Some((opening, list)) =
        situation.steps_to(Purpose::OpenInput).next().and_then(|step| Some((step, step.aimed_at()?)))
    {
        select::choose(offers, opening, list);
        return Ok(());
    }
    if let Some(step) = situation.steps_to(Purpose::Act).next_back() {
        // The click may have been lost. A second one is safe, since the state was read in between.
        let once = situation.steps_to(Purpose::Act).count() == 1;
        if let Some(toggle) =
            situation.again(step).filter(|toggle| once && toggle.kind.is_toggle() && !step.committed())
        {
            offer(offers, settled(toggle), wanted);
        }
        return Ok(());
    }
    // A list with no boxes has its entry selected by the click that opened it.
    if wanted
        && target.name.is_none()
        && situation.has_tried(Purpose::OpenRecord)
        && situation.is_at_its_record()
        && mentions(&situation.intent().said, "select|highlight")
    {
        offers.met("it is selected");
        return Ok(());
    }
    yes_or_no::by_a_choice(offers);
    for query in query::all(situation, Want::Toggle) {
        if let (None, Some(name)) = (&target.name, &query.target.record) {
            select_the_row(offers, name, wanted);
        } else if !offers.suffice() {
            offer_the_likeliest(offers, &query, wanted)?;
        }
    }
    if let Some(found) = caption::input_after(situation, Want::Toggle).filter(|_| !offers.suffice()) {
        offer(offers, found, wanted);
    }
    where_no_box_is_meant(offers, wanted)?;
    explore::explore(offers)
}

/// A row is selected by its first box.
fn select_the_row(offers: &mut Offers, name: &str, wanted: bool) {
    let screen = offers.situation.screen;
    let anchors = record::mentions(screen, name);
    let toggles = screen.elements.iter().filter(|element| element.kind.is_toggle());
    let tied = toggles.filter_map(|it| Some((record::tie(screen, &anchors, it)?, it)));
    let is_its_own =
        |(tie, toggle): &(Tie, &Element)| *tie == Tie::Row || *tie == Tie::Card && toggle.label.is_none();
    if let Some((_, first)) = tied.filter(is_its_own).min_by_key(|(tie, _)| *tie) {
        offer(offers, settled(first), wanted);
    }
}

fn offer_the_likeliest(offers: &mut Offers, query: &Query, wanted: bool) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    let is_ambiguous = fits_several(situation.screen, query);
    // With its record open, any box of the page would do for one that has no name.
    let is_another = target.name.is_none() && target.record.is_some();
    for mut found in best(situation.find(query)?) {
        let is_nameless = target.ordinal.is_none()
            && target.record.is_none()
            && wrong_input::has_no_caption(situation, found.element);
        if is_ambiguous || is_another || is_nameless || is_beside_the_one_named(situation, found.element) {
            found.trust *= 0.3;
        }
        offer(offers, found, wanted);
    }
    Ok(())
}

/// Whether the name is the caption of a fellow in the toggle's row or column, whose own mark sight has missed.
fn is_beside_the_one_named(situation: &Situation, toggle: &Element) -> bool {
    let screen = situation.screen;
    let (Some(name), Some(own)) = (situation.intent().target.name.as_deref(), screen.right_of(toggle)) else {
        return false;
    };
    let is_a_fellow = |text: &Element| {
        // Words before a checkbox or a "Yes" ask what it answers.
        let may_precede =
            toggle.kind == Kind::Radio && !text.text.ends_with(':') && !mentions(&own.text, "yes|on");
        let in_its_row =
            text.bounds.level_with(own.bounds) && (text.bounds.left > own.bounds.left || may_precede);
        in_its_row || (text.bounds.left - own.bounds.left).abs() < 4.0
    };
    // The mark may have been read as a letter.
    let spells_it =
        |text: &&Element| text.span_of(name).is_some_and(|span| text.words.len() <= span.len() + 1);
    screen.is_desktop()
        && own.kind.is_text()
        && own.bounds.gap(toggle.bounds) < own.bounds.height()
        && [toggle.name(), &own.text]
            .iter()
            .all(|label| stems(name).iter().any(|stem| !stems(label).contains(stem)))
        && screen.elements.iter().filter(spells_it).any(is_a_fellow)
}

fn where_no_box_is_meant(offers: &mut Offers, wanted: bool) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    // "I need a berth" may only say what the form is for.
    let is_the_title = |text: &Element| {
        text.state.heading && target.name.as_deref().is_some_and(|name| text.span_of(name).is_some())
    };
    let has_no_box = !situation.screen.elements.iter().any(|it| it.kind.is_toggle());
    if wanted
        && situation.is_in_words()
        && has_no_box
        && mentions(&situation.intent().said, "need|want|like")
        && (situation.screen.elements.iter().any(is_the_title) || needless::whole_form_is_at_hand(situation))
    {
        offers.met("its form is open");
    }
    // "With no cover" may speak of no box at all. If none is ticked, there is nothing to undo.
    if !wanted
        && situation.is_in_words()
        && mentions(&situation.intent().said, "no|without")
        && situation.is_at_its_record()
    {
        let mut screens = situation.own_steps().iter().map(|step| &*step.screen).chain([situation.screen]);
        let is_clear = !screens.any(|screen| screen.of_kind(Kind::Checkbox).any(|it| it.state.checked));
        if is_clear && !offers.suffice() {
            explore::look_further(offers)?;
            offers.met("no box is ticked");
        }
    }
    Ok(())
}

/// Whether the name is only a piece of several boxes' labels, with nothing else to tell them apart.
fn fits_several(screen: &Screen, query: &Query) -> bool {
    let Some(name) = query.target.name.as_deref().filter(|_| query.target.place.is_none()) else {
        return false;
    };
    let wanted = stems(name);
    let mut labels: Vec<Vec<String>> =
        query.admitted(screen).iter().map(|toggle| stems(toggle.name())).collect();
    labels.retain(|label| wanted.iter().all(|stem| label.contains(stem)));
    labels.dedup();
    labels.len() > 1 && labels.iter().all(|label| label.len() > wanted.len() + 2)
}

pub fn offer(offers: &mut Offers, found: Found, wanted: bool) {
    if found.element.state.checked == wanted {
        offers.already(if wanted { "leave on" } else { "leave off" }, found).risk = Risk::Edits;
    } else {
        let candidate = offers.click(Purpose::Act, found);
        candidate.expect = Expect::Checked { at: found.element.bounds, wanted };
    }
}

/// Works down the longest column of checkboxes. Where the top one selects all, one click does it.
fn all(offers: &mut Offers, wanted: bool) {
    let screen = offers.situation.screen;
    let mut column = longest_column(screen);
    // A name picks the rows that say it ("all the overdue ones"), unless it is only the plural for the rows.
    if let Some(name) = &offers.situation.intent().target.name {
        let says = |toggle: &&Element| {
            let with_its_column =
                |cell: &Element| format!("{} {}", cell.text, cell.column.as_deref().unwrap_or_default());
            let mut cells = screen.elements.iter().filter(|cell| cell.row == toggle.row);
            cells.any(|cell| same_name(&cell.text, name) || same_name(&with_its_column(cell), name))
        };
        if column.iter().any(says) || name.contains(' ') || !name.ends_with('s') {
            column.retain(says);
        }
    }
    let situation = offers.situation;
    let row_of = |toggle: &Element| {
        let bounds = toggle.bounds;
        screen.elements.iter().filter(move |cell| cell.kind.is_text() && cell.bounds.level_with(bounds))
    };
    if matches!(situation.intent().value, Some(Value::Fitting { .. })) {
        column.retain(|toggle| row_of(toggle).any(|cell| option::fits(situation, &cell.text)));
    }
    if let Some(record) = &situation.intent().target.record {
        let anchors = record::mentions(screen, record);
        column.retain(|toggle| row_of(toggle).any(|cell| anchors.iter().any(|anchor| anchor.id == cell.id)));
    }
    let stuck = offers.situation.own_steps().iter().any(|step| !step.took_effect());
    match column.iter().find(|toggle| toggle.state.checked != wanted) {
        Some(next) if !stuck => {
            offer(offers, settled(next), wanted);
            offers.amend(|click| click.completes = false);
        }
        None if !column.is_empty() => _ = offers.met(format!("all {} boxes are set", column.len())),
        _ => {}
    }
}

fn longest_column(screen: &Screen) -> Vec<&Element> {
    let column_of = |top: &Element| -> Vec<&Element> {
        screen
            .of_kind(Kind::Checkbox)
            .filter(|other| (other.bounds.left - top.bounds.left).abs() < 8.0)
            .collect()
    };
    // Of equal columns the leftmost selects the rows.
    screen
        .of_kind(Kind::Checkbox)
        .map(column_of)
        .max_by_key(|column| (column.len(), -column[0].bounds.left as i32))
        .unwrap_or_default()
}
