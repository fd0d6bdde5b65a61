//! `contract call`.

use contract_core::{Value, json};

use super::folder::Folder;
use super::{Outcome, run, utf16};
use crate::providers::server::{Server, chat, response};

fn tools() -> String {
    let schema = |properties: Value| json!({"type": "object", "properties": properties, "required": ["order"]});
    let order = json!({"type": "string"});
    json!({"tools": [
        {"name": "orders.find", "inputSchema": schema(json!({"order": order}))},
        {"name": "move", "inputSchema": schema(json!({"order": order, "day": {"type": "string", "format": "date"}}))},
        {"name": "hours", "inputSchema": {"type": "object"}},
    ]})
    .to_string()
}

fn calling(calls: &[(&str, &str)]) -> String {
    let calls = calls
        .iter()
        .map(|(name, arguments)| json!({"function": {"name": name, "arguments": arguments}}));
    let message = json!({"tool_calls": calls.collect::<Value>()});
    response(200, "", json!({"choices": [{"message": message, "finish_reason": "tool_calls"}]}))
}

fn ask(server: &Server, flags: &str, text: &str) -> Outcome {
    let line = format!("call --tools tools.json --model vllm/m --base-url {} {flags}", server.url);
    Folder::new().with("tools.json", utf16(&tools())).run(line.trim(), text)
}

const FIND: &str = "{\"tool\":\"orders.find\",\"arguments\":{\"order\":\"A-17\"}}\n";

#[test]
fn each_valid_call_is_a_line_and_the_model_is_asked_no_further() {
    let server =
        Server::new([calling(&[("orders_find", "{order: 'A-17'}"), ("hours", ""), ("hours", "")])]);
    let outcome = ask(&server, "", "Where is A-17?");
    let hours = "{\"tool\":\"hours\",\"arguments\":{}}\n";
    assert_eq!(
        (outcome.status, outcome.data, outcome.notes.as_str()),
        (0, [FIND, hours, hours].concat(), "")
    );
    assert!(server.received().len() == 1 && server.received()[0].body["tools"].is_array());
}

#[test]
fn a_fault_is_corrected_and_a_sibling_that_comes_again_is_printed_once() {
    let (find, moved) = (("orders_find", r#"{"order": "A-17"}"#), |day| {
        json!({"order": "A-17", "day": day}).to_string()
    });
    let server = Server::new([
        calling(&[find, ("move", &moved("2027-03-09"))]),
        calling(&[find, ("move", &moved("2027-03-04"))]),
    ]);
    let outcome = ask(
        &server,
        "--grounded /order,/day --today 2027-03-03",
        "Find A-17, and bring it tomorrow.",
    );
    let expected = format!("{FIND}{{\"tool\":\"move\",\"arguments\":{}}}\n", moved("2027-03-04"));
    assert_eq!((outcome.status, outcome.data), (0, expected));
    assert!(
        server.received()[0].body["messages"][1]["content"]
            .as_str()
            .unwrap()
            .starts_with("Today is Wednesday, 2027-03-03.")
    );
}

#[test]
fn a_call_that_stays_at_fault_is_named_and_its_sibling_is_printed() {
    let bad =
        calling(&[("orders_find", r#"{"order": "A-17"}"#), ("orders_find", r#"{"order": "Z-1"}"#)]);
    for last in [
        bad.clone(),
        chat("Which order?\u{1b}[2J"),
        calling(&[("orders_find", r#"{"order": "A-17"}"#)]),
    ] {
        let outcome =
            ask(&Server::new([bad.clone(), last]), "--grounded /order", "Find A-17 and the other.");
        assert_eq!((outcome.status, outcome.data.as_str()), (1, FIND));
        assert!(
            outcome.notes.matches("error[ungrounded]").count() == 1
                && !outcome.notes.contains('\u{1b}'),
            "{}",
            outcome.notes
        );
    }
}

#[test]
fn a_call_of_another_tool_mends_only_a_call_that_named_none() {
    for (faulty, status) in [("move", 1), ("opening_hours", 0)] {
        let server = Server::new([calling(&[(faulty, "{}")]), calling(&[("hours", "{}")])]);
        assert_eq!(ask(&server, "", "When are you open?").status, status);
    }
}

#[test]
fn the_prompt_mode_sends_no_tools_and_reads_a_written_call() {
    let server = Server::new([chat(
        r#"<tool_call>{"name": "orders_find", "arguments": {"order": "A-17"}}</tool_call>"#,
    )]);
    assert_eq!(ask(&server, "--mode prompt", "Where is A-17?").data, FIND);
    assert!(server.received()[0].body.get("tools").is_none());
}

#[test]
fn words_are_no_call_and_no_fault_unless_a_call_is_required() {
    let outcome = ask(&Server::new([chat("Hello.")]), "", "Hi.");
    assert_eq!(
        (outcome.status, outcome.data.as_str(), outcome.notes.as_str()),
        (0, "", "the model answered in words: Hello.\n")
    );
    assert_eq!(ask(&Server::new([chat("Hello.")]), "--require=hours", "Hi.").status, 1);
}

#[test]
fn the_text_is_a_file_or_a_sentence_and_a_missing_file_is_no_sentence() {
    let server = Server::new([chat("Hello.")]);
    let folder = Folder::new().with("tools.json", tools()).with("my note.txt", "From the file.");
    let line = format!("call --tools tools.json --model vllm/m --base-url {}", server.url);
    let statuses = ["my note.txt", "Where is A-17?", "查订单", "my nose.txt", "note"]
        .map(|it| run(folder.command(&line).arg(it), "").status);
    let asked: Vec<_> = server
        .received()
        .iter()
        .map(|it| json!(it.body["messages"][1]["content"].as_str().unwrap().lines().last()))
        .collect();
    assert_eq!(
        (statuses, json!(asked)),
        ([0, 0, 0, 2, 2], json!(["From the file.", "Where is A-17?", "查订单"]))
    );
}

#[test]
fn a_wrong_call_is_named_and_an_unusable_tool_costs_no_other() {
    let server = Server::new([calling(&[("ok", "{}")])]);
    let list = json!([{"name": "bad", "inputSchema": {"requried": ["a"]}}, {"name": "ok"}]);
    let folder =
        Folder::new().with("tools.json", list.to_string()).with("none.json", r#"{"tools": []}"#);
    for (flags, status, words) in [
        ("--tools tools.json", 0, "a tool is left out: #/0/inputSchema/requried"),
        ("--tools person.json", 2, "expected the result of tools/list"),
        ("--tools none.json", 2, "lists no tool"),
        ("--tools tools.json --grounded /order", 2, "`/order` is an argument of no tool"),
        ("--tools tools.json --require=gone", 2, "`gone`, is not there"),
        ("--tools tools.json --second-opinion", 2, "unexpected argument"),
    ] {
        let outcome =
            folder.run(&format!("call --model vllm/m --base-url {} {flags}", server.url), "Go.");
        assert!(
            outcome.status == status && outcome.notes.contains(words),
            "{flags}: {}",
            outcome.notes
        );
    }
}
