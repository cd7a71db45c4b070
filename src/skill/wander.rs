//! Finding the way where the task gives none: through the likeliest door, and back where it leads nowhere.

use super::door::{self, Door};
use super::offer::{Offers, settled};
use super::{Situation, scroll};
use crate::domain::{Action, Author, Expect, Intent, Key, Purpose, Result, Screen, Step, Verb};
use crate::verify;

const MOST_DOORS: usize = 10;
const MOST_DOORS_OFF_A_ROUTE: usize = 3;
const DEEPEST: usize = 4;
/// A door further back must be this much likelier to be worth the way.
const DETOUR: f32 = 0.1;

/// The steps that led from where the intent began to this screen.
pub fn trail<'a>(situation: &Situation<'a>) -> Vec<&'a Step> {
    let mut trail: Vec<&Step> = Vec::new();
    for step in situation.own_steps() {
        match step.purpose() {
            Some(Purpose::Wander) if step.took_effect() || step.dead_end => {
                // A menu closes as its entry is followed, so that one step back undoes both.
                while step.navigated && trail.pop_if(|menu| !menu.navigated).is_some() {}
                trail.push(step);
            }
            Some(Purpose::Search) if step.navigated => trail.push(step),
            // What is sought belongs to the record, and is not on the way to it.
            Some(Purpose::OpenRecord) if step.navigated && step.took_effect() => trail.clear(),
            Some(Purpose::Retreat) => _ = trail.pop(),
            _ => {}
        }
    }
    trail
}

fn best_door<'a>(situation: &Situation, screen: &'a Screen) -> Result<Option<Door<'a>>> {
    let tried: Vec<String> =
        situation.steps_to(Purpose::Wander).filter_map(Step::aimed_at).map(door::caption).collect();
    // The link that the run came by leads only here.
    let came_by = situation.arrival().and_then(Step::aimed_at).map(door::caption);
    let mut doors = door::doors(situation, screen)?;
    doors.retain(|it| {
        !tried.contains(&door::caption(it.element)) && Some(door::caption(it.element)) != came_by
    });
    Ok(doors.into_iter().reduce(|best, next| if next.promise > best.promise { next } else { best }))
}

fn may_wander(situation: &Situation) -> bool {
    let (intent, own) = (situation.intent(), situation.own_steps());
    // A model that guessed wrongly will know better, and so will the task's own words where a memory is stale.
    intent.author == Author::Task
        && !situation.has_acted()
        && !own.iter().any(|step| step.edited().is_some())
        && verify::edit_at_stake(situation.plan, situation.steps).is_none()
        && !is_at_the_form_it_opened(situation)
}

fn is_at_the_form_it_opened(situation: &Situation) -> bool {
    let inputs = situation.screen.elements.iter().filter(|it| it.kind.is_input() && it.label.is_some());
    situation.intent().verb.fills()
        && situation.earlier_intents().find(|it| !it.verb.fills()).is_some_and(Intent::makes_a_record)
        && inputs.count() > 2
}

/// Takes only a door that the task names, or one that has just come up in a menu.
pub fn by_the_task_s_words(offers: &mut Offers) -> Result<()> {
    through_doors(offers, door::NAMED)
}

/// Takes any door with some promise, and goes back to the start when there is none.
pub fn anywhere(offers: &mut Offers) -> Result<()> {
    let situation = offers.situation;
    // Where the task has given a route, the target is near its end or nowhere.
    let has_a_route = situation.earlier_intents().any(|earlier| earlier.verb == Verb::Click);
    if !has_a_route || situation.steps_to(Purpose::Wander).count() < MOST_DOORS_OFF_A_ROUTE {
        through_doors(offers, door::LEAST_PROMISE)?;
    }
    if let Some(last) =
        trail(offers.situation).last().filter(|_| !offers.suffice() && may_wander(offers.situation))
    {
        retreat(offers, last);
    }
    Ok(())
}

fn through_doors(offers: &mut Offers, least: f32) -> Result<()> {
    let situation = offers.situation;
    if !may_wander(situation) || situation.steps_to(Purpose::Wander).count() >= MOST_DOORS {
        return Ok(());
    }
    let trail = trail(situation);
    let promise = |door: Option<Door>| door.map_or(0.0, |door| door.promise);
    let best_of = |steps: &[&Step]| {
        steps.iter().try_fold(0.0, |best, step| {
            best_door(situation, &step.screen).map(|door| promise(door).max(best))
        })
    };
    let here = best_door(situation, situation.screen)?.filter(|_| trail.len() < DEEPEST);
    let moved: Vec<&Step> =
        scroll::sweep(situation).into_iter().filter(|step| step.scrolled() && step.took_effect()).collect();
    let passed = if trail.len() < DEEPEST { best_of(&moved)? } else { 0.0 };
    let behind = best_of(&trail)?;
    if passed >= least && passed > promise(here) + 0.02 && passed + DETOUR >= behind {
        scroll::once_more(offers);
    }
    match (here, trail.last()) {
        _ if offers.suffice() => {}
        (Some(door), _) if door.promise >= least && door.promise + DETOUR >= behind => {
            offers.click(Purpose::Wander, settled(door.element));
        }
        (_, Some(last)) if behind >= least => retreat(offers, last),
        _ => {}
    }
    Ok(())
}

fn retreat(offers: &mut Offers, from: &Step) {
    if from.navigated {
        offers.go_back(from);
    } else {
        offers.unaimed(Purpose::Retreat, "close it again", vec![Action::press(Key::Escape)]).expect =
            Expect::Nothing;
    }
}
