//! What lets a run in: a saved login, HTTP credentials, a proxy, and one-time codes.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use url::{Position, Url};

use super::Options;
use crate::domain::{Error, Result, Secrets, Status, Text};
use crate::policy::Origins;
use crate::surface::{BrowserOptions, Credentials, Keyring, StorageState, Surface};
use crate::task::{Resolved, read_variable};

const SAVE_LIMIT: Duration = Duration::from_secs(30);

impl Options {
    /// Finds all that is wrong before anything opens. The task's secrets learn of the passwords, to scrub them.
    pub(crate) fn browser_options(&self, task: &mut Resolved) -> Result<BrowserOptions> {
        let for_a_launch = [
            ("--storage-state", self.storage_state.is_some()),
            ("--save-state", self.save_state.is_some()),
            ("--proxy", self.proxy.is_some()),
        ];
        if let Some((flag, _)) = for_a_launch.iter().find(|(_, given)| *given && self.cdp.is_some()) {
            return Err(Error::new(format!("{flag} does not apply to a running browser"), "Leave out --cdp"));
        }
        self.save_state.iter().try_for_each(|path| StorageState::check_the_place(path))?;
        let launching = self.launching()?;
        if self.proxy_auth.is_some()
            && !launching.proxy.as_ref().is_some_and(|proxy| proxy.starts_with("http"))
        {
            return Err(Error::new("--proxy-auth needs an HTTP or HTTPS proxy", "Name one with --proxy"));
        }
        let mut keyring = Keyring::default();
        if let Some(variable) = &self.http_auth {
            let no_origin =
                || Error::new("--http-auth is for the origin of the task's address", "Pass --url");
            let origin = Origins::parse(task.url.as_deref().ok_or_else(no_origin)?)?.origin();
            keyring.site = Some((origin, credentials("http-auth", variable, &mut task.secrets)?));
        }
        if let Some(variable) = &self.proxy_auth {
            keyring.proxy = Some(credentials("proxy-auth", variable, &mut task.secrets)?);
        }
        Ok(BrowserOptions {
            storage: self.storage_state.as_deref().map(StorageState::read).transpose()?,
            keyring,
            downloads: self.downloads.as_deref().map(super::download::prepare_folder).transpose()?,
            secrets: task.secrets.clone(),
            ..launching
        })
    }

    /// What the browser's process depends on.
    pub(super) fn launching(&self) -> Result<BrowserOptions> {
        Ok(BrowserOptions {
            executable: self.browser.clone(),
            args: self.browser_args.clone(),
            headed: self.headed,
            viewport: self.viewport,
            cdp: self.cdp.clone(),
            profile: self.profile.clone(),
            proxy: self.proxy.as_deref().map(proxy_address).transpose()?,
            ..BrowserOptions::default()
        })
    }

    /// Gives a warning if it was asked for and not done. A failed login must not replace a good one.
    pub(super) async fn save_login(&self, surface: &mut dyn Surface, status: Status) -> Option<String> {
        let path = self.save_state.as_ref()?;
        if !matches!(status, Status::Done | Status::Unverified) {
            return Some(format!("{} was not written, since the run did not finish.", path.display()));
        }
        let silent = |_| Err(Error::new("The browser does not answer", "Run again"));
        let state = tokio::time::timeout(SAVE_LIMIT, surface.storage()).await.unwrap_or_else(silent);
        let fault = state.and_then(|state| state.write(path)).err()?;
        Some(format!("{} was not written. {fault}", path.display()))
    }
}

/// Makes the one-time codes that the text holds, once they have long enough to live.
pub async fn issue_codes(text: &Text, secrets: &Secrets) {
    let now = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    if let Some(pause) = secrets.pause_before(text, now()) {
        // The timer's clock and the calendar's may differ by a little.
        tokio::time::sleep(pause + Duration::from_millis(100)).await;
    }
    secrets.issue_codes(text, now());
}

fn credentials(flag: &str, variable: &str, secrets: &mut Secrets) -> Result<Credentials> {
    let pair = read_variable(variable, &format!("--{flag}"), |name| std::env::var(name).ok())?;
    let (user, password) = pair.split_once(':').ok_or_else(|| {
        Error::new(format!("The variable that --{flag} names holds no colon"), "Set it to USER:PASSWORD")
    })?;
    // Some services take a key as the name, with no password.
    secrets.conceal(flag, if password.is_empty() { user } else { password });
    secrets.conceal(flag, &STANDARD.encode(&pair));
    Ok(Credentials { user: user.into(), password: password.into() })
}

/// No error repeats the address, which may hold a password.
fn proxy_address(written: &str) -> Result<String> {
    if written.contains('@') {
        let mend = "Put USER:PASSWORD into an environment variable, and pass its name to --proxy-auth";
        return Err(Error::new("The proxy's address holds credentials, which any process could read", mend));
    }
    let whole = if written.contains("://") { written.to_owned() } else { format!("http://{written}") };
    let is_a_proxy = |url: &Url| {
        ["http", "https", "socks4", "socks5"].contains(&url.scheme())
            && url.has_host()
            && matches!(&url[Position::BeforePath..], "" | "/")
    };
    let url = Url::parse(&whole).ok().filter(is_a_proxy).ok_or_else(|| {
        Error::new(
            "--proxy is not a proxy's address",
            "Write one such as http://HOST:3128 or socks5://HOST:1080",
        )
    })?;
    Ok(url[..Position::AfterPort].to_owned())
}
