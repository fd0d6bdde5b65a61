//! The client, against servers on loopback.

mod batches;
mod chunks;
mod consultations;
mod fallback;
mod faults;
mod live;
mod network;
mod pictures;
mod recording;
mod requests;
mod spans;
mod spending;
mod tools;
mod wires;

use std::ops::ControlFlow;

use contract_client::{Client, Error, ErrorKind, block_on};
use contract_core::{Accepted, Extractor, Failure, PreviewKind};
use contract_examples::contracts::Person;

use super::server::Server;

const ANA: &str = r#"{"name": "Ana", "age": 30}"#;
const KEY: &str = "sk-not-for-logs";

fn client(model: &str, server: &Server) -> Client {
    Client::new(model).unwrap().base_url(&server.url).api_key(KEY)
}

fn ask(client: &Client) -> Result<Accepted<Person>, Failure> {
    block_on(client.extract(&Extractor::default(), "Ana is 30."))
}

fn kind_of(failure: &Failure) -> ErrorKind {
    Error::of(failure).unwrap_or_else(|| panic!("{failure}")).kind()
}

/// Also gives the text that the last call showed.
fn ask_streamed(client: &Client) -> (String, Result<Accepted<Person>, Failure>) {
    let (mut shown, mut last) = (String::new(), 0);
    let outcome = block_on(client.stream(&Extractor::default(), "Ana is 30.", |call, preview| {
        if std::mem::replace(&mut last, call) != call {
            shown.clear();
        }
        shown.extend((preview.kind() == PreviewKind::Text).then(|| preview.text()));
        ControlFlow::Continue(())
    }));
    (shown, outcome)
}

fn texts(count: usize) -> impl Iterator<Item = String> {
    (0..count).map(|number| format!("Ana is 30 in text {number}."))
}
