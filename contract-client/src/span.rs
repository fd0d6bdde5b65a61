//! A `tracing` span for each call, with the attributes of OpenTelemetry's conventions for generative AI.

use contract_core::{Finish, Message, Request, Role, ToolCall, Usage};
use serde_json::{Value, json};
use tracing::field::Empty;
use url::Url;

use crate::error::{Error, ErrorKind};
use crate::provider::{Mode, Provider};
use crate::secrets::Secrets;
use crate::settings::Settings;
use crate::wire::{self, Answer, Delivery, Reading};

pub(crate) struct CallSpan {
    pub(crate) span: tracing::Span,
    has_content: bool,
    has_ended: bool,
}

/// A call that its caller dropped must not look like a success.
impl Drop for CallSpan {
    fn drop(&mut self) {
        if !self.has_ended {
            self.fail(ErrorKind::Stopped);
        }
    }
}

/// OpenTelemetry's integers are signed.
fn integer(count: u64) -> i64 {
    count.try_into().unwrap_or(i64::MAX)
}

fn parts(text: &str, calls: &[ToolCall], secrets: &Secrets) -> Value {
    let words = (calls.is_empty() || !text.is_empty())
        .then(|| json!({"type": "text", "content": secrets.without_keys(text)}));
    let calls = calls.iter().map(|call| {
        let arguments = secrets.without_keys(call.arguments());
        json!({"type": "tool_call", "id": call.id(), "name": call.name(), "arguments": arguments})
    });
    words.into_iter().chain(calls).collect()
}

fn parts_of(message: &Message, secrets: &Secrets) -> Value {
    let Some(call) = message.result_of() else {
        return parts(message.content(), message.calls(), secrets);
    };
    json!([{"type": "tool_call_response", "id": call.id(), "response": secrets.without_keys(message.content())}])
}

impl CallSpan {
    pub(crate) fn new(
        settings: &Settings,
        request: &Request,
        delivery: Delivery,
        server: &Url,
    ) -> Self {
        let (provider, model) = (settings.name.provider, settings.name.model.as_str());
        let operation = if provider == Provider::Gemini { "generate_content" } else { "chat" };
        let span = tracing::info_span!(
            target: "contract_client",
            "gen_ai",
            otel.name = format!("{operation} {model}"),
            otel.kind = "client",
            otel.status_code = Empty,
            gen_ai.operation.name = operation,
            gen_ai.provider.name = match provider {
                Provider::Azure => "azure.ai.openai",
                Provider::Gemini => "gcp.gemini",
                other => other.name(),
            },
            gen_ai.request.model = model,
            gen_ai.request.max_tokens = Empty,
            gen_ai.request.temperature = Empty,
            gen_ai.request.stream = (delivery == Delivery::Stream).then_some(true),
            gen_ai.output.type = (settings.mode != Mode::Prompt && wire::asks_for_json(request)).then_some("json"),
            gen_ai.response.id = Empty,
            gen_ai.response.model = Empty,
            gen_ai.response.finish_reasons = Empty,
            gen_ai.usage.input_tokens = Empty,
            gen_ai.usage.output_tokens = Empty,
            gen_ai.usage.cache_read.input_tokens = Empty,
            gen_ai.usage.cache_write.input_tokens = Empty,
            gen_ai.usage.reasoning.output_tokens = Empty,
            gen_ai.system_instructions = Empty,
            gen_ai.input.messages = Empty,
            gen_ai.output.messages = Empty,
            server.address = server.host_str(),
            server.port = server.port_or_known_default().map(i64::from),
            "error.type" = Empty,
        );
        let has_content = settings.captures_content
            && !request.shape().has_sensitive_values()
            && !span.is_disabled();
        Self { span, has_content, has_ended: false }
    }

    /// `body` is what was sent last, in any wire format.
    pub(crate) fn sent(&self, request: &Request, body: &Value, secrets: &Secrets) {
        self.span.record("gen_ai.request.max_tokens", wire::output_limit(body).map(integer));
        self.span.record("gen_ai.request.temperature", wire::temperature(body));
        if self.has_content {
            let (system, turns): (Vec<&Message>, Vec<_>) =
                request.messages().iter().partition(|message| message.role() == Role::System);
            let text = |message: &Message| parts_of(message, secrets);
            let turns = turns.iter().map(|turn| json!({"role": turn.role(), "parts": text(turn)}));
            self.span.record(
                "gen_ai.system_instructions",
                system.first().map(|it| text(it).to_string()),
            );
            self.span.record("gen_ai.input.messages", turns.collect::<Value>().to_string());
        }
    }

    /// `reading` is that of the last try, and `usage` that of all.
    pub(crate) fn received(&self, reading: &Reading, usage: Usage, secrets: &Secrets) {
        if self.span.is_disabled() {
            return;
        }
        let safe = |words: &Option<String>| words.as_deref().map(|words| secrets.line(words));
        self.span.record("gen_ai.response.id", safe(&reading.id));
        self.span.record("gen_ai.response.model", safe(&reading.model));
        // `tracing` has no lists, so this one is JSON text.
        let reasons = safe(&reading.reason).map(|reason| json!([reason]).to_string());
        self.span.record("gen_ai.response.finish_reasons", reasons);
        let counts = [
            ("gen_ai.usage.input_tokens", usage.input_tokens()),
            ("gen_ai.usage.output_tokens", usage.output_tokens()),
            ("gen_ai.usage.cache_read.input_tokens", usage.cached_tokens()),
            ("gen_ai.usage.cache_write.input_tokens", usage.cache_write_tokens()),
            ("gen_ai.usage.reasoning.output_tokens", usage.reasoning_tokens()),
        ];
        for (name, count) in counts.into_iter().filter(|(_, count)| *count > 0) {
            self.span.record(name, integer(count));
        }
    }

    pub(crate) fn ended(mut self, outcome: &Result<Answer, Error>, secrets: &Secrets) {
        self.has_ended = true;
        match outcome {
            Ok(answer) if self.has_content => {
                let reason = match answer.finish {
                    Finish::Stop if !answer.calls.is_empty() => "tool_call",
                    Finish::Stop => "stop",
                    Finish::Length => "length",
                    Finish::Refusal => "content_filter",
                    _ => "unknown",
                };
                let parts = parts(&answer.text, &answer.calls, secrets);
                let messages =
                    json!([{"role": "assistant", "parts": parts, "finish_reason": reason}]);
                self.span.record("gen_ai.output.messages", messages.to_string());
            }
            Ok(_) => {}
            Err(error) => self.fail(error.kind()),
        }
    }

    fn fail(&self, kind: ErrorKind) {
        self.span.record("otel.status_code", "ERROR");
        self.span.record("error.type", json!(kind).as_str());
    }
}
