//! The cryptography that every HTTP client here uses.

/// reqwest wants a provider even for plain HTTP.
pub fn install_provider() {
    // This fails only where a provider is installed already, and that one serves as well.
    #[expect(deprecated, reason = "ring lacks only post-quantum key exchange, and needs no CMake")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}
