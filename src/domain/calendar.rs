//! Dates and times as people write them.

use jiff::civil::{Date, Time};

use super::words::fold;

const MONTHS: &str = "january february march april may june july august september october november december";

/// The number of a month's name, whole or cut to three letters or more.
pub fn month(name: &str) -> Option<i8> {
    let name = fold(name);
    let index =
        MONTHS.split(' ').position(|month| name.len() >= 3 && month.starts_with(name.trim_end_matches('.')));
    index.map(|index| index as i8 + 1)
}

/// Which of day and month comes first in a date such as 03/04/2027.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

/// Reads a text that is one date and nothing else. Where day and month could swap, it needs `order`.
pub fn date(text: &str, order: Option<Order>) -> Option<Date> {
    let folded = fold(text);
    let ornament = |word: &str| ["", "the", "of"].contains(&word) || word.ends_with("day");
    let parts: Vec<&str> = folded.split([' ', '/', '-', '.', ',']).filter(|word| !ornament(word)).collect();
    let [first, second, third] = parts[..] else { return None };
    let small = |part: &str| part.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).parse::<i8>().ok();
    let year = |part: &str| part.parse::<i16>().ok().filter(|_| part.len() == 4);
    if let Some(year) = year(first) {
        return Date::new(year, month(second).or(small(second))?, small(third)?).ok();
    }
    let (day, month) = match (month(first), month(second)) {
        (Some(month), _) => (small(second)?, month),
        (_, Some(month)) => (small(first)?, month),
        _ => match (small(first)?, small(second)?) {
            (one, other) if one > 12 || one == other => (one, other),
            (one, other) if other > 12 => (other, one),
            (one, other) if order? == Order::DayFirst => (one, other),
            (one, other) => (other, one),
        },
    };
    Date::new(year(third)?, month, day).ok()
}

/// Reads a text that is one time of day: 14:30, 2:30 pm, 9am.
pub fn time(text: &str) -> Option<Time> {
    let folded = fold(text).replace([' ', '.'], "");
    let half =
        [("am", 0), ("pm", 12)].into_iter().find_map(|(mark, add)| Some((folded.strip_suffix(mark)?, add)));
    let clock = half.map_or(folded.as_str(), |(clock, _)| clock);
    let (hour, minute) = clock.split_once(':').or(half.map(|_| (clock, "00")))?;
    let (hour, minute) = (hour.parse::<i8>().ok()?, minute.parse().ok().filter(|_| minute.len() == 2)?);
    match half {
        Some((_, add)) if (1..=12).contains(&hour) => Time::new(hour % 12 + add, minute, 0, 0).ok(),
        Some(_) => None,
        None => Time::new(hour, minute, 0, 0).ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn a_date_that_reads_two_ways_needs_an_order() {
        assert_eq!(date("03/04/2027", None), None);
        assert_eq!(date("03/04/2027", Some(Order::DayFirst)), Date::new(2027, 4, 3).ok());
        assert_eq!(date("Friday the 2nd of April, 2027", None), Date::new(2027, 4, 2).ok());
        assert_eq!(date("31 February 2027", None), None);
    }

    #[test]
    fn noon_and_midnight_are_told_apart() {
        assert_eq!(time("12:05 AM"), time("00:05"));
        assert_eq!(time("12 p.m."), Time::new(12, 0, 0, 0).ok());
        assert_eq!(time("12"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_spelling_reads_back(year in 1900i16..2100, month in 1i8..=12, day in 1i8..=28) {
            let wanted = Date::new(year, month, day).unwrap();
            for pattern in ["%Y-%m-%d", "%-d %B %Y", "%b. %-d, %Y", "%d.%m.%Y"] {
                prop_assert_eq!(date(&wanted.strftime(pattern).to_string(), Some(Order::DayFirst)), Some(wanted));
            }
        }

        #[test]
        fn what_reads_as_a_time_has_a_digit(text in "[0-9apm:. é-]{0,8}") {
            prop_assert!(date(&text, None).is_none() || text.len() > 7);
            prop_assert!(time(&text).is_none() || text.contains(|mark: char| mark.is_ascii_digit()));
        }
    }
}
