//! What the client tells `tracing`.

use std::fmt::Debug;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use contract_client::{Client, Prices, block_on};
use contract_core::{Extractor, Guard, Value, json};
use contract_examples::contracts::Person;
use tracing::field::{Field, Visit};
use tracing::{Event, Id, Subscriber, span};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

use super::{ANA, KEY, ask, ask_streamed, client};
use crate::providers::server::{Server, chat, error, frames, response, stall};

struct Fields(Value);

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        let text = format!("{value:?}");
        self.0[field.name()] = serde_json::from_str(&text).unwrap_or(Value::String(text));
    }
}

/// Every event and closed span, at every level and from every crate.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<Value>>>);

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Log {
    fn on_new_span(&self, attributes: &span::Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let span = context.span(id).unwrap();
        let mut fields = Fields(json!({"parent": span.parent().map(|parent| parent.name())}));
        attributes.record(&mut fields);
        span.extensions_mut().insert(fields);
    }

    fn on_record(&self, id: &Id, values: &span::Record<'_>, context: Context<'_, S>) {
        values.record(context.span(id).unwrap().extensions_mut().get_mut::<Fields>().unwrap());
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        let fields = context.span(&id).unwrap().extensions_mut().remove::<Fields>().unwrap();
        self.0.lock().unwrap().push(fields.0);
    }

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut fields = Fields(json!({}));
        event.record(&mut fields);
        self.0.lock().unwrap().push(fields.0);
    }
}

fn logged<T>(run: impl FnOnce() -> T) -> Vec<Value> {
    // With only one subscriber, a call site that another test reaches first is switched off for all.
    let _second = tracing::Dispatch::new(tracing_subscriber::registry());
    let log = Log::default();
    tracing::subscriber::with_default(tracing_subscriber::registry().with(log.clone()), run);
    log.0.lock().unwrap().clone()
}

fn call(log: &[Value]) -> &Value {
    log.iter().find(|fields| fields["otel.kind"] == "client").unwrap()
}

#[test]
fn a_call_has_the_attributes_of_the_conventions_and_no_content() {
    let body = json!({
        "id": "chatcmpl-1", "model": "gpt-5.4-2026",
        "choices": [{"message": {"content": ANA}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 9, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 4}},
    });
    let server = Server::new([response(200, "", body)]);
    let client = client("azure/gpt-5.4", &server).prices(Prices::per_million(1e6, 1e6));
    let expected = json!({
        "parent": "extraction",
        "otel.name": "chat gpt-5.4",
        "otel.kind": "client",
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "azure.ai.openai",
        "gen_ai.request.model": "gpt-5.4",
        "gen_ai.request.max_tokens": 4096,
        "gen_ai.request.temperature": 0.0,
        "gen_ai.output.type": "json",
        "gen_ai.response.id": "chatcmpl-1",
        "gen_ai.response.model": "gpt-5.4-2026",
        "gen_ai.response.finish_reasons": "[\"stop\"]",
        "gen_ai.usage.input_tokens": 9,
        "gen_ai.usage.output_tokens": 5,
        "gen_ai.usage.cache_read.input_tokens": 4,
        "server.address": "127.0.0.1",
        "server.port": server.url.rsplit(':').next().unwrap().parse::<u16>().unwrap(),
    });
    for log in [
        logged(|| ask(&client)),
        logged(|| Extractor::<Person>::default().extract(&client, "Ana is 30.")),
    ] {
        assert_eq!(call(&log), &expected);
        let attempt = log.iter().find(|fields| fields["message"] == "attempt").unwrap();
        let members = ["input_tokens", "output_tokens", "cached_tokens", "cost", "model"];
        assert_eq!(
            json!(members.map(|name| &attempt[name])),
            json!([9, 5, 4, 14.0, "azure/gpt-5.4"])
        );
        assert!(!json!(log).to_string().contains("Ana"));
    }
}

#[test]
fn content_is_there_on_request_and_never_for_a_sensitive_contract() {
    let client = client("openai/m", &Server::new([chat(ANA)])).capture_content();
    let log = logged(|| ask(&client));
    let member =
        |name: &str| serde_json::from_str::<Value>(call(&log)[name].as_str().unwrap()).unwrap();
    assert_eq!(
        member("gen_ai.output.messages"),
        json!([{"role": "assistant", "parts": [{"type": "text", "content": ANA}], "finish_reason": "stop"}])
    );
    assert!(
        member("gen_ai.input.messages")[0]["parts"][0]["content"]
            .as_str()
            .unwrap()
            .contains("Ana is 30.")
    );
    assert_eq!(member("gen_ai.system_instructions")[0]["type"], "text");

    let secret = Extractor::new(Guard::<Person>::new().sensitive("/name"));
    assert!(!json!(logged(|| secret.extract(&client, "Ana is 30."))).to_string().contains("Ana"));
}

#[test]
fn a_failed_call_logs_its_kind_and_nothing_that_the_server_said() {
    let words = json!({"message": format!("{KEY} sent Ana is 30.")});
    for answer in [error(500, words.clone()), frames(&[json!({"error": words})])] {
        let server = Server::new([answer]);
        let client: Client =
            client("openai/m", &server).base_url(format!("{}?sig=s3cret", server.url));
        let log = logged(|| ask_streamed(&client.retries(1)));
        assert_eq!(
            [&call(&log)["error.type"], &call(&log)["otel.status_code"]],
            ["server", "ERROR"]
        );
        let all = json!(log).to_string();
        assert!([KEY, "Ana", "s3cret"].iter().all(|secret| !all.contains(secret)), "{all}");
    }
}

#[test]
fn a_span_adds_up_its_tries_and_shows_a_call_that_was_dropped() {
    let broken = chat(ANA).replace("\"stop\"", "\"abort\"").replace("Ana", "An");
    let retried = client("vllm/m", &Server::new([broken, chat(ANA)]));
    assert_eq!(call(&logged(|| ask(&retried)))["gen_ai.usage.input_tokens"], 18);

    let silent = client("vllm/m", &Server::writing(|_, _, connection| stall(connection)));
    let extractor = Extractor::<Person>::default();
    let dropped = async {
        tokio::time::timeout(Duration::from_millis(50), silent.extract(&extractor, "Ana")).await
    };
    assert_eq!(call(&logged(|| block_on(dropped)))["error.type"], "stopped");
}
