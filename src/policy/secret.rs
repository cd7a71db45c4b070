//! A model may type a secret only where it belongs, so that a page cannot talk it into giving one away.

use super::Attempt;
use super::deed::aimed_at;
use crate::domain::words::stems;
use crate::domain::{Action, Author, Element, Kind, Piece, Ruling, Verdict};

pub fn rule(attempt: &Attempt) -> Ruling {
    let summary = &attempt.candidate.summary;
    if !attempt.candidate.types_a_secret() {
        Ruling::new(Verdict::Ask, format!("`{summary}` would paste whatever the clipboard holds"))
    } else if attempt.intent().author == Author::Task || stays_where_it_belongs(attempt) {
        Ruling::new(Verdict::Allow, "The secret goes into the field that it is meant for")
    } else {
        Ruling::new(
            Verdict::Ask,
            format!("`{summary}` puts a secret into a field that does not bear its name"),
        )
    }
}

fn stays_where_it_belongs(attempt: &Attempt) -> bool {
    let field = aimed_at(attempt).filter(|field| field.kind == Kind::Field);
    let is_masked = |field: &Element| {
        attempt.frame.password_boxes.iter().any(|masked| masked.overlap(field.bounds) > 0.3)
    };
    let mut pieces = attempt.candidate.actions.iter().flat_map(Action::typed).flat_map(|text| &text.0);
    pieces.all(|piece| match piece {
        Piece::Plain(plain) => !plain.contains('\t'),
        Piece::Secret(name) => field.is_some_and(|field| is_masked(field) || bears_the_name(field, name)),
    })
}

fn bears_the_name(field: &Element, secret: &str) -> bool {
    let label = stems(field.name());
    stems(secret.trim_end_matches(char::is_numeric)).iter().any(|stem| label.contains(stem))
}
