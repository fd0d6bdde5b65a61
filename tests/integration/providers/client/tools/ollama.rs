//! Ollama's own API.

use contract_core::{ToolChoice, Value, json};

use super::{TOTAL, choosing, first_request, keeps_digits, look_up_both, named};
use crate::providers::server::response;

fn line(message: &Value, is_done: bool) -> Value {
    if is_done {
        json!({"message": message, "done": true, "done_reason": "stop"})
    } else {
        json!({"message": message, "done": false})
    }
}

#[test]
fn calls_and_thinking_go_back_whole_and_streamed() {
    let call = |id, order| json!({"id": id, "function": {"name": "look_up", "arguments": {"order": order}}});
    let message = json!({"role": "assistant", "content": "", "tool_calls": [call("a", "A-17"), call("b", "B-22")], "thinking": "Hm, two."});
    let lines = [
        line(&json!({"thinking": "Hm, "}), false),
        line(&json!({"thinking": "two.", "tool_calls": [call("a", "A-17")]}), false),
        line(&json!({"tool_calls": [call("b", "B-22")]}), false),
        line(&json!({"content": ""}), true),
    ];
    let done = || response(200, "", line(&json!({"content": "Done."}), true));
    let stream = response(200, "", lines.map(|line| line.to_string()).join("\n"));
    for (first, is_streamed) in [(response(200, "", line(&message, true)), false), (stream, true)] {
        let sent = look_up_both("ollama/m", [first, done()], is_streamed);
        let result = |id| json!({"role": "tool", "content": TOTAL, "tool_name": "look_up", "tool_call_id": id});
        assert_eq!(
            sent[1]["messages"].as_array().unwrap()[2..],
            [message.clone(), result("a"), result("b")]
        );
        assert!(sent[0].get("format").is_none());
    }
}

#[test]
fn it_is_shown_only_the_tools_that_it_may_call_and_numbers_keep_their_digits() {
    let (_, body) = first_request("ollama/m", &named(), json!({}));
    assert!(body["tools"].as_array().unwrap().len() == 1 && body.get("tool_choice").is_none());
    assert!(
        first_request("ollama/m", &choosing(ToolChoice::None), json!({})).1.get("tools").is_none()
    );
    keeps_digits(
        "ollama/m",
        &line(&json!({"tool_calls": [{"function": {"name": "refund", "arguments": "@"}}]}), true),
    );
}
