//! Which of a new wording's values belongs in which slot of an old one.

use std::sync::LazyLock;

use regex::Regex;

use super::Reading;
use super::vocabulary::{Vocabulary, telling};
use crate::domain::calendar::{self, Order};
use crate::domain::words::{fold, mentions};
use crate::domain::{Intent, Secrets, Value, Verb};
use crate::memory::episodic::{Route, Sort, literal, slot_mark};

/// The words just before a value, and the one after it, say what it is for.
const CUE_WORDS: usize = 3;
static QUOTATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""([^"]+)"|“([^”]+)”|(?:^|[\s(])['‘](.+?)['’](?:$|[\s.,;:)!?])"#)
        .expect("the pattern is valid")
});

/// Words that may be a value.
pub struct Mention {
    pub text: String,
    /// It is surely one, so a route that has no place for it is another task's.
    pub firm: bool,
    cues: String,
    is_a_record: bool,
}

/// An intent's record and value, each with whether it names a record.
fn values_of(intent: &Intent) -> impl Iterator<Item = (String, bool)> {
    let given = match &intent.value {
        Some(Value::Given(text)) if !text.has_secret() => {
            Some((text.to_string(), intent.verb == Verb::Search))
        }
        _ => None,
    };
    intent.target.record.clone().map(|record| (record, true)).into_iter().chain(given)
}

/// The surest first. One that is a piece of an earlier one is its short form.
pub fn mentions_in(reading: &Reading) -> Vec<Mention> {
    let quoted = QUOTATION.captures_iter(reading.words);
    let quoted = quoted.filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str().to_owned()));
    let understood = reading.intents.iter().flat_map(values_of).map(|(text, _)| text);
    let words: Vec<&str> = reading.words.split_whitespace().collect();
    let mut sure: Vec<String> = quoted.chain(dates(&words)).chain(understood).chain(codes(&words)).collect();
    sure.sort_by_key(|text| std::cmp::Reverse(text.len()));
    let is_a_control = |name: &str| {
        let mut targets = reading.intents.iter().flat_map(|it| [&it.target.name, &it.target.place]).flatten();
        targets.any(|target| fold(target).contains(&fold(name)))
    };
    let proper =
        proper_names(&words).into_iter().map(|name| (name.contains(' ') && !is_a_control(&name), name));
    let mut found: Vec<Mention> = Vec::new();
    for (firm, text) in sure.into_iter().map(|text| (true, text)).chain(proper) {
        let phrase = fold(&text).replace(|mark: char| !mark.is_alphanumeric() && mark != '\'', " ");
        let phrase = phrase.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_stated_alone =
            reading.intents.iter().flat_map(values_of).any(|(own, record)| !record && own == text);
        let repeats = |known: &Mention| {
            fold(&known.text) == fold(&text)
                || !is_stated_alone && mentions(&known.text.replace("'s", ""), &phrase)
        };
        if !text.is_empty() && !text.starts_with('{') && !found.iter().any(repeats) {
            let (cues, is_a_record) = context(&text, reading.words, reading.intents);
            found.push(Mention { text, firm, cues, is_a_record });
        }
    }
    found
}

fn trimmed(word: &str) -> &str {
    word.trim_matches(|mark: char| "()\"'“”‘’,;:!?".contains(mark))
        .trim_end_matches('.')
        .trim_end_matches("'s")
}

fn dates(words: &[&str]) -> Vec<String> {
    let stretches =
        (1..=4).flat_map(|length| words.windows(length)).map(|it| trimmed(&it.join(" ")).to_owned());
    let mut dates: Vec<String> = Vec::new();
    for stretch in stretches.filter(|stretch| calendar::date(stretch, Some(Order::DayFirst)).is_some()) {
        if !dates.iter().any(|shorter| stretch.contains(shorter.as_str())) {
            dates.push(stretch);
        }
    }
    dates
}

/// Numbers, addresses and the like. A list's own numbers and those of pages are no values.
fn codes(words: &[&str]) -> Vec<String> {
    let is_a_code = |at: &usize| {
        let word = words[*at];
        let numbers_a_line = word.len() <= 3
            && word.ends_with(['.', ')'])
            && words.get(at + 1).is_some_and(|next| next.starts_with(char::is_uppercase))
            && (*at == 0 || words[at - 1].ends_with(['.', ':']));
        let numbers_a_page = *at > 0 && words[at - 1].eq_ignore_ascii_case("page");
        word.contains(|mark: char| mark.is_numeric() || mark == '@') && !numbers_a_line && !numbers_a_page
    };
    (0..words.len()).filter(is_a_code).map(|at| trimmed(words[at]).to_owned()).collect()
}

/// Runs of capitalised words. One that opens a sentence alone is just a word.
fn proper_names(words: &[&str]) -> Vec<String> {
    let is_proper = |word: &str| trimmed(word).starts_with(char::is_uppercase);
    let numbered: Vec<(usize, &str)> = words.iter().copied().enumerate().collect();
    let runs = numbered.chunk_by(|(_, one), (_, next)| {
        is_proper(one) && is_proper(next) && one.ends_with(char::is_alphanumeric)
    });
    let named = runs.filter(|run| is_proper(run[0].1)).filter_map(|run| {
        let opens_a_sentence = run[0].0 == 0 || words[run[0].0 - 1].ends_with(['.', '?', '!', '-']);
        let run = if opens_a_sentence && telling(run[0].1).is_empty() { &run[1..] } else { run };
        let name = run.iter().map(|(_, word)| trimmed(word)).collect::<Vec<_>>().join(" ");
        (run.len() > usize::from(opens_a_sentence)).then_some(name)
    });
    named.collect()
}

/// The words that say what a value is for, and whether it names a record.
fn context(value: &str, words: &str, intents: &[Intent]) -> (String, bool) {
    let uses = || {
        let all = intents
            .iter()
            .flat_map(|intent| values_of(intent).map(move |(text, record)| (intent, text, record)));
        all.filter(|(_, text, _)| fold(text) == fold(value))
    };
    let fields: Vec<&str> =
        uses().filter(|(.., record)| !record).filter_map(|(it, ..)| it.target.name.as_deref()).collect();
    let around = words.split_once(value).filter(|_| fields.is_empty()).map(|(before, after)| {
        let breaks = [',', '.', ';', '\n', '‹', '›'];
        let before =
            before.rsplit(breaks).next().unwrap_or_default().split_whitespace().rev().take(CUE_WORDS);
        let after = after.split(breaks).next().unwrap_or_default().split_whitespace().take(1);
        before.chain(after).collect::<Vec<_>>().join(" ")
    });
    (around.unwrap_or_else(|| fields.join(" ")), uses().any(|(.., record)| record))
}

/// None unless each slot has one value that no other rivals, and no firm value is left over.
pub fn values_for(route: &Route, mentions: &[Mention], secrets: &Secrets) -> Option<Vec<String>> {
    let sorts = route.words.sorts();
    let marks: Vec<String> = (1..=sorts.len()).map(slot_mark).collect();
    let steps = route.intents(&marks, secrets)?;
    let said = steps.iter().map(|step| literal(&step.said)).collect::<Vec<_>>().join(" ");
    let known = Vocabulary::of(&format!("{} {said}", literal(&route.words.text)));
    let is_new = |mention: &Mention| mention.firm && !known.covers(&mention.text);
    let fits: Vec<Vec<Option<usize>>> = (marks.iter().zip(sorts))
        .map(|(mark, sort)| {
            let (cues, is_a_record) = context(mark, &route.words.text, &steps);
            let fit = |mention: &Mention| {
                let cued = Vocabulary::of(&cues).shares(&mention.cues).min(2);
                let as_a_record = is_a_record && mention.is_a_record;
                let likeness = likeness(*sort, &mention.text, cued > 0 || as_a_record)?;
                (is_new(mention) || cued > 0).then_some(3 * cued + 2 * usize::from(as_a_record) + likeness)
            };
            mentions.iter().map(fit).collect()
        })
        .collect();
    let chosen = assignment(&fits)?;
    let all_placed = (0..mentions.len()).all(|at| chosen.contains(&at) || !is_new(&mentions[at]));
    all_placed.then(|| chosen.into_iter().map(|at| mentions[at].text.clone()).collect())
}

/// None where the value cannot stand in a slot of this sort. Words of another sort can, if their part in the task is the same.
fn likeness(slot: Sort, value: &str, same_part: bool) -> Option<usize> {
    match (slot, Sort::of(value).unwrap_or(Sort::Quoted)) {
        (slot, sort) if slot == sort => Some(1),
        (Sort::Date, _) | (_, Sort::Date) | (Sort::Number, _) => None,
        (Sort::Quoted, Sort::Proper | Sort::Name) => Some(0),
        _ => same_part.then_some(0),
    }
}

/// For each slot, its mention. A pair is made once each is the other's one best, so a tie is never guessed at.
fn assignment(fits: &[Vec<Option<usize>>]) -> Option<Vec<usize>> {
    let mut chosen: Vec<Option<usize>> = vec![None; fits.len()];
    while chosen.contains(&None) {
        let open = (0..fits.len()).filter(|slot| chosen[*slot].is_none());
        let pairs: Vec<(usize, usize, usize)> = open
            .flat_map(|slot| {
                fits[slot].iter().enumerate().filter_map(move |(at, fit)| Some((slot, at, (*fit)?)))
            })
            .filter(|(_, at, _)| !chosen.contains(&Some(*at)))
            .collect();
        let is_unrivalled = |pair: &&(usize, usize, usize)| {
            pairs
                .iter()
                .all(|other| other == *pair || other.0 != pair.0 && other.1 != pair.1 || other.2 < pair.2)
        };
        let (slot, at, _) = *pairs.iter().find(is_unrivalled)?;
        chosen[slot] = Some(at);
    }
    chosen.into_iter().collect()
}
