//! Giving a value through a menu: an entry names the property, and its submenu lists the values.

use super::offer::{Offers, says_it_commits, settled};
use super::{Situation, door, option, scroll, select};
use crate::domain::words::stems;
use crate::domain::{Action, Element, Kind, Purpose, Rect, Result, Risk, Step, Text, Verb, lexicon};

fn names_the_property(situation: &Situation, entry: &Element) -> bool {
    let target = &situation.intent().target;
    let Some(name) = target.name.as_ref().or(target.place.as_ref()) else { return false };
    let mut caption = stems(&entry.text);
    caption.retain(|stem| !["chang", "set"].contains(&stem.as_str()));
    !caption.is_empty()
        && (caption == stems(name) || lexicon::rewordings(name).iter().any(|other| caption == stems(other)))
}

/// Whether the task has just opened a menu, whose entries then come before the page's own inputs.
pub fn is_in_a_menu(situation: &Situation) -> bool {
    let before = situation.step_before_this_intent();
    before.is_some_and(|step| {
        let by_its_verb =
            step.action().is_some_and(|it| situation.plan.intents[it.intent].verb == Verb::RightClick);
        !step.navigated && (by_its_verb || step.aimed_at().is_some_and(door::is_a_menu))
    })
}

pub fn choose(offers: &mut Offers, value: &Text) -> Result<()> {
    let situation = offers.situation;
    let is_prose = value.to_string().split(' ').count() > 5;
    if situation.has_tried(Purpose::Act) || situation.screen.is_desktop() || is_prose {
        return Ok(());
    }

    let opens_it = |step: &&Step| {
        step.purpose() == Some(Purpose::Unfold)
            && step.aimed_at().is_some_and(|entry| names_the_property(situation, entry))
    };
    let openings: Vec<&Step> = situation.own_steps_on_this_page().filter(opens_it).collect();
    let Some(first) = openings.last() else {
        let in_a_menu = situation
            .last_action()
            .is_some_and(|step| !step.navigated && !step.scrolled() && step.edited().is_none());
        // A menu leaves most of the page as it was, and has no inputs.
        let is_a_menu = in_a_menu && 2 * situation.fresh().len() < situation.screen.elements.len();
        let fresh = situation.fresh().into_iter().filter(|entry| is_a_menu && !entry.kind.is_input());
        let buttons = situation.screen.of_kind(Kind::Button).filter(|_| situation.is_at_its_record());
        if let Some(entry) =
            fresh.chain(buttons).find(|it| names_the_property(situation, it) && !says_it_commits(it))
        {
            match entry.kind {
                Kind::Button => _ = offers.click(Purpose::Unfold, settled(entry)),
                _ => offers.point_at(entry),
            }
        }
        return Ok(());
    };
    let listed = situation.screen.new_since(&first.screen);
    let entry = situation.again(first);
    if let Some(option) =
        listed.iter().find(|it| it.kind != Kind::Field && option::fits(situation, it.name()))
    {
        let level = entry.filter(|entry| option.bounds.intersection(entry.bounds).width() <= 0.0);
        // The way to a submenu's entry leads along its parent's line, or the submenu would close.
        let across = level.map(|entry| Action::Hover {
            at: Rect { left: option.bounds.left, right: option.bounds.right, ..entry.bounds }.centre(),
        });
        let click = offers.click(Purpose::Act, settled(option));
        click.actions.splice(0..0, across);
        click.risk = Risk::Commits;
    } else if let Some(entry) =
        entry.filter(|entry| openings.len() == 1 && listed.len() < 2 && entry.kind != Kind::Button)
    {
        offers.click(Purpose::Unfold, settled(entry));
    } else if listed.iter().any(|it| it.kind == Kind::Field) && !situation.has_tried(Purpose::Adjust) {
        select::narrow_the_list(offers, value.clone());
    } else if let Some(list) =
        listed.iter().map(|it| it.bounds).reduce(Rect::union).filter(|_| (6..30).contains(&listed.len()))
    {
        scroll::within(offers, list.centre(), list.height());
    }
    Ok(())
}
