//! From a run's trajectory to an episode. The trajectory holds no secret, so neither does the episode.

use std::path::Path;

use image::RgbImage;

use super::episode::{Bytes, Episode, Move, Route};
use super::look::{Gist, Look};
use super::route::strings_used;
use super::template::{Template, Values, literal};
use crate::domain::{Author, Intent, Plan, Progress, Purpose, Result, Status, Step, Verb};
use crate::onnx::Encoder;
use crate::trajectory::{self, Past, Trajectory};

const LONGEST_WARNING: usize = 400;

/// None for a run that teaches nothing: one that was `unverified`, blocked or cut short, or that took no step.
pub fn episode_of(run_dir: &Path, app: &str, encoder: &Encoder) -> Result<Option<Episode>> {
    let run = Trajectory::read(run_dir)?;
    let Past { plan, steps, .. } = run.past()?;
    let ending = run.ending.as_ref().filter(|ending| matches!(ending.status, Status::Done | Status::Failed));
    let Some(ending) = ending.filter(|_| !steps.is_empty()) else { return Ok(None) };
    let words = plan.parts.iter().map(|part| part.words.as_str()).collect::<Vec<_>>().join("\n");
    let (template, values) = Template::of(&words, &strings_used(&words, plan.intents.iter(), steps.last()));
    let meaning = Bytes::of_vector(&encoder.sentences(&[&literal(&template.text)])?[0]);
    let mut episode = Episode {
        app: app.into(),
        task: template.text,
        meaning,
        warning: None,
        routes: vec![],
        moves: vec![],
    };
    if ending.status == Status::Failed {
        episode.warning = Some(values.slotted(&ending.reason).chars().take(LONGEST_WARNING).collect());
        return Ok(Some(episode));
    }
    episode.routes = routes_of(&plan, &steps);
    // A replay that only the task's checks bore out must not take the place of the route that it followed.
    let replayable = episode.routes.iter().filter(|route| route.replayable && !route.stated).count();
    let known = plan.parts.iter().filter(|part| part.known).count();
    if replayable < known && plan.intents.iter().all(|intent| intent.author != Author::Model) {
        return Ok(None);
    }
    let picture = |step: &Step| {
        trajectory::picture(run_dir, &run.steps.iter().find(|it| it.number == step.number)?.image)
    };
    for (at, step) in steps.iter().enumerate() {
        let Some(mut remembered) = move_of(&plan, &steps[..at], step, &values) else { continue };
        remembered.look = look_of(step, &values, picture);
        if !episode.moves.iter().any(|known| are_alike(known, &remembered)) {
            remembered.meaning = Bytes::of_vector(&encoder.sentences(&[&remembered.wording])?[0]);
            episode.moves.push(remembered);
        }
    }
    Ok(Some(episode))
}

fn routes_of(plan: &Plan, steps: &[Step]) -> Vec<Route> {
    // Which steps a condition lets through depends on the data of the day.
    if plan.intents.iter().any(|intent| matches!(intent.verb, Verb::Branch(_))) {
        return Vec::new();
    }
    (0..plan.parts.len()).filter_map(|part| route_of(plan, part, steps)).collect()
}

fn route_of(plan: &Plan, part: usize, steps: &[Step]) -> Option<Route> {
    let words = &plan.parts[part].words;
    let own: Vec<&Step> = steps
        .iter()
        .filter(|step| step.action().is_some_and(|it| plan.intents[it.intent].part == part))
        .collect();
    if let Some(last) = own.last().and_then(|step| step.action())
        && plan.intents[last.intent].verb == Verb::Goal
    {
        let evidence = last.proposal.as_ref().map_or(&[][..], |claim| &claim.evidence);
        return Route::of(words, plan, &own, evidence);
    }
    let met: Vec<&Intent> = plan
        .intents
        .iter()
        .filter(|it| it.part == part && (it.progress == Progress::Met || it.optional))
        .collect();
    let all_stated = met.iter().all(|it| it.author != Author::Model && it.verb != Verb::Goal);
    if met.len() > 1 && all_stated { Route::stated(words, &met) } else { None }
}

/// None where the step's target was read, or bore a value.
fn look_of(step: &Step, values: &Values, picture: impl Fn(&Step) -> Option<RgbImage>) -> Option<Look> {
    let target = step.aimed_at()?;
    if values.show_in(target.name()) || step.action()?.fact.is_some() {
        return None;
    }
    let in_a_row = target.kind.is_toggle() && target.name().contains(char::is_numeric);
    let under_a_value = target.group.as_ref().is_some_and(|group| values.show_in(group));
    Some(Look::of(target, &picture(step)?).without(in_a_row, under_a_value))
}

fn are_alike(one: &Move, other: &Move) -> bool {
    let [name, other_name] = [one, other].map(|it| it.look.as_ref().map(|look| &look.name));
    one.wording == other.wording
        && one.purpose == other.purpose
        && name == other_name
        && one.screen.resembles(&other.screen)
}

fn move_of(plan: &Plan, earlier: &[Step], step: &Step, values: &Values) -> Option<Move> {
    let taken = step.action()?;
    let intent = &plan.intents[taken.intent];
    // A replay must find out again that the page has no more to show, since a list may have grown.
    let useful = step.took_effect() || taken.purpose == Purpose::Scroll { pane: 0, down: true };
    let wording = plan.wording(taken.intent);
    let of_its_own_run =
        intent.author != Author::Task && wording.contains(|mark: char| mark.is_numeric() && mark != '0');
    if intent.progress != Progress::Met
        || intent.verb == Verb::Goal
        || !useful
        || values.show_in(&wording)
        || of_its_own_run
    {
        return None;
    }
    let mut own =
        earlier.iter().rev().filter_map(Step::action).take_while(|past| past.intent == taken.intent);
    let first_touch =
        taken.purpose.touches_the_target() && !own.any(|past| past.purpose.touches_the_target());
    let (purpose, screen) = (trajectory::name_of(taken.purpose), Gist::of(&step.screen));
    Some(Move { wording, meaning: Bytes::default(), purpose, first_touch, screen, look: None })
}
