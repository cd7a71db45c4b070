//! Launches a browser or attaches to one, and makes it ready for the first action.

use std::path::{Path, PathBuf};

use serde_json::json;
use tokio::sync::watch::Sender;
use tokio::task::JoinSet;

use super::cdp::{Cdp, Fault, ROOT, Wire};
use super::endpoint::Endpoint;
use super::events::Listener;
use super::look::Picture;
use super::origin::MayLoad;
use super::page::{Page, until};
use super::shelf::Shelf;
use super::state::{Scope, State};
use super::{Browser, HeadStart, Keyring, StorageState, find};
use crate::domain::{Error, Result, Secrets};
use crate::surface::Activity;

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

impl Browser {
    /// Tabs load only those documents whose address `may_load` accepts.
    #[tracing::instrument(name = "launch", skip_all)]
    pub async fn open(options: &BrowserOptions, may_load: MayLoad) -> Result<Self> {
        let mut browser = match &options.cdp {
            Some(endpoint) => Self::attach(&Endpoint::parse(endpoint)?, may_load).await?,
            None => Self::launch(options, may_load).await?,
        };
        browser.state.send_modify(|state| state.overheard = options.watched.then(Default::default));
        browser.intercept_requests(options).await?;
        if let Some(folder) = &options.downloads {
            browser.direct_downloads(folder, &options.secrets).await?;
        }
        let page = browser.await_the_first_page().await?;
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

    /// Set on the browser and not on each tab, this also catches a new tab's first request.
    async fn intercept_requests(&self, options: &BrowserOptions) -> Result<()> {
        let stopped =
            if options.keyring.is_empty() { json!({ "resourceType": "Document" }) } else { json!({}) };
        let answers = !options.keyring.is_empty() || options.cdp.is_none();
        self.state.send_modify(|state| state.auth.keyring = options.keyring.clone());
        let interception = json!({ "patterns": [stopped], "handleAuthRequests": answers });
        self.cdp.call(ROOT, "Fetch.enable", interception).await?;
        Ok(())
    }

    async fn direct_downloads(&mut self, folder: &Path, secrets: &Secrets) -> Result<()> {
        let path = folder.to_string_lossy();
        let behaviour = json!({ "behavior": "allowAndName", "downloadPath": path, "eventsEnabled": true });
        self.cdp.call(ROOT, "Browser.setDownloadBehavior", behaviour).await?;
        self.state.send_modify(|state| state.downloads.are_reported = true);
        self.shelf = Some(Shelf::new(folder.to_owned(), secrets.clone()));
        Ok(())
    }

    async fn await_the_first_page(&self) -> Result<Page> {
        let pages = json!({
            "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": [{ "type": "page" }],
        });
        self.cdp.call(ROOT, "Target.setAutoAttach", pages).await?;
        until(&self.state, |state| (state.disconnected || !state.tabs.is_empty()).then_some(())).await?;
        let page = self.page()?;
        // A navigation that overtakes the tab's preparation goes unreported, or crashes the page.
        match page.ask::<serde_json::Value>("handeye.pulseAfterFrame()").await {
            Ok(_) | Err(Fault::Interrupted | Fault::Rejected(_)) => Ok(page),
            Err(fault) => Err(fault.into()),
        }
    }
}
