//! Questions, dialogs and banners.

use super::compare::sole;
use super::offer::{Offers, best, settled, trusted};
use super::{Situation, click, explore, upload};
use crate::domain::words::{mentions, same_name};
use crate::domain::{Action, Element, Expect, Key, Kind, Purpose, Result, Risk, Target, Verb, lexicon};
use crate::ground::{Query, Want};
use crate::surface::{Dialog, DialogKind};
use crate::verify::{self, Found};

const AGREEING: [&str; 6] = ["yes", "confirm", "ok", "proceed", "continue", "accept"];
/// The ways out that commit to least come first.
const DECLINING: [&str; 9] = ["close", "×", "x", "no thanks", "not now", "dismiss", "reject", "cancel", "no"];
const CROSS: [&str; 3] = ["close", "×", "x"];

/// Ways out of a notice, which answer no question.
pub const PUTTING_OFF: [&str; 8] =
    ["close", "×", "not now", "maybe later", "no thanks", "dismiss", "got it", "later"];

/// A system dialog is answered as the task says. A question that the task leaves open gets no answer.
pub fn answer(offers: &mut Offers, dialog: &Dialog) {
    let situation = offers.situation;
    let intent = situation.intent();
    let names = |words: &str| {
        intent.verb == Verb::Click && intent.target.name.as_deref().is_some_and(|name| mentions(name, words))
    };
    let (purpose, accept, text) = match (&intent.verb, dialog.kind) {
        (Verb::Dismiss, _) => (Purpose::Act, false, None),
        (_, DialogKind::File) => return upload::choose(offers),
        (Verb::Confirm, _) => (Purpose::Act, true, None),
        _ if names("ok|yes|confirm") => (Purpose::Act, true, None),
        _ if names("cancel|no") => (Purpose::Act, false, None),
        (Verb::Set, DialogKind::Prompt) => (Purpose::Act, true, situation.value()),
        (_, DialogKind::Alert) => (Purpose::Dismiss, true, None),
        // Some editors warn though nothing has been entered.
        (_, DialogKind::Leave) if !has_entered_anything(situation) => (Purpose::Dismiss, true, None),
        _ => return,
    };
    let summary = format!("{} \"{}\"", if accept { "accept" } else { "decline" }, dialog.message);
    let candidate = offers.unaimed(purpose, summary, vec![Action::AnswerDialog { accept, text }]);
    if accept && purpose == Purpose::Act && dialog.kind != DialogKind::Alert {
        candidate.risk = Risk::Commits;
    } else {
        candidate.expect = Expect::Nothing;
    }
}

/// A form's tabs may each have an address, which differs only after its `#`.
fn has_entered_anything(situation: &Situation) -> bool {
    let document =
        |address: &Option<String>| address.as_ref().map(|it| it.split('#').take(1).collect::<String>());
    let mut here = situation.steps.iter().rev().take_while(|step| {
        document(&step.location) == document(&situation.frame.location)
            && !verify::was_announced(step)
            && !(step.sent && step.navigated)
    });
    here.any(|step| step.action().is_some_and(|taken| taken.risk != Risk::None))
}

/// Offers the first of the names that one of the controls bears.
pub fn press_first_named(
    offers: &mut Offers,
    purpose: Purpose,
    names: &[&str],
    controls: &[&Element],
) -> Result<()> {
    for name in names {
        let bears = |control: &&Element| match control.kind {
            Kind::Button => {
                same_name(&control.text, name)
                    || name.len() > 1 && mentions(&control.text, name)
                    || control.shows_icon(name)
            }
            _ => same_name(&control.text, name) || control.shows_icon(name),
        };
        let bearers: Vec<&Element> = controls.iter().copied().filter(bears).collect();
        if let Some(found) =
            trusted(&offers.situation.find_among(&Query::named(Want::Press, name), &bearers)?, Risk::None)
        {
            offers.click(purpose, found);
            break;
        }
    }
    Ok(())
}

pub fn confirm(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    if situation.has_tried(Purpose::Act) {
        return Ok(());
    }
    // Only a dialog, or what came up since the question was raised, can answer it.
    let raised = situation.step_before_this_intent();
    let mut controls = raised.filter(|_| !situation.screen.is_dialog()).map_or_else(
        || situation.screen.elements.iter().collect(),
        |step| verify::raised_by(step, situation.screen),
    );
    controls.retain(|element| matches!(element.kind, Kind::Button | Kind::Link));
    // The tick on a notice of success asks nothing.
    controls.retain(|control| !control.text.is_empty() || !raised.is_some_and(verify::was_announced));
    if situation.intent().target.name.is_some() {
        let query = Query::new(Want::Press, Target { record: None, ..situation.intent().target.clone() });
        best(situation.find_among(&query, &controls)?)
            .for_each(|found| _ = offers.click(Purpose::Act, found));
    }
    let asked = situation
        .previous_intent()
        .and_then(|intent| intent.target.name.as_deref())
        .and_then(|name| name.split(' ').next());
    // "Save and continue" agrees to no deletion.
    controls.retain(|control| {
        !(mentions(&control.text, "save") && asked.is_some_and(|deed| lexicon::same_deed(deed, "delete")))
    });
    if !offers.suffice() {
        press_first_named(
            offers,
            Purpose::Act,
            &AGREEING.into_iter().chain(asked).collect::<Vec<_>>(),
            &controls,
        )?;
    }
    let others = controls.iter().filter(|it| {
        it.kind == Kind::Button
            && it.text.len() > 1
            && !DECLINING.iter().chain(&["back", "keep"]).any(|no| mentions(&it.text, no))
    });
    let is_asked = verify::question_left_open(situation.plan, situation.steps, situation.screen).is_some();
    let does_the_deed = |button: &&&Element| asked.is_some_and(|deed| lexicon::same_deed(deed, &button.text));
    let only = others.clone().find(does_the_deed).or(sole(others));
    if let Some(button) = only.filter(|_| is_asked && !offers.suffice()) {
        offers.click(Purpose::Act, Found { trust: 0.7, ..settled(button) });
    }
    offers.amend(|agreement| agreement.risk = Risk::Commits);
    if offers.suffice() || situation.intent().optional { Ok(()) } else { explore::look_further(offers) }
}

pub fn dismiss(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    if target.quoted && !target.name.as_deref().is_some_and(|name| same_name(name, "x")) {
        return click::click(offers);
    }
    if !situation.has_tried(Purpose::Act) {
        let everything: Vec<&Element> =
            situation.screen.elements.iter().filter(|element| !element.kind.is_input()).collect();
        // Another way out may do something else than the cross that was asked for.
        let ways_out: &[&str] = if target.quoted { &CROSS } else { &DECLINING };
        press_first_named(offers, Purpose::Act, ways_out, &everything)?;
        if !offers.suffice()
            && !target.quoted
            && !situation.intent().optional
            && mentions(&situation.intent().said, "dialog|pop up|popup|modal|window")
        {
            offers.unaimed(Purpose::Act, "close it with Escape", vec![Action::press(Key::Escape)]);
        }
    }
    Ok(())
}

/// Closes a pop-up that came up unasked while the intent was under way.
pub fn clear_away(offers: &mut Offers) -> Result<()> {
    press_first_named(offers, Purpose::Dismiss, &DECLINING, &offers.situation.fresh())
}
