//! The Messages API.

use contract_client::block_on;
use contract_core::{ToolChoice, Value, json};

use super::{
    REQUEST, TOTAL, bodies, choosing, first_request, keeps_digits, look_up_both, named, reached_by,
};
use crate::conversations::{A17, B22, asking, shop};
use crate::providers::client::client;
use crate::providers::server::{Server, error, frames, response};

const MODEL: &str = "anthropic/claude-opus-5-5";

fn reply(content: &Value, reason: &str) -> String {
    response(200, "", json!({"content": content, "stop_reason": reason}))
}

fn tool_use(id: &str, input: &str) -> Value {
    json!({"type": "tool_use", "id": id, "name": "look_up", "input": input.parse::<Value>().unwrap()})
}

fn thinking(signature: &str) -> Value {
    json!({"type": "thinking", "thinking": "Two orders.", "signature": signature})
}

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

/// Each block with its deltas.
fn stream(blocks: &[(Value, Vec<Value>)], reason: &str) -> String {
    let mut events = vec![json!({"type": "message_start", "message": {"content": []}})];
    for (index, (block, deltas)) in blocks.iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.extend(
            deltas.iter().map(
                |delta| json!({"type": "content_block_delta", "index": index, "delta": delta}),
            ),
        );
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    events.extend([
        json!({"type": "message_delta", "delta": {"stop_reason": reason}}),
        json!({"type": "message_stop"}),
    ]);
    frames(&events)
}

#[test]
fn thinking_goes_back_intact_and_in_order_whole_and_streamed() {
    let redacted = json!({"type": "redacted_thinking", "data": "xyz"});
    let content = json!([
        thinking("s1"),
        text("Checking."),
        tool_use("t1", A17),
        redacted,
        tool_use("t2", B22)
    ]);
    let input = |piece: &str| json!({"type": "input_json_delta", "partial_json": piece});
    let words = |words: &str| (text(""), vec![json!({"type": "text_delta", "text": words})]);
    let thoughts = vec![
        json!({"type": "thinking_delta", "thinking": "Two orders."}),
        json!({"type": "signature_delta", "signature": "s1"}),
    ];
    let blocks = [
        (json!({"type": "thinking", "thinking": "", "signature": ""}), thoughts),
        words("Checking."),
        (tool_use("t1", "{}"), vec![input(""), input(&A17[..6]), input(&A17[6..])]),
        (redacted, Vec::new()),
        (tool_use("t2", "{}"), vec![input(B22)]),
    ];
    for (replies, is_streamed) in [
        ([reply(&content, "tool_use"), reply(&json!([text("Done.")]), "end_turn")], false),
        ([stream(&blocks, "tool_use"), stream(&[words("Done.")], "end_turn")], true),
    ] {
        let sent = look_up_both(MODEL, replies, is_streamed);
        let result = |id| json!({"type": "tool_result", "tool_use_id": id, "content": TOTAL});
        let expected = [
            json!({"role": "assistant", "content": content}),
            json!({"role": "user", "content": [result("t1"), result("t2")]}),
        ];
        assert_eq!(sent[1]["messages"].as_array().unwrap()[1..], expected);
        let tool = &sent[0]["tools"][0];
        assert!(
            tool["strict"] == true
                && tool["input_schema"]["required"] == json!(["order"])
                && sent[0].get("output_config").is_none()
        );
    }
}

fn signatures(body: &Value) -> Vec<&str> {
    let blocks = body["messages"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| it["content"].as_array().unwrap());
    blocks.filter_map(|block| block["signature"].as_str()).collect()
}

#[test]
fn thinking_is_left_out_once_what_came_before_it_has_changed() {
    let server = Server::new([
        reply(&json!([thinking("s1"), tool_use("t1", A17)]), "tool_use"),
        reply(&json!([thinking("s2"), tool_use("t2", "{}")]), "tool_use"),
        reply(&json!([thinking("s3"), text("Done.")]), "end_turn"),
        reply(&json!([thinking("s4"), text("Done.")]), "end_turn"),
    ]);
    let (client, mut chat) = (client(MODEL, &server), asking(REQUEST));
    for tools in [shop().0, shop().0, shop().0, shop().0.parallel_calls(false)] {
        block_on(client.run(&mut chat, &tools)).unwrap();
        chat.user("More.");
    }
    let sent = bodies(&server);
    assert_eq!(sent[2]["messages"][4]["content"][0]["is_error"], true);
    let kept: Vec<_> = sent[2..].iter().map(signatures).collect();
    assert_eq!(kept, [vec!["s1", "s2"], vec!["s1"], vec!["s1", "s4"], vec![]]);
}

#[test]
fn thinking_that_is_refused_is_left_out_of_that_request_alone() {
    let server = Server::new([
        reply(&json!([thinking("s1"), tool_use("t1", A17)]), "tool_use"),
        error(400, json!({"message": "Invalid `signature` in `thinking` block"})),
        reply(&json!([thinking("s2"), tool_use("t2", B22)]), "tool_use"),
        reply(&json!([text("Done.")]), "end_turn"),
    ]);
    block_on(client("anthropic/claude-sonnet-4-5", &server).run(&mut asking(REQUEST), &shop().0))
        .unwrap();
    assert_eq!(
        bodies(&server).iter().map(|body| signatures(body).len()).collect::<Vec<_>>(),
        [0, 1, 0, 2]
    );
}

#[test]
fn a_call_is_forced_only_where_the_model_allows_it() {
    let (auto, one) = (json!({"type": "auto", "disable_parallel_tool_use": true}), true);
    for (model, tools, extra, choice) in [
        (
            "claude-sonnet-4-5-20250929",
            named(),
            json!({}),
            json!({"type": "tool", "name": "refund", "disable_parallel_tool_use": one}),
        ),
        (
            "claude-haiku-5-5",
            choosing(ToolChoice::Required),
            json!({}),
            json!({"type": "any", "disable_parallel_tool_use": one}),
        ),
        ("claude-sonnet-4-5", named(), json!({"thinking": {"type": "enabled"}}), auto.clone()),
        ("claude-opus-5-5", named(), json!({}), auto.clone()),
        ("claude-fable-5-1", choosing(ToolChoice::Required), json!({}), auto),
        ("claude-opus-5-5", choosing(ToolChoice::None), json!({}), json!({"type": "none"})),
    ] {
        assert_eq!(
            first_request(&format!("anthropic/{model}"), &tools, extra).1["tool_choice"],
            choice,
            "{model}"
        );
    }
}

#[test]
fn no_call_runs_after_a_failed_schema_and_the_last_none_at_the_limit() {
    let content = json!([tool_use("t1", A17), tool_use("t2", B22)]);
    assert!(reached_by(MODEL, reply(&content, "schema_enforcement_failed"), REQUEST).is_empty());
    assert_eq!(reached_by(MODEL, reply(&content, "max_tokens"), REQUEST), [A17]);
    keeps_digits(
        MODEL,
        &json!({"content": [{"type": "tool_use", "id": "t", "name": "refund", "input": "@"}], "stop_reason": "tool_use"}),
    );
}

#[test]
fn a_history_from_another_provider_loses_its_reasoning_and_gets_valid_ids() {
    let first = json!({"tool_calls": [super::chat::function("functions.look_up:0", A17)], "reasoning_content": "Hm."});
    let other = Server::new([super::chat::reply(&first, "tool_calls"), error(503, json!("down"))]);
    let server = Server::new([reply(&json!([text("Done.")]), "end_turn")]);
    let client = client("vllm/m", &other).retries(0).fallback(client(MODEL, &server));
    block_on(client.run(&mut asking(REQUEST), &shop().0)).unwrap();
    let messages = &bodies(&server)[0]["messages"];
    assert_eq!(messages[1]["content"], json!([tool_use("functions_look_up_0", A17)]));
    assert_eq!(messages[2]["content"][0]["tool_use_id"], "functions_look_up_0");
}
