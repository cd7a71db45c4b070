//! Picking a date from a calendar, for a field that takes no typing.

use jiff::civil::Date;

use super::offer::{Offers, settled};
use crate::domain::calendar::{self, Order};
use crate::domain::{Action, Element, Expect, Point, Purpose, Rect, Risk, Screen, Text};

const MOST_TURNS: usize = 12;
const CLICKS_A_TURN: i32 = 24;

/// False where no calendar shows, or the value is no date.
pub fn pick(offers: &mut Offers, field: &Element, value: &str) -> bool {
    let situation = offers.situation;
    let screen = situation.screen;
    let (Some(date), Some((title, shown))) =
        (calendar::date(value, Some(Order::MonthFirst)), month_shown(screen, field))
    else {
        return false;
    };
    let days: Vec<(&Element, Rect, i8)> = (screen.elements.iter())
        .filter(|element| {
            element.bounds.top > title.bounds.bottom
                && title.bounds.grown(130.0, 300.0).contains(element.bounds.centre())
        })
        .flat_map(|element| {
            element.words.iter().filter_map(move |word| Some((element, word.bounds, word.text.parse().ok()?)))
        })
        .collect();
    let Some(grid) = days.iter().map(|day| day.1).reduce(Rect::union).filter(|_| days.len() > 20) else {
        return false;
    };
    let months = 12 * i32::from(date.year() - shown.year()) + i32::from(date.month() - shown.month());
    let turns: Vec<_> = situation.steps_to(Purpose::Adjust).collect();
    if months != 0 && turns.len() < MOST_TURNS && turns.iter().all(|turn| turn.took_effect()) {
        // The arrows stand at the ends of the title's line.
        let end = Point::new(if months < 0 { grid.left } else { grid.right - 4.0 }, title.bounds.centre().y);
        let arrows = screen
            .elements
            .iter()
            .filter(|element| element.id != title.id && element.bounds.centre().distance(end) < 24.0);
        let at = arrows.map(|arrow| arrow.bounds.centre()).next().unwrap_or(end);
        let clicks = vec![Action::click(at); months.abs().min(CLICKS_A_TURN) as usize];
        offers.unaimed(Purpose::Adjust, format!("turn the calendar to {}", date.strftime("%B %Y")), clicks);
    } else if months == 0 && situation.steps_to(Purpose::Act).count() < 3 {
        // The neighbouring months' days come before the 1st and after the last.
        let mut matching = days.iter().filter(|day| day.2 == date.day());
        if let Some(&(element, bounds, _)) =
            if date.day() < 15 { matching.next() } else { matching.next_back() }
        {
            let candidate = offers.click_at(Purpose::Act, settled(element), bounds);
            (candidate.risk, candidate.expect) =
                (Risk::Edits, Expect::Reads { at: field.bounds, value: Text::plain(date.to_string()) });
        }
    }
    true
}

/// A title such as "March 2027" near the field.
fn month_shown<'a>(screen: &'a Screen, field: &Element) -> Option<(&'a Element, Date)> {
    let near = screen.elements.iter().filter(|element| element.bounds.gap(field.bounds) < 330.0);
    near.into_iter().find_map(|title| {
        let line = format!("{} {}", title.text, screen.right_of(title).map_or("", |next| &next.text));
        let words: Vec<&str> = line.split_whitespace().collect();
        let first = |pair: &[&str]| {
            Date::new(pair[1].parse().ok().filter(|year| *year > 999)?, calendar::month(pair[0])?, 1).ok()
        };
        Some((title, words.windows(2).take(title.words.len()).find_map(first)?))
    })
}
