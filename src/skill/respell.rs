//! Spelling a date, a time or an amount as its field wants it.

use crate::domain::calendar::{self, Order};
use crate::domain::words::{fold, mentions, number};
use crate::domain::{Element, Screen, Text, spoken};

const COUNTED: &str = "amount|price|quantity|qty|number|count|total|hours|value|limit|cost|age";
const UNITS: &str = "euro|euros|dollars|pounds|hours|minutes|days|percent|kg|km|items|people";
const WORDED: &str = "name|title|subject|description|comment|note|notes|text|message|search|tag|tags|word";

/// Any other value is typed as it was given.
pub fn for_the_field(screen: &Screen, field: &Element, value: &Text) -> Text {
    let given = value.to_string();
    let shown = fold(&field.words.iter().map(|word| word.text.as_str()).collect::<String>());
    if value.has_secret() || field.bounds.height() > 60.0 {
        return value.clone();
    }
    if let Some(time) = calendar::time(&given).filter(|_| shown.contains(':') || shown.starts_with("--")) {
        let twelve_hours = shown.ends_with(['m', '-'])
            && (shown.matches('-').count() > 4 || shown.ends_with('m') && !shown.ends_with("mm"));
        return Text::plain(time.strftime(if twelve_hours { "%I:%M%p" } else { "%H:%M" }).to_string());
    }
    let label = field.label.as_deref().unwrap_or_default();
    let format =
        pattern(&shown).or_else(|| label.split([' ', '(', ')']).find_map(|word| pattern(&fold(word))));
    // Where day and month could swap, the user's own spelling stands.
    let wants_a_date =
        format.is_some() || mentions(label, "date|due|deadline|day|from|until|start|end|birthday");
    let spoken_day = || spoken::day(&given, jiff::ZonedDateTime::now().date()).filter(|_| wants_a_date);
    let Some(date) = calendar::date(&given, None).or_else(spoken_day) else {
        return as_a_figure(&given, &shown, label).map_or_else(|| value.clone(), Text::plain);
    };
    let spoken = given.contains(char::is_alphabetic);
    let format = format.or_else(|| {
        let examples = screen.elements.iter().filter(|element| element.kind.is_input());
        spoken.then(|| {
            examples.into_iter().find_map(|input| pattern(&fold(&input.text))).unwrap_or("%Y-%m-%d".into())
        })
    });
    format.map_or_else(|| value.clone(), |format| Text::plain(date.strftime(&format).to_string()))
}

/// An amount without its unit, or in digits, for a field that counts.
fn as_a_figure(given: &str, shown: &str, label: &str) -> Option<String> {
    // A title or a name may well be a number in words.
    let counts = number(shown).is_some()
        || mentions(label, COUNTED)
        || !given.contains(char::is_uppercase) && !mentions(label, WORDED);
    let holds_a_number =
        !shown.is_empty() && shown.chars().all(|mark| mark.is_ascii_digit() || ".,".contains(mark));
    if let Some((figure, unit)) = given.split_once(' ')
        && number(figure).is_some()
        && mentions(unit, UNITS)
        && !unit.contains(' ')
        && (holds_a_number || mentions(label, COUNTED) || mentions(label, &fold(unit)))
    {
        return Some(figure.to_owned());
    }
    if let Some(year) = given.strip_prefix("year ").filter(|year| year.parse::<u16>().is_ok()) {
        return counts.then(|| year.to_owned());
    }
    spoken::amount(given).filter(|_| counts)
}

/// The format that a placeholder such as `dd/mm/yyyy`, or a date already there, shows.
fn pattern(shown: &str) -> Option<String> {
    let separator = shown.chars().find(|mark| "/-.".contains(*mark))?;
    let [first, second, third] = shown.split(separator).collect::<Vec<_>>()[..] else { return None };
    let dated = calendar::date(shown, Some(Order::DayFirst)).is_some();
    let parts = match () {
        _ if first.starts_with("yy") || dated && first.len() == 4 => ["%Y", "%m", "%d"],
        _ if first.starts_with('d') && third.contains('y') => ["%d", "%m", "%Y"],
        _ if second.starts_with('d') && third.contains('y') => ["%m", "%d", "%Y"],
        _ if dated && (separator != '/' || first.parse::<u8>().ok()? > 12) => ["%d", "%m", "%Y"],
        _ if dated => ["%m", "%d", "%Y"],
        _ => return None,
    };
    Some(parts.join(&separator.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::{Rect, Word};

    fn typed(shown: &str, given: &str) -> String {
        let field = Element {
            words: vec![Word { text: shown.into(), bounds: Rect::default() }],
            ..Element::default()
        };
        for_the_field(&Screen::default(), &field, &Text::plain(given)).to_string()
    }

    #[test]
    fn the_field_decides_the_order_of_the_parts() {
        assert_eq!(typed("mm/dd/yyyy", "3 April 2027"), "04/03/2027");
        assert_eq!(typed("DD.MM.YYYY", "2027-04-03"), "03.04.2027");
        assert_eq!(typed("", "April 3rd, 2027"), "2027-04-03");
        assert_eq!(typed("--:-- --", "14:05"), "02:05PM");
    }

    #[test]
    fn a_year_is_typed_without_its_word_unless_that_is_part_of_a_name() {
        assert_eq!(typed("", "year 1998"), "1998");
        assert_eq!(typed("", "Year 7"), "Year 7");
        assert_eq!(typed("", "year end"), "year end");
    }

    #[test]
    fn what_is_ambiguous_or_no_date_stays_as_given() {
        assert_eq!(typed("dd/mm/yyyy", "03/04/2027"), "03/04/2027");
        assert_eq!(typed("mm/dd/yyyy", "May Street"), "May Street");
    }
}
