//! Orders that change a value by an amount. No intent does sums, and the amount must not be taken for the new value.

use super::clause::{Act, Clause};
use super::words::Word;
use crate::domain::spoken;

const SHIFTING: &str = "increase increment raise bump boost lift up extend lengthen grow top decrease decrement reduce \
    lower cut drop down shorten shrink discount adjust postpone delay defer push advance forward back";
const SPANS: &str = "minute hour day week fortnight month year third quarter tenth";
const COMPARING: &str = "higher lower more less fewer later earlier longer shorter cheaper dearer";

pub fn changes_by_an_amount(clause: &Clause, words: &[Word]) -> bool {
    if matches!(clause.act, Act::Scroll | Act::Drag | Act::Key | Act::Search | Act::Wait) {
        return false;
    }
    let is = |at: usize, any_of: &str| words.get(at).is_some_and(|word| word.is_any(any_of));
    let is_an_amount = |at: usize| words.get(at).is_some_and(is_a_figure);
    let (start, end) = (clause.words.start, clause.words.end);
    let verb = (start..end).find(|at| !is(*at, "please then and now also ,")).unwrap_or(start);
    // The tagger may give "by 10" a clause of its own.
    let by_so_much = (start..end).find(|at| is(*at, SHIFTING)).is_some_and(|shift| {
        (shift..=end).any(|at| {
            let amount = at + 1 + usize::from(is(at + 1, "another"));
            is(at, "by")
                && (is_an_amount(amount) || is(amount, "half") || is(amount, "a an") && is(amount + 1, SPANS))
        })
    });
    let multiplies = is(verb, "double triple halve") && is(verb + 1, "the its their his her");
    // "Add 5 to 7" is for a calculator, and "add {tag} to the list" is no sum.
    let sums = is(verb, "add subtract deduct take knock")
        && is_an_amount(verb + 1)
        && !(is(verb, "add") && words[verb + 1].is_opaque())
        && is(verb + 2, "to onto from off")
        && !is_an_amount(verb + 3);
    let compares = is(end - 1, COMPARING) && (end.saturating_sub(3).max(start)..end - 1).any(is_an_amount);
    by_so_much || multiplies || sums || compares && is(verb, "make set move put")
}

/// A variable may hold one.
fn is_a_figure(word: &Word) -> bool {
    let digits = word.text.trim_start_matches(['$', '€', '£', '¥']);
    digits.starts_with(char::is_numeric)
        || word.is_opaque()
        || !word.is_any("a an") && spoken::amount(word.text).is_some()
}
