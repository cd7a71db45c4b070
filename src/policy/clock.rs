//! A run's time budget, which stands still while a person has taken over.

use std::time::{Duration, Instant};

use tokio::sync::watch;

#[derive(Clone)]
pub struct Clock(watch::Sender<Reading>);

#[derive(Clone, Copy)]
struct Reading {
    left: Duration,
    /// When that much was left. None while the clock stands.
    since: Option<Instant>,
}

impl Clock {
    pub fn start(time: Duration) -> Self {
        Self(watch::Sender::new(Reading { left: time, since: Some(Instant::now()) }))
    }

    pub fn left(&self) -> Duration {
        let Reading { left, since } = *self.0.borrow();
        left.saturating_sub(since.map_or(Duration::ZERO, |since| since.elapsed()))
    }

    pub fn set_running(&self, running: bool) {
        self.0.send_replace(Reading { left: self.left(), since: running.then(Instant::now) });
    }

    pub async fn run_out(&self) {
        let mut changes = self.0.subscribe();
        loop {
            let running = changes.borrow_and_update().since.is_some();
            tokio::select! {
                () = tokio::time::sleep(self.left()), if running => return,
                _ = changes.changed() => {}
            }
        }
    }
}
