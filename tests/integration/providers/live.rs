//! Against a real llama.cpp server on loopback, at `CONTRACT_MODEL_URL`.

use std::ops::ControlFlow;

use contract_client::{Client, Error, ErrorKind, Mode};
use contract_core::{Extractor, FailureKind, Guard, PreviewKind};
use contract_examples::contracts::Person;

use crate::support::setting;

const SOURCE: &str = "Nadia Orlen is 34 years old.";

fn client() -> Client {
    Client::new("llamacpp/local").unwrap().base_url(setting("CONTRACT_MODEL_URL"))
}

fn extractor() -> Extractor<Person> {
    Extractor::new(Guard::new().ground("/name").ground("/age")).output_tokens(100, 100)
}

/// Without a schema so small a model may fail, on one processor and not on another.
#[tokio::test]
#[ignore = "needs a model"]
async fn each_mode_gives_the_right_value_or_a_rejection() {
    for mode in [Mode::Schema, Mode::Json, Mode::Prompt] {
        let attempts = match client().mode(mode).extract(&extractor(), SOURCE).await {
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
    let mut shown = vec![String::new(); 4];
    let show = |call: usize, preview: contract_core::Preview<'_>| {
        shown[call].extend((preview.kind() == PreviewKind::Text).then(|| preview.text()));
        ControlFlow::Continue(())
    };
    let person = client().stream(&extractor(), SOURCE, show).await.unwrap();
    assert_eq!(shown[person.attempts().len()], person.name);
}

#[tokio::test]
#[ignore = "needs a model"]
async fn the_server_takes_every_contracts_schema_and_a_cut_off_is_seen() {
    for shape in super::dialects::shapes() {
        let outcome = client()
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
    let failure = client().extract(&extractor(), SOURCE.repeat(5000)).await.unwrap_err();
    assert!(
        Error::of(&failure).unwrap().kind() == ErrorKind::Request
            && failure.to_string().contains("shorten the source"),
        "{failure}"
    );
}
