//! Taking a candidate's actions, and finding out what they did.

use std::time::{Duration, Instant};

use super::Event;
use super::ending::Ending;
use super::eye::{View, differ};
use super::run::Run;
use crate::domain::{Action, Candidate, Effect, Error, Expect, Purpose, Result, Status, Step, Verb};
use crate::policy::{Gate, Origins};
use crate::surface::{Activity, Surface};
use crate::task::Resolved;
use crate::verify::{self, Aftermath};

/// How long a page that shows no sign of work is watched for a late effect, or for a late target.
const PATIENCE: Duration = Duration::from_millis(1200);
const BETWEEN_LOOKS: Duration = Duration::from_millis(150);

pub async fn open_first_page(
    surface: &mut dyn Surface,
    task: &Resolved,
    gate: &Gate,
) -> Result<Option<Ending>> {
    match &task.url {
        Some(url) => {
            surface.perform(&Action::Navigate { url: Origins::parse(url)?.into() }, &task.secrets).await?
        }
        // An attached browser starts where it is.
        None => surface
            .capture()
            .await?
            .location
            .and_then(|url| Origins::parse(&url).ok())
            .into_iter()
            .for_each(|url| gate.origins().allow(url)),
    }
    let activity = surface.settle(gate.time_left()).await?;
    match activity.failure.filter(|failure| failure.starts_with("GET")) {
        Some(failure) => {
            Err(Error::new(format!("The first page did not load: {failure}"), "Check the address"))
        }
        None => Ok(activity.refused.map(|address| Ending::new(Status::Blocked, Origins::refusal(&address)))),
    }
}

impl Run<'_> {
    /// Looks again just before acting. True if the target has moved, or a missing one may since have come.
    pub async fn look_is_stale(&mut self, step: &Step) -> Result<bool> {
        let seen = self.view.frame.image.clone();
        let (area, patience) = match step.action() {
            Some(Candidate { aim: Some(aim), actions, .. }) if !actions.is_empty() => {
                (aim.bounds, Duration::ZERO)
            }
            None if self.view.frame.dialog.is_none() => {
                (Default::default(), PATIENCE.saturating_sub(self.last_action.elapsed()))
            }
            _ => return Ok(false),
        };
        let began = Instant::now();
        loop {
            let now = self.surface.capture().await?.image;
            if if step.taken.is_some() { differ(&seen, &now, area) } else { now != seen } {
                self.view = self.eye.look(self.surface, None).await?;
                return Ok(true);
            } else if began.elapsed() >= patience {
                return Ok(false);
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
    }

    /// Fills in the step's effect. Gives an ending if the gate stopped it.
    pub async fn act(&mut self, chosen: &Candidate, step: &mut Step) -> Result<Option<Ending>> {
        let before = self.view.clone();
        let named_by_the_task = chosen.purpose == Purpose::Act
            && matches!(self.plan.intents[chosen.intent].verb, Verb::Click | Verb::Open);
        self.surface.permit_popup(named_by_the_task);
        for action in &chosen.actions {
            if let Action::Type { text } | Action::AnswerDialog { text: Some(text), .. } = action
                && text.has_secret()
            {
                let location = match before.frame.dialog {
                    Some(_) => before.frame.location.clone(),
                    None => self.surface.keyboard_location().await.unwrap_or_default(),
                };
                if let Some(refusal) = self.gate.refusal_to_type(text, location.as_deref()) {
                    self.note_effect(step, Effect::Missing(refusal.clone()))?;
                    return Ok(Some(Ending::new(Status::Blocked, refusal)));
                }
                step.aimed_at().into_iter().for_each(|field| self.eye.hide(field));
            }
            self.surface.perform(action, &self.task.secrets).await?;
            self.last_action = Instant::now();
        }
        let (effect, activity) = match &chosen.actions[..] {
            [] => (Effect::Seen(chosen.summary.clone()), Activity::default()),
            _ => self.watch(chosen, &before).await?,
        };
        step.sent = activity.sent;
        step.navigated =
            activity.navigated || activity.switched_tab || before.frame.location != self.view.frame.location;
        self.note_effect(step, effect)?;
        Ok(activity.refused.map(|address| Ending::new(Status::Blocked, Origins::refusal(&address))))
    }

    /// Looks as soon as the page is at rest, and goes on looking for a while if the effect has not come.
    async fn watch(&mut self, chosen: &Candidate, before: &View) -> Result<(Effect, Activity)> {
        let hurried =
            self.plan.intents.get(chosen.intent + 1).is_some_and(|next| matches!(next.verb, Verb::Pause(_)));
        let patient = chosen.purpose == Purpose::Act && chosen.expect == Expect::Change && !hurried;
        let mut activity = Activity::default();
        loop {
            activity.absorb(self.surface.settle(self.gate.time_left()).await?);
            self.view = self.eye.look(self.surface, Some(&self.view)).await?;
            let after = &self.view;
            let seen = Aftermath {
                before: &before.screen,
                after: &after.screen,
                activity: &activity,
                dialog: after.frame.dialog.as_ref(),
                moved_on: before.frame.location != after.frame.location,
                restyled: &|area| differ(&before.frame.image, &after.frame.image, area),
            };
            let effect = verify::effect(chosen, &seen, &self.task.secrets);
            if !patient
                || !matches!(effect, Effect::Missing(_))
                || activity.refused.is_some()
                || self.last_action.elapsed() > PATIENCE
            {
                return Ok((effect, activity));
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
    }

    fn note_effect(&mut self, step: &mut Step, effect: Effect) -> Result<()> {
        self.recorder.effect(step.number, &effect)?;
        let (Effect::Seen(seen) | Effect::Missing(seen) | Effect::Rejected(seen)) = &effect;
        (self.report)(Event::Effect { expected: matches!(effect, Effect::Seen(_)), seen: seen.clone() });
        step.effect = Some(effect);
        Ok(())
    }
}
