//! Tools, calls and thinking in the Messages API.

use base64::prelude::{BASE64_STANDARD, Engine};
use contract_core::{Message, Role, ToolCall, ToolChoice};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::wire::calls::{self, Item, Items, OpenCall, Raw, append};
use crate::wire::echo::Echo;
use crate::wire::nicety::Nicety;
use crate::wire::question::Question;
use crate::wire::{Wire, items};

pub(super) fn offer(question: &Question<'_>, body: &mut Value) {
    if !question.has_tools() {
        return;
    }
    body["tools"] = definitions(question);
    let mut choice = match question.choice() {
        ToolChoice::None => return body["tool_choice"] = json!({"type": "none"}),
        ToolChoice::Required => json!({"type": "any"}),
        ToolChoice::Named(name) => json!({"type": "tool", "name": name}),
        _ => json!({"type": "auto"}),
    };
    if question.parallel_calls() == Some(false) {
        choice["disable_parallel_tool_use"] = true.into();
    }
    body["tool_choice"] = choice;
}

fn definitions(question: &Question<'_>) -> Value {
    let tools = question.tools().map(|tool| {
        let mut json = json!({"name": tool.name(), "description": tool.description(), "input_schema": tool.parameters()});
        if question.is_strict(tool) {
            json["strict"] = true.into();
        }
        json
    });
    tools.collect()
}

pub(in crate::wire) struct History {
    pub(in crate::wire) messages: Vec<Value>,
    /// Of all that the next reply comes after.
    pub(in crate::wire) digest: String,
}

/// Newer models refuse a block of thinking once anything before it has changed, as it does when
/// corrections are left out or a tool is reworded. Such a block is not given back.
pub(in crate::wire) fn history(question: &Question<'_>) -> History {
    let name = &question.settings.name;
    let mut digest =
        Sha256::new().chain_update(json!([question.system(), definitions(question)]).to_string());
    let written = |digest: &Sha256| BASE64_STANDARD.encode(digest.clone().finalize());
    let mut messages: Vec<Value> = Vec::new();
    for message in question.turns() {
        let echo = Echo::of(message, name, Wire::Anthropic).filter(|echo| {
            let is_intact = !name.binds_thinking() || echo.prefix == Some(written(&digest));
            is_intact && question.allows(Nicety::EarlierThinking)
        });
        let blocks = blocks(message, echo.as_ref());
        let role = if message.role() == Role::Assistant { "assistant" } else { "user" };
        digest.update(json!([role, blocks]).to_string());
        // The results of one reply must share a message.
        match messages
            .last_mut()
            .filter(|last| last["role"] == role)
            .and_then(|it| it["content"].as_array_mut())
        {
            Some(earlier) => earlier.extend(blocks),
            None => messages.push(json!({"role": role, "content": blocks})),
        }
    }
    History { messages, digest: written(&digest) }
}

fn blocks(message: &Message, echo: Option<&Echo>) -> Vec<Value> {
    if let Some(call) = message.result_of() {
        let mut result =
            json!({"type": "tool_result", "tool_use_id": id(call), "content": message.content()});
        if message.is_error() {
            result["is_error"] = true.into();
        }
        return vec![result];
    }
    let tool_use = |call: &ToolCall| json!({"type": "tool_use", "id": id(call), "name": call.name(), "input": calls::arguments(call)});
    let text = json!({"type": "text", "text": message.content()});
    let plain = || [text.clone()].into_iter().chain(message.calls().iter().map(tool_use)).collect();
    let echoed = echo.and_then(|echo| echo.items(message)).map(|items| {
        items.into_iter().map(|(block, call)| call.map_or(block, tool_use)).collect::<Vec<_>>()
    });
    let is_blank = |block: &Value| {
        block["type"] == "text" && block["text"].as_str().is_none_or(|it| it.trim().is_empty())
    };
    let says_something = |blocks: &Vec<Value>| {
        blocks.iter().any(|it| it["type"] == "tool_use" || (it["type"] == "text" && !is_blank(it)))
    };
    let mut blocks = echoed.filter(says_something).unwrap_or_else(plain);
    blocks.retain(|block| !is_blank(block));
    blocks
}

/// Another provider may have given the id, with characters that this one refuses.
fn id(call: &ToolCall) -> String {
    call.id().replace(|character: char| !character.is_ascii_alphanumeric() && character != '-', "_")
}

pub(super) fn read(frame: &Value, raw: Raw<'_>, read: &mut Items) {
    let item = |index, block: &Value, input: &str| {
        let call = (block["type"] == "tool_use")
            .then(|| OpenCall::new(&block["id"], &block["name"], input));
        Item {
            index,
            json: if call.is_some() { json!({"type": "tool_use"}) } else { block.clone() },
            call,
        }
    };
    if frame["content"].is_array() {
        for (block, raw) in items(&frame["content"]).zip(raw.member("content").items()) {
            read.push(item(None, block, raw.member("input").0));
        }
    }
    let (index, block, delta) = (frame["index"].as_u64(), &frame["content_block"], &frame["delta"]);
    if block.is_object() {
        // An empty object only holds the place of the pieces that follow.
        let has_input = block["input"].as_object().is_some_and(|input| !input.is_empty());
        read.push(item(
            index,
            block,
            if has_input { raw.member("content_block").member("input").0 } else { "" },
        ));
    }
    let Some(begun) = read.at(index).filter(|_| index.is_some()) else { return };
    for name in ["text", "thinking", "signature"] {
        append(&mut begun.json, name, &delta[name]);
    }
    if let (Some(call), Some(piece)) = (&mut begun.call, delta["partial_json"].as_str()) {
        call.arguments.push_str(piece);
    }
}
