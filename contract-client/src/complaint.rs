//! Turns a provider's error body into an error that says what to do.

use contract_core::Redactor;
use serde_json::Value;

use crate::provider::Provider;
use crate::reading::Reading;
use crate::{Error, ErrorKind};

const LONGEST_QUOTE: usize = 300;

/// What may be repeated of a server's words.
#[derive(Clone, Copy)]
pub(crate) struct Discretion<'a> {
    pub(crate) redactor: &'a Redactor,
    pub(crate) has_key: bool,
    /// A server may quote the source or the reply.
    pub(crate) is_sensitive: bool,
}

impl Discretion<'_> {
    fn quote(self, words: &str) -> String {
        if self.is_sensitive || words.trim().is_empty() {
            return String::new();
        }
        let words = self.redactor.redact(words);
        let spaced = words.split_whitespace().flat_map(|word| word.chars().chain([' ']));
        let line: String = spaced.take(LONGEST_QUOTE).collect();
        format!(": {:?}", line.trim_end())
    }
}

/// `status` is absent for an error inside a stream. A content filter's error is a refusal.
pub(crate) fn interpret(
    provider: Provider,
    status: Option<u16>,
    body: &str,
    discretion: Discretion<'_>,
) -> Result<Reading, Error> {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let outer = json.get(0).unwrap_or(&json);
    let error = outer.get("error").unwrap_or(outer);
    let labels = ["type", "code", "status", "details"]
        .map(|name| error[name].to_string())
        .concat()
        .to_lowercase()
        .replace('_', "");
    let says = |signs: &[&str]| signs.iter().any(|sign| labels.contains(sign));
    if says(&["datainspectionfailed", "contentfilter", "contentpolicyviolation"]) {
        return Ok(Reading::refused());
    }
    let code = status.or_else(|| {
        error["code"].as_u64()?.try_into().ok().filter(|code| (400..600).contains(code))
    });
    // Bailian's `insufficient_quota` is mostly its limit of tokens per minute.
    let is_spent =
        says(&["creditbalance", "spendlimit", "usagelimitexceeded", "perday", "arrearage"])
            || (provider != Provider::Bailian && says(&["insufficientquota"]));
    let (kind, advice) = match code {
        _ if is_spent || code == Some(402) => {
            (ErrorKind::Quota, "the quota is spent; add credit or raise the limit")
        }
        _ if matches!(code, Some(401 | 403))
            || says(&["apikeyinvalid", "invalidapikey", "authenticationerror"]) =>
        {
            (ErrorKind::Auth, "check the API key, and that it may use this model")
        }
        _ if says(&["contextlengthexceeded", "exceedcontextsize"]) || code == Some(413) => {
            (ErrorKind::Request, "shorten the source, or use a model with a larger context")
        }
        _ if code == Some(429) || says(&["ratelimit"]) => {
            (ErrorKind::RateLimit, "lower the concurrency, or allow more retries")
        }
        Some(300..400) => {
            (ErrorKind::Request, "redirects are not followed, so give the final base URL")
        }
        Some(404 | 405) => (
            ErrorKind::Request,
            "check the model's name, and the base URL, which mostly ends in /v1",
        ),
        Some(408) => (ErrorKind::Timeout, "try again later"),
        _ if matches!(code, Some(400..=408 | 410..=499 | 501)) || says(&["invalidrequest"]) => {
            (ErrorKind::Request, "mend the request, or try the prompt mode")
        }
        _ => (ErrorKind::Server, "try again later"),
    };
    // Providers repeat part of a wrong key.
    let words = if kind == ErrorKind::Auth {
        ""
    } else {
        error["message"].as_str().or(error.as_str()).unwrap_or(body)
    };
    let what = code.map_or_else(|| "an error".to_owned(), |code| format!("status {code}"));
    let key_source = match (kind, discretion.has_key, provider.key_variables().first()) {
        (ErrorKind::Auth, false, _) => {
            " (none was sent: a custom base URL only gets a key that you pass)".to_owned()
        }
        (ErrorKind::Auth, _, Some(variable)) => format!(" ({variable}, unless you passed one)"),
        _ => String::new(),
    };
    let mut error = Error::new(
        kind,
        format!(
            "{} answered with {what}{}; {advice}{key_source}",
            provider.name(),
            discretion.quote(words)
        ),
    );
    error.status = status;
    let delay =
        error_details(outer).find_map(|detail| detail["retryDelay"].as_str()?.strip_suffix('s'));
    error.wait = delay.and_then(|seconds| crate::backoff::duration(seconds, 1.0));
    Err(error)
}

fn error_details(body: &Value) -> impl Iterator<Item = &Value> {
    body["error"]["details"].as_array().into_iter().flatten()
}
