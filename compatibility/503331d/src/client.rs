//! The client, against a server of this program's own.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::ops::ControlFlow;
use std::time::Duration;

use contract_client::{Client, Error, ErrorKind, Mode, block_on, extract, extract_blocking};
use contract_core::{Extractor, FailureKind, Value, json};

use crate::Outcome;
use crate::contracts::Ticket;

pub fn run() -> Outcome {
    let client = Client::new("compatible/model")?
        .base_url(serve()?)
        .api_key("the-right-key")
        .mode("json".parse::<Mode>()?)
        .timeout(Duration::from_secs(60))
        .retries(0)
        .concurrency(2)
        .extra_body(json!({"seed": 1}));
    let extractor = Extractor::<Ticket>::default();
    assert_eq!(block_on(client.extract(&extractor, "Call Ana."))?.title, "Call Ana");

    let mut shown = String::new();
    block_on(client.stream(&extractor, "Call Ana.", |call: usize, preview| {
        assert_eq!(call, 1);
        shown += preview.text();
        ControlFlow::Continue(())
    }))?;
    assert_eq!(shown, "Call Ana");

    let outcomes = block_on(client.extract_all(&extractor, ["Call Ana.", "Call her."]));
    assert!(outcomes.len() == 2 && outcomes.iter().all(Result::is_ok));
    let mut taken = 0;
    block_on(client.extract_each(&extractor, ["Call Ana.", "Call her."], |outcome| {
        taken += usize::from(outcome.is_ok());
        ControlFlow::Break(())
    }));
    assert_eq!(taken, 1);

    let failure = block_on(client.api_key("another").extract(&extractor, "Call Ana.")).unwrap_err();
    let error: &Error = Error::of(&failure).ok_or("the failure has no cause")?;
    assert_eq!((error.kind(), error.status()), (ErrorKind::Auth, Some(401)));

    // With no provider in the name, nothing is sent.
    assert_eq!(extract_blocking::<Ticket>("model", "").unwrap_err().kind(), FailureKind::Setup);
    assert_eq!(block_on(extract::<Ticket>("model", "")).unwrap_err().kind(), FailureKind::Setup);
    Ok(())
}

fn serve() -> io::Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let url = format!("http://{}/v1", listener.local_addr()?);
    std::thread::spawn(move || {
        for connection in listener.incoming().flatten() {
            // A caller that stops early has closed its connection.
            _ = answer(&connection);
        }
    });
    Ok(url)
}

fn answer(mut connection: &TcpStream) -> io::Result<()> {
    let mut reader = BufReader::new(connection);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let request: Value = serde_json::from_reader(reader.take(length.unwrap_or(0)))?;

    let message = json!({"role": "assistant", "content": r#"{"title": "Call Ana"}"#});
    let (status, kind, body) = if !head.iter().any(|line| line.ends_with("the-right-key")) {
        (401, "application/json", json!({"error": {"message": "wrong key"}}).to_string())
    } else if request["stream"] == true {
        let frame = json!({"choices": [{"delta": message, "finish_reason": "stop"}]});
        (200, "text/event-stream", format!("data: {frame}\n\ndata: [DONE]\n\n"))
    } else {
        let body = json!({"choices": [{"message": message, "finish_reason": "stop"}]});
        (200, "application/json", body.to_string())
    };
    let head = format!("HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-type: {kind}");
    write!(connection, "{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len())
}
