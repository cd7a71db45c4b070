//! Waits until a page has done what an action set off.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use tokio::time::{sleep, timeout};

use super::Browser;
use super::cdp::Fault;
use super::page::Page;
use crate::domain::Result;
use crate::surface::Activity;

/// A page is at rest after this many frames in a row in which nothing happened.
const CALM_FRAMES: u32 = 3;
/// Frames that were overdue come in a burst, so the calm must also last this long.
const CALM_TIME: Duration = Duration::from_millis(45);
/// Motion that goes on for longer with no work behind it is decoration.
const MOTION_PATIENCE: Duration = Duration::from_secs(2);
/// A page that does not answer for this long is busy with a script.
const SILENCE: Duration = Duration::from_millis(500);
/// How often to ask where the page's own frames cannot set the pace.
const POLL: Duration = Duration::from_millis(16);

#[derive(Deserialize, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
enum Pulse {
    Calm,
    Moving,
    Working,
}

impl Browser {
    #[tracing::instrument(name = "settle", skip_all)]
    pub(super) async fn await_rest(&mut self, limit: Duration) -> Result<Activity> {
        let mut idle_at = Some(Instant::now());
        let rested = timeout(limit, self.watch_until_calm(&mut idle_at)).await.ok().transpose()?.is_some();
        self.check_admission()?;
        let pending = !rested && (self.has_work() || idle_at.is_none_or(|at| at.elapsed() > SILENCE));
        let mut activity = Activity::default();
        self.state.send_modify(|state| {
            activity = std::mem::take(&mut state.activity);
            activity.switched_tab = self.settled_tab != state.front;
            self.settled_tab.clone_from(&state.front);
            activity.sent = state.traffic.take_sent();
            state.traffic.prompted = false;
            state.acting = false;
            state.popup_permitted = false;
        });
        self.shelve_downloads(&mut activity);
        Ok(Activity { pending, ..activity })
    }

    /// Keeps in `idle_at` when the page last answered, if it had no work then.
    async fn watch_until_calm(&mut self, idle_at: &mut Option<Instant>) -> Result<()> {
        let (mut calm_frames, mut calm_since, mut last_work) = (0, Instant::now(), Instant::now());
        while calm_frames < CALM_FRAMES || calm_since.elapsed() < CALM_TIME {
            let page = self.page()?;
            if page.tab.dialog.is_some() {
                break;
            }
            let pulse = if self.has_work() { Pulse::Working } else { self.pulse(&page).await };
            *idle_at = (pulse != Pulse::Working).then(Instant::now);
            if pulse == Pulse::Working {
                sleep(POLL).await;
                last_work = Instant::now();
            }
            if pulse == Pulse::Calm || last_work.elapsed() > MOTION_PATIENCE {
                calm_frames += 1;
                // The calm must last a while anyway, so the screenshot is taken meanwhile.
                if calm_frames == 1 && pulse == Pulse::Calm {
                    calm_frames += u32::from(self.photograph_early(&page).await);
                }
            } else {
                if let Some(reel) = self.reel.as_mut().filter(|_| !self.state.borrow().activity.navigated) {
                    reel.advance(&page).await;
                }
                (calm_frames, calm_since) = (0, Instant::now());
            }
        }
        Ok(())
    }

    /// True if a picture was taken, for which the page drew a frame.
    async fn photograph_early(&mut self, page: &Page) -> bool {
        let before = self.picture.image.clone();
        timeout(SILENCE, page.unless_leaving(self.renew_picture(page, false))).await.ok();
        !Arc::ptr_eq(&before, &self.picture.image)
    }

    pub(super) fn has_work(&self) -> bool {
        let state = self.state.borrow();
        state.front_tab().is_ok_and(|tab| {
            tab.is_loading() || state.traffic.is_busy(&tab.id, Instant::now()) || state.downloads.are_busy()
        })
    }

    /// Takes one frame of the page's time.
    async fn pulse(&self, page: &Page) -> Pulse {
        let (top, frames) =
            tokio::join!(page.ask("handeye.pulseAfterFrame()"), page.ask_frames::<Pulse>("handeye.pulse()"));
        match top {
            _ if self.has_work() || self.state.borrow().front != page.tab.id => Pulse::Working,
            Ok(Pulse::Calm) if frames.iter().any(|&frame| frame != Pulse::Calm) => Pulse::Moving,
            Ok(pulse) => pulse,
            // The document went away under the question.
            Err(Fault::Rejected(_)) => {
                sleep(POLL).await;
                Pulse::Moving
            }
            Err(_) => Pulse::Working,
        }
    }
}
