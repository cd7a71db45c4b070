//! What a task's words demand of its outcome: an answer, a change, or only that something be on the screen.

use crate::domain::Part;
use crate::domain::lexicon::CHANGING;
use crate::domain::words::mentions;

const STORING: &str = "save|submit|send|create|update|delete|remove|confirm|yes|ok|post|publish|pay|approve|archive|commit|write changes";
const ASKING: &str = "what|what's|which|who|whose|whom|how|tell|report|read";
const ASKING_ANYWHERE: &str = "tell me|let me know|give me|find out|to know|how many|how much";
const LOOKING: &str =
    "open|go|show|view|display|find|search|visit|navigate|bring|look|log|login|sign|click|scroll";

fn sentences(words: &str) -> impl Iterator<Item = &str> {
    let lines = words.split_inclusive(['\n', ';', '?', '!']).flat_map(|line| line.split(". "));
    lines.filter(|sentence| sentence.contains(char::is_alphanumeric))
}

fn pieces(sentence: &str) -> impl Iterator<Item = &str> {
    sentence.split([',', ':']).flat_map(|piece| piece.split(" and ")).flat_map(|piece| piece.split(" then "))
}

fn opens_with(piece: &str, words: &str) -> bool {
    piece
        .split_whitespace()
        .find(|word| !mentions(word, "please|then|now|first"))
        .is_some_and(|first| mentions(first, words))
}

fn is_a_question(sentence: &str) -> bool {
    let is_polite = opens_with(sentence, "can|could|would|will");
    sentence.trim_end().ends_with('?') && !is_polite || opens_with(sentence, ASKING)
}

/// Whether the words ask for something to be reported.
pub fn asks(words: &str) -> bool {
    mentions(words, ASKING_ANYWHERE) || sentences(words).any(is_a_question)
}

pub fn needs_an_answer(part: &Part) -> bool {
    part.field.is_some() || mentions(&part.words, "tell me") || part.reads && asks(&part.words)
}

/// There are too many verbs of change to list. So a goal demands one unless it plainly asks or looks.
pub fn changes(part: &Part) -> bool {
    let orders = || {
        let all =
            sentences(&part.words).flat_map(|sentence| pieces(sentence).map(move |piece| (sentence, piece)));
        let told = all
            .filter(|(sentence, piece)| !(asks(piece) || is_a_question(sentence) && sentence.contains('?')));
        told.map(|(_, piece)| piece)
    };
    let plainly_none = !part.is_a_goal
        || part.reads
        || asks(&part.words)
        || sentences(&part.words).flat_map(pieces).all(|piece| opens_with(piece, LOOKING));
    !plainly_none || orders().any(|piece| mentions(piece, CHANGING))
}

/// Whether a control's caption says that it stores something.
pub fn stores(caption: &str) -> bool {
    mentions(caption, STORING)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_goal_demands_a_change_unless_it_only_asks_or_looks() {
        let demands =
            |words: &str| changes(&Part { words: words.into(), is_a_goal: true, ..Part::default() });
        for words in [
            "Decommission Ada's locker",
            "Invoices which are sent should become paid",
            "When it is sent, mark it paid",
            "Could you retire the old boat?",
            "Open the oldest ticket and escalate it",
            "Tell me its number, and then close it",
        ] {
            assert!(demands(words), "{words}");
        }
        for words in
            ["What is the fee set to?", "Tell me who may add a boat", "Please open the oldest ticket"]
        {
            assert!(!demands(words), "{words}");
        }
    }
}
