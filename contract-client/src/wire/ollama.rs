//! Ollama's own chat API, which, unlike its `/v1`, can set the context size and forbid cutting.

use contract_core::{Finish, Message, Picture, Usage};
use serde_json::{Value, json};

use super::calls::{self, Item, OpenCall, Raw, append};
use super::echo::Echo;
use super::question::{Format, Question};
use super::reading::{Ending, Reading};
use super::{Wire, count, items};
use crate::error::Error;

/// Room for the prompt and the reply. Ollama loads the model again for each new size, so there are
/// few of them. It lowers a size to what the model was trained for.
pub(crate) fn context_for(input_tokens: u64, output_tokens: u32) -> u32 {
    const SMALLEST: u32 = 8192;
    const LARGEST: u64 = 1 << 30;
    let needed = input_tokens + u64::from(output_tokens);
    u32::try_from(needed.min(LARGEST).next_power_of_two()).unwrap_or(u32::MAX).max(SMALLEST)
}

pub(super) fn body(question: &Question<'_>) -> Result<Value, Error> {
    let mut body = json!({
        "model": question.settings.name.model,
        "messages": question.request.messages().iter().map(|it| message(question, it)).collect::<Vec<_>>(),
        "stream": question.is_streamed(),
        // Otherwise a full context loses its oldest part, which is the source: before the reply
        // by truncation, and during it by a shift.
        "truncate": false,
        "shift": false,
        "options": {
            "num_ctx": question.context_tokens,
            "num_predict": question.request.max_output_tokens(),
        },
    });
    if let Some(temperature) = question.temperature() {
        body["options"]["temperature"] = temperature.into();
    }
    if question.wants_log_probabilities() {
        body["logprobs"] = true.into();
    }
    if let Some(tools) = question.functions() {
        body["tools"] = tools;
    }
    match question.format()? {
        Format::Free => {}
        Format::Json => body["format"] = "json".into(),
        Format::Schema(mut members) => {
            body["format"] = members["response_format"]["json_schema"]["schema"].take();
        }
    }
    Ok(body)
}

fn message(question: &Question<'_>, message: &Message) -> Value {
    let mut json = json!({"role": message.role(), "content": message.content()});
    if !message.pictures().is_empty() {
        json["images"] = message.pictures().iter().map(Picture::base64).collect();
    }
    if let Some(call) = message.result_of() {
        (json["tool_name"], json["tool_call_id"]) = (call.name().into(), call.id().into());
    }
    if !message.calls().is_empty() {
        let calls = message.calls().iter().map(|call| {
            json!({"id": call.id(), "function": {"name": call.name(), "arguments": calls::arguments(call)}})
        });
        json["tool_calls"] = calls.collect();
    }
    if let Some(echo) = Echo::of(message, &question.settings.name, Wire::Ollama) {
        append(&mut json, "thinking", &echo.members["thinking"]);
    }
    json
}

/// Moves the members that `/v1` takes to their places in this API, which would ignore them.
pub(super) fn native_extra(extra: &Value) -> Value {
    const SAMPLING: [&str; 6] =
        ["stop", "seed", "temperature", "top_p", "frequency_penalty", "presence_penalty"];
    let (mut moved, mut rest) = (json!({}), json!({}));
    for (name, value) in extra.as_object().into_iter().flatten() {
        let mut option = |name: &str, value: Value| moved["options"][name] = value;
        match (name.as_str(), value) {
            ("max_tokens", _) => option("num_predict", value.clone()),
            ("stop", Value::String(_)) => option(name, json!([value])),
            (name, _) if SAMPLING.contains(&name) => option(name, value.clone()),
            ("reasoning_effort", _) => moved["think"] = think(value),
            ("reasoning", _) => moved["think"] = think(&value["effort"]),
            ("response_format", _) => moved["format"] = format(value),
            _ => rest[name] = value.clone(),
        }
    }
    // A member in its own place wins over one that was moved there.
    for (name, value) in rest.as_object().into_iter().flatten() {
        match (moved[name].as_object_mut(), value.as_object()) {
            (Some(members), Some(own)) => members.extend(own.clone()),
            _ => moved[name] = value.clone(),
        }
    }
    moved
}

fn think(effort: &Value) -> Value {
    if effort == "none" { false.into() } else { effort.clone() }
}

fn format(response_format: &Value) -> Value {
    match response_format["type"].as_str() {
        Some("json_object") => "json".into(),
        _ => response_format["json_schema"]["schema"].clone(),
    }
}

/// Each call arrives whole, also in a stream.
fn read_calls(message: &Value, frame: Raw<'_>, reading: &mut Reading) {
    if message["thinking"] != "" {
        append(&mut reading.items.members, "thinking", &message["thinking"]);
    }
    let raw = message["tool_calls"]
        .is_array()
        .then(|| frame.member("message").member("tool_calls").items());
    for (call, raw) in items(&message["tool_calls"]).zip(raw.unwrap_or_default()) {
        let arguments = raw.member("function").member("arguments").arguments();
        let call = Some(OpenCall::new(&call["id"], &call["function"]["name"], &arguments));
        reading.items.push(Item { call, ..Item::default() });
    }
}

pub(super) fn read(frame: &Value, raw: Raw<'_>, sent: &Value, reading: &mut Reading) {
    if reading.is_in_conversation {
        read_calls(&frame["message"], raw, reading);
    }
    let is_done = frame["done"] == true;
    reading.is_recognized |= frame["message"].is_object();
    reading.is_complete |= is_done;
    reading.identify(&Value::Null, &frame["model"]);
    reading.push(&frame["message"]["content"]);
    reading.list_tokens(&frame["logprobs"], "logprob");
    let (input, output) = (count(&frame["prompt_eval_count"]), count(&frame["eval_count"]));
    reading.count(Usage::new(input, output));
    let context = sent["options"]["num_ctx"].as_u64().unwrap_or(u64::MAX);
    let reason = frame.get("done_reason").cloned().or(is_done.then(|| "unknown".into()));
    reading.end(&reason.unwrap_or_default(), |reason| match reason {
        "stop" => Ending::Finished(Finish::Stop),
        "length" if input.saturating_add(output) >= context => Ending::ContextFull,
        "length" => Ending::Finished(Finish::Length),
        "load" | "unload" => Ending::BrokenOff,
        _ => Ending::Finished(Finish::Unknown),
    });
}
