//! `contract eval`.

use contract_core::{Value, json};

use super::folder::Folder;
use super::utf16;
use crate::providers::server::{Server, chat, error};
use crate::support::{json_lines, text};

fn lines(values: impl IntoIterator<Item = Value>) -> String {
    values.into_iter().map(|value| value.to_string() + "\n").collect()
}

fn with_gold(count: usize) -> Folder {
    let line = |id| json!({"id": id, "source": format!("Ana is 30 in text {id}."), "gold": {"name": "Ana", "age": 30}});
    Folder::new().with("gold.jsonl", utf16(&lines((0..count).map(line))))
}

/// Of four texts: right; a wrong age that passes; a draft with an age at fault; no answer.
fn server() -> Server {
    Server::answering(|_, request| {
        chat(
            [
                r#"{"name": "ANA", "age": 30}"#,
                r#"{"name": "Ana", "age": 31}"#,
                r#"{"name": "Ana", "age": 300}"#,
                "No.",
            ][request.number() % 4],
        )
    })
}

fn eval(server: &Server, flags: &str) -> String {
    format!(
        "eval --schema person.json --model openai/m --base-url {} {flags} gold.jsonl",
        server.url
    )
}

/// Right, wrong, missing and doubted.
fn counts(values: &Value) -> [u64; 4] {
    ["right", "wrong", "missing", "doubted"].map(|name| values[name].as_u64().unwrap())
}

/// Scores answers against golds with no model.
fn score(flags: &str, pairs: &[(Value, Value)]) -> Value {
    let line = |(id, (gold, answer)): (usize, &(Value, Value))| json!({"id": id, "source": "", "gold": gold, "accepted": answer});
    let folder = Folder::new()
        .with("any.json", "{}")
        .with("run.jsonl", lines(pairs.iter().enumerate().map(line)));
    folder
        .run(format!("eval --schema any.json --json --run run.jsonl {flags}").trim(), "")
        .data
        .parse()
        .unwrap()
}

#[test]
fn it_counts_each_field_and_what_was_spent() {
    let folder = with_gold(40);
    let outcome = folder.run(&eval(&server(), "--json --prices input=1000,output=2000"), "");
    let report: Value = outcome.data.parse().unwrap();
    let [name, age] = [0, 1].map(|index| &report["fields"][index]);
    assert_eq!(
        (outcome.status, &name["path"], counts(name), counts(age)),
        (0, &json!("/name"), [30, 0, 10, 10], [10, 20, 10, 20])
    );
    assert_eq!([&report["accepted"], &report["drafts"], &report["wholly_right"]], [20, 10, 10]);
    let near = |figure: &Value, expected: f64| (figure.as_f64().unwrap() - expected).abs() < 5e-4;
    // Wilson's interval for 10 of 40, and Student's for twenty ones and twenty twos.
    assert!(near(&age["accuracy"]["low"], 0.1419) && near(&age["accuracy"]["high"], 0.4019));
    assert!(
        near(&report["calls"]["per_text"]["low"], 1.3381) && near(&report["cost"]["total"], 1.14)
    );
    assert!(
        near(&report["all"]["precision"]["value"], 0.8)
            && near(&report["input_tokens"]["total"], 540.0)
    );
    insta::assert_snapshot!(
        folder.run(&eval(&server(), "--prices input=1000,output=2000"), "").data
    );
}

#[test]
fn values_that_fail_together_count_as_one_in_an_interval() {
    let pair =
        |id| (json!({"a": 1, "b": 1, "c": 1}), json!({"a": id % 2, "b": id % 2, "c": id % 2}));
    let report = score("", &(0..20).map(pair).collect::<Vec<_>>());
    let [all, one] =
        [&report["all"], &report["fields"][0]].map(|it| it["accuracy"]["low"].as_f64().unwrap());
    assert!((all - one).abs() < 1e-9 && all < 0.31);
}

#[test]
fn equality_passes_over_spelling_and_order_unless_told_otherwise() {
    let item = |name: &str, price: u8| json!({"name": name, "price": price});
    let (tea, jam, oil) = (item("tea", 1), item("jam", 2), item("oil", 3));
    for (flags, gold, answer, expected) in [
        ("", json!({"a": "No. 5,\nElm Road"}), json!({"a": "NO.5, ELM  ROAD"}), [1, 0, 0, 0]),
        ("", json!({"a": "北京 朝阳"}), json!({"a": "北京朝阳"}), [1, 0, 0, 0]),
        ("", json!({"a": "1 5"}), json!({"a": "15"}), [0, 1, 0, 0]),
        ("", json!({"a": "Acme, Inc."}), json!({"a": "Acme Inc"}), [0, 1, 0, 0]),
        ("--match loose", json!({"a": "Acme, Inc."}), json!({"a": "Acme Inc"}), [1, 0, 0, 0]),
        ("--match exact", json!({"a": "Ana"}), json!({"a": "ANA"}), [0, 1, 0, 0]),
        (
            "",
            json!({"a": 1200, "b": -0.0, "c": 5}),
            json!({"a": 1.2e3, "b": 0, "c": -5}),
            [2, 1, 0, 0],
        ),
        (
            "",
            json!({"a": null, "b": [], "c": 1, "d": null}),
            json!({"d": 1, "e": null}),
            [2, 1, 1, 0],
        ),
        ("", json!([tea, jam, oil]), json!([item("oil", 4), tea]), [3, 1, 2, 0]),
        ("--ordered", json!([tea, jam]), json!([jam, tea]), [0, 4, 0, 0]),
        ("--unscored /*/name", json!([tea]), json!([item("chai", 1), jam]), [1, 1, 0, 0]),
    ] {
        assert_eq!(counts(&score(flags, &[(gold.clone(), answer)])["all"]), expected, "{gold}");
    }
}

#[test]
fn a_threshold_fails_the_run() {
    let (folder, server) = (with_gold(4), server());
    for (threshold, status) in [
        ("0.5", 0),
        ("51%", 1),
        ("precision=0.8", 0),
        ("coverage=0.7", 1),
        ("/name=0.75", 0),
        ("/age=0.3", 1),
        ("/aeg=0.3", 2),
        ("80", 2),
    ] {
        assert_eq!(
            folder.run(&eval(&server, &format!("--fail-under {threshold}")), "").status,
            status,
            "{threshold}"
        );
    }
}

#[test]
fn a_run_replays_and_a_failed_call_is_no_score() {
    let (folder, server) = (with_gold(4), server());
    let recorded = folder.run(&eval(&server, "--second-opinion --record calls.jsonl"), "");
    let calls = server.received().len();
    let replayed = folder.run(&eval(&server, "--second-opinion --replay calls.jsonl"), "");
    assert_eq!(
        (replayed.status, &replayed.data, server.received().len()),
        (0, &recorded.data, calls)
    );
    let stale = folder.run(&eval(&server, "--task Other. --replay calls.jsonl"), "");
    assert!(
        stale.status == 2 && stale.notes.contains("a call failed for 4 of 4 texts"),
        "{}",
        stale.notes
    );
}

#[test]
fn two_runs_are_compared_text_by_text() {
    let folder = with_gold(40);
    folder.run(&eval(&server(), "--out old.jsonl"), "");
    let better = Server::new([chat(r#"{"name": "Ana", "age": 30}"#)]);
    let live = folder.run(&eval(&better, "--out new.jsonl --baseline old.jsonl"), "");
    let stored = |flags: &str| folder.run(&format!("eval --schema person.json {flags}"), "").data;
    assert_eq!(live.data, stored("--run new.jsonl --baseline old.jsonl"));
    insta::assert_snapshot!(live.data);
    let over = folder.run(&eval(&better, "--out old.jsonl --baseline old.jsonl"), "");
    assert!(over.status == 2 && over.notes.contains("would overwrite an input"));
    let report = &json_lines(&stored("--json --run old.jsonl --baseline new.jsonl"))[0];
    let [baseline, run, back] = ["baseline", "run", "all"].map(|name| &report["comparison"][name]);
    assert_eq!([&baseline["wholly_right"], &run["wholly_right"]], [40, 10]);
    assert_eq!(counts(&report["doubts"]["fault"]), [0, 10, 20, 30]);
    assert_eq!(
        [&back["worse"], &back["errors_removed"]["value"], &back["clear"]],
        [&json!(30), &json!(-40.0), &json!(true)]
    );
}

#[test]
fn bad_input_is_named_and_loses_nothing() {
    let texts = "{\"source\": \"text 0.\", \"gold\": {\"name\": \"Ana\", \"age\": 9}, \"unscored\": [\"/age\"]}\n\
        {\"source\": \"text 1.\"}\n{\"source\": \"text 1.\", \"gold\": {\"name\": \"Ana\", \"age\": \"31\"}}";
    let folder = Folder::new().with("gold.jsonl", texts);
    let outcome = folder.run(&eval(&server(), "--json"), "");
    assert_eq!((outcome.status, counts(&json_lines(&outcome.data)[0]["all"])), (2, [2, 1, 0, 0]));
    assert!(
        outcome.notes.contains("line 2: expected")
            && outcome.notes.contains("that of line 3 is rejected")
    );
}

#[test]
fn out_replaces_only_an_earlier_run_of_eval_and_only_once_it_has_a_line() {
    let (paid, earlier) = (text("fixtures/results-1.jsonl"), text("fixtures/eval-1.jsonl"));
    let folder = with_gold(1)
        .with("paid.jsonl", &paid)
        .with("old.jsonl", &earlier)
        .with("a.txt", "Dear Ann");
    let read = |name: &str| std::fs::read(folder.0.path().join(name)).ok();
    let server = server();
    for (name, flags, words) in [
        ("gold.jsonl", "", "overwrite an input"),
        ("./person.json", "", "overwrite an input"),
        ("old.jsonl", " --examples old.jsonl", "overwrite an input"),
        ("new.jsonl", " --journal new.jsonl", "overwrite an input"),
        ("new.jsonl", " --record new.jsonl", "overwrite an input"),
        ("paid.jsonl", "", "no earlier run of eval"),
        ("a.txt", "", "no earlier run of eval"),
        ("-", "", "must name a file"),
    ] {
        let before = read(name);
        let outcome = folder.run(&eval(&server, &format!("--out {name}{flags}")), "");
        assert!(outcome.status == 2 && outcome.notes.contains(words), "{}", outcome.notes);
        assert_eq!((read(name), server.received().len()), (before, 0));
    }
    let refusing = Server::new([error(401, json!({}))]);
    assert_eq!(folder.run(&eval(&refusing, "-o old.jsonl"), "").status, 2);
    assert_eq!(read("old.jsonl").unwrap(), earlier.as_bytes());
    assert_eq!(folder.run(&eval(&server, "-o old.jsonl"), "").status, 0);
    let written: Value = serde_json::from_slice(&read("old.jsonl").unwrap()).unwrap();
    assert_eq!(written["stamp"], json!({"format": 1}));
}

#[test]
fn a_run_with_its_gold_can_come_from_a_pipe() {
    let (folder, run) = (Folder::new(), text("fixtures/eval-1.jsonl"));
    let outcome = folder.run("eval --schema person.json --json --run -", &run);
    assert_eq!((outcome.status, &json_lines(&outcome.data)[0]["texts"]), (0, &json!(4)));
    let twice = folder.run("eval --schema person.json --run - --baseline -", &run);
    assert!(twice.status == 2 && twice.notes.contains("only one of the files"));
}

#[test]
fn a_verdict_is_scored_only_against_the_gold_of_its_own_source() {
    let gold = |id, source| json!({"id": id, "source": source, "gold": source});
    let verdict = |id, source| json!({"id": id, "source": source, "accepted": source});
    let score = |gold: &[Value], run: &[Value]| {
        let folder = Folder::new().with("any.json", "{}").with("run", lines(run.to_vec()));
        let outcome =
            folder.run("eval --schema any.json --json --run run -", &lines(gold.to_vec()));
        let report = json_lines(&outcome.data).remove(0);
        assert_eq!(report["texts"], report["wholly_right"]);
        (report["texts"].as_u64().unwrap(), outcome.notes)
    };
    let shuffled = score(&[gold(1, "a"), gold(1, "b")], &[verdict(1, "b"), verdict(1, "a")]);
    assert_eq!(shuffled, (2, String::new()));

    let inserted = [gold(1, "new"), gold(2, "a"), gold(3, "b")];
    let (texts, notes) = score(&inserted, &[verdict(1, "a"), verdict(2, "b")]);
    assert!(texts == 2 && notes.contains("1 of 3 texts have no verdict"), "{notes}");

    let (texts, notes) = score(&[gold(1, "a"), gold(2, "b")], &[verdict(1, "a"), verdict(2, "c")]);
    assert!(texts == 1 && notes.contains("line 2; the verdict with its id has another source"));

    let ruled = score(&[gold(1, "a *** b"), gold(2, "b")], &[verdict(1, "other"), verdict(2, "b")]);
    assert_eq!(ruled.0, 1);

    let hiding = |source, gold| json!({"id": 1, "source": source, "gold": gold});
    let namesakes = [hiding("Ann ***.", "Ann 41."), hiding("Bob *******", "Bob ****42")];
    let run = [verdict(1, "Not Ann 41."), verdict(1, "Bob ****42"), verdict(1, "Ann 41.")];
    assert_eq!(score(&namesakes, &run), (2, String::new()));
    let nested = [hiding("Ann ***", "Ann 41"), hiding("Ann *** paid", "Ann 42 paid")];
    assert_eq!(score(&nested, &[verdict(1, "Ann 42 paid"), verdict(1, "Ann 41")]).0, 2);
    let alike = [hiding("Ann ***.", "Ann 41."), hiding("Ann ***.", "Ann 42."), gold(2, "b")];
    let (_, notes) =
        score(&alike, &[verdict(1, "Ann 42."), verdict(1, "Ann 41."), verdict(2, "b")]);
    assert!(notes.contains("give each text its own id"), "{notes}");

    let masked = json!({"id": 1, "source": "card ***", "gold": "card 4111"});
    let transcribed = json!({"id": 2, "source": "6", "accepted": "b", "transcript": true});
    let without_source = json!({"id": 3, "accepted": "c"});
    let run = [without_source, transcribed, verdict(1, "card 4111")];
    assert_eq!(score(&[masked, gold(2, "b"), gold(3, "c")], &run), (3, String::new()));
}

#[test]
fn a_loose_match_ignores_punctuation_but_never_joins_two_numbers() {
    let equal = [
        ("INV17", "inv-17"),
        ("USA", "U.S.A."),
        ("OBrien", "O'Brien"),
        ("No.5, Elm Road", "no 5 elmroad"),
        ("555-0100", "555 0100"),
        ("12, 3rd Street", "12 3rd Street"),
        ("$1.50", "1.50"),
        ("5 %", "5%"),
        ("北京，朝阳", "北京 朝阳"),
    ];
    let different = [
        ("1.5", "15"),
        ("1.5", "1-5"),
        ("1.5", "1 5"),
        ("1 5", "15"),
        ("1,500", "1.500"),
        ("1/2", "1.2"),
        ("１．５", "１５"),
        ("at -5", "at 5"),
        ("-$5", "$5"),
        ("温度-5", "温度5"),
        ("about .5", "about 5"),
        ("1e-5", "1e5"),
        ("5%", "5"),
    ];
    for (pairs, expected) in [(&equal[..], [1, 0, 0, 0]), (&different[..], [0, 1, 0, 0])] {
        for (gold, answer) in pairs {
            let report = score("--match loose", &[(json!(gold), json!(answer))]);
            assert_eq!(counts(&report["all"]), expected, "{gold} and {answer}");
        }
    }
}

#[test]
fn an_outage_of_the_second_model_is_no_score() {
    let down = Server::new([error(503, json!({}))]);
    let second = format!("openai/other --base-url {} --retries 0", down.url);
    let (folder, server) = (with_gold(1), server());
    let live = |flags: &str| {
        super::run(folder.command(&eval(&server, flags)).args(["--second-opinion", &second]), "")
    };
    for outcome in [
        live("--record calls.jsonl --out run.jsonl"),
        live("--replay calls.jsonl"),
        folder.run("eval --schema person.json --run run.jsonl", ""),
    ] {
        assert!(
            outcome.status == 2 && outcome.notes.contains("had an outage"),
            "{}",
            outcome.notes
        );
    }
}

#[test]
fn stored_lines_are_scored_for_what_they_say() {
    let schema = json!({"type": "object", "properties": {
        "keys": {"type": "object", "additionalProperties": {"type": "integer"}},
    }});
    let gold = json!({"keys": {"DE89": 1}});
    let usage = json!({"input_tokens": 9, "output_tokens": 1});
    let priced = json!({"input_tokens": 9, "output_tokens": 1, "cost": 1});
    let doubts = json!([{"path": "/keys/***", "reason": "improbable"}]);
    let run = [
        json!({"source": "", "gold": gold, "accepted": gold, "doubts": doubts, "usage": usage}),
        json!({"source": "", "gold": gold, "accepted": {}, "unscored": [""], "usage": priced}),
    ];
    let folder = Folder::new()
        .with("keys.json", schema.to_string())
        .with("run.jsonl", lines(run))
        .with("bare.jsonl", r#"{"accepted": {}}"#);
    let call = "eval --schema keys.json --sensitive /keys --json --run";
    let outcome = folder.run(
        &format!(
            "{call} run.jsonl --unscored /kyes --fail-under /keys=1 --fail-under /keys/DE89=1"
        ),
        "",
    );
    let report: Value = outcome.data.parse().unwrap();
    assert_eq!((outcome.status, counts(&report["all"])), (0, [1, 0, 0, 1]));
    assert_eq!([&report["wholly_right"], &report["cost"]], [&json!(1), &Value::Null]);
    assert!(!outcome.data.contains("DE89") && outcome.notes.contains("names /kyes"));
    assert!(folder.run(&format!("{call} bare.jsonl"), "").notes.contains("the file of gold"));
}
