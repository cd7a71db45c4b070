//! Waiting for the application to come to rest, and finding out what an action did.

use std::time::Duration;

use super::ending::Ending;
use super::eye::{View, differ};
use super::state::Run;
use super::{Event, download};
use crate::domain::{Action, Candidate, Effect, Expect, Kind, Purpose, Result, Risk, Step, Verb};
use crate::surface::Activity;
use crate::verify::{self, Aftermath};

/// How long a page that shows no sign of work is watched for a late effect, or for a late target.
pub const PATIENCE: Duration = Duration::from_millis(1200);
pub const BETWEEN_LOOKS: Duration = Duration::from_millis(150);

pub struct Settled {
    effect: Effect,
    activity: Activity,
}

impl Run<'_> {
    /// Looks as soon as the page is at rest, and goes on looking for a while if the effect has not come.
    pub async fn settle_and_see(&mut self, chosen: &Candidate, before: &View) -> Result<Settled> {
        if chosen.actions.is_empty() {
            return Ok(Settled {
                effect: Effect::Seen(chosen.summary.clone()),
                activity: Activity::default(),
            });
        }
        let hurried =
            self.plan.intents.get(chosen.intent + 1).is_some_and(|next| matches!(next.verb, Verb::Pause(_)));
        // A submenu opens only after the pointer has rested for a while.
        let hovers = matches!(chosen.actions[..], [Action::Hover { .. }])
            && (before.screen.is_desktop() || !verify::seeks_a_tooltip(chosen, &before.screen));
        let patient =
            (chosen.purpose == Purpose::Act || hovers) && chosen.expect == Expect::Change && !hurried;
        let logs_in = chosen.risk == Risk::Commits && self.plan.intents[chosen.intent].logs_in();
        let commits = chosen.risk == Risk::Commits && chosen.expect == Expect::Change;
        self.surface.keep_pictures_between(commits);
        let mut activity = Activity::default();
        loop {
            activity.absorb(self.surface.settle(self.gate.time_left()).await?);
            self.view = self.eye.look(self.surface, Some(&self.view)).await?;
            // A wiki answers 404 with the form that makes the missing page.
            let offers_an_editor =
                self.view.screen.of_kind(Kind::Field).any(|field| field.bounds.height() > 100.0);
            activity.failure.take_if(|failure| {
                failure.starts_with("GET") && failure.ends_with("404") && offers_an_editor
            });
            let (selection, after) = (self.selection(chosen).await?, &self.view);
            let mut effect = verify::effect(
                chosen,
                &Aftermath {
                    before: &before.screen,
                    after: &after.screen,
                    activity: &activity,
                    dialog: after.frame.dialog.as_ref(),
                    tooltip: after.frame.tooltip.as_deref(),
                    selection: selection.as_deref(),
                    logs_in,
                    moved_on: has_moved_on(before, after),
                    restyled: &|area| differ(&before.frame.image, &after.frame.image, area),
                },
                &self.task.secrets,
            );
            let has_said_nothing = !matches!(effect, Effect::Rejected(_)) && !verify::announces(&effect);
            if has_said_nothing
                && !activity.navigated
                && !activity.switched_tab
                && after.frame.dialog.is_none()
            {
                effect = self.passing_message(chosen, before, &activity).await?.unwrap_or(effect);
            }
            let brought_a_file = !activity.downloaded.is_empty() && chosen.expect == Expect::Change;
            if brought_a_file && !matches!(effect, Effect::Rejected(_)) {
                return Ok(Settled { effect: download::evidence(&activity.downloaded), activity });
            } else if !patient
                || !matches!(effect, Effect::Missing(_))
                || activity.refused.is_some()
                || self.last_action.elapsed() > PATIENCE
            {
                return Ok(Settled { effect, activity });
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
    }

    /// Fills in the step's effect. Gives an ending if the page tried to go where the gate forbids.
    pub fn check_the_effect(
        &mut self,
        chosen: &Candidate,
        step: &mut Step,
        before: &View,
        Settled { mut effect, activity }: Settled,
    ) -> Result<Option<Ending>> {
        (step.sent, step.downloaded) = (activity.sent, !activity.downloaded.is_empty());
        step.navigated = activity.navigated || activity.switched_tab || has_moved_on(before, &self.view);
        step.opened_a_tab = self.view.frame.tabs.len() > before.frame.tabs.len();
        if let Some(failure) = activity
            .failure
            .filter(|_| step.navigated && !step.committed() && chosen.purpose != Purpose::Retreat)
        {
            (step.dead_end, effect) = (true, Effect::Missing(format!("it led to a dead end: {failure}")));
        }
        self.note_effect(step, effect)?;
        let blocked = activity
            .refused
            .map(|address| self.block(step, self.gate.origins.refusal(&address)))
            .transpose()?;
        // The page has stayed, and a search for the target can go on elsewhere.
        Ok(blocked.filter(|_| !chosen.purpose.searches() && chosen.purpose != Purpose::OpenRecord))
    }

    /// The step's earlier actions may have gone out, so the screen is seen again.
    pub async fn note_as_withheld(&mut self, step: &mut Step, why: String) -> Result<()> {
        self.surface.settle(self.gate.time_left()).await?;
        self.view = self.eye.look(self.surface, Some(&self.view)).await?;
        self.note_effect(step, Effect::Missing(why))
    }

    /// A witness's word for a reading back: the text that it selected, or the value of an input that sight has lost.
    async fn selection(&mut self, chosen: &Candidate) -> Result<Option<String>> {
        let only_selects = chosen.actions.iter().all(|action| action.typed().is_none());
        let screen = &self.view.screen;
        match chosen.expect {
            _ if self.agent.options.pixels_only => Ok(None),
            Expect::Reads { at, .. }
                if !screen.is_desktop()
                    && screen.input_at(at).is_none()
                    && self.view.frame.dialog.is_none() =>
            {
                Ok(self.surface.witness(&[at]).await?.pop().and_then(|said| said.value))
            }
            Expect::Reads { .. } if only_selects => self.surface.selection().await,
            _ => Ok(None),
        }
    }

    fn note_effect(&mut self, step: &mut Step, effect: Effect) -> Result<()> {
        self.recorder.effect(step, &effect, self.view.frame.location.as_deref())?;
        let (Effect::Seen(seen) | Effect::Missing(seen) | Effect::Rejected(seen)) = &effect;
        (self.report)(Event::Effect { expected: matches!(effect, Effect::Seen(_)), seen: seen.clone() });
        step.effect = Some(effect);
        Ok(())
    }
}

/// A link that a script handles may leave a bare `#` in the address.
fn has_moved_on(before: &View, after: &View) -> bool {
    let [one, other] =
        [before, after].map(|view| view.frame.location.as_deref().map(|it| it.trim_end_matches('#')));
    one != other
}
