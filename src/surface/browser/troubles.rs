//! The latest failed requests and console errors, kept to explain a run that goes wrong.

use std::collections::HashMap;

use serde_json::Value;
use url::Url;

use super::cdp::Event;
use super::traffic::failure_in;
use crate::surface::Troubles;

const MOST: usize = 10;
/// Far more than is ever shown, so that a secret is scrubbed before the text is cut where it shows.
const LONGEST_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct Log {
    /// The method and address of each request that has had no answer yet.
    open: HashMap<String, String>,
    pub troubles: Troubles,
}

impl Log {
    pub fn hear(&mut self, event: &Event) {
        let id = event.text("/requestId");
        match &*event.method {
            "Network.requestWillBeSent" => self.open.extend(name_of(event).map(|name| (id.to_owned(), name))),
            "Network.responseReceived" => {
                if let Some(failure) = failure_in(event)
                    && let Some(name) = self.open.remove(id)
                {
                    keep(&mut self.troubles.requests, format!("{name} {failure}"));
                }
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                if let Some((name, failure)) = self.open.remove(id).zip(failure_in(event)) {
                    keep(&mut self.troubles.requests, format!("{name} {failure}"));
                }
            }
            "Runtime.consoleAPICalled" if matches!(event.text("/type"), "error" | "assert") => {
                let words: Vec<String> =
                    event.params["args"].as_array().into_iter().flatten().map(shown).collect();
                keep(&mut self.troubles.console, words.join(" "));
            }
            "Runtime.exceptionThrown" => {
                let thrown = shown(&event.params["exceptionDetails"]["exception"]);
                keep(
                    &mut self.troubles.console,
                    format!("{} {thrown}", event.text("/exceptionDetails/text")),
                );
            }
            _ => {}
        }
    }
}

fn name_of(event: &Event) -> Option<String> {
    let url = Url::parse(event.text("/request/url")).ok().filter(Url::has_host)?;
    let name = format!("{} {}", event.text("/request/method"), crate::http::shown(&url));
    // The browser asks for it unbidden.
    (url.path() != "/favicon.ico").then_some(name)
}

/// A value of the page's, and of an error not its stack.
fn shown(remote: &Value) -> String {
    match (&remote["value"], remote["description"].as_str()) {
        (Value::String(text), _) => text.clone(),
        (_, Some(description)) => description.split("\n    at ").next().unwrap_or_default().to_owned(),
        (Value::Null, None) => String::new(),
        (value, None) => value.to_string(),
    }
}

fn keep(latest: &mut Vec<String>, mut entry: String) {
    entry.truncate(entry.floor_char_boundary(LONGEST_BYTES));
    latest.retain(|known| *known != entry);
    latest.push(entry);
    latest.drain(..latest.len().saturating_sub(MOST));
}
