//! Asks one model, until there is a reply or asking again is useless.

use std::fmt;
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::Duration;

use serde_json::Value;

use super::endpoint::{Endpoint, real_environment};
use super::failure::{Cause, Failure};
use super::message::{Fault, Prompt, Reply, Usage, rough_tokens};
use super::picture::{self, Encoded};
use super::provider::Provider;
use super::quirk::Quirks;
use super::redact::Redactor;
use super::retry::{self, MOST_TRIES, Patience};
use super::schema::ordered_json;
use super::sizing::Limits;
use super::transport::{Breakdown, MOST_REPLY_BYTES, Response, Transport};
use super::{anthropic, chat};
use crate::domain::{Error, Result};

pub struct Client {
    endpoint: Endpoint,
    transport: Transport,
    redactor: Redactor,
    limits: Limits,
    patience: Patience,
    /// The `Quirks` that earlier calls got a reply with.
    learned: AtomicU8,
}

/// What follows from one try.
enum Next {
    Take(Reply),
    Adapt(Quirks),
    /// The error stands if no try is left.
    Retry(Option<Duration>, Error),
    Stop(Error),
}

impl Client {
    /// `model` is `PROVIDER:NAME`, and `url` replaces the provider's base URL. Uses no network.
    pub fn new(model: &str, url: Option<&str>) -> Result<Self> {
        let endpoint = Endpoint::of_model(model, url, &real_environment)?;
        let (limits, patience) = (endpoint.provider.image_limits(&endpoint.model), Patience::with(&endpoint));
        Self::at(endpoint, limits, patience)
    }

    pub(super) fn at(endpoint: Endpoint, limits: Limits, patience: Patience) -> Result<Self> {
        let transport = Transport::new(&endpoint, patience.timeout)?;
        let redactor = Redactor::new(endpoint.key.as_deref(), &endpoint.url);
        Ok(Self { endpoint, transport, redactor, limits, patience, learned: AtomicU8::new(0) })
    }

    pub fn name(&self) -> &str {
        &self.endpoint.name
    }

    /// The size at which `ask` sends an image, so that the server does not rescale it.
    pub fn size_sent(&self, size: (u32, u32)) -> (u32, u32) {
        self.limits.fit(size)
    }

    /// An error means that asking again is useless.
    pub async fn ask(&self, prompt: &Prompt) -> Result<Reply> {
        let parts = picture::encode(&prompt.parts, self.limits).await?;
        if self.endpoint.provider.serves_claude(&self.endpoint.model) {
            anthropic::check_images(&parts)?;
        }
        let (mut quirks, mut tries) = (Quirks(self.learned.load(Ordering::Relaxed)), 1);
        loop {
            let request = self.request(prompt, &parts, quirks);
            let next = match self.transport.post(request.clone()).await {
                Ok(response) => self.after_response(&response, &request, quirks, tries),
                Err(breakdown) => self.after_breakdown(breakdown, tries),
            };
            match next {
                Next::Take(reply) => {
                    self.learned.fetch_or(quirks.0, Ordering::Relaxed);
                    return Ok(self.finished(reply, prompt, &parts));
                }
                Next::Adapt(more) => quirks = more,
                Next::Retry(wait, _) if tries < MOST_TRIES => {
                    tokio::time::sleep(wait.unwrap_or_else(|| self.patience.backoff(tries))).await;
                    tries += 1;
                }
                Next::Retry(_, error) | Next::Stop(error) => return Err(error),
            }
        }
    }

    fn request(&self, prompt: &Prompt, parts: &[Encoded], quirks: Quirks) -> String {
        let body = match self.endpoint.provider {
            Provider::Anthropic => anthropic::request(&self.endpoint.model, prompt, parts, quirks),
            _ => chat::request(&self.endpoint, prompt, parts, quirks),
        };
        ordered_json(&body)
    }

    fn after_response(&self, response: &Response, request: &str, quirks: Quirks, tries: u32) -> Next {
        let body: Value = serde_json::from_str(&response.text).unwrap_or_default();
        let Some(failure) = Failure::find(response.status, &body, &response.text) else {
            return self.read(&body, &response.text);
        };
        match (failure.cause(), quirks.after(&failure, request)) {
            (Some(Cause::Moderation), _) => {
                let refusal = Some(Fault::Refused(failure.message));
                return Next::Take(Reply::new(String::new(), refusal, Usage::default()));
            }
            (None, Some(more)) => return Next::Adapt(more),
            _ => {}
        }
        let error = failure.explain(&self.endpoint, &self.redactor.quote(&failure.message), tries);
        if !retry::is_worthwhile(self.endpoint.provider, &failure, &response.headers) {
            return Next::Stop(error);
        }
        let now = jiff::Timestamp::now();
        match retry::requested_wait(&response.headers, failure.retry_delay.as_deref(), now) {
            Some(wait) if wait > self.patience.longest_wait => {
                let mend = format!("Try again in {} s, as the server asks", wait.as_secs());
                Next::Stop(Error::new(error.problem(), mend))
            }
            wait => Next::Retry(wait, error),
        }
    }

    fn read(&self, body: &Value, text: &str) -> Next {
        let reply = match self.endpoint.provider {
            Provider::Anthropic => anthropic::reply(body),
            _ => chat::reply(body),
        };
        // A gateway's passing fault can look like this, so it gets its retries.
        let nonsense = || {
            Next::Retry(
                None,
                self.not_from_the_api(&format!("is no chat reply: `{}`", self.redactor.quote(text))),
            )
        };
        reply.map_or_else(nonsense, Next::Take)
    }

    fn after_breakdown(&self, breakdown: Breakdown, tries: u32) -> Next {
        let (url, flag) = (self.endpoint.shown_url(), self.endpoint.flag);
        match breakdown {
            Breakdown::TooLong => {
                Next::Stop(self.not_from_the_api(&format!("is longer than {} MiB", MOST_REPLY_BYTES >> 20)))
            }
            Breakdown::TimedOut => {
                let limit = self.patience.timeout.as_secs();
                let problem = format!("{url} gave no answer within {limit} s, in {tries} tries");
                Next::Retry(None, Error::new(problem, format!("Try again later, or choose a faster {flag}")))
            }
            Breakdown::Unreachable(why) => {
                let problem =
                    format!("{url} was not reached in {tries} tries: {}", self.redactor.quote(&why));
                let mend = if self.endpoint.official {
                    "Check the network and any proxy".to_owned()
                } else {
                    format!("Start the server, or check {flag}-url")
                };
                Next::Retry(None, Error::new(problem, mend))
            }
        }
    }

    fn not_from_the_api(&self, sign: &str) -> Error {
        let mend = format!("Check that {}-url is the base URL of the provider's API", self.endpoint.flag);
        Error::new(format!("The answer of {} {sign}", self.endpoint.shown_url()), mend)
    }

    fn finished(&self, reply: Reply, prompt: &Prompt, parts: &[Encoded]) -> Reply {
        let tokens = |part: &Encoded| match part {
            Encoded::Text(text) => rough_tokens(text),
            Encoded::Image { size, .. } => self.limits.tokens(*size),
        };
        let input = rough_tokens(&prompt.system) + parts.iter().map(tokens).sum::<u64>();
        let fault = match reply.fault {
            Some(Fault::Refused(why)) => Some(Fault::Refused(self.redactor.quote(&why))),
            other => other,
        };
        Reply {
            text: self.redactor.reply(&reply.text),
            fault,
            usage: reply.usage.or_estimate(input, &reply.text),
        }
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} at {}", self.name(), self.endpoint.shown_url())
    }
}
