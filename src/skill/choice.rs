//! A value that stands on the screen as an option: a radio button, a box, a link or a menu's entry.

use super::offer::{Offers, best, settled, trusted};
use super::{Situation, option, record, toggle};
use crate::domain::words::stems;
use crate::domain::{self, Element, Kind, Purpose, Result, Risk, Target, Text, Value, lexicon};
use crate::ground::{Query, Want};

/// The value as the name of a thing to click, in the place that the intent's own name gives.
fn as_an_option(situation: &Situation, want: Want, value: &Text) -> Query {
    let target = &situation.intent().target;
    let place = target.name.clone().or(target.place.clone());
    Query::new(want, Target { place, side: target.side, ..Target::named(value.to_string()) })
}

pub fn among_toggles(offers: &mut Offers, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let query = as_an_option(situation, Want::Toggle, value);
    let filled = situation.history().filled;
    let mut toggles = query.admitted(situation.screen);
    if matches!(situation.intent().value, Some(Value::Like(_))) {
        toggles.retain(|toggle| !filled.contains(&toggle.id));
        if let Some(closest) = situation.finder.closest_in_meaning(&value.to_string(), &toggles)? {
            toggle::offer(offers, closest, true);
        }
        return Ok(());
    }
    toggles.retain(|toggle| option::fits(situation, toggle.name()));
    let query = match toggles[..] {
        [only] => as_an_option(situation, Want::Toggle, &Text::plain(only.name())),
        _ => query,
    };
    best(situation.find_among(&query, &toggles)?).for_each(|found| toggle::offer(offers, found, true));
    Ok(())
}

pub fn among_words(offers: &mut Offers, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let shown: Vec<&Element> = (situation.screen.elements.iter())
        .filter(|element| !element.kind.is_input() && option::fits(situation, &element.text))
        .collect();
    let list_around = |option: &Element| {
        situation.screen.of_kind(Kind::List).find(|list| list.bounds.contains(option.bounds.centre()))
    };
    if let Some(list) = shown.iter().find_map(|option| list_around(option)) {
        option::from_list(offers, settled(list), value);
        return Ok(());
    }
    // Plain words in a table are data, and no option, unless they have just come up over it.
    let in_a_menu = situation.last_action().is_some_and(|step| !step.navigated && !step.scrolled());
    let mut fresh = if in_a_menu { situation.fresh() } else { Vec::new() };
    fresh.retain(|it| shown.iter().any(|option| option.id == it.id));
    let is_another_s = !situation.is_at_its_record() && !record::in_its_menu(situation);
    if let [only] = fresh[..]
        && !is_another_s
        && !situation.has_tried(Purpose::Act)
    {
        offers.click(Purpose::Act, settled(only));
        return Ok(());
    }
    let is_its_property = |column: &str| {
        let name = situation.intent().target.name.as_deref().unwrap_or_default();
        lexicon::wordings(name).iter().any(|it| stems(it) == stems(column))
    };
    let options: Vec<&Element> = shown
        .into_iter()
        .filter(|element| !is_another_s || situation.belongs_to_its_record(element))
        .filter(|it| {
            let is_data = it.kind.is_text()
                && domain::record::is_cell(situation.screen, it)
                && (it.kind == Kind::Text || it.column.as_deref().is_some_and(is_its_property));
            !(is_data || it.kind == Kind::Text && it.state.heading)
        })
        .collect();
    if let Some(found) =
        trusted(&situation.find_among(&as_an_option(situation, Want::Press, value), &options)?, Risk::None)
    {
        offers.click(Purpose::Act, found);
    }
    Ok(())
}
