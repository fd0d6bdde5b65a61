//! Reads text, finish and usage from a response, or from the frames of a stream. genai trims the
//! text, and passes over refusals and some finish reasons, so its raw bodies are read here.

use contract_core::{Finish, Reply, Response, Usage};
use serde_json::Value;

use crate::provider::Protocol;
use crate::{Error, ErrorKind};

#[derive(Default)]
pub(crate) struct Reading {
    pub(crate) text: String,
    /// Whether anything was in the provider's format.
    is_recognized: bool,
    reason: Option<String>,
    is_refused: bool,
    input_tokens: u64,
    output_tokens: u64,
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl Reading {
    /// A refusal that came as an error.
    pub(crate) fn refused() -> Self {
        Self { is_recognized: true, is_refused: true, ..Self::default() }
    }

    /// Takes a whole body, or the next frame.
    pub(crate) fn take(&mut self, protocol: Protocol, body: &Value) {
        match protocol {
            Protocol::Chat => self.take_chat(body),
            Protocol::Anthropic => self.take_anthropic(body),
            Protocol::Gemini => self.take_gemini(body),
        }
    }

    fn take_chat(&mut self, body: &Value) {
        let choice = &body["choices"][0];
        let message =
            choice.get("delta").filter(|delta| delta.is_object()).unwrap_or(&choice["message"]);
        self.is_recognized |= choice.is_object();
        self.push(&message["content"]);
        items(&message["content"])
            .filter(|part| part["type"] == "text")
            .for_each(|part| self.push(&part["text"]));
        if message["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty()) {
            self.is_refused = true;
            self.push(&message["refusal"]);
        }
        self.end(&choice["finish_reason"]);
        self.count(&body["usage"], &["prompt_tokens"], &["completion_tokens"]);
    }

    fn take_anthropic(&mut self, body: &Value) {
        self.is_recognized |= body["content"].is_array() || body["message"].is_object();
        let blocks = items(&body["content"]).chain([&body["content_block"], &body["delta"]]);
        blocks
            .filter(|block| block["type"] == "text" || block["type"] == "text_delta")
            .for_each(|block| self.push(&block["text"]));
        self.end(&body["stop_reason"]);
        self.end(&body["delta"]["stop_reason"]);
        for usage in [&body["message"]["usage"], &body["usage"]] {
            self.count(
                usage,
                &["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"],
                &["output_tokens"],
            );
        }
    }

    fn take_gemini(&mut self, body: &Value) {
        let candidate = &body["candidates"][0];
        self.is_refused |= body["promptFeedback"]["blockReason"].is_string();
        self.is_recognized |=
            self.is_refused || candidate.is_object() || body["usageMetadata"].is_object();
        items(&candidate["content"]["parts"])
            .filter(|part| part["thought"] != true)
            .for_each(|part| self.push(&part["text"]));
        self.end(&candidate["finishReason"]);
        self.count(
            &body["usageMetadata"],
            &["promptTokenCount", "toolUsePromptTokenCount"],
            &["candidatesTokenCount", "thoughtsTokenCount"],
        );
    }

    fn push(&mut self, text: &Value) {
        self.text.push_str(text.as_str().unwrap_or_default());
    }

    fn end(&mut self, reason: &Value) {
        if let Some(reason) = reason.as_str().filter(|reason| !reason.is_empty()) {
            self.reason = Some(reason.to_ascii_lowercase());
        }
    }

    /// Counts are cumulative, and a later frame may leave some out.
    fn count(&mut self, usage: &Value, input: &[&str], output: &[&str]) {
        let sum = |names: &[&str]| {
            names.iter().filter_map(|name| usage[*name].as_u64()).fold(0, u64::saturating_add)
        };
        self.input_tokens = self.input_tokens.max(sum(input));
        self.output_tokens = self.output_tokens.max(sum(output));
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.reason.is_some() || self.is_refused
    }

    pub(crate) fn into_response(self) -> Result<Response, Error> {
        if !self.is_recognized {
            return Err(Error::new(
                ErrorKind::Protocol,
                "the server's answer holds no reply; check the provider and the base URL",
            ));
        }
        let finish = match self.reason.as_deref().unwrap_or_default() {
            _ if self.is_refused => Finish::Refusal,
            "stop" | "end_turn" | "stop_sequence" | "tool_calls" | "function_call" | "tool_use" => {
                Finish::Stop
            }
            "length"
            | "max_tokens"
            | "model_context_window_exceeded"
            | "continuation"
            | "repetition" => Finish::Length,
            "content_filter"
            | "refusal"
            | "safety"
            | "recitation"
            | "language"
            | "blocklist"
            | "prohibited_content"
            | "spii"
            | "escalation"
            | "model_armor"
            | "image_safety"
            | "image_prohibited_content"
            | "image_recitation" => Finish::Refusal,
            reason @ ("insufficient_system_resource"
            | "aborted"
            | "abort"
            | "error"
            | "pause_turn"
            | "schema_enforcement_failed"
            | "malformed_response"
            | "malformed_function_call"
            | "unexpected_tool_call"
            | "too_many_tool_calls") => {
                return Err(Error::new(
                    ErrorKind::Server,
                    format!("the provider broke off the reply ({reason}); try again later"),
                ));
            }
            "pup_limited_disabled" => {
                return Err(Error::new(
                    ErrorKind::Auth,
                    "the provider has blocked the account; see its console",
                ));
            }
            _ => Finish::Unknown,
        };
        Ok(Response::new(Reply::new(self.text).finish(finish))
            .usage(Usage::new(self.input_tokens, self.output_tokens)))
    }
}
