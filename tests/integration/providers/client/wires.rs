//! Each wire format, whole and streamed, in the shapes that its provider documents.

use std::sync::{Arc, Mutex};

use contract_client::{Client, ErrorKind, Mode};
use contract_core::{Accepted, Contract, Dialect, Extractor, FailureKind, Value, json};
use contract_examples::contracts::Person;

use super::{ANA, KEY, ask, ask_streamed, client, kind_of};
use crate::providers::server::{Received, Server, chat, events, frames, response};
use crate::support::text;

const PIECES: [&str; 3] = [r#"{"name": "A"#, r#"na", "age": "#, "30}"];

fn scored(piece: &str) -> Value {
    json!({"token": piece, "logprob": -0.5, "bytes": piece.as_bytes()})
}

fn lines(lines: &[Value]) -> String {
    let body: Vec<_> = lines.iter().map(Value::to_string).collect();
    response(200, "", body.join("\n")).replace("application/json", "application/x-ndjson")
}

/// One reply that has 100 input and 30 output tokens, in a wire format.
struct Sample {
    model: &'static str,
    whole: Value,
    stream: Vec<Value>,
    /// What takes the place of the stream's end when the provider is overloaded.
    failure: Value,
    /// Read from the cache, written to it, and spent on reasoning.
    details: [u64; 3],
}

impl Sample {
    fn streamed(&self, stream: &[Value]) -> Server {
        Server::new([if self.model == "ollama/m" { lines(stream) } else { frames(stream) }])
    }
}

fn chat_sample() -> Sample {
    let usage = json!({
        "prompt_tokens": 100, "completion_tokens": 30, "total_tokens": 130,
        "prompt_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 10},
        "completion_tokens_details": {"reasoning_tokens": 20},
    });
    let delta = |piece| json!({"choices": [{"delta": {"content": piece}, "logprobs": {"content": [scored(piece)]}}]});
    // Azure opens with a frame that has no choice.
    let mut stream = vec![json!({"choices": [], "prompt_filter_results": []})];
    stream.extend(PIECES.map(delta));
    stream.push(json!({"choices": [{"delta": {}, "finish_reason": "stop"}]}));
    stream.push(json!({"choices": [], "usage": usage}));
    let choice = json!({"message": {"content": ANA}, "logprobs": {"content": PIECES.map(scored)}, "finish_reason": "stop"});
    Sample {
        model: "azure/m",
        whole: json!({"choices": [choice], "usage": usage}),
        stream,
        failure: json!({"error": {"type": "server_error", "message": "Busy"}}),
        details: [60, 10, 20],
    }
}

fn responses_sample() -> Sample {
    let aside = json!({"type": "message", "phase": "commentary", "content": [{"type": "output_text", "text": "{\"name\": \"Bo\"}"}]});
    let part = json!({"type": "output_text", "text": ANA, "logprobs": PIECES.map(scored)});
    let whole = json!({
        "status": "completed", "error": null, "incomplete_details": null,
        "output": [{"type": "reasoning", "summary": []}, aside, {"type": "message", "content": [part]}],
        "usage": {
            "input_tokens": 100, "input_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 10},
            "output_tokens": 30, "output_tokens_details": {"reasoning_tokens": 20},
        },
    });
    let delta = |place, piece| json!({"type": "response.output_text.delta", "output_index": place, "delta": piece, "logprobs": [scored(piece)]});
    let mut stream = vec![
        json!({"type": "response.created", "response": {"status": "in_progress", "output": [], "error": null}}),
        json!({"type": "response.output_item.added", "output_index": 1, "item": aside}),
        delta(1, "{\"name\": \"Bo\"}"),
    ];
    stream.extend(PIECES.map(|piece| delta(2, piece)));
    stream.push(json!({"type": "response.completed", "response": whole}));
    let failed = json!({"status": "failed", "error": {"code": "server_error", "message": "Busy"}});
    let failure = json!({"type": "response.failed", "response": failed});
    Sample { model: "openai-responses/m", whole, stream, failure, details: [60, 10, 20] }
}

fn anthropic_sample() -> Sample {
    let input = json!({"input_tokens": 30, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 10, "output_tokens": 1});
    let mut usage = input.clone();
    (usage["output_tokens"], usage["output_tokens_details"]) =
        (json!(30), json!({"thinking_tokens": 20}));
    let delta = |delta| json!({"type": "content_block_delta", "index": 1, "delta": delta});
    let mut stream = vec![
        json!({"type": "message_start", "message": {"content": [], "usage": input}}),
        json!({"type": "ping"}),
        delta(json!({"type": "thinking_delta", "thinking": "{\"name\": \"Bo\"}"})),
    ];
    stream.extend(PIECES.map(|piece| delta(json!({"type": "text_delta", "text": piece}))));
    stream.push(
        json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage}),
    );
    stream.push(json!({"type": "message_stop"}));
    Sample {
        model: "anthropic/m",
        whole: json!({"content": [{"type": "text", "text": ANA}], "stop_reason": "end_turn", "usage": usage}),
        stream,
        failure: json!({"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}}),
        details: [60, 10, 20],
    }
}

fn gemini_sample() -> Sample {
    let usage = json!({"promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 10, "thoughtsTokenCount": 20});
    let candidate = |pieces: &[&str]| {
        let chosen = pieces.iter().map(|piece| json!({"token": piece, "logProbability": -0.5}));
        json!({"content": {"parts": [{"text": pieces.concat()}]}, "logprobsResult": {"chosenCandidates": chosen.collect::<Value>()}})
    };
    let mut stream = Vec::from(PIECES.map(|piece| json!({"candidates": [candidate(&[piece])]})));
    stream.push(json!({"candidates": [{"finishReason": "STOP"}], "usageMetadata": usage}));
    let mut whole = json!({"candidates": [candidate(&PIECES)], "usageMetadata": usage});
    whole["candidates"][0]["finishReason"] = json!("STOP");
    let failure = json!({"error": {"code": 503, "message": "Busy", "status": "UNAVAILABLE"}});
    Sample { model: "gemini/m", whole, stream, failure, details: [60, 0, 20] }
}

fn ollama_done(content: &str) -> Value {
    json!({"message": {"content": content}, "done": true, "done_reason": "stop", "prompt_eval_count": 100, "eval_count": 30})
}

fn ollama_sample() -> Sample {
    let line =
        |piece| json!({"message": {"content": piece}, "done": false, "logprobs": [scored(piece)]});
    let mut stream = vec![
        json!({"message": {"content": "", "thinking": "Hm."}, "done": false, "logprobs": [scored("Hm.")]}),
    ];
    stream.extend(PIECES.map(line));
    stream.push(ollama_done(""));
    let mut whole = ollama_done(ANA);
    whole["logprobs"] = json!(PIECES.map(scored));
    Sample { model: "ollama/m", whole, stream, failure: json!({"error": "Busy"}), details: [0; 3] }
}

fn samples() -> [Sample; 5] {
    [chat_sample(), responses_sample(), anthropic_sample(), gemini_sample(), ollama_sample()]
}

fn tokens(person: &Accepted<Person>) -> Vec<&str> {
    let attempt = &person.attempts()[0];
    attempt.tokens().iter().map(|token| &attempt.raw()[token.span()]).collect()
}

#[test]
fn each_format_gives_text_usage_and_tokens_whole_and_streamed() {
    for sample in samples() {
        let model = sample.model;
        let server = Server::new([response(200, "", &sample.whole)]);
        let whole = ask(&client(model, &server).log_probabilities(true)).unwrap();
        let (shown, streamed) = ask_streamed(&client(model, &sample.streamed(&sample.stream)));
        assert_eq!(shown, "Ana", "{model}");
        let has_tokens = model != "anthropic/m";
        assert_eq!(
            server.received()[0].body.to_string().contains("ogprobs"),
            has_tokens,
            "{model}"
        );
        for person in [whole, streamed.unwrap()] {
            let usage = person.usage();
            assert_eq!((person.attempts()[0].raw(), person.answered_by()), (ANA, Some(model)));
            assert_eq!((usage.input_tokens(), usage.output_tokens()), (100, 30), "{model}");
            let details =
                [usage.cached_tokens(), usage.cache_write_tokens(), usage.reasoning_tokens()];
            assert_eq!(details, sample.details, "{model}");
            assert_eq!(tokens(&person), if has_tokens { &PIECES[..] } else { &[] }, "{model}");
            assert!(person.attempts()[0].tokens().iter().all(|it| it.log_probability() == -0.5));
        }
    }
}

#[test]
fn a_stream_that_fails_or_ends_early_gives_no_value_in_any_format() {
    for sample in samples() {
        let last_piece =
            sample.stream.iter().position(|frame| frame.to_string().contains("\"30}\""));
        let mut stream = sample.stream[..=last_piece.unwrap()].to_vec();
        let fail = |stream: &[Value]| {
            ask_streamed(&client(sample.model, &sample.streamed(stream)).retries(0)).1.unwrap_err()
        };
        assert_eq!(kind_of(&fail(&stream)), ErrorKind::Connection, "{}", sample.model);
        stream.push(sample.failure.clone());
        let failure = fail(&stream);
        assert!(
            kind_of(&failure) == ErrorKind::Server && failure.to_string().contains("Busy"),
            "{failure}"
        );
    }
}

#[test]
fn a_damaged_frame_is_never_passed_over() {
    let frame = |text: &str| json!({"choices": [{"delta": {"content": text}}]});
    let end = json!({"choices": [{"delta": {"content": "0}"}, "finish_reason": "stop"}]});
    let body = format!(
        "data: {}\n\ndata: {{choices\n\ndata: {end}\n\n",
        frame(r#"{"name": "Ana", "age": 3"#)
    );
    let failure = ask_streamed(&client("openai/m", &Server::new([events(&body)]))).1.unwrap_err();
    assert_eq!(kind_of(&failure), ErrorKind::Protocol);
}

#[test]
fn a_server_may_answer_a_request_for_a_stream_with_the_whole_reply() {
    let (shown, outcome) = ask_streamed(&client("compatible/m", &Server::new([chat(ANA)])));
    assert_eq!((shown.as_str(), outcome.unwrap().age), ("Ana", 30));
}

#[test]
fn tokens_that_split_a_character_cover_it_and_those_of_another_text_are_dropped() {
    let placed = |listed: Vec<Value>| {
        let mut body = ollama_done(r#"{"name":"北京","age":30}"#);
        body["logprobs"] = listed.into();
        let person = ask(&client("ollama/m", &Server::new([response(200, "", body)]))).unwrap();
        tokens(&person).join("|")
    };
    let around = |middle: [Value; 2]| {
        [scored(r#"{"name":""#)]
            .into_iter()
            .chain(middle)
            .chain([scored(r#"","age":30}"#), scored("<|end|>")])
            .collect()
    };
    let bytes = |range: std::ops::Range<usize>| json!({"token": "", "logprob": -1, "bytes": "北京".as_bytes()[range]});
    let right = r#"{"name":"|北|北京|","age":30}"#;
    assert_eq!(placed(around([bytes(0..2), bytes(2..6)])), right);
    assert_eq!(placed(around([scored("\u{fffd}\u{fffd}"), scored("\u{fffd}京")])), right);
    assert_eq!(placed(around([scored("Li"), scored("ma")])), "");
}

fn sent(sample: &Sample, model: &str, change: impl Fn(Client) -> Client) -> Received {
    let server = Server::new([response(200, "", &sample.whole)]);
    ask(&change(client(model, &server))).unwrap();
    server.received().remove(0)
}

#[test]
fn the_responses_api_is_asked_as_it_documents_and_stores_nothing() {
    let Received { path, mut body, .. } =
        sent(&responses_sample(), "openai/gpt-5.3-codex", |it| it);
    let input = body.as_object_mut().unwrap().shift_remove("input").unwrap();
    let schema = Dialect::OpenAi.schema(&Person::shape()).unwrap();
    let format = json!({"type": "json_schema", "name": "Person", "strict": true, "schema": schema});
    assert_eq!(
        (path.as_str(), &input[0]["role"], &input[1]["role"]),
        ("/v1/responses", &json!("system"), &json!("user"))
    );
    assert_eq!(
        body,
        json!({"model": "gpt-5.3-codex", "max_output_tokens": 4096, "stream": false, "store": false, "text": {"format": format}})
    );
    let body = sent(&responses_sample(), "openai-responses/m", |it| it.mode(Mode::Json)).body;
    assert_eq!(body["text"], json!({"format": {"type": "json_object"}}));
}

#[test]
fn each_way_for_a_response_to_end_is_told_apart() {
    let incomplete = |reason| json!({"status": "incomplete", "incomplete_details": {"reason": reason}, "output": []});
    let refusal = json!({"type": "message", "content": [{"type": "refusal", "refusal": "No."}]});
    for (body, kind, calls) in [
        (incomplete("max_output_tokens"), FailureKind::OutputLimit, 3),
        (incomplete("content_filter"), FailureKind::Refused, 1),
        (incomplete("steered"), FailureKind::Transport, 1),
        (json!({"status": "completed", "output": [refusal]}), FailureKind::Refused, 1),
        (json!({"status": "failed", "error": {"code": "bio_policy"}}), FailureKind::Refused, 1),
    ] {
        let server = Server::new([response(200, "", &body)]);
        let failure = ask(&client("openai-responses/m", &server).retries(0)).unwrap_err();
        assert_eq!((failure.kind(), server.received().len()), (kind, calls), "{body}");
    }
    let cut = Server::new([response(
        200,
        "",
        text("corpus/wire/responses_truncated_but_status_completed.json").replace(":14,", ":16,"),
    )]);
    let extractor = Extractor::<Person>::default().output_tokens(16, 16);
    let outcome = extractor.extract(client("compatible-responses/m", &cut), "Ana is 30.");
    assert_eq!(outcome.unwrap_err().kind(), FailureKind::OutputLimit);
}

#[test]
fn a_reply_that_gemini_breaks_off_is_asked_for_again_and_spends_no_correction() {
    let other = json!({"candidates": [{"content": {"parts": [{"text": "{\"na"}]}, "finishReason": "OTHER"}]});
    let server = Server::new([response(200, "", other), response(200, "", gemini_sample().whole)]);
    assert_eq!(ask(&client("gemini/m", &server)).unwrap().attempts().len(), 1);
    assert_eq!(server.received()[0].body, server.received()[1].body);
}

#[test]
fn ollama_is_told_its_context_and_that_nothing_may_be_cut() {
    let Received { path, mut body, .. } = sent(&ollama_sample(), "ollama/qwen3:8b", |it| it);
    body.as_object_mut().unwrap().shift_remove("messages");
    let options = json!({"num_ctx": 8192, "num_predict": 4096, "temperature": 0.0});
    let format = Dialect::Ollama.schema(&Person::shape()).unwrap();
    assert_eq!(path, "/api/chat");
    assert_eq!(
        body,
        json!({"model": "qwen3:8b", "stream": false, "truncate": false, "shift": false, "options": options, "format": format, "logprobs": true})
    );

    let server = Server::new([response(200, "", ollama_done(ANA))]);
    let (client, extractor) = (client("ollama/m", &server), Extractor::<Person>::default());
    extractor.extract(&client, "Ana is 30. 安娜三十岁。".repeat(1000)).unwrap();
    ask(&client).unwrap();
    ask(&client.clone().context_tokens(2000)).unwrap();
    let sizes = server.received().into_iter().map(|it| it.body["options"]["num_ctx"].clone());
    assert_eq!(sizes.collect::<Value>(), json!([32_768, 32_768, 2000]));
}

#[test]
fn a_reply_that_fills_ollamas_context_is_an_overflow() {
    let mut body = ollama_done("{\"na");
    body["done_reason"] = json!("length");
    let client = client("ollama/m", &Server::new([response(200, "", body)])).context_tokens(130);
    assert_eq!(kind_of(&ask(&client).unwrap_err()), ErrorKind::ContextOverflow);
}

#[test]
fn what_was_written_for_ollamas_v1_keeps_its_meaning() {
    let extra = json!({"seed": 7, "temperature": null, "reasoning_effort": "none", "options": {"top_k": 1}});
    let body = sent(&ollama_sample(), "ollama/m", |it| it.extra_body(extra.clone())).body;
    assert_eq!(
        body["options"],
        json!({"num_ctx": 8192, "num_predict": 4096, "seed": 7, "top_k": 1})
    );
    assert_eq!(body["think"], false);

    let server = Server::new([chat(ANA)]);
    ask(&client("ollama/m", &server).base_url(format!("{}/v1/", server.url))).unwrap();
    let Received { path, body, .. } = server.received().remove(0);
    assert_eq!((path.as_str(), &body["max_tokens"]), ("/v1/chat/completions", &json!(4096)));
    assert_eq!(body["response_format"]["type"], "json_schema");
}

#[test]
fn azure_takes_each_form_of_its_address_and_the_key_in_its_own_header() {
    let dated = "/openai/deployments/shop/chat/completions?api-version=2024-10-21";
    for (model, base, path) in [
        ("azure/shop", "", "/openai/v1/chat/completions"),
        ("azure/shop", "/openai/v1/", "/openai/v1/chat/completions"),
        ("azure/shop", "?api-version=2024-10-21", dated),
        ("azure/shop", "/openai/deployments/shop?api-version=2024-10-21", dated),
        ("azure/shop", dated, dated),
        ("azure-responses/shop", "", "/openai/v1/responses"),
        ("azure-responses/shop", dated, "/openai/responses?api-version=2024-10-21"),
        ("azure/shop", "/openai/responses?api-version=1", "/openai/responses?api-version=1"),
    ] {
        let sample = if path.contains("responses") { responses_sample() } else { chat_sample() };
        let server = Server::new([response(200, "", sample.whole)]);
        ask(&client(model, &server).base_url(format!("{}{base}", server.url))).unwrap();
        let request = server.received().remove(0);
        assert_eq!((request.path.as_str(), request.headers["api-key"].as_str()), (path, KEY));
        assert!(!request.headers.contains_key("authorization") && request.body["model"] == "shop");
    }
}

#[test]
fn each_region_of_bailian_has_its_host() {
    // The transport answers by itself, so nothing leaves the process.
    let host = |change: fn(Client) -> Client| {
        let seen = Arc::new(Mutex::new(String::new()));
        let noted = seen.clone();
        let client = Client::new("bailian/m").unwrap().api_key(KEY).transport(move |request| {
            *noted.lock().unwrap() = request.uri().host().unwrap().to_owned();
            std::future::ready(http::Response::builder().body(chat_sample().whole.to_string()))
        });
        ask(&change(client))
            .map_or_else(|failure| failure.to_string(), |_| seen.lock().unwrap().clone())
    };
    assert_eq!(
        host(|it| it.region("eu-central-1").workspace("ws-1")),
        "ws-1.eu-central-1.maas.aliyuncs.com"
    );
    assert_eq!(host(|it| it.region("ap-southeast-1")), "dashscope-intl.aliyuncs.com");
    assert!(host(|it| it.region("singapore")).contains("one of cn-beijing, ap-southeast-1"));
    assert!(host(|it| it.workspace("other.invalid/")).contains("only letters"));
}

#[test]
fn the_system_message_is_marked_for_the_cache_where_that_is_needed_or_asked_for() {
    let marks = |sample: Sample, model, is_long: bool, is_on: Option<bool>| {
        let server = Server::new([response(200, "", sample.whole)]);
        let client = is_on.into_iter().fold(client(model, &server), Client::prompt_caching);
        let reason = "It has no name. ".repeat(if is_long { 400 } else { 1 });
        let extractor = Extractor::<Person>::default().prompt(|it| it.wrong_example("{}", reason));
        extractor.extract(client, "Ana is 30.").unwrap();
        let body = server.received()[0].body.to_string();
        let marks = ["cache_control", "prompt_cache_breakpoint", "prompt_cache_options"];
        marks.into_iter().filter(|mark| body.contains(mark)).collect::<Vec<_>>().join(" ")
    };
    let (ephemeral, explicit) = ("cache_control", "prompt_cache_breakpoint prompt_cache_options");
    assert_eq!(marks(anthropic_sample(), "anthropic/m", false, None), ephemeral);
    assert_eq!(marks(anthropic_sample(), "anthropic/m", true, Some(false)), "");
    assert_eq!(marks(chat_sample(), "openai/gpt-6-luna", true, None), explicit);
    assert_eq!(marks(responses_sample(), "openai-responses/gpt-5.6", true, None), explicit);
    assert_eq!(marks(chat_sample(), "openai/gpt-6-luna", false, None), "");
    assert_eq!(marks(chat_sample(), "openai/gpt-5.4-mini", true, Some(true)), "");
    assert_eq!(
        marks(chat_sample(), "compatible/anthropic/claude-sonnet-5.5", true, None),
        ephemeral
    );
    assert_eq!(marks(chat_sample(), "bailian/m", true, None), "");
    assert_eq!(marks(chat_sample(), "bailian/m", true, Some(true)), ephemeral);
}

#[test]
fn the_last_event_of_a_stream_needs_no_blank_line() {
    for sample in [responses_sample(), gemini_sample()] {
        let server = Server::new([frames(&sample.stream).trim_end().to_owned()]);
        assert_eq!(ask_streamed(&client(sample.model, &server).retries(0)).1.unwrap().age, 30);
    }
}

#[test]
fn a_gateway_with_only_the_chat_api_still_serves_a_codex_model() {
    let server = Server::answering(|_, request| {
        if request.path.ends_with("/responses") { response(404, "", "") } else { chat(ANA) }
    });
    let gateway = client("openai/gpt-5.1-codex", &server);
    assert!(ask(&gateway).is_ok() && ask(&gateway).is_ok());
    assert_eq!(server.received().len(), 3);
    assert!(ask(&client("openai-responses/gpt-5.1-codex", &server)).is_err());
}
