//! Noticing that the screen has changed between the look and the action.

use std::time::{Duration, Instant};

use super::effect::{BETWEEN_LOOKS, PATIENCE};
use super::eye::differ;
use super::state::Run;
use crate::domain::{Candidate, Rect, Result, Step, record};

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
            let has_changed = match step.taken {
                Some(_) => areas.iter().any(|area| differ(&seen, &now, *area)),
                None => now != seen,
            };
            if has_changed {
                self.see_afresh().await?;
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
}
