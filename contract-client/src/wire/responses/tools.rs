//! Tools, calls and reasoning items in the Responses API.

use contract_core::{Message, Picture, ToolCall, ToolChoice};
use serde_json::{Value, json};

use crate::wire::calls::{Item, Items, OpenCall};
use crate::wire::echo::Echo;
use crate::wire::question::Question;
use crate::wire::{Wire, items};

pub(super) fn offer(question: &Question<'_>, body: &mut Value) {
    if !question.has_tools() {
        return;
    }
    let tools = question.tools().map(|tool| {
        let mut function = question.function(tool);
        // Here a tool is strict unless it says otherwise.
        (function["type"], function["strict"]) =
            ("function".into(), question.is_strict(tool).into());
        function
    });
    body["tools"] = tools.collect();
    match question.choice() {
        ToolChoice::None => body["tool_choice"] = "none".into(),
        ToolChoice::Required => body["tool_choice"] = "required".into(),
        ToolChoice::Named(name) => body["tool_choice"] = json!({"type": "function", "name": name}),
        _ => {}
    }
    if let Some(are_allowed) = question.parallel_calls() {
        body["parallel_tool_calls"] = are_allowed.into();
    }
}

fn content(message: &Message) -> Value {
    if message.pictures().is_empty() {
        return message.content().into();
    }
    let part = |picture: &Picture| {
        if picture.is_pdf() {
            json!({"type": "input_file", "filename": "source.pdf", "file_data": picture.data_url()})
        } else {
            json!({"type": "input_image", "image_url": picture.data_url(), "detail": "auto"})
        }
    };
    let text = json!({"type": "input_text", "text": message.content()});
    message.pictures().iter().map(part).chain([text]).collect()
}

pub(super) fn input(question: &Question<'_>, message: &Message) -> Vec<Value> {
    if let Some(call) = message.result_of() {
        return vec![
            json!({"type": "function_call_output", "call_id": call.id(), "output": message.content()}),
        ];
    }
    let with_call = |mut item: Value, call: &ToolCall| {
        let own = json!({"type": "function_call", "call_id": call.id(), "name": call.name(), "arguments": call.arguments()});
        match (item.as_object_mut(), own) {
            (Some(members), Value::Object(own)) => members.extend(own),
            (_, own) => item = own,
        }
        item
    };
    let echo = Echo::of(message, &question.settings.name, Wire::Responses);
    // Reasoning that nothing follows is refused.
    let is_followed =
        |items: &Vec<(Value, _)>| items.last().is_some_and(|(item, _)| item["type"] != "reasoning");
    if let Some(items) = echo.and_then(|echo| echo.items(message)).filter(is_followed) {
        let item = |(item, call): (Value, Option<&ToolCall>)| match call {
            Some(call) => with_call(item, call),
            None => item,
        };
        return items.into_iter().map(item).collect();
    }
    let text = (!message.content().is_empty())
        .then(|| json!({"role": message.role(), "content": content(message)}));
    text.into_iter()
        .chain(message.calls().iter().map(|call| with_call(Value::Null, call)))
        .collect()
}

fn item(index: Option<u64>, json: &Value) -> Item {
    let arguments = json["arguments"].as_str().unwrap_or_default();
    let call = (json["type"] == "function_call")
        .then(|| OpenCall::new(&json["call_id"], &json["name"], arguments));
    Item { index, json: json.clone(), call }
}

pub(super) fn read_event(event: &Value, read: &mut Items) {
    let index = event["output_index"].as_u64();
    match (event["type"].as_str(), read.at(index)) {
        // The item of `added` may lack its encrypted reasoning.
        (Some("response.output_item.done"), Some(begun)) if index.is_some() => {
            *begun = item(index, &event["item"])
        }
        (Some("response.output_item.added" | "response.output_item.done"), _) => {
            read.push(item(index, &event["item"]))
        }
        (Some("response.function_call_arguments.delta"), Some(Item { call: Some(call), .. })) => {
            call.arguments.push_str(event["delta"].as_str().unwrap_or_default());
        }
        _ => {}
    }
}

/// The last event of a stream may list no output, or list its reasoning without the encrypted part.
pub(super) fn read_response(response: &Value, read: &mut Items) {
    if items(&response["output"]).next().is_none() {
        return;
    }
    let streamed = std::mem::take(&mut read.list);
    for json in items(&response["output"]) {
        let is_fuller = |it: &&Value| it["id"] == json["id"] && it["encrypted_content"].is_string();
        let fuller = streamed.iter().map(|item| &item.json).find(is_fuller);
        read.push(item(None, fuller.filter(|_| json["type"] == "reasoning").unwrap_or(json)));
    }
}

/// Whether the provider says of its last call that it is not whole.
pub(super) fn ends_in_cut_call(read: &Items) -> bool {
    read.list
        .iter()
        .rfind(|item| item.call.is_some())
        .is_some_and(|item| item.json["status"] == "incomplete")
}
