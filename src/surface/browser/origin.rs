//! The origin rule: which documents a tab may load. Embedded frames are free.

use std::sync::Arc;

use url::Url;

use super::state::{Licence, Tab};

pub type MayLoad = Arc<dyn Fn(&str) -> bool + Send + Sync>;

pub fn admits(may_load: &MayLoad, tab: &Tab, address: &str) -> bool {
    let licensed = web_url(address).is_some_and(|url| match &tab.licence {
        Licence::None => false,
        Licence::AnyOrigin | Licence::StandIn => true,
        Licence::Origin(origin) => *origin == url.origin(),
    });
    licensed || address == "about:blank" || may_load(address)
}

/// Ties a permitted pop-up to the origin on which it has arrived.
pub fn narrow_licence(tab: &mut Tab) {
    if tab.licence == Licence::AnyOrigin {
        tab.licence = Url::parse(&tab.url).map_or(Licence::None, |url| Licence::Origin(url.origin()));
    }
}

pub fn web_origin(address: &str) -> Option<String> {
    Some(web_url(address)?.origin().ascii_serialization())
}

fn web_url(address: &str) -> Option<Url> {
    Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}
