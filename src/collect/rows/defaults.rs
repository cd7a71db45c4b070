//! Variables that no column fills, beside columns that fill no variable: a heading may be misspelt.

use super::sheet::column_key;
use crate::domain::{Error, Result};

const LETTERS_FOR_A_SLIP: usize = 4;
const MOST_SLIPS: usize = 2;

/// Refuses a heading that is nearly a variable's name, and else gives a warning, if there is cause for one.
pub fn check(defaulted: &[&str], unused_headings: &[&str], file: &str) -> Result<Option<String>> {
    for name in defaulted {
        if let Some(heading) = unused_headings.iter().find(|heading| is_a_misspelling(heading, name)) {
            return Err(Error::new(
                format!(
                    "{file} has a column {heading:?} and none for `{name}`, so every row would take the task's own value"
                ),
                format!("Head the column {name}, or pass --var {name}=VALUE if it is another thing"),
            ));
        }
    }
    Ok((!defaulted.is_empty() && !unused_headings.is_empty()).then(|| {
        let (names, headings) = (defaulted.join("`, `"), unused_headings.join("\", \""));
        format!("{file} has no column for `{names}`, so every row takes the task's own value. Not used: \"{headings}\"")
    }))
}

/// `phone2` is another thing than `phone`.
fn is_a_misspelling(heading: &str, name: &str) -> bool {
    let (heading, name) = (column_key(heading), column_key(name));
    let digits = |key: &str| key.matches(char::is_numeric).collect::<String>();
    let slips = (heading.chars().count().max(name.chars().count()) / LETTERS_FOR_A_SLIP).min(MOST_SLIPS);
    digits(&heading) == digits(&name) && strsim::damerau_levenshtein(&heading, &name) <= slips
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_or_two_make_a_misspelling_and_another_word_does_not() {
        for (heading, name) in [("Pln", "plan"), ("Frist Nme", "first_name"), ("Towns", "town")] {
            assert!(is_a_misspelling(heading, name), "{heading}");
        }
        for (heading, name) in
            [("Note", "name"), ("Phone 2", "phone"), ("Last name", "first_name"), ("To", "no")]
        {
            assert!(!is_a_misspelling(heading, name), "{heading}");
        }
    }
}
