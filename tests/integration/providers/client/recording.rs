//! Record once, and replay for ever.

use std::path::Path;

use contract_client::{Client, ErrorKind, Recording};
use contract_core::{Contract, Extractor, Guard, Passage, json};
use contract_examples::contracts::Person;

use super::{ANA, KEY, ask, ask_streamed, client, kind_of};
use crate::providers::server::{Server, chat, error, response};
use crate::support::text;

/// It has no address and no key, so it cannot call anything.
fn replaying(path: &Path) -> Client {
    Client::new("compatible/m").unwrap().recording(Recording::replay(path).unwrap())
}

#[test]
fn a_run_with_an_outage_and_a_correction_replays_whole_and_holds_no_secret() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/run.jsonl");
    let down = Server::new([error(503, json!({"message": KEY}))]);
    let scored = json!({"message": {"content": ANA}, "logprobs": {"content": [{"token": ANA, "logprob": -0.25}]}});
    let server = Server::new([
        chat(&format!("I got {KEY}.")),
        response(200, "", json!({"choices": [scored]})),
    ]);
    let live = client("compatible/m", &down).header("x-token", "t0ps3cret-and-long");
    let live =
        live.fallback(client("compatible/n", &server)).recording(Recording::once(&path).unwrap());
    let first = ask(&live).unwrap();
    let text = std::fs::read_to_string(&path).unwrap();
    assert!([KEY, "t0ps3cret", "127.0.0.1"].iter().all(|secret| !text.contains(secret)), "{text}");

    // As git and an editor on Windows would save it.
    std::fs::write(&path, format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))).unwrap();
    let offline =
        Client::new("compatible/m").unwrap().fallback(Client::new("compatible/n").unwrap());
    let offline = offline.recording(Recording::once(&path).unwrap());
    let (shown, streamed) = ask_streamed(&offline);
    assert_eq!(shown, "Ana");
    for again in [ask(&offline).unwrap(), streamed.unwrap()] {
        assert_eq!(
            (again.json(), again.usage(), again.answered_by()),
            (first.json(), first.usage(), Some("compatible/n"))
        );
        assert_eq!(again.attempts()[1].tokens()[0].log_probability(), -0.25);
    }
}

#[test]
fn a_changed_request_shows_what_changed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let live = client("compatible/m", &Server::new([chat(ANA)]))
        .recording(Recording::record(&path).unwrap());
    let plain = Extractor::<Person>::default;
    for source in ["Bo met a person called Ana, of 30.", "Ana is 30."] {
        plain().task("Find the person.").extract(&live, source).unwrap();
    }
    let changes = |extractor: Extractor<Person>, source| {
        let failure = extractor.extract(replaying(&path), source).unwrap_err();
        assert_eq!(kind_of(&failure), ErrorKind::Recording);
        failure.to_string().split_once("nearest one:\n").unwrap().1.to_owned()
    };
    let change = changes(plain().task("Find the oldest person."), "Ana is 30.");
    let [place, old, new] = change.lines().collect::<Vec<_>>()[..] else { panic!("{change}") };
    assert_eq!(place, "message 2 (user) differs from line 1 on");
    assert!(old.starts_with(r#"  recorded: "Find the person.\n<source>\nAna"#), "{old}");
    assert!(new.starts_with(r#"  now:      "Find the oldest person."#), "{new}");
    let task = || plain().task("Find the person.");
    assert_eq!(
        changes(task().output_tokens(9, 9), "Ana is 30."),
        "the limit on output tokens was 4096, and is now 9"
    );
    let reworded = task().prompt(|prompt| prompt.wrong_example("{}", "Empty."));
    assert!(changes(reworded, "Ana is 30.").starts_with("message 1 (system) differs"));
    let secret = Extractor::new(Guard::new().sensitive("/name")).task("Find the person.");
    assert!(!changes(secret, "Eva is 30.").contains("Eva"));
}

#[derive(Debug, serde::Deserialize, Contract)]
struct Visit {
    #[contract(iso_date, grounded, not_past)]
    day: String,
}

#[test]
fn a_recording_of_format_1_replays_on_its_own_day() {
    let extractor = Extractor::<Visit>::default().task("Find the day.").prompt(|prompt| {
        prompt.wording(Passage::Today, "It is {date}.").wording(Passage::Reminder, "JSON only.")
    });
    // The system message is the library's own wording, which is no part of the format.
    let system =
        json!(extractor.guard().prompt().wording(Passage::Reminder, "JSON only.").system());
    let fixture = text("fixtures/recording-1.jsonl").replace("\"SYSTEM\"", &system.to_string());
    let copy = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&copy, fixture).unwrap();

    let client = replaying(copy.path()).fallback(Client::new("compatible/n").unwrap());
    let visit = extractor.extract(&client, "Come tomorrow.").unwrap();
    assert_eq!((visit.day.as_str(), visit.answered_by()), ("2026-03-05", Some("compatible/n")));
    assert_eq!((visit.usage().cached_tokens(), visit.attempts()[0].tokens().len()), (4, 2));
    let refusal = extractor.extract(&client, "Come and fight.").unwrap_err();
    assert!(refusal.to_string().ends_with("violence"), "{refusal}");
}

#[test]
fn a_file_that_cannot_be_used_is_named_and_never_lost() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let fixture = text("fixtures/recording-1.jsonl");
    for (text, words) in [
        (fixture.replace("\"format\":1", "\"format\":2"), "upgrade it"),
        (fixture[..fixture.len() - 20].to_owned(), "damaged or cut off"),
        ("{\"source\": \"Ana\"}".to_owned(), "no recording"),
    ] {
        std::fs::write(&path, text).unwrap();
        let message = Recording::once(&path).unwrap_err().to_string();
        assert!(message.contains("run.jsonl") && message.contains(words), "{message}");
    }
    assert!(Recording::record(&path).unwrap_err().to_string().contains("overwrite"));

    std::fs::write(&path, &fixture).unwrap();
    let denied = client("compatible/m", &Server::new([error(401, json!({}))]));
    ask(&denied.recording(Recording::record(&path).unwrap())).unwrap_err();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), fixture);
}

#[test]
fn a_run_in_which_every_model_fails_records_nothing() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (down, denied) =
        (Server::new([error(503, json!({}))]), Server::new([error(401, json!({}))]));
    let live = client("compatible/m", &down).fallback(client("compatible/n", &denied));
    ask(&live.recording(Recording::once(&file).unwrap())).unwrap_err();
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "");
}

#[test]
fn a_source_with_the_key_replays_without_it_and_a_private_entry_is_never_quoted() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let live = client("compatible/m", &Server::new([chat(ANA)]))
        .recording(Recording::record(&file).unwrap());
    let (plain, source) =
        (Extractor::<Person>::default(), format!("Ana, 30, has {KEY} and {KEY}."));
    plain.extract(&live, &source).unwrap();
    Extractor::new(Guard::<Person>::new().sensitive("/name"))
        .extract(&live, "Ana Secret is 30.")
        .unwrap();
    assert!(!std::fs::read_to_string(&file).unwrap().contains(KEY));
    assert!(plain.extract(replaying(file.path()), &source).is_ok());
    for changed in
        [source.replace("30", "31"), source.replace(KEY, "no key"), "Ana is 30.".to_owned()]
    {
        let message = plain.extract(replaying(file.path()), changed).unwrap_err().to_string();
        assert!(message.contains("differs") && !message.contains("Ana"), "{message}");
    }
}
