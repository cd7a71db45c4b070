//! Puts cookies and local storage into the browser, and takes them out.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Browser;
use super::cdp::{Fault, ROOT};
use super::page::{Page, until};
use super::state::Licence;
use super::storage_file::{Cookie, SESSION, StorageState, Store};
use crate::domain::{Error, Result};

/// In a kept profile. The browser itself drops session cookies when it closes, and most logins are such.
const SESSION_FILE: &str = "handeye-session.json";

impl Browser {
    pub(super) async fn restore(&self, stored: &StorageState) -> Result<()> {
        let cookies: Vec<Value> = stored.cookies.iter().map(for_the_browser).collect();
        let setting = self.cdp.call(ROOT, "Storage.setCookies", json!({ "cookies": cookies }));
        setting.await.map_err(|fault| not_taken("cookies", fault))?;
        let setting = stored.origins.iter().map(|Store { origin, local_storage }| {
            let items = json!(local_storage);
            (
                origin.clone(),
                format!("{items}.map((item) => localStorage.setItem(item.name, item.value)).length"),
            )
        });
        let stored = self.on_each_origin::<usize>(setting.collect()).await;
        stored.map(drop).map_err(|fault| not_taken("local storage", fault))
    }

    pub(super) async fn storage_state(&self) -> Result<StorageState> {
        let listing =
            "Object.keys(localStorage).sort().map((name) => ({ name, value: localStorage.getItem(name) }))";
        let visited: Vec<String> = self.state.borrow().origins.iter().cloned().collect();
        let items =
            self.on_each_origin(visited.iter().map(|it| (it.clone(), listing.into())).collect()).await?;
        let stores =
            visited.into_iter().zip(items).map(|(origin, local_storage)| Store { origin, local_storage });
        let origins = stores.filter(|store| !store.local_storage.is_empty()).collect();
        Ok(StorageState { cookies: self.cookies().await?, origins })
    }

    /// A file that cannot be used only costs a login.
    pub(super) async fn resume_session(&self, profile: &Path) {
        if let Ok(session) = StorageState::read(&profile.join(SESSION_FILE)) {
            self.restore(&session).await.ok();
        }
    }

    pub(super) async fn keep_session(&self, profile: &Path) -> Result<()> {
        let mut cookies = self.cookies().await?;
        cookies.retain(|cookie| cookie.expires == SESSION);
        StorageState { cookies, origins: Vec::new() }.write(&profile.join(SESSION_FILE))
    }

    async fn cookies(&self) -> Result<Vec<Cookie>> {
        let mut reply = self.cdp.call(ROOT, "Storage.getCookies", json!({})).await?;
        Ok(reply["cookies"].as_array_mut().into_iter().flatten().filter_map(from_the_browser).collect())
    }

    /// Only a document of an origin can reach its storage. An empty one stands in, and no server hears of it.
    async fn on_each_origin<T: DeserializeOwned>(
        &self,
        scripts: Vec<(String, String)>,
    ) -> std::result::Result<Vec<T>, Fault> {
        if scripts.is_empty() {
            return Ok(Vec::new());
        }
        let made = self.cdp.call(ROOT, "Target.createTarget", json!({ "url": "about:blank" })).await?;
        let id = made["targetId"].as_str().unwrap_or_default();
        let answers = self.in_the_stand_in(id, scripts).await;
        // Also after a failure: an attached browser outlives the run.
        let closed = self.close_the_stand_in(id).await;
        answers.and_then(|answers| closed.map(|()| answers))
    }

    async fn in_the_stand_in<T: DeserializeOwned>(
        &self,
        id: &str,
        scripts: Vec<(String, String)>,
    ) -> std::result::Result<Vec<T>, Fault> {
        let tab = until(&self.state, |state| state.tab(id).cloned()).await?;
        self.state
            .send_modify(|state| state.tab_mut(id).into_iter().for_each(|it| it.licence = Licence::StandIn));
        let page = Page { cdp: self.cdp.clone(), state: self.state.clone(), tab };
        page.call("Network.setBypassServiceWorker", json!({ "bypass": true })).await?;
        let mut answers = Vec::new();
        for (origin, script) in scripts {
            self.state.send_modify(|state| state.activity.navigated = false);
            page.call("Page.navigate", json!({ "url": origin })).await?;
            until(&self.state, |state| state.activity.navigated.then_some(())).await?;
            answers.push(page.ask(&script).await?);
        }
        Ok(answers)
    }

    async fn close_the_stand_in(&self, id: &str) -> std::result::Result<(), Fault> {
        self.cdp.call(ROOT, "Target.closeTarget", json!({ "targetId": id })).await?;
        until(&self.state, |state| state.tab(id).is_none().then_some(())).await
    }
}

fn for_the_browser(cookie: &Cookie) -> Value {
    let mut param = json!(Cookie { has_cross_site_ancestor: None, ..cookie.clone() });
    if let Some(site) = &cookie.partition_key {
        let crosses = cookie.has_cross_site_ancestor.unwrap_or(true);
        param["partitionKey"] = json!({ "topLevelSite": site, "hasCrossSiteAncestor": crosses });
    }
    param
}

fn from_the_browser(cookie: &mut Value) -> Option<Cookie> {
    let key = cookie["partitionKey"].take();
    cookie["partitionKey"] = key["topLevelSite"].clone();
    cookie["_crHasCrossSiteAncestor"] = key["hasCrossSiteAncestor"].clone();
    serde_json::from_value(cookie.take()).ok()
}

fn not_taken(part: &str, fault: Fault) -> Error {
    match fault {
        Fault::Rejected(why) => Error::new(
            format!("The browser does not take the {part} of --storage-state: {why}"),
            "Save the state afresh",
        ),
        fault => fault.into(),
    }
}
