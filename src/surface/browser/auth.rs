//! Answers the challenges of HTTP authentication, from servers and from the proxy.

use std::collections::HashSet;

use serde_json::json;
use url::{Origin, Url};

use super::cdp::{Cdp, Event, ROOT};
use super::state::{Scope, State};
use crate::domain::Error;

#[derive(Clone)]
pub struct Credentials {
    pub user: String,
    pub password: String,
}

#[derive(Clone, Default)]
pub struct Keyring {
    /// They go to this origin alone.
    pub site: Option<(Origin, Credentials)>,
    pub proxy: Option<Credentials>,
}

impl Keyring {
    pub fn is_empty(&self) -> bool {
        self.site.is_none() && self.proxy.is_none()
    }
}

#[derive(Default)]
pub struct Auth {
    pub keyring: Keyring,
    /// Each request that was given credentials, and whether they were the proxy's.
    answered: HashSet<(String, bool)>,
    /// Why the run cannot go on.
    pub refusal: Option<Error>,
}

/// Takes a `Fetch.authRequired`. A request that is challenged twice had wrong credentials.
pub fn answer(cdp: &Cdp, state: &mut State, event: &Event) {
    let (request, origin) = (event.text("/requestId"), event.text("/authChallenge/origin"));
    let (by_proxy, auth) = (event.text("/authChallenge/source") == "Proxy", &mut state.auth);
    let is_own = |own: &Origin| Url::parse(origin).is_ok_and(|url| url.origin() == *own);
    let (who, flag, credentials) = match by_proxy {
        true => ("The proxy", "--proxy-auth", auth.keyring.proxy.as_ref()),
        false => {
            let own = auth.keyring.site.as_ref().filter(|(own, _)| is_own(own));
            (origin, "--http-auth", own.map(|(_, credentials)| credentials))
        }
    };
    let a_person_may_answer = !matches!(state.scope, Scope::Launched { .. }) || state.overheard.is_some();
    let is_first_page = state.tabs.first().is_some_and(|tab| tab.url == "about:blank");
    let mut response = json!({ "response": "CancelAuth" });
    match credentials {
        _ if auth.refusal.is_some() => {}
        Some(Credentials { user, password }) if auth.answered.insert((request.to_owned(), by_proxy)) => {
            response = json!({ "response": "ProvideCredentials", "username": user, "password": password });
        }
        Some(_) => {
            let mend = format!("Check the USER:PASSWORD in the variable that {flag} names");
            auth.refusal = Some(Error::new(format!("{who} refused the name and password"), mend));
        }
        None if a_person_may_answer => response = json!({ "response": "Default" }),
        None if by_proxy || is_first_page => {
            let mend = match auth.keyring.site {
                Some(_) if !by_proxy => format!("{flag} serves only the origin of --url, so start there"),
                _ => format!("Put USER:PASSWORD into an environment variable, and pass its name to {flag}"),
            };
            auth.refusal = Some(Error::new(format!("{who} asks for a name and password"), mend));
        }
        None => {}
    }
    let params = json!({ "requestId": request, "authChallengeResponse": response });
    cdp.send(ROOT, "Fetch.continueWithAuth", params);
}
