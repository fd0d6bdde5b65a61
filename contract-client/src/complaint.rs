//! Turns a provider's error body into an error that says what to do.

use http::HeaderMap;
use serde_json::Value;

use crate::backoff;
use crate::credentials::Credentials;
use crate::error::{Error, ErrorKind, Reach, SHORTEN};
use crate::provider::Provider;

/// What a server said in place of a reply.
pub(crate) struct Complaint {
    /// It is absent for an error inside a stream, or under status 200.
    status: Option<u16>,
    headers: HeaderMap,
    error: Value,
    /// The message and its causes. They may hold a key, the source or the reply.
    words: String,
    /// The codes that the error carries, in lower case and without underscores.
    labels: String,
}

/// What may be repeated of a server's words.
#[derive(Clone, Copy)]
pub(crate) struct Discretion<'a> {
    pub(crate) credentials: &'a Credentials,
    /// A server may quote the source or the reply.
    pub(crate) is_sensitive: bool,
}

const REFUSAL_LABELS: [&str; 8] = [
    "datainspectionfailed",
    "contentfilter",
    "contentpolicyviolation",
    "responsibleaipolicyviolation",
    "misalignmentpolicyviolation",
    "cyberpolicy",
    "biopolicy",
    "\"refusal\"",
];

const SPENT_LABELS: [&str; 9] = [
    "creditbalance",
    "spendlimit",
    "usagelimit",
    "billinghardlimit",
    "billingerror",
    "budgetexceeded",
    "perday",
    "arrearage",
    "freetieronly",
];

/// Only the opening of a message counts, since the rest may quote the source.
const SPENT_OPENINGS: [&str; 6] = [
    "you have reached your specified",
    "your credit balance is too low",
    "free allocated quota exceeded",
    "the free tier of the model has been exhausted",
    "key limit exceeded",
    "budget limit exceeded",
];

const REFUSAL_OPENINGS: [&str; 2] = ["output blocked by content filtering", "content exists risk"];

const OVERFLOW_PHRASES: [&str; 10] = [
    "context length",
    "context window",
    "context size",
    "context limit",
    "prompt is too long",
    "input is too long",
    "number of tokens allowed",
    "range of input length",
    "maximum model length",
    "reduce the length of the messages",
];

impl Complaint {
    pub(crate) fn new(status: Option<u16>, headers: HeaderMap, body: &str) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let outer = json.get(0).unwrap_or(&json);
        let error = outer.get("error").unwrap_or(outer);
        let metadata = &error["metadata"];
        let labels = ["type", "code", "status", "details"].map(|name| &error[name]).into_iter();
        let labels = labels.chain([&metadata["error_type"], &error["innererror"]["code"]]);
        let labels = labels.map(Value::to_string).collect::<String>().to_lowercase();
        // A gateway's own message may only say that its provider failed. Its `flagged_input` is
        // the source, and stays out.
        let mut words = error["message"].as_str().or(error.as_str()).unwrap_or(body).to_owned();
        for cause in ["reasons", "provider_name", "raw"].map(|name| &metadata[name]) {
            match cause {
                Value::Null => {}
                Value::String(cause) => words.extend(["; ", cause]),
                cause => words.extend(["; ", &cause.to_string()]),
            }
        }
        Self { status, headers, error: error.clone(), words, labels: labels.replace('_', "") }
    }

    /// Whether the server turned the request down before any work, so that nothing is billed.
    pub(crate) fn is_unbilled(&self) -> bool {
        // A gateway that gives up waiting does not stop the model behind it.
        self.status.is_some_and(|status| !matches!(status, 504 | 524))
    }

    /// The words in lower case, with the parameter that they blame. Never show them.
    pub(crate) fn blame(&self) -> String {
        format!("{} {}", self.words, self.error["param"]).to_lowercase()
    }

    fn code(&self) -> Option<u16> {
        let own = || self.error["code"].as_u64()?.try_into().ok();
        self.status.or_else(|| own().filter(|code| (400..600).contains(code)))
    }

    fn is_labelled(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.labels.contains(sign))
    }

    fn mentions(&self, phrases: &[&str]) -> bool {
        let words = self.words.to_lowercase();
        phrases.iter().any(|phrase| words.contains(phrase))
    }

    /// Whether a filter declined this one text, which says nothing of the key or of other texts.
    pub(crate) fn is_refusal(&self) -> bool {
        let metadata = &self.error["metadata"];
        // Words such as "flagged" or "content policy" alone prove nothing: a 403 that blocks a whole
        // key or account has them too.
        let is_moderated =
            ["reasons", "flagged_input", "patterns"].iter().any(|name| !metadata[name].is_null())
                || self.mentions(&["input was flagged", "requires moderation"]);
        self.is_labelled(&REFUSAL_LABELS)
            || self.opens_with(&REFUSAL_OPENINGS)
            || self.error["code"] == "invalid_prompt"
            || (self.code() == Some(403) && is_moderated)
    }

    /// Whether the server says that its model takes no image or no file. Ask only if one was sent.
    pub(crate) fn refuses_pictures(&self) -> bool {
        self.mentions(&[
            "image input",
            "file input",
            "only supported by certain models",
            "not a multimodal model",
            "does not support image",
            "does not support vision",
            "unknown variant `image_url`",
        ])
    }

    fn opens_with(&self, openings: &[&str]) -> bool {
        let words = self.words.to_lowercase();
        openings.iter().any(|opening| words.starts_with(opening))
    }

    fn is_overflow(&self) -> bool {
        let is_past_output_limit =
            self.mentions(&[
                "max_tokens",
                "max_completion_tokens",
                "max_output_tokens",
                "maxoutputtokens",
            ]) && self.mentions(&["too large", "range", "maximum", "at most", "less than"]);
        // llama.cpp's 500 about its context means that its slots are crowded, and passes.
        let blames_request = !matches!(self.code(), Some(429 | 500..));
        self.is_labelled(&["contextlengthexceeded", "exceedcontextsize"])
            || self.code() == Some(413)
            || (blames_request && (is_past_output_limit || self.mentions(&OVERFLOW_PHRASES)))
    }

    fn is_spent(&self, provider: Provider) -> bool {
        self.is_labelled(&SPENT_LABELS)
            || self.opens_with(&SPENT_OPENINGS)
            // Bailian's `insufficient_quota` is mostly its limit of tokens per minute.
            || (provider != Provider::Bailian && self.is_labelled(&["insufficientquota"]))
            || (self.code() == Some(403) && self.error["metadata"]["limit_source"].is_string())
    }

    fn diagnosis(&self, provider: Provider) -> (ErrorKind, &'static str) {
        const SLOW_DOWN: &str =
            "lower the concurrency, limit the requests a minute, or allow more retries";
        let code = self.code();
        // OpenRouter holds credit for the requests in flight, and frees it when they end.
        let is_credit_held = code == Some(402)
            && backoff::asked_wait(&self.headers).is_some()
            && (provider == Provider::Compatible || self.error["code"] == 402);
        match code {
            _ if is_credit_held => (ErrorKind::RateLimit, SLOW_DOWN),
            _ if self.is_spent(provider) || code == Some(402) => {
                (ErrorKind::Quota, "the quota is spent; add credit or raise the limit")
            }
            _ if matches!(code, Some(401 | 403))
                || self.is_labelled(&["apikeyinvalid", "invalidapikey"])
                || self.is_labelled(&["authenticationerror", "permissionerror"])
                || self.opens_with(&["this organization has been disabled"]) =>
            {
                match provider {
                    Provider::Bailian => (
                        ErrorKind::Auth,
                        "check the API key, that it is of this region, and that it may use this model",
                    ),
                    _ => (ErrorKind::Auth, "check the API key, and that it may use this model"),
                }
            }
            _ if self.is_overflow() => (ErrorKind::ContextOverflow, SHORTEN),
            _ if code == Some(429) || self.is_labelled(&["ratelimit"]) => {
                (ErrorKind::RateLimit, SLOW_DOWN)
            }
            Some(300..400) => {
                (ErrorKind::Request, "redirects are not followed, so give the final base URL")
            }
            Some(400 | 404) if provider.has_responses_api() && self.mentions(&["v1/responses"]) => {
                (
                    ErrorKind::Request,
                    "add -responses to the provider's name, as in openai-responses/MODEL",
                )
            }
            Some(404 | 405) => {
                (ErrorKind::Request, "check the model's name, and the path of the base URL")
            }
            Some(407) => (ErrorKind::Auth, "the proxy wants a login; put it in the proxy's URL"),
            Some(408) => (ErrorKind::Timeout, "try again later"),
            _ if matches!(code, Some(400..=408 | 410..=499 | 501))
                || self.is_labelled(&["invalidrequest"]) =>
            {
                (ErrorKind::Request, "fix the request, or try the prompt mode")
            }
            _ => (ErrorKind::Server, "try again later"),
        }
    }

    /// Such as `openai answered with status 400: "the server's words"`.
    pub(crate) fn account(&self, provider: Provider, discretion: Discretion<'_>) -> String {
        let code = self.code();
        let what = code.map_or_else(|| "an error".to_owned(), |code| format!("status {code}"));
        let opening = format!("{} answered with {what}", provider.name());
        // A server that does not know the key has not read the source.
        let may_hold_source = discretion.is_sensitive && code != Some(401);
        // A proxy may repeat a login from the environment, which is not ours to know.
        if may_hold_source || code == Some(407) || self.words.trim().is_empty() {
            return opening;
        }
        format!("{opening}: {}", discretion.credentials.secrets.quote(&self.words))
    }

    pub(crate) fn error(&self, provider: Provider, discretion: Discretion<'_>) -> Error {
        let (kind, advice) = self.diagnosis(provider);
        let mut message = format!("{}; {advice}", self.account(provider, discretion));
        if kind == ErrorKind::Auth && self.status != Some(407) {
            message.extend([" (", &discretion.credentials.key_source, ")"]);
        }
        let mut error = Error::new(kind, message);
        error.status = self.status;
        if self.status == Some(403) && self.error.is_null() {
            error.reach = Reach::Firewall;
        }
        let mut details = self.error["details"].as_array().into_iter().flatten();
        let delay = details.find_map(|detail| detail["retryDelay"].as_str()?.strip_suffix('s'));
        error.wait = delay.and_then(|seconds| backoff::duration(seconds, 1.0));
        backoff::heed_headers(error, &self.headers)
    }
}
