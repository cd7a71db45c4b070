//! Tabs and embedded frames as they come and go.

use std::time::Instant;

use serde_json::json;

use super::cdp::{Cdp, Event, ROOT};
use super::scripts;
use super::state::{Licence, Scope, State, Tab};
use super::watch::Overheard;

/// A new target waits until it is told to run, so it is prepared before its first script.
pub fn attached(cdp: &Cdp, state: &mut State, event: &Event) {
    let session = event.text("/sessionId");
    let is_page = event.text("/targetInfo/type") == "page" && event.text("/targetInfo/subtype").is_empty();
    if is_page && is_ours(state, event) {
        adopt(cdp, state, event);
    } else if event.text("/targetInfo/type") == "iframe"
        && let Some(tab) = state.sessions.get(&event.session_id).cloned()
    {
        state.sessions.insert(session.to_owned(), tab);
        prepare(cdp, session, state.overheard.is_some());
    }
    cdp.send(session, "Runtime.runIfWaitingForDebugger", json!({}));
}

fn adopt(cdp: &Cdp, state: &mut State, event: &Event) {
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
        licence: if std::mem::take(&mut state.popup_permitted) { Licence::AnyOrigin } else { Licence::None },
        dialog: None,
        dialog_source: String::new(),
        default_answer: String::new(),
        chooser: None,
        crashed: false,
    });
    if let Scope::Launched { viewport: (width, height) } = state.scope {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 0, "mobile": false });
        cdp.send(session, "Emulation.setDeviceMetricsOverride", metrics);
    }
    cdp.send(session, "Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
    cdp.send(session, "Inspector.enable", json!({}));
    prepare(cdp, session, state.overheard.is_some());
    show(cdp, state, id);
}

fn prepare(cdp: &Cdp, session: &str, watched: bool) {
    let send = |method, params| cdp.send(session, method, params);
    send("Page.enable", json!({}));
    send("Page.setInterceptFileChooserDialog", json!({ "enabled": !watched }));
    send("Network.enable", json!({ "maxTotalBufferSize": 0, "maxPostDataSize": 1 }));
    send("Runtime.enable", json!({}));
    for name in [scripts::REPORT, scripts::DOWNLOAD].into_iter().chain(watched.then_some(scripts::OVERHEARD))
    {
        send("Runtime.addBinding", json!({ "name": name, "executionContextName": scripts::WORLD }));
    }
    let always = [(scripts::TIMERS, ""), (scripts::ISOLATED, scripts::WORLD)];
    for (source, world) in always.into_iter().chain(watched.then_some((scripts::OVERHEAR, scripts::WORLD))) {
        let script = json!({ "source": source, "worldName": world, "runImmediately": true });
        send("Page.addScriptToEvaluateOnNewDocument", script);
    }
    send(
        "Target.setAutoAttach",
        json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true }),
    );
}

pub fn detached(cdp: &Cdp, state: &mut State, session: &str) {
    state.sessions.remove(session);
    state.worlds.retain(|world| world.session != session);
    let Some(index) = state.tabs.iter().position(|tab| tab.session == session) else { return };
    let closed = state.tabs.remove(index);
    state.traffic.replace_document(&closed.id, None);
    if closed.id == state.front
        && let Some(next) = state.tab(&closed.opener).or(state.tabs.last()).map(|tab| tab.id.clone())
    {
        state.overheard.iter_mut().for_each(Overheard::note_closed_tab);
        show(cdp, state, &next);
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

/// Does not wait for the tab to go.
pub fn close(cdp: &Cdp, id: &str) {
    cdp.send(ROOT, "Target.closeTarget", json!({ "targetId": id }));
}
