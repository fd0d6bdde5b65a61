//! Conversations with tools, in each wire format.

mod anthropic;
mod chat;
mod gemini;
mod live;
mod ollama;
mod responses;
mod turns;

use std::ops::ControlFlow;

use contract_client::block_on;
use contract_core::{ToolChoice, Toolbox, Value};

use super::client;
use crate::conversations::{A17, B22, asking, shop, stored};
use crate::providers::server::{Server, response};

const REQUEST: &str = "Where are A-17 and B-22?";
const TOTAL: &str = r#"{"total":45.5}"#;

fn bodies(server: &Server) -> Vec<Value> {
    server.received().into_iter().map(|request| request.body).collect()
}

/// Runs a turn whose first reply looks up both orders, and whose second says `Done.` The conversation
/// is stored in between. Gives the bodies of both requests.
#[track_caller]
fn look_up_both(model: &str, replies: [String; 2], is_streamed: bool) -> Vec<Value> {
    let (server, (tools, reached), mut chat) = (Server::new(replies), shop(), asking(REQUEST));
    let (client, tools, mut shown) = (client(model, &server), tools.steps(1), String::new());
    let mut outcome = None;
    for _ in 0..2 {
        chat = stored(&chat);
        shown.clear();
        let show = |_, text: &str| {
            shown.push_str(text);
            ControlFlow::Continue(())
        };
        outcome = Some(if is_streamed {
            block_on(client.run_streamed(&mut chat, &tools, show))
        } else {
            block_on(client.run(&mut chat, &tools))
        });
    }
    assert_eq!(
        (outcome.unwrap().unwrap().text(), reached.all()),
        ("Done.", vec![A17.to_owned(), B22.to_owned()])
    );
    assert_eq!(shown, if is_streamed { "Done." } else { "" });
    bodies(&server)
}

/// The first request of a turn, whatever comes of it.
fn first_request(model: &str, tools: &Toolbox<'_>, extra: Value) -> (String, Value) {
    let server = Server::new([response(401, "", "{}")]);
    _ = block_on(client(model, &server).extra_body(extra).run(&mut asking(REQUEST), tools));
    let request = server.received().remove(0);
    (request.path, request.body)
}

fn choosing(choice: ToolChoice) -> Toolbox<'static> {
    shop().0.choice(choice).parallel_calls(false)
}

fn named() -> Toolbox<'static> {
    choosing(ToolChoice::Named("refund".into()))
}

/// What reached a handler, if this reply comes again and again.
fn reached_by(model: &str, reply: String, text: &str) -> Vec<String> {
    let (server, (tools, reached)) = (Server::new([reply]), shop());
    _ = block_on(client(model, &server).retries(0).run(&mut asking(text), &tools.steps(1)));
    reached.all()
}

/// More digits than a float has, which only the text of the response keeps.
const LONG: &str = "1234567890.123456789012";

fn keeps_digits(model: &str, body: &Value) {
    let arguments = format!(r#"{{"order":"A-17","amount":{LONG}}}"#);
    let reply = response(200, "", body.to_string().replace("\"@\"", &arguments));
    assert_eq!(reached_by(model, reply, &format!("Refund {LONG} for A-17.")), [arguments]);
}
