//! Addresses, history, tabs and dialogs.

use std::path::Path;

use serde_json::json;
use url::Url;

use super::cdp::{Fault, ROOT};
use super::page::{Page, until};
use super::{Browser, origin, targets};
use crate::domain::{Error, Result};

impl Browser {
    pub(super) async fn navigate(&self, page: &Page, address: &str) -> Result<()> {
        if !Url::parse(address).is_ok_and(|url| url.scheme() != "javascript") {
            let mend = "Give one in full, such as https://example.com/";
            return Err(Error::new(format!("`{address}` is not the address of a page"), mend));
        }
        if !self.admits(page, address) {
            return Ok(());
        }
        match page.call("Page.navigate", json!({ "url": address })).await {
            Ok(reply) => match reply["errorText"].as_str() {
                // A refusal, a download or an error status: settling reports what matters of these.
                None | Some("" | "net::ERR_ABORTED" | "net::ERR_HTTP_RESPONSE_CODE_FAILURE") => Ok(()),
                Some(code) => Err(not_loaded(address, code)),
            },
            Err(Fault::Interrupted) => Ok(()),
            Err(Fault::Silent) => {
                self.cdp.send(&page.tab.session, "Page.stopLoading", json!({}));
                Err(not_loaded(address, "no answer"))
            }
            Err(Fault::Rejected(why)) => Err(not_loaded(address, &why)),
            Err(fault) => Err(fault.into()),
        }
    }

    /// Does nothing on a tab's first page.
    pub(super) async fn go_back(&self, page: &Page) -> Result<()> {
        let history = page.call("Page.getNavigationHistory", json!({})).await?;
        let before = history["currentIndex"].as_u64().and_then(|index| index.checked_sub(1));
        let Some(entry) = before.map(|index| &history["entries"][index as usize]) else { return Ok(()) };
        if entry["url"].as_str().is_some_and(|url| url != "about:blank" && self.admits(page, url)) {
            match page.call("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] })).await {
                Ok(_) | Err(Fault::Interrupted) => {}
                Err(fault) => return Err(fault.into()),
            }
        }
        Ok(())
    }

    /// Covers the addresses for which no request is made, such as `data:` and `chrome:`.
    fn admits(&self, page: &Page, address: &str) -> bool {
        let admitted = origin::admits(&self.may_load, &page.tab, address);
        if !admitted {
            self.state.send_modify(|state| state.activity.refused = Some(address.to_owned()));
        }
        admitted
    }

    pub(super) fn switch_tab(&self, index: usize) -> Result<()> {
        let ids: Vec<String> = self.state.borrow().tabs.iter().map(|tab| tab.id.clone()).collect();
        let id = ids.get(index).ok_or_else(|| {
            Error::new(
                format!("There is no tab {}", index + 1),
                format!("Choose among the {} open", ids.len()),
            )
        })?;
        self.state.send_modify(|state| targets::show(&self.cdp, state, id));
        Ok(())
    }

    pub(super) async fn close_tab(&self, page: &Page) -> Result<()> {
        if self.state.borrow().tabs.len() == 1 {
            return Err(Error::new("The only tab cannot be closed", "Leave it open"));
        }
        self.cdp.call(ROOT, "Target.closeTarget", json!({ "targetId": page.tab.id })).await?;
        until(&self.state, |state| state.obstacle(&page.tab.id)).await?;
        Ok(())
    }

    pub(super) async fn choose_file(&self, page: &Page, path: &Path) -> Result<()> {
        let Some((session, node)) = self.close_chooser(page) else { return Ok(()) };
        let files = json!({ "files": [path.to_string_lossy()], "backendNodeId": node });
        self.cdp.call(&session, "DOM.setFileInputFiles", files).await?;
        Ok(())
    }

    /// The browser shows no chooser of its own, so there is only our record of it to close.
    fn close_chooser(&self, page: &Page) -> Option<(String, u64)> {
        let chooser = page.tab.chooser.clone()?;
        self.state.send_modify(|state| {
            state.tab_mut(&page.tab.id).into_iter().for_each(|tab| (tab.chooser, tab.dialog) = (None, None))
        });
        Some(chooser)
    }

    /// Does nothing if the dialog has gone, as when a person has answered it.
    pub(super) async fn answer_dialog(&self, page: &Page, accept: bool, text: Option<String>) -> Result<()> {
        if self.close_chooser(page).is_some() {
            return Ok(());
        }
        let answer =
            json!({ "accept": accept, "promptText": text.as_ref().unwrap_or(&page.tab.default_answer) });
        match self.cdp.call(&page.tab.session, "Page.handleJavaScriptDialog", answer).await {
            Ok(_) | Err(Fault::Rejected(_)) => Ok(()),
            Err(fault) => Err(fault.into()),
        }
    }
}

fn not_loaded(address: &str, why: &str) -> Error {
    if why.contains("ERR_CERT") {
        return Error::new(
            format!("The certificate of {address} is not trusted ({why})"),
            "Mend or install the certificate; for a test server, pass --browser-arg=--ignore-certificate-errors",
        );
    }
    let mend = if why.contains("ERR_UNSAFE_PORT") {
        "Serve it on another port, or pass --browser-arg=--explicitly-allowed-ports=PORT"
    } else if ["PROXY", "TUNNEL", "SOCKS"].iter().any(|word| why.contains(word)) {
        "Check --proxy, and that the proxy is running and may reach the address"
    } else {
        "Check the address, and that its server is running"
    };
    Error::new(format!("{address} did not load ({why})"), mend)
}
