//! OpenAI's Chat Completions, and the ways in which other servers differ from it.

mod tools;

use contract_core::{Finish, Usage};
use serde_json::{Value, json};

use super::calls::Raw;
use super::nicety::Nicety;
use super::question::{Format, Question};
use super::reading::{Ending, Reading};
use super::{anthropic, count, gemini, items, output_limit};
use crate::error::Error;
use crate::provider::Provider;

pub(super) fn body(question: &Question<'_>) -> Result<Value, Error> {
    let Question { settings, request, .. } = question;
    let (name, provider) = (&settings.name, question.provider());
    let mut body = json!({
        "model": name.model,
        "messages": request.messages().iter().map(|it| tools::message(question, it)).collect::<Vec<_>>(),
        "stream": question.is_streamed(),
    });
    // Bailian advises against a limit, which may cut its JSON.
    if provider != Provider::Bailian || request.is_output_limit_chosen() {
        let mut names = ["max_tokens", "max_completion_tokens"];
        if name.wants_max_completion_tokens() {
            names.reverse();
        }
        let [usual, other] = names;
        let member = if question.allows(Nicety::UsualLimitName) { usual } else { other };
        body[member] = request.max_output_tokens().into();
    }
    if question.allows(Nicety::ThinkingOff) {
        match provider {
            // Older models refuse JSON while they think.
            Provider::Bailian if !name.only_thinks() => body["enable_thinking"] = false.into(),
            // While it thinks, the temperature has no effect.
            Provider::DeepSeek => body["thinking"] = json!({"type": "disabled"}),
            // While it reasons, this API refuses its tools.
            _ if question.has_tools() && name.reasons_unasked_at_openai() => {
                body["reasoning_effort"] = "none".into()
            }
            _ => {}
        }
    }
    if let Some(temperature) = question.temperature() {
        body["temperature"] = temperature.into();
    }
    if question.wants_log_probabilities() {
        body["logprobs"] = true.into();
        // It would list twenty rivals of each token, and with none it lists no token at all.
        if question.provider() == Provider::LlamaCpp {
            body["top_logprobs"] = 1.into();
        }
    }
    if question.is_streamed() && question.allows(Nicety::StreamUsage) {
        body["stream_options"] = json!({"include_usage": true});
    }
    if !question.system().is_empty() {
        mark_cache(question, &mut body);
    }
    tools::offer(question, &mut body);
    match question.format()? {
        Format::Free => {}
        // It ignores a bare `json_object`.
        Format::Json if provider == Provider::LlamaCpp => {
            body["response_format"] = json!({"type": "json_object", "schema": {"type": "object"}});
        }
        Format::Json => body["response_format"] = json!({"type": "json_object"}),
        Format::Schema(mut members) => body["response_format"] = members["response_format"].take(),
    }
    Ok(body)
}

fn mark_cache(question: &Question<'_>, body: &mut Value) {
    // A gateway passes Anthropic's mark on. Bailian takes it too, though it also caches unasked.
    let takes_marks = matches!(question.provider(), Provider::Bailian | Provider::Compatible);
    let is_needed = question.settings.name.is_claude() && question.has_long_system();
    let mut part = json!({"type": "text", "text": question.system()});
    if question.sets_cache_breakpoint() {
        body["prompt_cache_options"] = json!({"mode": "explicit"});
        part["prompt_cache_breakpoint"] = json!({"mode": "explicit"});
    } else if takes_marks && question.marks_cache(is_needed) {
        part["cache_control"] = json!({"type": "ephemeral"});
    } else {
        return;
    }
    body["messages"][0]["content"] = json!([part]);
}

/// OpenRouter puts the failure of a provider behind it into the choice.
pub(super) fn error_in(frame: &Value) -> Option<&Value> {
    Some(&frame["choices"][0]).filter(|choice| choice["error"].is_object())
}

pub(super) fn read(frame: &Value, raw: Raw<'_>, sent: &Value, reading: &mut Reading) {
    let choice = &frame["choices"][0];
    let is_piece = choice["delta"].is_object();
    let member = if is_piece { "delta" } else { "message" };
    let message = &choice[member];
    reading.is_recognized |= choice.is_object();
    reading.identify(&frame["id"], &frame["model"]);
    reading.push(&message["content"]);
    for part in items(&message["content"]).filter(|part| part["type"] == "text") {
        reading.push(&part["text"]);
    }
    if message["refusal"].as_str().is_some_and(|refusal| !refusal.is_empty()) {
        reading.is_refused = true;
        reading.push(&message["refusal"]);
        reading.object(&message["refusal"]);
    }
    reading.list_tokens(&choice["logprobs"]["content"], "logprob");
    reading.end(&choice["finish_reason"], ending);
    reading.count(usage(&frame["usage"]));
    if reading.is_in_conversation {
        let raw = || raw.member("choices").first().member(member);
        tools::read(message, raw, is_piece, &mut reading.items);
        // vLLM may say `tool_calls` of a call that it cut off.
        let is_at_limit = output_limit(sent).is_some_and(|it| reading.usage.output_tokens() >= it);
        if is_at_limit && !reading.items.list.is_empty() {
            reading.mark_cut();
        }
    }
}

fn ending(reason: &str) -> Ending {
    match reason {
        "stop" | "tool_calls" | "function_call" => Ending::Finished(Finish::Stop),
        "length" | "repetition" => Ending::Finished(Finish::Length),
        "content_filter" => Ending::Finished(Finish::Refusal),
        "insufficient_system_resource" | "aborted" | "abort" | "error" => Ending::BrokenOff,
        // Gateways pass on the reasons of the providers behind them.
        _ => match anthropic::ending(reason) {
            Ending::Finished(Finish::Unknown) => gemini::ending(reason),
            known => known,
        },
    }
}

fn usage(usage: &Value) -> Usage {
    let details = &usage["prompt_tokens_details"];
    // DeepSeek and Bailian each have a name of their own.
    let read = count(&details["cached_tokens"]).max(count(&usage["prompt_cache_hit_tokens"]));
    let written =
        count(&details["cache_write_tokens"]).max(count(&details["cache_creation_input_tokens"]));
    let (input, output) = (count(&usage["prompt_tokens"]), count(&usage["completion_tokens"]));
    // Some servers count reasoning only in the total, and bill it as output.
    let output = if input > 0 {
        output.max(count(&usage["total_tokens"]).saturating_sub(input))
    } else {
        output
    };
    Usage::new(input, output)
        .with_cache(read, written)
        .with_reasoning_tokens(count(&usage["completion_tokens_details"]["reasoning_tokens"]))
}
