//! Variables that are drawn afresh for each run.

use fastrand::Rng;
use jiff::civil::Date;

use super::template::check_name;
use super::yaml::{Node, Shape};
use crate::domain::Result;

const MEND: &str =
    "Write a list to pick from, `{ from: 1, to: 9 }` with numbers or dates, or `{ pattern: \"A-##??\" }`";

#[derive(Debug, Clone)]
pub enum Draw {
    /// Each choice sets one variable, or several that belong together.
    OneOf(Vec<Vec<(String, String)>>),
    Whole(String, i64, i64),
    Day(String, Date, Date),
    Pattern(String, String),
}

impl Draw {
    pub fn read(key: &Node, source: &Node) -> Result<Self> {
        check_name(key)?;
        let name = key.text()?.to_owned();
        let unknown = || source.error(format!("`{name}` cannot be drawn from this"), MEND);
        let entries = match &source.shape {
            Shape::List(choices) if !choices.is_empty() => return one_of(&name, choices),
            Shape::Map(entries) => entries,
            _ => return Err(unknown()),
        };
        let given = |wanted: &str| {
            let entry = entries.iter().find(|(key, _)| key.is_keyword(wanted));
            entry.map(|(_, value)| value.text()).transpose()
        };
        match (entries.len(), given("pattern")?, given("from")?, given("to")?) {
            (1, Some(pattern), ..) => Ok(Self::Pattern(name, pattern.to_owned())),
            (2, _, Some(from), Some(to)) => match (from.parse(), to.parse(), from.parse(), to.parse()) {
                (Ok(from), Ok(to), ..) if from <= to => Ok(Self::Whole(name, from, to)),
                (Err(_), Err(_), Ok(from), Ok(to)) if from <= to => Ok(Self::Day(name, from, to)),
                _ => Err(source.error(
                    format!("`{from}` to `{to}` is no range"),
                    "Give two whole numbers or two dates such as 2027-03-15, the lower first",
                )),
            },
            _ => Err(unknown()),
        }
    }

    pub fn values(&self, dice: &mut Rng) -> Vec<(String, String)> {
        // Only fixed-width numbers are drawn, so that a seed means the same on every machine.
        let (name, value) = match self {
            Self::OneOf(choices) => return choices[dice.u64(..choices.len() as u64) as usize].clone(),
            Self::Whole(name, from, to) => (name, dice.i64(*from..=*to).to_string()),
            Self::Day(name, from, to) => {
                let days = dice.i64(0..=from.duration_until(*to).as_hours() / 24);
                (name, from.saturating_add(jiff::SignedDuration::from_hours(24 * days)).to_string())
            }
            Self::Pattern(name, pattern) => {
                let fill = |mark| match mark {
                    '#' => char::from(dice.u8(b'0'..=b'9')),
                    '?' => char::from(dice.u8(b'a'..=b'z')),
                    other => other,
                };
                (name, pattern.chars().map(fill).collect())
            }
        };
        vec![(name.clone(), value)]
    }
}

fn one_of(name: &str, choices: &[Node]) -> Result<Draw> {
    let mut all: Vec<Vec<(String, String)>> = Vec::new();
    for choice in choices {
        let values: Vec<_> = match choice.shape {
            Shape::Map(_) => super::file::texts_by_name(choice)?.into_iter().collect(),
            _ => vec![(name.to_owned(), choice.text()?.to_owned())],
        };
        if all.first().is_some_and(|first| first.iter().map(|it| &it.0).ne(values.iter().map(|it| &it.0))) {
            return Err(
                choice.error("This choice sets other variables than the first", "Give all the same names")
            );
        }
        all.push(values);
    }
    Ok(Draw::OneOf(all))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn read(source: &str) -> Result<Draw> {
        Draw::read(&Node::given("x".into()), &crate::task::yaml::parse(source, "t.yaml")?)
    }

    fn drawn(source: &str, seed: u64) -> Vec<String> {
        read(source).unwrap().values(&mut fastrand::Rng::with_seed(seed)).into_iter().map(|it| it.1).collect()
    }

    #[test]
    fn what_cannot_be_drawn_is_refused() {
        for source in ["[]", "7", "{from: 9, to: 1}", "{from: 1.5, to: 2}", "{from: 1}", "[{a: 1}, {b: 2}]"] {
            assert!(read(source).is_err(), "{source}");
        }
    }

    #[test]
    fn a_range_reaches_both_of_its_ends() {
        let days: std::collections::BTreeSet<_> =
            (0..60).flat_map(|seed| drawn("{from: 2028-02-28, to: 2028-03-01}", seed)).collect();
        assert_eq!(Vec::from_iter(days), ["2028-02-28", "2028-02-29", "2028-03-01"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn values_keep_to_their_source(seed: u64, one: i64, other: i64) {
            let (from, to) = (one.min(other), one.max(other));
            let number: i64 = drawn(&format!("{{from: {from}, to: {to}}}"), seed)[0].parse().unwrap();
            prop_assert!((from..=to).contains(&number));
            let pair = drawn("[{a: 1, b: 1}, {b: 2, a: 2}]", seed);
            prop_assert_eq!(&pair[0], &pair[1]);
            let code = drawn("{pattern: 'É-#?'}", seed).remove(0).chars().collect::<Vec<_>>();
            let fits = matches!(code[..], ['É', '-', '0'..='9', 'a'..='z']);
            prop_assert!(fits);
        }
    }
}
