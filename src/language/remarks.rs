//! Words that order nothing by themselves, which the tagger tends to take into an order.

use std::ops::Range;

use super::clause::{Act, Clause, Part, Role};
use super::source::Source;
use super::words::Word;
use super::{held, terms};
use crate::domain::lexicon::names_a_change;
use crate::domain::words::{mentions, number};
use crate::domain::{Chord, Plan};

const SUBJECTS: &str =
    "that|the|a|i|it|we|they|he|she|you|there|this|these|my|our|their|his|her|its|far|only";

pub fn set_apart(clauses: &mut Vec<Clause>, words: &[Word], source: &Source) {
    cut_out_shortcuts(clauses, words, source);
    let only_links =
        |clause: &Clause| words[clause.words.clone()].iter().all(|word| word.is_any("and then ,"));
    clauses.retain(|clause| !only_links(clause));
    hear_the_wish(clauses, words);
    for clause in clauses {
        forget_the_old_value(clause, words);
        take_in_what_is_owned(clause, words);
        part_the_key_from_its_count(clause, words);
        let only_says_where = clause.act == Act::Set && words[clause.words.start].is_any("here");
        let said = source.prose(clause.bytes(words));
        let was_a_value = clause.act == Act::Set && clause.parts.iter().all(|part| is_given_up(part, words));
        if only_says_where || was_a_value && !clause.parts.is_empty() || held::only_holds(&said) {
            (clause.act, clause.parts) = (Act::Info, Vec::new());
        }
        clause.parts.retain(|part| !is_given_up(part, words));
        for record in clause.parts.iter_mut().filter(|part| part.role == Role::Record) {
            // A name ends with its quotation.
            if let [first, next, ..] = &words[record.words.clone()]
                && first.quoted
                && next.is_any("in at from on for of")
                && let Some(name) = Part::new(Role::Record, record.words.start..record.words.start + 1, words)
            {
                *record = name;
            }
        }
    }
}

/// "I need the rate for Ada" is the question itself where all the rest only leads to her.
fn hear_the_wish(clauses: &mut [Clause], words: &[Word]) {
    let [wish, rest @ ..] = clauses else { return };
    let only_leads = |clause: &Clause| {
        matches!(
            clause.act,
            Act::Find
                | Act::Open
                | Act::Search
                | Act::Scroll
                | Act::Info
                | Act::Keep
                | Act::Login
                | Act::Credentials
        )
    };
    let Some(record) = wish.first(Role::Record).filter(|record| record.words.end == wish.words.end) else {
        return;
    };
    let start = wish.words.start + 3;
    let end = (start..record.words.start).find(|at| words[*at].is_any("for of on we that from"));
    if let ([who, wants, the, ..], Act::Info, Some(end)) = (&words[wish.words.clone()], wish.act, end)
        && who.is_any("i we")
        && wants.is_any("need want")
        && the.is_any("the")
        && rest.iter().all(only_leads)
        && let Some(name) = Part::new(Role::Name, start..end, words)
    {
        (wish.act, wish.parts) = (Act::Read, vec![name, record.clone()]);
    }
}

/// It tells what the program will do. A condition on the data is no such thing, and stays unclear.
pub fn forecasts(said: &str) -> bool {
    let opening = said.split_whitespace().take(2).collect::<Vec<_>>().join(" ");
    mentions(&opening, "it will|it'll|it then|or it|otherwise it")
        || mentions(&opening, "when|once")
            && mentions(said, "asks|asked|prompts|prompted|offers|warns|appears|opens|pops up|comes up")
}

fn is_given_up(part: &Part, words: &[Word]) -> bool {
    let replaced = |one: &Word, next: &Word| {
        one.is_any("instead") && next.is_any("of") || one.is_any("rather") && next.is_any("than")
    };
    part.role == Role::Value && matches!(&words[..part.words.start], [.., one, next] if replaced(one, next))
}

/// "Change it from 8 to 5" enters only the 5.
fn forget_the_old_value(clause: &mut Clause, words: &[Word]) {
    let is_old = |part: &Part| {
        part.role == Role::Value && part.comes_after("from", words) && part.comes_before("to", words)
    };
    if clause.all(Role::Value).count() == 2
        && clause.all(Role::Name).count() == 1
        && clause.says("change raise lower switch update increase decrease correct", words)
    {
        clause.parts.retain(|part| !is_old(part));
    }
}

/// "The editor's settings" names the settings, and not the editor.
fn take_in_what_is_owned(clause: &mut Clause, words: &[Word]) {
    for at in 0..clause.parts.len() {
        let Part { role, words: Range { start, end }, .. } = clause.parts[at];
        let is_free = clause.parts.get(at + 1).map_or(clause.words.end, |next| next.words.start) >= end + 3;
        if let (Role::Name | Role::Place, [mark, s, _, ..], true) = (role, &words[end..], is_free)
            && mark.is_any("'")
            && s.is_any("s")
            && let Some(whole) = Part::new(role, start..end + 3, words)
        {
            clause.parts[at] = whole;
        }
    }
}

/// Gives each shortcut in brackets a clause of its own.
fn cut_out_shortcuts(clauses: &mut Vec<Clause>, words: &[Word], source: &Source) {
    for open in (0..words.len()).filter(|at| words[*at].is_any("(")) {
        let Some(close) = (open + 2..words.len()).take(8).find(|at| words[*at].is_any(")")) else { continue };
        if held::shortcut(&source.prose(words[open].start..words[close].end())).is_none() {
            continue;
        }
        // It may have been read as the very key to press.
        let presses_it = |clause: &Clause| {
            clause.act == Act::Key
                && clause.words.start < open
                && clause.all(Role::Value).any(|key| (open..close).contains(&key.words.start))
        };
        let surrounds_it = |clause: &Clause| clause.words.start < open && clause.words.end > close;
        let forbids_it = |clause: &Clause| clause.act == Act::Keep && surrounds_it(clause);
        if let Some(at) = clauses.iter().position(presses_it) {
            // The keys stand for the command that is named before them, which must not be given as well.
            clauses[at].parts.retain(|part| part.role != Role::Value || part.words.end != open);
            end_at_the_shortcut(clauses, at, close + 1, words, source);
            continue;
        } else if clauses.iter().any(forbids_it) {
            continue;
        }
        let tail = clauses.iter().find(|it| surrounds_it(it)).and_then(|it| tail_of(it, close + 1, words));
        for clause in clauses.iter_mut().filter(|it| it.words.start <= close && it.words.end > open) {
            let (start, end) = (clause.words.start, clause.words.end);
            clause.words = if start < open { start..open } else { close + 1..end };
            clause.parts = parts_within(clause, &clause.words, words);
        }
        clauses.retain(|clause| clause.words.clone().any(|at| !words[at].is_mark()));
        let place = clauses.partition_point(|clause| clause.words.start < open);
        let shortcut = Clause::new(Act::Info, open + 1..close, Vec::new());
        clauses.splice(place..place, [shortcut].into_iter().chain(tail));
    }
}

/// Of what follows its shortcut, the clause at `at` keeps only a count or more things to press.
fn end_at_the_shortcut(clauses: &mut Vec<Clause>, at: usize, end: usize, words: &[Word], source: &Source) {
    let clause = &mut clauses[at];
    let Some(tail) = tail_of(clause, end, words) else { return };
    let is_pressed = |value: &Part| {
        !clause.says("to", words) || source.prose(value.bytes.clone()).parse::<Chord>().is_ok()
    };
    if terms::times(&source.prose(tail.bytes(words))) == 1 && !tail.all(Role::Value).any(is_pressed) {
        clause.words.end = end;
        clause.parts = parts_within(clause, &clause.words, words);
        clauses.insert(at + 1, tail);
    }
}

/// In "Ctrl+Z 3 times" and "(Ctrl+Z) 3 times", the key ends with the Z.
fn part_the_key_from_its_count(clause: &mut Clause, words: &[Word]) {
    let is_a_count = |at: &usize| words.get(at + 1).is_some_and(|next| next.is_any("times"));
    let Some(count) = clause.words.clone().skip(1).find(is_a_count).filter(|_| clause.act == Act::Key) else {
        return;
    };
    let end = count - usize::from(words[count - 1].is_any(")"));
    for key in clause.parts.iter_mut().filter(|part| part.words.start < end && part.words.end > end) {
        if let Some(alone) = Part::new(key.role, key.words.start..end, words) {
            *key = alone;
        }
    }
}

/// What a clause goes on to say after its shortcut. Keys carry no value, pick no record and do no second deed.
fn tail_of(clause: &Clause, from: usize, words: &[Word]) -> Option<Clause> {
    let span = (from..clause.words.end).find(|at| !words[*at].is_mark())?..clause.words.end;
    let (own, parts) = (&words[span.clone()], parts_within(clause, &span, words));
    let has_data = parts.iter().any(|part| matches!(part.role, Role::Value | Role::Record | Role::Password))
        || own.iter().any(|word| word.quoted || word.is_opaque() || word.text.contains(char::is_numeric));
    let has_a_deed =
        own.iter().skip_while(|word| !word.is_any("and then")).any(|word| names_a_change(word.text));
    let act = if clause.act != Act::Info && (has_data || has_a_deed) { Act::Unclear } else { Act::Info };
    Some(Clause::new(act, span, parts))
}

fn parts_within(clause: &Clause, span: &Range<usize>, words: &[Word]) -> Vec<Part> {
    let cut = |part: &Part| {
        let kept = part.words.start.max(span.start)..part.words.end.min(span.end);
        if kept == part.words {
            Some(part.clone())
        } else if kept.is_empty() {
            None
        } else {
            Part::new(part.role, kept, words)
        }
    };
    clause.parts.iter().filter_map(cut).collect()
}

/// "It is slow, so cut the limit to 5" is no background if nothing else uses that figure.
pub fn doubt_what_hides_an_order(plan: &mut Plan) {
    let wording =
        plan.intents.iter().flat_map(|intent| intent.terms().into_iter().chain([intent.said.clone()]));
    let orders = wording.collect::<Vec<_>>().join(" ");
    let hides_one = |remark: &mut String| {
        let quotation = remark.split('"').nth(1).filter(|_| remark.starts_with("and "));
        let Some((_, rest)) = remark.split_once(", so ") else {
            return quotation.is_some_and(|name| !orders.contains(name));
        };
        let states = mentions(rest.split([' ', '\'']).next().unwrap_or_default(), SUBJECTS);
        let is_unused = |word: &str| number(word).is_some() && !orders.contains(word);
        let ends_in_a_new_figure = rest.rsplit_once(" to ").is_some_and(|(_, last)| is_unused(last));
        ends_in_a_new_figure || !states && rest.split(' ').any(is_unused)
    };
    let doubtful: Vec<String> = plan.background.extract_if(.., hides_one).collect();
    plan.unclear.extend(doubtful);
}

/// The one figure that the background gives, for an order that says where it goes and not what it is.
pub fn stated_figure(before: &[Clause], words: &[Word], source: &Source) -> Option<String> {
    let remarks = before.iter().filter(|clause| clause.act == Act::Info);
    let free = remarks.flat_map(|clause| {
        clause.words.clone().filter(|at| !clause.all(Role::Record).any(|name| name.words.contains(at)))
    });
    let mut figures =
        free.map(|at| source.prose(words[at].start..words[at].end())).filter(|word| number(word).is_some());
    figures.next().filter(|_| figures.next().is_none())
}
