//! Reading a value off the screen.

use super::compare::heads_cells;
use super::offer::{Offers, best, settled};
use super::{Situation, explore, query};
use crate::domain::words::{bare, mentions, number, stems};
use crate::domain::{Element, Purpose, Rect, Result, Screen, Target, Verb, Word, calendar, lexicon, record};
use crate::ground::{Query, Want};
use crate::verify::{Found, is_trusted};

/// Words that may stand between a name and its value in a sentence.
const JOINING: [&str; 8] = ["is", "was", "are", "of", "number", "no.", "=", "-"];
const SAME_MEANING: f32 = 0.42;
const NUMERIC: &str = "number|amount|total|count|price|cost|balance|quantity|date|year|size|many";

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
    let mut offer =
        |found: Found, value: String, bounds: Rect| offer(offers, purpose, &key, found, value, bounds);
    let admitted = query.admitted(situation.screen);
    // A record that is only one row of a list must have the value in that row.
    let unopened = situation.subject().filter(|_| query.target.record.is_none());
    let anchors = unopened.map(|name| record::mentions(situation.screen, &name));
    let listed = |anchors: &&Vec<&Element>| {
        anchors.iter().any(|anchor| !anchor.kind.is_input() && record::is_listed(situation.screen, anchor))
    };
    if anchors.as_ref().filter(listed).is_some() {
        return Ok(());
    }
    let after = |name: &str| -> Vec<_> {
        admitted.iter().filter_map(|element| Some((*element, after_the_name(element, name)?))).collect()
    };
    // "The number that it gives for the order" is the order number.
    let is_a_sort = matches!(bare(&key).as_str(), "number" | "code" | "date" | "amount" | "figure");
    let qualified =
        situation.intent().said.split(' ').filter(|_| is_a_sort).map(|word| after(&format!("{word} {key}")));
    let in_sentences = qualified.into_iter().find(|found| found.len() == 1).unwrap_or_else(|| after(&key));
    // "Order 512" gives the order number.
    let in_sentences = match key.rsplit_once(' ') {
        Some((name, "number" | "code" | "id" | "ID")) if in_sentences.is_empty() => after(name),
        _ => in_sentences,
    };
    let in_sentences = match in_sentences.is_empty() {
        true => {
            admitted.iter().filter_map(|element| Some((*element, before_the_unit(element, &key)?))).collect()
        }
        false => in_sentences,
    };
    let counts =
        mentions(&situation.intent().said, "how many|number of|count") && query.target.record.is_none();
    let mut in_sentences = match in_sentences.is_empty() && counts {
        true => admitted.iter().filter_map(|element| Some((*element, size_of_the_list(element)?))).collect(),
        false => in_sentences,
    };
    let wants_a_figure = mentions(&situation.intent().said, "how many|how much");
    if in_sentences.is_empty() && wants_a_figure && query.target.record.is_some() {
        in_sentences = before_a_like_unit(situation, &admitted, &key)?;
    }
    // A list may state its size both above and below.
    in_sentences.dedup_by_key(|(_, words)| words.iter().map(|word| word.text.clone()).collect::<Vec<_>>());
    if let [(element, words)] = in_sentences[..] {
        let value = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        let bounds = words.iter().map(|word| word.bounds).reduce(Rect::union).unwrap_or(element.bounds);
        offer(
            settled(element),
            value
                .trim_end_matches(['.', ',', ';', if counts { ')' } else { '.' }])
                .trim_start_matches('(')
                .to_owned(),
            bounds,
        );
        return Ok(());
    }
    let values: Vec<&Element> = admitted
        .into_iter()
        .filter(|element| element.value().contains(char::is_alphanumeric))
        .filter(|element| {
            !(wants_a_figure || mentions(&key, NUMERIC)) || element.value().contains(char::is_numeric)
        })
        .filter(|element| {
            !mentions(&key, "email|e mail")
                || mentions(&key, "subject|date|body|text")
                || element.value().contains('@')
        })
        .filter(|element| !heads_a_table(situation.screen, element))
        .filter(|element| element.kind.is_input() || stems(&element.text) != stems(&key))
        .collect();
    let query = &without_its_sort(query, &values).unwrap_or_else(|| query.clone());
    // "The code for the gate" is the gate code.
    let said = stems(&situation.intent().said);
    let is_spelt_out = |caption: &[String]| {
        caption.ends_with(&stems(&key)) && caption.iter().all(|stem| said.contains(stem))
    };
    let is_named = |value: &&&Element| {
        let left = situation
            .screen
            .left_of(value)
            .map(|left| &left.text)
            .filter(|_| situation.screen.right_of(value).is_none() || value.column.is_none());
        value
            .label
            .iter()
            .chain(&value.column)
            .chain(left)
            .any(|caption| stems(caption) == stems(&key) || is_spelt_out(&stems(caption)))
    };
    let named: Vec<&&Element> = values.iter().filter(is_named).collect();
    for mut found in best(situation.find_among(query, &values)?) {
        if matches!(named[..], [only] if only.id == found.element.id) {
            found.trust = found.trust.max(0.8);
        }
        // A wrong answer is noticed by no later step, so something beside the value must say what it is.
        if query.target.name.is_some()
            && query.target.ordinal.is_none()
            && !is_captioned(situation, found.element, &key)?
        {
            found.trust *= 0.5;
        }
        offer(found, found.element.value().to_owned(), found.element.bounds);
    }
    Ok(())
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
    captions.retain(|caption| caption.contains(char::is_alphabetic));
    let wanted = stems(&lexicon::wordings(key).join(" "));
    let shares_a_word = |text: &str| stems(text).iter().any(|stem| wanted.contains(stem));
    Ok(screen.is_desktop() && !record::is_cell(screen, value)
        || captions.iter().copied().chain([value.value()]).any(shares_a_word)
        || situation.finder.closeness(key, &captions)?.into_iter().any(|close| close > SAME_MEANING))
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

/// The figure in "12 results", for "results" or "the number of results".
fn before_the_unit<'a>(element: &'a Element, name: &str) -> Option<&'a [Word]> {
    let mut unit = stems(name);
    unit.retain(|stem| !["number", "count", "many", "how", "total"].contains(&stem.as_str()));
    let is_a_count = ["result", "match", "hit"].iter().any(|count| unit == [*count]);
    let is_it = |word: &Word| {
        stems(&word.text) == unit || is_a_count && mentions(&word.text, "result|results|match|matches|hits")
    };
    let at = element
        .words
        .windows(2)
        .position(|pair| number(pair[0].text.trim_start_matches('(')).is_some() && is_it(&pair[1]))?;
    element.kind.is_text().then(|| &element.words[at..=at])
}

/// The figure in "It weighs 40 kg", for "kilograms".
fn before_a_like_unit<'a>(
    situation: &Situation,
    among: &[&'a Element],
    name: &str,
) -> Result<Vec<(&'a Element, &'a [Word])>> {
    let pairs = among
        .iter()
        .filter(|it| it.kind.is_text())
        .flat_map(|text| text.words.windows(2).map(move |pair| (*text, pair)));
    let figures: Vec<_> = pairs.filter(|(_, pair)| number(&pair[0].text).is_some()).collect();
    let units: Vec<&str> = figures.iter().map(|(_, pair)| pair[1].text.as_str()).collect();
    let alike = figures
        .iter()
        .zip(situation.finder.closeness(name, &units)?)
        .filter(|(_, close)| *close > SAME_MEANING);
    Ok(alike.map(|((text, pair), _)| (*text, &pair[..1])).collect())
}

/// The last figure in "1 to 20 of 45", or that in "45 items".
fn size_of_the_list(element: &Element) -> Option<&[Word]> {
    let words = &element.words;
    let is_a_figure = |at: &usize| number(words[*at].text.trim_matches(['(', ')'])).is_some();
    let ends_a_range = |at: &usize| {
        let before = |back: usize| at.checked_sub(back).map_or("", |at| words[at].text.as_str());
        matches!(before(1), "of" | "/")
            && (before(2).contains(['-', '–']) || ["to", "-", "–"].contains(&before(3)))
    };
    let counts_entries = |at: &usize| {
        words.get(at + 1).is_some_and(|it| mentions(&it.text, "item|items|entries|records|rows"))
    };
    let figures = || (0..words.len()).filter(is_a_figure);
    let at = figures()
        .find(ends_a_range)
        .or_else(|| figures().find(counts_entries).filter(|_| words.len() < 4))?;
    element.kind.is_text().then(|| &words[at..=at])
}

/// The value in "Status: Paid", or in "Your order number is A-17."
fn after_the_name<'a>(element: &'a Element, name: &str) -> Option<&'a [Word]> {
    let (words, wanted) = (&element.words, stems(name));
    let spells = |end: usize| {
        (0..end).any(|start| {
            words[start..end].iter().flat_map(|word| stems(&word.text)).eq(wanted.iter().cloned())
        })
    };
    let end = (1..words.len()).find(|end| element.kind.is_text() && spells(*end))?;
    if words[end - 1].text.ends_with(':') {
        let sentence = words[end..].iter().position(|word| word.text.ends_with('.'));
        return Some(&words[end..sentence.map_or(words.len(), |last| end + last + 1)]);
    }
    let first =
        (end..words.len()).find(|index| !JOINING.contains(&words[*index].text.trim_end_matches(':')))?;
    words[first].text.contains(|mark: char| mark.is_ascii_digit()).then(|| &words[first..=first])
}
