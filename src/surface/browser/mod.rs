//! A Chromium browser as a surface, driven over the DevTools protocol.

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
mod origin;
mod page;
mod pointer;
mod profile;
mod reel;
mod scale;
mod scripts;
mod sealed;
mod settle;
mod shelf;
mod state;
mod storage;
mod storage_file;
#[cfg(test)]
mod tests;
mod traffic;
mod troubles;
mod watch;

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
use self::cdp::{Cdp, Fault, ROOT, Wire};
use self::endpoint::Endpoint;
use self::events::Listener;
pub use self::find::{browser_version, find_browser};
pub use self::head_start::HeadStart;
use self::launch::Process;
use self::look::Picture;
use self::origin::MayLoad;
use self::page::{Page, until};
use self::reel::Reel;
use self::shelf::Shelf;
use self::state::{Scope, State};
pub use self::storage_file::StorageState;
use super::{Activity, Declared, Delivery, Frame, Surface, Testimony, Troubles};
use crate::domain::{Action, Error, Point, Rect, Result, Secrets};

#[derive(Clone)]
pub struct BrowserOptions {
    pub executable: Option<PathBuf>,
    pub args: Vec<String>,
    pub headed: bool,
    /// In CSS pixels.
    pub viewport: (u32, u32),
    /// The endpoint of a running browser to attach to. The other options then do not apply.
    pub cdp: Option<String>,
    /// A profile to use and keep, in place of a temporary one.
    pub profile: Option<PathBuf>,
    /// Cookies and local storage to start with.
    pub storage: Option<StorageState>,
    pub proxy: Option<String>,
    pub keyring: Keyring,
    /// An absolute path. With none, the browser does with downloads what it usually does.
    pub downloads: Option<PathBuf>,
    /// No download's name may hold one.
    pub secrets: Secrets,
    /// A person drives it, and their input is overheard.
    pub watched: bool,
    pub head_start: HeadStart,
}

impl Default for BrowserOptions {
    fn default() -> Self {
        Self {
            executable: None,
            args: Vec::new(),
            headed: false,
            viewport: (1280, 800),
            cdp: None,
            profile: None,
            storage: None,
            proxy: None,
            keyring: Keyring::default(),
            downloads: None,
            secrets: Secrets::default(),
            watched: false,
            head_start: HeadStart::default(),
        }
    }
}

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
    /// Launches or attaches. Tabs load only those documents whose address `may_load` accepts.
    #[tracing::instrument(name = "launch", skip_all)]
    pub async fn open(options: &BrowserOptions, may_load: MayLoad) -> Result<Self> {
        let mut browser = match &options.cdp {
            Some(endpoint) => Self::attach(&Endpoint::parse(endpoint)?, may_load).await?,
            None => Self::launch(options, may_load).await?,
        };
        browser.state.send_modify(|state| state.overheard = options.watched.then(Default::default));
        // Set on the browser and not on each tab, this also catches a new tab's first request.
        let stopped =
            if options.keyring.is_empty() { json!({ "resourceType": "Document" }) } else { json!({}) };
        let answers = !options.keyring.is_empty() || options.cdp.is_none();
        browser.state.send_modify(|state| state.auth.keyring = options.keyring.clone());
        browser
            .cdp
            .call(ROOT, "Fetch.enable", json!({ "patterns": [stopped], "handleAuthRequests": answers }))
            .await?;
        if let Some(folder) = &options.downloads {
            let path = folder.to_string_lossy();
            let behaviour =
                json!({ "behavior": "allowAndName", "downloadPath": path, "eventsEnabled": true });
            browser.cdp.call(ROOT, "Browser.setDownloadBehavior", behaviour).await?;
            browser.state.send_modify(|state| state.downloads.are_reported = true);
            browser.shelf = Some(Shelf::new(folder.clone(), options.secrets.clone()));
        }
        let pages = json!({
            "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": [{ "type": "page" }],
        });
        browser.cdp.call(ROOT, "Target.setAutoAttach", pages).await?;
        until(&browser.state, |state| (state.disconnected || !state.tabs.is_empty()).then_some(())).await?;
        let page = browser.page()?;
        // A navigation that overtakes the tab's preparation goes unreported, or crashes the page.
        match page.ask::<serde_json::Value>("handeye.pulseAfterFrame()").await {
            Ok(_) | Err(Fault::Interrupted | Fault::Rejected(_)) => {}
            Err(fault) => return Err(fault.into()),
        }
        if let Some(profile) = &browser.profile {
            browser.resume_session(profile).await;
        }
        if let Some(storage) = &options.storage {
            browser.restore(storage).await?;
        }
        browser.state.send_modify(|state| state.activity = Activity::default());
        browser.settled_tab = page.tab.id;
        Ok(browser)
    }

    async fn launch(options: &BrowserOptions, may_load: MayLoad) -> Result<Self> {
        let (process, socket) = options.head_start.or_start(options).await?;
        let (cdp, wire) = Cdp::connect(&socket).await.map_err(|why| {
            Error::new(format!("The browser started but cannot be reached: {why}"), find::INSTALL)
        })?;
        let mut browser = Self::listening(cdp, wire, may_load, options.viewport);
        browser.state.send_modify(|state| state.scope = Scope::Launched { viewport: options.viewport });
        (browser.process, browser.launched_headless) = (Some(process), !options.headed);
        browser.profile.clone_from(&options.profile);
        Ok(browser)
    }

    async fn attach(endpoint: &Endpoint, may_load: MayLoad) -> Result<Self> {
        let (cdp, wire) = Cdp::connect(&endpoint.socket().await?).await.map_err(|why| endpoint.dead(why))?;
        let browser = Self::listening(cdp, wire, may_load, BrowserOptions::default().viewport);
        let first = endpoint.front_page(&browser.cdp).await?;
        browser.state.send_modify(|state| state.scope = Scope::Attached { first });
        Ok(browser)
    }

    fn listening(cdp: Cdp, wire: Wire, may_load: MayLoad, viewport: (u32, u32)) -> Self {
        let state = Sender::new(State::default());
        let (listener, heard) = (Listener { cdp: cdp.clone(), may_load: may_load.clone() }, state.clone());
        let mut connection = JoinSet::new();
        connection.spawn(async move {
            wire.run(|event| heard.send_modify(|state| listener.hear(state, event))).await;
            heard.send_modify(|state| state.disconnected = true);
        });
        Self {
            cdp,
            state,
            may_load,
            connection,
            process: None,
            launched_headless: false,
            picture: Picture::blank(viewport),
            reel: None,
            settled_tab: String::new(),
            next_popup_permitted: false,
            profile: None,
            shelf: None,
            downloaded: Vec::new(),
        }
    }

    /// The tab that is in front now.
    fn page(&self) -> Result<Page> {
        let tab = self.state.borrow().front_tab()?.clone();
        Ok(Page { cdp: self.cdp.clone(), state: self.state.clone(), tab })
    }

    /// Fails once a server or the proxy has kept the run out.
    fn check_admission(&self) -> Result<()> {
        self.state.borrow().auth.refusal.clone().map_or(Ok(()), Err)
    }

    #[tracing::instrument(name = "input", skip_all)]
    async fn carry_out(&mut self, action: &Action, secrets: &Secrets) -> Result<()> {
        let page = self.page()?;
        self.picture.sameness = None;
        let waits = matches!(action, Action::Wait { .. });
        if page.tab.dialog.is_some()
            && !waits
            && !matches!(action, Action::AnswerDialog { .. } | Action::ChooseFile { .. })
        {
            return Err(Fault::Interrupted.into());
        }
        self.state.send_modify(|state| {
            if !waits && page.tab.dialog.is_none() {
                state.downloads.note_an_action();
            }
            state.acting = !waits;
            state.traffic.prompted = !waits;
            state.popup_permitted = std::mem::take(&mut self.next_popup_permitted);
        });
        let on_page = |point: &Point| self.picture.scale.point_to_page(*point);
        let strokes = match action {
            Action::Click { at, button, count, holding } => {
                pointer::click(on_page(at), *button, *count, holding)
            }
            Action::Hover { at } => pointer::hover(on_page(at)),
            Action::Drag { from, to } => pointer::drag(on_page(from), on_page(to)),
            Action::Scroll { at, right, down } => {
                pointer::scroll(on_page(at), on_page(&Point::new(*right, *down)))
            }
            Action::Type { text } => keyboard::type_text(&secrets.reveal(text)?),
            Action::Press { chord } => keyboard::press(chord),
            Action::Navigate { url } => return self.navigate(&page, url).await,
            Action::Back => return self.go_back(&page).await,
            Action::SwitchTab { index } => return self.switch_tab(*index),
            Action::CloseTab => return self.close_tab(&page).await,
            Action::AnswerDialog { accept, text } => {
                let text = text.as_ref().map(|text| secrets.reveal(text)).transpose()?;
                return self.answer_dialog(&page, *accept, text).await;
            }
            Action::ChooseFile { path } => return self.choose_file(&page, path).await,
            Action::Wait { time } => {
                let mut changes = self.state.subscribe();
                timeout(*time, changes.wait_for(|state| state.front_tab().is_err())).await.ok();
                return self.page().map(drop);
            }
        };
        Ok(input::deliver(&page, strokes).await?)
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
