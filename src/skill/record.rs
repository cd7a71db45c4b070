//! Finding a record by its name or its place in a list, and going into it.

use super::offer::{Offers, risk_of_clicking, settled};
use super::{
    Situation, click, door, explore, fold, nth, pager, place, scroll, search, toggle, tooltip, wander,
};
use crate::domain::words::{mentions, same_name};
use crate::domain::{
    Action, Element, Expect, Kind, Purpose, Rect, Result, Risk, Screen, Step, Target, Verb, lexicon, record,
};
use crate::ground::{Query, Want, colour_named, kinds_named};
use crate::verify;

const OF_NO_RECORD: &str =
    "create the|create a|create this|create it|does not exist|not found|did you mean|no results";

/// Whether the intent's record shows only as a search's hit, on a page whose own controls are not the record's.
pub fn is_only_a_hit(situation: &Situation) -> bool {
    let screen = situation.screen;

    let name = situation
        .intent()
        .target
        .record
        .as_deref()
        .filter(|_| situation.came_by_a_search() && !situation.is_at_its_record());
    name.is_some_and(|name| {
        !screen.is_desktop() && entries(screen, name).iter().all(|entry| !record::is_cell(screen, entry))
    })
}

/// The box that selects the entry's row, where the list has a button for the intent's deed.
fn box_for_the_list_s_button<'a>(situation: &Situation<'a>, entry: &Element) -> Option<&'a Element> {
    let (screen, deed) = (situation.screen, situation.intent().target.name.as_deref()?);
    let acts_on_the_list = |button: &Element| {
        lexicon::same_deed(deed, &button.text) && record::twins(screen, button).count() < 2
    };
    let boxes = || screen.of_kind(Kind::Checkbox).filter(|it| it.bounds.right <= entry.bounds.left);
    let is_offered = situation.intent().verb == Verb::Click
        && screen
            .elements
            .iter()
            .filter(|it| it.kind == Kind::Button || mentions(&it.text, "selected|checked"))
            .any(acts_on_the_list);
    boxes().find(|it| it.row == entry.row).filter(|_| is_offered && !boxes().any(|it| it.state.checked))
}

pub fn in_its_menu(situation: &Situation) -> bool {
    let unfolds = |step: &&Step| step.purpose() == Some(Purpose::Unfold) && !step.navigated;
    let opens_it = |step: &Step| step.took_effect() && step.aimed_at().is_some_and(door::is_a_menu);
    // An earlier intent about the same record may have opened it.
    let same_record = |step: &&Step| {
        let intent = step.action().map(|taken| &situation.plan.intents[taken.intent]);
        !step.navigated
            && !step.sent
            && intent.is_some_and(|it| it.target.record == situation.intent().target.record)
    };
    situation.own_steps().iter().rev().take_while(unfolds).any(opens_it)
        || situation.own_steps().is_empty()
            && situation.steps.iter().rev().take(2).take_while(same_record).any(opens_it)
}

/// Meets a Find or an Open.
pub fn reach(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let intent = situation.intent();
    if intent.target == (Target { place: intent.target.place.clone(), ..Target::default() }) {
        place::visit(offers)?;
        offers.met("stay on this page");
        return Ok(());
    }
    let Some(name) = intent.target.record.as_deref().filter(|_| {
        intent.target.ordinal.is_none() && (intent.verb == Verb::Find || intent.target.name.is_none())
    }) else {
        return if intent.target.name.is_none() && intent.target.ordinal.is_some() {
            nth::open(offers)
        } else {
            click::click(offers)
        };
    };
    place::visit(offers)?;
    if offers.suffice() {
        return Ok(());
    }
    if see_what_opened_above(offers, name) {
        return Ok(());
    }
    match entries(situation.screen, name).first() {
        Some(entry) if situation.is_open(name) || intent.verb == Verb::Find => {
            _ = offers.already("see", settled(entry))
        }
        _ if situation.is_open(name) => _ = offers.met("it is open"),
        Some(_) => open(offers, name, Purpose::Act)?,
        None => seek(offers, name)?,
    }
    Ok(())
}

/// An entry of a side list opens in the main pane, whose top the search for it may have scrolled away.
fn see_what_opened_above(offers: &mut Offers, name: &str) -> bool {
    let situation = offers.situation;
    let Some(click) =
        situation.steps_to(Purpose::Act).next_back().filter(|step| verify::changed_nothing(step))
    else {
        return false;
    };
    let is_named_anew =
        || record::mentions(situation.screen, name).len() > record::mentions(&click.screen, name).len();
    if click.number == situation.steps.len()
        && situation.steps_on_this_page().any(|step| step.scrolled() && step.took_effect())
    {
        scroll::once_more(offers);
    } else if click.number + 1 == situation.steps.len() && is_named_anew() {
        offers.met("it is open");
    }
    offers.suffice()
}

/// After a search, "click the message" or "click its title" opens what was sought.
pub fn the_one_sought(offers: &mut Offers) -> Result<()> {
    let (situation, target) = (offers.situation, &offers.situation.intent().target);
    let is_no_control = |noun: &str| {
        kinds_named(noun).is_none_or(|sort| sort.covers(Kind::Link)) && colour_named(noun).is_none()
    };
    let is_meant = match (target.name.as_deref(), target.noun.as_deref()) {
        (None, Some(noun)) => is_no_control(noun),
        (Some(name), None) => ["title", "name", "subject", "message", "result", "entry"].contains(&name),
        _ => false,
    };
    let sought = target
        .record
        .clone()
        .or_else(|| situation.subject())
        .filter(|_| situation.intent().verb == Verb::Click);
    match sought.filter(|_| is_meant && target.ordinal.is_none()) {
        Some(name) if !situation.is_open(&name) => open(offers, &name, Purpose::Act),
        _ => Ok(()),
    }
}

/// Where the record is named, links first. A search box or a line such as `No results for "…"` only echoes the name.
fn entries<'a>(screen: &'a Screen, name: &str) -> Vec<&'a Element> {
    let echoes = |element: &Element| {
        element.kind.is_input()
            || !same_name(&element.text, name)
                && mentions(&element.text, "result|results|search|match|matches|matching")
            || screen.elements.iter().any(|beside| {
                beside.row == element.row
                    && beside.bounds.gap(element.bounds) < 12.0
                    && !same_name(&beside.text, name)
                    && mentions(&beside.text, OF_NO_RECORD)
            })
    };
    let mut found: Vec<&Element> =
        record::mentions(screen, name).into_iter().filter(|element| !echoes(element)).collect();
    let ends_a_sentence = |it: &Element| {
        screen.left_of(it).is_some_and(|prose| prose.words.len() > 6 && prose.bounds.gap(it.bounds) < 12.0)
    };
    found.sort_by_key(|it| (ends_a_sentence(it), !same_name(&it.text, name), it.kind == Kind::Text));
    found
}

fn open(offers: &mut Offers, name: &str, purpose: Purpose) -> Result<()> {
    let situation = offers.situation;
    let tried = situation.history().tried;
    let entries = entries(situation.screen, name);
    let is_dead = |entry: &Element| {
        situation.own_steps().iter().any(|step| {
            !step.took_effect()
                && step.aimed_at().is_some_and(|old| {
                    old.text == entry.text && (old.bounds.left - entry.bounds.left).abs() < 3.0
                })
        })
    };
    if let Some(entry) = entries.iter().find(|entry| !tried.contains(&entry.id) && !is_dead(entry)) {
        let bounds = entry.bounds_of(name);
        let found = situation.judge(&Query::named(Want::Press, name), entry)?;
        offers.click_at(purpose, found, bounds);
    } else if let [entry] = entries[..] {
        // The name is plain text, so the way in is the row's first link, which sight may know only by its colour.
        let row = || {
            situation
                .screen
                .elements
                .iter()
                .filter(|it| it.row == entry.row && it.id != entry.id && !tried.contains(&it.id))
        };
        let is_coloured = |words: &&Element| {
            words.kind == Kind::Text
                && words.colour.is_some()
                && words.colour != entry.colour
                && !door::may_act(words)
        };
        let link = row().find(|it| it.kind == Kind::Link).or_else(|| row().find(is_coloured));
        if let Some(link) = link.filter(|link| risk_of_clicking(link) == Risk::None) {
            offers.click(purpose, settled(link));
        }
    }
    Ok(())
}

/// Looks for a record that does not show: by a search box, by scrolling, page by page, and behind the likeliest links.
fn seek(offers: &mut Offers, name: &str) -> Result<()> {
    let situation = offers.situation;
    if situation.peeks {
        return Ok(());
    }
    let was_told_to_search = situation.subject().is_some_and(|subject| same_name(&subject, name))
        && situation.earlier_intents().any(|intent| intent.verb == Verb::Search);
    let mut on_this_page = situation
        .own_steps()
        .iter()
        .rev()
        .take_while(|step| !matches!(step.purpose(), Some(Purpose::Wander | Purpose::Visit)));
    let is_new_here = on_this_page.clone().all(|step| step.purpose() == Some(Purpose::Wait));
    let has_searched = on_this_page.any(|step| step.purpose() == Some(Purpose::Search));
    let by_the_box = |offers: &mut Offers, anywhere: bool| match was_told_to_search || has_searched {
        true => Ok(()),
        false => search::for_a_record(offers, name, anywhere),
    };
    // The whole site's search leaves the list that the task has led to.
    let was_led_here = situation.steps.iter().any(|step| {
        step.navigated
            && step.action().is_some_and(|taken| !situation.plan.intents[taken.intent].logs_in())
            && !step.sent
    });
    let is_to_leaf = mentions(&situation.intent().said, "scroll|page on|page through|leaf");
    // A place that the task names comes before the whole site's search too.
    let was_led_here = was_led_here || situation.intent().target.place.is_some();
    if is_new_here && !is_to_leaf {
        by_the_box(offers, !was_led_here)?;
    }
    type Way<'a> = &'a dyn Fn(&mut Offers) -> Result<()>;
    let ways: [Way; 6] = [
        &explore::look_further,
        &pager::next_page,
        &wander::by_the_task_s_words,
        &|offers| by_the_box(offers, !situation.has_tried(Purpose::Search)),
        &fold::unfold,
        &wander::anywhere,
    ];
    offers.try_each(ways, |offers, way| way(offers))
}

/// For a control that belongs to a record: gets the record into view, or opens its menu or the record itself.
pub fn approach(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let own = situation.intent().target.record.clone().filter(|record| !situation.is_open(record));
    let Some(name) = own.clone().or_else(|| situation.subject()) else { return Ok(()) };
    let shown = entries(situation.screen, &name);
    // The last entry of a list that shows may have its controls cut off.
    let cut_off = shown.first().filter(|entry| {
        let below = |other: &Element| {
            other.bounds.top > entry.bounds.bottom + 1.5 * entry.bounds.height()
                && other.bounds.left < entry.bounds.right
        };
        !situation.has_tried(scroll::NUDGE)
            && record::is_listed(situation.screen, entry)
            && !situation.screen.elements.iter().any(below)
    });
    // "Search for the lamp and edit its Condition" names a part of the record that was sought.
    let whole = situation
        .subject()
        .filter(|sought| !entries(situation.screen, sought).is_empty() && situation.came_by_a_search());
    if let Some(whole) = whole.filter(|_| shown.is_empty() && !situation.has_tried(Purpose::OpenRecord)) {
        open(offers, &whole, Purpose::OpenRecord)?;
    } else if shown.is_empty() && own.is_some() {
        seek(offers, &name)?;
    } else if let Some((menu, bounds)) = overflow_menu(situation, &name).filter(|_| !is_only_a_hit(situation))
    {
        offers.click_at(Purpose::Unfold, settled(menu), bounds);
    } else if let Some(toggle) = shown.first().and_then(|entry| box_for_the_list_s_button(situation, entry)) {
        toggle::offer(offers, settled(toggle), true);
        offers.make_the_last_preparatory();
    } else if let Some(entry) = cut_off {
        let wheel =
            Action::Scroll { at: entry.bounds.centre(), right: 0.0, down: 4.0 * entry.bounds.height() };
        offers.unaimed(scroll::NUDGE, "scroll down a little", vec![wheel]);
    } else if !shown.is_empty() && !in_its_menu(situation) {
        look_along_the_row(offers, &name, shown[0])?;
    }
    Ok(())
}

/// The record shows as `entry`, and its control does not. Opening the record is the last resort.
fn look_along_the_row(offers: &mut Offers, name: &str, entry: &Element) -> Result<()> {
    let situation = offers.situation;
    // Many lists show a row's controls only under the pointer.
    if matches!(situation.intent().verb, Verb::Click | Verb::Check)
        && record::is_listed(situation.screen, entry)
        && !situation.has_tried(Purpose::Unfold)
    {
        let hover = Action::Hover { at: entry.bounds.centre() };
        offers.unaimed(Purpose::Unfold, "point at its row", vec![hover]).expect = Expect::Nothing;
    } else if !is_only_a_hit(situation) {
        tooltip::ask(offers)?;
    }
    // A wide table may have the column out of sight.
    let reaches_the_edge =
        |cell: &Element| cell.row == entry.row && cell.bounds.right > 0.9 * situation.screen.bounds.right;
    if !offers.suffice() && situation.screen.elements.iter().any(reaches_the_edge) && entry.kind == Kind::Text
    {
        scroll::along(offers, entry);
    }
    if !offers.suffice() {
        open(offers, name, Purpose::OpenRecord)?;
    }
    Ok(())
}

/// The record's own menu of further actions and its place, if it has not been opened yet.
pub fn overflow_menu<'a>(situation: &Situation<'a>, record: &str) -> Option<(&'a Element, Rect)> {
    let anchors = record::mentions(situation.screen, record);
    let is_untried = !situation.steps_to(Purpose::Unfold).filter_map(Step::aimed_at).any(door::is_a_menu);
    let menus: Vec<&Element> =
        situation.screen.elements.iter().filter(|it| is_untried && door::is_a_menu(it)).collect();
    let is_its_own = |menu: &&&Element| record::tie(situation.screen, &anchors, menu).is_some();
    let entry = anchors.iter().find(|it| !it.kind.is_input() && it.column.is_some());
    // Faint dots are easily missed, but every row has them in the same place.
    let in_line = |menu: &&&Element| {
        menus.iter().filter(|other| (other.bounds.centre().x - menu.bounds.centre().x).abs() < 4.0).count()
            > 1
    };
    match (entry, menus.iter().find(in_line)) {
        (Some(entry), Some(menu)) if !menus.iter().any(|it| is_its_own(&it)) => {
            Some((*menu, Rect { top: entry.bounds.top, bottom: entry.bounds.bottom, ..menu.bounds }))
        }
        _ => menus.iter().find(is_its_own).map(|menu| (*menu, menu.bounds)),
    }
}
