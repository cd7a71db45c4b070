//! Finding a value that is only some words of a line: "Status: Paid", "12 results", "1 to 20 of 45".

use super::Situation;
use crate::domain::words::{bare, mentions, number, stems};
use crate::domain::{Element, Rect, Result, Target, Word};

/// Words that may stand between a name and its value in a sentence.
const JOINING: [&str; 8] = ["is", "was", "are", "of", "number", "no.", "=", "-"];
pub const SAME_MEANING: f32 = 0.42;

/// A line, and those of its words that are a value.
type Stated<'a> = (&'a Element, &'a [Word]);

pub fn asks_for_a_figure(situation: &Situation) -> bool {
    mentions(&situation.intent().said, "how many|how much")
}

/// The line that states what `key` is, with the value and its box. None where no line does, or several differ.
pub fn value_of<'a>(
    situation: &Situation,
    among: &[&'a Element],
    target: &Target,
    key: &str,
) -> Result<Option<(&'a Element, String, Rect)>> {
    let counts = mentions(&situation.intent().said, "how many|number of|count") && target.record.is_none();
    let mut stated = after_its_name(situation, among, key);
    if stated.is_empty() {
        stated = in_each(among, |line| before_the_unit(line, key));
    }
    if stated.is_empty() && counts {
        stated = in_each(among, size_of_the_list);
    }
    if stated.is_empty() && asks_for_a_figure(situation) && target.record.is_some() {
        stated = before_a_like_unit(situation, among, key)?;
    }
    // A list may state its size both above and below.
    stated.dedup_by_key(|(_, words)| words.iter().map(|word| word.text.clone()).collect::<Vec<_>>());
    let [(line, words)] = stated[..] else { return Ok(None) };
    let text = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
    let value = text
        .trim_end_matches(|mark: char| ".,;".contains(mark) || counts && mark == ')')
        .trim_start_matches('(');
    let bounds = words.iter().map(|word| word.bounds).reduce(Rect::union).unwrap_or(line.bounds);
    Ok(Some((line, value.to_owned(), bounds)))
}

fn in_each<'a>(lines: &[&'a Element], pick: impl Fn(&'a Element) -> Option<&'a [Word]>) -> Vec<Stated<'a>> {
    lines.iter().filter_map(|line| Some((*line, pick(line)?))).collect()
}

fn after_its_name<'a>(situation: &Situation, among: &[&'a Element], key: &str) -> Vec<Stated<'a>> {
    let after = |name: &str| in_each(among, |line| after_the_words(line, name));
    // "The number that it gives for the order" is the order number.
    let is_a_sort = matches!(bare(key).as_str(), "number" | "code" | "date" | "amount" | "figure");
    let mut qualified =
        situation.intent().said.split(' ').filter(|_| is_a_sort).map(|word| after(&format!("{word} {key}")));
    let stated = qualified.find(|found| found.len() == 1).unwrap_or_else(|| after(key));
    // "Order 512" gives the order number.
    match key.rsplit_once(' ') {
        Some((name, "number" | "code" | "id" | "ID")) if stated.is_empty() => after(name),
        _ => stated,
    }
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
) -> Result<Vec<Stated<'a>>> {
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
fn after_the_words<'a>(element: &'a Element, name: &str) -> Option<&'a [Word]> {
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
