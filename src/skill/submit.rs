//! Sending a form.

use super::click::click;
use super::offer::{Offers, best, trusted};
use super::{Situation, explore, field, scroll};
use crate::domain::words::{fold, mentions, same_name, spells_out};
use crate::domain::{Action, Candidate, Element, Key, Kind, Purpose, Result, Risk, Target, Verb, lexicon};
use crate::ground::{Query, Want};
use crate::verify::{self, Found};

const SENDING: [&str; 9] =
    ["save", "submit", "send", "ok", "apply", "create", "update", "search", "continue"];

const SAME_MEANING: f32 = 0.4;

pub fn submit(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    if let Some(button) = own_button(situation) {
        let found = situation.judge(&Query::named(Want::Press, button.name()), button)?;
        send(offers, found);
    }
    if !offers.suffice() {
        by_enter(offers);
    }
    if let Some(name) = target.name.as_ref().filter(|_| !offers.suffice()) {
        by_its_name(offers, name)?;
    }
    if offers.suffice() || situation.has_tried(Purpose::Act) {
        return Ok(());
    }
    // With no form in hand, "archive it" is a control to be found like any other.
    let has_edited = situation.steps.iter().any(|step| {
        step.edited().is_some_and(|it| !field::searches(&step.screen, it))
            && step.action().is_some_and(|it| !situation.plan.intents[it.intent].logs_in())
    });
    if !has_edited
        && situation.is_in_words()
        && !situation.intent().logs_in()
        && target.name.as_deref().is_some_and(|name| !verify::stores(name))
    {
        return click(offers);
    }
    by_usual_names(offers)?;
    if !offers.suffice() {
        explore::look_further(offers)?;
    }
    if !offers.suffice() && !target.quoted {
        let declines =
            |button: &Element| mentions(button.name(), "cancel|back|close|delete|remove|reset|clear|discard");
        let mut buttons = after_the_form(situation);
        buttons.retain(|button| button.kind == Kind::Button && !declines(button));
        if let [only] = buttons[..] {
            let query = Query::new(Want::Press, Target { noun: Some("button".into()), ..Target::default() });
            send(offers, situation.judge(&query, only)?);
        }
    }
    Ok(())
}

/// Among the buttons and the words that spell the name first, and then among all that can be pressed.
fn by_its_name(offers: &mut Offers, name: &str) -> Result<()> {
    let (situation, screen) = (offers.situation, offers.situation.screen);
    let target = Target { name: Some(name.into()), record: None, ..situation.intent().target.clone() };
    let query = Query::new(Want::Press, target);
    let buttons: Vec<&Element> = screen.of_kind(Kind::Button).collect();
    // A flat button can pass for words, and a link of the same name may stand in the page's head.
    let mut below: Vec<&Element> = below_the_last_edit(situation).collect();
    below.retain(|words| words.kind.is_text() && same_name(&words.text, name) && !words.state.heading);
    let is_on_a_button = buttons.iter().any(|button| spells_out(button.name(), name));
    let (likelier, other) = if is_on_a_button { (buttons, below) } else { (below, buttons) };
    let pressable = |element: &&Element| matches!(element.kind, Kind::Button | Kind::Icon | Kind::Link);
    let controls = screen.elements.iter().filter(pressable).collect();
    offers.try_each([likelier, other, controls], |offers, among| {
        best(situation.find_among(&query, &among)?)
            .filter(|found| may_send(situation, name, found.element))
            .for_each(|found| send(offers, found));
        Ok(())
    })
}

/// The only button in view looks likely for that alone, so one above the form must say that it sends. So must a picture,
/// which may be no more than a scroll bar's arrow.
fn may_send(situation: &Situation, name: &str, button: &Element) -> bool {
    let kin = lexicon::rewordings(name);
    let mut names = SENDING.into_iter().chain(name.split(' ')).chain(kin.iter().map(String::as_str));
    if button.text.is_empty() {
        return names.chain(["check"]).any(|name| button.shows_icon(&fold(name)));
    }
    let has_a_form =
        verify::stores(name) || situation.steps_on_this_page().any(|step| step.edited().is_some());
    let ends_the_form = button.kind == Kind::Button && has_a_form && has_seen_the_end(situation);
    (ends_the_form || is_like(situation, name, button))
        && last_edit(situation).is_none_or(|edit| button.bounds.bottom > edit.bounds.top)
        || names.any(|name| spells_out(&button.text, name))
}

/// Where a log-in form's button is not seen, the link of that name in the page's head would only load the form again.
fn by_enter(offers: &mut Offers) {
    let situation = offers.situation;
    let follows_the_password =
        situation.steps.last().and_then(|step| step.action()).is_some_and(Candidate::types_a_secret);
    let says_it_sends = |it: &Element| {
        !it.kind.is_input()
            && it.words.len() < 4
            && [lexicon::LOG_IN].into_iter().chain(SENDING).any(|names| mentions(&it.text, names))
    };
    if situation.intent().logs_in()
        && follows_the_password
        && !situation.screen.is_desktop()
        && !below_the_last_edit(situation).any(says_it_sends)
    {
        offers.unaimed(Purpose::Act, "press Enter", vec![Action::press(Key::Enter)]).risk = Risk::Commits;
    }
}

fn is_like(situation: &Situation, name: &str, button: &Element) -> bool {
    situation.finder.closeness(name, &[&button.text]).is_ok_and(|close| close[0] > SAME_MEANING)
}

/// A long form may have buttons of other sorts on the way down to its own.
fn has_seen_the_end(situation: &Situation) -> bool {
    let screen = situation.screen;
    let lowest = screen
        .elements
        .iter()
        .filter(|it| it.kind != Kind::Icon)
        .map(|it| it.bounds.bottom)
        .fold(0.0, f32::max);
    screen.is_desktop()
        || lowest < 0.9 * screen.bounds.bottom
        || scroll::sweep(situation).iter().any(|turn| turn.scrolled() && !turn.took_effect())
}

/// A form's title and the page's head may bear the name too, so the first button after the last edit is the one.
fn own_button<'a>(situation: &Situation<'a>) -> Option<&'a Element> {
    let (intent, edit) = (situation.intent(), last_edit(situation)?);
    let name = intent.target.name.as_deref().filter(|_| !situation.has_tried(Purpose::Act))?;
    let is_called = |button: &Element| match intent.logs_in() && !intent.target.quoted {
        true => lexicon::LOG_IN.split('|').any(|name| same_name(&button.text, name)),
        false => same_name(&button.text, name),
    };
    let is_plain = intent.target == Target { quoted: intent.target.quoted, ..Target::named(name) };
    let mut buttons = situation.screen.of_kind(Kind::Button).filter(|_| is_plain);
    buttons.find(|button| button.bounds.bottom > edit.bounds.top && is_called(button))
}

fn last_edit<'a>(situation: &Situation<'a>) -> Option<&'a Element> {
    situation.steps.iter().rfind(|step| step.edited().is_some()).and_then(|step| situation.again(step))
}

fn below_the_last_edit<'a>(situation: &Situation<'a>) -> impl Iterator<Item = &'a Element> {
    let edit = last_edit(situation);
    situation
        .screen
        .elements
        .iter()
        .filter(move |element| edit.is_some_and(|edit| element.bounds.bottom > edit.bounds.top))
}

/// The buttons from the last edit down, and the icons, which may be in a bar above it.
fn after_the_form<'a>(situation: &Situation<'a>) -> Vec<&'a Element> {
    let last_edit = last_edit(situation);
    let follows = |element: &&Element| match element.kind {
        Kind::Button => last_edit.is_none_or(|edit| element.bounds.bottom > edit.bounds.top),
        kind => kind == Kind::Icon,
    };
    situation.screen.elements.iter().filter(follows).collect()
}

/// "Save it" does not say what the button is called, so the usual names are tried on the form's own buttons.
pub fn by_usual_names(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    let mut own = after_the_form(situation);
    // A flat button can pass for words.
    let ends_the_form = |words: &&Element| {
        let mut inputs = situation.screen.elements.iter().filter(|it| it.kind.is_input());
        let follows = |input: &Element| {
            input.bounds.bottom <= words.bounds.top && input.bounds.gap(words.bounds) < 160.0
        };
        words.kind.is_text()
            && words.words.len() == 1
            && !words.state.heading
            && !words.text.ends_with(':')
            && inputs.any(follows)
    };
    own.extend(below_the_last_edit(situation).filter(ends_the_form));
    let opener = situation
        .earlier_intents()
        .find(|intent| intent.verb == Verb::Click)
        .and_then(|intent| intent.target.name.as_deref());
    let searching = target.name.as_deref().is_some_and(|said| mentions(said, "search"));
    let apt = |name: &&str| {
        *name != "search" || target.name.as_deref().is_none_or(|said| mentions(said, "search|submit"))
    };
    for name in SENDING.into_iter().filter(apt).chain(opener).filter(|_| !target.quoted) {
        // A magnifier in a form is a field's ornament.
        let bears = |element: &&Element| {
            spells_out(element.name(), name)
                && (name != "search" || element.kind == Kind::Button || searching)
        };
        let bearers: Vec<&Element> = own.iter().copied().filter(bears).collect();
        if let Some(found) =
            trusted(&situation.find_among(&Query::named(Want::Press, name), &bearers)?, Risk::Commits)
        {
            send(offers, found);
            break;
        }
    }
    Ok(())
}

pub fn send(offers: &mut Offers, found: Found) {
    offers.click(Purpose::Act, found).risk = Risk::Commits;
}
