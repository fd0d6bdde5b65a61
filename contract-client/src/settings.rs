//! Which model is asked, where, and how.

use std::time::Duration;

use contract_core::Dialect;
use serde_json::{Value, json};

use crate::error::Error;
use crate::provider::{Mode, ModelName};
use crate::spending::Prices;

#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) name: ModelName,
    pub(crate) base_url: Option<String>,
    pub(crate) region: Option<String>,
    pub(crate) workspace: Option<String>,
    pub(crate) key: Option<String>,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) mode: Mode,
    pub(crate) extra: Value,
    pub(crate) context_tokens: Option<u32>,
    /// `None` asks only the providers that cache nothing unasked.
    pub(crate) prompt_caching: Option<bool>,
    /// `None` asks only the models that are known to give them.
    pub(crate) log_probabilities: Option<bool>,
    pub(crate) timeout: Duration,
    pub(crate) deadline: Option<Duration>,
    pub(crate) response_bytes: usize,
    pub(crate) retries: u32,
    pub(crate) prices: Option<Prices>,
    pub(crate) captures_content: bool,
}

impl Settings {
    pub(crate) fn new(name: ModelName) -> Self {
        Self {
            mode: name.provider.default_mode(),
            name,
            base_url: None,
            region: None,
            workspace: None,
            key: None,
            headers: Vec::new(),
            extra: json!({}),
            context_tokens: None,
            prompt_caching: None,
            log_probabilities: None,
            timeout: Duration::from_mins(5),
            deadline: None,
            response_bytes: 32 << 20,
            retries: 2,
            prices: None,
            captures_content: false,
        }
    }

    pub(crate) fn dialect(&self) -> Result<Option<Dialect>, Error> {
        self.name.provider.dialect(self.mode)
    }

    pub(crate) fn tool_dialect(&self) -> Option<Dialect> {
        let is_beta =
            self.base_url.as_ref().is_some_and(|url| url.trim_end_matches('/').ends_with("/beta"));
        match self.name.provider.tool_dialect(self.mode) {
            // It has strict tools only at that address.
            Some(Dialect::DeepSeek) if !is_beta => Some(Dialect::JsonMode),
            dialect => dialect,
        }
    }

    /// Whether tools must go through OpenAI's Responses API, or the model could not reason. At a
    /// gateway, which may lack that API, a model that can do without reasoning does.
    pub(crate) fn needs_responses_for_tools(&self) -> bool {
        let (name, extra) = (&self.name, &self.extra);
        match extra.get("reasoning_effort").filter(|effort| !effort.is_null()) {
            Some(effort) => effort != "none" && name.cannot_reason_with_chat_tools(),
            None => {
                name.always_reasons_at_openai()
                    || (name.reasons_unasked_at_openai() && self.base_url.is_none())
            }
        }
    }

    /// A long time-out must not be cut short by a deadline that nobody chose.
    pub(crate) fn deadline(&self) -> Duration {
        let tries = self.timeout.saturating_mul(self.retries.saturating_add(1));
        self.deadline.unwrap_or(tries.max(Duration::from_mins(30)))
    }
}
