//! Values that go with what a field holds, and do not replace it.

use regex::{NoExpand, Regex};

use super::compare::has_any_of;
use super::field;
use super::offer::Offers;
use crate::domain::words::{fold, mentions, number, same_name};
use crate::domain::{Element, Purpose, Step, Text};
use crate::verify::Found;

/// These hold lists.
const LISTS: &str = "tag|tags|labels|keywords|categories|recipients|to|cc|bcc";

/// Whether the intent is such a change. It is tried once, since a second try could not tell the old text from the new.
pub fn keeps_the_rest(offers: &mut Offers, found: Found, value: &Text) -> bool {
    let (situation, intent) = (offers.situation, offers.situation.intent());
    let is_the_field = |it: &&Element| it.bounds.overlap(found.element.bounds) > 0.5;
    let first_try = situation.steps_to(Purpose::Act).filter_map(Step::edited).find(is_the_field);
    let old = first_try.unwrap_or(found.element);
    let Some(name) = intent.target.name.as_deref().filter(|_| situation.is_in_words()) else { return false };
    if old.value().is_empty() || number(old.value()).is_some() || value.has_secret() {
        return false;
    }
    let orders = fold(&intent.said.replace(&value.to_string(), " "));
    let adds = mentions(&orders, "add")
        && ["to", "to the", "to its", "to their"]
            .iter()
            .any(|link| orders.contains(&fold(&format!("{link} {name}"))));
    let swaps_some_words = mentions(&orders, "change|replace|correct")
        && old.label.as_deref().is_some_and(|label| !has_any_of(label, name))
        && old.span_of(name).is_some()
        && !same_name(old.value(), name);
    if first_try.is_none() && adds {
        field::append(offers, found, &Text::plain(format!("{}{value}", gap_after(old))));
    } else if first_try.is_none()
        && swaps_some_words
        && let Some(whole) = with_the_words_swapped(old, name, value)
    {
        field::type_over(offers, found, Text::plain(whole));
    }
    adds || swaps_some_words
}

fn gap_after(field: &Element) -> &'static str {
    match () {
        _ if field.value().ends_with(['\n', ' ']) => "",
        _ if field.is_a_text_area() => "\n",
        _ if mentions(field.name(), LISTS) => ", ",
        _ => " ",
    }
}

/// Only a witness knows all that the field holds. Words that stand in it twice leave the place in doubt.
fn with_the_words_swapped(field: &Element, words: &str, value: &Text) -> Option<String> {
    let pattern = Regex::new(&format!(r"(?i)\b{}\b", regex::escape(words))).ok()?;
    (field.state.exact && pattern.find_iter(field.value()).count() == 1)
        .then(|| pattern.replace(field.value(), NoExpand(&value.to_string())).into_owned())
}
