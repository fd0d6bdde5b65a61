//! Calls that give no reply.

use std::collections::BTreeMap;
use std::time::Duration;

use contract_client::{Client, Error, ErrorKind, Mode, block_on};
use contract_core::{Extractor, FailureKind, json};

use super::client::{ANA, KEY, ask, client};
use super::server::{Server, chat, response};
use crate::support::text;

const AT_ONCE: &str = "retry-after: 0\r\n";

#[test]
fn only_a_passing_fault_is_retried_and_each_error_says_what_to_do() {
    let error =
        |code: &str| json!({"error": {"code": code, "message": format!("about {KEY}\n\u{1b}[2J")}});
    for (model, answer, kind, calls, advice) in [
        (
            "openai/m",
            response(401, AT_ONCE, error("invalid_api_key")),
            ErrorKind::Auth,
            1,
            "OPENAI_API_KEY",
        ),
        (
            "openai/m",
            response(429, AT_ONCE, error("insufficient_quota")),
            ErrorKind::Quota,
            1,
            "add credit",
        ),
        ("deepseek/m", response(402, AT_ONCE, error("")), ErrorKind::Quota, 1, "add credit"),
        (
            "bailian/m",
            response(429, AT_ONCE, error("insufficient_quota")),
            ErrorKind::RateLimit,
            3,
            "lower the concurrency",
        ),
        (
            "openai/m",
            response(429, "retry-after: 3600\r\n", error("")),
            ErrorKind::RateLimit,
            1,
            "wait 3600 s",
        ),
        ("anthropic/m", response(529, AT_ONCE, error("")), ErrorKind::Server, 3, "try again"),
        (
            "gemini/m",
            response(400, "", json!({"error": {"details": [{"reason": "API_KEY_INVALID"}]}})),
            ErrorKind::Auth,
            1,
            "GEMINI_API_KEY",
        ),
        (
            "llamacpp/m",
            response(400, "", text("corpus/wire/error_context_exceeded.json")),
            ErrorKind::Request,
            1,
            "shorten the source",
        ),
        (
            "ollama/m",
            response(404, "", "404 page not found"),
            ErrorKind::Request,
            1,
            "the model's name",
        ),
        (
            "openai/m",
            response(307, "location: /elsewhere\r\n", ""),
            ErrorKind::Request,
            1,
            "redirects are not followed",
        ),
        ("openai/m", response(200, "", "<html>"), ErrorKind::Protocol, 1, "base URL"),
        ("openai/m", response(200, "", "{}"), ErrorKind::Protocol, 1, "base URL"),
    ] {
        let server = Server::new([answer.clone()]);
        let client = client(model, &server);
        let failure = ask(&client).unwrap_err();
        assert_eq!(
            (failure.kind(), Error::of(&failure).unwrap().kind(), server.received().len()),
            (FailureKind::Transport, kind, calls),
            "{answer}"
        );
        let shown = format!("{failure} {failure:?} {client:?}");
        assert!(
            shown.contains(advice) && !shown.contains(KEY) && !shown.contains(['\n', '\u{1b}']),
            "{shown}"
        );
    }
}

#[test]
fn retries_have_a_budget_apart_from_corrections() {
    let busy = || response(503, AT_ONCE, "");
    let server = Server::new([busy(), busy(), chat("{}"), busy(), busy(), chat(ANA)]);
    assert_eq!(ask(&client("openai/m", &server)).unwrap().attempts().len(), 2);
}

#[test]
fn a_silent_or_broken_server_is_told_apart() {
    let silent = Server::answering(|_, _| {
        std::thread::sleep(Duration::from_secs(20));
        chat(ANA)
    });
    for (server, timeout, kind) in [
        (silent, 50, ErrorKind::Timeout),
        (Server::new([String::new()]), 20_000, ErrorKind::Connection),
    ] {
        let failure =
            ask(&client("openai/m", &server).timeout(Duration::from_millis(timeout)).retries(0))
                .unwrap_err();
        assert_eq!(Error::of(&failure).unwrap().kind(), kind, "{failure}");
    }
}

#[test]
fn a_wrong_setup_sends_nothing() {
    let server = Server::new([chat(ANA)]);
    let map = block_on(
        client("openai/m", &server).extract(&Extractor::<BTreeMap<String, u8>>::default(), "a"),
    )
    .unwrap_err();
    for (failure, words) in [
        (map, "no maps"),
        (ask(&client("anthropic/m", &server).mode(Mode::Json)).unwrap_err(), "no JSON mode"),
        (ask(&client("openai/m", &server).api_key("a\nb")).unwrap_err(), "copy it again"),
    ] {
        assert!(
            failure.kind() == FailureKind::Setup && failure.to_string().contains(words),
            "{failure}"
        );
    }
    assert!(server.received().is_empty());
    assert!(Client::new("gpt-6").unwrap_err().to_string().contains("provider/model"));
}
