//! The records that an instruction has named so far, for pronouns and short forms to refer to.

use super::clause::{Act, Clause, Part, Role};
use super::reading::Reading;
use crate::domain::{Intent, Target, Value, Verb};

/// Oldest first.
#[derive(Default)]
pub struct Records(Vec<String>);

impl Records {
    pub fn latest(&self) -> Option<String> {
        self.0.last().cloned()
    }

    /// The records that a clause is about: by name, by a pronoun, or as "both".
    pub fn named_by(&mut self, reading: Reading, before: &[Clause], next: Option<&Clause>) -> Vec<String> {
        let Reading { clause, words, .. } = reading;
        if clause.has(Role::Record) {
            let is_exact = |part: &Part| part.quoted || words[part.words.start].is_opaque();
            return clause
                .all(Role::Record)
                .map(|part| self.mention(reading.prose(part), is_exact(part)))
                .collect();
        }
        let means_both = clause.holds("both them", words)
            && !matches!(clause.act, Act::Set | Act::Submit)
            && !clause.has(Role::Name);
        let last_to_name = before.iter().rfind(|earlier| earlier.has(Role::Record));
        if let Some(pair) = last_to_name.filter(|it| means_both && it.all(Role::Record).count() > 1) {
            return pair.all(Role::Record).map(|part| reading.prose(part)).collect();
        }
        let has_a_pronoun = match clause.act {
            _ if clause.has(Role::Pronoun) => true,
            Act::Click => reading.says("its") && reading.says("open"),
            Act::Search => reading.says("it") && !clause.has(Role::Value),
            _ => false,
        };
        // "Look it up, and delete the old list" names it only afterwards.
        let ahead = || {
            next?.first(Role::Record).map(|part| reading.prose(part)).filter(|_| clause.act == Act::Search)
        };
        let quoted_in_a_remark = || {
            let remark = before.iter().rfind(|earlier| earlier.act == Act::Info)?;
            let at = remark.words.clone().find(|at| words[*at].quoted).filter(|_| has_a_pronoun)?;
            Some(reading.source.prose(words[at].inside()))
        };
        self.latest()
            .or_else(ahead)
            .or_else(quoted_in_a_remark)
            .into_iter()
            .filter(|_| has_a_pronoun)
            .collect()
    }

    /// "Open Ada" is no click on a control where the task has named Ada Quill.
    pub fn open_by_short_form(&self, intent: &mut Intent, reading: Reading) {
        let opens = reading.says("open") && intent.verb == Verb::Click && intent.target.record.is_none();
        if let Some(record) =
            intent.target.name.as_deref().filter(|_| opens).and_then(|name| self.full_name(name))
        {
            *intent =
                Intent::new(Verb::Open, Target { record: Some(record), name: None, ..intent.target.clone() });
        }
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
    fn full_name(&self, short: &str) -> Option<String> {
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
