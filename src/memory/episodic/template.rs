//! A task's words with numbered slots, such as `‹1›`, where its values stood.

use std::ops::Range;

use regex::RegexBuilder;
use serde::{Deserialize, Serialize};

use crate::domain::calendar::{self, Order};
use crate::domain::words::{fold, mentions, number};

const LONGEST_NAME: usize = 6;
/// A name with one of these may be a name and a further order.
const JOINING: &str =
    "and|or|but|then|not|except|unless|if|also|plus|all|every|each|with|without|for|from|to|as|on|at|by|into";
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Template {
    pub text: String,
    slots: Vec<Sort>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Quoted,
    Date,
    Number,
    /// An address, a code or a user's name: no spaces, and more than letters.
    Token,
    /// Every word has a capital.
    Proper,
    Name,
}

impl Sort {
    /// None for words that would have to be quoted.
    pub fn of(value: &str) -> Option<Self> {
        let words = value.split_whitespace().count();
        Some(match value {
            _ if calendar::date(value, Some(Order::DayFirst)).is_some() => Self::Date,
            _ if number(value).is_some() => Self::Number,
            _ if words == 1 && value.contains(|mark: char| mark.is_numeric() || "@_/".contains(mark)) => {
                Self::Token
            }
            _ if words > LONGEST_NAME
                || mentions(value, JOINING)
                || value.contains([',', ';', ':', '(', '"', '{']) =>
            {
                return None;
            }
            _ if value.contains(". ") => return None,
            _ if value.split_whitespace().all(|word| word.starts_with(char::is_uppercase)) => Self::Proper,
            _ => Self::Name,
        })
    }
}

/// A run's values, as its task spelt them. They are never stored.
pub struct Values(Vec<String>);

impl Template {
    /// Makes a slot of each of the strings that the words hold, or hold as a date in another spelling.
    pub fn of(words: &str, used: &[String]) -> (Self, Values) {
        let mut spelt: Vec<String> = used.iter().filter_map(|value| spelling_in(words, value)).collect();
        spelt.sort_by_key(|value| std::cmp::Reverse(value.len()));
        let (mut template, mut values) =
            (Self { text: words.trim().replace(['‹', '›'], "'"), slots: Vec::new() }, Vec::new());
        for value in spelt {
            let Some(first) = occurrences(&template.text, &value).into_iter().next() else { continue };
            let quoted = template.text[..first.start].ends_with(QUOTES)
                && template.text[first.end..].starts_with(QUOTES);
            if let Some(sort) = if quoted { Some(Sort::Quoted) } else { Sort::of(&value) } {
                template.slots.push(sort);
                template.text = replaced(&template.text, &value, &slot_mark(template.slots.len()));
                values.push(value);
            }
        }
        (template, Values(values))
    }

    pub fn sorts(&self) -> &[Sort] {
        &self.slots
    }

    /// The values in other words, if those differ from these in nothing else.
    pub fn values_in(&self, words: &str) -> Option<Vec<String>> {
        let (mut pattern, mut order) = (String::from(r"^\s*"), Vec::new());
        for (index, piece) in self.text.split(['‹', '›']).enumerate() {
            if index % 2 == 0 {
                pattern +=
                    &piece.split(char::is_whitespace).map(regex::escape).collect::<Vec<_>>().join(r"\s*");
            } else {
                order.push(piece.parse::<usize>().ok()?.checked_sub(1)?);
                pattern += r"(\S.*?)";
            }
        }
        let built = RegexBuilder::new(&(pattern + r"\s*$"))
            .case_insensitive(true)
            .size_limit(1 << 22)
            .build()
            .ok()?;
        let (found, mut values) = (built.captures(words)?, vec![String::new(); self.slots.len()]);
        for (slot, group) in order.into_iter().zip(found.iter().skip(1)) {
            let (group, sort) = (group?, *self.slots.get(slot)?);
            let value = group.as_str().trim_end();
            let fits = match sort {
                Sort::Quoted => !value.contains(['"', '“', '”']) && !value.contains("' "),
                sort => {
                    Sort::of(value) == Some(sort)
                        && is_whole(words, group.start()..group.start() + value.len())
                }
            };
            if !fits || !values[slot].is_empty() && fold(&values[slot]) != fold(value) {
                return None;
            }
            values[slot] = value.to_owned();
        }
        Some(values)
    }
}

impl Values {
    /// The text with slots in place of the values. `‹1l›` stands for a value in lower case.
    pub fn slotted(&self, text: &str) -> String {
        let day = |text: &str| calendar::date(text, None);
        let mut slotted = text.replace(['‹', '›'], "'");
        for (slot, value) in (1usize..).zip(&self.0) {
            if day(text).is_some() && day(text) == day(value) {
                return slot_mark(slot);
            }
            let lower = value.to_lowercase();
            let lowered = lower != *value && text.contains(&lower);
            slotted = replaced(&slotted, value, &format!("‹{slot}{}›", if lowered { "l" } else { "" }));
        }
        slotted
    }

    /// The slot of the value that the text is a piece of, as a first name is of a whole one.
    pub fn piece_of(&self, text: &str) -> Option<String> {
        let slot = self.0.iter().position(|value| !occurrences(value, text).is_empty())?;
        Some(slot_mark(slot + 1))
    }

    /// Whether a telling word of any value stands in the text.
    pub fn show_in(&self, text: &str) -> bool {
        let words = self.0.iter().flat_map(|value| value.split(|mark: char| !mark.is_alphanumeric()));
        let mut telling = words.filter(|word| {
            word.len() > 2 && word.contains(|mark: char| mark.is_uppercase() || mark.is_numeric())
        });
        self.slotted(text).contains('‹') || telling.any(|word| !occurrences(text, word).is_empty())
    }
}

/// Slots count from 1.
pub fn slot_mark(slot: usize) -> String {
    format!("‹{slot}›")
}

/// The text with values in its slots, each passed through `spell`.
pub fn fill(slotted: &str, values: &[String], spell: impl Fn(&str) -> String) -> String {
    let piece = |(index, piece): (usize, &str)| {
        let value = piece
            .trim_end_matches('l')
            .parse::<usize>()
            .ok()
            .and_then(|slot| values.get(slot.checked_sub(1)?));
        match value.filter(|_| index % 2 == 1) {
            Some(value) if piece.ends_with('l') => spell(&value.to_lowercase()),
            Some(value) => spell(value),
            None => piece.to_owned(),
        }
    };
    slotted.split(['‹', '›']).enumerate().map(piece).collect()
}

/// The text outside the slots.
pub fn literal(slotted: &str) -> String {
    slotted.split(['‹', '›']).step_by(2).collect::<Vec<_>>().join(" ")
}

fn spelling_in(words: &str, value: &str) -> Option<String> {
    if let Some(found) = occurrences(words, value.trim()).pop() {
        return Some(words[found].to_owned());
    }
    let (day, all) = (calendar::date(value, None)?, words.split_whitespace().collect::<Vec<_>>());
    let stretches = (1..=4).flat_map(|length| all.windows(length)).map(|stretch| stretch.join(" "));
    let mut trimmed =
        stretches.map(|stretch| stretch.trim_matches(|mark: char| !mark.is_alphanumeric()).to_owned());
    trimmed.find(|stretch| calendar::date(stretch, None) == Some(day))
}

/// As whole words, in any letter case, and outside slots and the names of secrets.
fn occurrences(text: &str, value: &str) -> Vec<Range<usize>> {
    let Some(sought) = RegexBuilder::new(&regex::escape(value)).case_insensitive(true).build().ok() else {
        return Vec::new();
    };
    let is_free = |found: &Range<usize>| {
        !found.is_empty() && is_whole(text, found.clone()) && !text[..found.start].ends_with(['‹', '{'])
    };
    sought.find_iter(text).map(|found| found.range()).filter(is_free).collect()
}

fn is_whole(text: &str, stretch: Range<usize>) -> bool {
    let inner = &text[stretch.clone()];
    let joined_before =
        text[..stretch.start].ends_with(char::is_alphanumeric) && inner.starts_with(char::is_alphanumeric);
    let joined_after =
        text[stretch.end..].starts_with(char::is_alphanumeric) && inner.ends_with(char::is_alphanumeric);
    !joined_before && !joined_after
}

fn replaced(text: &str, value: &str, slot: &str) -> String {
    let mut replaced = text.to_owned();
    occurrences(text, value).into_iter().rev().for_each(|found| replaced.replace_range(found, slot));
    replaced
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn template() -> (Template, Values) {
        let used = ["ada quill", "2027-04-03", "2", "Oars, and rope", "Save"].map(str::to_owned);
        Template::of("Ada Quill should have berth 2 from 3 April 2027, noted as \"Oars, and rope\".", &used)
    }

    #[test]
    fn values_leave_the_words_and_the_steps() {
        let (template, values) = template();
        assert_eq!(template.text, "‹3› should have berth ‹4› from ‹2›, noted as \"‹1›\".");
        assert_eq!(values.slotted("2027-04-03"), "‹2›");
        assert_eq!(values.slotted("/who/ada quill?berth=2&x=22"), "/who/‹3l›?berth=‹4›&x=22");
        assert!(values.show_in("Welcome, Ada") && !values.show_in("Oarsmen"));
    }

    #[test]
    fn other_words_match_only_if_just_the_values_differ() {
        let said = |who: &str, berth: &str| {
            template().0.values_in(&format!("{who} berth {berth} from 9 May 2028, noted as \"x\"."))
        };
        assert_eq!(said("Bo Tran Li should have", "14").unwrap(), ["x", "9 May 2028", "Bo Tran Li", "14"]);
        for (who, berth) in [
            ("Bo Tran should not have", "14"),
            ("Bo and Cy should have", "14"),
            ("Bo Tran permanently should have", "14"),
            ("Delete Cy. Bo should have", "14"),
            ("Bo should have", "14 or 15"),
            ("Bo should have", "none"),
        ] {
            assert_eq!(said(who, berth), None, "{who} {berth}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 48, ..Default::default() })]

        #[test]
        fn a_template_gives_back_the_values_that_it_was_made_from(
            name in "[A-ZÉ][a-zß]{3,7}( [A-Z][a-z]{4,7})?",
            note in "[!#-&(-~ü‹]{1,9}",
        ) {
            let words = format!("Give {name} a note \"{note}\" (now)");
            let (template, values) = Template::of(&words, &[name, note]);
            if let Some(found) = template.values_in(&words) {
                prop_assert_eq!(&found, &values.0);
                prop_assert_eq!(fold(&fill(&template.text, &found, str::to_owned)), fold(&words));
            } else {
                prop_assert!(words.contains('‹'), "{}", template.text);
            }
        }
    }
}
