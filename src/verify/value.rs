//! Whether an input shows the value that was entered.

use crate::domain::calendar::{self, Order};
use crate::domain::words::{fold, number, shape};
use crate::domain::{Element, Kind};

const LEGIBLE: f32 = 0.8;

pub fn reads_as(input: &Element, wanted: &str) -> bool {
    let shown = input.value();
    if is_masked(shown) {
        return !input.state.exact || shown.chars().count() == wanted.chars().count();
    }
    // A field takes each letter as typed, while an option is only named.
    let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    if spaced(shown) == spaced(wanted)
        || fold(shown) == fold(wanted) && (input.kind != Kind::Field || !wanted.is_empty())
    {
        return true;
    }
    if let (Some(one), Some(other), false) = (number(shown), number(wanted), is_a_code(wanted)) {
        return one == other;
    }
    same_moment(shown, wanted)
        || same_but_for_a_unit(shown, wanted)
        || same_under_a_mask(shown, wanted)
        || !input.state.exact && same_to_the_eye(input, wanted)
}

/// Why a value that was read from the picture alone may not be exact.
pub fn doubt_in(value: &str, source: &Element) -> Option<String> {
    let is_mixed = |word: &str| word.contains(char::is_alphabetic) && word.contains(char::is_numeric);
    let why = match () {
        _ if source.state.exact || !source.state.unwitnessed && !source.kind.is_input() => return None,
        _ if value.split(' ').any(|word| is_mixed(word) && word.contains(['0', 'O', '1', 'l', 'I'])) => {
            "it has letters that look like digits"
        }
        _ if source.confidence < LEGIBLE => "it was hard to read",
        _ => return None,
    };
    Some(format!(
        "\"{value}\" was read from the picture alone, and {why}. Compare it with its crop in the report"
    ))
}

/// Its leading zeros count, or it has more digits than a float can tell apart.
fn is_a_code(figure: &str) -> bool {
    let is_padded =
        figure.len() > 2 && figure.starts_with('0') && figure.chars().all(|mark| mark.is_ascii_digit());
    is_padded || figure.matches(char::is_numeric).count() > 15
}

fn is_masked(shown: &str) -> bool {
    !shown.is_empty() && 2 * shown.matches(['•', '*']).count() > shown.chars().count()
}

fn same_moment(shown: &str, wanted: &str) -> bool {
    let agree = |order| {
        calendar::date(shown, Some(order))
            .is_some_and(|date| calendar::date(wanted, Some(order)) == Some(date))
    };
    let time = calendar::time(shown);
    agree(Order::DayFirst) || agree(Order::MonthFirst) || time.is_some() && time == calendar::time(wanted)
}

/// A spin box may add its unit.
fn same_but_for_a_unit(shown: &str, wanted: &str) -> bool {
    shown.trim().split_once(' ').is_some_and(|(figure, unit)| {
        number(wanted).is_some() && figure == wanted && unit.chars().all(char::is_lowercase)
    })
}

/// A field may put its own spaces, dashes and brackets into a long number.
fn same_under_a_mask(shown: &str, wanted: &str) -> bool {
    let digits = |text: &str| text.replace([' ', '-', '(', ')'], "");
    let wanted = digits(wanted);
    wanted.len() > 6 && digits(shown) == wanted
}

/// Allows for letters that look alike, and for a value longer than its box.
fn same_to_the_eye(input: &Element, wanted: &str) -> bool {
    let (shown, wanted) = (shape(&input.text), shape(wanted));
    let used: f32 = input.words.iter().map(|word| word.bounds.width()).sum();
    let inner: String = shown.chars().skip(1).take(shown.chars().count().saturating_sub(2)).collect();
    // The caret can pass for a letter.
    shown == wanted
        || shown.strip_suffix('l') == Some(&wanted)
        || used > 0.6 * input.bounds.width() && inner.len() > 5 && wanted.contains(&inner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::State;

    fn field(text: &str) -> Element {
        Element {
            kind: Kind::Field,
            text: text.into(),
            state: State { exact: true, ..State::default() },
            ..Element::default()
        }
    }

    #[test]
    fn a_field_may_respell_a_value_but_not_change_it() {
        for (shown, wanted) in [
            ("(020) 555-0101", "020-555-0101"),
            ("12.50", "12.5"),
            ("2027-03-15", "03/15/2027"),
            ("•••", "abc"),
            ("14 pt", "14"),
        ] {
            assert!(reads_as(&field(shown), wanted), "{shown} for {wanted}");
        }
        for (shown, wanted) in [
            ("125", "12.5"),
            ("1234", "01234"),
            ("4000123412341234560", "4000123412341234567"),
            ("AdaAda", "Ada"),
            ("14 Mill Lane", "14"),
            ("2027-03-16", "03/15/2027"),
            ("••", "abc"),
            ("", "a"),
        ] {
            assert!(!reads_as(&field(shown), wanted), "{shown} for {wanted}");
        }
    }
}
