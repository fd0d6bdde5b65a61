//! From the lines of a run and of its sources to the records of a page.

use contract_core::{Value, json};

use super::{lines, records};
use crate::programs::folder::Folder;
use crate::programs::utf16;
use crate::providers::server::{Server, chat};

fn column(page: &str, name: &str) -> Value {
    records(page).iter().map(|record| record[name].clone()).collect()
}

#[test]
fn what_extract_writes_is_joined_to_its_input_however_the_call_is_put() {
    let server = Server::answering(|_, _| chat(r#"{"name": "王芳", "age": 30}"#));
    let texts = "{\"id\": \"a\", \"source\": \"😀王芳三十岁\"}\n\n{\"text\": \"Nobody\"}\n";
    let folder = Folder::new().with("texts.jsonl", utf16(texts));
    let extract = "extract --schema person.json --grounded /name --model llamacpp/m --base-url";
    let run = folder.run(&format!("{extract} {} texts.jsonl", server.url), "").data;
    let folder = folder.with("run.jsonl", utf16(&run));
    for call in [
        "review --schema person.json --sources texts.jsonl run.jsonl",
        "review --sources texts.jsonl",
    ] {
        let outcome = folder.run(call, &run);
        assert_eq!(outcome.status, 0, "{}", outcome.notes);
        assert_eq!(column(&outcome.data, "source"), json!(["😀王芳三十岁", "Nobody"]));
        assert_eq!(column(&outcome.data, "status"), json!(["accepted", "failed"]));
        let [accepted, failed] = &records(&outcome.data)[..] else { panic!() };
        assert_eq!(accepted["evidence"], json!([{"path": "/name", "start": 2, "end": 4}]));
        assert_eq!(failed["notes"][0]["path"], "/name");
    }
}

#[test]
fn a_bad_line_is_named_and_the_page_has_the_others() {
    let run = [
        &br#"{"id": 1, "accepted": 12345678901234567890.10}"#[..],
        b"{\"id\": 1, \"accepted\": \"\xff\"}",
        br#"{"id": 1, "accep"#,
        br#"{"id": "lost", "accepted": 1}"#,
        br#"{"id": 2, "accepted": null, "evidence": [{"path": "", "span": {"start": 1, "end": 2}}]}"#,
        format!(r#"{{"id": 1, "accepted": {}{}}}"#, "[".repeat(50_000), "]".repeat(50_000)).as_bytes(),
    ]
    .join(&b'\n');
    let texts = lines(&[json!({"source": "a"}), json!({"source": "王"}), json!({"source": "c"})]);
    let outcome =
        Folder::new().with("run", run).with("texts", texts).run("review run --sources texts", "");
    assert_eq!(column(&outcome.data, "value"), json!(["12345678901234567890.10", "null"]));
    assert_eq!(outcome.status, 2);
    insta::assert_snapshot!(outcome.notes);
}

#[test]
fn lines_that_share_an_id_are_joined_in_order_or_not_at_all() {
    let texts = lines(&["a", "b"].map(|source| json!({"id": 1, "source": source})));
    let (folder, verdict) = (Folder::new().with("texts", texts), "{\"id\": 1, \"accepted\": 1}\n");
    let outcome = |count| folder.run("review --sources texts", &verdict.repeat(count));
    assert_eq!(column(&outcome(2).data, "source"), json!(["a", "b"]));
    assert!(outcome(1).notes.contains("2 sources have its id"));
}

#[test]
fn gold_needs_no_second_file_and_is_held_against_the_value() {
    let gold = json!({"name": "Ana", "age": 30});
    let run = lines(&[
        json!({"source": "Ana is 30", "gold": gold, "accepted": {"name": "An", "age": 30.0, "x": []}}),
        json!({"source": "Ana is 30", "gold": gold}),
        json!({"source": "Ana is 31", "gold": gold}),
    ]);
    let page = Folder::new().run("review --schema person.json --grounded /age", &run).data;
    let [differing, proved, unproved] = &records(&page)[..] else { panic!() };
    let note =
        json!({"path": "/name", "reason": "differs_from_gold", "message": null, "gold": "\"Ana\""});
    assert_eq!(differing["notes"], json!([note]));
    assert_eq!(proved["evidence"], json!([{"path": "/age", "start": 7, "end": 9}]));
    assert_eq!(unproved["notes"][0]["reason"], "fault");
}

#[test]
fn a_wrong_call_says_what_to_do_and_writes_nothing() {
    let verdict = "{\"accepted\": 1}\n";
    let folder = Folder::new().with("run", verdict).with("long", verdict.repeat(20_001));
    for (call, words) in [
        ("review run", "--sources FILE"),
        ("review", "no verdict"),
        ("review long", "at most 20000 records"),
        ("review run --out ./run", "would overwrite an input"),
        ("review run --out long", "no review page"),
        ("review --sources -", "only one of the files"),
    ] {
        let outcome = folder.run(call, "");
        assert!(outcome.notes.contains(words), "{call}: {}", outcome.notes);
        assert_eq!((outcome.status, outcome.data.as_str()), (2, ""));
    }
}

#[test]
fn a_page_replaces_an_earlier_page() {
    let folder = Folder::new();
    for source in ["first text", "second text"] {
        let run = json!({"source": source, "accepted": 1}).to_string();
        assert_eq!(folder.run("review -o page.html", &run).status, 0);
        let page = std::fs::read_to_string(folder.0.path().join("page.html")).unwrap();
        assert_eq!(column(&page, "source"), json!([source]));
    }
}
