//! Where requests go, and which key may go with them.

use reqwest::header::HeaderValue;
use url::Url;

use super::provider::{OTHER_KEY, Provider};
use crate::domain::{Error, Result};

/// Reads an environment variable.
pub type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

pub fn real_environment(variable: &str) -> Option<String> {
    std::env::var_os(variable).map(|value| value.to_string_lossy().into_owned())
}

/// Has no `Debug`: the key and the URL are both secret.
pub struct Endpoint {
    pub provider: Provider,
    pub model: String,
    /// The model as the user named it.
    pub name: String,
    pub url: Url,
    pub key: Option<String>,
    /// Where the key came from, or would come from.
    pub key_variable: &'static str,
    /// The flag that names the model. With `-url` added, it names the server.
    pub flag: &'static str,
    /// A hosted provider's own server.
    pub official: bool,
}

impl Endpoint {
    pub fn of_model(name: &str, url: Option<&str>, environment: Environment) -> Result<Self> {
        let flag = "--model";
        let (provider, default, model) = Provider::parse(name)?;
        let default = chat_url(default, provider, flag)?;
        let url = url.map_or_else(|| Ok(default.clone()), |url| chat_url(url, provider, flag))?;
        let official = provider.is_hosted() && url.origin() == default.origin();
        // A hosted provider's key is often set for other programs. It goes only to that provider.
        let elsewhere = provider.is_hosted() && !official;
        let variables = if elsewhere { &[OTHER_KEY] } else { provider.key_variables() };
        let (key_variable, key) = find_key(variables, environment)?;
        if official && key.is_none() {
            return Err(Error::new(format!("{name} needs a key"), format!("Set {key_variable}")));
        }
        let provider =
            if elsewhere && provider == Provider::OpenAi { Provider::Compatible } else { provider };
        Ok(Self { provider, model: model.into(), name: name.into(), url, key, key_variable, flag, official })
    }

    pub fn of_grounder(
        name: &str,
        (provider, model): (Provider, &str),
        url: Option<&str>,
        environment: Environment,
    ) -> Result<Self> {
        let flag = "--grounder";
        let url = url.ok_or_else(|| {
            Error::new(
                format!("The grounder {name} has no server"),
                "Pass --grounder-url with an OpenAI-compatible base URL, such as http://127.0.0.1:8000/v1",
            )
        })?;
        let url = chat_url(url, provider, flag)?;
        let (key_variable, key) = find_key(&["HANDEYE_GROUNDER_KEY"], environment)?;
        let (model, name) = (model.into(), name.into());
        Ok(Self { provider, model, name, url, key, key_variable, flag, official: false })
    }

    /// The URL without the password or query that it may hold.
    pub fn shown_url(&self) -> String {
        crate::http::shown(&self.url)
    }

    pub fn is_loopback(&self) -> bool {
        match self.url.host() {
            Some(url::Host::Ipv4(address)) => address.is_loopback(),
            Some(url::Host::Ipv6(address)) => address.is_loopback(),
            Some(url::Host::Domain(name)) => name == "localhost",
            None => false,
        }
    }
}

/// Takes a base URL with or without its `/v1`, or the whole URL.
fn chat_url(base: &str, provider: Provider, flag: &str) -> Result<Url> {
    let parsed = Url::parse(base.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    // Not echoed: where a password stands in a broken URL cannot be told.
    let mut url = parsed.ok_or_else(|| {
        Error::new(
            format!("{flag}-url is not an http or https URL"),
            "Write it like http://127.0.0.1:8000/v1",
        )
    })?;
    let anthropic = provider == Provider::Anthropic;
    let route = if anthropic { "/messages" } else { "/chat/completions" };
    let path = url.path().trim_end_matches('/');
    if !path.ends_with(route) {
        let lacks_version = path.is_empty() || (anthropic && !path.ends_with("/v1"));
        let path = format!("{path}{}{route}", if lacks_version { "/v1" } else { "" });
        url.set_path(&path);
    }
    Ok(url)
}

fn find_key(variables: &[&'static str], environment: Environment) -> Result<(&'static str, Option<String>)> {
    for &variable in variables {
        let value = environment(variable).unwrap_or_default();
        let key = value.trim();
        if !key.is_ascii() || HeaderValue::from_str(key).is_err() {
            let problem = format!("{variable} holds characters that no key has");
            return Err(Error::new(problem, "Copy the key again, on one line"));
        }
        if !key.is_empty() {
            return Ok((variable, Some(key.to_owned())));
        }
    }
    Ok((variables.first().copied().unwrap_or(OTHER_KEY), None))
}
