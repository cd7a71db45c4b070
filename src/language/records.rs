//! The records that an instruction has named so far, for pronouns and short forms to refer to.

use crate::domain::{Intent, Value, Verb};

/// Oldest first.
#[derive(Default)]
pub struct Records(Vec<String>);

impl Records {
    pub fn latest(&self) -> Option<String> {
        self.0.last().cloned()
    }

    /// Takes note of what an intent names or searches for.
    pub fn learn_from(&mut self, intent: &Intent) {
        self.0.extend(intent.target.record.clone());
        if let (Verb::Search, Some(Value::Given(text))) = (&intent.verb, &intent.value)
            && !text.has_secret()
        {
            self.mention(text.to_string(), false);
        }
    }

    /// Makes this the latest record, and gives its full name. An `exact` name is no short form.
    pub fn mention(&mut self, name: String, exact: bool) -> String {
        let full = if exact { None } else { self.full_name(&name) }.unwrap_or(name);
        self.0.push(full.clone());
        full
    }

    /// The one earlier name that begins or ends with these words.
    pub fn full_name(&self, short: &str) -> Option<String> {
        let short = terms(short);
        let mut fitting = self.0.iter().filter(|known| {
            let known = terms(known);
            !short.is_empty() && (known.starts_with(&short) || known.ends_with(&short))
        });
        let full = fitting.next()?;
        (terms(full).len() > short.len() && fitting.all(|other| terms(other) == terms(full)))
            .then(|| full.clone())
    }
}

fn terms(name: &str) -> Vec<String> {
    let is_title = |term: &String| ["mr", "mrs", "ms", "miss", "dr"].contains(&term.trim_end_matches('.'));
    name.split_whitespace().map(str::to_lowercase).skip_while(is_title).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_form_stands_for_one_name_only() {
        let mut records = Records::default();
        let mut mention = |name: &str, exact| records.mention(name.to_owned(), exact);
        mention("Ines Varga", false);
        mention("Ines Holt", false);
        assert_eq!(mention("Mrs Varga", false), "Ines Varga");
        assert_eq!(mention("Ines", false), "Ines");
        assert_eq!(mention("Holt", true), "Holt");
    }
}
