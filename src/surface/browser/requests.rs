//! Every request for a document stops here before it is sent, and so does each of its redirects.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::cdp::{Cdp, Event, ROOT};
use super::origin::{self, MayLoad};
use super::state::{Licence, State};
use super::targets;

/// Takes a `Fetch.requestPaused`.
pub fn admit_or_refuse(cdp: &Cdp, may_load: &MayLoad, state: &mut State, event: &Event) {
    let (request, frame, url) =
        (event.text("/requestId"), event.text("/frameId"), event.text("/request/url"));
    // Others stop here only so that their challenges can be answered.
    if event.text("/resourceType") != "Document" {
        return let_through(cdp, request);
    }
    match state.tab(frame) {
        Some(tab) if tab.licence == Licence::StandIn => return answer_with_an_empty_page(cdp, request),
        // A link that is marked as a download and leads to another origin is followed like any other.
        Some(_) => state.downloads.expect_none(),
        None => {}
    }
    if state.stops_forms && event.text("/request/method") != "GET" {
        state.activity.failure = Some("its form was kept from being sent".into());
        state.traffic.withdraw(event.text("/networkId"));
        return stop(cdp, request);
    }
    let Some(tab) = state.tab_mut(frame) else { return let_through(cdp, request) };
    tab.awaited = Some(event.text("/networkId").to_owned());
    if origin::admits(may_load, tab, url) {
        return let_through(cdp, request);
    }
    stop(cdp, request);
    match tab.blank_since {
        Some(_) => targets::close(cdp, &tab.id),
        None => tab.awaited = None,
    }
    if event.text("/redirectedRequestId").is_empty() {
        state.traffic.withdraw(event.text("/networkId"));
    }
    state.activity.refused = Some(url.to_owned());
}

fn let_through(cdp: &Cdp, request: &str) {
    cdp.send(ROOT, "Fetch.continueRequest", json!({ "requestId": request }));
}

fn stop(cdp: &Cdp, request: &str) {
    // Any other reason would put an error page in place of the present one.
    cdp.send(ROOT, "Fetch.failRequest", json!({ "requestId": request, "errorReason": "Aborted" }));
}

fn answer_with_an_empty_page(cdp: &Cdp, request: &str) {
    let empty = json!({
        "requestId": request, "responseCode": 200, "body": STANDARD.encode("<link rel=icon href=data:,>"),
        "responseHeaders": [{ "name": "Content-Type", "value": "text/html" }],
    });
    cdp.send(ROOT, "Fetch.fulfillRequest", empty);
}
