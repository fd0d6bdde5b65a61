use std::process::Stdio;

use contract_core::{Value, json};

use super::folder::{Folder, PERSON};
use super::{run, utf16};
use crate::providers::server::{Server, chat, response};
use crate::support::{file, json_lines};

#[test]
fn check_prints_the_clean_json_however_the_files_were_saved() {
    let reply = "好的：\n{name: '王', age: 30,}\n";
    let folder = Folder::new().with("saved.json", utf16(PERSON)).with("reply.txt", utf16(reply));
    for line in [
        "check --schema person.json",
        "check --schema person.json -",
        "check --schema saved.json reply.txt",
    ] {
        let outcome = folder.run(line, reply);
        assert_eq!(
            (outcome.status, outcome.data.as_str()),
            (0, "{\"name\":\"王\",\"age\":30}\n"),
            "{}",
            outcome.notes
        );
    }
    assert_eq!(folder.run("check --strict --schema person.json", reply).status, 1);
}

#[test]
fn check_underlines_every_fault_and_neutralises_control_characters() {
    let outcome = Folder::new().run(
        "check --schema person.json",
        "\u{1b}[2JHere:\n{\"name\": 7, /* \u{1b}]0;x\u{7} */\n \"age\": 300}",
    );
    assert!(
        outcome.status == 1
            && outcome.data.is_empty()
            && !outcome.notes.contains(['\u{1b}', '\u{7}'])
    );
    insta::assert_snapshot!(outcome.notes);
}

#[test]
fn check_grounds_the_marked_fields() {
    let folder = Folder::new().with("source.txt", "Ana is thirty.");
    let verdict = |age: u8| {
        folder
            .run(
                "check --json --schema person.json --source source.txt --grounded /name,/age",
                &json!({"name": "Ana", "age": age}).to_string(),
            )
            .data
            .parse::<Value>()
            .unwrap()
    };
    assert_eq!(verdict(30)["evidence"][1]["span"], json!({"start": 7, "end": 13}));
    assert_eq!(
        json!([verdict(31)["rejected"], verdict(31)["paths"]]),
        json!(["ungrounded", ["/age"]])
    );
}

#[test]
fn what_is_not_enforced_is_a_note_that_changes_neither_output_nor_status() {
    let field = json!({"type": "string", "format": "iban", "pattern": "(?<!x)a"});
    let schema = json!({"type": "object", "properties": {"from": field, "to": field}});
    let folder = Folder::new().with("bank.json", schema.to_string());
    let outcome = folder.run("check --schema bank.json", r#"{"to": "a"}"#);
    assert_eq!((outcome.status, outcome.data.trim()), (0, r#"{"to":"a"}"#));
    assert_eq!(
        outcome.notes.trim(),
        "note: not enforced: #/properties/from/format: the format `iban` is unknown (and in 1 more)"
    );
    let listed: Value =
        folder.run("schema --schema bank.json --unenforced", "").data.parse().unwrap();
    assert_eq!(
        listed[1],
        json!({"path": "#/properties/to/format", "keyword": "format", "reason": "the format `iban` is unknown"})
    );
}

#[test]
fn a_wrong_call_or_schema_has_status_2_and_names_the_cause() {
    let folder = Folder::new()
        .with("slip.json", r#"{"requried": ["a"]}"#)
        .with("none.json", r#"{"type": "array", "minItems": 300000}"#)
        .with("map.json", r#"{"type": "object"}"#)
        .with("gbk.txt", [0xcd, 0xf5]);
    for (line, words) in [
        ("check", "--schema"),
        ("check --schema absent.json", "absent.json"),
        ("check --schema slip.json", "did you mean `required`?"),
        ("example --schema none.json", "no valid example"),
        ("check --schema person.json gbk.txt", "save the file as UTF-8"),
        ("check --schema person.json --grounded /name", "--source"),
        ("prompt --schema person.json --grounded /nmae", "/nmae"),
        ("schema --schema map.json --dialect openai", "no maps"),
        ("report person.json", "line 1"),
    ] {
        let outcome = folder.run(line, "");
        assert!(
            outcome.status == 2 && outcome.data.is_empty() && outcome.notes.contains(words),
            "{line}: {}",
            outcome.notes
        );
    }
}

#[test]
fn prompt_example_and_schema_are_printed() {
    let folder = Folder::new();
    assert!(
        folder
            .run("prompt --schema person.json --language zh", "")
            .data
            .contains("整数（不大于 150）")
    );
    assert_eq!(
        folder
            .run(
                "check --strict --schema person.json",
                &folder.run("example --schema person.json", "").data
            )
            .status,
        0
    );
    assert_eq!(
        folder
            .run("schema --schema person.json --dialect openai", "")
            .data
            .parse::<Value>()
            .unwrap()["additionalProperties"],
        false
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
    drop(reader);
    let output = folder
        .command("schema --schema person.json")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn extract_runs_a_batch_and_report_sums_up_its_journal() {
    let server =
        Server::new([chat("Sure: {name: 'Ana', age: 30}"), chat(r#"{"name": "Bo", "age": null}"#)]);
    let folder = Folder::new()
        .with("texts.jsonl", "{\"id\": \"a\", \"source\": \"Ana is 30.\"}\n{\"source\": \"Bo\"}\n");
    let line = format!(
        "extract --schema person.json --model openai/m --base-url \
         {} --concurrency 1 --journal journal texts.jsonl",
        server.url
    );
    let outcome = run(folder.command(&line).env("OPENAI_API_KEY", "sk-mine"), "");
    let verdicts = json_lines(&outcome.data);
    assert_eq!(
        json!([
            outcome.status,
            verdicts[0]["id"],
            verdicts[0]["accepted"]["age"],
            verdicts[1]["id"],
            verdicts[1]["failure"]
        ]),
        json!([1, "a", 30, 2, "missing"])
    );
    assert!(
        !server.received()[0].headers.contains_key("authorization"),
        "the key went to a custom URL"
    );
    let report = folder.run("report journal", "").data;
    assert!(
        ["2 attempts, 1 accepted; 18 input and 10 output tokens", "50%  █", "person /age"]
            .iter()
            .all(|words| report.contains(words)),
        "{report}"
    );
    assert_eq!(run(folder.command("report").arg(file("fixtures/journal-1.jsonl")), "").status, 0);
}

#[test]
fn extract_takes_one_text_and_a_bad_key_is_a_wrong_call() {
    let extract = |answer: String| {
        Folder::new().run(
            &format!(
                "extract --schema person.json --model ollama/m --base-url {}/v1",
                Server::new([answer]).url
            ),
            "Ana is 30.",
        )
    };
    assert_eq!(
        extract(chat(r#"{"name": "Ana", "age": 30}"#)).data,
        "{\"name\":\"Ana\",\"age\":30}\n"
    );
    assert_eq!((extract(chat("No.")).status, extract(response(401, "", "")).status), (1, 2));
}

const STAY: &str = r#"{"type": "object", "properties": {"date": {"type": "string", "format": "date"}, "total": {"type": "number"}, "hours": {"type": "number"}}}"#;

#[test]
fn the_day_the_locale_labels_and_units_reach_check_prompt_and_extract() {
    let source = "Morgen, 90 Minuten\nNetto 1.000\nSumme 1.190";
    let folder = Folder::new().with("stay.json", STAY).with("source.txt", source);
    let flags = "--schema stay.json --grounded /date,/hours --today 2027-03-03 --locale de-DE \
        --near /total=Summe --near /total=Total --unit /hours=hours";
    let check =
        |reply: &str| folder.run(&format!("check {flags} --source source.txt --json"), reply);
    let right = r#"{"date": "2027-03-04", "total": 1190, "hours": 1.5}"#;
    let evidence = &json_lines(&check(right).data)[0]["evidence"];
    assert_eq!((&evidence[1]["path"], &evidence[1]["line"]), (&json!("/total"), &json!(3)));
    for wrong in [
        r#"{"date": "2027-03-03"}"#,
        r#"{"total": 1000}"#,
        r#"{"total": 1.19}"#,
        r#"{"hours": 90}"#,
    ] {
        assert_eq!(check(wrong).status, 1, "{wrong}");
    }

    let prompt = folder.run(&format!("prompt {flags} --source source.txt"), "").data;
    assert!(
        ["Today is Wednesday, 2027-03-03.", "next to \"Summe\"", "in hours"]
            .iter()
            .all(|words| prompt.contains(words))
    );
    let server = Server::new([chat(right)]);
    let outcome = folder
        .run(&format!("extract {flags} --model ollama/m --base-url {}/v1", server.url), source);
    assert_eq!(outcome.status, 0, "{}", outcome.notes);
}

#[test]
fn a_wrong_day_locale_label_or_unit_is_a_wrong_call_that_says_what_to_write() {
    let folder = Folder::new().with("stay.json", STAY).with("source.txt", "Total 5");
    for (flags, advice) in [
        ("--today 03/05/2027", "year-month-day"),
        ("--locale german", "such as `en-GB`"),
        ("--near Total", "POINTER=LABEL"),
        ("--near /total=", "blank"),
        ("--near /sum=Total", "no path"),
        ("--unit /hours=fortnights", "`minutes`"),
    ] {
        let outcome =
            folder.run(&format!("check --schema stay.json --source source.txt {flags}"), "{}");
        assert!(
            outcome.status == 2 && outcome.notes.contains(advice),
            "{flags}: {}",
            outcome.notes
        );
    }
    assert!(
        folder
            .run("check --schema stay.json --near /total=Total", "{}")
            .notes
            .contains("--near needs --source")
    );
}
