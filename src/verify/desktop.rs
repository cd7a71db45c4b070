//! Effects on a desktop, where no request shows that something was stored. Windows and their titles tell instead.

use unicode_normalization::UnicodeNormalization;

use super::input::{READS_BACK, SHOWS};
use super::{Aftermath, message};
use crate::domain::words::{mentions, same_name, shape};
use crate::domain::{
    Action, Candidate, Effect, Element, Expect, Front, Key, Modifier, Purpose, Rect, Screen, Secrets, Text,
};

/// None where the rules for pages serve.
pub fn effect(candidate: &Candidate, seen: &Aftermath, secrets: &Secrets) -> Option<Effect> {
    let Aftermath { before, after, activity, .. } = seen;
    let (was, is) = before.front.as_ref().zip(after.front.as_ref())?;
    if let Some(complaint) = complaint(after).filter(|_| activity.opened.contains(&is.title)) {
        return Some(Effect::Rejected(complaint.text.clone()));
    }
    if is.is_dialog
        && activity.opened.contains(&is.title)
        && is.title.split(' ').count() < 3
        && mentions(&is.title, "error|failed|cancelled|canceled")
    {
        return Some(Effect::Rejected(is.title.clone()));
    }
    match &candidate.expect {
        Expect::Reads { at, value } => read_back(*at, value, seen, secrets),
        // An entry lights up at once, and its submenu opens later.
        Expect::Change
            if is.menus == was.menus
                && !is.menus.is_empty()
                && matches!(candidate.actions[..], [Action::Hover { .. }])
                && candidate.purpose == Purpose::Unfold =>
        {
            Some(Effect::Missing("no menu opened".into()))
        }
        Expect::Change if saves(candidate, before) => Some(saving(was, is, seen)),
        Expect::Change => change(candidate, was, is, seen),
        _ => None,
    }
}

fn read_back(at: Rect, value: &Text, seen: &Aftermath, secrets: &Secrets) -> Option<Effect> {
    let wanted = secrets.reveal(value).unwrap_or_default();
    let in_a_field = at != seen.before.bounds;
    Some(match seen.selection {
        Some(selected) if selected == wanted => Effect::Seen(READS_BACK.into()),
        _ if in_a_field => return None,
        Some(selected) if !value.has_secret() => Effect::Missing(format!("it reads \"{selected}\"")),
        _ if times_shown(seen.after, &wanted) > times_shown(seen.before, &wanted) => {
            Effect::Seen(SHOWS.into())
        }
        _ => Effect::Missing("it does not show as entered".into()),
    })
}

fn saving(was: &Front, is: &Front, seen: &Aftermath) -> Effect {
    let unmarked = (was.is_unsaved() && !is.is_unsaved()).then(|| "the mark of unsaved changes went".into());
    let announced = message::success(&seen.fresh()).map(|it| format!("it says \"{}\"", it.text));
    let evidence = change_of_windows(was, is, seen).or(unmarked).or(announced.filter(|_| !is.is_unsaved()));
    evidence.map_or_else(|| Effect::Missing("nothing shows that it was saved".into()), Effect::Seen)
}

fn change(candidate: &Candidate, was: &Front, is: &Front, seen: &Aftermath) -> Option<Effect> {
    let of_menus = (was.menus != is.menus).then(|| {
        if is.menus.len() < was.menus.len() { "the menu closed" } else { "a menu opened" }.to_owned()
    });
    // A dialog's button may change only the window behind it.
    let title = Some(&is.title).filter(|title| **title != was.title).or(seen
        .activity
        .retitled
        .last()
        .filter(|_| is.is_dialog));
    let retitled = title.map(|title| format!("the title became \"{title}\""));
    match change_of_windows(was, is, seen).or(retitled).or(of_menus) {
        None if only_selected(candidate, seen) => Some(Effect::Missing("nothing opened".into())),
        evidence => evidence.or_else(|| restyled(candidate, seen)).map(Effect::Seen),
    }
}

fn change_of_windows(was: &Front, is: &Front, seen: &Aftermath) -> Option<String> {
    (seen.activity.opened.last().map(|title| format!("the window \"{title}\" opened")))
        .or_else(|| seen.activity.closed.last().map(|title| format!("the window \"{title}\" closed")))
        .or_else(|| (was.id != is.id).then(|| format!("the window \"{}\" came to the front", is.title)))
}

/// A double click that was taken for single ones leaves its item and all around it where they were.
fn only_selected(candidate: &Candidate, seen: &Aftermath) -> bool {
    let has_lines_missing_from = |one: &Screen, other: &Screen| {
        let mut lines = one.elements.iter().filter(|line| line.kind.is_text());
        lines.any(|line| !other.elements.iter().any(|there| there.bounds.gap(line.bounds) <= 0.0))
    };
    matches!(candidate.actions[..], [Action::Click { count: 2, .. }])
        && candidate.target_on(seen.before).is_some_and(|it| it.kind.is_text())
        && 4 * seen.fresh().len() < seen.after.elements.len()
        && !has_lines_missing_from(seen.after, seen.before)
        && !has_lines_missing_from(seen.before, seen.after)
}

pub fn is_a_message_box(screen: &Screen) -> bool {
    screen.is_dialog() && screen.elements.len() < 12 && !screen.elements.iter().any(|it| it.kind.is_input())
}

/// A dialog that says little but that something went wrong.
fn complaint(screen: &Screen) -> Option<&Element> {
    let all: Vec<&Element> = screen.elements.iter().collect();
    let only_tells = is_a_message_box(screen);
    let asks = message::pending_question(&all).is_some();
    all.into_iter().find(|text| only_tells && !asks && text.kind.is_text() && message::refuses(&text.text))
}

pub fn saves(candidate: &Candidate, screen: &Screen) -> bool {
    let control = candidate.target_on(screen);
    let by_key = |action: &Action| matches!(action, Action::Press { chord } if chord.key == Key::Character('s') && chord.holding == [Modifier::PRIMARY]);
    candidate.actions.iter().any(by_key)
        || control.is_some_and(|it| same_name(it.name(), "save") || it.shows_icon("save"))
        || candidate.aim.as_ref().is_some_and(|aim| same_name(&aim.description.replace('"', ""), "icon save"))
}

/// A selected item or bold text has the same words as before. A button also lights up under the pointer, so it must be
/// something else that changed.
fn restyled(candidate: &Candidate, seen: &Aftermath) -> Option<String> {
    let aim = candidate.aim.as_ref().filter(|_| seen.fresh().len() < 3)?;
    let is_pressed = candidate.target_on(seen.before).is_some_and(|it| !it.kind.is_text());
    let tells = |element: &&Element| {
        if is_pressed { element.bounds.gap(aim.bounds) > 60.0 } else { Some(element.id) == aim.element }
    };
    let changed = seen
        .before
        .elements
        .iter()
        .filter(tells)
        .find(|it| it.kind.is_text() && (seen.restyled)(it.bounds))?;
    Some(format!("{} looks different", changed.description()))
}

/// Accents are hard to read at a small size, and a line may have wrapped.
fn times_shown(screen: &Screen, text: &str) -> usize {
    let plain = |text: &str| shape(text).nfd().filter(|mark| mark.is_alphanumeric()).collect::<String>();
    let all: String = screen.elements.iter().map(|element| plain(&element.text)).collect();
    Some(plain(text)).filter(|text| !text.is_empty()).map_or(0, |text| all.matches(&text).count())
}
