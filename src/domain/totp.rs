//! One-time codes from a seed, as an authenticator app makes them (RFC 6238).

use std::time::Duration;

use totp_rs::{Algorithm, Builder, Secret};
use url::Url;

/// A code must outlast its typing and the sending of its form.
const LEAST_LIFE_SECONDS: u64 = 10;
const SEED_BYTES: std::ops::RangeInclusive<usize> = 10..=256;

#[derive(Clone)]
pub struct Totp(totp_rs::Totp);

impl Totp {
    /// Reads base32 as sites show it, or an `otpauth://` address. The error repeats nothing of it.
    pub fn parse(written: &str) -> Result<Self, &'static str> {
        let address = Url::parse(written.trim()).ok();
        if address.as_ref().is_some_and(|url| url.scheme() != "otpauth" || url.host_str() != Some("totp")) {
            return Err("its address does not start with otpauth://totp/");
        }
        // The crate's own reader refuses small letters, padding, and labels that name another issuer.
        let given = |key: &str| {
            address.as_ref()?.query_pairs().find(|(name, _)| name == key).map(|(_, value)| value.into_owned())
        };
        let seed = if address.is_some() { given("secret").unwrap_or_default() } else { written.to_owned() };
        let seed = seed.replace(|mark: char| mark.is_whitespace() || "-=".contains(mark), "").to_uppercase();
        let seed = Secret::try_from_base32(seed).ok().filter(|it| SEED_BYTES.contains(&it.as_bytes().len()));
        let number = |key, usual: u8, range: std::ops::RangeInclusive<u8>| {
            given(key).map_or(Some(usual), |digits| digits.parse().ok().filter(|it| range.contains(it)))
        };
        let algorithm = match given("algorithm").map(|name| name.to_uppercase()).as_deref() {
            None | Some("SHA1") => Algorithm::SHA1,
            Some("SHA256") => Algorithm::SHA256,
            Some("SHA512") => Algorithm::SHA512,
            Some(_) => return Err("its algorithm is not SHA1, SHA256 or SHA512"),
        };
        let builder = Builder::new()
            .with_algorithm(algorithm)
            .with_secret(seed.ok_or("it is not base32 of at least 16 characters")?)
            .with_digits(number("digits", 6, 6..=8).ok_or("its digits are not 6, 7 or 8")?)
            .with_step_duration(
                number("period", 30, 3..=255).ok_or("its period is not 3 to 255 seconds")?.into(),
            );
        // Many sites give seeds that are shorter than the RFC asks.
        Ok(Self(builder.build_noncompliant()))
    }

    pub fn seed(&self) -> String {
        self.0.secret().to_base32()
    }

    /// `now` counts from the Unix epoch.
    pub fn code(&self, now: Duration) -> String {
        self.0.generate(now.as_secs()).to_string()
    }

    /// The time until the next code, if the present one is about to expire.
    pub fn pause(&self, now: Duration) -> Option<Duration> {
        let left = Duration::from_secs(self.0.next_step(now.as_secs())) - now;
        (left < Duration::from_secs(LEAST_LIFE_SECONDS.min(self.0.step() / 3))).then_some(left)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SEED: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

    #[test]
    fn codes_are_those_of_the_rfc() {
        for (algorithm, bytes, codes) in [
            ("SHA1", 20, ["94287082", "07081804", "65353130"]),
            ("sha256", 32, ["46119246", "68084774", "77737706"]),
            ("SHA512", 64, ["90693936", "25091201", "47863826"]),
        ] {
            let seed = Secret::new("1234567890".bytes().cycle().take(bytes).collect()).to_base32();
            let address = format!("otpauth://totp/A:b?issuer=C&secret={seed}&digits=8&algorithm={algorithm}");
            let totp = Totp::parse(&address).unwrap();
            assert_eq!([59, 1111111109, 20000000000].map(|time| totp.code(Duration::from_secs(time))), codes);
        }
    }

    #[test]
    fn a_seed_is_read_as_sites_show_it() {
        let spaced = Totp::parse(" gezd gnbv gy3t qojq-gezd gnbv gy3t qojq==\n").unwrap();
        assert_eq!(spaced.code(Duration::from_secs(59)), "287082");
        let address = |more: &str| format!("otpauth://totp/a?secret={SEED}&{more}");
        let counted = address("").replace("totp", "hotp");
        for bad in ["123456", "ABCD", &counted, &address("period=0"), &address("digits=40")] {
            assert!(Totp::parse(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_code_that_is_about_to_expire_is_sat_out() {
        let pause = |millis| Totp::parse(SEED).unwrap().pause(Duration::from_millis(millis));
        assert_eq!([30_000, 50_000, 50_500].map(pause), [None, None, Some(Duration::from_millis(9_500))]);
    }
}
