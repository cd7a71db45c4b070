//! A Chromium browser as a surface, driven over the DevTools protocol.

mod act;
mod auth;
mod cdp;
mod downloads;
mod endpoint;
mod events;
mod find;
mod head_start;
mod input;
mod inspect;
mod keyboard;
mod launch;
mod look;
mod navigate;
mod open;
mod origin;
mod page;
mod pointer;
mod profile;
mod reel;
mod requests;
mod scale;
mod scripts;
mod sealed;
mod settle;
mod shelf;
mod state;
mod storage;
mod storage_file;
mod switches;
mod targets;
#[cfg(test)]
mod tests;
mod traffic;
mod troubles;
mod watch;
mod witness;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use image::RgbImage;
use serde_json::json;
use tokio::sync::watch::Sender;
use tokio::task::JoinSet;
use tokio::time::timeout;

pub use self::auth::{Credentials, Keyring};
use self::cdp::{Cdp, ROOT};
pub use self::find::{browser_version, find_browser};
pub use self::head_start::HeadStart;
use self::launch::Process;
use self::look::Picture;
pub use self::open::BrowserOptions;
use self::origin::MayLoad;
use self::page::Page;
use self::reel::Reel;
use self::shelf::Shelf;
use self::state::State;
pub use self::storage_file::StorageState;
use super::{Activity, Delivery, Frame, Surface, Testimony, Troubles};
use crate::domain::{Action, Declared, Rect, Result, Secrets};

pub struct Browser {
    cdp: Cdp,
    state: Sender<State>,
    may_load: MayLoad,
    /// The task that runs the connection, which ends when this is dropped.
    connection: JoinSet<()>,
    /// None for a browser that was attached to.
    process: Option<Process>,
    /// One that was attached to tells by its name, which a flag can change.
    launched_headless: bool,
    picture: Picture,
    reel: Option<Reel>,
    /// The tab that was in front when the page last settled.
    settled_tab: String,
    next_popup_permitted: bool,
    /// The profile that it was launched with, if that is kept.
    profile: Option<PathBuf>,
    shelf: Option<Shelf>,
    downloaded: Vec<PathBuf>,
}

impl Browser {
    /// The tab that is in front now.
    fn page(&self) -> Result<Page> {
        let tab = self.state.borrow().front_tab()?.clone();
        Ok(Page { cdp: self.cdp.clone(), state: self.state.clone(), tab })
    }

    /// Fails once a server or the proxy has kept the run out.
    fn check_admission(&self) -> Result<()> {
        self.state.borrow().auth.refusal.clone().map_or(Ok(()), Err)
    }
}

#[async_trait]
impl Surface for Browser {
    async fn capture(&mut self) -> Result<Frame> {
        self.take_frame().await
    }

    async fn perform(&mut self, action: &Action, secrets: &Secrets) -> Result<Delivery> {
        let carried_out = self.carry_out(action, secrets).await;
        self.check_admission().and(carried_out).map(|()| Delivery::Made)
    }

    async fn settle(&mut self, limit: Duration) -> Result<Activity> {
        self.await_rest(limit).await
    }

    async fn witness(&mut self, boxes: &[Rect]) -> Result<Vec<Testimony>> {
        self.testify(boxes).await
    }

    async fn declared_controls(&mut self) -> Result<Vec<Declared>> {
        self.declared().await
    }

    async fn evaluate(&mut self, script: &str) -> Result<std::result::Result<bool, String>> {
        self.truth_of(script).await
    }

    /// Never `None`: where the address is not known, this fails.
    async fn keyboard_location(&mut self) -> Result<Option<String>> {
        self.focused_address().await.map(Some)
    }

    async fn shows_to_a_person(&mut self) -> Result<bool> {
        let version = self.cdp.call(ROOT, "Browser.getVersion", json!({})).await?;
        Ok(!self.launched_headless && !version["userAgent"].as_str().unwrap_or_default().contains("Headless"))
    }

    async fn stop_key_was_tapped(&mut self) -> Result<bool> {
        self.hear_the_stop_key().await
    }

    fn permit_popup(&mut self, permitted: bool) {
        self.next_popup_permitted = permitted;
    }

    fn permit_forms(&mut self, permitted: bool) {
        self.state.send_modify(|state| state.stops_forms = !permitted);
    }

    fn keep_pictures_between(&mut self, wanted: bool) {
        self.reel = wanted.then(Reel::new);
    }

    fn take_pictures_between(&mut self) -> Vec<Arc<RgbImage>> {
        self.reel.as_mut().map(|reel| std::mem::take(&mut reel.pictures)).unwrap_or_default()
    }

    fn is_downloading(&self) -> bool {
        self.state.borrow().downloads.are_outstanding()
    }

    async fn end_downloads(&mut self) -> Vec<PathBuf> {
        self.abandon_downloads().await;
        std::mem::take(&mut self.downloaded)
    }

    async fn storage(&mut self) -> Result<StorageState> {
        self.storage_state().await
    }

    fn troubles(&self) -> Troubles {
        self.state.borrow().log.troubles.clone()
    }

    #[tracing::instrument(name = "close", skip_all)]
    async fn close(&mut self) {
        if let Some(profile) = self.profile.take() {
            timeout(Duration::from_secs(2), self.keep_session(&profile)).await.ok();
        }
        if let Some(process) = self.process.take() {
            self.cdp.send(ROOT, "Browser.close", json!({}));
            process.end().await;
        } else {
            // The answer also shows that the release of any held key has gone out.
            timeout(Duration::from_secs(1), self.cdp.call(ROOT, "Fetch.disable", json!({}))).await.ok();
        }
        self.connection.shutdown().await;
        self.state.send_modify(|state| state.disconnected = true);
    }
}
