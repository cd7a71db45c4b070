//! Inputs that a value's clause spells out, though the tagger marked no name in it.

use super::compare::{has_any_of, sole};
use super::offer::{Offers, settled};
use super::{caption, field, input, select, toggle};
use crate::domain::words::{bare, fold, number, spells_out, stems};
use crate::domain::{Author, Element, Kind, Result, Text};
use crate::ground::{Query, Want};
use crate::verify::Found;

/// In "from year 1990" or "the Priority urgent" the label was taken into the value.
pub fn with_its_label(offers: &mut Offers, value: &Text) {
    let (situation, written) = (offers.situation, value.to_string());
    let is_unquoted = situation.is_in_words() && situation.intent().said.contains(&format!(" {written}"));
    let Some((first, rest)) = written.split_once(' ').filter(|_| is_unquoted) else { return };
    let labelled = |kind| {
        situation
            .screen
            .of_kind(kind)
            .find(|it| it.label.as_deref().is_some_and(|label| stems(label) == stems(first)))
    };
    if let Some(field) =
        labelled(Kind::Field).filter(|_| first.starts_with(char::is_lowercase) && number(rest).is_some())
    {
        field::enter(offers, settled(field), &Text::plain(rest));
    } else if let Some(list) = labelled(Kind::Select).filter(|_| situation.intent().target.name.is_none()) {
        select::open(offers, settled(list));
    }
}

/// In "book 3 hours" only the unit says which field is meant: the one that it follows or labels.
pub fn by_its_unit(offers: &mut Offers, value: &Text) -> Option<()> {
    let (situation, figure) = (offers.situation, value.to_string());
    let (screen, intent) = (situation.screen, situation.intent());
    let (_, rest) = intent.said.split_once(&format!(" {figure} ")).filter(|_| number(&figure).is_some())?;
    let unit = Some(stems(rest.split(' ').next()?)).filter(|_| rest.starts_with(char::is_lowercase))?;
    let is_named =
        |it: &Element| intent.target.name.as_deref().is_some_and(|name| caption::bears_the_name(it, name));
    let counting = screen.of_kind(Kind::Field).filter(|field| {
        let follows = screen.right_of(field).filter(|next| next.bounds.gap(field.bounds) < 20.0);
        follows.map(|next| &next.text).into_iter().chain(&field.label).any(|words| stems(words) == unit)
    });
    let field = sole(counting)?;
    let is_free =
        !screen.of_kind(Kind::Field).any(is_named) && !situation.history().filled.contains(&field.id);
    (is_free && situation.is_at_its_record())
        .then(|| field::enter(offers, Found { trust: 0.7, ..settled(field) }, value))
}

/// In "replace with Bo" the field's label was taken for the verb. It must be the only one that the clause spells out.
pub fn by_the_clause_s_words(offers: &mut Offers, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let intent = situation.intent();
    // A structured step has its keys for words.
    let own = if intent.said.contains(": {") {
        Vec::new()
    } else {
        stems(&intent.said.replace(&value.to_string(), " "))
    };
    let fields =
        || situation.screen.of_kind(Kind::Field).filter_map(|field| Some((field, field.label.as_deref()?)));
    let is_named =
        intent.target.name.as_deref().is_some_and(|name| fields().any(|(_, label)| has_any_of(name, label)));
    let spelt = fields().filter(|(_, label)| stems(label).iter().all(|stem| own.contains(stem)));
    if let Some((field, label)) = sole(spelt)
        && !is_named
        && intent.author == Author::Task
        && !intent.logs_in()
        && intent
            .target
            .place
            .as_deref()
            .is_none_or(|place| stems(place) != stems(label) || intent.target.name.is_none())
        && (intent.target.record.is_none()
            && !intent.target.quoted
            && !intent.target.every
            && intent.target.ordinal.is_none())
        && !situation.history().filled.contains(&field.id)
    {
        input::offer(offers, situation.judge(&Query::named(Want::Enter, label), field)?, value);
    }
    Ok(())
}

/// "It goes out by post" reads as a value, and is the box whose label ends in those very words.
pub fn as_a_box(offers: &mut Offers, value: &Text) -> Result<()> {
    let (situation, value) = (offers.situation, fold(&value.to_string()));
    let is_spelt = |toggle: &&Element| {
        let label = bare(toggle.name());
        let before = label.strip_suffix(&format!(" {value}")).and_then(|rest| rest.rsplit(' ').next());
        before.is_some_and(|word| spells_out(&situation.intent().said, &format!("{word} {value}")))
    };
    let boxes = situation.screen.of_kind(Kind::Checkbox).filter(is_spelt);
    if let Some(only) = sole(boxes)
        && situation.is_at_its_record()
    {
        toggle::offer(offers, Found { trust: 0.7, ..settled(only) }, true);
    }
    Ok(())
}
