//! Each reader of the lines that the command stores reads format 1, and refuses a later format.

use super::folder::Folder;
use crate::providers::server::{Server, chat};
use crate::support::{json_lines, text};

/// `FILE` has the fixture. Each call has the status and the words that it must give.
fn assert_read(fixture: &str, calls: &[(&str, i32, &str)]) {
    let stored = text(&format!("fixtures/{fixture}"));
    let later = json_lines(&stored).into_iter().map(|mut line| {
        line["stamp"]["format"] = 2.into();
        line["source"] = vec!["another type"].into();
        line.to_string() + "\n"
    });
    let (later, server) = (later.collect::<String>(), Server::new([chat("{}")]));
    for (call, status, words) in calls {
        let run = |content: &str| {
            let folder = Folder::new().with("any.json", "{}").with("file.jsonl", content);
            let model = format!("--model compatible/m --base-url {}", server.url);
            let call = call.replace("FILE", "file.jsonl").replace("MODEL", &model);
            let folder = folder.with("other.jsonl", text("fixtures/eval-1.jsonl"));
            folder.with("keepers.jsonl", KEEPERS).run(&call, "")
        };
        let (read, refused) = (run(&stored), run(&later));
        let said = read.data + &read.notes;
        assert!(read.status == *status && said.contains(words), "{call}: {said}");
        assert!(
            refused.status == 2 && refused.notes.contains("reads up to 1; upgrade it"),
            "{call}: {}",
            refused.notes
        );
    }
}

const KEEPERS: &str = r#"{"id": 1, "source": "Keeper: K1\nBolt | 2", "gold": {"keeper": "K1"}}"#;

#[test]
fn the_results_of_extract() {
    assert_read(
        "results-1.jsonl",
        &[
            ("eval --schema any.json --run FILE keepers.jsonl", 0, "values: 3; right: 1;"),
            ("eval --schema any.json MODEL --baseline FILE keepers.jsonl", 0, "1 -> 0"),
            ("review FILE --out page.html", 0, "wrote 2 records"),
        ],
    );
}

#[test]
fn a_run_of_eval() {
    assert_read(
        "eval-1.jsonl",
        &[
            ("eval --schema person.json --run FILE", 0, "values: 7; right: 4;"),
            ("eval --schema person.json --run other.jsonl --baseline FILE", 0, "4 -> 4"),
            ("review FILE --out page.html", 0, "wrote 4 records"),
            ("check --schema person.json FILE", 0, "4 of 4 accepted; 1 with unscored"),
        ],
    );
}

#[test]
fn the_download_of_a_review_page() {
    assert_read(
        "gold-1.jsonl",
        &[
            ("check --schema any.json FILE", 0, "2 of 2 accepted; 1 with unscored"),
            ("eval --schema any.json MODEL FILE", 0, "texts: 2;"),
            ("review FILE --out page.html", 0, "wrote 2 records"),
            ("review other.jsonl --sources FILE --out page.html", 0, "wrote 4 records"),
            ("prompt --schema any.json --examples FILE", 2, "line 2: it has unscored values"),
        ],
    );
}
