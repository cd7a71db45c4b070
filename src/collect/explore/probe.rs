//! Tries a task file's text as a real run from the start, so that it passes the gate and is known to work.

use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use image::RgbImage;
use serde_json::Value as Json;
use tokio_util::sync::CancellationToken;

use crate::agent::{Agent, Manner, Onlooker, Scene};
use crate::collect::disk::unwritable;
use crate::collect::run_in;
use crate::domain::{Rect, Result, Screen, Secrets, Status};
use crate::policy::Wariness;
use crate::task::{Fixture, Task, Validator};
use crate::trajectory::{self, Control, Trajectory};

pub struct Prober<'a> {
    pub agent: &'a Agent,
    pub wariness: Wariness,
    /// Where the task files are to lie.
    pub folder: &'a Path,
    pub stop: &'a CancellationToken,
}

pub struct Probe {
    pub status: Status,
    pub reason: String,
    /// None where the run broke off.
    pub sighting: Option<Sighting>,
    /// The screen before its first step, such as a log-in page.
    pub entrance: Option<Sighting>,
}

/// The screen that a probe ended on.
pub struct Sighting {
    pub screen: Arc<Screen>,
    pub location: Option<String>,
    /// As the page declares them. Sight may take one for plain text, or a link for a button.
    pub controls: Vec<Control>,
    pub password_boxes: Vec<Rect>,
    pub secrets: Secrets,
    /// Whether it shows all that the task's validators would look for on a screen.
    pub is_as_wanted: bool,
    /// With secrets painted over.
    pub picture: Option<Arc<RgbImage>>,
}

#[derive(Default)]
struct Lookout {
    first: Option<Sighting>,
    last: Option<Sighting>,
}

#[async_trait]
impl Onlooker for Lookout {
    async fn begin(&mut self, scene: Scene<'_>) -> bool {
        self.first = Some(Sighting::of(scene));
        true
    }

    async fn end(&mut self, scene: Scene<'_>, _: &Json) -> bool {
        self.last = Some(Sighting::of(scene));
        false
    }
}

impl Sighting {
    fn of(Scene { view, task, .. }: Scene<'_>) -> Self {
        Self {
            screen: view.screen.clone(),
            location: view.frame.location.clone(),
            controls: Vec::new(),
            password_boxes: view.frame.password_boxes.clone(),
            secrets: task.secrets.clone(),
            is_as_wanted: task.validators.iter().all(|validator| match validator {
                Validator::Check(check) => {
                    check.fault_on(&view.screen, view.frame.location.as_deref()).is_none()
                }
                _ => false,
            }),
            picture: None,
        }
    }
}

impl Prober<'_> {
    pub async fn probe(&self, task_file: &str) -> Result<Probe> {
        let task = Task::from_text(task_file, self.folder)?.for_a_collection();
        let temporary = || tempfile::tempdir().map_err(|why| unwritable(std::env::temp_dir(), why));
        let (home, own, mut lookout) = (temporary()?, temporary()?, Lookout::default());
        let mut fixture = Fixture::new(&task, fastrand::u64(..), own.path(), self.agent.options.timeout)?;
        let manner =
            Manner { onlooker: Some(&mut lookout), dice: None, wariness: Some(self.wariness.clone()) };
        let ended = run_in(&mut fixture, self.agent, home.path(), manner, self.stop).await;
        let outcome = fixture.reset().await.and(ended)?;
        if let Some((sighting, last)) = lookout.last.as_mut().zip(Trajectory::read(&outcome.run_dir)?.last) {
            sighting.controls = last.controls;
            sighting.picture = trajectory::picture(&outcome.run_dir, &last.image).map(Arc::new);
        }
        Ok(Probe {
            status: outcome.status,
            reason: outcome.reason,
            sighting: lookout.last,
            entrance: lookout.first,
        })
    }
}
