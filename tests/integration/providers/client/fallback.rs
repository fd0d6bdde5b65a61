//! Several models behind one client, and the client as a `Model`.

use contract_client::{Client, ErrorKind, Mode, Prices};
use contract_core::testing::ScriptedModel;
use contract_core::{Attempt, Extractor, FailureKind, IntoResponse, Model, Usage, json};

use super::{ANA, ask, ask_streamed, client, kind_of};
use crate::providers::server::{Server, chat, error};

fn pair(first: &Server, second: &Server) -> Client {
    client("openai/first", first).fallback(client("vllm/second", second).api_key("another-key"))
}

#[test]
fn the_next_model_answers_after_an_outage_with_its_own_key() {
    for (answer, calls) in [
        (error(503, json!({})), 3),
        (error(429, json!({"code": "insufficient_quota"})), 1),
        (error(400, json!({"code": "context_length_exceeded"})), 1),
    ] {
        let (first, second) = (Server::new([answer]), Server::new([chat(ANA)]));
        assert_eq!(ask(&pair(&first, &second)).unwrap().answered_by(), Some("vllm/second"));
        assert_eq!(first.received().len(), calls);
        assert_eq!(second.received()[0].headers["authorization"], "Bearer another-key");
        let (shown, outcome) = ask_streamed(&pair(&first, &second));
        assert_eq!((shown.as_str(), outcome.unwrap().answered_by()), ("Ana", Some("vllm/second")));
    }
}

#[test]
fn after_the_corrections_the_next_model_starts_afresh_and_every_attempt_is_kept() {
    let (first, second) =
        (Server::new(["a", "b", "c"].map(chat)), Server::new(["a", ANA].map(chat)));
    let client = client("openai/first", &first)
        .prices(Prices::per_million(1e6, 0.0))
        .fallback(client("vllm/second", &second).prices(Prices::per_million(0.0, 1e6)));
    let person = ask(&client).unwrap();
    let models: Vec<_> = person.attempts().iter().filter_map(Attempt::model).collect();
    assert_eq!(models, [&["openai/first"; 3][..], &["vllm/second"; 2]].concat());
    assert_eq!(second.received()[0].body["messages"].as_array().unwrap().len(), 2);
    assert_eq!((person.usage(), person.usage().cost()), (Usage::new(45, 25), Some(37.0)));
    assert_eq!(client.spent().cost(), Some(37.0));
}

#[test]
fn a_fallback_hides_no_bad_key_and_overrules_no_refusal_or_honest_null() {
    for (answer, kind) in [
        (error(401, json!({})), FailureKind::Transport),
        (error(400, json!({"code": "invalid_prompt"})), FailureKind::Refused),
        (chat(r#"{"name": "Ana", "age": null}"#), FailureKind::Missing),
    ] {
        let second = Server::new([chat(ANA)]);
        assert_eq!(ask(&pair(&Server::new([answer]), &second)).unwrap_err().kind(), kind);
        assert!(second.received().is_empty());
    }
}

#[test]
fn models_are_tried_in_order_and_the_last_failure_is_told() {
    let down = || Server::new([error(503, json!({}))]);
    let (last, unused) = (Server::new([error(429, json!({}))]), Server::new([chat(ANA)]));
    let chain = client("openai/a", &down()).fallback(pair(&down(), &last));
    assert_eq!(kind_of(&ask(&chain).unwrap_err()), ErrorKind::RateLimit);
    let chain = chain
        .fallback(client("vllm/d", &Server::new([chat(ANA)])))
        .fallback(client("vllm/e", &unused));
    assert_eq!((ask(&chain).unwrap().answered_by(), unused.received().len()), (Some("vllm/d"), 0));
}

#[tokio::test]
async fn the_same_code_takes_a_script_or_a_client_and_each_model_gets_its_own_dialect() {
    fn seats(model: impl Model<Output: IntoResponse>) -> Vec<u8> {
        Extractor::<Vec<u8>>::default().extract(model, "Seat 4").unwrap().into_inner()
    }
    async fn seats_later(model: impl Model<Output: IntoFuture<Output: IntoResponse>>) -> Vec<u8> {
        let extractor = Extractor::<Vec<u8>>::default();
        extractor.extract_async(model, "Seat 4").await.unwrap().into_inner()
    }
    let (first, second) = (Server::new([chat("No.")]), Server::new([chat(r#"{"items": [4]}"#)]));
    let client =
        client("compatible/a", &first).fallback(client("openai/b", &second).mode(Mode::Schema));
    let script = ScriptedModel::new(["[4]"; 2]);
    assert_eq!([seats(&script), seats_later(&script).await, seats(&client)], [[4]; 3]);
    assert_eq!(tokio::spawn(seats_later(client)).await.unwrap(), [4]);
    let wraps =
        |server: &Server| server.received()[0].body["messages"][0].to_string().contains("items");
    assert_eq!((wraps(&first), wraps(&second)), (false, true));
}
