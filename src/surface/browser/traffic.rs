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
/// A long poll is renewed within this time of its end.
const RENEWAL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Traffic {
    requests: HashMap<String, Request>,
    /// When each long poll last ended, by method and address.
    poll_ends: HashMap<String, Instant>,
    /// The requests that sent data since this was last asked.
    sendings: HashSet<String>,
    /// What begins now is taken for an action's doing, and not for a page's own.
    pub prompted: bool,
}

struct Request {
    tab: String,
    frame: String,
    loader: String,
    /// With its method and without its query, which differs from poll to poll.
    address: String,
    /// As in `POST /save`, where a failure is worth reporting.
    name: Option<String>,
    may_be_poll: bool,
    awaited_until: Instant,
}

impl Traffic {
    /// Takes a `Network.requestWillBeSent`.
    pub fn begin(&mut self, tab: &str, event: &Event, now: Instant) {
        let (kind, method, loader) =
            (event.text("/type"), event.text("/request/method"), event.text("/loaderId"));
        let Ok(url) = Url::parse(event.text("/request/url")) else { return };
        let address = format!("{method} {}", &url[..url::Position::AfterPath]);
        // A request without a loader is for a worker's script, whose end only the worker hears of.
        if matches!(kind, "EventSource" | "Media" | "Ping" | "Prefetch" | "Preflight" | "CSPViolationReport")
            || !url.has_host()
            || loader.is_empty()
        {
            return;
        }
        let document = kind == "Document";
        let sends = !matches!(method, "GET" | "HEAD" | "OPTIONS");
        let own = document || Url::parse(event.text("/documentURL")).is_ok_and(|page| same_site(&page, &url));
        let known_poll = self.poll_ends.remove(&address).is_some_and(|end| now < end + RENEWAL);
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
            may_be_poll: patience <= IDLE_PATIENCE && matches!(kind, "XHR" | "Fetch"),
            awaited_until: now + patience,
        };
        let id = event.text("/requestId");
        self.requests.insert(id.to_owned(), request);
        if sends && !known_poll {
            self.sendings.insert(id.to_owned());
        }
    }

    /// Takes back a request that was stopped before it went out.
    pub fn withdraw(&mut self, id: &str) {
        self.sendings.remove(id);
    }

    pub fn take_sent(&mut self) -> bool {
        !std::mem::take(&mut self.sendings).is_empty()
    }

    /// Takes a `Network.responseReceived`, and gives the failure that it shows.
    pub fn answer(&mut self, event: &Event, now: Instant) -> Option<String> {
        let request = self.requests.get_mut(event.text("/requestId"))?;
        let patience = if event.text("/type") == "Fetch" { BODY_PATIENCE } else { IDLE_PATIENCE };
        request.may_be_poll &= request.awaited_until <= now;
        request.awaited_until = request.awaited_until.min(now + patience);
        let name = request.name.take()?;
        Some(format!("{name} {}", failure_in(event)?))
    }

    /// Takes a `Network.loadingFinished` or `Network.loadingFailed`, and gives the failure that it shows.
    pub fn end(&mut self, event: &Event, now: Instant) -> Option<String> {
        let request = self.requests.remove(event.text("/requestId"))?;
        if request.may_be_poll && request.awaited_until <= now {
            self.poll_ends.retain(|_, &mut end| now < end + RENEWAL);
            self.poll_ends.insert(request.address, now);
            return None;
        }
        Some(format!("{} {}", request.name?, failure_in(event)?))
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
}

/// How a request's answer or its end shows it to have failed, as in `answered 500`.
pub fn failure_in(event: &Event) -> Option<String> {
    match (event.params["response"]["status"].as_u64(), event.text("/errorText")) {
        (Some(status @ 400..), _) => Some(format!("answered {status}")),
        (_, "" | "net::ERR_ABORTED") => None,
        (_, error) => Some(format!("failed with {error}")),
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
    fn a_long_poll_is_told_from_a_save_by_its_renewal() {
        for (pause, is_save) in [(Duration::ZERO, false), (RENEWAL, true)] {
            let (mut traffic, start) = (Traffic::default(), Instant::now());
            let first = request("POST", "https://www.shop.test/api?n=1");
            traffic.begin("tab", &first, start);
            assert!(traffic.take_sent() && traffic.is_busy("tab", start));
            let later = start + IDLE_PATIENCE;
            assert!(!traffic.is_busy("tab", later));
            traffic.end(&first, later);
            traffic.prompted = true;
            traffic.begin("tab", &request("POST", "https://www.shop.test/api?n=2"), later + pause);
            assert_eq!((traffic.take_sent(), traffic.is_busy("tab", later + pause)), (is_save, is_save));
        }
    }

    #[test]
    fn a_slow_save_is_waited_for_and_a_third_party_is_not() {
        let (mut traffic, start) = (Traffic { prompted: true, ..Traffic::default() }, Instant::now());
        traffic.begin("tab", &request("POST", "https://counter.test/hit"), start);
        assert!(!traffic.is_busy("tab", start + READING_PATIENCE));
        traffic.begin("tab", &request("POST", "https://api.shop.test/save"), start);
        assert!(traffic.is_busy("tab", start + READING_PATIENCE));
    }
}
