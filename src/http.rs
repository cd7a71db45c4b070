//! What the HTTP clients have in common.

use std::error::Error;

use url::Url;

/// reqwest wants a provider even for plain HTTP.
pub fn install_tls_provider() {
    // This fails only where a provider is installed already, and that one serves as well.
    #[expect(deprecated, reason = "ring lacks only post-quantum key exchange, and needs no CMake")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// A client that names itself as handeye.
pub fn client() -> reqwest::ClientBuilder {
    install_tls_provider();
    reqwest::Client::builder().user_agent(concat!("handeye/", env!("CARGO_PKG_VERSION")))
}

/// The innermost error, which says "connection refused" where the outer ones say "error sending request".
pub fn cause(error: &(dyn Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), cause)
}

/// The address without its user, password and query, which is where credentials travel.
pub fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}
