//! Reading a value off the screen.

use super::compare::{heads_cells, sole};
use super::offer::{Offers, best, settled};
use super::sentence::SAME_MEANING;
use super::{Situation, explore, query, sentence};
use crate::domain::words::{bare, mentions, same_name, spells_out, stems};
use crate::domain::{Element, Purpose, Rect, Result, Screen, Target, Verb, calendar, lexicon, record};
use crate::ground::{Query, Want};
use crate::verify::{Found, is_trusted};

const NUMERIC: &str = "number|amount|total|count|price|cost|balance|quantity|date|year|size|many";
/// As the last word of a name, these say what a value is like, and not which one it is.
const SORTS: &str = "number|no|code|id|date|time|name|address|amount|type";
/// With the sorts, the last words that a caption may leave out.
const LEFT_OUT: &str = "level|value|figure|count|cost|price|total|sum|status|state|text|line|details|info|information|setting|field|\
    column|rate|size|title|label|category|kind|due|owed|left|shown";

pub fn read(offers: &mut Offers) -> Result<()> {
    for mut query in query::all(offers.situation, Want::Read) {
        // In "the amount under Paid", the place is what says which value is meant.
        let screen = offers.situation.screen;
        let is_a_caption = |words: &str| {
            screen
                .elements
                .iter()
                .any(|it| it.column.iter().chain(&it.label).any(|own| stems(own) == stems(words)))
        };
        if !query.target.name.as_deref().is_some_and(is_a_caption) {
            query.target.name = query.target.place.take_if(|place| is_a_caption(place)).or(query.target.name);
        }
        if !offers.suffice() {
            offer_readings(offers, Purpose::Act, &query)?;
        }
    }
    if !offers.suffice() {
        under_a_heading_out_of_sight(offers);
    }
    explore::explore(offers)
}

/// A long table's headings scroll away, but its columns stay where they were.
fn under_a_heading_out_of_sight(offers: &mut Offers) -> Option<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    let (name, record) = (target.name.as_deref()?, target.record.clone().or_else(|| situation.subject())?);
    let on_this_page = situation.steps_on_this_page();
    let heading = on_this_page.filter(|step| step.scrolled()).find_map(|step| {
        step.screen
            .elements
            .iter()
            .find(|text| stems(&text.text) == stems(name) && heads_cells(&step.screen, text))
    })?;
    let [entry] = record::mentions(situation.screen, &record)[..] else { return None };
    let is_under = |cell: &&Element| {
        cell.bounds.level_with(entry.bounds)
            && cell
                .bounds
                .intersection(Rect { top: cell.bounds.top, bottom: cell.bounds.bottom, ..heading.bounds })
                .width()
                > 0.0
    };
    let cell =
        situation.screen.elements.iter().find(is_under).filter(|_| !situation.screen.shows(&heading.text))?;
    offer(offers, Purpose::Act, name, settled(cell), cell.value().to_owned(), cell.bounds);
    Some(())
}

fn offer(offers: &mut Offers, purpose: Purpose, key: &str, found: Found, value: String, bounds: Rect) {
    let situation = offers.situation;
    // One record's value must not take the place of another's.
    let of = situation.intent().target.record.as_ref().filter(|_| situation.intent().verb == Verb::Note);
    let key = of.map_or(key.to_owned(), |record| format!("{key} of {record}"));
    let candidate = offers.aimed(purpose, &format!("read \"{value}\" from"), found, Vec::new());
    candidate.fact = Some(situation.fact(key, value, bounds));
}

/// What the intent's target reads as on this screen, if that is sure.
pub fn value_of(situation: &Situation) -> Result<Option<String>> {
    let mut offers = Offers::new(situation);
    offer_readings(&mut offers, Purpose::Act, &query::first(situation, Want::Read))?;
    Ok(offers.into_candidates().into_iter().find(is_trusted).and_then(|reading| Some(reading.fact?.value)))
}

/// Reads the value that a Set refers to, as in "enter the total into the box".
pub fn note_in_passing(offers: &mut Offers, words: &str) -> Result<()> {
    if offers.situation.has_tried(Purpose::Adjust) {
        return Ok(());
    }
    let name = words
        .rsplit_once(" of ")
        .filter(|(head, _)| mentions(head, "value|text|content|contents"))
        .map_or(words, |(_, name)| name);
    offer_readings(offers, Purpose::Adjust, &Query::new(Want::Read, Target::named(name)))
}

fn offer_readings(offers: &mut Offers, purpose: Purpose, query: &Query) -> Result<()> {
    let situation = offers.situation;
    let key = query.target.name.clone().or(query.target.noun.clone()).unwrap_or_default();
    let admitted = query.admitted(situation.screen);
    // A record that is only one row of a list must have the value in that row.
    let unopened = situation.subject().filter(|_| query.target.record.is_none());
    let anchors = unopened.map(|name| record::mentions(situation.screen, &name));
    let is_listed =
        |anchor: &&Element| !anchor.kind.is_input() && record::is_listed(situation.screen, anchor);
    if anchors.iter().flatten().any(is_listed) {
        return Ok(());
    }
    match sentence::value_of(situation, &admitted, &query.target, &key)? {
        Some((element, value, bounds)) => offer(offers, purpose, &key, settled(element), value, bounds),
        None => {
            for found in whole_values(situation, query, admitted, &key)? {
                offer(offers, purpose, &key, found, found.element.value().to_owned(), found.element.bounds);
            }
        }
    }
    Ok(())
}

/// The likeliest elements that hold the value and nothing else.
fn whole_values<'a>(
    situation: &Situation<'a>,
    query: &Query,
    mut values: Vec<&'a Element>,
    key: &str,
) -> Result<Vec<Found<'a>>> {
    values.retain(|element| may_be_the_value(situation, element, key));
    let query = &without_its_sort(query, &values).unwrap_or_else(|| query.clone());
    let named = sole(values.iter().filter(|value| is_named(situation, value, key)));
    let mut likeliest: Vec<Found> = best(situation.find_among(query, &values)?).collect();
    for found in &mut likeliest {
        if named.is_some_and(|only| only.id == found.element.id) {
            found.trust = found.trust.max(0.8);
        }
        // A wrong answer is noticed by no later step, so something beside the value must say what it is.
        if query.target.name.is_some()
            && query.target.ordinal.is_none()
            && !is_captioned(situation, found.element, key)?
        {
            found.trust *= 0.5;
        }
    }
    if let [one, other, ..] = &likeliest[..]
        && are_two_rows_of_one_name(situation, query, [one.element, other.element])
    {
        likeliest.iter_mut().for_each(|found| found.trust *= 0.5);
    }
    Ok(likeliest)
}

/// A record that is named in two rows may have another value in each.
fn are_two_rows_of_one_name(situation: &Situation, query: &Query, [one, other]: [&Element; 2]) -> bool {
    let Some(name) = query.target.record.as_deref().filter(|_| query.target.ordinal.is_none()) else {
        return false;
    };
    let is_its_row = |value: &Element| {
        situation.screen.elements.iter().any(|cell| cell.row == value.row && same_name(&cell.text, name))
    };
    one.column.is_some()
        && one.column == other.column
        && one.value() != other.value()
        && is_its_row(one)
        && is_its_row(other)
}

fn may_be_the_value(situation: &Situation, element: &Element, key: &str) -> bool {
    let value = element.value();
    let is_a_figure = sentence::asks_for_a_figure(situation) || mentions(key, NUMERIC);
    let is_an_address = mentions(key, "email|e mail") && !mentions(key, "subject|date|body|text");
    value.contains(char::is_alphanumeric)
        && !(key.ends_with("address") && value.chars().all(char::is_alphabetic))
        && (!is_a_figure || value.contains(char::is_numeric))
        && (!is_an_address || value.contains('@'))
        && !heads_a_table(situation.screen, element)
        && (element.kind.is_input() || stems(&element.text) != stems(key))
}

/// Whether its label, its column or the text before it spells the key.
fn is_named(situation: &Situation, value: &Element, key: &str) -> bool {
    let (screen, said, key) = (situation.screen, stems(&situation.intent().said), stems(key));
    // "The code for the gate" is the gate code.
    let is_spelt_out =
        |caption: &[String]| caption.ends_with(&key) && caption.iter().all(|stem| said.contains(stem));
    let left = screen.left_of(value).filter(|_| screen.right_of(value).is_none() || value.column.is_none());
    let captions = value.label.iter().chain(&value.column).chain(left.map(|left| &left.text));
    captions.map(|caption| stems(caption)).any(|caption| caption == key || is_spelt_out(&caption))
}

/// The first row of a list of captions and values looks like a row of headings too, but it has only two cells.
fn heads_a_table(screen: &Screen, text: &Element) -> bool {
    let heads = |it: &&Element| it.column.is_none() && heads_cells(screen, it);
    heads(&text)
        && !text.text.contains(char::is_numeric)
        && screen.elements.iter().filter(|it| it.row == text.row).filter(heads).count() > 2
}

fn is_captioned(situation: &Situation, value: &Element, key: &str) -> Result<bool> {
    let screen = situation.screen;
    let beside = [screen.left_of(value), screen.above(value), screen.right_of(value)]
        .into_iter()
        .flatten()
        .map(Element::name);
    let mut captions: Vec<&str> =
        value.label.iter().chain(&value.column).map(String::as_str).chain(beside).collect();
    captions.retain(|caption| {
        caption.contains(char::is_alphabetic)
            && !is_of_the_sort_alone(situation, caption, key)
            && !is_of_the_matter_alone(caption, value, key)
    });
    let wanted = stems(&lexicon::wordings(key).join(" "));
    let shares_a_word = |text: &str| stems(text).iter().any(|stem| wanted.contains(stem));
    // Under the heading Orders, "how many orders" counts rows, and no column of a like meaning holds that.
    let heads_the_page = |it: &Element| it.state.heading && stems(&it.text).ends_with(&stems(key));
    let counts_rows =
        mentions(&situation.intent().said, "how many") && screen.elements.iter().any(heads_the_page);
    Ok(screen.is_desktop() && !record::is_cell(screen, value)
        || captions.iter().copied().chain([value.value()]).any(shares_a_word)
        || !counts_rows
            && situation.finder.closeness(key, &captions)?.into_iter().any(|close| close > SAME_MEANING))
}

/// "Fleet number" is no insurance number. It is the vehicle number, on a page about vehicles.
fn is_of_the_sort_alone(situation: &Situation, caption: &str, key: &str) -> bool {
    let Some((which, sort)) = key.rsplit_once(' ').filter(|(_, sort)| mentions(sort, SORTS)) else {
        return false;
    };
    let (mut own, sort) = (stems(caption), stems(sort));
    if own.extract_if(.., |stem| sort.contains(stem)).count() == 0 {
        return false;
    }
    let wanted = stems(&[lexicon::wordings(key), lexicon::wordings(which)].concat().join(" "));
    let headings = situation.screen.elements.iter().filter(|it| it.state.heading).map(|it| &it.text);
    let mut topics = headings.chain(situation.earlier_intents().map(|it| &it.said));
    let is_the_topic =
        stems(which).last().is_some_and(|thing| topics.any(|words| stems(words).contains(thing)));
    let means_the_same = || {
        let rest = caption.split(' ').filter(|word| stems(word) != sort).collect::<Vec<_>>().join(" ");
        !own.is_empty() && situation.finder.closeness(which, &[&rest]).is_ok_and(|it| it[0] > SAME_MEANING)
    };
    !own.iter().any(|stem| wanted.contains(stem)) && !is_the_topic && !means_the_same()
}

/// What stands under Fuel is not the fuel consumption.
fn is_of_the_matter_alone(caption: &str, value: &Element, key: &str) -> bool {
    let Some((matter, last)) = key.rsplit_once(' ') else { return false };
    let is_left_out = [SORTS, LEFT_OUT].iter().any(|words| mentions(last, words)) || last.ends_with("ed");
    let is_a_compound = stems(key).len() == key.split(' ').count();
    is_a_compound && !is_left_out && stems(caption) == stems(matter) && !spells_out(value.value(), last)
}

/// "Phone number" is the number under Phone, and not whatever stands under Number. But "member number" is not the name
/// under Member, so the value must be of the sort named.
fn without_its_sort(query: &Query, values: &[&Element]) -> Option<Query> {
    let whole = query.target.name.as_deref()?;
    let (name, sort) = whole.rsplit_once(' ')?;
    let is_of_the_sort = |value: &str| match bare(sort).as_str() {
        "number" => value.contains(char::is_numeric),
        "address" => value.contains(['@', '.', ':']),
        "date" => calendar::date(value, Some(calendar::Order::DayFirst)).is_some(),
        _ => false,
    };
    let under = |name: &str| {
        let is_named =
            |value: &&&Element| value.label.iter().chain(&value.column).any(|own| stems(own) == stems(name));
        values.iter().find(is_named).map(|value| value.value())
    };
    let target = Target { name: Some(name.to_owned()), ..query.target.clone() };
    (under(whole).is_none() && is_of_the_sort(under(name)?)).then(|| Query { target, ..query.clone() })
}
