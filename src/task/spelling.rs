//! Whether a name that the user gave is a variable's, misspelt.

use crate::domain::words::fold;

const LETTERS_FOR_A_SWAP: usize = 3;
const LETTERS_FOR_A_SLIP: usize = 4;
const MOST_SLIPS: usize = 2;

/// "First name", `first_name` and `FirstName` have one key.
pub fn name_key(name: &str) -> String {
    fold(name).chars().filter(|mark| mark.is_alphanumeric()).collect()
}

/// `phone2` is another thing than `phone`.
pub fn is_a_misspelling(given: &str, name: &str) -> bool {
    let (given, name) = (name_key(given), name_key(name));
    let digits = |key: &str| key.matches(char::is_numeric).collect::<String>();
    let letters = given.chars().count().max(name.chars().count());
    let slips = strsim::damerau_levenshtein(&given, &name);
    // In a short name, any other slip makes another word.
    let is_a_swap = letters >= LETTERS_FOR_A_SWAP && slips == 1 && strsim::levenshtein(&given, &name) == 2;
    digits(&given) == digits(&name) && (is_a_swap || slips <= (letters / LETTERS_FOR_A_SLIP).min(MOST_SLIPS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_or_two_make_a_misspelling_and_another_word_does_not() {
        for (given, name) in [("Pln", "plan"), ("Frist Nme", "first_name"), ("Towns", "town"), ("woh", "who")]
        {
            assert!(is_a_misspelling(given, name), "{given}");
        }
        for (given, name) in [
            ("Note", "name"),
            ("Phone 2", "phone"),
            ("Last name", "first_name"),
            ("To", "no"),
            ("why", "who"),
        ] {
            assert!(!is_a_misspelling(given, name), "{given}");
        }
    }
}
