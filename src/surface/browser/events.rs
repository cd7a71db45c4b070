//! Keeps the state in step with the browser's events, and answers those that hold the browser up.

use std::time::Instant;

use serde_json::json;

use super::cdp::{Cdp, Event};
use super::origin::{self, MayLoad};
use super::state::{State, World};
use super::{auth, downloads, requests, scripts, targets, watch};
use crate::surface::{Dialog, DialogKind};

pub struct Listener {
    pub cdp: Cdp,
    pub may_load: MayLoad,
}

impl Listener {
    pub fn hear(&self, state: &mut State, event: &Event) {
        state.events_heard += 1;
        match &*event.method {
            "Target.attachedToTarget" => targets::attached(&self.cdp, state, event),
            "Target.detachedFromTarget" => targets::detached(&self.cdp, state, event.text("/sessionId")),
            "Fetch.requestPaused" => requests::admit_or_refuse(&self.cdp, &self.may_load, state, event),
            "Fetch.authRequired" => auth::answer(&self.cdp, state, event),
            "Browser.downloadWillBegin" => downloads::begin(&self.cdp, state, event),
            "Browser.downloadProgress" => downloads::advance(state, event),
            _ => {
                if let Some(tab) = state.sessions.get(&event.session_id).cloned() {
                    watch::hear(&self.cdp, state, &tab, event);
                    state.log.hear(event);
                    hear_scripts(state, event);
                    hear_network(state, &tab, event);
                    self.hear_page(state, &tab, event);
                }
            }
        }
    }

    fn hear_page(&self, state: &mut State, id: &str, event: &Event) {
        let Some(tab) = state.tab_mut(id) else { return };
        let about_top = event.text("/frameId") == id;
        match &*event.method {
            "Page.frameNavigated" => {
                let frame = event.text("/frame/id");
                state.traffic.replace_document(frame, Some(event.text("/frame/loaderId")));
                state.origins.extend(origin::web_origin(event.text("/frame/url")));
                if frame == id {
                    self.arrived(state, id, event);
                }
            }
            "Page.frameDetached" if event.text("/reason") == "remove" => {
                state.traffic.replace_document(event.text("/frameId"), None);
            }
            "Page.navigatedWithinDocument" if about_top => tab.url = event.text("/url").to_owned(),
            "Page.frameStoppedLoading" if about_top && tab.blank_since.is_none() => tab.awaited = None,
            "Page.downloadWillBegin" if about_top => tab.awaited = None,
            "Network.requestWillBeSent" if about_top && event.text("/type") == "Document" => {
                tab.awaited = Some(event.text("/requestId").to_owned());
            }
            "Network.loadingFailed" if tab.awaited.as_deref() == Some(event.text("/requestId")) => {
                tab.awaited = None;
            }
            "Page.javascriptDialogOpening" => {
                let kind = match event.text("/type") {
                    "confirm" => DialogKind::Confirm,
                    "prompt" => DialogKind::Prompt,
                    "beforeunload" => DialogKind::Leave,
                    _ => DialogKind::Alert,
                };
                tab.dialog = Some(Dialog { kind, message: event.text("/message").to_owned() });
                tab.dialog_source = event.text("/url").to_owned();
                tab.default_answer = event.text("/defaultPrompt").to_owned();
                // Tabs may share a process, so one's dialog can block another.
                targets::show(&self.cdp, state, id);
            }
            "Page.fileChooserOpened" => {
                tab.chooser =
                    event.params["backendNodeId"].as_u64().map(|node| (event.session_id.clone(), node));
                let asking = Dialog { kind: DialogKind::File, message: "Choose a file".to_owned() };
                tab.dialog = tab.chooser.as_ref().map(|_| asking);
            }
            "Page.javascriptDialogClosed" => tab.dialog = None,
            "Inspector.targetCrashed" if event.session_id == tab.session => tab.crashed = true,
            _ => {}
        }
    }

    fn arrived(&self, state: &mut State, id: &str, event: &Event) {
        let Some(tab) = state.tab_mut(id) else { return };
        let (url, unreachable) = (event.text("/frame/url"), event.text("/frame/unreachableUrl"));
        if url == "about:blank" && tab.blank_since.is_some() {
            return;
        }
        tab.url = match unreachable {
            "" => format!("{url}{}", event.text("/frame/urlFragment")),
            _ => unreachable.to_owned(),
        };
        let was_blank = tab.blank_since.take().is_some();
        tab.awaited = None;
        origin::narrow_licence(tab);
        // A document from a service worker or a cache came with no request that could be stopped.
        if url.starts_with("http") && !origin::admits(&self.may_load, tab, url) {
            if was_blank {
                targets::close(&self.cdp, id);
            } else {
                self.cdp.send(&tab.session, "Runtime.evaluate", json!({ "expression": "history.back()" }));
            }
            state.activity.refused = Some(url.to_owned());
        }
        if id == state.front {
            state.activity.navigated = true;
            state.traffic.prompted = false;
        }
    }
}

fn hear_network(state: &mut State, tab: &str, event: &Event) {
    let failure = match &*event.method {
        "Network.requestWillBeSent" => {
            state.traffic.begin(tab, event, Instant::now());
            None
        }
        "Network.responseReceived" => state.traffic.answer(event, Instant::now()),
        "Network.loadingFinished" | "Network.loadingFailed" => state.traffic.end(event, Instant::now()),
        _ => None,
    };
    state.activity.failure = state.activity.failure.take().or(failure);
}

fn hear_scripts(state: &mut State, event: &Event) {
    match &*event.method {
        "Runtime.executionContextCreated" if event.text("/context/name") == scripts::WORLD => {
            let frame = event.text("/context/auxData/frameId").to_owned();
            let id = event.text("/context/uniqueId").to_owned();
            state.worlds.retain(|world| world.frame != frame);
            let number = event.params["context"]["id"].as_i64().unwrap_or_default();
            state.worlds.push(World { id, number, session: event.session_id.clone(), frame });
        }
        "Runtime.executionContextDestroyed" => {
            state.worlds.retain(|world| world.id != event.text("/executionContextUniqueId"));
        }
        "Runtime.bindingCalled" if event.text("/name") == scripts::DOWNLOAD => state.downloads.expect_one(),
        "Runtime.executionContextsCleared" => state.worlds.retain(|world| world.session != event.session_id),
        "Runtime.bindingCalled" if event.text("/name") == scripts::REPORT => {
            state.activity.invalid_form.get_or_insert_with(|| event.text("/payload").to_owned());
        }
        _ => {}
    }
}
