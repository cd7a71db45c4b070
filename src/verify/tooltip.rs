//! What pointing at an icon has brought up.

use super::Aftermath;
use crate::domain::{Action, Candidate, Effect, Element, Kind, Purpose, Screen, Step};

const TOOLTIP: &str = "its tooltip says: ";

/// None unless the candidate pointed at an icon.
pub fn effect(candidate: &Candidate, seen: &Aftermath) -> Option<Effect> {
    let icon = icon_pointed_at(candidate, seen.before)?;
    Some(match seen.tooltip.or_else(|| tooltip(icon, seen)) {
        Some(words) => Effect::Seen(format!("{TOOLTIP}{words}")),
        None => Effect::Missing("no tooltip shows".into()),
    })
}

fn icon_pointed_at<'a>(candidate: &Candidate, screen: &'a Screen) -> Option<&'a Element> {
    let asks =
        candidate.purpose == Purpose::Unfold && matches!(candidate.actions[..], [Action::Hover { .. }]);
    candidate.target_on(screen).filter(|it| {
        asks && screen.menus().is_empty()
            && matches!(it.kind, Kind::Icon | Kind::Button)
            && it.text.chars().count() < 3
    })
}

/// The new words nearest to the icon. Those that a tooltip uncovers as it goes are further off, or not in line with it.
fn tooltip<'a>(icon: &Element, seen: &Aftermath<'a>) -> Option<&'a str> {
    let reach = icon.bounds.height();
    let hangs_from_it = |line: &&Element| {
        line.text.matches(char::is_alphabetic).count() > 2
            && line.bounds.grown(1.5 * reach, 2.0 * reach).contains(icon.bounds.centre())
    };
    let near = seen.fresh().into_iter().filter(hangs_from_it);
    near.min_by(|one, other| one.bounds.gap(icon.bounds).total_cmp(&other.bounds.gap(icon.bounds)))
        .map(|line| line.text.as_str())
}

pub fn seeks_a_tooltip(candidate: &Candidate, screen: &Screen) -> bool {
    icon_pointed_at(candidate, screen).is_some()
}

pub fn sought_a_tooltip(step: &Step) -> bool {
    step.action().is_some_and(|taken| seeks_a_tooltip(taken, &step.screen))
}

pub fn tooltip_of(step: &Step) -> Option<&str> {
    match &step.effect {
        Some(Effect::Seen(evidence)) => evidence.strip_prefix(TOOLTIP),
        _ => None,
    }
}
