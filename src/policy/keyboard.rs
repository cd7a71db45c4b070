//! Where a candidate's keys would land, as far as the steps so far tell.

use super::Attempt;
use super::deed::aimed_at;
use crate::domain::words::mentions;
use crate::domain::{Action, Element, Expect, Key, Kind, Risk, Step, on_this_page};

#[derive(Clone, Copy)]
enum Focus<'a> {
    Field(&'a Element),
    /// On what was last clicked, which the gate has seen, or on the page.
    Elsewhere,
    /// Where a desktop program has just shown what was typed, though sight saw no field.
    Typing,
    /// Tab may have taken it to any control.
    Unknown,
}

fn tabs(action: &Action) -> bool {
    match action {
        Action::Press { chord } => matches!(chord.key, Key::Tab | Key::Character('\t')),
        other => other.typed().is_some_and(|text| text.to_string().contains('\t')),
    }
}

fn focus<'a>(attempt: &Attempt<'a>) -> Focus<'a> {
    let has_just_typed =
        attempt.steps.last().filter(|step| step.took_effect()).and_then(Step::action).is_some_and(|last| {
            matches!(last.expect, Expect::Reads { .. })
                && last.actions.last().is_some_and(|it| it.typed().is_some())
        });
    let elsewhere = if has_just_typed && attempt.screen.is_desktop() && attempt.candidate.aim.is_none() {
        Focus::Typing
    } else {
        Focus::Elsewhere
    };
    let earlier = on_this_page(attempt.steps)
        .filter(|step| step.acted())
        .filter_map(|step| Some((step.action()?, step.aimed_at())));
    for (taken, target) in [(attempt.candidate, aimed_at(attempt))].into_iter().chain(earlier) {
        if taken.actions.iter().any(tabs) {
            return Focus::Unknown;
        } else if taken.aim.is_some() {
            return target.filter(|target| target.kind == Kind::Field).map_or(elsewhere, Focus::Field);
        }
    }
    elsewhere
}

/// The controls that Enter or Space may press: a form's first button, or any at all where the focus is not known.
pub fn reached_by_key<'a>(attempt: &Attempt<'a>) -> Vec<&'a Element> {
    let Attempt { candidate, screen, frame, .. } = *attempt;
    let sends = |key: Key, letters: &[char]| {
        candidate.actions.iter().any(|action| match action {
            Action::Press { chord } => {
                chord.key == key || letters.iter().any(|letter| chord.key == Key::Character(*letter))
            }
            Action::Type { text } => text.to_string().contains(letters),
            _ => false,
        })
    };
    let (enter, space) = (sends(Key::Enter, &['\n', '\r']), sends(Key::Space, &[' ']));
    let breaks_a_line =
        |field: &Element| field.bounds.height() > 50.0 * frame.scale && candidate.risk == Risk::Edits;
    let searches =
        |field: &Element| mentions(field.name(), "search|find|filter") || field.shows_icon("search");
    let is_pressed = |control: &&Element| matches!(control.kind, Kind::Button | Kind::Link | Kind::Icon);
    let mut controls = screen.elements.iter().filter(is_pressed);
    match focus(attempt) {
        _ if frame.native_list_open => Vec::new(),
        Focus::Field(field) if enter && !breaks_a_line(field) && !searches(field) => controls
            .find(|next| next.kind == Kind::Button && next.bounds.bottom > field.bounds.top)
            .into_iter()
            .collect(),
        Focus::Typing if enter => controls.filter(|it| it.kind == Kind::Button).collect(),
        Focus::Elsewhere if enter => controls.collect(),
        Focus::Unknown if enter || space => controls.collect(),
        _ => Vec::new(),
    }
}

pub fn is_in_a_field(attempt: &Attempt) -> bool {
    matches!(focus(attempt), Focus::Field(_))
}
