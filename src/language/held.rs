//! Keys that a sentence says to hold while clicking, and shortcuts that it gives in brackets.

use super::clause::Clause;
use super::words::Word;
use crate::domain::words::mentions;
use crate::domain::{Chord, Modifier};

/// "Ctrl+click A and B" and "holding Shift, click A" reach to the end of their sentence.
pub fn modifiers(clause: &Clause, words: &[Word]) -> Vec<Modifier> {
    let is_a_stop =
        |at: &usize| words[*at].is_any(". ! ? ;") && words.get(at + 1).is_none_or(|next| !next.glued);
    let start = (0..clause.words.start).rfind(is_a_stop).map_or(0, |stop| stop + 1);
    let sentence = words[start..clause.words.end].iter().filter(|word| !word.quoted);
    let pieces = sentence.flat_map(|word| word.text.split(['+', '-'])).filter(|piece| !piece.is_empty());
    let terms: Vec<String> = pieces.map(str::to_lowercase).collect();
    let is_any =
        |at: usize, of: &str| terms.get(at).is_some_and(|term| of.split(' ').any(|word| word == term));
    let is_held = |at: usize| {
        (at.saturating_sub(3)..at).any(|before| is_any(before, "hold holding keep keeping"))
            || is_any(at + 1, "click clicking held")
            || is_any(at + 1, "key") && is_any(at + 2, "held down")
    };
    let mut held: Vec<Modifier> =
        (0..terms.len()).filter(|at| is_held(*at)).filter_map(|at| Modifier::named(&terms[at])).collect();
    held.dedup();
    held
}

/// A remark that is nothing but a shortcut, such as "(Ctrl+Shift+N)", gives the means for the order before it.
pub fn shortcut(remark: &str) -> Option<Chord> {
    let written = remark.trim_matches(['(', ')', ' ']);
    let keys =
        ["press ", "use ", "with "].iter().find_map(|verb| written.strip_prefix(verb)).unwrap_or(written);
    keys.parse().ok().filter(|chord: &Chord| !chord.holding.is_empty())
}

/// Whether the words do no more than name keys to hold.
pub fn only_holds(said: &str) -> bool {
    let terms = said.split(|mark: char| !mark.is_alphanumeric()).filter(|term| !term.is_empty());
    let (keys, others): (Vec<&str>, Vec<&str>) =
        terms.partition(|term| Modifier::named(&term.to_lowercase()).is_some());
    let holding = "hold|holding|keep|keeping|held";
    !keys.is_empty()
        && mentions(said, holding)
        && others
            .iter()
            .all(|term| mentions(term, &format!("{holding}|then|while|with|the|key|down|and|pressed")))
}
