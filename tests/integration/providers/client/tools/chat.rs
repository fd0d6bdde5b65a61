//! The chat API, and the servers that differ from OpenAI in it.

use contract_client::{Mode, block_on};
use contract_core::{ToolChoice, Value, json};

use super::{REQUEST, TOTAL, bodies, choosing, first_request, look_up_both, named, reached_by};
use crate::conversations::{A17, B22, asking, shop};
use crate::providers::client::client;
use crate::providers::server::{Server, chat, error, frames, response};

pub fn function(id: &str, arguments: &str) -> Value {
    json!({"id": id, "type": "function", "function": {"name": "look_up", "arguments": arguments}})
}

pub fn reply(message: &Value, reason: &str) -> String {
    response(200, "", json!({"choices": [{"message": message, "finish_reason": reason}]}))
}

pub fn stream(deltas: &[Value], reason: &str) -> String {
    let mut all: Vec<_> =
        deltas.iter().map(|delta| json!({"choices": [{"delta": delta}]})).collect();
    all.push(json!({"choices": [{"delta": {}, "finish_reason": reason}]}));
    frames(&all)
}

fn done() -> String {
    stream(&[json!({"content": "Do"}), json!({"content": "ne."})], "stop")
}

#[test]
fn calls_and_reasoning_go_back_whole_and_streamed() {
    let details = json!([{"type": "reasoning.text", "index": 0, "text": "Two orders.", "signature": "s"}, {"type": "reasoning.encrypted", "data": "e"}]);
    let mut calls = [function("c1", A17), function("c2", B22)];
    calls[0]["extra_content"] = json!({"google": {"thought_signature": "g"}});
    let message = json!({"role": "assistant", "content": "", "tool_calls": calls, "reasoning_content": "Hm, two.", "reasoning_details": details});
    let piece = |index: u8, piece: Value| {
        let mut piece = piece;
        piece["index"] = index.into();
        json!({"tool_calls": [piece]})
    };
    let mut first = calls[0].clone();
    first["function"]["arguments"] = "".into();
    let pieces = [
        json!({"reasoning_content": "Hm, ", "reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "Two "}]}),
        json!({"reasoning_content": "two.", "reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "orders.", "signature": "s"}, details[1]]}),
        piece(0, first),
        piece(1, function("c2", &B22[..5])),
        piece(0, json!({"function": {"arguments": A17}})),
        piece(1, json!({"id": "", "function": {"name": "", "arguments": &B22[5..]}})),
    ];
    for (replies, is_streamed) in [
        ([reply(&message, "tool_calls"), chat("Done.")], false),
        ([stream(&pieces, "tool_calls"), done()], true),
    ] {
        let sent = look_up_both("deepseek/deepseek-flash", replies, is_streamed);
        let result = |id| json!({"role": "tool", "content": TOTAL, "tool_call_id": id});
        assert_eq!(
            sent[1]["messages"].as_array().unwrap()[2..],
            [message.clone(), result("c1"), result("c2")]
        );
        assert!(
            sent[0].get("response_format").is_none()
                && sent[0]["tools"][0]["function"].get("strict").is_none()
        );
    }
}

#[test]
fn streamed_calls_are_told_apart_without_an_index_or_an_id() {
    let whole = |arguments| json!({"function": {"name": "look_up", "arguments": arguments}});
    let indexed = |id, arguments| {
        let mut call = function(id, arguments);
        call["index"] = 0.into();
        call
    };
    for calls in [
        vec![whole(json!(A17)), whole(json!({"order": "B-22"}))],
        vec![indexed("a", A17), indexed("b", &B22[..4]), indexed("b", &B22[4..])],
    ] {
        let deltas: Vec<_> = calls.iter().map(|call| json!({"tool_calls": [call]})).collect();
        let sent = look_up_both("vllm/m", [stream(&deltas, "stop"), done()], true);
        assert_ne!(sent[1]["messages"][3]["tool_call_id"], sent[1]["messages"][4]["tool_call_id"]);
    }
}

#[test]
fn each_server_gets_the_choice_that_it_takes() {
    let by_name = json!({"type": "function", "function": {"name": "refund"}});
    let (required, thinking) = (
        choosing(ToolChoice::Required),
        json!({"enable_thinking": true, "thinking": {"type": "enabled"}}),
    );
    for (model, tools, extra, choice, parallel, count) in [
        ("openai/gpt-5.4-mini", named(), json!({}), by_name.clone(), json!(false), 2),
        ("openai/gpt-5.4-mini", shop().0, json!({}), Value::Null, Value::Null, 2),
        ("azure/m", choosing(ToolChoice::None), json!({}), json!("none"), json!(false), 2),
        ("vllm/m", required.clone(), json!({}), json!("required"), json!(false), 2),
        ("llamacpp/m", named(), json!({}), json!("required"), json!(false), 1),
        ("llamacpp/m", shop().0, json!({}), Value::Null, json!(true), 2),
        ("bailian/qwen3.8-max", named(), json!({}), by_name.clone(), json!(false), 2),
        ("bailian/qwen3.8-max", required.clone(), json!({}), Value::Null, json!(false), 2),
        ("bailian/qwen3.8-max", named(), thinking.clone(), Value::Null, json!(false), 2),
        ("deepseek/m", required.clone(), json!({}), json!("required"), Value::Null, 2),
        ("deepseek/m", required, thinking, Value::Null, Value::Null, 2),
    ] {
        let (_, body) = first_request(model, &tools, extra);
        let sent = (
            &body["tool_choice"],
            &body["parallel_tool_calls"],
            body["tools"].as_array().unwrap().len(),
        );
        assert_eq!(sent, (&choice, &parallel, count), "{model}");
        assert!(body.get("logprobs").is_none());
    }
}

#[test]
fn a_model_that_reasons_gets_no_tools_through_the_chat_api() {
    for (model, extra, path, effort) in [
        ("gpt-5.4-mini", json!({}), "/v1/chat/completions", Value::Null),
        ("gpt-5.4-mini", json!({"reasoning_effort": "low"}), "/v1/responses", json!("low")),
        ("gpt-6-luna", json!({}), "/v1/chat/completions", json!("none")),
        ("gpt-6-astra", json!({}), "/v1/responses", Value::Null),
        ("gpt-6.1-sol", json!({}), "/v1/responses", Value::Null),
        ("gpt-6.2-luna", json!({}), "/v1/responses", Value::Null),
    ] {
        let (sent_to, body) = first_request(&format!("openai/{model}"), &shop().0, extra);
        let sent = if path.ends_with("responses") {
            &body["reasoning"]["effort"]
        } else {
            &body["reasoning_effort"]
        };
        assert_eq!((sent_to.as_str(), sent), (path, &effort), "{model}");
    }
}

#[test]
fn the_mode_says_whether_tools_are_strict_plain_or_in_the_prompt() {
    for (model, path, mode, strict) in [
        ("compatible/m", "", Mode::Schema, Some(json!(true))),
        ("compatible/m", "", Mode::Json, Some(Value::Null)),
        ("compatible/m", "", Mode::Prompt, None),
        ("deepseek/m", "", Mode::Schema, Some(Value::Null)),
        ("deepseek/m", "/beta", Mode::Schema, Some(json!(true))),
    ] {
        let server = Server::new([chat("Done.")]);
        let client = client(model, &server).base_url(format!("{}{path}", server.url)).mode(mode);
        block_on(client.run(&mut asking(REQUEST), &shop().0)).unwrap();
        let body = &bodies(&server)[0];
        assert_eq!(body.get("tools").map(|tools| tools[0]["function"]["strict"].clone()), strict);
        assert_eq!(
            body["messages"][0]["content"].as_str().unwrap().contains("<tools>"),
            strict.is_none()
        );
    }
}

#[test]
fn deepseek_gets_the_member_for_reasoning_on_every_reply() {
    let (server, mut conversation) = (Server::new([chat("Done.")]), asking("Hi."));
    conversation.assistant("Hello.").user(REQUEST);
    block_on(client("deepseek/m", &server).run(&mut conversation, &shop().0)).unwrap();
    assert_eq!(bodies(&server)[0]["messages"][2]["reasoning_content"], "");
}

#[test]
fn a_setting_that_the_server_refuses_is_left_out_and_still_enforced() {
    let refusal = |words| error(400, json!({"message": words}));
    let server = Server::new([
        refusal("tool_choice is not supported"),
        refusal("Unknown parameter: parallel_tool_calls"),
        refusal("Invalid schema for function 'refund'"),
        chat("No."),
    ]);
    let failure =
        block_on(client("openai/m", &server).run(&mut asking(REQUEST), &named().corrections(0)))
            .unwrap_err();
    let last = bodies(&server).remove(3);
    assert!(last.get("tool_choice").is_none() && last.get("parallel_tool_calls").is_none());
    assert!(
        last["tools"][0]["function"].get("strict").is_none()
            && failure.to_string().contains("Call the tool \"refund\"")
    );
}

#[test]
fn a_call_at_the_limit_does_not_run_whatever_the_server_calls_it() {
    let message = json!({"tool_calls": [function("a", A17), function("b", B22)]});
    let at_limit = json!({"choices": [{"message": message, "finish_reason": "tool_calls"}], "usage": {"completion_tokens": 4096}});
    for reply in [reply(&message, "length"), response(200, "", at_limit)] {
        assert_eq!(reached_by("vllm/m", reply, REQUEST), [A17]);
    }
    assert!(reached_by("deepseek/m", reply(&message, "aborted"), REQUEST).is_empty());
}
