//! Whether the run is inside a record, as the steps so far and the screen tell it.

use super::Situation;
use crate::domain::words::same_name;
use crate::domain::{Action, Element, Kind, Plan, Purpose, Screen, Step, Verb, record};

pub fn is_open(situation: &Situation, name: &str) -> bool {
    let (screen, plan) = (situation.screen, situation.plan);
    // A search may go straight to the one record that it finds.
    if situation.came_by_a_search()
        && !screen.is_desktop()
        && is_titled(screen, name)
        && !screen.shows("results")
    {
        return true;
    }
    let last_move = situation.steps.iter().rfind(|step| opens(plan, step, name) || leaves(plan, step));
    last_move.is_some_and(|step| opens(plan, step, name) && !has_left_since(situation, step, name))
}

/// Whether a heading is the name, and is not one in a list of such headings.
fn is_titled(screen: &Screen, name: &str) -> bool {
    let headings = || screen.elements.iter().filter(|it| it.state.heading && it.kind.is_text());
    headings().any(|title| {
        let is_its_like = |other: &&Element| {
            other.id != title.id
                && (other.bounds.left - title.bounds.left).abs() < 3.0
                && (other.bounds.height() - title.bounds.height()).abs() < 1.0
        };
        same_name(&title.text, name) && headings().filter(is_its_like).count() < 2 && title.kind == Kind::Text
    })
}

fn opens(plan: &Plan, step: &Step, name: &str) -> bool {
    let (Some(taken), Some(element)) = (step.action(), step.aimed_at()) else { return false };
    // On a desktop, one click only selects.
    let only_selects =
        step.screen.is_desktop() && !matches!(taken.actions[..], [Action::Click { count: 2, .. }]);
    if only_selects || !step.took_effect() || !step.acted() {
        return false;
    }
    let by_row = taken.purpose == Purpose::OpenRecord
        || plan.intents[taken.intent].verb == Verb::Open && taken.completes;
    let spells = |other: &Element| other.span_of(name).is_some() || same_name(&other.text, name);
    let is_a_piece = || record::mentions(&step.screen, name).iter().any(|piece| piece.id == element.id);
    element.kind.is_text() && (spells(element) || is_a_piece())
        || by_row && step.screen.elements.iter().filter(|other| other.row == element.row).any(spells)
}

fn leaves(plan: &Plan, step: &Step) -> bool {
    step.action().filter(|_| step.acted()).is_some_and(|taken| {
        let verb = &plan.intents[taken.intent].verb;
        matches!(taken.purpose, Purpose::Visit | Purpose::Search | Purpose::OpenRecord)
            || matches!(verb, Verb::Search | Verb::Open | Verb::Visit { .. } | Verb::Back)
    })
}

/// Whether the steps after the `opening` have led back to a list, or astray.
fn has_left_since(situation: &Situation, opening: &Step, name: &str) -> bool {
    let screen = situation.screen;
    let mut named = record::mentions(screen, name);
    // A notice that it was saved says nothing of where the run is.
    named.retain(|it| it.column.is_some() || it.words.len() < name.split(' ').count() + 4);
    let in_a_list =
        !named.is_empty() && named.iter().all(|it| it.column.is_some() && record::is_listed(screen, it));
    let since = &situation.steps[opening.number..];
    let has_strayed = since.iter().any(|later| later.navigated && later.purpose() == Some(Purpose::Wander));
    in_a_list && since.iter().any(|later| later.navigated) || has_strayed && !screen.shows(name)
}
