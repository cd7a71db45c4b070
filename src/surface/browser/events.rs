//! Keeps the state in step with the browser's events, and answers those that hold the browser up.

use std::time::Instant;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::cdp::{Cdp, Event, ROOT};
use super::origin::{self, MayLoad};
use super::state::{Licence, Scope, State, Tab, World};
use super::{auth, downloads, scripts, storage_file, watch};
use crate::surface::{Dialog, DialogKind};

pub struct Listener {
    pub cdp: Cdp,
    pub may_load: MayLoad,
}

impl Listener {
    pub fn hear(&self, state: &mut State, event: &Event) {
        state.events_heard += 1;
        match &*event.method {
            "Target.attachedToTarget" => self.attached(state, event),
            "Target.detachedFromTarget" => self.detached(state, event.text("/sessionId")),
            "Fetch.requestPaused" => self.admit_or_refuse(state, event),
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

    /// A new target waits until it is told to run, so it is prepared before its first script.
    fn attached(&self, state: &mut State, event: &Event) {
        let session = event.text("/sessionId");
        let is_page =
            event.text("/targetInfo/type") == "page" && event.text("/targetInfo/subtype").is_empty();
        if is_page && is_ours(state, event) {
            self.adopt(state, event);
        } else if event.text("/targetInfo/type") == "iframe"
            && let Some(tab) = state.sessions.get(&event.session_id).cloned()
        {
            state.sessions.insert(session.to_owned(), tab);
            self.prepare(session, state.overheard.is_some());
        }
        self.cdp.send(session, "Runtime.runIfWaitingForDebugger", json!({}));
    }

    fn adopt(&self, state: &mut State, event: &Event) {
        let (id, session) = (event.text("/targetInfo/targetId"), event.text("/sessionId"));
        let opener = Some(event.text("/targetInfo/openerId")).filter(|opener| !opener.is_empty());
        let url = Some(event.text("/targetInfo/url")).filter(|_| state.tabs.is_empty());
        state.sessions.insert(session.to_owned(), id.to_owned());
        state.tabs.push(Tab {
            id: id.to_owned(),
            session: session.to_owned(),
            opener: opener.unwrap_or(&state.front).to_owned(),
            url: url.unwrap_or("about:blank").to_owned(),
            blank_since: url.is_none().then(Instant::now),
            awaited: None,
            licence: if std::mem::take(&mut state.popup_permitted) {
                Licence::AnyOrigin
            } else {
                Licence::None
            },
            dialog: None,
            dialog_source: String::new(),
            default_answer: String::new(),
            chooser: None,
            crashed: false,
        });
        if let Scope::Launched { viewport: (width, height) } = state.scope {
            let metrics =
                json!({ "width": width, "height": height, "deviceScaleFactor": 0, "mobile": false });
            self.cdp.send(session, "Emulation.setDeviceMetricsOverride", metrics);
        }
        self.cdp.send(session, "Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        self.cdp.send(session, "Inspector.enable", json!({}));
        self.prepare(session, state.overheard.is_some());
        show(&self.cdp, state, id);
    }

    fn prepare(&self, session: &str, watched: bool) {
        let send = |method, params| self.cdp.send(session, method, params);
        send("Page.enable", json!({}));
        send("Page.setInterceptFileChooserDialog", json!({ "enabled": !watched }));
        send("Network.enable", json!({ "maxTotalBufferSize": 0, "maxPostDataSize": 1 }));
        send("Runtime.enable", json!({}));
        for name in
            [scripts::REPORT, scripts::DOWNLOAD].into_iter().chain(watched.then_some(scripts::OVERHEARD))
        {
            send("Runtime.addBinding", json!({ "name": name, "executionContextName": scripts::WORLD }));
        }
        let always = [(scripts::TIMERS, ""), (scripts::ISOLATED, scripts::WORLD)];
        for (source, world) in
            always.into_iter().chain(watched.then_some((scripts::OVERHEAR, scripts::WORLD)))
        {
            let script = json!({ "source": source, "worldName": world, "runImmediately": true });
            send("Page.addScriptToEvaluateOnNewDocument", script);
        }
        send(
            "Target.setAutoAttach",
            json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true }),
        );
    }

    fn detached(&self, state: &mut State, session: &str) {
        state.sessions.remove(session);
        state.worlds.retain(|world| world.session != session);
        let Some(index) = state.tabs.iter().position(|tab| tab.session == session) else { return };
        let closed = state.tabs.remove(index);
        state.traffic.replace_document(&closed.id, None);
        if closed.id == state.front
            && let Some(next) = state.tab(&closed.opener).or(state.tabs.last()).map(|tab| tab.id.clone())
        {
            state.overheard.iter_mut().for_each(watch::Overheard::note_closing);
            show(&self.cdp, state, &next);
        }
    }

    /// Every request for a document stops here before it is sent, and so does each of its redirects.
    fn admit_or_refuse(&self, state: &mut State, event: &Event) {
        let (request, url) = (event.text("/requestId"), event.text("/request/url"));
        let go_on = || self.cdp.send(ROOT, "Fetch.continueRequest", json!({ "requestId": request }));
        // Others stop here only so that their challenges can be answered.
        if event.text("/resourceType") != "Document" {
            return go_on();
        } else if state.tab(event.text("/frameId")).is_some_and(|tab| tab.licence == Licence::StandIn) {
            let empty = json!({
                "requestId": request, "responseCode": 200, "body": STANDARD.encode("<link rel=icon href=data:,>"),
                "responseHeaders": [{ "name": "Content-Type", "value": "text/html" }],
            });
            return self.cdp.send(ROOT, "Fetch.fulfillRequest", empty);
        }
        // A link that is marked as a download and leads to another origin is followed like any other.
        if state.tab(event.text("/frameId")).is_some() {
            state.downloads.expect_none();
        }
        // Any other reason would put an error page in place of the present one.
        let stop = || {
            self.cdp.send(
                ROOT,
                "Fetch.failRequest",
                json!({ "requestId": request, "errorReason": "Aborted" }),
            )
        };
        if state.stops_forms && event.text("/request/method") != "GET" {
            state.activity.failure = Some("its form was kept from being sent".into());
            return stop();
        }
        if let Some(tab) = state.tab_mut(event.text("/frameId")) {
            tab.awaited = Some(event.text("/networkId").to_owned());
            if !origin::admits(&self.may_load, tab, url) {
                stop();
                match tab.blank_since {
                    Some(_) => self.cdp.send(ROOT, "Target.closeTarget", json!({ "targetId": tab.id })),
                    None => tab.awaited = None,
                }
                if event.text("/redirectedRequestId").is_empty() {
                    state.traffic.withdraw(event.text("/networkId"));
                }
                state.activity.refused = Some(url.to_owned());
                return;
            }
        }
        go_on();
    }

    fn hear_page(&self, state: &mut State, id: &str, event: &Event) {
        let Some(tab) = state.tab_mut(id) else { return };
        let about_top = event.text("/frameId") == id;
        match &*event.method {
            "Page.frameNavigated" => {
                let frame = event.text("/frame/id");
                state.traffic.replace_document(frame, Some(event.text("/frame/loaderId")));
                state.origins.extend(storage_file::web_origin(event.text("/frame/url")));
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
                show(&self.cdp, state, id);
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
                self.cdp.send(ROOT, "Target.closeTarget", json!({ "targetId": id }));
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

fn is_ours(state: &State, event: &Event) -> bool {
    let Scope::Attached { first } = &state.scope else { return true };
    let opener = event.text("/targetInfo/openerId");
    let is_new = event.params["waitingForDebugger"] == true;
    event.text("/targetInfo/targetId") == first
        || (is_new && (state.tab(opener).is_some() || (opener.is_empty() && state.acting)))
}

/// A tab that is not in front draws slowly or not at all.
pub fn show(cdp: &Cdp, state: &mut State, id: &str) {
    if let Some(tab) = state.tab(id).filter(|_| state.front != id) {
        cdp.send(&tab.session, "Page.bringToFront", json!({}));
        state.front = id.to_owned();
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
