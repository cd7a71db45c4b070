//! Small closed sets of words: ordinals, sides and lengths of time.

use std::time::Duration;

use crate::domain::{Direction, Side, Verb};

const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth \
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";
const NUMBERS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
    fifteen sixteen seventeen eighteen nineteen twenty";

fn terms(written: &str) -> Vec<String> {
    let terms = written.split(|c: char| !c.is_alphanumeric()).filter(|term| !term.is_empty());
    terms.map(str::to_lowercase).collect()
}

fn counted(list: &str, term: &str) -> Option<i32> {
    list.split(' ').zip(1..).find(|(known, _)| *known == term).map(|(_, number)| number)
}

/// From 1, or from -1 for the last.
pub fn ordinal(written: &str) -> Option<i32> {
    let number = |term: &str| {
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| term.strip_suffix(end)).unwrap_or(term);
        counted(ORDINALS, term).or(counted(NUMBERS, term)).or(digits.parse().ok().filter(|&n| n > 0))
    };
    let terms = terms(written);
    let terms =
        terms.iter().map(String::as_str).filter(|term| !["the", "very", "number", "no"].contains(term));
    match terms.collect::<Vec<_>>()[..] {
        ["last" | "final" | "bottom"] => Some(-1),
        ["top" | "topmost"] => Some(1),
        ["penultimate"] | ["next", "to", "last"] | ["last", "but", "one"] => Some(-2),
        [term] => number(term),
        [term, .., "last" | "end" | "bottom"] => number(term).map(|n| -n),
        _ => None,
    }
}

/// How often a clause says to do its thing: "twice", "3 times", or else once.
pub fn times(clause: &str) -> usize {
    let terms = terms(clause);
    let stated = terms.windows(2).find(|pair| pair[1] == "times").and_then(|pair| {
        counted(NUMBERS, &pair[0]).map(|count| count as usize).or(pair[0].parse::<u8>().ok().map(usize::from))
    });
    stated.unwrap_or(if terms.iter().any(|term| term == "twice") { 2 } else { 1 })
}

pub fn side(written: &str) -> Option<Side> {
    terms(written).iter().find_map(|term| match term.trim_end_matches("most") {
        "top" | "up" | "upper" | "upwards" | "above" | "start" | "beginning" => Some(Side::Top),
        "bottom" | "down" | "lower" | "downwards" | "below" | "end" | "foot" => Some(Side::Bottom),
        "left" => Some(Side::Left),
        "right" => Some(Side::Right),
        _ => None,
    })
}

/// From the words for the way to scroll. The last of them decides: "right down to the end".
pub fn scroll(ways: &[String], all_the_way: bool) -> Verb {
    let is_end =
        |term: &String| ["top", "bottom", "end", "start", "beginning", "foot"].contains(&term.as_str());
    let direction = match ways.iter().rev().find_map(|way| side(way)) {
        Some(Side::Top) => Direction::Up,
        Some(Side::Left) => Direction::Left,
        Some(Side::Right) => Direction::Right,
        Some(Side::Bottom) | None => Direction::Down,
    };
    Verb::Scroll { direction, to_end: all_the_way || terms(&ways.join(" ")).iter().any(is_end) }
}

pub fn duration(written: &str) -> Option<Duration> {
    let written = written.trim().to_lowercase();
    let (count, unit) = written.split_at(written.trim_end_matches(char::is_alphabetic).len());
    let seconds = match unit {
        "ms" | "millisecond" | "milliseconds" => 0.001,
        "s" | "sec" | "secs" | "second" | "seconds" | "moment" | "moments" | "bit" => 1.0,
        "min" | "mins" | "minute" | "minutes" => 60.0,
        _ => return None,
    };
    let count = match count.trim() {
        "" | "a" => 1.0,
        "half a" => 0.5,
        "a couple of" | "couple of" | "a couple" => 2.0,
        "a few" | "few" => 3.0,
        "thirty" => 30.0,
        other => counted(NUMBERS, other).map(f64::from).or(other.parse().ok())?,
    };
    Duration::try_from_secs_f64(count * seconds).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinals_count_from_either_end() {
        let read = ["3rd", "Twelfth", "very last", "second-to-last", "#4", "0th", "cheapest"].map(ordinal);
        assert_eq!(read, [Some(3), Some(12), Some(-1), Some(-2), Some(4), None, None]);
    }

    #[test]
    fn durations_need_a_unit_and_a_sane_count() {
        let millis = |written| duration(written).map(|time| time.as_millis());
        let read =
            ["1.5s", "half a minute", "Two seconds", "250 ms", "-1 s", "1e99 min", "Saved"].map(millis);
        assert_eq!(read, [Some(1500), Some(30_000), Some(2000), Some(250), None, None, None]);
    }
}
