//! Whether a run whose actions have all been taken may claim `done`.

use super::{altered, deletion, loose_ends, message, windows};
use crate::domain::words::{mentions, same_name};
use crate::domain::{
    Action, Effect, Element, Intent, Kind, Plan, Progress, Purpose, Risk, Screen, Status, Step, Text, Verb,
    lexicon, on_this_page,
};

/// `screen` is the last one seen.
pub fn conclude(plan: &Plan, steps: &[Step], screen: &Screen) -> (Status, String) {
    if let Some(doubt) = unconfirmed(plan, steps).or_else(|| left_open(plan, steps, screen)) {
        return (Status::Unverified, doubt);
    }
    let meets_a_goal =
        |step: &&Step| plan.intent_behind(step).is_some_and(|intent| intent.verb == Verb::Goal);
    if let Some(Effect::Seen(evidence)) =
        steps.last().filter(meets_a_goal).and_then(|step| step.effect.as_ref())
    {
        return (Status::Done, format!("The goal is met: {evidence}"));
    }
    let decisive = steps.iter().rev().find(|step| step.committed()).or(steps.last());
    match decisive.and_then(|step| step.effect.as_ref()) {
        Some(Effect::Seen(evidence)) => (Status::Done, format!("Every step showed its effect: {evidence}")),
        _ => (Status::Done, "Nothing needed doing".into()),
    }
}

/// A sign that the last steps have not had their outcome.
pub fn left_open(plan: &Plan, steps: &[Step], screen: &Screen) -> Option<String> {
    (more_to_do(plan, steps, screen))
        .or_else(|| silent_form(plan, steps, screen))
        .or_else(|| unseen_addition(plan, steps, screen))
        .or_else(|| deletion::outlived(plan, steps, screen))
        .or_else(|| altered::altered_in_sending(steps, screen))
}

/// Whether more steps are needed, and none that was taken is in doubt.
pub fn stops_short(plan: &Plan, steps: &[Step], screen: &Screen) -> bool {
    unconfirmed(plan, steps).is_none() && more_to_do(plan, steps, screen).is_some()
}

fn more_to_do(plan: &Plan, steps: &[Step], screen: &Screen) -> Option<String> {
    (still_asking(plan, steps, screen))
        .or_else(|| unsaved(plan, steps, screen).filter(|_| !plan.goes_on))
        .or_else(|| lost_edit(plan, steps))
        .or_else(|| only_followed_a_link(plan, steps))
        .or_else(|| only_began_the_deed(plan, steps))
        .or_else(|| only_clicked_words(plan, steps))
        .or_else(|| loose_ends::find(plan, steps, screen))
}

/// Work that a later step could still save or close.
pub fn unsaved(plan: &Plan, steps: &[Step], screen: &Screen) -> Option<String> {
    windows::left_open(plan, steps, screen).or_else(|| unsent_edit(plan, steps))
}

fn unconfirmed(plan: &Plan, steps: &[Step]) -> Option<String> {
    let id = plan.intents.iter().position(|intent| intent.progress == Progress::Unconfirmed)?;
    let missing = steps.iter().rev().find_map(|step| match &step.effect {
        Some(Effect::Missing(seen)) if step.action()?.intent == id => Some(seen.as_str()),
        _ => None,
    });
    Some(format!(
        "\"{}\" was carried out, but {}",
        plan.intents[id].said,
        missing.unwrap_or("its effect did not show")
    ))
}

pub fn last_to_act(steps: &[Step]) -> Option<&Step> {
    steps.iter().rev().find(|step| step.acted())
}

/// The steps since the last commit on this page, the latest first.
pub fn on_this_form(steps: &[Step]) -> impl Iterator<Item = &Step> {
    on_this_page(steps).take_while(|step| !step.committed())
}

/// What is new since the step. A link may lead to a page whose button has the same caption.
pub fn raised_by<'a>(step: &Step, screen: &'a Screen) -> Vec<&'a Element> {
    let mut fresh = screen.new_since(&step.screen);
    let link = step.aimed_at().filter(|it| it.kind != Kind::Button && step.navigated && !step.sent);
    let had_a_button = |link: &&Element| step.screen.of_kind(Kind::Button).any(|it| it.text == link.text);
    let namesake = (link.filter(|link| !had_a_button(link)))
        .and_then(|link| screen.of_kind(Kind::Button).find(|it| it.text == link.text));
    fresh.extend(namesake.filter(|button| !fresh.iter().any(|it| it.id == button.id)));
    fresh
}

/// The question that the last action has raised, with the step that raised it.
pub fn question_left_open<'a>(
    plan: &Plan,
    steps: &'a [Step],
    screen: &'a Screen,
) -> Option<(&'a Step, &'a Element)> {
    let last = last_to_act(steps).filter(|step| step.committed() || step.purpose() == Some(Purpose::Act))?;
    // When a dialog closes, all of the window behind it is new, and none of it asks anything.
    let mut fresh = raised_by(last, screen);
    fresh.retain(|_| screen.is_dialog() || screen.window() == last.screen.window());
    if let Some(stage) = message::step_under_way(&fresh).filter(|_| last.committed()) {
        return Some((last, stage));
    }
    // A link that bears a deed's name often only leads to the button that does it.
    let intent = plan.intent_behind(last)?;
    let deed = intent.target.name.as_deref().filter(|deed| {
        let only_opens = lexicon::opens_a_form(deed) || lexicon::same_deed(deed, "search");
        (intent.states_a_deed() || intent.verb == Verb::Submit)
            && !only_opens
            && !last.sent
            && last.aimed_at().is_some_and(|it| it.kind != Kind::Button)
    });
    let does_it = |it: &&&Element| {
        it.kind == Kind::Button
            && deed.is_some_and(|deed| lexicon::same_deed(deed, &it.text) || mentions(&it.text, "confirm"))
    };
    if let Some(button) =
        fresh.iter().find(does_it).filter(|_| message::success(&fresh).is_none() && !screen.is_desktop())
    {
        return Some((last, button));
    }
    let question = message::pending_question(&fresh).filter(|_| message::success(&fresh).is_none())?;
    (last.committed() || message::asks_if_sure(question)).then_some((last, question))
}

fn still_asking(plan: &Plan, steps: &[Step], screen: &Screen) -> Option<String> {
    let (last, question) = question_left_open(plan, steps, screen)?;
    let said = &plan.intent_behind(last)?.said;
    Some(format!(
        "After \"{said}\" the page still wants an answer: \"{}\". Add that step to the task",
        question.text
    ))
}

/// A form that was filled in and left as it stood has changed nothing.
pub fn unsent_edit(plan: &Plan, steps: &[Step]) -> Option<String> {
    let edit =
        steps.iter().rposition(|step| step.action().is_some_and(|action| action.risk == Risk::Edits))?;
    // An input may save itself, but a search box only asks for suggestions.
    let only_suggests = steps[edit].edited().is_some_and(|input| {
        let searches = steps[..edit].iter().filter(|step| step.purpose() == Some(Purpose::Search));
        searches
            .filter_map(Step::aimed_at)
            .any(|it| it.name() == input.name() && it.bounds.overlap(input.bounds) > 0.5)
    });
    let put_to_use = |step: &Step| {
        let reads = step.action().is_some_and(|action| action.fact.is_some());
        step.committed() && !(only_suggests && step.number == steps[edit].number) || step.navigated || reads
    };
    let said = &plan.intent_behind(&steps[edit])?.said;
    (!steps[edit..].iter().any(put_to_use))
        .then(|| format!("\"{said}\" was entered, but nothing saved or sent it"))
}

/// The latest of the steps that gave a form a value which has not been sent. A filter's value needs no sending.
pub fn edit_at_stake<'a>(plan: &Plan, steps: &'a [Step]) -> Option<&'a Step> {
    on_this_form(steps).find(|step| {
        step.edited().zip(step.action()).is_some_and(|(input, taken)| {
            let words = format!("{} {}", input.name(), plan.intents[taken.intent].said);
            let came_to_nothing = plan.intents[taken.intent].progress == Progress::Dropped
                && (taken.purpose == Purpose::OpenInput || !step.took_effect());
            step.acted()
                && !came_to_nothing
                && !mentions(&words, "search|filter|find|narrow|show|sort|look up")
        })
    })
}

/// A later save on another page says nothing of a form that a search for its target walked away from.
fn lost_edit(plan: &Plan, steps: &[Step]) -> Option<String> {
    let wanders = |step: &Step| {
        let explores = |purpose| {
            matches!(
                purpose,
                Purpose::Visit | Purpose::OpenRecord | Purpose::NextPage | Purpose::Wander | Purpose::Unfold
            )
        };
        step.navigated && !step.sent && step.action().is_some_and(|taken| explores(taken.purpose))
    };
    let mut left = (0..steps.len()).filter(|at| wanders(&steps[*at]));
    let edit = left.find_map(|at| edit_at_stake(plan, &steps[..at]))?;
    let intent = plan.intent_behind(edit).filter(|_| !plan.has_a_goal())?;
    Some(format!("\"{}\" was entered, but the page was left before anything saved it", intent.said))
}

/// A link that bears the value narrows a list or leads elsewhere. It gives the value to nothing.
fn only_followed_a_link(plan: &Plan, steps: &[Step]) -> Option<String> {
    let last = steps.last().filter(|step| step.navigated && !step.committed() && step.edited().is_none())?;
    let intent = plan.intent_behind(last)?;
    let chooses = mentions(&intent.said, "filter|show|list|view|sort|narrow|select|choose|pick|switch");
    (intent.verb == Verb::Set && !chooses)
        .then(|| format!("\"{}\" only followed a link, and nothing was saved", intent.said))
}

/// A caption that trails off, as "Move to…" does, asks for more before it does anything.
fn only_began_the_deed(plan: &Plan, steps: &[Step]) -> Option<String> {
    let last = steps.last().filter(|step| !step.sent && !step.downloaded && !step.screen.is_desktop())?;
    let (intent, control) = (plan.intent_behind(last)?, last.aimed_at()?);
    let trails_off = control.text.contains(char::is_alphabetic)
        && (control.text.ends_with("...") || control.text.ends_with('…'));
    let is_a_deed = intent.verb == Verb::Click
        && plan.parts[intent.part].is_in_words
        && !mentions(&intent.said, "click|press|hit|choose|select|open|go");
    (trails_off && is_a_deed).then(|| {
        format!(
            "\"{}\" only got as far as {}. Add the next step to the task",
            intent.said,
            control.description()
        )
    })
}

/// A form that still stands as it was filled in, with no word of success, may have been refused in words unknown to us.
fn silent_form(plan: &Plan, steps: &[Step], screen: &Screen) -> Option<String> {
    let last = last_to_act(steps)
        .filter(|step| step.committed() && !step.downloaded && !super::was_announced(step))?;
    let intent = plan.intent_behind(last)?;
    let edited: Vec<&Element> = on_this_form(&steps[..last.number - 1]).filter_map(Step::edited).collect();
    let stands = |input: &&Element| {
        screen.elements.iter().any(|now| now.kind == input.kind && now.name() == input.name())
    };
    let fresh = screen.new_since(&last.screen);
    let quiet = message::success(&fresh).is_none() && (intent.verb == Verb::Submit || last.sent);
    let emptied = |input: &&Element| {
        screen.input_at(input.bounds).is_some_and(|now| now.value().is_empty() && !now.kind.is_toggle())
    };
    // The edits of a long form may have scrolled away.
    let in_view: Vec<&Element> = last.screen.elements.iter().filter(|it| it.kind.is_input()).collect();
    let went_nowhere = !last.sent
        && !last.navigated
        && in_view.len() > 2
        && 5 * in_view.iter().copied().filter(stands).count() >= 4 * in_view.len();
    (quiet
        && !edited.is_empty()
        && (edited.iter().all(stands) || went_nowhere && !screen.is_desktop())
        && !edited.iter().all(emptied)
        && fresh.len() < 6)
        .then(|| {
            format!("After \"{}\" the form still stands, and nothing says that it was accepted", intent.said)
        })
}

/// Words that only resembled the name, and did not answer a click at all, were no control. The intent is yet to be tried.
pub fn hit_dead_words(step: &Step, intent: &Intent) -> bool {
    let name = intent.target.name.as_deref().unwrap_or_default();
    let were_other_words =
        step.aimed_at().is_some_and(|it| it.kind == Kind::Text && !same_name(&it.text, name));
    were_other_words && !step.sent && super::changed_nothing(step)
}

/// Words that only resemble a deed's name do not do it, whatever changes as they are clicked. Nor does a button with
/// such words that only leads to another page.
fn only_clicked_words(plan: &Plan, steps: &[Step]) -> Option<String> {
    let last =
        last_to_act(steps).filter(|step| !step.sent && !step.downloaded && !super::was_announced(step))?;
    let (intent, words) = (plan.intent_behind(last)?, last.aimed_at()?);
    let is_a_deed =
        |name: &str| super::stores(name) || lexicon::names_a_change(name) && !lexicon::opens_a_form(name);
    let deed = intent.target.name.as_deref().filter(|name| is_a_deed(name) && intent.verb != Verb::Set)?;
    let only_leads_on = last.navigated
        && words.text.contains(char::is_alphabetic)
        && !super::stores(&words.text)
        && words.kind == Kind::Button;
    ((words.kind.is_text() || only_leads_on)
        && !last.screen.is_desktop()
        && !lexicon::same_deed(deed, &words.text))
    .then(|| {
        format!("For \"{}\", only {} was clicked, and nothing was sent", intent.said, words.description())
    })
}

/// A form for a new record may lead on to another page whether it was accepted or not.
fn unseen_addition(plan: &Plan, steps: &[Step], screen: &Screen) -> Option<String> {
    let last = last_to_act(steps)
        .filter(|step| step.sent && step.navigated && !step.downloaded && !super::was_announced(step))?;
    let (before, intent) = (&steps[..last.number - 1], plan.intent_behind(last).filter(|it| !it.logs_in())?);
    let opening = before.iter().rfind(|step| step.navigated).and_then(|step| plan.intent_behind(step))?;
    let is_a_name = |typed: &String| typed.contains(char::is_alphabetic) && !typed.contains('{');
    let actions = on_this_form(before).filter_map(Step::action).flat_map(|taken| &taken.actions);
    let names: Vec<String> =
        actions.filter_map(Action::typed).map(Text::to_string).filter(is_a_name).collect();
    // A list may cut a long name short.
    let shows = |name: &String| screen.shows(&name.chars().take(16).collect::<String>());
    let first = names.last().filter(|_| opening.makes_a_record() && !names.iter().any(shows))?;
    Some(format!("After \"{}\" the page neither tells of a success nor shows \"{first}\"", intent.said))
}
