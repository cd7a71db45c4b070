//! Where a run may go.

use std::sync::{Arc, PoisonError, RwLock};

use url::{Host, Origin, Url};

use super::Policy;
use crate::domain::{Error, Result};

pub struct Origins {
    allowed: RwLock<Vec<Url>>,
    policy: Arc<Policy>,
}

impl Origins {
    pub fn new(policy: Arc<Policy>) -> Self {
        Self { allowed: RwLock::default(), policy }
    }

    /// Reads an address as users write it: a bare host means `https`, or `http` on this machine.
    pub fn parse(address: &str) -> Result<Url> {
        let local = Url::parse(&format!("http://{address}")).is_ok_and(|url| match url.host() {
            Some(Host::Ipv4(ip)) => ip.is_loopback(),
            Some(Host::Ipv6(ip)) => ip.is_loopback(),
            name => name == Some(Host::Domain("localhost")),
        });
        let whole = match (address.contains("://"), local) {
            (true, _) => address.to_owned(),
            (false, true) => format!("http://{address}"),
            (false, false) => format!("https://{address}"),
        };
        let usable = Url::parse(&whole).ok().filter(|url| ["http", "https", "file"].contains(&url.scheme()));
        usable.ok_or_else(|| {
            Error::new(format!("`{address}` is not a web address"), "Write one such as https://example.com")
        })
    }

    pub fn allow(&self, url: Url) {
        self.allowed.write().unwrap_or_else(PoisonError::into_inner).push(url);
    }

    pub fn allows(&self, address: &str) -> bool {
        let Ok(url) = Url::parse(address) else { return false };
        let covers = |allowed: &Url| match allowed.origin() {
            origin @ Origin::Tuple(..) => origin == url.origin(),
            // Files have no origin, so a starting file stands for its folder.
            Origin::Opaque(_) => {
                let climbs = ["%2f", "%5c"].iter().any(|slash| url.path().to_lowercase().contains(slash));
                !climbs && allowed.join(".").is_ok_and(|folder| url.as_str().starts_with(folder.as_str()))
            }
        };
        self.allowed.read().unwrap_or_else(PoisonError::into_inner).iter().any(covers)
            && self.policy.bars(address).is_none()
    }

    pub fn refusal(&self, address: &str) -> String {
        match Url::parse(address).map(|url| url.origin()) {
            _ if let Some(rule) = self.policy.bars(address) => {
                format!("Rule {rule} of the policy denies a visit to {address}")
            }
            Ok(origin) if origin.is_tuple() => {
                format!(
                    "{0} is not an allowed origin. To allow it, pass --allow {0}",
                    origin.ascii_serialization()
                )
            }
            _ => format!("{address} is not on an allowed origin"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_host_is_plain_http_only_on_this_machine() {
        let schemes = ["localhost:80/a", "127.0.0.2", "[::1]:8", "localhost.shop.test", "127.shop.test"]
            .map(|host| Origins::parse(host).unwrap().scheme().to_owned());
        assert_eq!(schemes, ["http", "http", "http", "https", "https"]);
    }

    #[test]
    fn only_the_same_scheme_host_and_port_are_allowed() {
        let origins = Origins::new(Policy::read(None).unwrap().into());
        for start in ["shop.test/basket", "file:///site/index.html"] {
            origins.allow(Origins::parse(start).unwrap());
        }
        for address in ["https://shop.test:443/pay?x=1", "file:///site/next.html"] {
            assert!(origins.allows(address), "{address}");
        }
        for address in [
            "http://shop.test/",
            "https://shop.test.evil.test/",
            "https://shop.test@evil.test/",
            "https://shop.test:8443/",
            "file:///site/../private.txt",
            "file:///site/%2e%2e/private.txt",
            "file:///site/..%2Fprivate.txt",
            "data:text/html,hello",
        ] {
            assert!(!origins.allows(address), "{address}");
        }
    }
}
