//! Pausing while a person has the mouse and the keyboard.

use std::future::pending;
use std::time::{Duration, Instant};

use tokio::sync::watch::Receiver;
use tokio::time::timeout;

use super::Event;
use super::ending::Ending;
use super::state::Run;
use crate::domain::{Result, Status};
use crate::policy::Clock;
use crate::surface::{Control, STOP_KEY};

/// Runs beside the loop, so that a pause is told at once. It ends only when nobody hands back.
pub async fn oversee(
    control: Option<Receiver<Control>>,
    clock: &Clock,
    patience: Duration,
    report: impl Fn(Event),
) -> Ending {
    let Some(mut control) = control else { return pending().await };
    while control.wait_for(|control| *control == Control::Person).await.is_ok() {
        clock.set_running(false);
        report(Event::Paused { hand_back: format!("Tap the {STOP_KEY} key to hand back") });
        if timeout(patience, control.wait_for(|control| *control != Control::Person)).await.is_err() {
            let seconds = patience.as_secs_f32();
            let reason = format!(
                "A person took over, and did not hand back in {seconds} seconds. Go on with `handeye resume`"
            );
            return Ending::new(Status::Blocked, reason);
        }
        clock.set_running(true);
        report(Event::Resumed);
    }
    pending().await
}

impl Run<'_> {
    /// Whether what was seen may no longer hold.
    pub fn a_person_intervened(&self) -> bool {
        self.surface.control().is_some_and(|control| *control.borrow() != Control::Agent)
    }

    pub async fn wait_for_hand_back(&mut self) -> Result<()> {
        while let Some(mut control) = self.surface.control().filter(|_| self.a_person_intervened()) {
            _ = control.wait_for(|control| *control != Control::Person).await.map(drop);
            self.surface.take_back().await?;
            self.see_afresh().await?;
            self.last_action = Instant::now();
        }
        Ok(())
    }
}
