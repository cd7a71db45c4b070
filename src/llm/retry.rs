//! Whether to ask again, and after how long. The rules are those of the providers' own SDKs.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::header::HeaderMap;

use super::endpoint::Endpoint;
use super::failure::Failure;
use super::provider::Provider;

pub const MOST_TRIES: u32 = 3;

#[derive(Debug, Clone, Copy)]
pub struct Patience {
    /// For one whole answer.
    pub timeout: Duration,
    /// Doubles with each retry.
    pub first_wait: Duration,
    /// A server that asks for more is not tried again.
    pub longest_wait: Duration,
}

impl Patience {
    pub fn with(endpoint: &Endpoint) -> Self {
        Self {
            // A server on a CPU may take a quarter of an hour.
            timeout: Duration::from_mins(if endpoint.official { 10 } else { 16 }),
            first_wait: Duration::from_millis(500),
            longest_wait: Duration::from_mins(if endpoint.provider == Provider::Anthropic { 10 } else { 2 }),
        }
    }

    /// The wait after `tries` failures, with jitter so that concurrent samples spread out.
    pub fn backoff(self, tries: u32) -> Duration {
        let chance = f64::from(fastrand::u32(..1000)) / 1000.0;
        (self.first_wait * 2u32.pow(tries.clamp(1, 5) - 1)).mul_f64(1.0 - chance / 4.0)
    }
}

pub fn is_worthwhile(provider: Provider, failure: &Failure, headers: &HeaderMap) -> bool {
    match header(headers, "x-should-retry") {
        Some("true") => true,
        Some("false") => false,
        _ if failure.cause().is_some() => false,
        _ if provider == Provider::Gemini => matches!(failure.status, 408 | 429 | 500 | 502..=504 | 529),
        _ => matches!(failure.status, 408 | 409 | 429 | 500..),
    }
}

/// The wait that the server asks for. One that is unreadable or already over counts as none.
pub fn requested_wait(headers: &HeaderMap, retry_delay: Option<&str>, now: Timestamp) -> Option<Duration> {
    let number = |text: &str| text.parse::<f64>().ok();
    let until = |date: &str| Some(DateTimeParser::new().parse_timestamp(date).ok()?.duration_since(now));
    let after = header(headers, "retry-after");
    let forms = [
        header(headers, "retry-after-ms").and_then(number).map(|milliseconds| milliseconds / 1000.0),
        after.and_then(number),
        after.and_then(until).map(|wait| wait.as_secs_f64()),
        retry_delay.and_then(|delay| number(delay.trim_end_matches('s'))),
    ];
    let seconds = forms.into_iter().flatten().find(|&seconds| seconds > 0.0)?;
    Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(headers: &[(&'static str, &str)], retry_delay: Option<&str>) -> Option<u128> {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        let now = "2026-12-01T10:00:00Z".parse().unwrap();
        requested_wait(&headers.collect(), retry_delay, now).map(|wait| wait.as_millis())
    }

    #[test]
    fn a_wait_is_read_in_every_form() {
        assert_eq!(wait(&[("retry-after-ms", "250"), ("retry-after", "9")], None), Some(250));
        assert_eq!(wait(&[("retry-after", "2")], Some("17s")), Some(2000));
        assert_eq!(wait(&[("retry-after", "1.5")], None), Some(1500));
        assert_eq!(wait(&[("retry-after", "Tue, 01 Dec 2026 10:00:30 GMT")], None), Some(30_000));
        assert_eq!(wait(&[], Some("17.25s")), Some(17_250));
        assert_eq!(wait(&[("retry-after", "1e300")], None), Some(Duration::MAX.as_millis()));
    }

    #[test]
    fn a_senseless_wait_is_none() {
        for value in ["", "soon", "-3", "0", "NaN", "Tue, 01 Dec 2026 09:00:00 GMT"] {
            assert_eq!(wait(&[("retry-after", value)], None), None, "{value}");
        }
    }

    #[test]
    fn the_backoff_doubles_up_to_eight_seconds() {
        let first_wait = Duration::from_millis(500);
        let patience = Patience { first_wait, timeout: Duration::MAX, longest_wait: Duration::MAX };
        for (tries, full) in [(1, 0.5), (2, 1.0), (5, 8.0), (99, 8.0)] {
            assert!((0.75 * full..=full).contains(&patience.backoff(tries).as_secs_f64()));
        }
    }
}
