//! Orders that no intent can carry out, and that the tagger takes for simpler ones.

use super::clause::{Act, Clause, Role};
use super::words::Word;
use crate::domain::spoken;

const SHIFTING: &str = "increase increment raise bump boost lift up extend lengthen grow top decrease decrement reduce \
    lower cut drop down shorten shrink discount adjust postpone delay defer push advance forward back";
const SPANS: &str = "minute hour day week fortnight month year third quarter tenth";
const COMPARING: &str = "higher lower more less fewer later earlier longer shorter cheaper dearer";

/// The states that a condition can test with no value to compare.
const TESTABLE: &str = "shown showing there here present visible displayed listed open offered available up ticked checked \
    selected on enabled active set filled in given";

pub fn any_intent(clause: &Clause, words: &[Word]) -> bool {
    match clause.act {
        Act::If => tests_an_unknown_state(clause, words),
        Act::Read if compares_records(clause, words) => true,
        Act::Set if takes_another_s_value(clause, words) => true,
        Act::Click | Act::Set if is_where_to_copy(clause, words) => true,
        act => act.is_order() && changes_by_an_amount(clause, words),
    }
}

/// "If its fee is paid" does not ask whether there is a fee.
fn tests_an_unknown_state(clause: &Clause, words: &[Word]) -> bool {
    let is_a_state = |at: usize| {
        at > clause.words.start
            && words[at - 1].is_any("is are was were been")
            && !words[at].is_any(TESTABLE)
            && !words[at].is_any("a an the any some still already currently now")
    };
    !clause.has(Role::Value) && clause.free_words().any(is_a_state)
}

/// "Which is longer, Skua or Tern?" asks for a name, and not for two lengths.
fn compares_records(clause: &Clause, words: &[Word]) -> bool {
    clause.holds("which who", words) && clause.holds("or", words) && clause.has(Role::Record)
        || clause.says("than", words) && clause.all(Role::Record).count() > 1
}

/// In "the same port as Skua", Skua is not the port.
fn takes_another_s_value(clause: &Clause, words: &[Word]) -> bool {
    let same = clause.words.clone().find(|at| words[*at].is_any("same"));
    same.is_some_and(|same| {
        (clause.all(Role::Value)).any(|it| it.words.start > same && it.comes_after("as", words))
            && !words[clause.words.start..same].iter().any(|word| word.is_any("save"))
    })
}

/// The end of "copy the notes from Skua to Tern" is nothing to click, and no value.
fn is_where_to_copy(clause: &Clause, words: &[Word]) -> bool {
    let Some(place) = clause.parts.first().filter(|it| it.comes_after("to onto", words)) else {
        return false;
    };
    let before = words[..place.words.start].iter().rev().take_while(|word| !word.is_any(". ; , and then"));
    let copies = ["copy", "from"].iter().all(|wanted| before.clone().any(|word| word.is_any(wanted)));
    copies && (clause.act == Act::Click || place.role == Role::Value)
}

/// No intent does sums, and the amount must not be taken for the new value.
fn changes_by_an_amount(clause: &Clause, words: &[Word]) -> bool {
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
