//! Doubts and drafts in the command's output.

use contract_core::{Value, json};

use super::folder::Folder;
use crate::providers::server::{Server, chat};
use crate::support::json_lines;

const ANA: &str = r#"{"name": "Ana", "age": 30}"#;

fn folder() -> Folder {
    Folder::new().with("texts.jsonl", r#"{"id": 1, "source": "Ana is 30, Ben is 31."}"#)
}

fn extract(server: &Server, flags: &str) -> String {
    format!("extract --schema person.json --model openai/m --base-url {} {flags}", server.url)
}

fn doubts(line: &Value) -> Vec<String> {
    let doubt = |doubt: &Value| {
        format!("{} {}", doubt["path"].as_str().unwrap(), doubt["reason"].as_str().unwrap())
    };
    line["doubts"].as_array().unwrap().iter().map(doubt).collect()
}

#[test]
fn a_failed_line_has_its_draft_with_all_digits_and_lists_the_faults_as_doubts() {
    let server = Server::new([chat(r#"{"name": "Ana", "age": 123456789012345678901234567890}"#)]);
    let outcome = folder().run(&extract(&server, "--grounded /name --language zh texts.jsonl"), "");
    let line = &json_lines(&outcome.data)[0];
    assert!(
        outcome.data.contains(r#""draft":{"name":"Ana","age":123456789012345678901234567890}"#)
    );
    assert_eq!(
        (outcome.status, doubts(line), &line["calls"]),
        (1, vec!["/age fault".to_owned()], &json!(2))
    );
    assert!(
        !line["doubts"][0]["message"].as_str().unwrap().is_ascii()
            && line["evidence"][0]["path"] == "/name"
    );
    let single = folder().run(&extract(&server, "--sensitive /name -"), "Ana is 30.");
    assert!(
        single.data.is_empty() && single.notes.contains(r#"draft: {"name":"***""#),
        "{}",
        single.notes
    );
}

#[test]
fn a_second_opinion_takes_a_model_or_leaves_the_input_alone() {
    for (flags, second_model) in [
        ("--second-opinion texts.jsonl", "m"),
        ("texts.jsonl --second-opinion", "m"),
        ("--second-opinion --batch texts.jsonl", "m"),
        ("--second-opinion openai/other texts.jsonl", "other"),
    ] {
        let server = Server::new([chat(ANA), chat(r#"{"age": 31, "name": "Ana"}"#)]);
        let outcome = folder().run(&extract(&server, flags), "");
        assert_eq!(doubts(&json_lines(&outcome.data)[0]), ["/age second_opinion"], "{flags}");
        assert_eq!(
            (outcome.status, server.received()[1].body["model"].as_str()),
            (0, Some(second_model))
        );
    }
    let wrong =
        folder().run(&extract(&Server::new([chat(ANA)]), "--second-opinion other texts.jsonl"), "");
    assert!(wrong.status == 2 && wrong.notes.contains("in --second-opinion: name the model"));
}

#[test]
fn doubts_can_be_rejected_or_escalated() {
    let run = |flags: &str| {
        let server =
            Server::new([ANA, r#"{"age": 31, "name": "Ana"}"#, r#"{"age": 32}"#].map(chat));
        let outcome =
            folder().run(&extract(&server, &format!("{flags} --second-opinion texts.jsonl")), "");
        json_lines(&outcome.data).remove(0)
    };
    assert_eq!(run("--reject-doubts")["failure"], "doubted");
    assert_eq!(run("--reject-doubts=omitted,second_opinion")["draft"]["age"], 30);
    assert_eq!(run("--reject-doubts=omitted")["accepted"]["age"], 30);
    assert_eq!(run("--reject-doubts --escalate openai/large")["accepted"]["age"], 32);
}

#[test]
fn one_text_shows_its_doubts_beside_the_clean_json() {
    let server = Server::new([chat(ANA), chat(r#"{"age": 31, "name": "Ana"}"#), chat(ANA)]);
    let plain = folder().run(&extract(&server, "--second-opinion -"), "Ana is 30.");
    assert_eq!(plain.data, "{\"name\":\"Ana\",\"age\":30}\n");
    assert!(plain.notes.contains("doubt[second_opinion]: /age: the second opinion has 31"));
    let line = folder().run(&extract(&server, "--json"), "Ana is 30.");
    assert_eq!(json_lines(&line.data)[0]["doubts"], json!([]));
}

#[test]
fn examples_from_a_file_are_checked_and_shown() {
    let folder = folder().with(
        "own.jsonl",
        super::utf16("{\"source\": \"Bo, 7\", \"gold\": {\"name\": \"Bo\", \"age\": 8}}\n"),
    );
    let shown = folder.run("prompt --schema person.json --examples own.jsonl", "");
    assert!(shown.data.ends_with("<source>\nBo, 7\n</source>\n{\"name\":\"Bo\",\"age\":8}\n"));
    let server = Server::new([chat(ANA)]);
    let refused =
        folder.run(&extract(&server, "--grounded /age --examples own.jsonl texts.jsonl"), "");
    assert!(
        refused.status == 2
            && refused.notes.contains("own.jsonl: line 1: rejected (ungrounded): /age")
    );
    assert!(server.received().is_empty());
    let masked =
        r#"{"source": "***, 7", "gold": {"name": "***", "age": 7}, "unscored": ["/name"]}"#;
    let refused = folder
        .with("own.jsonl", masked)
        .run("prompt --schema person.json --examples own.jsonl", "");
    assert!(refused.status == 2 && refused.notes.contains("line 1: it has unscored values"));
}
