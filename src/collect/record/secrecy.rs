//! Whether what was typed is a secret. Where no browser says so, it is one unless the screen then shows it.

use std::collections::HashSet;

use crate::domain::words::{mentions, shape};
use crate::domain::{Element, Screen};

const SECRETS: &str = "password|passphrase|passcode|pin|secret|token|api key|access key|private key|cvv|cvc|\
    security code|verification code|one time code|passwort|kennwort|mot de passe|contraseña|senha|wachtwoord";
/// So many runs of three letters show a text, though its field be too short for the rest.
const ENOUGH_RUNS: usize = 8;
/// Fewer letters that show nowhere are a shortcut.
const SHORTEST_SECRET: usize = 3;

pub fn is_asked_for(label: &str) -> bool {
    mentions(label, SECRETS)
}

fn is_masked(shown: &str) -> bool {
    2 * shown.matches(['•', '●', '*', '·']).count() > shown.chars().count()
}

/// Allows for misreadings, and for a picture from before the last letters.
pub fn shows(shown: &str, typed: &str) -> bool {
    let letters = |text: &str| shape(text).chars().filter(|mark| mark.is_alphanumeric()).collect::<Vec<_>>();
    let (shown, typed) = (letters(shown), letters(typed));
    let runs: HashSet<&[char]> = typed.windows(typed.len().clamp(1, 3)).collect();
    let seen = runs.iter().filter(|run| shown.windows(run.len()).any(|letters| letters == **run)).count();
    seen > 0 && 2 * seen >= runs.len().min(ENOUGH_RUNS)
}

/// The elements whose text was not in their place before.
pub fn rewritten<'a>(before: &Screen, after: &'a Screen) -> Vec<&'a Element> {
    let stood = |now: &Element| {
        before.elements.iter().any(|old| old.value() == now.value() && old.bounds.overlap(now.bounds) > 0.3)
    };
    after.elements.iter().filter(|now| !now.value().is_empty() && !stood(now)).collect()
}

/// `field` is the one typed into, where that is known.
pub fn is_secret(typed: &str, field: Option<&Element>, before: &Screen, after: &Screen) -> bool {
    let prompts = |text: &Element| text.text.ends_with(':') && is_asked_for(&text.text);
    let is_declared = match field {
        Some(field) => {
            is_asked_for(field.name())
                || after.input_at(field.bounds).is_some_and(|now| is_masked(now.value()))
        }
        None => before.elements.iter().any(prompts),
    };
    let shown: Vec<&str> = rewritten(before, after).into_iter().map(Element::value).collect();
    is_declared || typed.chars().count() >= SHORTEST_SECRET && !shows(&shown.join(" "), typed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misread_or_cut_text_shows_and_a_row_of_dots_does_not() {
        assert!(shows("Ada Qui11|", "Ada Quill") && shows("42", "42"));
        assert!(shows("the lower boathouse", "Leave the oars at the door of the lower boathouse"));
        for dots in ["••••••••", "oooooooo", "eeeeeee", ""] {
            assert!(!shows(dots, "foooled-seeeds"), "{dots}");
        }
    }
}
