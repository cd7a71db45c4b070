//! One request and its response, over HTTP.

use std::time::Duration;

use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};

use super::anthropic;
use super::endpoint::Endpoint;
use super::provider::Provider;
use crate::domain::{Error, Result};
use crate::http;

const CONNECT_LIMIT: Duration = Duration::from_secs(5);
pub const MOST_REPLY_BYTES: usize = 4 << 20;

pub struct Transport {
    client: reqwest::Client,
    url: url::Url,
    headers: HeaderMap,
}

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

/// Why there is no response to read.
pub enum Breakdown {
    TimedOut,
    Unreachable(String),
    TooLong,
}

impl From<reqwest::Error> for Breakdown {
    fn from(error: reqwest::Error) -> Self {
        if error.is_timeout() && !error.is_connect() {
            Self::TimedOut
        } else {
            Self::Unreachable(cause(error))
        }
    }
}

impl Transport {
    pub fn new(endpoint: &Endpoint, timeout: Duration) -> Result<Self> {
        let mut client = http::client()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_LIMIT)
            .timeout(timeout);
        if endpoint.is_loopback() {
            client = client.no_proxy();
            if endpoint.url.scheme() == "http" {
                // A local server needs no certificates, and the machine may have none.
                client = client.tls_certs_only([]);
            }
        }
        let client = client.build().map_err(|error| {
            Error::new(
                format!("HTTP cannot be set up: {}", cause(error)),
                "Install the system's CA certificates",
            )
        })?;
        Ok(Self { client, url: endpoint.url.clone(), headers: headers(endpoint) })
    }

    pub async fn post(&self, body: String) -> std::result::Result<Response, Breakdown> {
        let request = self.client.post(self.url.clone()).headers(self.headers.clone()).body(body);
        let (mut response, mut bytes) = (request.send().await?, Vec::new());
        while let Some(chunk) = response.chunk().await? {
            if bytes.len() + chunk.len() > MOST_REPLY_BYTES {
                return Err(Breakdown::TooLong);
            }
            bytes.extend_from_slice(&chunk);
        }
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Response { status: response.status().as_u16(), headers: response.headers().clone(), text })
    }
}

fn headers(endpoint: &Endpoint) -> HeaderMap {
    let mut headers = HeaderMap::new();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    let (name, scheme) = if endpoint.provider == Provider::Anthropic {
        headers.insert("anthropic-version", HeaderValue::from_static(anthropic::VERSION));
        (HeaderName::from_static("x-api-key"), "")
    } else {
        (AUTHORIZATION, "Bearer ")
    };
    let key = endpoint.key.as_ref().and_then(|key| HeaderValue::from_str(&format!("{scheme}{key}")).ok());
    if let Some(mut key) = key {
        key.set_sensitive(true);
        headers.insert(name, key);
    }
    headers
}

/// The URL stays out, since it may hold a key.
fn cause(error: reqwest::Error) -> String {
    http::cause(&error.without_url())
}
