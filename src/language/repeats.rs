//! "For each of A and B" and "do the same for C": the clauses are said again, of each record in turn.

use super::clause::{Act, Clause, Part, Role};
use super::words::Word;

pub fn unroll(clauses: &mut Vec<Clause>, words: &[Word]) {
    while let Some(at) = clauses.iter().position(|clause| clause.act == Act::Each) {
        let each = clauses[at].clone();
        let items: Vec<&Part> =
            each.parts.iter().filter(|part| matches!(part.role, Role::Record | Role::Value)).collect();
        let looks_back = each.says("same likewise repeat again too", words)
            || !clauses[at + 1..].iter().any(|it| it.act.is_order());
        let rounds = if looks_back { again(&clauses[..at], &items, words) } else { None };
        match rounds {
            Some(rounds) => _ = clauses.splice(at..=at, rounds),
            None if !looks_back && !items.is_empty() => {
                let end = at + 1 + governed(&clauses[at + 1..], words);
                let body = clauses[at + 1..end].to_vec();
                // Naming the record as background makes it the one that "it" stands for.
                let round = |item: &&Part| {
                    let naming = Clause {
                        act: Act::Info,
                        parts: vec![Part { role: Role::Record, ..(*item).clone() }],
                        ..each.clone()
                    };
                    [vec![naming], body.clone()].concat()
                };
                clauses.splice(at..end, items.iter().flat_map(round).collect::<Vec<_>>());
            }
            None => clauses[at].act = Act::Unclear,
        }
    }
}

/// How many of the clauses lie in one sentence with the first.
pub fn governed(clauses: &[Clause], words: &[Word]) -> usize {
    let ends_between = |pair: &[Clause]| {
        let gap = words.get(pair[0].words.end - 1..=pair[1].words.start).unwrap_or_default();
        gap.windows(2).any(|two| two[0].is_any(". ! ?") && !two[1].glued)
    };
    clauses.windows(2).position(ends_between).map_or(clauses.len(), |last| last + 1)
}

/// The orders since the last record was first named, with each item in its place.
fn again(before: &[Clause], items: &[&Part], words: &[Word]) -> Option<Vec<Clause>> {
    let spelling = |part: &Part| words[part.words.clone()].iter().map(|word| word.text).collect::<Vec<_>>();
    let names = |clause: &Clause, part: &Part| {
        part.role == Role::Record || clause.act == Act::Search && part.role == Role::Value
    };
    let mut named =
        before.iter().flat_map(|clause| clause.parts.iter().filter(move |part| names(clause, part)));
    let old = spelling(named.next_back().filter(|_| !items.is_empty())?);
    let first = before
        .iter()
        .position(|clause| clause.parts.iter().any(|part| names(clause, part) && spelling(part) == old))?;
    let mut rounds = Vec::new();
    for item in items {
        for mut clause in
            before[first..].iter().filter(|clause| !matches!(clause.act, Act::Login | Act::Keep)).cloned()
        {
            let stale = clause.parts.iter_mut().filter(|part| spelling(part) == old);
            stale.for_each(|part| *part = Part { role: part.role, ..(*item).clone() });
            rounds.push(clause);
        }
    }
    Some(rounds)
}
