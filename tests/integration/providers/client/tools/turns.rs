//! What a client adds to a turn, whatever the wire format.

use std::ops::ControlFlow;

use contract_client::{Error, ErrorKind, Recording, block_on};
use contract_core::{Guard, Value, json};

use super::chat::{function, reply, stream};
use super::{REQUEST, first_request};
use crate::conversations::{A17, Reached, asking, roles, shop};
use crate::providers::client::client;
use crate::providers::server::{Server, chat, frames};

fn by_characters(text: &str) -> String {
    stream(&text.chars().map(|it| json!({"content": it})).collect::<Vec<Value>>(), "stop")
}

#[test]
fn a_stream_shows_words_and_neither_reasoning_nor_a_written_call() {
    let call = format!(r#"{{"name": "look_up", "arguments": {A17}}}"#);
    for (first, last, shown) in [
        (
            format!("Let me see.\n<tool_call>{call}</tool_call>"),
            "It is 1 < 2 [days](x).\n",
            ["Let me see.\n", "It is 1 < 2 [days](x).\n"],
        ),
        (call.clone(), "<think>Hm.</think>\nSoon.", ["", "Soon."]),
        (call.clone(), "`A-17` is late <", ["", "`A-17` is late <"]),
    ] {
        let (server, mut heard) = (
            Server::new([by_characters(&first), by_characters(last)]),
            [String::new(), String::new()],
        );
        let show = |call: usize, text: &str| {
            heard[call - 1].push_str(text);
            ControlFlow::Continue(())
        };
        let (tools, reached) = shop();
        block_on(client("vllm/m", &server).run_streamed(&mut asking(REQUEST), &tools, show))
            .unwrap();
        assert_eq!((heard, reached.all().len()), (shown.map(str::to_owned), 1));
    }
}

#[test]
fn no_call_runs_from_a_stream_that_breaks_off_or_is_stopped() {
    let delta = json!({"content": "Hm.", "tool_calls": [function("a", A17)]});
    for (reply, flow, kind) in [
        (
            frames(&[json!({"choices": [{"delta": delta}]})]),
            ControlFlow::Continue(()),
            ErrorKind::Connection,
        ),
        (
            stream(std::slice::from_ref(&delta), "tool_calls"),
            ControlFlow::Break(()),
            ErrorKind::Stopped,
        ),
    ] {
        let (server, (tools, reached), mut chat) = (Server::new([reply]), shop(), asking(REQUEST));
        let failure = block_on(client("vllm/m", &server).retries(0).run_streamed(
            &mut chat,
            &tools,
            |_, _| flow,
        ))
        .unwrap_err();
        assert_eq!(
            (Error::of(&failure).unwrap().kind(), reached.all().len(), roles(&chat).as_str()),
            (kind, 0, "user")
        );
    }
}

#[test]
fn a_recorded_turn_replays_and_a_changed_tool_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("turn.jsonl");
    let first = json!({"tool_calls": [function("a", A17)], "reasoning_content": "Hm."});
    let server = Server::new([reply(&first, "tool_calls"), chat("Done.")]);
    let run = |tools| {
        let (client, mut chat) =
            (client("vllm/m", &server).recording(Recording::once(&path).unwrap()), asking(REQUEST));
        block_on(client.run(&mut chat, &tools)).map(|_| chat.messages())
    };
    assert_eq!(run(shop().0).unwrap(), run(shop().0).unwrap());
    let changed = shop().0.answer(Guard::<Value>::new());
    assert!(run(changed).unwrap_err().to_string().contains("(tools) differs"));
    assert_eq!(server.received().len(), 2);
}

#[test]
fn the_definitions_count_for_the_size_of_the_context() {
    let wordy =
        Reached::default().tool(Guard::<()>::new(), json!(1)).described("word ".repeat(4000));
    let context =
        |tools| first_request("ollama/m", &tools, json!({})).1["options"]["num_ctx"].clone();
    assert_eq!((context(shop().0), context(shop().0.with(wordy))), (json!(8192), json!(16_384)));
}

#[test]
fn a_client_is_a_model_that_takes_tools() {
    let server = Server::new([chat("Done.")]);
    assert_eq!(asking(REQUEST).run(client("vllm/m", &server), &shop().0).unwrap().text(), "Done.");
    assert!(server.received()[0].body["tools"].is_array());
}
