//! Calls that give no reply.

use std::collections::BTreeMap;
use std::time::Duration;

use contract_client::{Client, Error, ErrorKind, Mode, block_on};
use contract_core::{Extractor, FailureKind, Value, json};
use contract_examples::contracts::Person;

use super::{ANA, KEY, ask, ask_streamed, client, kind_of};
use crate::providers::server::{Server, chat, error, response};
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
            ErrorKind::ContextOverflow,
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

#[test]
fn each_providers_way_to_say_it_gets_the_same_kind() {
    use ErrorKind::{Auth, ContextOverflow, Quota, RateLimit, Request};
    let invalid = |message: &str| json!({"type": "invalid_request_error", "message": message});
    for (model, status, body, kind) in [
        ("anthropic/m", 400, invalid("You have reached your specified API usage limits."), Quota),
        ("anthropic/m", 400, invalid("Your credit balance is too low to access the API."), Quota),
        ("anthropic/m", 400, invalid("Bad text: Your credit balance is too low"), Request),
        ("bailian/m", 403, json!({"code": "AllocationQuota.FreeTierOnly"}), Quota),
        ("bailian/m", 403, json!({"code": "access_denied"}), Auth),
        ("azure/m", 403, json!({"message": "Your resource is blocked: content policy"}), Auth),
        ("gemini/m", 403, json!({"message": "Your API key was flagged as leaked."}), Auth),
        ("anthropic/m", 400, invalid("This organization has been disabled."), Auth),
        (
            "llamacpp/m",
            500,
            json!({"message": "Context size has been exceeded."}),
            ErrorKind::Server,
        ),
        ("bailian/m", 400, invalid("Range of max_tokens should be [1, 8192]"), ContextOverflow),
        (
            "compatible/m",
            403,
            json!({"code": 403, "metadata": {"limit_source": "openrouter_key_limit"}}),
            Quota,
        ),
        ("compatible/m", 402, json!({"code": 402, "message": "In flight"}), RateLimit),
        ("openai/m", 400, json!({"code": "context_length_exceeded"}), ContextOverflow),
        ("anthropic/m", 400, invalid("prompt is too long: 9 tokens > 8 maximum"), ContextOverflow),
        (
            "gemini/m",
            400,
            invalid("The input token count (9) exceeds the maximum number of tokens allowed (8)."),
            ContextOverflow,
        ),
        ("bailian/m", 400, invalid("Range of input length should be [1, 30720]"), ContextOverflow),
        (
            "vllm/m",
            400,
            invalid("This model's maximum context length is 4096 tokens."),
            ContextOverflow,
        ),
        ("ollama/m", 400, json!("the input length exceeds the context length"), ContextOverflow),
        (
            "compatible/m",
            400,
            json!({"message": "Provider returned error", "metadata": {"raw": "prompt is too long"}}),
            ContextOverflow,
        ),
    ] {
        let client = client(model, &Server::new([error(status, body.clone())])).retries(0);
        for failure in [ask(&client).unwrap_err(), ask_streamed(&client).1.unwrap_err()] {
            assert_eq!(kind_of(&failure), kind, "{body}");
        }
    }
    let unpaid = Server::new([response(402, "", json!({"error": {"code": 402}}))]);
    assert_eq!(kind_of(&ask(&client("compatible/m", &unpaid)).unwrap_err()), Quota);
}

#[test]
fn a_filters_error_is_a_refusal_that_gives_its_cause() {
    let flagged = json!({"reasons": ["harassment"], "flagged_input": "Ana is 30."});
    for (status, body, cause) in [
        (403, json!({"code": 403, "message": "No", "metadata": flagged}), "harassment"),
        (400, json!({"code": "invalid_prompt", "message": "Flagged"}), "Flagged"),
        (400, json!({"message": "Content Exists Risk"}), "Risk"),
        (400, json!({"code": "cyber_policy", "message": "Risky"}), "Risky"),
        (403, json!({"code": "bio_policy", "message": "Risky"}), "Risky"),
        (400, json!({"code": "content_filter", "message": "Filtered"}), "Filtered"),
    ] {
        let server = Server::new([error(status, body)]);
        let failure = ask(&client("compatible/m", &server)).unwrap_err();
        let message = failure.to_string();
        assert_eq!((failure.kind(), server.received().len()), (FailureKind::Refused, 1));
        assert!(message.contains(cause) && !message.contains("Ana"), "{message}");
    }
}

#[test]
fn a_denial_shows_the_servers_words_and_no_piece_of_a_secret() {
    let words = "Missing x-team. Got sk-proj-Ab******wxyz, 密钥wxyz and Bearer gate-9f8e7d6c5b4a.";
    for status in [401, 403] {
        let client = client("openai/m", &Server::new([error(status, json!({"message": words}))]))
            .api_key("sk-proj-AbCdEfGhIjKlwxyz")
            .header("x-gateway-auth", "Bearer gate-9f8e7d6c5b4a");
        let message = ask(&client).unwrap_err().to_string();
        assert!(message.contains("Missing x-team"), "{message}");
        assert!(
            ["proj-Ab", "wxyz", "9f8e"].iter().all(|piece| !message.contains(piece)),
            "{message}"
        );
    }
}

#[test]
fn a_setting_of_ours_that_a_server_refuses_is_left_out_from_then_on() {
    let picky = |member: &'static str, status, words: &'static str| {
        Server::answering(move |_, request| match request.body.get(member) {
            Some(_) => error(status, json!({"message": words})),
            None => chat(ANA),
        })
    };
    for (model, member, status, words) in [
        (
            "bailian/new",
            "enable_thinking",
            400,
            "The enable_thinking parameter is restricted to True.",
        ),
        (
            "compatible/new",
            "temperature",
            400,
            "Unsupported value: 'temperature' does not support 0.",
        ),
        ("compatible/new", "max_tokens", 400, "Unsupported parameter: 'max_tokens'."),
        (
            "azure/old",
            "max_completion_tokens",
            400,
            "Unrecognized request argument: max_completion_tokens",
        ),
        ("openai/new", "logprobs", 403, "You are not allowed to request logprobs from this model"),
    ] {
        let server = picky(member, status, words);
        let client = client(model, &server).log_probabilities(true).retries(0);
        assert!(ask(&client).is_ok() && ask(&client.clone()).is_ok(), "{member}");
        let bodies: Vec<Value> = server.received().into_iter().map(|it| it.body).collect();
        assert_eq!((bodies.len(), &bodies[1]), (3, &bodies[2]), "{member}");
        assert!(!member.starts_with("max") || bodies[1].to_string().contains("tokens\":4096"));
    }
    let server = picky("temperature", 400, "Unsupported value: 'temperature'");
    let own = client("compatible/m", &server).extra_body(json!({"temperature": 0.5}));
    assert_eq!(kind_of(&ask(&own).unwrap_err()), ErrorKind::Request);
    assert!(server.received().iter().all(|request| request.body["temperature"] == 0.5));
}

#[test]
fn bailian_gets_a_limit_on_its_output_only_if_one_was_chosen() {
    let server = Server::new([chat(ANA)]);
    let extractor = Extractor::<Person>::default().output_tokens(300, 300);
    extractor.extract(client("bailian/qwen-max", &server), "Ana is 30.").unwrap();
    assert_eq!(server.received()[0].body["max_tokens"], 300);

    let cut = json!({"choices": [{"message": {"content": ""}, "finish_reason": "length"}]});
    let server = Server::new([response(200, "", cut), chat(ANA)]);
    ask(&client("bailian/glm-5.3", &server)).unwrap();
    let limits = server.received().into_iter().map(|request| request.body["max_tokens"].clone());
    assert_eq!(limits.collect::<Value>(), json!([null, 8192]));
}

#[test]
fn each_wrong_setting_is_named_before_anything_is_sent() {
    use contract_client::{Budget, Prices};
    let server = Server::new([chat(ANA)]);
    let plain = || client("openai/m", &server);
    let ollama = client("ollama/m", &server).base_url(format!("{}/v1", server.url));
    for (client, words) in [
        (plain().header("x-key", "s3cret\r\nx: y"), "line break"),
        (plain().header("x-key: s3cret", ""), "header's name"),
        (plain().region("cn-beijing"), "only for bailian"),
        (plain().proxy("ftp://u:s3cret@127.0.0.1:1"), "socks5://"),
        (plain().root_certificates("none"), "PEM"),
        (plain().requests_per_minute(0), "at least 1"),
        (plain().prices(Prices::per_million(f64::NAN, 1.0)), "each price"),
        (plain().budget(Budget::cost(1.0)), "needs the prices"),
        (ollama.context_tokens(4096), "no /v1"),
        (plain().fallback(plain().mode(Mode::Json).api_key("a b")), "the fallback openai/m"),
    ] {
        let failure = ask(&client).unwrap_err();
        let shown = format!("{failure} {failure:?} {client:?}");
        assert_eq!((failure.kind(), kind_of(&failure)), (FailureKind::Setup, ErrorKind::Setup));
        assert!(shown.contains(words) && !shown.contains("s3cret"), "{shown}");
    }
    assert!(server.received().is_empty());
}

#[test]
fn a_refusal_under_status_200_gives_its_reason_unless_that_may_be_sensitive() {
    let declined =
        json!({"choices": [{"message": {"refusal": "Not Ana."}, "finish_reason": "stop"}]});
    let details = json!({"category": "cyber", "explanation": "Not Ana."});
    for (model, body, reason) in [
        ("openai/m", declined, "Not Ana."),
        (
            "anthropic/m",
            json!({"content": [], "stop_reason": "refusal", "stop_details": details}),
            "Not Ana.",
        ),
        ("gemini/m", json!({"promptFeedback": {"blockReason": "BLOCKLIST"}}), "BLOCKLIST"),
        ("gemini/m", json!({"candidates": [{"finishReason": "RECITATION"}]}), "RECITATION"),
    ] {
        let client = client(model, &Server::new([response(200, "", body)]));
        assert_eq!(
            ask(&client).unwrap_err().to_string(),
            format!("the model declined to answer: {reason:?}")
        );
        let secret = Extractor::new(contract_core::Guard::<Person>::new().sensitive("/name"));
        assert!(!secret.extract(&client, "Ana").unwrap_err().to_string().contains("Ana"));
    }
}

#[test]
fn no_part_of_the_address_or_the_headers_that_may_be_a_token_is_repeated() {
    let secrets = ["user-t0ken", "path-t0ken-0123456789abcdef", "gateT0KEN99", "s3cr3t"];
    let server = Server::new([error(404, json!({"message": secrets.join(" ")}))]);
    let url = format!("{}/{}/v1", server.url.replace("//", "//user-t0ken:x@"), secrets[1]);
    let client = client("compatible/m", &server).base_url(url);
    let client = client.header("x-gateway", "Bearer gateT0KEN99").header("x-gw", "s3cr3t");
    let message = ask(&client).unwrap_err().to_string();
    assert!(message.contains("\"*** *** *** ***\""), "{message}");
}
