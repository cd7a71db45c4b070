//! Checks what an action did against what was expected of it.

use super::{desktop, input, message, tooltip};
use crate::domain::{Candidate, Effect, Element, Expect, Kind, Rect, Risk, Screen, Secrets, Step};
use crate::surface::{Activity, Dialog, DialogKind};

const THE_PAGE_SAYS: &str = "the page says";
const THE_WINDOW_SAYS: &str = "the window says";
const UNCHANGED: &str = "nothing changed";
const SCROLL_BAR: f32 = 15.0;

pub struct Aftermath<'a> {
    pub before: &'a Screen,
    pub after: &'a Screen,
    pub activity: &'a Activity,
    pub dialog: Option<&'a Dialog>,
    pub tooltip: Option<&'a str>,
    /// From a witness: the text that the actions selected, or the value of an input that is no longer seen.
    pub selection: Option<&'a str>,
    /// The address changed.
    pub moved_on: bool,
    /// The action sent a name and a password.
    pub logs_in: bool,
    /// Whether the pixels in a box changed.
    pub restyled: &'a dyn Fn(Rect) -> bool,
}

impl<'a> Aftermath<'a> {
    pub(super) fn fresh(&self) -> Vec<&'a Element> {
        self.after.new_since(self.before)
    }

    fn gone(&self) -> Vec<&'a Element> {
        self.before.new_since(self.after)
    }
}

pub fn effect(candidate: &Candidate, seen: &Aftermath, secrets: &Secrets) -> Effect {
    if let Some(words) = seen.activity.invalid_form.clone() {
        return Effect::Rejected(words);
    }
    if let Some(failure) = &seen.activity.failure {
        return Effect::Rejected(match explanation(seen) {
            Some(words) => format!("{failure}, and {THE_PAGE_SAYS} \"{words}\""),
            None => failure.clone(),
        });
    }
    if let Some(effect) =
        tooltip::effect(candidate, seen).or_else(|| desktop::effect(candidate, seen, secrets))
    {
        return effect;
    }
    match (seen.dialog, &candidate.expect) {
        (Some(Dialog { kind: DialogKind::Alert, message }), _) if message::refuses(message) => {
            Effect::Rejected(message.clone())
        }
        (Some(dialog), _) => Effect::Seen(format!("a dialog says \"{}\"", dialog.message)),
        // An input may save itself.
        (_, Expect::Nothing | Expect::Reads { .. } | Expect::Checked { .. } | Expect::Restyled { .. })
            if seen.activity.sent
                && candidate.risk == Risk::Edits
                && let Some(words) = message::plain_refusal(&seen.fresh()) =>
        {
            Effect::Rejected(words.text.clone())
        }
        (_, Expect::Nothing) => Effect::Seen("nothing was expected to show".into()),
        (_, Expect::Change) if only_other_rows_changed(candidate, seen) => {
            Effect::Missing("its row stayed as it was, and only others changed".into())
        }
        (_, Expect::Change) if candidate.risk == Risk::Commits || seen.activity.sent => commit(seen),
        (_, Expect::Change) => change(seen).map_or_else(|| Effect::Missing(UNCHANGED.into()), Effect::Seen),
        (_, Expect::Reads { at, value }) => input::typed(candidate, *at, value, seen, secrets),
        (_, Expect::Movement) if moved(seen) => Effect::Seen("it moved".into()),
        (_, Expect::Movement) => Effect::Missing("nothing moved".into()),
        (_, Expect::Restyled { at }) if (seen.restyled)(*at) => Effect::Seen(input::MARKED.into()),
        (_, Expect::Restyled { .. }) => Effect::Missing("it looks the same".into()),
        (_, Expect::Checked { at, wanted }) => input::toggled(*at, *wanted, seen),
    }
}

/// The page's own words for a request that failed. They need not sound like a refusal, if little else is new.
fn explanation<'a>(seen: &Aftermath<'a>) -> Option<&'a str> {
    let fresh = seen.fresh();
    let longest = || {
        let worded = message::sentences(&fresh).filter(|text| text.words.len() > 1);
        worded.max_by_key(|text| text.text.len()).filter(|_| fresh.len() < 12)
    };
    let on_the_page = || message::refusal(&fresh).or_else(longest).map(|text| text.text.as_str());
    seen.dialog.map(|dialog| dialog.message.as_str()).or_else(on_the_page)
}

pub fn changed_nothing(step: &Step) -> bool {
    matches!(&step.effect, Some(Effect::Missing(seen)) if seen == UNCHANGED)
}

pub fn was_announced(step: &Step) -> bool {
    step.effect.as_ref().is_some_and(announces)
}

pub fn announces(effect: &Effect) -> bool {
    let Effect::Seen(evidence) = effect else { return false };
    evidence.starts_with(THE_PAGE_SAYS) || evidence.starts_with(THE_WINDOW_SAYS)
}

/// Two texts that are not where they were. One alone may be a misreading, or a tooltip. On a stretch with no words,
/// only the scroll bar tells.
fn moved(seen: &Aftermath) -> bool {
    let whole = seen.after.bounds;
    if seen.after.elements.len() < 2 {
        return (seen.restyled)(Rect { left: whole.right - SCROLL_BAR, ..whole });
    }
    let stayed = |text: &Element| {
        seen.before
            .elements
            .iter()
            .any(|old| old.text == text.text && old.bounds.centre().distance(text.bounds.centre()) < 5.0)
    };
    // A wheel can change an input's value, which is no movement.
    let is_content =
        |it: &Element| !it.kind.is_input() || seen.before.elements.iter().any(|old| old.text == it.text);
    seen.after
        .elements
        .iter()
        .filter(|element| element.text.len() > 2 && is_content(element) && !stayed(element))
        .count()
        >= 2
}

/// A live list changes by itself, and one that shifted under the pointer may have taken the click for another row.
fn only_other_rows_changed(candidate: &Candidate, seen: &Aftermath) -> bool {
    let Aftermath { before, after, .. } = seen;
    let Some(control) = candidate.target_on(before) else {
        return false;
    };
    let texts = |screen: &Screen, row: usize| -> Vec<String> {
        let cells = screen.elements.iter().filter(|cell| cell.row == row);
        cells.map(|cell| cell.text.clone()).filter(|text| !text.is_empty()).collect()
    };
    let own = texts(before, control.row);
    let in_the_list = |element: &&Element| {
        let starts_a_cell = |cell: &Element| (cell.bounds.left - element.bounds.left).abs() < 4.0;
        let mut own_cells = before.elements.iter().filter(|cell| cell.row == control.row);
        let first = own_cells.clone().find(|cell| !cell.text.is_empty()).map(|cell| cell.bounds.left);
        let is_in_a_like_row = after.elements.iter().any(|cell| {
            cell.row == element.row && first.is_some_and(|left| (cell.bounds.left - left).abs() < 4.0)
        });
        let fills_a_row = texts(after, element.row).len() >= own.len();
        // Sight may miss a part of another row. A dialog's button is no such part.
        let is_familiar = element.kind.is_text() || element.name() == control.name();
        !element.kind.is_input()
            && (fills_a_row && (element.column.is_some() || own_cells.any(starts_a_cell))
                || is_in_a_like_row && is_familiar && texts(after, element.row).len() > 1)
    };
    let mut fresh = seen.fresh();
    fresh.retain(|element| element.kind != Kind::Icon);
    !(seen.activity.navigated || seen.moved_on || fresh.is_empty())
        && own.len() > 1
        && before.elements.iter().any(|twin| twin.row != control.row && twin.name() == control.name())
        && after.elements.iter().any(|cell| cell.text == own[0] && texts(after, cell.row) == own)
        && fresh.iter().all(in_the_list)
}

fn change(seen: &Aftermath) -> Option<String> {
    let Aftermath { before, after, activity, .. } = seen;
    if activity.navigated || activity.switched_tab || seen.moved_on {
        return Some("the page changed".into());
    }
    // Hovering restyles a control, which can change how it is seen. Words and states are the firmer signs.
    let telling = |element: &&Element| {
        element.confidence > 0.6 && (element.text.contains(char::is_alphanumeric) || element.kind.is_input())
    };
    if let Some(element) = seen.fresh().into_iter().find(telling) {
        return Some(format!("{} appeared", element.description()));
    }
    if let Some(element) = seen.gone().into_iter().find(telling) {
        return Some(format!("{} went", element.description()));
    }
    let unchanged = |element: &Element| {
        let same = |old: &Element| old.text == element.text && old.state.checked == element.state.checked;
        before.elements.iter().any(|old| same(old) && old.bounds.overlap(element.bounds) > 0.3)
    };
    let altered = after.elements.iter().filter(telling).find(|element| !unchanged(element));
    altered.map(|element| format!("{} changed", element.description()))
}

fn commit(seen: &Aftermath) -> Effect {
    let fresh = seen.fresh();
    let inputs = |screen: &Screen| screen.elements.iter().filter(|element| element.kind.is_input()).count();
    let gone = seen.gone().into_iter().filter(|element| element.kind.is_input()).count();
    let form_stays = 2 * gone < inputs(seen.before);
    let success = message::success(&fresh);
    // A page of other content may hold any words, so only one that stays, or says little else, can refuse.
    let only_went_there = seen.activity.navigated && !seen.activity.sent;
    let can_refuse = form_stays && !only_went_there || fresh.len() < 12;
    if let Some(refusal) =
        message::refusal(&fresh).filter(|_| can_refuse && message::pending_question(&fresh).is_none())
        && (success.is_none() || message::refuses(&refusal.text))
    {
        return Effect::Rejected(refusal.text.clone());
    }
    let came_back =
        seen.activity.navigated && has_the_same_fields(seen) && seen.before.of_kind(Kind::Field).count() > 1;
    if seen.logs_in && came_back && success.is_none() {
        return Effect::Rejected("it asks to log in again".into());
    }
    let it_says = if seen.after.is_desktop() { THE_WINDOW_SAYS } else { THE_PAGE_SAYS };
    match (success, change(seen)) {
        _ if seen.activity.pending => Effect::Missing("the application had not answered".into()),
        (Some(message), _) => Effect::Seen(format!("{it_says} \"{}\"", message.text)),
        (None, Some(change)) => Effect::Seen(change),
        (None, None) => Effect::Missing(UNCHANGED.into()),
    }
}

/// Whatever they hold.
fn has_the_same_fields(seen: &Aftermath) -> bool {
    let stays = |old: &Element| {
        seen.after
            .of_kind(Kind::Field)
            .any(|new| new.label == old.label && new.bounds.overlap(old.bounds) > 0.5)
    };
    seen.before.of_kind(Kind::Field).all(stays)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::{Front, Word};

    #[test]
    fn a_message_is_a_page_s_or_a_window_s_and_announces_either_way() {
        let (text, bounds) = ("The order was saved.", Rect::new(10.0, 10.0, 200.0, 26.0));
        let words = text.split(' ').map(|word| Word { text: word.into(), bounds }).collect();
        let message = Element { kind: Kind::Text, text: text.into(), words, bounds, ..Element::default() };
        for (front, source) in [(None, "page"), (Some(Front::default()), "window")] {
            let before = Screen { front, ..Screen::default() };
            let effect = commit(&Aftermath {
                after: &Screen { elements: vec![message.clone()], ..before.clone() },
                before: &before,
                activity: &Activity::default(),
                dialog: None,
                tooltip: None,
                selection: None,
                moved_on: false,
                logs_in: false,
                restyled: &|_| false,
            });
            assert_eq!(effect, Effect::Seen(format!("the {source} says \"{text}\"")));
            assert!(announces(&effect));
        }
    }
}
