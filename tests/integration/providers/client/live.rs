//! Against real servers on loopback: llama.cpp at `CONTRACT_MODEL_URL`, and Ollama at
//! `CONTRACT_OLLAMA_URL`.

use std::ops::ControlFlow;

use contract_client::{Client, Error, ErrorKind, Mode, Recording};
use contract_core::{Extractor, FailureKind, Guard, PreviewKind, Shape, json};
use contract_examples::contracts::Person;

use crate::support::setting;

const SOURCE: &str = "Nadia Orlen is 34 years old.";

fn client() -> Client {
    Client::new("llamacpp/local").unwrap().base_url(setting("CONTRACT_MODEL_URL"))
}

fn ollama() -> Client {
    Client::new("ollama/smollm2-360m").unwrap().base_url(setting("CONTRACT_OLLAMA_URL"))
}

fn ollama_v1() -> Client {
    ollama().base_url(setting("CONTRACT_OLLAMA_URL") + "/v1")
}

fn extractor() -> Extractor<Person> {
    Extractor::new(Guard::new().ground("/name").ground("/age")).output_tokens(100, 100)
}

/// Without a schema so small a model may fail, on one processor and not on another.
#[tokio::test]
#[ignore = "needs a model"]
async fn each_mode_gives_the_right_value_or_a_rejection() {
    let modes = [Mode::Schema, Mode::Json, Mode::Prompt];
    for (client, mode) in
        [client, ollama].into_iter().flat_map(|client| modes.map(|mode| (client(), mode)))
    {
        let attempts = match client.mode(mode).extract(&extractor(), SOURCE).await {
            Ok(person) => {
                assert!(person.name.starts_with("Nadia") && person.age == 34, "{person:?}");
                person.attempts().to_vec()
            }
            Err(failure) => {
                assert!(mode != Mode::Schema && Error::of(&failure).is_none(), "{failure}");
                failure.attempts().to_vec()
            }
        };
        assert!(attempts[0].usage().output_tokens() > 0);
        assert!(mode == Mode::Prompt || attempts[0].raw().starts_with('{'), "{mode:?}");
    }
}

#[tokio::test]
#[ignore = "needs a model"]
async fn a_stream_shows_the_text_that_is_then_accepted() {
    for client in [client(), ollama(), ollama_v1()] {
        let mut shown = vec![String::new(); 4];
        let show = |call: usize, preview: contract_core::Preview<'_>| {
            shown[call].extend((preview.kind() == PreviewKind::Text).then(|| preview.text()));
            ControlFlow::Continue(())
        };
        let person = client.stream(&extractor(), SOURCE, show).await.unwrap();
        assert_eq!(shown[person.attempts().len()], person.name);
    }
}

#[tokio::test]
#[ignore = "needs a model"]
async fn the_server_takes_every_contracts_schema_and_a_cut_off_is_seen() {
    let shapes = crate::providers::dialects::shapes();
    for (client, shape) in
        [client, ollama].into_iter().flat_map(|client| shapes.iter().map(move |it| (client(), it)))
    {
        let outcome = client
            .retries(0)
            .extract(&Extractor::new(Guard::from_shape(shape.clone())).output_tokens(2, 2), SOURCE)
            .await;
        assert!(
            outcome.as_ref().map_or_else(
                |failure| failure.kind() == FailureKind::OutputLimit,
                |value| value.is_null() || **value == contract_core::json!([])
            ),
            "{}: {outcome:?}",
            shape.name()
        );
    }
}

#[tokio::test]
#[ignore = "needs a model"]
async fn a_source_past_the_context_says_so() {
    for (client, copies) in
        [(client(), 5000), (ollama(), 5000), (ollama().context_tokens(512), 100)]
    {
        let failure = client.extract(&extractor(), SOURCE.repeat(copies)).await.unwrap_err();
        assert!(
            Error::of(&failure).unwrap().kind() == ErrorKind::ContextOverflow
                && failure.to_string().contains("shorten the source"),
            "{failure}"
        );
    }
}

#[tokio::test]
#[ignore = "needs a model"]
async fn ollama_does_not_drop_the_source_to_make_room_for_a_correction() {
    let guard = Guard::<Person>::new()
        .rule(|_| Err(contract_core::Violation::new("Try again. ".repeat(30)).retry()));
    let extractor = Extractor::new(guard).output_tokens(60, 60);
    let first =
        ollama().extract(&extractor.clone().corrections(0), SOURCE).await.unwrap_err().usage();
    let room = u32::try_from(first.input_tokens()).unwrap() + 64;
    let failure = ollama().context_tokens(room).extract(&extractor, SOURCE).await.unwrap_err();
    assert_eq!(
        (super::kind_of(&failure), failure.attempts().len()),
        (ErrorKind::ContextOverflow, 1)
    );
}

#[tokio::test]
#[ignore = "needs a model"]
async fn tokens_cover_a_reply_whose_characters_they_split() {
    let schema = json!({"type": "object", "properties": {"city": {"const": "北京鑫"}}, "required": ["city"]});
    let extractor = Extractor::new(Guard::from_shape(Shape::from_schema(&schema).unwrap()));
    for client in [ollama(), ollama_v1(), client()] {
        let client = client.log_probabilities(true);
        let streamed = client.stream(&extractor, "北京鑫", |_, _| ControlFlow::Continue(())).await;
        for city in [client.extract(&extractor, "北京鑫").await, streamed] {
            let attempt = city.unwrap().attempts().last().unwrap().clone();
            let covers = |byte| attempt.tokens().iter().any(|token| token.span().contains(&byte));
            assert!((0..attempt.raw().len()).all(covers), "{client:?} {:?}", attempt.tokens());
            assert!(attempt.tokens().iter().all(|token| token.log_probability() <= 0.0));
        }
    }
}

#[test]
#[ignore = "needs a model"]
fn a_real_run_replays_without_its_server() {
    let folder = tempfile::tempdir().unwrap();
    let run = |client: Client| {
        let client = client.recording(Recording::once(folder.path().join("run.jsonl")).unwrap());
        let person = extractor().extract(client, SOURCE).unwrap();
        (person.json_text(), person.usage())
    };
    let silent = super::Server::new([String::new()]);
    assert_eq!(run(ollama()), run(ollama().base_url(&silent.url)));
}
