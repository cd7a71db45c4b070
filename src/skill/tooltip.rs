//! A page's icons go by their tooltips, where their pictures leave a doubt.

use super::compare::has_all_of;
use super::offer::Offers;
use super::{PAGE_HEAD, Situation, door};
use crate::domain::words::{mentions, stems};
use crate::domain::{
    Action, Aim, Element, Kind, Purpose, Result, Risk, Screen, Side, Step, Verb, least_trust, lexicon, record,
};
use crate::ground::{Query, Want};
use crate::verify::{self, Found};

const SURE: f32 = 0.9;
const MOST_POINTED_AT: usize = 16;
/// After so many icons with no tooltip, the page is taken to have none.
const SILENT: usize = 5;
const SCROLL_BAR: f32 = 18.0;
const SAME_MEANING: f32 = 0.62;

/// Sight may take a picture for a letter or two.
pub fn is_pictured(element: &Element) -> bool {
    matches!(element.kind, Kind::Icon | Kind::Button) && element.text.chars().count() < 3
}

/// An icon that leads a caption, or stands over one, goes by that caption.
pub fn is_an_ornament(screen: &Screen, icon: &Element) -> bool {
    let own = icon.bounds;
    let captions = |text: &Element| {
        let follows = text.bounds.level_with(own) && text.bounds.left > own.centre().x;
        let is_under =
            text.bounds.top > own.centre().y && (text.bounds.centre().x - own.centre().x).abs() < 6.0;
        text.kind.is_text() && text.text.len() > 2 && text.bounds.gap(own) < 11.0 && (follows || is_under)
    };
    screen.elements.iter().any(captions)
}

fn pointed<'a>(situation: &Situation<'a>) -> Vec<&'a Step> {
    situation.own_steps_on_this_page().filter(|step| verify::sought_a_tooltip(step)).collect()
}

fn pointing_at<'a>(situation: &Situation<'a>, icon: &Element) -> Option<&'a Step> {
    pointed(situation)
        .into_iter()
        .find(|step| step.aimed_at().is_some_and(|old| old.bounds.contains(icon.bounds.centre())))
}

fn bears_out(situation: &Situation, step: &Step) -> Result<bool> {
    let intent = situation.intent();
    let (Some(tooltip), Some(name)) = (verify::tooltip_of(step), &intent.target.name) else {
        return Ok(false);
    };
    // A shortcut may follow in brackets.
    let tooltip = tooltip.split(['[', '(']).next().unwrap_or_default().trim();
    let holds = |text: &str, words: &str| !words.is_empty() && has_all_of(text, words);
    // "Remove from favourites" is not "remove".
    let unsaid = stems(tooltip)
        .iter()
        .filter(|stem| !stems(&format!("{} {name} this", intent.said)).contains(stem))
        .count();
    if lexicon::names_a_change(name)
        && (unsaid > 2 || mentions(tooltip, "from") && !mentions(&intent.said, "from"))
    {
        return Ok(false);
    }
    Ok(holds(tooltip, name)
        || holds(&intent.said, tooltip)
        || lexicon::rewordings(name).iter().any(|other| holds(tooltip, other))
        || lexicon::same_deed(name, tooltip) && lexicon::names_a_change(name) && !name.contains(' ')
        || situation.finder.closeness(name, &[tooltip])?[0] > SAME_MEANING)
}

/// Clicks the icon that was just pointed at, if it is the one.
pub fn follow(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let Some(last) = situation.own_steps().last() else { return Ok(()) };
    if let Some(aim) = last.action().and_then(|taken| taken.aim.as_ref())
        && bears_out(situation, last)?
    {
        let icon = situation.screen.under(aim.bounds.centre());
        click_the_icon(offers, aim, icon, verify::tooltip_of(last).unwrap_or_default());
    }
    Ok(())
}

/// Whether the icon may be clicked on its picture's word. If that is in doubt, offers to point at it.
pub fn allows(offers: &mut Offers, found: Found) -> bool {
    let (situation, icon) = (offers.situation, found.element);
    let intent = situation.intent();
    let Some(name) = intent.target.name.as_deref().filter(|_| intent.verb == Verb::Click) else {
        return true;
    };
    if situation.screen.is_desktop() || !is_pictured(icon) || !icon.text.is_empty() || door::is_a_menu(icon) {
        return true;
    }
    // The task may call it by its picture, of which a tooltip says nothing.
    let by_its_picture = icon.icon.iter().any(|meaning| mentions(name, meaning));
    match pointing_at(situation, icon) {
        Some(step) => {
            verify::tooltip_of(step).is_none() || by_its_picture && mentions(&intent.said, "icon|symbol")
        }
        None if found.trust >= SURE || by_its_picture || found.trust < least_trust(Risk::None) => true,
        None => {
            offers.point_at(icon);
            false
        }
    }
}

pub fn is_spoken_of(situation: &Situation) -> bool {
    let intent = situation.intent();
    let task = situation.plan.parts.get(intent.part).map_or("", |part| &part.orders);
    mentions(&intent.said, "icon|icons|symbol|toolbar") || mentions(task, "icons")
}

/// Points at the next icon that could be the target.
pub fn ask(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    let (screen, target) = (situation.screen, &situation.intent().target);
    let (Verb::Click, Some(name)) = (&situation.intent().verb, &target.name) else { return Ok(()) };
    let asked: Vec<&Step> =
        situation.own_steps().iter().filter(|step| verify::sought_a_tooltip(step)).collect();
    let is_silent = asked.len() >= SILENT && asked.iter().all(|step| verify::tooltip_of(step).is_none());
    if asked.len() >= MOST_POINTED_AT || is_silent || situation.has_acted() {
        return Ok(());
    }
    let owner = target.record.as_deref().filter(|name| !situation.is_open(name));
    let anchors = owner.map(|name| record::mentions(screen, name));
    let may_be_meant = |icon: &&Element| match &anchors {
        Some(anchors) => record::tie(screen, anchors, icon).is_some(),
        None => {
            record::twins(screen, icon).filter(|twin| twin.icon == icon.icon && !icon.icon.is_empty()).count()
                < 2
        }
    };
    let mut icons: Vec<&Element> = screen
        .elements
        .iter()
        .filter(|it| is_pictured(it) && !is_an_ornament(screen, it))
        .filter(may_be_meant)
        .collect();
    icons.retain(|icon| {
        let is_known = |step: &&Step| {
            step.aimed_at().is_some_and(|old| {
                old.icon == icon.icon && old.bounds.overlap(icon.bounds) > 0.8 && old.bounds.top < PAGE_HEAD
            })
        };
        pointing_at(situation, icon).is_none()
            && !door::is_a_menu(icon)
            && !asked.iter().any(is_known)
            && icon.bounds.left < screen.bounds.right - SCROLL_BAR
    });
    icons.sort_by_key(|icon| match target.side {
        Some(Side::Right) => -icon.bounds.left as i32 / 40,
        Some(Side::Left) => icon.bounds.left as i32 / 40,
        Some(Side::Bottom) => -icon.bounds.top as i32 / 40,
        _ => 0,
    });
    if let Some(icon) = likeliest(situation, name, &icons)? {
        offers.point_at(icon);
    }
    Ok(())
}

/// The icon that the grounder favours at all, or else the first.
pub fn likeliest<'a>(
    situation: &Situation<'a>,
    name: &str,
    icons: &[&'a Element],
) -> Result<Option<&'a Element>> {
    let found = situation.find_among(&Query::named(Want::Press, name), icons)?;
    let likely = found.first().filter(|found| found.trust > 0.05).map(|found| found.element);
    Ok(likely.or(icons.first().copied()))
}

/// Clicks where the pointer rests. Under it and its tooltip, the icon may be seen otherwise or not at all.
pub fn click_the_icon(offers: &mut Offers, pointed: &Aim, icon: Option<&Element>, name: &str) {
    let (element, description) = (icon.map(|icon| icon.id), format!("icon \"{name}\""));
    let actions = vec![Action::click(pointed.bounds.centre())];
    let click = offers.unaimed(Purpose::Act, format!("click {description}"), actions);
    (click.aim, click.risk) = (Some(Aim { element, description, ..pointed.clone() }), Risk::Commits);
}
