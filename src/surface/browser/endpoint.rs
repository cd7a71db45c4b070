//! Finds the socket and the front page of a browser that is already running.

use std::fmt::Display;
use std::time::Duration;

use serde_json::{Value, json};
use url::Url;

use super::cdp::{Cdp, ROOT};
use crate::domain::{Error, Result};

pub struct Endpoint(Url);

impl Endpoint {
    pub fn parse(written: &str) -> Result<Self> {
        let full = if written.contains("://") { written.to_owned() } else { format!("http://{written}") };
        match Url::parse(&full) {
            Ok(url) if matches!(url.scheme(), "http" | "ws") => Ok(Self(url)),
            _ => Err(Error::new(
                "The --cdp endpoint is not an http or ws address",
                "Give one such as http://127.0.0.1:9222",
            )),
        }
    }

    /// Names the host alone: the rest of the address may hold a token.
    pub fn dead(&self, why: impl Display) -> Error {
        Error::new(
            format!("No browser answers at {}: {why}", self.0.origin().ascii_serialization()),
            "Start one with --remote-debugging-port=PORT and a --user-data-dir, and pass that port to --cdp",
        )
    }

    pub async fn socket(&self) -> Result<String> {
        if self.0.scheme() == "ws" {
            return Ok(self.0.to_string());
        }
        let version = self.get("/json/version").await.map_err(|error| {
            self.dead(if error.is_timeout() { "it is silent" } else { "the connection failed" })
        })?;
        let socket = version["webSocketDebuggerUrl"].as_str();
        socket.map(str::to_owned).ok_or_else(|| self.dead("what listens there is something else"))
    }

    /// The target that was last in use, or a new one if the browser has no page.
    pub async fn front_page(&self, cdp: &Cdp) -> Result<String> {
        let first_page = |targets: &Value, id: &str| {
            let is_page = |target: &&Value| {
                target["type"] == "page"
                    && !target["url"].as_str().is_some_and(|url| url.starts_with("devtools:"))
            };
            Some(targets.as_array()?.iter().find(is_page)?[id].as_str()?.to_owned())
        };
        // Only this list is in order of use, but a proxy may not pass it on.
        if let Some(page) = first_page(&self.get("/json/list").await.unwrap_or_default(), "id") {
            return Ok(page);
        }
        let targets = cdp.call(ROOT, "Target.getTargets", json!({})).await?;
        if let Some(page) = first_page(&targets["targetInfos"], "targetId") {
            return Ok(page);
        }
        let created = cdp.call(ROOT, "Target.createTarget", json!({ "url": "about:blank" })).await?;
        Ok(created["targetId"].as_str().unwrap_or_default().to_owned())
    }

    async fn get(&self, path: &str) -> reqwest::Result<Value> {
        let mut url = self.0.clone();
        url.set_scheme("http").ok();
        url.set_path(path);
        crate::http::install_tls_provider();
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(Duration::from_secs(5));
        let body = client.build()?.get(url).send().await?.bytes().await?;
        Ok(serde_json::from_slice(&body).unwrap_or_default())
    }
}
