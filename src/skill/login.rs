//! Logging in: the form behind its link, its two fields whatever they are called, and a session that is open already.

use super::offer::{Offers, settled};
use super::{PAGE_HEAD, Situation, field};
use crate::domain::lexicon::{LOG_IN, LOG_OUT};
use crate::domain::words::same_name;
use crate::domain::{Element, Intent, Kind, Purpose, Rect, Result, Screen, Value, Verb};
use crate::surface::Frame;

pub fn asks_to_log_in(screen: &Screen, frame: &Frame) -> bool {
    !frame.password_boxes.is_empty() || named(screen, LOG_IN).is_some()
}

/// The links of a top bar may be seen as one line.
fn named<'a>(screen: &'a Screen, names: &str) -> Option<(&'a Element, Rect)> {
    let bears = |door: &'a Element| {
        let in_a_bar =
            |name: &str| door.bounds.top < PAGE_HEAD && door.words.len() < 6 && door.span_of(name).is_some();
        let name = names
            .split('|')
            .find(|name| same_name(&door.text, name) || name.contains(' ') && in_a_bar(name))?;
        Some((door, door.bounds_of(name)))
    };
    screen.elements.iter().filter(|door| !door.kind.is_input() && !door.state.heading).find_map(bears)
}

/// A page that anyone may read has its log-in form behind a link.
pub fn to_the_form(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let begins = situation.intent().logs_in() && !situation.previous_intent().is_some_and(Intent::logs_in);
    if let Some((door, bounds)) = named(situation.screen, LOG_IN).filter(|_| {
        begins && !situation.has_tried(Purpose::Visit) && situation.frame.password_boxes.is_empty()
    }) {
        offers.click_at(Purpose::Visit, settled(door), bounds);
    }
    Ok(())
}

pub fn advance(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let (intent, screen) = (situation.intent(), situation.screen);
    if !intent.logs_in()
        || screen.is_desktop()
        || situation.has_tried(Purpose::Act)
        || !is_a_whole_log_in(situation)
    {
        return Ok(());
    } else if is_logged_in(situation) {
        offers.met("this user is logged in");
        return Ok(());
    }
    let (Some(value), [masked]) = (situation.value(), &situation.frame.password_boxes[..]) else {
        // A password box in a foreign frame is not known as one, and its form's button is no way to the form.
        let has_a_form = screen.of_kind(Kind::Field).any(|it| !field::searches(screen, it));
        return if has_a_form { Ok(()) } else { to_the_form(offers) };
    };
    let Some(password) = screen.input_at(*masked) else { return Ok(()) };
    let before = screen
        .of_kind(Kind::Field)
        .filter(|it| it.id < password.id && it.bounds.gap(password.bounds) < 120.0);
    let user = before.filter(|it| !field::searches(screen, it)).last();
    let input = if intent.target.name.as_deref() == Some("password") { Some(password) } else { user };
    input.into_iter().for_each(|input| field::enter(offers, settled(input), &value));
    Ok(())
}

/// A form for a new account has a user name and a password too.
fn is_a_whole_log_in(situation: &Situation) -> bool {
    let run = situation.plan.intents[situation.id..].iter().take_while(|intent| intent.logs_in());
    run.last().is_some_and(|last| last.verb == Verb::Submit)
}

/// A stored session may have logged this very user in.
fn is_logged_in(situation: &Situation) -> bool {
    let (intent, screen) = (situation.intent(), situation.screen);
    let goes_on = situation.previous_intent().is_some_and(Intent::logs_in)
        && situation.steps.last().is_some_and(|step| !step.acted() && step.aimed_at().is_none());
    let is_the_user = matches!(&intent.value, Some(Value::Given(user)) if screen.where_it_shows(&user.to_string()).is_some());
    named(screen, LOG_OUT).is_some() && situation.frame.password_boxes.is_empty() && (goes_on || is_the_user)
}
