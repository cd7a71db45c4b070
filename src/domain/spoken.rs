//! Numbers and days as people say them.

use jiff::ToSpan;
use jiff::civil::Date;

use super::calendar;
use super::words::fold;

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen \
    seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const IRREGULAR: [(&str, &str); 7] = [
    ("first", "one"),
    ("second", "two"),
    ("third", "three"),
    ("fifth", "five"),
    ("eighth", "eight"),
    ("ninth", "nine"),
    ("twelfth", "twelve"),
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

fn place_in(list: &str, word: &str) -> Option<u32> {
    list.split_whitespace().zip(0..).find(|(known, _)| *known == word).map(|(_, at)| at)
}

/// A whole number in words, below a thousand million: "two hundred and five", "a dozen", "twenty-first".
pub fn whole(text: &str) -> Option<u32> {
    let folded = fold(text);
    let words: Vec<&str> = folded.split([' ', '-']).filter(|word| *word != "and").collect();
    let (mut total, mut group) = (0u32, 0u32);
    for (at, word) in words.iter().enumerate() {
        let irregular =
            IRREGULAR.iter().find(|(ordinal, _)| ordinal == word).map(|(_, plain)| (*plain).to_owned());
        let plain = irregular.unwrap_or_else(|| word.replace("ieth", "y").trim_end_matches("th").to_owned());
        let has_room_for = |size: u32| group % size == 0;
        match (plain.as_str(), place_in(SMALL, &plain), place_in(TENS, &plain)) {
            ("a", ..) if at == 0 && words.len() > 1 => group = 1,
            (_, Some(small), _)
                if has_room_for(100) || small < 10 && group % 100 >= 20 && has_room_for(10) =>
            {
                group += small
            }
            (_, _, Some(tens)) if has_room_for(100) => group += 10 * (tens + 2),
            ("dozen", ..) if (1..100).contains(&group) => group *= 12,
            ("hundred", ..) if (1..100).contains(&group) => group *= 100,
            ("thousand", ..) if (1..1000).contains(&group) && total % 1_000_000 == 0 => {
                (total, group) = (total + 1000 * group, 0)
            }
            ("million", ..) if (1..1000).contains(&group) && total == 0 => {
                (total, group) = (1_000_000 * group, 0)
            }
            _ => return None,
        }
    }
    (!words.is_empty()).then_some(total + group)
}

/// The same in digits, also with "and a half".
pub fn amount(text: &str) -> Option<String> {
    match fold(text).strip_suffix(" and a half") {
        Some(rest) => Some(format!("{}.5", whole(rest)?)),
        None => whole(text).map(|number| number.to_string()),
    }
}

/// "Tomorrow", "next Friday", "in two weeks" or "the third of May". With no year, it is the next such day.
pub fn day(text: &str, today: Date) -> Option<Date> {
    let folded = fold(text).replace(',', " ");
    let words: Vec<&str> =
        folded.split_whitespace().filter(|word| !["the", "of", "on"].contains(word)).collect();
    let count = |word: &str| {
        word.parse().ok().or(whole(word)).or((word == "a").then_some(1)).filter(|count| *count < 1000)
    };
    let after = |days: i64| today.checked_add(days.days()).ok();
    match words[..] {
        ["today"] => Some(today),
        ["tomorrow"] => after(1),
        ["yesterday"] => after(-1),
        ["day", "after", "tomorrow"] => after(2),
        ["in", number, "day" | "days"] => after(count(number)?.into()),
        ["in", number, "week" | "weeks"] => after(7 * i64::from(count(number)?)),
        ["next" | "this", name] | [name] if let Some(weekday) = place_in(WEEKDAYS, name) => after(
            (i64::from(weekday) - i64::from(today.weekday().to_monday_zero_offset()) - 1).rem_euclid(7) + 1,
        ),
        _ => {
            let in_digits =
                |word: &&str| whole(word).map_or_else(|| (*word).to_owned(), |number| number.to_string());
            let spelt = words.iter().map(in_digits).collect::<Vec<_>>().join(" ");
            let in_year = |year: i16| calendar::date(&format!("{spelt} {year}"), None);
            let has_a_month = words.iter().any(|word| calendar::month(word).is_some());
            let coming =
                || in_year(today.year()).filter(|date| *date >= today).or_else(|| in_year(today.year() + 1));
            calendar::date(&spelt, None).or_else(coming).filter(|_| has_a_month)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn numbers_in_words_become_digits() {
        let said = [
            "two hundred and fifty",
            "Twenty-one",
            "a dozen",
            "three thousand and six",
            "two and a half",
            "thirtieth",
        ];
        assert_eq!(said.map(|it| amount(it).unwrap()), ["250", "21", "12", "3006", "2.5", "30"]);
        assert_eq!(
            ["one two", "a", "hundred", "Seven Sisters", "", "twenty twelve"].map(amount),
            [const { None }; 6]
        );
    }

    #[test]
    fn days_count_from_today() {
        let wednesday = Date::new(2027, 6, 2).unwrap();
        let said = [
            "tomorrow",
            "next Wednesday",
            "Friday",
            "in two weeks",
            "the third of May",
            "June twenty-first, 2030",
        ];
        let days = said.map(|it| day(it, wednesday).unwrap().to_string());
        assert_eq!(
            days,
            ["2027-06-03", "2027-06-09", "2027-06-04", "2027-06-16", "2028-05-03", "2030-06-21"]
        );
        assert_eq!([day("May Street", wednesday), day("4 4", wednesday)], [None, None]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_run_of_number_words_overflows(text in "((nine|ninety|hundred|thousand|million|dozen|a|and) ){0,12}") {
            prop_assert!(whole(&text).is_none_or(|number| number < 1_000_020_000));
        }
    }
}
