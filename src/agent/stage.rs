//! Where runs take place: a surface, with what the eye knows of it. It may outlast a run.

use std::sync::Arc;

use super::Agent;
use super::ending::Ending;
use super::eye::Eye;
use crate::domain::{Action, Error, Result, Status};
use crate::policy::{Gate, Origins};
use crate::surface::{Activity, Browser, BrowserOptions, Desktop, Surface};
use crate::task::Resolved;

pub struct Stage<'a> {
    /// None until its browser has been opened.
    pub surface: Option<Box<dyn Surface + 'a>>,
    pub browser: BrowserOptions,
    pub eye: Eye,
}

impl Agent {
    pub(super) fn stage(&self, task: &mut Resolved, desktop: Option<Desktop>) -> Result<Stage<'static>> {
        let browser =
            BrowserOptions { head_start: self.head_start.clone(), ..self.options.browser_options(task)? };
        Ok(Stage { browser, ..self.stage_on(desktop) })
    }

    pub(super) fn stage_on<'a>(&self, surface: Option<impl Surface + 'a>) -> Stage<'a> {
        Stage {
            surface: surface.map(|surface| Box::new(surface) as _),
            browser: BrowserOptions::default(),
            eye: Eye::new(self.sight.clone(), !self.options.pixels_only),
        }
    }
}

impl Stage<'_> {
    /// Opens the browser and its first page, unless there is a surface already. Gives an ending if the gate forbids the page.
    pub async fn open(
        &mut self,
        location: Option<&str>,
        task: &Resolved,
        gate: &Gate,
    ) -> Result<Option<Ending>> {
        if self.surface.is_some() {
            return Ok(None);
        }
        let origins = gate.origins.clone();
        let browser =
            Browser::open(&self.browser, Arc::new(move |address: &str| origins.allows(address))).await?;
        open_first_page(self.surface.insert(Box::new(browser)).as_mut(), location, task, gate).await
    }

    pub fn parts(&mut self) -> Result<(&mut dyn Surface, &mut Eye)> {
        let surface = self.surface.as_mut().ok_or_else(|| Error::new("Nothing is open", "Open it first"))?;
        Ok((surface.as_mut(), &mut self.eye))
    }

    /// Gives a warning if the login was to be saved, and was not.
    pub async fn close(self, agent: &Agent, status: Status) -> Option<String> {
        let mut surface = self.surface?;
        let warning = agent.options.save_login(surface.as_mut(), status).await;
        surface.close().await;
        warning
    }
}

/// `location` is where a resumed run had got to. A page that answered a form may not load by itself.
async fn open_first_page(
    surface: &mut dyn Surface,
    location: Option<&str>,
    task: &Resolved,
    gate: &Gate,
) -> Result<Option<Ending>> {
    let allow = |address: Option<&str>| {
        if let Some(url) = address.and_then(|address| Origins::parse(address).ok()) {
            gate.origins.allow(url);
        }
    };
    // An attached browser's run began wherever its tab was.
    allow(location.filter(|_| task.url.is_none()));
    if let Some(url) = location.filter(|url| gate.origins.allows(url)) {
        surface.perform(&Action::Navigate { url: url.into() }, &task.secrets).await?;
        if matches!(surface.settle(gate.time_left()).await?, Activity { failure: None, refused: None, .. }) {
            return Ok(None);
        }
    }
    match &task.url {
        Some(url) => {
            surface.perform(&Action::Navigate { url: Origins::parse(url)?.into() }, &task.secrets).await?;
        }
        // An attached browser starts where it is.
        None => allow(surface.capture().await?.location.as_deref()),
    }
    let activity = surface.settle(gate.time_left()).await?;
    match activity.failure.filter(|failure| failure.starts_with("GET")) {
        Some(failure) => {
            Err(Error::new(format!("The first page did not load: {failure}"), "Check the address"))
        }
        None => {
            Ok(activity.refused.map(|address| Ending::new(Status::Blocked, gate.origins.refusal(&address))))
        }
    }
}
