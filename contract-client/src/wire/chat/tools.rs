//! Tools, calls and reasoning in the chat API.

use contract_core::{Message, Role, ToolChoice};
use serde_json::{Value, json};

use crate::provider::Provider;
use crate::wire::calls::{Item, Items, OpenCall, Raw, append};
use crate::wire::echo::Echo;
use crate::wire::question::Question;
use crate::wire::{Wire, items};

pub(super) fn offer(question: &Question<'_>, body: &mut Value) {
    let Some(tools) = question.functions() else { return };
    body["tools"] = tools;
    match question.choice() {
        ToolChoice::None => body["tool_choice"] = "none".into(),
        ToolChoice::Required => body["tool_choice"] = "required".into(),
        ToolChoice::Named(name) => {
            body["tool_choice"] = json!({"type": "function", "function": {"name": name}})
        }
        _ => {}
    }
    if let Some(are_allowed) = question.parallel_calls() {
        body["parallel_tool_calls"] = are_allowed.into();
    }
}

pub(super) fn message(question: &Question<'_>, message: &Message) -> Value {
    let mut json = json!(message);
    if message.role() != Role::Assistant {
        return json;
    }
    // With tools, it refuses a reply that lacks the member, whoever wrote that reply.
    if question.provider() == Provider::DeepSeek && question.has_tools() {
        json["reasoning_content"] = "".into();
    }
    let Some(echo) = Echo::of(message, &question.settings.name, Wire::Chat) else { return json };
    for (name, value) in echo.members.as_object().into_iter().flatten() {
        json[name] = value.clone();
    }
    for (place, (extra, _)) in echo.items(message).into_iter().flatten().enumerate() {
        if let Some(call) = json["tool_calls"].get_mut(place).filter(|_| !extra.is_null()) {
            call["extra_content"] = extra;
        }
    }
    json
}

/// `message` is a whole one, or the next piece of a stream.
pub(super) fn read<'a>(
    message: &Value,
    raw: impl FnOnce() -> Raw<'a>,
    is_piece: bool,
    read: &mut Items,
) {
    for name in ["reasoning_content", "reasoning"].into_iter().filter(|name| message[name] != "") {
        append(&mut read.members, name, &message[name]);
    }
    for detail in items(&message["reasoning_details"]) {
        add_detail(&mut read.members["reasoning_details"], detail, is_piece);
    }
    if items(&message["tool_calls"]).next().is_none() {
        return;
    }
    for (piece, raw) in items(&message["tool_calls"]).zip(raw().member("tool_calls").items()) {
        let arguments = raw.member("function").member("arguments").arguments();
        let call = OpenCall::new(&piece["id"], &piece["function"]["name"], &arguments);
        // Gemini's own chat API keeps its signature there.
        let (index, json) = (piece["index"].as_u64(), piece["extra_content"].clone());
        match read.at(index).filter(|_| is_piece) {
            Some(Item { call: Some(begun), json: extra, .. }) if goes_on(begun, &call) => {
                begun.arguments += &call.arguments;
                for (known, given) in [(&mut begun.id, call.id), (&mut begun.name, call.name)] {
                    if known.is_empty() {
                        *known = given;
                    }
                }
                if !json.is_null() {
                    *extra = json;
                }
            }
            _ => read.push(Item { index, json, call: Some(call) }),
        }
    }
}

/// Some servers give every call the index 0, or none, and some repeat the id or the name in each piece.
fn goes_on(begun: &OpenCall, piece: &OpenCall) -> bool {
    let is_named_anew = !piece.name.is_empty() && !begun.name.is_empty();
    let is_whole = || serde_json::from_str::<serde::de::IgnoredAny>(&begun.arguments).is_ok();
    let begins_object = piece.arguments.trim_start().starts_with('{');
    let has_other_id = !piece.id.is_empty() && !begun.id.is_empty() && piece.id != begun.id;
    !is_named_anew || !(has_other_id || piece.name != begun.name || (begins_object && is_whole()))
}

/// OpenRouter streams the text of one detail in pieces, and then its signature.
fn add_detail(details: &mut Value, detail: &Value, is_piece: bool) {
    let Value::Array(details) = details else { return *details = json!([detail]) };
    let is_text = ["text", "summary", "signature"].iter().any(|name| detail[name].is_string());
    let goes_on = |last: &&mut Value| {
        is_piece
            && is_text
            && last.is_object()
            && last["type"] == detail["type"]
            && last["index"] == detail["index"]
    };
    let Some(last) = details.last_mut().filter(goes_on) else {
        return details.push(detail.clone());
    };
    for (name, value) in detail.as_object().into_iter().flatten() {
        match name.as_str() {
            "text" | "summary" => append(last, name, value),
            _ if value.is_null() || value == "" => {}
            _ => last[name] = value.clone(),
        }
    }
}
