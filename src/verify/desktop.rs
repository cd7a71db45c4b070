//! Effects and evidence on a desktop, where no request shows that something was stored. Windows and their titles tell instead.

use unicode_normalization::UnicodeNormalization;

use super::{Aftermath, message};
use crate::domain::words::{mentions, same_name, shape};
use crate::domain::{
    Action, Candidate, Effect, Element, Expect, Front, Key, Kind, Modifier, Plan, Purpose, Risk, Screen,
    Secrets, Step, Verb,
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
        Expect::Reads { at, value } => {
            let wanted = secrets.reveal(value).unwrap_or_default();
            let in_a_field = *at != before.bounds;
            match seen.selection {
                Some(selected) if selected == wanted => Some(Effect::Seen("it reads back as entered".into())),
                Some(selected) if !in_a_field && !value.has_secret() => {
                    Some(Effect::Missing(format!("it reads \"{selected}\"")))
                }
                _ if in_a_field => None,
                _ if times_shown(after, &wanted) > times_shown(before, &wanted) => {
                    Some(Effect::Seen("it shows as entered".into()))
                }
                _ => Some(Effect::Missing("it does not show as entered".into())),
            }
        }
        // An entry lights up at once, and its submenu opens later.
        Expect::Change
            if is.menus == was.menus
                && !is.menus.is_empty()
                && matches!(candidate.actions[..], [Action::Hover { .. }])
                && candidate.purpose == Purpose::Unfold =>
        {
            Some(Effect::Missing("no menu opened".into()))
        }
        Expect::Change => {
            let of_windows = (activity.opened.last().map(|title| format!("the window \"{title}\" opened")))
                .or_else(|| activity.closed.last().map(|title| format!("the window \"{title}\" closed")))
                .or_else(|| {
                    (was.id != is.id).then(|| format!("the window \"{}\" came to the front", is.title))
                });
            if saves(candidate, before) {
                let announced =
                    message::success(&after.new_since(before)).map(|it| format!("it says \"{}\"", it.text));
                let evidence =
                    of_windows.or_else(|| saved(was, is)).or(announced.filter(|_| !is.is_unsaved()));
                return Some(evidence.map_or_else(
                    || Effect::Missing("nothing shows that it was saved".into()),
                    Effect::Seen,
                ));
            }
            let of_menus = (was.menus != is.menus).then(|| {
                if is.menus.len() < was.menus.len() { "the menu closed" } else { "a menu opened" }.to_owned()
            });
            // A dialog's button may change only the window behind it.
            let title = Some(&is.title)
                .filter(|title| **title != was.title)
                .or(activity.retitled.last().filter(|_| is.is_dialog));
            let retitled = title.map(|title| format!("the title became \"{title}\""));
            match of_windows.or(retitled).or(of_menus) {
                None if only_selected(candidate, seen) => Some(Effect::Missing("nothing opened".into())),
                evidence => evidence.or_else(|| restyled(candidate, seen)).map(Effect::Seen),
            }
        }
        _ => None,
    }
}

/// A double click that was taken for single ones leaves its item and all around it where they were.
fn only_selected(candidate: &Candidate, seen: &Aftermath) -> bool {
    let is_new = |line: &&Element| {
        line.kind.is_text() && !seen.before.elements.iter().any(|old| old.bounds.gap(line.bounds) <= 0.0)
    };
    let has_gone = |line: &&Element| {
        line.kind.is_text() && !seen.after.elements.iter().any(|new| new.bounds.gap(line.bounds) <= 0.0)
    };
    let on_a_name = candidate
        .aim
        .as_ref()
        .and_then(|aim| seen.before.elements.get(aim.element?))
        .is_some_and(|it| it.kind.is_text());
    matches!(candidate.actions[..], [Action::Click { count: 2, .. }])
        && on_a_name
        && 4 * seen.after.new_since(seen.before).len() < seen.after.elements.len()
        && !seen.after.elements.iter().any(|line| is_new(&line))
        && !seen.before.elements.iter().any(|line| has_gone(&line))
}

/// A dialog that says little but that something went wrong.
fn complaint(screen: &Screen) -> Option<&Element> {
    let all: Vec<&Element> = screen.elements.iter().collect();
    let only_tells =
        screen.is_dialog() && all.len() < 12 && !all.iter().any(|element| element.kind.is_input());
    let asks = message::pending_question(&all).is_some();
    all.into_iter().find(|text| only_tells && !asks && text.kind.is_text() && message::refuses(&text.text))
}

fn saves(candidate: &Candidate, screen: &Screen) -> bool {
    let control = candidate.aim.as_ref().and_then(|aim| screen.elements.get(aim.element?));
    let by_key = |action: &Action| matches!(action, Action::Press { chord } if chord.key == Key::Character('s') && chord.holding == [Modifier::PRIMARY]);
    candidate.actions.iter().any(by_key)
        || control.is_some_and(|it| same_name(it.name(), "save") || it.shows_icon("save"))
        || candidate.aim.as_ref().is_some_and(|aim| same_name(&aim.description.replace('"', ""), "icon save"))
}

fn saved(was: &Front, is: &Front) -> Option<String> {
    (was.is_unsaved() && !is.is_unsaved()).then(|| "the mark of unsaved changes went".into())
}

/// A selected item or bold text has the same words as before. A button also lights up under the pointer, so it must be
/// something else that changed.
fn restyled(candidate: &Candidate, seen: &Aftermath) -> Option<String> {
    let aim = candidate.aim.as_ref().filter(|_| seen.after.new_since(seen.before).len() < 3)?;
    let is_pressed =
        aim.element.and_then(|id| seen.before.elements.get(id)).is_some_and(|it| !it.kind.is_text());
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

/// Whether the run gave a value to an input of the window in front, since it last opened.
pub fn edits_in_the_window(steps: &[Step], screen: &Screen) -> bool {
    let mut here = steps.iter().rev().take_while(|step| step.screen.window() == screen.window());
    here.any(|step| step.acted() && step.edited().is_some())
}

/// The button that would have taken what was typed last, in a dialog that was then merely closed.
fn never_handed_in<'a>(plan: &Plan, steps: &'a [Step]) -> Option<&'a Element> {
    let acted: Vec<&Step> = steps.iter().filter(|step| step.acted()).collect();
    acted.windows(2).find_map(|pair| {
        let field = pair[0].edited().filter(|it| it.kind == Kind::Field && pair[0].screen.is_dialog())?;
        let intent = &plan.intents[pair[1].action()?.intent];
        let closes =
            pair[1].aimed_at().map_or(intent.verb == Verb::Dismiss, |it| same_name(&it.text, "close"));
        let takes_it = |button: &&Element| {
            mentions(&button.text, "add|insert|update|create|apply|set")
                && button.bounds.gap(field.bounds) < 6.0 * field.bounds.height()
        };
        let button = pair[1].screen.of_kind(Kind::Button).find(takes_it);
        button.filter(|_| closes && !mentions(&intent.said, "cancel|discard|without"))
    })
}

/// A sign that the last steps have not had their outcome.
pub fn left_open(plan: &Plan, steps: &[Step], screen: &Screen) -> Option<String> {
    if let Some(button) = never_handed_in(plan, steps) {
        return Some(format!(
            "A dialog was closed with its {} not pressed, so what was typed may be lost. Add that step to the task",
            button.description()
        ));
    }
    let front = screen.front.as_ref()?;
    let changed = steps
        .iter()
        .filter(|step| step.acted() && step.action().is_some_and(|it| it.risk != Risk::None))
        .count();
    let is_new = steps.first().is_some_and(|first| first.screen.window() != front.id);
    let all: Vec<&Element> = screen.elements.iter().collect();
    let agrees = |button: &Element| mentions(&button.text, "ok|yes|save|open|apply|create|rename|replace");
    let only_opened_it = changed <= 1 && message::pending_question(&all).is_none();
    if front.is_dialog && is_new && !only_opened_it && screen.of_kind(Kind::Button).any(agrees) {
        return Some(format!(
            "The dialog \"{}\" still wants an answer. Add that step to the task",
            front.title
        ));
    }
    let was_to_save = plan.parts.iter().any(|part| mentions(&part.orders, "save|saved|ctrl s"))
        || steps.iter().any(|step| step.action().is_some_and(|taken| saves(taken, &step.screen)));
    (front.is_unsaved() && was_to_save)
        .then(|| format!("The title \"{}\" still has the mark of unsaved changes", front.title))
}
