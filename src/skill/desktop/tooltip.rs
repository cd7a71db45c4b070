//! An icon's picture can mislead, and its tooltip does not. A doubtful one is pointed at before it is clicked.

use super::explore;
use crate::domain::words::{mentions, spells_out};
use crate::domain::{Element, Purpose, Result, Risk, Step, Verb};
use crate::ground::{Query, Want};
use crate::skill::Situation;
use crate::skill::compare::has_all_of;
use crate::skill::offer::{Offers, trusted};
use crate::skill::tooltip::{click_the_icon, is_pictured, likeliest};
use crate::verify;

const SURE: f32 = 0.9;
const MOST_POINTED_AT: usize = 40;
/// After so many icons with no tooltip, the program is taken to have none.
const SILENT: usize = 3;

pub fn ask(offers: &mut Offers) -> Result<bool> {
    let situation = offers.situation;
    let target = &situation.intent().target;
    let (Verb::Click, Some(name), None, None) =
        (&situation.intent().verb, &target.name, &target.record, target.ordinal)
    else {
        return Ok(false);
    };
    let pointed: Vec<&Step> =
        situation.own_steps().iter().filter(|step| verify::sought_a_tooltip(step)).collect();
    let told = pointed.iter().filter_map(|step| verify::tooltip_of(step)).count();
    let went_on = pointed.len() + situation.steps_to(Purpose::Adjust).count() < situation.own_steps().len();
    if went_on {
        // The tooltips have ruled the icons out, so the grounder's guess among them is no fallback.
        let searches = told > 0 && !situation.has_tried(Purpose::Act);
        return if searches { explore(offers).map(|()| true) } else { Ok(told > 0) };
    } else if let Some(aim) =
        pointed.last().filter(|step| bears_out(step, name)).and_then(|step| step.action()?.aim.as_ref())
    {
        let in_its_place = |it: &&Element| is_pictured(it) && it.bounds.contains(aim.bounds.centre());
        click_the_icon(offers, aim, situation.screen.elements.iter().find(in_its_place), name);
        return Ok(true);
    }
    if pointed.is_empty() && !is_in_doubt(situation)? || told == 0 && pointed.len() >= SILENT {
        return Ok(false);
    }
    let is_new = |icon: &&Element| {
        !pointed.iter().filter_map(|step| step.aimed_at()).any(|old| old.bounds.gap(icon.bounds) <= 0.0)
    };
    let icons: Vec<&Element> =
        situation.screen.elements.iter().filter(|it| is_pictured(it)).filter(is_new).collect();
    match likeliest(situation, name, &icons)?.filter(|_| pointed.len() < MOST_POINTED_AT) {
        Some(icon) => offers.point_at(icon),
        None if told == 0 => return Ok(false),
        None => explore(offers)?,
    }
    Ok(true)
}

fn is_in_doubt(situation: &Situation) -> Result<bool> {
    let intent = situation.intent();
    let found = situation.find(&Query::new(Want::Press, intent.target.clone()))?;
    Ok(match trusted(&found, Risk::Commits) {
        Some(best) => {
            let has_a_twin = |other: &Element| other.id != best.element.id && other.icon == best.element.icon;
            best.element.text.is_empty()
                && is_pictured(best.element)
                && (best.trust < SURE || situation.screen.elements.iter().any(has_a_twin))
        }
        None => mentions(&intent.said, "icon|toolbar|toolbar's|tool bar|pencil|gear|trash|bin|plus|minus"),
    })
}

/// The task may call an icon by its picture, as with "the scissors". "Save as" and "save all" are not "save".
fn bears_out(step: &Step, name: &str) -> bool {
    let (Some(tooltip), Some(icon)) = (verify::tooltip_of(step), step.aimed_at()) else { return false };
    let says = |words: &str| {
        has_all_of(tooltip, words)
            && !["as", "all"].iter().any(|more| spells_out(tooltip, &format!("{words} {more}")))
    };
    says(name) || icon.shows_icon(&name.to_lowercase()) && icon.icon.iter().any(|meaning| says(meaning))
}
