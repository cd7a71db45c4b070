//! Mistakes of the tagger that would do harm, ruled out by plain code.

use super::beyond;
use super::clause::{Act, Clause, Role};
use super::words::Word;

const NEGATIONS: &str =
    "not never dont avoid without cannot nicht niemals keinesfalls ne jamais nunca non não niet nooit";

pub fn overrule(clauses: &mut [Clause], words: &[Word]) {
    let (mut before, mut free) = (None, 0);
    for clause in clauses {
        leave_out_the_purpose(clause, words);
        if says_to_leave_alone(clause, words) {
            clause.act = Act::Keep;
        }
        if clause.act.is_order() {
            let link = &words[free..clause.words.start];
            let also_forbidden = before == Some(Act::Keep) && link.iter().any(|word| word.is_any("or nor"));
            if also_forbidden || is_forbidden(clause, free, words) {
                clause.act = Act::Keep;
            } else if is_ordered_by_a_variable(clause, words) {
                clause.act = Act::Unclear;
            }
        }
        if beyond::any_intent(clause, words) {
            clause.act = Act::Unclear;
        }
        if clause.act == Act::Keep {
            let negation = (free..clause.words.start).find(|&at| words[at].is_any("do don dont not never"));
            clause.words.start = negation.unwrap_or(clause.words.start);
        }
        (before, free) = (Some(clause.act), clause.words.end);
    }
}

/// "Leave the draft" and "keep the title", but not "leave the box empty" or "keep it in mind".
fn says_to_leave_alone(clause: &Clause, words: &[Word]) -> bool {
    let own = &words[clause.words.clone()];
    match clause.act {
        Act::Unclear => {
            own[0].is_any("leave")
                && own.get(1).is_some_and(|next| next.is_any("the its their everything all"))
                && !clause.holds("blank empty unticked unchecked ticked off on", words)
        }
        Act::Note => {
            own[0].is_any("keep")
                && !clause.holds("mind note handy hand later track record copy safe for", words)
        }
        _ => false,
    }
}

/// What follows "so that" or "because" is a reason, and names neither a record nor a value.
fn leave_out_the_purpose(clause: &mut Clause, words: &[Word]) {
    let opens_a_reason = |at: &usize| {
        words[*at].is_any("because")
            || words[*at].is_any("so") && words.get(at + 1).is_some_and(|next| next.is_any("that"))
    };
    let reason = clause.free_words().find(opens_a_reason);
    match reason {
        Some(at)
            if at == clause.words.start
                && (clause.act == Act::Unclear || clause.parts.iter().all(|it| it.role == Role::Record)) =>
        {
            clause.act = Act::Info
        }
        Some(at) if at > clause.words.start && clause.act.is_order() => {
            clause.parts.retain(|part| part.words.start < at)
        }
        _ => {}
    }
}

/// Looks at the words from `free`, where the clause before ended, up to the clause's first part.
fn is_forbidden(clause: &Clause, free: usize, words: &[Word]) -> bool {
    let stop = (free..clause.words.start).rfind(|&at| words[at].is_any(". ! ? ; :"));
    let first_part = clause.parts.first().map_or(clause.words.end, |part| part.words.start);
    let lead = stop.map_or(free, |at| at + 1)..first_part;
    let negates = |&at: &usize| {
        let contracted = at >= 2 && words[at].is_any("t") && words[at - 1].is_any("'");
        contracted || words[at].is_any(NEGATIONS)
    };
    // "Not" at the very start may have been taken into a part.
    let opening = lead.start..lead.end.max((clause.words.start + 3).min(clause.words.end));
    let is_own =
        |at: &usize| lead.contains(at) || clause.first(Role::Caption).is_some_and(|a| a.words.contains(at));
    let Some(negation) = opening.filter(is_own).find(negates) else { return false };
    let next = words.get(negation + 1);
    let is_condition = words[lead.start..negation].iter().any(|word| word.is_any("if unless why whether"));
    if is_condition || next.is_some_and(|word| word.is_any("forget hesitate fail mind already")) {
        return false;
    }
    // "They don't want the newsletter" rightly unticks it. "Don't untick it" does not.
    let undoes = |word: &Word| {
        word.key().starts_with("un") || word.is_any("disable deselect clear remove turn switch change touch")
    };
    clause.act != Act::Off || next.is_some_and(undoes)
}

fn is_ordered_by_a_variable(clause: &Clause, words: &[Word]) -> bool {
    let opens_sentence = clause.words.start == 0 || words[clause.words.start - 1].is_any(". ! ?");
    let has_no_words = words[clause.words.clone()].iter().all(|word| word.is_opaque() || word.is_mark());
    let is_verb = clause.all(Role::Caption).any(|verb| words[verb.words.clone()].iter().any(Word::is_opaque));
    is_verb || (opens_sentence && has_no_words)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::words::split;

    #[test]
    fn an_order_that_the_tagger_took_at_face_value_is_overruled() {
        let cases = [
            ("Please don’t ever delete it", Act::Click, Act::Keep),
            ("you must not send it", Act::Submit, Act::Keep),
            ("Do not untick it", Act::Off, Act::Keep),
            ("they don't want it", Act::Off, Act::Off),
            ("Don't forget to save", Act::Submit, Act::Submit),
            ("if it is not on, tick it", Act::On, Act::On),
            ("\u{fffc}.", Act::Click, Act::Unclear),
        ];
        for (text, act, expected) in cases {
            let words = split(text);
            let mut clauses = [Clause::new(act, 0..words.len(), Vec::new())];
            overrule(&mut clauses, &words);
            assert_eq!(clauses[0].act, expected, "{text}");
        }
    }
}
