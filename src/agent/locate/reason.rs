//! Whether the grounder's choice has a reason.

use super::{Seeker, is_general};
use crate::domain::words::mentions;
use crate::domain::{Element, Kind, Result, Screen, Target};
use crate::ground::{Phrase, Query, Want, colour_named, kinds_named};

/// The cosine from which MiniLM's words mean the same.
const CLOSE: f32 = 0.5;

impl Seeker<'_> {
    /// The grounder ranks whatever there is. Its choice counts if its name is like the one sought, or if the words single it out.
    pub(super) fn has_a_reason(&self, query: &Query, element: &Element, screen: &Screen) -> Result<bool> {
        let Target { name, noun, record, ordinal, side, place, .. } = &query.target;
        if !self.may_mean(screen, element) || noun.as_deref().is_some_and(|noun| belies(noun, element)) {
            return Ok(false);
        }
        let Some(name) = name else {
            let noun = noun.as_deref().unwrap_or_default();
            let is_placed =
                ordinal.is_some() || side.is_some() || record.is_some() || colour_named(noun).is_some();
            let is_near = place.as_deref().is_some_and(|place| screen.shows(place));
            return Ok(
                kinds_named(noun).is_some() && (is_placed || is_near || query.admitted(screen).len() == 1)
            );
        };
        // What was typed into a field is not its name.
        let caption = Some(&element.text)
            .filter(|_| element.kind != Kind::Field || element.state.hint || query.want == Want::Enter);
        let beside = screen.left_of(element).filter(|_| element.kind.is_input()).map(|text| &text.text);
        let names =
            [caption, beside, element.label.as_ref(), element.column.as_ref().filter(|_| record.is_some())];
        let names: Vec<&str> = names
            .into_iter()
            .flatten()
            .chain(&element.icon)
            .map(String::as_str)
            .filter(|it| !it.is_empty())
            .collect();
        let (sought, is_literal) =
            (Phrase::new(name), query.target.quoted || Some(name) == self.value().as_ref());
        let is_alike = |own: &&str| {
            let like = sought.compare(own);
            match is_literal {
                true => like.recall > 0.65 || like.spelling > 0.7,
                false => {
                    like.recall > 0.9 && like.precision > 0.2
                        || like.recall + like.precision > 1.2 && !is_general(own)
                }
            }
        };
        let short = Vec::from_iter(
            names.iter().copied().filter(|own| own.split(' ').count() < 5 && own.len() > 2 && !is_literal),
        );
        Ok(names.iter().any(is_alike)
            || self.finder.closeness(name, &short)?.iter().any(|cosine| *cosine > CLOSE))
    }
}

/// No icon is a sentence, and no bar is square.
fn belies(noun: &str, element: &Element) -> bool {
    let is_long = element.bounds.width() > 2.0 * element.bounds.height();
    mentions(noun, "icon") && element.words.len() > 3
        || mentions(noun, "bar") && element.kind.is_input() && !is_long
}
