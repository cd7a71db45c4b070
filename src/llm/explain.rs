//! Says what a server's error means for the user, and how to mend it.

use super::endpoint::Endpoint;
use super::failure::{Cause, Failure};
use super::provider::Provider;
use crate::domain::Error;

impl Failure {
    /// `quoted` is the message with its secrets hidden.
    pub fn explain(&self, endpoint: &Endpoint, quoted: &str, tries: u32) -> Error {
        let (problem, mend) = match self.cause() {
            Some(cause) => explain_cause(cause, endpoint),
            None => explain_status(self.status, endpoint, tries),
        };
        let words = if quoted.is_empty() { String::new() } else { format!(": {quoted}") };
        Error::new(format!("{problem} (HTTP {}{words})", self.status), mend)
    }
}

fn explain_cause(cause: Cause, endpoint: &Endpoint) -> (String, String) {
    let Endpoint { name, model, flag, key_variable, provider, .. } = endpoint;
    let url = endpoint.shown_url();
    match cause {
        Cause::Moderation => (format!("{name} refused the request"), format!("Choose another {flag}")),
        Cause::NoVision => {
            let hint = match provider {
                Provider::LlamaCpp | Provider::Compatible => "; llama-server also needs its --mmproj file",
                _ => "",
            };
            (format!("{name} takes no images"), format!("Give {flag} a vision model{hint}"))
        }
        Cause::TooManyImages => (
            format!("{name} takes fewer images than the request holds"),
            "Raise the server's limit, in vLLM with --limit-mm-per-prompt".into(),
        ),
        Cause::SmallContext => {
            let remedy = match provider {
                Provider::Vllm => "Start vLLM with a larger --max-model-len",
                Provider::LlamaCpp => "Start llama-server with a larger --ctx-size",
                Provider::Ollama => "Start Ollama with a larger OLLAMA_CONTEXT_LENGTH",
                Provider::Compatible => "Start the server with a larger context",
                _ => "Choose a model with a larger context",
            };
            (format!("The context of {name} is too small"), format!("{remedy}, or use a smaller screen"))
        }
        Cause::NoCredit => (
            format!("The account has no credit or quota left for {name}"),
            format!("Add credit, raise the limit, or choose another {flag}"),
        ),
        Cause::WrongKey if endpoint.key.is_none() => (
            format!("{url} wants a key"),
            format!("Set {key_variable}, the only key that goes to this server"),
        ),
        Cause::WrongKey => (
            format!("{url} did not accept the key"),
            format!("Set {key_variable} to a valid key that may use {model}"),
        ),
        Cause::UnknownModel => {
            let hint = match provider {
                Provider::Ollama => format!(", or run `ollama pull {model}`"),
                _ => String::new(),
            };
            (format!("{url} has no model `{model}`"), format!("Check the name in {flag}{hint}"))
        }
    }
}

fn explain_status(status: u16, endpoint: &Endpoint, tries: u32) -> (String, String) {
    let (Endpoint { name, flag, .. }, url) = (endpoint, endpoint.shown_url());
    let often = if tries > 1 { format!(" in {tries} tries") } else { String::new() };
    match status {
        300..400 => (
            format!("{url} redirects, and a request that may hold a key does not follow"),
            format!("Give {flag}-url the final address"),
        ),
        404 | 405 => {
            (format!("{url} is no chat API"), format!("Check {flag}-url, which most often ends in /v1"))
        }
        413 => (format!("The request is too large for {url}"), "Use a smaller screen".into()),
        429 => (
            format!("{name} did not get past its rate limit{often}"),
            "Wait and try again, or lower --samples".into(),
        ),
        408 | 409 | 500.. => {
            (format!("{url} failed to answer{often}"), "Try again later, or look at the server's log".into())
        }
        _ => (format!("{name} rejected the request"), format!("Check that {flag} names a vision chat model")),
    }
}
