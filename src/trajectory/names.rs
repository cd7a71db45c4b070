//! The format's words for the domain's variants, for both ways.

use crate::domain::{Author, Purpose, Risk, Source};

pub const AUTHORS: [(&str, Author); 3] =
    [("task", Author::Task), ("model", Author::Model), ("memory", Author::Memory)];
pub const RISKS: [(&str, Risk); 3] =
    [("none", Risk::None), ("edits", Risk::Edits), ("commits", Risk::Commits)];
pub const SOURCES: [(&str, Source); 5] = [
    ("recall", Source::Recall),
    ("follow", Source::Follow),
    ("point", Source::Point),
    ("reason", Source::Reason),
    ("person", Source::Person),
];
const PURPOSES: [(&str, Purpose); 13] = [
    ("act", Purpose::Act),
    ("open_input", Purpose::OpenInput),
    ("adjust", Purpose::Adjust),
    ("visit", Purpose::Visit),
    ("open_record", Purpose::OpenRecord),
    ("search", Purpose::Search),
    ("unfold", Purpose::Unfold),
    ("scroll", Purpose::Scroll { pane: 0, down: true }),
    ("next_page", Purpose::NextPage),
    ("wander", Purpose::Wander),
    ("dismiss", Purpose::Dismiss),
    ("retreat", Purpose::Retreat),
    ("wait", Purpose::Wait),
];

pub fn name_in<T: PartialEq>(names: &[(&str, T)], value: T) -> String {
    names.iter().find(|(_, known)| *known == value).map_or("", |(name, _)| name).to_owned()
}

pub fn named<T: Copy>(names: &[(&str, T)], name: &str) -> Option<T> {
    names.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
}

pub fn name_of(purpose: Purpose) -> String {
    match purpose {
        Purpose::Scroll { pane, down } if pane > 0 || !down => {
            format!("scroll_{pane}_{}", if down { "down" } else { "up" })
        }
        plain => name_in(&PURPOSES, plain),
    }
}

pub fn purpose_named(name: &str) -> Option<Purpose> {
    let scroll = name.strip_prefix("scroll_").and_then(|rest| rest.split_once('_'));
    named(&PURPOSES, name)
        .or_else(|| Some(Purpose::Scroll { pane: scroll?.0.parse().ok()?, down: scroll?.1 == "down" }))
}
