//! "3 x Oak shelf, 2 x Hook" fills the rows of a table of items.

use super::clause::{Act, Clause, Part, Role};
use super::words::Word;

/// Gives each item a clause of its own, whatever the tagger made of the list.
pub fn gather(clauses: &mut Vec<Clause>, words: &[Word]) {
    let is_counted = |at: usize| {
        let is_a_count = words[at].text.len() < 6 && words[at].text.chars().all(|mark| mark.is_ascii_digit());
        is_a_count
            && words.get(at + 1).is_some_and(|sign| sign.is_any("x ×"))
            && words.get(at + 2).is_some_and(is_a_name)
    };
    let items: Vec<Clause> =
        (0..words.len()).filter(|at| is_counted(*at)).filter_map(|at| item(at, words)).collect();
    let touches_one = |clause: &Clause| {
        items.iter().any(|it| it.words.start < clause.words.end && clause.words.start < it.words.end)
    };
    if clauses.iter().any(|clause| touches_one(clause) && clause.act == Act::Keep) {
        return;
    }
    clauses.retain(|clause| {
        !touches_one(clause)
            || clause.act == Act::Click
                && clause
                    .parts
                    .first()
                    .is_some_and(|verb| verb.role == Role::Caption && !is_counted(verb.words.end))
    });
    for clause in clauses.iter_mut().filter(|clause| touches_one(clause)) {
        clause.words.end = items
            .iter()
            .map(|it| it.words.start)
            .find(|start| *start > clause.words.start)
            .unwrap_or(clause.words.end);
        clause.parts.retain(|part| part.words.end <= clause.words.end);
    }
    clauses.extend(items);
    clauses.sort_by_key(|clause| clause.words.start);
}

fn is_a_name(word: &Word) -> bool {
    word.quoted || word.is_opaque() || word.text.starts_with(char::is_alphabetic)
}

fn item(count: usize, words: &[Word]) -> Option<Clause> {
    let ends_it = |at: &usize| {
        words[*at].is_mark() || words[*at].starts_line || words[*at].is_any("and plus then to for")
    };
    let end = (count + 3..words.len()).find(ends_it).unwrap_or(words.len());
    let parts = vec![
        Part::new(Role::Value, count..count + 1, words)?,
        Part::new(Role::Value, count + 2..end, words)?,
    ];
    Some(Clause::new(Act::LineItem, count..end, parts))
}
