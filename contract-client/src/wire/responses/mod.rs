//! OpenAI's Responses API.

mod tools;

use contract_core::{Finish, Usage};
use serde_json::{Value, json};

use super::question::{Format, Question};
use super::reading::{Ending, Reading};
use super::{count, items};
use crate::error::Error;

pub(super) fn body(question: &Question<'_>) -> Result<Value, Error> {
    /// The least that the API takes.
    const FEWEST_TOKENS: u32 = 16;
    // The system message is input and not `instructions`, which take no cache breakpoint.
    let mut body = json!({
        "model": question.settings.name.model,
        "input": question.request.messages().iter().flat_map(|it| tools::input(question, it)).collect::<Vec<_>>(),
        "max_output_tokens": question.request.max_output_tokens().max(FEWEST_TOKENS),
        "stream": question.is_streamed(),
        // By default OpenAI keeps the source and the reply.
        "store": false,
    });
    if let Some(temperature) = question.temperature() {
        body["temperature"] = temperature.into();
    }
    if question.wants_log_probabilities() {
        body["include"] = json!(["message.output_text.logprobs"]);
    }
    if question.sets_cache_breakpoint() {
        body["prompt_cache_options"] = json!({"mode": "explicit"});
        body["input"][0]["content"] = json!([{
            "type": "input_text",
            "text": question.system(),
            "prompt_cache_breakpoint": {"mode": "explicit"},
        }]);
    }
    tools::offer(question, &mut body);
    match question.format()? {
        Format::Free => {}
        Format::Json => body["text"] = json!({"format": {"type": "json_object"}}),
        Format::Schema(mut members) => {
            let mut format = members["response_format"]["json_schema"].take();
            format["type"] = "json_schema".into();
            body["text"] = json!({"format": format});
        }
    }
    Ok(body)
}

/// The client may have chosen this API for a caller who wrote the member as the chat API has it.
pub(super) fn native_extra(extra: &Value) -> Value {
    let mut extra = extra.clone();
    let effort = extra.as_object_mut().and_then(|members| members.shift_remove("reasoning_effort"));
    if let Some(effort) = effort.filter(|effort| !effort.is_null() && extra["reasoning"].is_null())
    {
        extra["reasoning"] = json!({"effort": effort});
    }
    extra
}

pub(super) fn error_in(frame: &Value) -> Option<&Value> {
    let failed = Some(&frame["response"]).filter(|response| response["error"].is_object());
    failed.or((frame["type"] == "error").then_some(frame))
}

pub(super) fn read(frame: &Value, sent: &Value, reading: &mut Reading) {
    let place = frame["output_index"].as_u64();
    let is_commentary = place.is_some() && place == reading.commentary;
    if reading.is_in_conversation {
        tools::read_event(frame, &mut reading.items);
    }
    match frame["type"].as_str() {
        None => read_response(frame, sent, reading),
        Some("response.output_item.added") if frame["item"]["phase"] == "commentary" => {
            reading.commentary = place;
        }
        Some("response.output_text.delta") if !is_commentary => {
            reading.push(&frame["delta"]);
            reading.list_tokens(&frame["logprobs"], "logprob");
        }
        Some("response.refusal.delta") => reading.is_refused = true,
        Some("response.completed" | "response.incomplete" | "response.failed") => {
            read_response(&frame["response"], sent, reading);
            reading.is_complete = true;
        }
        Some(_) => {}
    }
}

/// A whole response. The last event of a stream holds one, which then counts in place of the pieces.
fn read_response(response: &Value, sent: &Value, reading: &mut Reading) {
    reading.is_recognized |= response["output"].is_array() || response["status"].is_string();
    reading.identify(&response["id"], &response["model"]);
    let answers = items(&response["output"])
        .filter(|item| item["type"] == "message" && item["phase"] != "commentary");
    let parts: Vec<_> = answers.flat_map(|message| items(&message["content"])).collect();
    if !parts.is_empty() {
        reading.text.clear();
    }
    if parts.iter().any(|part| items(&part["logprobs"]).next().is_some()) {
        reading.forget_tokens();
    }
    for part in parts {
        reading.is_refused |= part["type"] == "refusal";
        reading.object(&part["refusal"]);
        reading.push(part.get("refusal").filter(|it| it.is_string()).unwrap_or(&part["text"]));
        reading.list_tokens(&part["logprobs"], "logprob");
    }
    let usage = usage(&response["usage"]);
    reading.count(usage);
    // llama.cpp calls a reply completed even where it cut it off.
    let is_at_limit = sent["max_output_tokens"].as_u64() == Some(usage.output_tokens());
    reading.end(&response["status"], |status| match status {
        "completed" if is_at_limit => Ending::Finished(Finish::Length),
        "completed" => Ending::Finished(Finish::Stop),
        "incomplete" | "failed" | "cancelled" | "queued" | "in_progress" => Ending::BrokenOff,
        _ => Ending::Finished(Finish::Unknown),
    });
    let reason = &response["incomplete_details"]["reason"];
    match reason.as_str() {
        Some("max_output_tokens") => reading.end(reason, |_| Ending::Finished(Finish::Length)),
        Some("content_filter") => reading.end(reason, |_| Ending::Finished(Finish::Refusal)),
        _ => {}
    }
    if reading.is_in_conversation {
        tools::read_response(response, &mut reading.items);
        if tools::ends_in_cut_call(&reading.items) {
            reading.mark_cut();
        }
    }
}

fn usage(usage: &Value) -> Usage {
    let details = &usage["input_tokens_details"];
    Usage::new(count(&usage["input_tokens"]), count(&usage["output_tokens"]))
        .with_cache(count(&details["cached_tokens"]), count(&details["cache_write_tokens"]))
        .with_reasoning_tokens(count(&usage["output_tokens_details"]["reasoning_tokens"]))
}
