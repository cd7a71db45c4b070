//! The requests in flight: which are worth waiting for, and which failed.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use url::Url;

use super::cdp::Event;

/// For data that an action sent.
const SENDING_PATIENCE: Duration = Duration::from_secs(120);
/// For a frame's document, and for what an action asked of the page's own site.
const READING_PATIENCE: Duration = Duration::from_secs(8);
/// For the rest, which may be a long poll.
const IDLE_PATIENCE: Duration = Duration::from_millis(2500);
/// For the body of a `fetch`, which may be a stream, or never be read.
const BODY_PATIENCE: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Traffic {
    requests: HashMap<String, Request>,
    /// Addresses that a page asked for by itself and that stayed open.
    long_polls: HashSet<String>,
    /// What begins now is taken for an action's doing, and not for a page's own.
    pub prompted: bool,
}

struct Request {
    tab: String,
    frame: String,
    loader: String,
    /// Without its query, which differs from poll to poll.
    address: String,
    /// As in `POST /save`, where a failure is worth reporting.
    name: Option<String>,
    may_be_poll: bool,
    awaited_until: Instant,
}

impl Traffic {
    /// Takes a `Network.requestWillBeSent`, and tells whether it sends data.
    pub fn begin(&mut self, tab: &str, event: &Event, now: Instant) -> bool {
        let (kind, method, loader) =
            (event.text("/type"), event.text("/request/method"), event.text("/loaderId"));
        let Ok(url) = Url::parse(event.text("/request/url")) else { return false };
        let address = url[..url::Position::AfterPath].to_owned();
        self.retire_long_polls(now);
        // A request without a loader is for a worker's script, whose end only the worker hears of.
        if matches!(kind, "EventSource" | "Media" | "Ping" | "Prefetch" | "Preflight" | "CSPViolationReport")
            || !url.has_host()
            || loader.is_empty()
        {
            return false;
        }
        let document = kind == "Document";
        let sends = !matches!(method, "GET" | "HEAD" | "OPTIONS");
        let own = document || Url::parse(event.text("/documentURL")).is_ok_and(|page| same_site(&page, &url));
        let known_poll = !document && self.long_polls.contains(&address);
        let patience = match (document || (own && self.prompted), sends) {
            _ if known_poll => Duration::ZERO,
            (true, true) => SENDING_PATIENCE,
            (true, false) => READING_PATIENCE,
            (false, _) => IDLE_PATIENCE,
        };
        let frame = event.text("/frameId");
        let matters = (own && sends) || (document && frame == tab);
        let request = Request {
            tab: tab.to_owned(),
            frame: frame.to_owned(),
            loader: loader.to_owned(),
            address,
            name: matters.then(|| format!("{method} {}", url.path())),
            may_be_poll: patience == IDLE_PATIENCE && matches!(kind, "XHR" | "Fetch"),
            awaited_until: now + patience,
        };
        self.requests.insert(event.text("/requestId").to_owned(), request);
        sends
    }

    /// Takes a `Network.responseReceived`, and gives the failure that it shows.
    pub fn answer(&mut self, event: &Event, now: Instant) -> Option<String> {
        let request = self.requests.get_mut(event.text("/requestId"))?;
        let patience = if event.text("/type") == "Fetch" { BODY_PATIENCE } else { IDLE_PATIENCE };
        request.awaited_until = request.awaited_until.min(now + patience);
        request.may_be_poll = false;
        let name = request.name.take()?;
        let status = event.params["response"]["status"].as_u64().filter(|&status| status >= 400)?;
        Some(format!("{name} answered {status}"))
    }

    /// Takes a `Network.loadingFinished` or `Network.loadingFailed`, and gives the failure that it shows.
    pub fn end(&mut self, event: &Event) -> Option<String> {
        let name = self.requests.remove(event.text("/requestId"))?.name?;
        let error = event.text("/errorText");
        (!matches!(error, "" | "net::ERR_ABORTED")).then(|| format!("{name} failed with {error}"))
    }

    /// Forgets what a frame's earlier documents asked for, and for a top frame what the whole tab did.
    pub fn replace_document(&mut self, frame: &str, loader: Option<&str>) {
        self.requests.retain(|_, request| {
            (request.frame != frame && request.tab != frame) || Some(request.loader.as_str()) == loader
        });
    }

    pub fn is_busy(&self, tab: &str, now: Instant) -> bool {
        self.requests.values().any(|request| request.tab == tab && now < request.awaited_until)
    }

    pub fn retire_long_polls(&mut self, now: Instant) {
        let stale =
            self.requests.extract_if(|_, request| request.may_be_poll && request.awaited_until <= now);
        self.long_polls.extend(stale.map(|(_, request)| request.address));
    }
}

/// Tells a site's own API from a third party's counters. Too generous under suffixes such as `co.uk`.
fn same_site(page: &Url, request: &Url) -> bool {
    match (page.domain(), request.domain()) {
        (Some(page), Some(request)) => page.rsplit('.').take(2).eq(request.rsplit('.').take(2)),
        _ => !page.has_host() || page.host() == request.host(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn request(method: &str, url: &str) -> Event {
        let params = json!({
            "requestId": url, "loaderId": "loader", "frameId": "tab", "type": "XHR",
            "documentURL": "https://www.shop.test/", "request": { "method": method, "url": url },
        });
        Event { method: "Network.requestWillBeSent".into(), session_id: String::new(), params }
    }

    #[test]
    fn a_long_poll_is_waited_for_once() {
        let (mut traffic, start) = (Traffic::default(), Instant::now());
        traffic.begin("tab", &request("POST", "https://www.shop.test/poll?n=1"), start);
        assert!(traffic.is_busy("tab", start));
        let later = start + IDLE_PATIENCE;
        traffic.prompted = true;
        traffic.begin("tab", &request("POST", "https://www.shop.test/poll?n=2"), later);
        assert!(!traffic.is_busy("tab", later));
    }

    #[test]
    fn a_slow_save_is_waited_for_and_a_third_party_is_not() {
        let (mut traffic, start) = (Traffic { prompted: true, ..Traffic::default() }, Instant::now());
        traffic.begin("tab", &request("POST", "https://counter.test/hit"), start);
        assert!(!traffic.is_busy("tab", start + READING_PATIENCE));
        assert!(traffic.begin("tab", &request("POST", "https://api.shop.test/save"), start));
        assert!(traffic.is_busy("tab", start + READING_PATIENCE));
    }
}
