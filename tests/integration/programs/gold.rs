//! `contract check` on lines of gold values.

use contract_core::{Value, json};

use super::folder::Folder;
use super::utf16;
use crate::support::json_lines;

const CHECK: &str = "check --schema person.json --grounded /name,/age";

fn paths(data: &str) -> Value {
    json_lines(data).iter().map(|line| json!([line["id"], line["paths"]])).collect()
}

#[test]
fn each_line_is_checked_against_its_own_source_and_a_bad_one_loses_no_other() {
    let lines = r#"{"id": "王", "source": "王芳三十岁", "gold": {"name": "王芳", "age": 30.0}}

{"text": "Ana is 31", "gold": {"name": "Ana", "age": 30}}
{"source": "no gold"}
{"source": "null is a value", "gold": null}
"#;
    let folder = Folder::new().with("gold.jsonl", utf16(lines));
    for call in ["gold.jsonl", "--batch"] {
        let outcome = folder.run(&format!("{CHECK} {call}"), lines);
        assert_eq!(paths(&outcome.data), json!([["王", null], [3, ["/age"]], [5, [""]]]));
        assert!(outcome.notes.contains("line 4: expected one object"), "{}", outcome.notes);
        assert_eq!(outcome.status, 2);
    }
    let status =
        |index| folder.run(&format!("{CHECK} --batch"), lines.lines().nth(index).unwrap()).status;
    assert_eq!([status(0), status(2)], [0, 1]);
}

#[test]
fn an_unscored_value_is_not_checked_and_keeps_no_other_from_being_grounded() {
    let line = |id, gold, unscored: &str| {
        json!({"id": id, "source": "Ana is ***", "gold": gold, "unscored": [unscored]}).to_string()
    };
    let lines = [
        line(1, json!({"name": "Ana", "age": "***"}), "/age"),
        line(2, json!({"name": "Bo", "age": "***"}), "/age"),
        line(3, json!({"name": "Bo"}), "/age"),
        line(4, json!({"name": 7, "age": 200}), "/age"),
        line(5, json!(null), ""),
    ];
    let outcome = Folder::new().run(&format!("{CHECK} --batch"), &lines.join("\n"));
    assert_eq!(
        paths(&outcome.data),
        json!([[1, null], [2, ["/name"]], [3, ["/name"]], [4, ["/name"]], [5, null]])
    );
    let first = &json_lines(&outcome.data)[0];
    assert_eq!(json!([first["accepted"]["age"], first["unscored"]]), json!(["***", ["/age"]]));
}

#[test]
fn a_rejected_line_has_the_members_of_a_rejected_reply_and_no_word_of_an_unscored_value() {
    let gold = json!({"name": 7, "age": 200});
    let folder = Folder::new();
    let alone =
        &json_lines(&folder.run("check --schema person.json --json", &gold.to_string()).data)[0];
    let in_batch = |line: Value| {
        json_lines(&folder.run(&format!("{CHECK} --batch"), &line.to_string()).data).remove(0)
    };
    let whole = in_batch(json!({"source": "", "gold": gold}));
    for name in ["feedback", "message", "violations"] {
        assert!(whole[name] == alone[name] && whole[name].to_string().contains("/age"), "{name}");
    }
    let gold = json!({"name": "Bo", "age": "***"});
    let partly = in_batch(json!({"source": "Ana", "gold": gold, "unscored": ["/age"]}));
    let feedback = partly["feedback"].as_str().unwrap();
    assert!(feedback.contains("/name") && !feedback.contains("/age"), "{feedback}");
}

#[test]
fn a_reply_in_a_file_of_lines_is_still_one_reply() {
    let rows = json!({"type": "array", "items": {"type": "object"}});
    let labels = json!({"type": "object", "properties": {"source": {}, "gold": {}}});
    let label = r#"{"source":"a mine","gold":12}"#;
    let folder = Folder::new()
        .with("rows.json", rows.to_string())
        .with("labels.json", labels.to_string())
        .with("rows.jsonl", "[{\"source\": \"a\"},\n{\"source\": \"b\"}]\n")
        .with("label.jsonl", label);
    let data = |call| folder.run(call, "").data;
    assert_eq!(
        data("check --schema rows.json rows.jsonl"),
        "[{\"source\":\"a\"},{\"source\":\"b\"}]\n"
    );
    assert_eq!(data("check --schema labels.json label.jsonl").trim(), label);
}
