//! Taking a candidate's actions, and finding out what they did.

use std::time::{Duration, Instant};

use super::ending::Ending;
use super::eye::{View, differ};
use super::run::Run;
use super::{Event, access, download};
use crate::domain::{
    Action, Author, Candidate, Effect, Expect, Kind, Purpose, Rect, Result, Risk, Ruling, Status, Step, Verb,
    Verdict, record,
};
use crate::surface::{Activity, Delivery};
use crate::verify::{self, Aftermath};

/// How long a page that shows no sign of work is watched for a late effect, or for a late target.
const PATIENCE: Duration = Duration::from_millis(1200);
const BETWEEN_LOOKS: Duration = Duration::from_millis(150);

impl Run<'_> {
    /// Looks again just before acting. True if the target has moved, or a missing one may since have come.
    pub async fn look_is_stale(&mut self, step: &Step) -> Result<bool> {
        let seen = self.view.frame.image.clone();
        let (areas, patience) = match step.action() {
            Some(Candidate { aim: Some(_), actions, .. }) if !actions.is_empty() => {
                (self.landmarks(step), Duration::ZERO)
            }
            None if self.view.frame.dialog.is_none() => {
                (Vec::new(), PATIENCE.saturating_sub(self.last_action.elapsed()))
            }
            _ => return Ok(false),
        };
        let began = Instant::now();
        loop {
            let now = self.surface.capture().await?.image;
            if if step.taken.is_some() {
                areas.iter().any(|area| differ(&seen, &now, *area))
            } else {
                now != seen
            } {
                self.view = self.eye.look(self.surface, None).await?;
                return Ok(true);
            } else if began.elapsed() >= patience {
                return Ok(false);
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
    }

    /// The target, and its record's name: every row has the same controls, so only that shows when another has moved there.
    fn landmarks(&self, step: &Step) -> Vec<Rect> {
        let Some(Candidate { aim: Some(aim), intent, .. }) = step.action() else { return Vec::new() };
        let name = self.plan.intents.get(*intent).and_then(|it| it.target.record.as_deref());
        let names = name.into_iter().flat_map(|name| record::mentions(&step.screen, name));
        names.map(|name| name.bounds).chain([aim.bounds]).collect()
    }

    /// A model, a person and the disk take their time, in which the target may have moved.
    pub async fn drop_if_overtaken(&mut self, step: &mut Step) -> Result<()> {
        let areas = self.landmarks(step);
        if !areas.is_empty() {
            let now = self.surface.capture().await?.image;
            if areas.into_iter().any(|area| differ(&self.view.frame.image, &now, area)) {
                (step.taken, step.overtaken) = (None, true);
            }
        }
        Ok(())
    }

    /// Fills in the step's effect. Gives an ending if the gate stopped it.
    pub async fn act(&mut self, chosen: &Candidate, step: &mut Step) -> Result<Option<Ending>> {
        let before = self.view.clone();
        let intent = &self.plan.intents[chosen.intent];
        let named_by_the_task = chosen.purpose == Purpose::Act
            && intent.author == Author::Task
            && matches!(intent.verb, Verb::Click | Verb::Open);
        let wariness = self.gate.wariness.as_ref().filter(|wariness| wariness.covers(intent));
        self.surface.permit_popup(named_by_the_task && wariness.is_none());
        let may_commit = wariness.is_none_or(|wariness| wariness.may_commit);
        self.surface.permit_forms(may_commit && chosen.purpose != Purpose::Wander);
        for action in &chosen.actions {
            if let Some(text) = action.typed().filter(|text| text.has_secret()) {
                access::issue_codes(text, &self.task.secrets).await;
                if let Some(refusal) = self.refusal_to_type_a_secret(&before).await? {
                    return self.block(step, refusal).map(Some);
                }
                let boxes = step.aimed_at().and_then(|field| step.screen.split_field(field));
                // Sight may take a box with one character in it for something else, so their places are hidden.
                for one in boxes.into_iter().flatten() {
                    self.eye.hide(None, Some(one.bounds), before.frame.location.as_deref());
                }
                self.eye.hide(
                    step.aimed_at(),
                    chosen.aim.as_ref().map(|aim| aim.bounds),
                    before.frame.location.as_deref(),
                );
            }
            let delivery = self.surface.perform(action, &self.task.secrets).await?;
            self.last_action = Instant::now();
            if let Delivery::Withheld(why) = delivery {
                self.surface.settle(self.gate.time_left()).await?;
                self.view = self.eye.look(self.surface, Some(&self.view)).await?;
                return self.note_effect(step, Effect::Missing(why)).map(|()| None);
            }
        }
        let (mut effect, activity) = match &chosen.actions[..] {
            [] => (Effect::Seen(chosen.summary.clone()), Activity::default()),
            _ => self.watch(chosen, &before).await?,
        };
        (step.sent, step.downloaded) = (activity.sent, !activity.downloaded.is_empty());
        step.navigated = activity.navigated || activity.switched_tab || has_moved_on(&before, &self.view);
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

    async fn refusal_to_type_a_secret(&mut self, before: &View) -> Result<Option<String>> {
        if self.surface.may_take_any_secret() {
            return Ok(None);
        } else if self.gate.on_desktop {
            return Ok(self
                .gate
                .refusal_to_type_a_secret_into(self.surface.keyboard_program().await?.as_ref()));
        }
        let location = match before.frame.dialog {
            Some(_) => before.frame.location.clone(),
            None => self.surface.keyboard_location().await.unwrap_or_default(),
        };
        Ok(self.gate.refusal_to_type_a_secret(location.as_deref()))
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

    fn block(&self, step: &Step, refusal: String) -> Result<Ending> {
        self.recorder.ruling(step.number, &Ruling::new(Verdict::Deny, &refusal))?;
        Ok(Ending::new(Status::Blocked, refusal))
    }

    /// Looks as soon as the page is at rest, and goes on looking for a while if the effect has not come.
    async fn watch(&mut self, chosen: &Candidate, before: &View) -> Result<(Effect, Activity)> {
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
                return Ok((download::evidence(&activity.downloaded), activity));
            } else if !patient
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
