//! Functions, calls and thought signatures in `generateContent`.

use contract_core::{Message, Role, ToolCall, ToolChoice, ToolDefinition};
use serde_json::{Value, json};

use crate::wire::calls::{self, Item, Items, OpenCall, Raw, append};
use crate::wire::echo::Echo;
use crate::wire::question::Question;
use crate::wire::{Wire, items};

/// Google's stand-in, for a call that this model did not make as it now stands.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

pub(super) fn offer(question: &Question<'_>, body: &mut Value) {
    if !question.has_tools() {
        return;
    }
    let declaration = |tool: &ToolDefinition| json!({"name": tool.name(), "description": tool.description(), "parametersJsonSchema": tool.parameters()});
    body["tools"] =
        json!([{"functionDeclarations": question.tools().map(declaration).collect::<Vec<_>>()}]);
    let configuration = match question.choice() {
        ToolChoice::None => json!({"mode": "NONE"}),
        ToolChoice::Required => json!({"mode": "ANY"}),
        ToolChoice::Named(name) => json!({"mode": "ANY", "allowedFunctionNames": [name]}),
        _ => return,
    };
    body["toolConfig"] = json!({"functionCallingConfig": configuration});
}

pub(super) fn contents(question: &Question<'_>) -> Vec<Value> {
    let turns: Vec<_> = question.turns().collect();
    let mut contents = Vec::new();
    for exchange in turns.chunk_by(|_, next| next.role() == Role::Tool) {
        let Some((message, results)) = exchange.split_first() else { continue };
        let role = if message.role() == Role::Assistant { "model" } else { "user" };
        let parts = parts(question, message);
        let calls = parts.iter().filter_map(|part| part.get("functionCall"));
        let responses: Vec<_> =
            calls.zip(results).map(|(call, result)| response(call, result)).collect();
        contents.push(json!({"role": role, "parts": parts}));
        contents
            .extend((!responses.is_empty()).then(|| json!({"role": "user", "parts": responses})));
    }
    contents
}

fn parts(question: &Question<'_>, message: &Message) -> Vec<Value> {
    let with_call = |mut part: Value, call: &ToolCall| {
        let mut function = json!({"name": call.name(), "args": calls::arguments(call)});
        // It gets an id back only if it gave one.
        if let Some(id) = part["functionCall"].get("id") {
            function["id"] = id.clone();
        }
        if !part.is_object() {
            part = json!({});
        }
        part["functionCall"] = function;
        part
    };
    let echo = Echo::of(message, &question.settings.name, Wire::Gemini);
    if let Some(items) = echo.and_then(|echo| echo.items(message)).filter(|items| !items.is_empty())
    {
        let part = |(part, call): (Value, Option<&ToolCall>)| match call {
            Some(call) => with_call(part, call),
            None => part,
        };
        return items.into_iter().map(part).collect();
    }
    let text = (!message.content().is_empty()).then(|| json!({"text": message.content()}));
    // Of several calls, only the first is signed.
    let signed =
        |place| if place == 0 { json!({"thoughtSignature": NO_SIGNATURE}) } else { json!({}) };
    let calls =
        message.calls().iter().enumerate().map(|(place, call)| with_call(signed(place), call));
    let pictures = (message.pictures().iter())
        .map(|it| json!({"inlineData": {"mimeType": it.media_type(), "data": it.base64()}}));
    pictures.chain(text).chain(calls).collect()
}

fn response(call: &Value, result: &Message) -> Value {
    let member = if result.is_error() { "error" } else { "output" };
    let mut response = json!({"name": call["name"], "response": {member: result.content()}});
    if let Some(id) = call.get("id") {
        response["id"] = id.clone();
    }
    json!({"functionResponse": response})
}

pub(super) fn read(candidate: &Value, frame: Raw<'_>, read: &mut Items) {
    let parts = &candidate["content"]["parts"];
    let has_call = items(parts).any(|part| part["functionCall"].is_object());
    let raw = has_call
        .then(|| frame.member("candidates").first().member("content").member("parts").items());
    for (place, part) in items(parts).enumerate() {
        let function = &part["functionCall"];
        let raw = raw.as_ref().and_then(|parts| parts.get(place)).filter(|_| function.is_object());
        let call = raw.map(|raw| {
            OpenCall::new(
                &function["id"],
                &function["name"],
                raw.member("functionCall").member("args").0,
            )
        });
        // A stream has a part for every few words. One with a signature must stay as it is.
        let is_plain = |it: &Value| it["text"].is_string() && it.get("thoughtSignature").is_none();
        match read.list.last_mut() {
            _ if is_plain(part) && part["text"] == "" => {}
            Some(last)
                if is_plain(&last.json)
                    && is_plain(part)
                    && last.json["thought"] == part["thought"] =>
            {
                append(&mut last.json, "text", &part["text"]);
            }
            _ => read.push(Item { index: None, json: part.clone(), call }),
        }
    }
}
