//! The Responses API.

use contract_core::{Value, json};

use super::{REQUEST, TOTAL, first_request, look_up_both, named, reached_by};
use crate::conversations::{A17, B22};
use crate::providers::server::{frames, response};

const MODEL: &str = "openai-responses/gpt-6-luna";

fn call(id: &str, arguments: &str, status: &str) -> Value {
    json!({"type": "function_call", "id": format!("fc_{id}"), "call_id": id, "name": "look_up", "arguments": arguments, "status": status})
}

fn message(text: &str, phase: &str) -> Value {
    json!({"type": "message", "id": "m", "role": "assistant", "phase": phase, "content": [{"type": "output_text", "text": text}]})
}

fn completed(output: &Value) -> Value {
    json!({"status": "completed", "output": output})
}

#[test]
fn every_output_item_goes_back_whole_and_streamed() {
    let reasoning = |content: Value| json!({"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": content});
    let output = [
        reasoning(json!("whole")),
        message("Checking.", "commentary"),
        call("c1", A17, "completed"),
        call("c2", B22, "completed"),
    ];
    let event = |kind: &str, index: usize, item: &Value| json!({"type": format!("response.output_item.{kind}"), "output_index": index, "item": item});
    let stream = |last_output: &Value| {
        let mut events =
            vec![event("added", 0, &reasoning(json!("part"))), event("done", 0, &output[0])];
        events.extend([
            event("added", 1, &output[1]),
            event("added", 2, &call("c1", "", "in_progress")),
        ]);
        events.push(json!({"type": "response.function_call_arguments.delta", "output_index": 2, "delta": A17}));
        events.extend((1..4).map(|index| event("done", index, &output[index])));
        events.push(json!({"type": "response.completed", "response": completed(last_output)}));
        frames(&events)
    };
    let done = completed(&json!([message("Done.", "final_answer")]));
    let done_streamed = frames(&[
        json!({"type": "response.output_text.delta", "delta": "Done."}),
        json!({"type": "response.completed", "response": done}),
    ]);
    let bare = json!([reasoning(Value::Null), output[1], output[2], output[3]]);
    for (replies, is_streamed) in [
        ([response(200, "", completed(&json!(output))), response(200, "", &done)], false),
        ([stream(&json!([])), done_streamed.clone()], true),
        ([stream(&bare), done_streamed], true),
    ] {
        let sent = look_up_both(MODEL, replies, is_streamed);
        let result = |id| json!({"type": "function_call_output", "call_id": id, "output": TOTAL});
        assert_eq!(
            sent[1]["input"].as_array().unwrap()[2..],
            [&output[..], &[result("c1"), result("c2")]].concat()
        );
    }
}

#[test]
fn tools_are_flat_and_an_incomplete_call_does_not_run() {
    let (_, body) = first_request(MODEL, &named(), json!({}));
    let tool = &body["tools"][1];
    assert!(
        tool["type"] == "function"
            && tool["name"] == "refund"
            && tool["strict"] == true
            && body["store"] == false
    );
    assert_eq!(
        (&body["tool_choice"], &body["parallel_tool_calls"]),
        (&json!({"type": "function", "name": "refund"}), &json!(false))
    );
    let output = json!([call("c1", A17, "completed"), call("c2", B22, "incomplete")]);
    assert_eq!(reached_by(MODEL, response(200, "", completed(&output)), REQUEST), [A17]);
}
