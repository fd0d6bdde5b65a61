//! Anthropic's Messages API. It has no log-probabilities, and takes no temperature.

mod tools;

use contract_core::{Finish, Message, Picture, Usage};
use serde_json::{Value, json};

pub(super) use tools::history;

use super::calls::Raw;
use super::question::{Format, Question};
use super::reading::{Ending, Reading};
use super::{count, items};
use crate::error::Error;

pub(super) const VERSION: &str = "2026-10-21";

pub(super) fn body(question: &Question<'_>) -> Result<Value, Error> {
    let mut system = json!({"type": "text", "text": question.system()});
    if question.marks_cache(true) {
        system["cache_control"] = json!({"type": "ephemeral"});
    }
    let mut body = json!({
        "model": question.settings.name.model,
        "max_tokens": question.request.max_output_tokens(),
        "system": [system],
        "messages": question.turns().map(message).collect::<Vec<_>>(),
        "stream": question.is_streamed(),
    });
    if question.is_in_conversation() {
        body["messages"] = history(question).messages.into();
        tools::offer(question, &mut body);
        // At the top it marks the last block, so the next step reads all of this one from the cache.
        if question.marks_cache(true) {
            body["cache_control"] = json!({"type": "ephemeral"});
        }
    }
    if let Some(members) = body.as_object_mut().filter(|_| question.system().is_empty()) {
        members.shift_remove("system");
    }
    if let Format::Schema(mut members) = question.format()? {
        body["output_config"] = members["output_config"].take();
    }
    Ok(body)
}

fn message(message: &Message) -> Value {
    if message.pictures().is_empty() {
        return json!(message);
    }
    let block = |picture: &Picture| {
        let source =
            json!({"type": "base64", "media_type": picture.media_type(), "data": picture.base64()});
        json!({"type": if picture.is_pdf() { "document" } else { "image" }, "source": source})
    };
    let text = json!({"type": "text", "text": message.content()});
    let blocks: Vec<_> = message.pictures().iter().map(block).chain([text]).collect();
    json!({"role": message.role(), "content": blocks})
}

pub(super) fn read(frame: &Value, raw: Raw<'_>, reading: &mut Reading) {
    if reading.is_in_conversation {
        tools::read(frame, raw, &mut reading.items);
    }
    // The first event of a stream holds the message, still empty.
    let message = frame.get("message").filter(|message| message.is_object());
    reading.is_recognized |= message.is_some() || frame["content"].is_array();
    reading.is_complete |= frame["type"] == "message_stop";
    let message = message.unwrap_or(frame);
    reading.identify(&message["id"], &message["model"]);
    let blocks = items(&message["content"]).chain([&frame["content_block"], &frame["delta"]]);
    for block in blocks.filter(|block| block["type"] == "text" || block["type"] == "text_delta") {
        reading.push(&block["text"]);
    }
    for place in [frame, &frame["delta"]] {
        reading.end(&place["stop_reason"], ending);
        let details = &place["stop_details"];
        reading.object(
            details.get("explanation").filter(|it| it.is_string()).unwrap_or(&details["category"]),
        );
    }
    reading.count(usage(&message["usage"]));
}

pub(super) fn ending(reason: &str) -> Ending {
    match reason {
        "end_turn" | "stop_sequence" | "tool_use" => Ending::Finished(Finish::Stop),
        "max_tokens" => Ending::Finished(Finish::Length),
        "model_context_window_exceeded" => Ending::ContextFull,
        "refusal" => Ending::Finished(Finish::Refusal),
        "pause_turn" | "schema_enforcement_failed" => Ending::BrokenOff,
        _ => Ending::Finished(Finish::Unknown),
    }
}

/// Its `input_tokens` leave out those of the cache.
fn usage(usage: &Value) -> Usage {
    let read = count(&usage["cache_read_input_tokens"]);
    let written = count(&usage["cache_creation_input_tokens"]);
    let input = count(&usage["input_tokens"]).saturating_add(read).saturating_add(written);
    Usage::new(input, count(&usage["output_tokens"]))
        .with_cache(read, written)
        .with_reasoning_tokens(count(&usage["output_tokens_details"]["thinking_tokens"]))
}
