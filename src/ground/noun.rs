//! The everyday words for sorts of control, for colours, and for sorts of value.

use crate::domain::words::{mentions, number};
use crate::domain::{Colour, Element, Kind, calendar};

/// The kinds that a noun covers.
#[derive(Debug, Clone, Copy)]
pub struct Sort {
    kinds: &'static [Kind],
    /// Whether it holds several lines, where the noun says.
    tall: Option<bool>,
}

impl Sort {
    pub fn admits(self, element: &Element) -> bool {
        let line = element.words.first().map_or(14.0, |word| word.bounds.height());
        let tall = element.bounds.height() > 2.2 * line && element.bounds.height() > 30.0;
        self.covers(element.kind)
            && self.tall.is_none_or(|wanted| {
                wanted == tall || !wanted && element.bounds.height() < 50.0 && element.words.len() < 3
            })
    }

    pub fn covers(self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }
}

/// The more exact nouns come first, so that a radio button is no button.
const SORTS: [(&str, &[Kind], Option<bool>); 13] = [
    ("radio|radios", &[Kind::Radio], None),
    ("checkbox|checkboxes|check box|check boxes|tick box|tickbox|switch|toggle", &[Kind::Checkbox], None),
    ("textarea|textareas|text area|text areas|editor", &[Kind::Field], Some(true)),
    ("textbox|textboxes|text box|text boxes|text field|text fields|text input", &[Kind::Field], Some(false)),
    ("dropdown|drop down|select|combo|combobox|picker|list|listbox", &[Kind::Select, Kind::List], None),
    ("slider|sliders", &[Kind::Slider], None),
    ("field|fields|input|inputs|bar|spinner", &[Kind::Field, Kind::Select], None),
    ("box|boxes", &[Kind::Field, Kind::Checkbox, Kind::List, Kind::Select], None),
    ("icon|icons|arrow|symbol", &[Kind::Icon, Kind::Button], None),
    ("button|buttons", &[Kind::Button], None),
    ("tab|tabs", &[Kind::Tab], None),
    ("link|links|result|results", &[Kind::Link], None),
    ("section|sections|panel|header", &[Kind::Button, Kind::Tab], None),
];

pub fn kinds_named(noun: &str) -> Option<Sort> {
    SORTS.into_iter().find(|(words, ..)| mentions(noun, words)).map(|(_, kinds, tall)| Sort { kinds, tall })
}

pub fn colour_named(words: &str) -> Option<Colour> {
    let colours = [
        ("red", Colour::Red),
        ("orange", Colour::Orange),
        ("yellow", Colour::Yellow),
        ("green", Colour::Green),
        ("blue", Colour::Blue),
        ("purple", Colour::Purple),
    ];
    colours.into_iter().find(|(name, _)| mentions(words, name)).map(|(_, colour)| colour)
}

/// A word for the sort of thing that a value is.
pub fn sort_of(value: &str) -> &'static str {
    match value {
        _ if calendar::date(value, Some(calendar::Order::DayFirst)).is_some() => "date",
        _ if calendar::time(value).is_some() => "time",
        _ if number(value).is_some() => "number",
        _ if value.contains('@') && value.contains('.') => "email",
        _ if value.contains("://") || value.starts_with("www.") => "website",
        _ if value.matches(|mark: char| mark.is_ascii_digit()).count() > 6 => "phone number",
        _ if value.split(' ').count() > 3 => "description",
        _ => "name",
    }
}
