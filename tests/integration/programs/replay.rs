use std::process::Command;

use contract_core::json;

use super::{Outcome, run, utf16};
use crate::support::{json_lines, text};

fn replay(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    run(Command::new(env!("CARGO_BIN_EXE_replay-under-test")).args(arguments), input)
}

#[test]
fn the_tour_shows_schema_feedback_correction_and_layers() {
    let tour = replay(&[], "");
    let places =
        ["\"$schema\"", "Your reply was not accepted", "== Accepted", "117 attempts", "cleanup"]
            .map(|words| tour.data.find(words).unwrap());
    assert!(tour.status == 0 && places.is_sorted());
}

#[test]
fn a_bad_line_is_named_and_the_others_get_verdicts() {
    let lines = "{\"id\": \"甲\", \"contract\": \"people\", \"reply\": \
        \"```\\n[]\\n```\"}\n\n{oops\n{\"id\": 4, \"contract\": \"people\", \"reply\": \"no\"}";
    for input in [lines.as_bytes().to_vec(), utf16(lines)] {
        let outcome = replay(&["--json", "-"], input);
        let verdicts = json_lines(&outcome.data);
        assert_eq!(verdicts[0], json!({"id": "甲", "accepted": [], "repairs": ["fence", "fence"]}));
        assert!(
            verdicts[1]["rejected"] == "no_json"
                && outcome.notes.starts_with("error: line 3:")
                && outcome.status == 1,
            "{}",
            outcome.notes
        );
    }
}

#[test]
fn a_journal_is_read_too() {
    let outcome = replay(&["-"], text("fixtures/journal-1.jsonl"));
    assert!(
        outcome.status == 0 && outcome.data.contains("4 attempts, 2 accepted"),
        "{}",
        outcome.data
    );
}
