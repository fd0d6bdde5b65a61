//! Each provider's request, and how its response is read.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use contract_client::{Client, Error, ErrorKind, Mode};
use contract_core::{
    Accepted, Contract, Dialect, Extractor, Failure, FailureKind, Finish, PreviewKind, Usage,
    Value, json,
};
use contract_examples::contracts::{Person, Ticket};

use super::{ANA, KEY, ask, client};
use crate::providers::server::{Received, Server, chat, events, frames, response};
use crate::support::text;

fn anthropic(reason: &str) -> String {
    let content = json!([{
        "type": "thinking",
        "thinking": "{\"name\": \"Bo\", \"age\": 1}",
        "signature": "s",
    }, {"type": "text", "text": ANA}]);
    response(
        200,
        "",
        json!({
            "type": "message",
            "content": content,
            "stop_reason": reason,
            "usage": {"input_tokens": 1, "cache_read_input_tokens": 8, "output_tokens": 5},
        }),
    )
}

fn gemini(reason: &str) -> Value {
    let parts = json!([{"text": "{\"name\": \"Bo\", \"age\": 1}", "thought": true}, {"text": ANA}]);
    json!({
        "candidates": [{"content": {"parts": parts}, "finishReason": reason}],
        "usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount": 3, "thoughtsTokenCount": 2},
    })
}

fn sent(model: &str, mode: Option<Mode>) -> Received {
    let server = Server::new([match model.split('/').next() {
        Some("anthropic") => anthropic("end_turn"),
        Some("gemini") => response(200, "", gemini("STOP")),
        _ => chat(ANA),
    }]);
    let person = ask(&mode.into_iter().fold(client(model, &server), Client::mode)).unwrap();
    assert_eq!(
        (person.name.as_str(), person.usage(), person.attempts()[0].finish()),
        ("Ana", Usage::new(9, 5), Finish::Stop),
        "{model}"
    );
    server.received().remove(0)
}

#[test]
fn each_chat_provider_gets_the_request_that_it_documents() {
    let schema = |dialect: Dialect| {
        dialect.response_format(&Person::shape()).unwrap()["response_format"].clone()
    };
    let (object, v1) = (json!({"type": "json_object"}), "/v1/chat/completions");
    for (model, path, members) in [
        (
            "openai/gpt-6-luna",
            v1,
            json!({"max_completion_tokens": 4096, "response_format": schema(Dialect::OpenAi)}),
        ),
        (
            "openai/gpt-5.4-mini",
            v1,
            json!({
                "max_completion_tokens": 4096,
                "temperature": 0.0,
                "response_format": schema(Dialect::OpenAi),
            }),
        ),
        (
            "bailian/qwen-max",
            "/compatible-mode/v1/chat/completions",
            json!({"enable_thinking": false, "temperature": 0.0, "response_format": object}),
        ),
        (
            "deepseek/deepseek-chat",
            "/chat/completions",
            json!({
                "max_tokens": 4096,
                "thinking": {"type": "disabled"},
                "temperature": 0.0,
                "response_format": object,
            }),
        ),
        ("compatible/openai/gpt-5.5", v1, json!({"max_completion_tokens": 4096})),
        (
            "bailian/glm-5.3",
            "/compatible-mode/v1/chat/completions",
            json!({"temperature": 0.0, "response_format": object}),
        ),
        (
            "vllm/Qwen/Qwen3-8B",
            v1,
            json!({"max_tokens": 4096, "temperature": 0.0, "logprobs": true, "response_format": schema(Dialect::Vllm)}),
        ),
        ("compatible/any", v1, json!({"max_tokens": 4096, "temperature": 0.0})),
    ] {
        let mut request = sent(model, None);
        assert_eq!(
            (request.path.as_str(), &request.headers["authorization"]),
            (path, &format!("Bearer {KEY}"))
        );
        assert_eq!(request.body["model"], model.split_once('/').unwrap().1);
        assert!(
            request.body["messages"][0]["role"] == "system"
                && request.body["messages"][0]["content"].as_str().unwrap().contains("JSON")
        );
        request
            .body
            .as_object_mut()
            .unwrap()
            .retain(|name, _| !matches!(name.as_str(), "model" | "messages" | "stream"));
        assert_eq!(request.body, members, "{model}");
    }
}

#[test]
fn anthropic_and_gemini_get_the_requests_that_they_document() {
    let Received { path, headers, body } = sent("anthropic/claude-sonnet-5-5", None);
    assert_eq!(
        (path.as_str(), headers["x-api-key"].as_str(), headers["anthropic-version"].as_str()),
        ("/v1/messages", KEY, "2026-10-21")
    );
    assert_eq!(
        body["output_config"]["format"]["schema"],
        Dialect::Anthropic.schema(&Person::shape()).unwrap()
    );
    assert_eq!(
        json!([
            body["model"],
            body["max_tokens"],
            body["temperature"],
            body["messages"][0]["role"],
            body["system"][0]["type"]
        ]),
        json!(["claude-sonnet-5-5", 4096, null, "user", "text"])
    );

    let Received { path, headers, body } = sent("gemini/gemini-3.1-pro", None);
    assert_eq!(
        (path.as_str(), headers["x-goog-api-key"].as_str()),
        ("/v1beta/models/gemini-3.1-pro:generateContent", KEY)
    );
    assert_eq!(
        body["generationConfig"],
        json!({
            "maxOutputTokens": 4096,
            "responseMimeType": "application/json",
            "responseJsonSchema": Dialect::Gemini.schema(&Person::shape()).unwrap(),
        })
    );
    assert!(
        body["systemInstruction"]["parts"][0]["text"].is_string()
            && body["contents"][0]["role"] == "user"
    );
}

#[test]
fn each_mode_asks_in_its_own_way() {
    let format = |mode| sent("openai/m", Some(mode)).body["response_format"]["type"].clone();
    assert_eq!(
        json!([Mode::Schema, Mode::Json, Mode::Prompt].map(format)),
        json!(["json_schema", "json_object", null])
    );
}

#[test]
fn finish_reasons_refusals_and_empty_content_are_mapped_exactly() {
    let choice = |message: Value, reason: &str| {
        response(200, "", json!({"choices": [{"message": message, "finish_reason": reason}]}))
    };
    let recorded = |name: &str| response(200, "", text(&format!("corpus/wire/{name}.json")));
    for (model, answer, kind) in [
        (
            "openai/m",
            choice(json!({"content": null, "refusal": "No."}), "stop"),
            FailureKind::Refused,
        ),
        ("openai/m", choice(json!({"content": ANA}), "content_filter"), FailureKind::Refused),
        ("openai/m", choice(json!({"content": null}), "length"), FailureKind::OutputLimit),
        ("openai/m", choice(json!({"content": " "}), "stop"), FailureKind::Repeated),
        ("llamacpp/m", recorded("chat_finish_length"), FailureKind::OutputLimit),
        (
            "deepseek/m",
            choice(json!({"content": ANA}), "insufficient_system_resource"),
            FailureKind::Transport,
        ),
        (
            "bailian/m",
            response(400, "", json!({"error": {"code": "data_inspection_failed"}})),
            FailureKind::Refused,
        ),
        ("anthropic/m", anthropic("refusal"), FailureKind::Refused),
        ("anthropic/m", anthropic("schema_enforcement_failed"), FailureKind::Transport),
        ("anthropic/m", recorded("anthropic_messages_max_tokens"), FailureKind::OutputLimit),
        ("gemini/m", response(200, "", gemini("SAFETY")), FailureKind::Refused),
        (
            "gemini/m",
            response(200, "", json!({"promptFeedback": {"blockReason": "OTHER"}})),
            FailureKind::Refused,
        ),
        (
            "gemini/m",
            response(200, "", json!({"candidates": [{"finishReason": "MAX_TOKENS"}]})),
            FailureKind::OutputLimit,
        ),
    ] {
        let failure = ask(&client(model, &Server::new([answer.clone()])).retries(0)).unwrap_err();
        assert_eq!(failure.kind(), kind, "{answer}: {failure}");
    }
}

#[tokio::test]
async fn a_batch_is_bounded_and_in_order_and_one_failure_loses_nothing() {
    let (running, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let seen = most.clone();
    let server = Server::answering(move |_, request| {
        seen.fetch_max(running.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        let age = request.body["messages"][1]["content"].as_str().unwrap().matches('#').count();
        std::thread::sleep(Duration::from_millis(if age == 0 { 60 } else { 5 }));
        running.fetch_sub(1, Ordering::SeqCst);
        if age == 3 {
            response(400, "", "{}")
        } else {
            chat(&json!({"name": "Ana", "age": age}).to_string())
        }
    });
    let client = client("openai/m", &server).concurrency(2);
    let outcomes = tokio::spawn(async move {
        client.extract_all(&Extractor::<Person>::default(), (0..6).map(|age| "#".repeat(age))).await
    })
    .await
    .unwrap();
    assert_eq!(
        json!(
            outcomes
                .iter()
                .map(|outcome| outcome.as_ref().ok().map(|person| person.age))
                .collect::<Vec<_>>()
        ),
        json!([0, 1, 2, null, 4, 5])
    );
    assert!(most.load(Ordering::SeqCst) <= 2);
}

async fn streamed<T: Contract + Send + Sync>(
    model: &str,
    answer: String,
    flow: ControlFlow<()>,
) -> (Vec<String>, Result<Accepted<T>, Failure>) {
    let client = client(model, &Server::new([answer])).retries(0);
    let task = tokio::spawn(async move {
        let mut fields = Vec::new();
        let outcome = client
            .stream(&Extractor::default().corrections(0), "Ana is 30.", |_, preview| {
                fields.extend(
                    (preview.kind() == PreviewKind::Field).then(|| preview.path().to_string()),
                );
                flow
            })
            .await;
        (fields, outcome)
    });
    task.await.unwrap()
}

#[tokio::test]
async fn each_providers_stream_gives_previews_and_the_verdict() {
    let go_on = ControlFlow::Continue(());
    let delta = |text: &str| {
        json!({
            "type": "content_block_delta",
            "index": 0,
            "delta": {"type": "text_delta", "text": text},
        })
    };
    let anthropic = frames(&[
        json!({"type": "message_start", "message": {"usage": {"input_tokens": 9}}}),
        json!({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}),
        delta(&ANA[..12]),
        delta(&ANA[12..]),
        json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 5}}),
        json!({"type": "message_stop"}),
    ]);
    for (model, answer) in [("anthropic/m", anthropic), ("gemini/m", frames(&[gemini("STOP")]))] {
        let (fields, outcome) = streamed::<Person>(model, answer, go_on).await;
        assert_eq!(
            (fields.join(" "), outcome.unwrap().usage()),
            ("/name /age".to_owned(), Usage::new(9, 5)),
            "{model}"
        );
    }
    let (fields, outcome) =
        streamed::<Ticket>("llamacpp/m", events(&text("corpus/wire/chat_stream.sse")), go_on).await;
    let attempts = outcome
        .map_or_else(|failure| failure.attempts().to_vec(), |ticket| ticket.attempts().to_vec());
    assert!(
        fields.contains(&"/due_date".to_owned())
            && attempts[0].finish() == Finish::Stop
            && attempts[0].usage().output_tokens() > 0
    );
}

#[tokio::test]
async fn a_stream_that_breaks_off_or_is_stopped_gives_no_value() {
    let whole = json!({"choices": [{"delta": {"content": ANA}}]});
    for (answer, flow, kind) in [
        (frames(std::slice::from_ref(&whole)), ControlFlow::Continue(()), ErrorKind::Connection),
        (
            frames(&[whole.clone(), json!({"error": {"message": "overloaded"}})]),
            ControlFlow::Continue(()),
            ErrorKind::Server,
        ),
        (response(401, "", "{}"), ControlFlow::Continue(()), ErrorKind::Auth),
        (frames(&[whole]), ControlFlow::Break(()), ErrorKind::Stopped),
    ] {
        let failure = streamed::<Person>("openai/m", answer, flow).await.1.unwrap_err();
        assert_eq!(Error::of(&failure).unwrap().kind(), kind, "{failure}");
    }
}
