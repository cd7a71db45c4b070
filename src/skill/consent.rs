//! A banner that asks about cookies is answered by the choice that commits to least, before it can take a click.

use super::offer::{Offers, settled};
use crate::domain::words::{mentions, same_name};
use crate::domain::{Element, Expect, Kind, Purpose, Risk, Verb};

const ABOUT: &str = "cookie|cookies|consent|tracking|trackers";
const REFUSING: &str = "necessary|essential|required only|reject|decline|refuse|deny|no thanks|ablehnen|notwendige|refuser|\
    rechazar|rifiuta|weigeren";
const MOST_TRIES: usize = 2;

/// True if it has offered an answer. A banner that can only be accepted is left to the task.
pub fn refuse(offers: &mut Offers) -> bool {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let asks = |text: &&Element| text.words.len() > 5 && mentions(&text.text, ABOUT);
    let Some(question) = screen.elements.iter().find(asks).filter(|_| !screen.is_desktop()) else {
        return false;
    };
    let is_near = |it: &&Element| {
        matches!(it.kind, Kind::Button | Kind::Link)
            && it.words.len() < 6
            && it.bounds.gap(question.bounds) < 200.0
    };
    let answers: Vec<&Element> = screen.elements.iter().filter(is_near).collect();
    let is_the_task_s_to_answer = situation.plan.intents[situation.id..].iter().any(|intent| {
        let names_one = intent
            .target
            .name
            .as_deref()
            .is_some_and(|name| answers.iter().any(|it| same_name(&it.text, name)));
        names_one
            || intent.verb != Verb::Dismiss
                && mentions(&intent.said, ABOUT)
                && !mentions(&intent.said, REFUSING)
    });
    let tries = situation
        .steps
        .iter()
        .filter(|step| step.aimed_at().is_some_and(|it| mentions(&it.text, REFUSING)))
        .count();
    // A record's own Reject may stand near words about consent, but then with no offer to accept cookies.
    let offers_all = answers
        .iter()
        .any(|it| mentions(&it.text, "all|cookies|alle|tout|todo|todas|tutti|alles|agree|allow"))
        || mentions(&question.text, "cookie|cookies");
    let refusal = answers.iter().find(|it| mentions(&it.text, REFUSING));
    let Some(refusal) = refusal.filter(|_| offers_all && !is_the_task_s_to_answer && tries < MOST_TRIES)
    else {
        return false;
    };
    let is_ordered = situation.intent().verb == Verb::Dismiss;
    let click = offers.click(if is_ordered { Purpose::Act } else { Purpose::Dismiss }, settled(refusal));
    (click.risk, click.expect) = (Risk::None, Expect::Change);
    true
}

/// Whether the intent asks for the refusal that has been made already.
pub fn is_done(offers: &Offers) -> bool {
    let (intent, steps) = (offers.situation.intent(), offers.situation.steps);
    let refused = steps.iter().any(|step| {
        step.purpose() == Some(Purpose::Dismiss)
            && step.took_effect()
            && step.aimed_at().is_some_and(|it| mentions(&it.text, REFUSING))
    });
    refused
        && mentions(&intent.said, ABOUT)
        && (intent.verb == Verb::Dismiss || mentions(&intent.said, REFUSING))
}
