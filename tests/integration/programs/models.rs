//! The flags of `extract` that choose models and limit a run.

use std::io::Write;
use std::process::Stdio;

use contract_core::{Value, json};

use super::folder::Folder;
use super::run;
use crate::providers::server::{Server, chat, error, stall, wait_until};
use crate::support::json_lines;

const ANA: &str = r#"{"name": "Ana", "age": 30}"#;

fn with_texts(count: usize) -> Folder {
    let lines =
        (0..count).map(|id| json!({"id": id, "source": format!("Ana in text {id}.")}).to_string());
    Folder::new().with("texts.jsonl", lines.collect::<Vec<_>>().join("\n"))
}

fn line(server: &Server, flags: &str) -> String {
    format!("extract --schema person.json --model openai/m --base-url {} {flags}", server.url)
}

fn ids(data: &str) -> Vec<u64> {
    json_lines(data).iter().map(|line| line["id"].as_u64().unwrap()).collect()
}

#[cfg(unix)]
#[test]
fn a_signal_writes_all_that_a_stalled_text_held_back() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let server = Server::writing(|_, request, connection| match request.number() {
            0 => stall(connection),
            _ => connection.write_all(chat(ANA).as_bytes()),
        });
        let folder = with_texts(10_000);
        let mut command = folder.command(&line(&server, "texts.jsonl"));
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until(|| server.received().len() >= 64);
        let kill = format!("kill -{signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let output = child.wait_with_output().unwrap();
        assert_eq!(ids(str::from_utf8(&output.stdout).unwrap()), (1..64).collect::<Vec<_>>());
        assert_eq!((output.status.code(), server.received().len()), (Some(status), 64));
        assert!(String::from_utf8_lossy(&output.stderr).contains("63 of 10000 texts are done"));
    }
}

#[test]
fn a_run_stops_at_its_budget_and_says_what_it_used() {
    for budget in ["--budget-tokens 45", "--budget-cost 0.06"] {
        let server = Server::new([chat(ANA)]);
        let flags = format!("--prices input=1000,output=2000 {budget} --journal log texts.jsonl");
        let folder = with_texts(50);
        let outcome = folder.run(&line(&server, &flags), "");
        assert!(folder.run("report log", "").data.starts_with("3 attempts, 3 accepted"));
        assert_eq!(
            (outcome.status, ids(&outcome.data), server.received().len()),
            (2, vec![0, 1, 2], 3)
        );
        let usage = json!({"input_tokens": 9, "output_tokens": 5, "cost": 0.019});
        assert_eq!(json_lines(&outcome.data)[0]["usage"], usage);
        let words = ["27 input and 15 output tokens, cost 0.057", "does not cover", "3 of 50"];
        assert!(words.iter().all(|words| outcome.notes.contains(words)), "{}", outcome.notes);
    }
}

#[test]
fn a_refusal_costs_one_line_and_a_wrong_address_stops_the_run() {
    let server = Server::answering(|_, request| match request.number() {
        0 => error(403, json!({"code": 403, "metadata": {"reasons": ["violence"]}})),
        _ => chat(ANA),
    });
    let outcome = with_texts(5).run(&line(&server, "texts.jsonl"), "");
    assert_eq!((outcome.status, ids(&outcome.data).len()), (1, 5));
    assert_eq!(json_lines(&outcome.data)[0]["failure"], "refused");

    let server = Server::new([error(404, json!({}))]);
    let outcome = with_texts(500).run(&line(&server, "texts.jsonl"), "");
    assert_eq!((outcome.status, outcome.data.as_str()), (2, ""));
    assert!(outcome.notes.contains("status 404") && server.received().len() < 100);
}

#[test]
fn a_first_text_that_breaks_its_connection_does_not_stop_a_healthy_run() {
    let server = Server::answering(|_, request| match request.number() {
        0 => String::new(),
        _ => chat(ANA),
    });
    let outcome = with_texts(100).run(&line(&server, "texts.jsonl"), "");
    assert_eq!((outcome.status, ids(&outcome.data).len()), (1, 100), "{}", outcome.notes);
    assert_eq!(json_lines(&outcome.data)[0]["error"], "connection");
}

#[test]
fn a_fallback_that_would_mislead_or_show_a_secret_is_a_wrong_call() {
    let server = Server::new([chat(ANA)]);
    let flags = format!(
        "extract --schema person.json --model azure/a --base-url {}/openai/deployments/a",
        server.url
    );
    for (fallback, advice) in
        [("azure/b", "one deployment"), ("vllm/b --header X-Key: s3cret", "in quotes")]
    {
        let notes = run(Folder::new().command(&flags).args(["--fallback", fallback]), "Ana").notes;
        assert!(notes.contains(advice) && !notes.contains("s3cret"), "{notes}");
    }
}

#[test]
fn a_fallback_shares_the_server_only_of_its_own_provider_and_with_no_address_of_its_own() {
    let (down, other) = (Server::new([error(503, json!({}))]), Server::new([chat(ANA)]));
    let folder = with_texts(1);
    let mut command = folder.command(&line(
        &down,
        "--key-variable K --header-variable X-Team=T --retries 0 texts.jsonl",
    ));
    let own = format!("openai/o --base-url {} --header 'X-Own: a b'", other.url);
    command.args(["--fallback", "openai/n", "--fallback", &own]).env("K", "key").env("T", "team");
    let outcome = run(&mut command, "");
    assert_eq!(json_lines(&outcome.data)[0]["model"], "openai/o", "{}", outcome.notes);
    let sent = |server: &Server| {
        let names = ["authorization", "x-team", "x-own"];
        let requests = server.received().into_iter();
        requests
            .map(|it| json!([it.body["model"], names.map(|name| it.headers.get(name))]))
            .collect::<Value>()
    };
    assert!(outcome.notes.contains("was out: openai/m: openai answered with status 503"));
    let inherited = json!(["Bearer key", "team", null]);
    assert_eq!(sent(&down), json!([["m", inherited], ["n", inherited]]));
    assert_eq!(sent(&other), json!([["o", [null, null, "a b"]]]));
}

#[test]
fn a_recorded_run_replays_with_no_key_and_no_call() {
    let (server, folder) = (Server::new([chat("No."), chat(ANA)]), with_texts(3));
    let flags = |verb| line(&server, &format!("--key-variable K {verb} run.jsonl texts.jsonl"));
    let first = run(folder.command(&flags("--record")).env("K", "sk-a-long-enough-key"), "");
    let again = folder.run(&flags("--replay"), "");
    assert_eq!((first.status, again.status, server.received().len()), (0, 0, 4), "{}", again.notes);
    assert_eq!(first.data, again.data);
    let changed = folder.run(&format!("{} --task Guess.", flags("--replay")), "");
    assert!(
        changed.status == 1 && changed.data.contains("now:      \\\"Guess."),
        "{}",
        changed.data
    );
}

#[test]
fn the_environments_proxy_is_used_but_not_for_loopback() {
    let (proxy, server, folder) =
        (Server::new([chat(ANA)]), Server::new([chat(ANA)]), Folder::new());
    for url in [server.url.replace("127.0.0.1", "localhost"), "http://model.invalid".to_owned()] {
        let mut command = folder
            .command(&format!("extract --schema person.json --model vllm/m --base-url {url}"));
        command.env_remove("NO_PROXY").env_remove("no_proxy");
        command.envs(["HTTP_PROXY", "http_proxy", "ALL_PROXY"].map(|name| (name, &proxy.url)));
        assert_eq!(run(&mut command, "Ana is 30.").status, 0);
    }
    assert_eq!((server.received().len(), proxy.received().len()), (1, 1));
}

#[test]
fn each_flag_of_a_request_reaches_the_server() {
    let server = Server::new([error(400, json!("no"))]);
    let flags = format!(
        r#"extract --schema person.json --model ollama/m --base-url {} --context-tokens 900 --output-tokens 70 --log-probabilities on --extra-body {{"seed":3}}"#,
        server.url
    );
    Folder::new().run(&flags, "Ana is 30.");
    let body = &server.received()[0].body;
    assert_eq!(
        body["options"],
        json!({"num_ctx": 900, "num_predict": 70, "temperature": 0.0, "seed": 3})
    );
    assert_eq!(body["logprobs"], true);

    let silent = Server::writing(|_, _, connection| stall(connection));
    for (flags, words) in [
        ("--deadline 0.05", "deadline of 50ms"),
        ("--timeout 0.05 --retries 0", "nothing for 50ms"),
    ] {
        assert!(Folder::new().run(&line(&silent, flags), "Ana").notes.contains(words), "{flags}");
    }
}

#[test]
fn a_wrong_flag_says_what_to_write_and_repeats_no_secret() {
    let server = Server::new([chat(ANA)]);
    for (flags, advice) in [
        ("--prices 2,5,10", "input=PRICE,output=PRICE"),
        ("--prices input=$2,output=3", "no currency"),
        ("--budget-cost 5", "needs the prices"),
        ("--header s3cret", "NAME: VALUE"),
        ("--header-variable X=s3cret", "is not set"),
        ("--fallback gpt", "provider/model"),
        ("--context-tokens 9", "only Ollama"),
        ("--record person.json", "would overwrite"),
        ("--replay none.jsonl", "none.jsonl"),
    ] {
        let outcome = with_texts(2).run(&line(&server, &format!("{flags} texts.jsonl")), "");
        let notes = outcome.notes;
        assert!(
            outcome.status == 2 && notes.contains(advice) && !notes.contains("s3cret"),
            "{flags}: {notes}"
        );
    }
    assert!(server.received().is_empty());
}
