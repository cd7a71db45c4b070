//! Puts each condition before the orders that depend on it, and marks where they end.

use super::clause::{Act, Clause, Part, Role};
use super::repeats::governed;
use super::words::Word;

pub fn bracket(clauses: &mut Vec<Clause>, words: &[Word]) {
    let mut at = 0;
    while let Some(clause) = clauses.get(at) {
        let sentence = governed(&clauses[at..], words);
        let leads = clauses[at + 1..at + sentence]
            .iter()
            .take_while(|it| it.act != Act::Else)
            .any(|it| it.act.is_order() || it.act == Act::Keep);
        match clause.act {
            Act::If | Act::IfNot => at = close(clauses, at, leads, words),
            // An "otherwise" that follows no condition gives a reason.
            Act::Else => {
                clauses[at].act = if clauses[at + 1..at + sentence].iter().any(|it| it.act.is_order()) {
                    Act::Unclear
                } else {
                    Act::Info
                }
            }
            _ => {}
        }
        at += 1;
    }
}

/// Gives the index of the last clause that it has dealt with.
fn close(clauses: &mut Vec<Clause>, at: usize, leads: bool, words: &[Word]) -> usize {
    let mut end = at + if leads { governed(&clauses[at..], words) } else { 1 };
    if !leads {
        match at
            .checked_sub(1)
            .filter(|&order| clauses[order].act.is_order() && governed(&clauses[order..], words) > 1)
        {
            Some(order) => {
                // In "close Ticket 5 if its state is Open", the state is that ticket's.
                if !clauses[at].has(Role::Record) && clauses[at].says("its their", words) {
                    let records: Vec<Part> = clauses[order].all(Role::Record).cloned().collect();
                    clauses[at].parts.extend(records);
                }
                clauses.swap(order, at)
            }
            None => {
                clauses[at].act = Act::Info;
                return at;
            }
        }
    }
    if clauses.get(end).is_some_and(|next| next.act == Act::Else) {
        end += governed(&clauses[end..], words);
    }
    // Two conditions in one sentence may nest or follow each other, and nothing tells which.
    clauses[at + 1..end]
        .iter_mut()
        .filter(|it| matches!(it.act, Act::If | Act::IfNot))
        .for_each(|it| it.act = Act::Unclear);
    clauses.insert(end, Clause { act: Act::End, parts: Vec::new(), ..clauses[end - 1].clone() });
    end
}
