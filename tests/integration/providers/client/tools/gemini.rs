//! `generateContent`.

use contract_client::block_on;
use contract_core::{ToolChoice, Value, json};

use super::{REQUEST, TOTAL, bodies, choosing, first_request, keeps_digits, look_up_both, named};
use crate::conversations::{asking, shop};
use crate::providers::client::client;
use crate::providers::server::{Server, frames, response};

const MODEL: &str = "gemini/gemini-3.8-flash";

fn chunk(parts: &Value, reason: Option<&str>) -> Value {
    json!({"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": reason}]})
}

fn reply(parts: &Value) -> String {
    response(200, "", chunk(parts, Some("STOP")))
}

#[test]
fn each_signature_goes_back_on_its_part_whole_and_streamed() {
    let parts = json!([
        {"text": "Two orders.", "thought": true},
        {"functionCall": {"name": "look_up", "args": {"order": "A-17"}}, "thoughtSignature": "s1"},
        {"functionCall": {"name": "look_up", "args": {"order": "B-22"}, "id": "g2"}},
        {"text": "", "thoughtSignature": "s2"},
    ]);
    let pieces = [
        chunk(&json!([{"text": "Two ", "thought": true}]), None),
        chunk(&json!([{"text": "orders.", "thought": true}, parts[1]]), None),
        chunk(&json!([parts[2], {"text": ""}]), None),
        chunk(&json!([parts[3]]), Some("STOP")),
    ];
    let done = json!([{"text": "Done."}]);
    for (replies, is_streamed) in [
        ([reply(&parts), reply(&done)], false),
        ([frames(&pieces), frames(&[chunk(&done, Some("STOP"))])], true),
    ] {
        let sent = look_up_both(MODEL, replies, is_streamed);
        let results = json!([
            {"functionResponse": {"name": "look_up", "response": {"output": TOTAL}}},
            {"functionResponse": {"name": "look_up", "response": {"output": TOTAL}, "id": "g2"}},
        ]);
        let expected =
            [json!({"role": "model", "parts": parts}), json!({"role": "user", "parts": results})];
        assert_eq!(sent[1]["contents"].as_array().unwrap()[1..], expected);
        assert_eq!(
            sent[0]["tools"][0]["functionDeclarations"][1]["parametersJsonSchema"]["type"],
            "object"
        );
        assert!(sent[0]["generationConfig"].get("responseMimeType").is_none());
    }
}

#[test]
fn a_call_that_has_lost_its_signed_sibling_gets_the_stand_in() {
    let call = |order| json!({"functionCall": {"name": "look_up", "args": {"order": order}}});
    let mut signed = call("Z-9");
    signed["thoughtSignature"] = "s1".into();
    let server =
        Server::new([reply(&json!([signed, call("A-17")])), reply(&json!([{"text": "Done."}]))]);
    let (client, mut chat) = (client(MODEL, &server), asking(REQUEST));
    block_on(client.run(&mut chat, &shop().0)).unwrap();
    block_on(client.run(chat.user("More."), &shop().0)).unwrap();
    let sent = bodies(&server);
    assert_eq!(sent[1]["contents"][1]["parts"][0], signed);
    assert!(
        sent[1]["contents"][2]["parts"][0]["functionResponse"]["response"]["error"].is_string()
    );
    let mut left = call("A-17");
    left["thoughtSignature"] = "skip_thought_signature_validator".into();
    assert_eq!(sent[2]["contents"][1]["parts"], json!([left]));
}

#[test]
fn a_malformed_call_is_corrected() {
    let malformed =
        response(200, "", json!({"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}));
    let server = Server::new([malformed, reply(&json!([{"text": "Done."}]))]);
    block_on(client(MODEL, &server).retries(0).run(&mut asking(REQUEST), &shop().0)).unwrap();
    assert!(
        bodies(&server)[1]["contents"][2]["parts"][0]["text"]
            .as_str()
            .unwrap()
            .contains("could not be read")
    );
}

#[test]
fn the_choice_is_a_mode_and_numbers_keep_their_digits() {
    for (tools, configuration) in [
        (named(), json!({"mode": "ANY", "allowedFunctionNames": ["refund"]})),
        (choosing(ToolChoice::Required), json!({"mode": "ANY"})),
        (choosing(ToolChoice::None), json!({"mode": "NONE"})),
        (shop().0, Value::Null),
    ] {
        assert_eq!(
            first_request(MODEL, &tools, json!({})).1["toolConfig"]["functionCallingConfig"],
            configuration
        );
    }
    keeps_digits(
        MODEL,
        &chunk(&json!([{"functionCall": {"name": "refund", "args": "@"}}]), Some("STOP")),
    );
}
