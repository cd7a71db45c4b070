//! What a desktop's windows show to be unfinished: an unanswered dialog, or the mark of unsaved changes.

use super::desktop::{is_a_message_box, saves};
use super::message;
use crate::domain::words::{mentions, same_name};
use crate::domain::{Element, Kind, Plan, Risk, Screen, Step, Verb, lexicon};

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
        let intent = plan.intent_behind(pair[1])?;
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

/// All the words of a dialog in front that only tells or asks something.
fn message_of(screen: &Screen) -> Option<String> {
    let lines = screen.elements.iter().filter(|it| it.kind.is_text() && it.text.chars().count() > 1);
    let words = lines.map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ");
    (is_a_message_box(screen) && !words.is_empty()).then_some(words)
}

/// A message box that stands in front is the likeliest cause of a failure, so its words are added to the reason.
pub fn with_the_message(reason: String, screen: &Screen) -> String {
    match screen.front.as_ref().zip(message_of(screen)) {
        Some((front, words)) => format!("{reason}. The dialog \"{}\" says \"{words}\"", front.title),
        None => reason,
    }
}

/// About may well open a message box. After Save or Delete, one that tells of no success may be a refusal in unknown words.
fn answers_a_deed(steps: &[Step], screen: &Screen, all: &[&Element]) -> bool {
    let is_a_deed = |name: &str| super::stores(name) || lexicon::names_a_change(name);
    let was_asked = steps.iter().filter(|step| step.acted()).any(|step| {
        step.aimed_at().is_some_and(|it| is_a_deed(it.name()))
            || step.action().is_some_and(|taken| saves(taken, &step.screen))
    });
    was_asked && message_of(screen).is_some() && message::success(all).is_none()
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
    let only_opened_it =
        changed <= 1 && message::pending_question(&all).is_none() && !answers_a_deed(steps, screen, &all);
    if front.is_dialog && is_new && !only_opened_it && screen.of_kind(Kind::Button).any(agrees) {
        let says = message_of(screen).map(|words| format!(" says \"{words}\" and")).unwrap_or_default();
        return Some(format!(
            "The dialog \"{}\"{says} still wants an answer. Add that step to the task",
            front.title
        ));
    }
    let was_to_save = plan.parts.iter().any(|part| mentions(&part.orders, "save|saved|ctrl s"))
        || steps.iter().any(|step| step.action().is_some_and(|taken| saves(taken, &step.screen)));
    (front.is_unsaved() && was_to_save)
        .then(|| format!("The title \"{}\" still has the mark of unsaved changes", front.title))
}
