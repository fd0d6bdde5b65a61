use std::error::Error;
use std::ops::ControlFlow;

use contract_client::{Client, block_on};
use contract_core::{Extractor, Failure};

use crate::providers::server::{Server, response};

fn failure_of(client: Client) -> Failure {
    block_on(client.retries(0).extract(&Extractor::<Vec<u8>>::default(), "Seat 4")).unwrap_err()
}

fn chain<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |error| (*error).source())
}

#[test]
fn a_key_is_masked_as_a_server_echoes_it_and_no_other_word_is() {
    for (key, query, body, quoted) in [
        ("x", "", r#"{"error": {"message": "maximum context length"}}"#, "maximum context length"),
        (
            "sk/a+b=",
            "",
            r#"<p>{"key": "sk\/a+b="} at ?k=sk%2Fa%2Bb%3D</p>"#,
            r#"\"***\"} at ?k=***<"#,
        ),
        (
            "k",
            "?sig=s3%2Fcret&api-version=2026-10-01&n=1",
            "s3/cret 2026-10-01 1",
            "*** 2026-10-01 1",
        ),
    ] {
        let server = Server::new([response(400, "", body)]);
        let client =
            Client::new("compatible/m").unwrap().base_url(format!("{}/v1{query}", server.url));
        let message = failure_of(client.api_key(key)).to_string();
        assert!(message.contains(quoted), "{message}");
    }
}

#[test]
fn the_source_of_an_error_is_its_cause_and_holds_no_secret() {
    let server = Server::new([String::new()]);
    let client =
        Client::new("compatible/m").unwrap().base_url(format!("{}/v1?key=s3cret", server.url));
    let client = client.api_key("s3cret-too").retries(0);
    let extractor = Extractor::<Vec<u8>>::default();
    let streamed = block_on(client.stream(&extractor, "Seat 4", |_, _| ControlFlow::Continue(())));
    for failure in [failure_of(client.clone()), streamed.unwrap_err()] {
        assert!(chain(&failure).count() > 2, "{failure:?}");
        assert!(chain(&failure).all(|error| !format!("{error} {error:?}").contains("s3cret")));
    }
}
