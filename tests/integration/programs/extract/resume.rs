//! `--out` and `--resume`.

use std::io::Write;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use contract_core::{Value, json};

use super::{STOCK, batch, folder, ids, line, reader, right, shown, sorted};
use crate::programs::folder::Folder;
use crate::programs::run;
use crate::providers::server::{Server, error, response, stall, wait_until};
use crate::stock;
use crate::support::{file, text};

fn numbers(count: usize) -> Vec<String> {
    sorted((0..count).map(|id| id.to_string()).collect())
}

/// It stalls each request for which `stalls` is true, until the flag is cleared.
fn stalling(stalls: fn(usize, &str) -> bool) -> (Server, Arc<AtomicBool>) {
    let is_on = Arc::new(AtomicBool::new(true));
    let flag = is_on.clone();
    let server = Server::writing(move |index, request, connection| {
        if flag.load(SeqCst) && stalls(index, shown(request)) {
            return stall(connection);
        }
        connection.write_all(right(request).as_bytes())
    });
    (server, is_on)
}

fn kill_when(folder: &Folder, command: &str, is_due: impl Fn() -> bool) {
    let mut child = folder.command(command).stderr(Stdio::null()).spawn().unwrap();
    wait_until(is_due);
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn after_a_kill_only_the_calls_in_flight_are_made_again() {
    let (server, stalls) = stalling(|index, text| index > 100 || text.contains("K0\n"));
    let folder = folder().with("texts.jsonl", batch(200));
    kill_when(&folder, &line(&server, "texts.jsonl --out out.jsonl"), || {
        server.received().len() == 104
    });
    assert_eq!(folder.results("out.jsonl").len(), 100);
    stalls.store(false, SeqCst);
    let outcome = folder.extract(&server, "texts.jsonl --out out.jsonl --resume");
    assert_eq!((outcome.status, server.received().len()), (0, 204));
    assert_eq!(sorted(ids(&folder.results("out.jsonl"))), numbers(200));
    assert!(
        outcome.notes.contains("200 of 200 accepted")
            && outcome.notes.contains("100 had been done")
    );
}

#[test]
fn the_finished_chunks_of_an_unfinished_text_survive_a_kill() {
    let (server, stalls) = stalling(|index, _| index >= 10);
    let folder = folder().with("long.txt", stock::text_of(&stock::items(300)));
    let flags = "long.txt --chunk 200 --out out.jsonl --resume";
    kill_when(&folder, &line(&server, flags), || server.received().len() == 14);
    stalls.store(false, SeqCst);
    assert_eq!(folder.extract(&server, flags).status, 0);
    let result = &folder.results("out.jsonl")[0];
    assert_eq!(result["accepted"]["items"].as_array().unwrap().len(), 300);
    assert_eq!(result["calls"], server.received().len() - 4);
    assert!(!folder.0.path().join("out.jsonl.checkpoints").exists());
}

#[test]
fn a_last_line_that_is_cut_anywhere_costs_only_its_own_text() {
    let server = reader();
    let mut folder = folder().with("texts.jsonl", batch(2).replace("Bolt", "螺栓"));
    folder.extract(&server, "texts.jsonl --concurrency 1 --out out.jsonl");
    let whole = folder.text("out.jsonl");
    let (second, inside) = (whole.find('\n').unwrap() + 1, whole.rfind('螺').unwrap() + 1);
    for (end, calls) in
        [(3, 2), (second - 1, 1), (second + 1, 1), (inside, 1), (whole.len() - 1, 0)]
    {
        folder = folder.with("out.jsonl", &whole.as_bytes()[..end]);
        let before = server.received().len();
        folder.extract(&server, "texts.jsonl --concurrency 1 --out out.jsonl --resume");
        assert_eq!(
            (server.received().len() - before, folder.text("out.jsonl")),
            (calls, whole.clone())
        );
    }
}

#[test]
fn a_changed_source_and_a_failed_call_are_asked_about_again_and_replace_their_lines() {
    let server = Server::answering(|index, request| match index {
        1 => error(400, json!({"message": "not now"})),
        _ => right(request),
    });
    let folder = folder().with("texts.jsonl", batch(4));
    assert_eq!(folder.extract(&server, "texts.jsonl --concurrency 1 -o out.csv").status, 1);
    let folder = folder.with("texts.jsonl", batch(5).replace("K2", "Zoe"));
    let outcome = folder.extract(&server, "texts.jsonl -o out.csv --resume");
    assert_eq!((outcome.status, server.received().len()), (0, 7));
    assert!(outcome.notes.contains("1 of the sources had changed"));
    assert_eq!(sorted(ids(&folder.results("out.csv.jsonl"))), numbers(5));
    let table = folder.text("out.csv");
    assert!(table.lines().count() == 6 && table.contains("Zoe") && !table.contains("K2"));
}

#[test]
fn rows_that_move_keep_their_results_and_a_file_that_breaks_loses_its_own() {
    let server = reader();
    let folder = folder().with("rows.csv", "note\nKeeper: Ann\nKeeper: Bo\nKeeper: Cy\n");
    let flags = "rows.csv --column note --out out.jsonl --resume";
    folder.extract(&server, flags);
    let folder = folder.with("rows.csv", "note\nKeeper: Bo\nKeeper: Cy\n");
    folder.extract(&server, flags);
    let results = folder.results("out.jsonl");
    let rows: Vec<_> =
        results.iter().map(|it| format!("{} {}", it["id"], it["accepted"]["keeper"])).collect();
    assert_eq!(
        (sorted(rows), server.received().len()),
        (vec!["2 \"Bo\"".into(), "3 \"Cy\"".into()], 3)
    );

    let folder = folder.with("in/a.txt", "Keeper: Ann");
    folder.extract(&server, "in --out files.jsonl");
    let folder = folder.with("in/a.txt", " ");
    folder.extract(&server, "in --out files.jsonl --resume");
    assert!(matches!(&folder.results("files.jsonl")[..], [only] if only["error"] == "empty"));
}

#[cfg(unix)]
#[test]
fn results_are_written_while_an_ocr_program_runs() {
    let server = reader();
    let folder = folder()
        .with("in/a.txt", "Keeper: Ann")
        .with("in/b.png", std::fs::read(file("fixtures/documents/receipt.png")).unwrap());
    let waits = "sh -c 'until grep -q Ann out.jsonl; do sleep 0.05; done; echo Keeper: Bo'";
    let mut command = folder.command(&line(&server, "in --out out.jsonl --file-timeout 30"));
    assert_eq!(run(command.args(["--ocr", waits]), "").status, 0);
}

#[test]
fn a_result_stays_when_another_file_has_its_text_or_its_own_is_past_a_limit() {
    let server = reader();
    let folder = folder().with("jan.txt", "Keeper: Ann").with("feb.txt", "Keeper: Ann");
    for flags in ["jan.txt", "feb.txt", "feb.txt --file-bytes 0", "feb.txt"] {
        folder.extract(&server, &format!("{flags} --out out.jsonl --resume"));
    }
    assert_eq!(
        (ids(&folder.results("out.jsonl")), server.received().len()),
        (vec!["jan.txt".into(), "feb.txt".into()], 1)
    );
}

#[test]
fn a_text_that_was_too_long_costs_nothing_until_it_is_resumed_in_chunks() {
    let server = Server::answering(|_, request| match shown(request).len() {
        ..400 => right(request),
        _ => response(
            200,
            "",
            json!({"choices": [{"message": {"content": "{\"keeper\":"}, "finish_reason": "length"}]}),
        ),
    });
    let folder = folder().with("long.txt", stock::text_of(&stock::items(60)));
    let flags = "long.txt --out out.jsonl --resume";
    folder.extract(&server, flags);
    let calls = server.received().len();
    assert_eq!((folder.extract(&server, flags).status, server.received().len()), (1, calls));
    assert_eq!(folder.extract(&server, &format!("{flags} --chunk 300")).status, 0);
}

#[test]
fn texts_that_share_an_id_each_keep_their_result() {
    let server = reader();
    let folder = folder().with("texts.jsonl", batch(2).repeat(2).replace("\"id\":1", "\"id\":0"));
    for _ in 0..2 {
        folder.extract(&server, "texts.jsonl --out out.jsonl --resume");
        assert_eq!((folder.results("out.jsonl").len(), server.received().len()), (4, 4));
    }
}

#[test]
fn a_changed_schema_and_a_file_with_other_content_stop_the_run_and_stay_as_they_are() {
    let server = reader();
    let folder = folder()
        .with("texts.jsonl", batch(2))
        .with("notes.txt", "Dear Ann,")
        .with("mine.csv", "a,b");
    folder.extract(&server, "texts.jsonl --out out.jsonl");
    let refused = |folder: &Folder, name: &str, flags: &str, words: &str| {
        let before = folder.text(name);
        let outcome = folder.extract(&server, &format!("texts.jsonl --out {name}{flags}"));
        assert!(outcome.status == 2 && outcome.notes.contains(words), "{}", outcome.notes);
        assert_eq!((folder.text(name), server.received().len()), (before, 2));
    };
    refused(&folder, "out.jsonl", "", "add --resume");
    refused(&folder, "notes.txt", " --resume", "something other");
    refused(&folder, "mine.csv", " --resume", "cannot be resumed");
    refused(&folder, "texts.jsonl", " --resume", "overwrite an input");
    refused(&folder, "out.jsonl", " --resume --review ./out.jsonl", "another file of this run");
    refused(&folder, "out.jsonl", " --resume --review notes.txt", "no review page");
    refused(&folder, "out.jsonl", " --resume --journal out.jsonl", "another file of this run");
    refused(&folder, "out.jsonl", " --resume --review none/page.html", "none/page.html");
    assert!(
        folder
            .extract(&server, "texts.jsonl --out new --review ./new")
            .notes
            .contains("another file of this run")
    );
    refused(&folder, "out.jsonl", " --resume --near /keeper=Keeper", "schema has changed");
    let described = STOCK.replace(r#""keeper": {"#, r#""keeper": {"description": "Who signs", "#);
    refused(&folder.with("stock.json", described), "out.jsonl", " --resume", "schema has changed");
}

#[test]
fn a_flag_that_changes_what_is_accepted_must_stay_the_same() {
    let (server, folder) = (reader(), folder().with("texts.jsonl", batch(1)));
    let resume =
        |flags: &str| folder.extract(&server, &format!("texts.jsonl -o out --resume {flags}"));
    let first = "--locale en-US --today 2027-03-05 --reject-doubts=omitted,ambiguous";
    assert_eq!(resume(first).status, 0);
    let before = folder.text("out");
    for (flags, words) in [
        (first.replace("en-US", "en-GB"), "with --locale=en-us, and this run has --locale=en-gb"),
        (first.replace("--today 2027-03-05 ", ""), "this run has no --today"),
        (first.replace("03-05", "03-06"), "this run has --today=2027-03-06"),
        (first.replace("=omitted,ambiguous", ""), "this run has --reject-doubts;"),
        (format!("{first} --least-probability 0.9"), "with no --least-probability"),
        (format!("{first} --second-opinion --concurrency 1"), "with no --second-opinion"),
    ] {
        let outcome = resume(&flags);
        assert!(outcome.status == 2 && outcome.notes.contains(words), "{}", outcome.notes);
    }
    let respelled = "--locale en_us --today 2027-03-05 --reject-doubts=ambiguous,omitted";
    assert_eq!(resume(respelled).status, 0);
    assert_eq!((folder.text("out"), server.received().len()), (before, 1));
}

#[test]
fn a_stamp_in_a_line_of_the_input_is_the_users_own() {
    let line = |stamp: Value| json!({"source": "Keeper: Ann", "stamp": stamp}).to_string() + "\n";
    let folder = folder().with("texts.jsonl", line(json!({"format": 2})) + &line(json!("PAID")));
    assert_eq!(folder.extract(&reader(), "texts.jsonl --out out.jsonl").status, 0);
    let results = folder.results("out.jsonl");
    let formats: Vec<_> = results.iter().map(|result| &result["stamp"]["format"]).collect();
    assert_eq!(formats, [1, 1]);
}

#[test]
fn a_second_run_cannot_write_to_the_same_file() {
    let (server, _) = stalling(|_, _| true);
    let folder = folder().with("texts.jsonl", batch(1));
    let flags = "texts.jsonl --out out.jsonl --resume";
    kill_when(&folder, &line(&server, flags), || {
        server.received().len() == 1 && folder.extract(&server, flags).notes.contains("another run")
    });
    assert_eq!(server.received().len(), 1);
}

#[test]
fn results_of_format_1_are_resumed_and_a_later_format_is_refused() {
    let (server, stored) = (reader(), text("fixtures/results-1.jsonl"));
    let folder = folder().with("texts.jsonl", batch(3)).with("out.jsonl", &stored);
    assert_eq!(folder.extract(&server, "texts.jsonl --out out.jsonl --resume").status, 0);
    assert!(folder.text("out.jsonl").starts_with(&stored) && server.received().len() == 1);
    let folder = folder.with("out.jsonl", stored.replace("\"format\":1", "\"format\":2"));
    assert!(
        folder.extract(&server, "texts.jsonl --out out.jsonl --resume").notes.contains("upgrade")
    );
}

#[test]
fn a_whole_line_that_cannot_be_read_stops_the_run_and_is_never_removed() {
    let (server, stored) = (reader(), text("fixtures/results-1.jsonl"));
    for (line, words) in [
        (r#"{"id":2,"accepted":1,"stamp":{"format":2,"contract":{"name":"x"}}}"#, "upgrade"),
        (r#"{"id":2,"accepted":1,"doubts":7,"stamp":{"format":1}}"#, "something other"),
        (r#"{"id":2,"accepted":1,"gold":1,"stamp":{"format":1}}"#, "something other"),
        ("[2]", "something other"),
    ] {
        let content = format!("{stored}{line}\n");
        let folder = folder().with("texts.jsonl", batch(3)).with("out.jsonl", &content);
        let outcome = folder.extract(&server, "texts.jsonl --out out.jsonl --resume");
        assert!(outcome.status == 2 && outcome.notes.contains(words), "{}", outcome.notes);
        assert_eq!((folder.text("out.jsonl"), server.received().len()), (content, 0));
    }
}

fn with_one_id(keepers: &[usize]) -> String {
    let line = |keeper| json!({"id": "a", "source": format!("Keeper: K{keeper}")}).to_string();
    keepers.iter().map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_part_of_the_texts_with_one_id_costs_no_result() {
    for keepers in [&[1, 2][..], &[4, 3], &[2], &[4]] {
        let folder = folder()
            .with("all.jsonl", with_one_id(&[1, 2, 3, 4]))
            .with("part.jsonl", with_one_id(keepers));
        let server = reader();
        folder.extract(&server, "--concurrency 1 --out out all.jsonl");
        folder.extract(&server, "--resume --out out part.jsonl");
        assert_eq!((folder.results("out").len(), server.received().len()), (4, 4), "{keepers:?}");
    }
}

#[test]
fn retrying_only_a_failed_text_keeps_the_results_that_share_its_id() {
    for failing in 0..3 {
        let server = Server::answering(move |index, request| match index {
            _ if index == failing => error(400, json!({"message": "not now"})),
            _ => right(request),
        });
        let folder = folder()
            .with("all.jsonl", with_one_id(&[0, 1, 2]))
            .with("part.jsonl", with_one_id(&[failing]));
        folder.extract(&server, "--concurrency 1 --out out all.jsonl");
        let outcome = folder.extract(&server, "--resume --out out part.jsonl");
        assert!(outcome.status == 0 && !outcome.notes.contains("changed"), "{}", outcome.notes);
        let results = folder.results("out");
        let keepers = results.iter().map(|it| it["accepted"]["keeper"].as_str().unwrap().into());
        assert_eq!(sorted(keepers.collect()), ["K0", "K1", "K2"]);
    }
}

#[test]
fn runs_over_parts_of_the_texts_with_one_id_remove_only_what_a_change_outdates() {
    type Keepers = &'static [usize];
    // The texts of each run, the calls that fail, and the results at the end.
    let cases: [(&[Keepers], &[usize], Keepers); 6] = [
        (&[&[1, 2, 3, 4], &[1], &[2]], &[0, 1], &[1, 2, 3, 4]),
        (&[&[1, 2], &[3, 1, 2], &[3]], &[2], &[1, 2, 3]),
        (&[&[1], &[3, 1], &[3]], &[], &[1, 3]),
        (&[&[1, 2], &[3]], &[], &[1, 2, 3]),
        (&[&[1, 2, 3], &[1, 4, 3], &[4]], &[], &[1, 3, 4]),
        (&[&[1, 2], &[3, 4]], &[], &[3, 4]),
    ];
    for (runs, failing, left) in cases {
        let server = Server::answering(move |index, request| match index {
            _ if failing.contains(&index) => error(400, json!({"message": "not now"})),
            _ => right(request),
        });
        let mut folder = folder();
        for keepers in runs {
            folder = folder.with("texts.jsonl", with_one_id(keepers));
            folder.extract(&server, "--concurrency 1 --resume --out out texts.jsonl");
        }
        let results = folder.results("out");
        let keepers = results.iter().map(|it| it["accepted"]["keeper"].as_str().unwrap().into());
        let expected: Vec<_> = left.iter().map(|keeper| format!("K{keeper}")).collect();
        assert_eq!(sorted(keepers.collect()), expected, "{runs:?}");
    }
}

#[test]
fn an_outdated_line_that_a_kill_left_goes_with_the_next_run() {
    // The new line is an answer, a failed call, or a copy of the result of `b`.
    for (keeper, is_refused) in [(2, false), (2, true), (3, false)] {
        let server = Server::writing(move |_, request, connection| {
            if shown(request).contains("K9") {
                return stall(connection);
            }
            let refusal = is_refused.then(|| error(400, json!({"message": "not now"})));
            connection.write_all(refusal.unwrap_or_else(|| right(request)).as_bytes())
        });
        let under = |id, keeper| with_one_id(&[keeper]).replace("\"a\"", id) + "\n";
        let texts = |keeper| under("\"a\"", keeper) + &under("\"b\"", 3);
        let folder = folder().with("texts.jsonl", texts(1));
        let flags = "texts.jsonl --concurrency 1 --out out --resume";
        folder.extract(&reader(), flags);
        let folder = folder.with("texts.jsonl", texts(keeper) + &under("\"c\"", 9));
        kill_when(&folder, &line(&server, flags), || folder.text("out").matches('\n').count() == 3);
        let folder = folder.with("texts.jsonl", texts(keeper));
        assert_eq!(folder.extract(&reader(), flags).status, 0);
        let out = folder.text("out");
        assert!(
            out.lines().count() == 2 && !out.contains("K1") && !out.contains("replaces"),
            "{out}"
        );
    }
}

#[test]
fn after_edits_and_stopped_runs_a_whole_run_leaves_one_line_for_each_row() {
    type Keepers = &'static [usize];
    // The rows of each run, and the calls that fail. A run is killed when it asks about keeper 9.
    let cases: [(&[Keepers], &[usize]); 4] = [
        (&[&[1, 2], &[1, 9], &[3, 2]], &[0]),
        (&[&[1, 2, 3, 4], &[3, 4, 9], &[3, 4, 5]], &[]),
        (&[&[1, 2], &[3, 9], &[1, 2]], &[]),
        (&[&[1, 2, 3], &[1, 3]], &[2]),
    ];
    for (runs, failing) in cases {
        let server = Server::writing(move |index, request, connection| {
            if shown(request).contains("K9") {
                return stall(connection);
            }
            let refusal = failing.contains(&index).then(|| error(400, json!({"message": "no"})));
            connection.write_all(refusal.unwrap_or_else(|| right(request)).as_bytes())
        });
        let (mut folder, flags) = (folder(), "rows.jsonl --concurrency 1 --out out --resume");
        for keepers in runs {
            folder = folder.with("rows.jsonl", with_one_id(keepers).replace(r#""id":"a","#, ""));
            if keepers.contains(&9) {
                let lines = || folder.text("out").matches('\n').count();
                let due = lines() + keepers.len() - 1;
                kill_when(&folder, &line(&server, flags), || lines() == due);
            } else {
                folder.extract(&server, flags);
            }
        }
        let row = |it: &Value| format!("{} {}", it["id"], it["accepted"]["keeper"]);
        let expected =
            runs[runs.len() - 1].iter().zip(1..).map(|(it, id)| format!("{id} \"K{it}\""));
        let rows = sorted(folder.results("out").iter().map(row).collect());
        assert_eq!(rows, expected.collect::<Vec<_>>(), "{runs:?}");
    }
}
