//! Variables that no column fills, beside columns that fill no variable: a heading may be misspelt.

use crate::domain::{Error, Result};
use crate::task::spelling::is_a_misspelling;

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
