//! When to send a failed request again.

use std::time::{Duration, SystemTime};

use http::HeaderMap;

use crate::error::{Error, ErrorKind};

const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_OWN_WAIT: Duration = Duration::from_secs(8);
/// The caller hears of a longer one, and can decide.
const LONGEST_ASKED_WAIT: Duration = Duration::from_mins(2);

pub(crate) fn duration(number: &str, unit_seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(number.trim().parse::<f64>().ok()? * unit_seconds).ok()
}

/// The wait that a response's headers ask for.
pub(crate) fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let until = |date: &str| {
        httpdate::parse_http_date(date)
            .ok()
            .map(|date| date.duration_since(SystemTime::now()).unwrap_or_default())
    };
    header("retry-after-ms").and_then(|wait| duration(wait, 0.001)).or_else(|| {
        header("retry-after").and_then(|wait| duration(wait, 1.0).or_else(|| until(wait)))
    })
}

pub(crate) fn heed_headers(mut error: Error, headers: &HeaderMap) -> Error {
    error.wait = asked_wait(headers).or(error.wait);
    if !matches!(error.kind(), ErrorKind::Auth | ErrorKind::Quota) {
        let verdict = headers.get("x-should-retry").and_then(|it| it.to_str().ok()?.parse().ok());
        error.may_pass = verdict.unwrap_or(error.may_pass);
    }
    error
}

/// How long to wait after `earlier_retries`, if another try makes sense.
pub(crate) fn wait(error: &Error, earlier_retries: u32) -> Option<Duration> {
    // Jitter keeps a batch from returning all at once.
    let own = || {
        (FIRST_WAIT * (1 << earlier_retries.min(8)))
            .min(LONGEST_OWN_WAIT)
            .mul_f64(1.0 - fastrand::f64() / 4.0)
    };
    Some(error.wait.unwrap_or_else(own))
        .filter(|wait| error.may_pass && *wait <= LONGEST_ASKED_WAIT)
}
