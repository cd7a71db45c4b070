//! Intents that are one action, or a wait.

use std::time::Duration;

use super::offer::{Offers, settled, trusted};
use super::{Situation, explore, query};
use crate::domain::words::{fold, mentions};
use crate::domain::{
    Action, Author, Element, Expect, Key, Purpose, Result, Risk, Target, Verb, index_of, record,
};
use crate::ground::{Query, Want};

const BETWEEN_LOOKS: Duration = Duration::from_millis(500);
const MOST_LOOKS: usize = 40;
const MOST_LOOKS_ON_A_GUESS: usize = 8;

pub fn carry_out(offers: &mut Offers, verb: &Verb) -> Result<()> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    if situation.has_tried(Purpose::Act) {
        return Ok(());
    }
    let mut simply = |summary: String, action| {
        offers.unaimed(Purpose::Act, summary, vec![action]);
    };
    match verb {
        Verb::Visit { url } => {
            simply(format!("go to {url}"), Action::Navigate { url: absolute(url, situation) })
        }
        // A tab that a link opened has no page before it.
        Verb::Back if situation.arrival().is_some_and(|step| step.opened_a_tab) => {
            simply("close the tab".into(), Action::CloseTab)
        }
        Verb::Back => simply("go back".into(), Action::Back),
        Verb::CloseTab if situation.frame.tabs.len() > 1 => simply("close the tab".into(), Action::CloseTab),
        Verb::SwitchTab => tab_meant(target, &situation.frame.tabs).into_iter().for_each(|index| {
            simply(
                format!("switch to the tab \"{}\"", situation.frame.tabs[index]),
                Action::SwitchTab { index },
            );
        }),
        Verb::Press(chord) => {
            let candidate = offers.unaimed(
                Purpose::Act,
                format!("press {chord}"),
                vec![Action::Press { chord: chord.clone() }],
            );
            let on_a_desktop = situation.screen.is_desktop();
            let in_a_document =
                on_a_desktop && !situation.screen.is_dialog() && situation.next_intent().is_some();
            match chord.key {
                // A new line at the end of a text has nothing to show.
                Key::Enter if in_a_document => {
                    (candidate.risk, candidate.expect) = (Risk::Commits, Expect::Nothing)
                }
                Key::Character('v' | 'q' | 'w') | Key::Function(4)
                    if on_a_desktop && !chord.holding.is_empty() =>
                {
                    candidate.risk = Risk::Commits
                }
                Key::Enter | Key::Delete | Key::Character('s') => candidate.risk = Risk::Commits,
                _ => candidate.expect = Expect::Nothing,
            }
        }
        Verb::Pause(time) => {
            let time = time.saturating_sub(situation.since_last_action);
            offers.unaimed(Purpose::Act, "wait", vec![Action::Wait { time }]).expect = Expect::Nothing;
        }
        Verb::WaitToSee => {
            wait_until(offers, situation.screen.shows(target.name.as_deref().unwrap_or_default()))
        }
        Verb::WaitForUrl(part) => wait_until(
            offers,
            situation.frame.location.as_ref().is_some_and(|address| address.contains(part)),
        ),
        Verb::Drag { onto } => drag(offers, onto)?,
        _ => {}
    }
    Ok(())
}

/// A person's "shop.example/cart" starts with a host, and a model's "index.php?page=2" with a path.
fn absolute(address: &str, situation: &Situation) -> String {
    let joined = (situation.frame.location.as_deref())
        .filter(|_| address.starts_with(['/', '?']) || situation.intent().author != Author::Task)
        .and_then(|base| url::Url::parse(base).ok()?.join(address).ok());
    joined
        .or_else(|| crate::policy::Origins::parse(address).ok())
        .map_or_else(|| address.to_owned(), String::from)
}

fn tab_meant(target: &Target, titles: &[String]) -> Option<usize> {
    match (target.ordinal, &target.name) {
        (Some(nth), _) => index_of(nth, titles.len()),
        (_, Some(name)) => titles.iter().position(|title| fold(title).contains(&fold(name))),
        _ => (titles.len() == 2).then_some(0),
    }
}

/// A part that is still to come may hold the target, and one that is there may look like it.
pub fn waits_for_loading(offers: &mut Offers) -> bool {
    let situation = offers.situation;
    let says_so = |text: &Element| {
        let trails_off = text.text.ends_with('…') || text.text.ends_with("..");
        trails_off
            && text.words.len() < 6
            && !text.kind.is_input()
            && mentions(&text.text, "loading|please wait|fetching")
    };
    let on_this_page = situation.steps_on_this_page();
    let in_vain =
        on_this_page.map(|step| step.print).filter(|print| *print == situation.screen.print()).count();
    let waits = situation.screen.elements.iter().any(says_so)
        && in_vain < MOST_LOOKS_ON_A_GUESS
        && situation.steps_to(Purpose::Wait).count() < MOST_LOOKS;
    if waits {
        offers
            .unaimed(Purpose::Wait, "wait for it to load", vec![Action::Wait { time: BETWEEN_LOOKS }])
            .expect = Expect::Nothing;
    }
    waits
}

fn wait_until(offers: &mut Offers, holds: bool) {
    let most =
        if offers.situation.intent().author == Author::Task { MOST_LOOKS } else { MOST_LOOKS_ON_A_GUESS };
    if holds {
        offers.met("it shows");
    } else if offers.situation.steps_to(Purpose::Wait).count() < most {
        offers.unaimed(Purpose::Wait, "wait", vec![Action::Wait { time: BETWEEN_LOOKS }]).expect =
            Expect::Nothing;
    }
}

fn drag(offers: &mut Offers, onto: &Target) -> Result<()> {
    let situation = offers.situation;
    let place = Target { name: onto.name.clone().or(onto.record.clone()), record: None, ..onto.clone() };
    let end = trusted(&situation.find(&Query::new(Want::Press, place))?, Risk::Commits);
    let start = trusted(&situation.find(&query::first(situation, Want::Press))?, Risk::Commits);
    let target = &situation.intent().target;
    let by_its_name = || {
        let record = target.record.as_deref().filter(|_| target.name.is_none())?;
        let [only] = record::mentions(situation.screen, record)[..] else { return None };
        only.kind.is_text().then(|| settled(only))
    };
    let (Some(start), Some(end)) = (start.or_else(by_its_name), end) else {
        return explore::look_further(offers);
    };
    let action = Action::Drag { from: start.element.bounds.centre(), to: end.element.bounds.centre() };
    let candidate =
        offers.aimed(Purpose::Act, &format!("drag onto {}:", end.element.description()), start, vec![action]);
    (candidate.risk, candidate.trust) = (Risk::Commits, start.trust.min(end.trust));
    Ok(())
}
