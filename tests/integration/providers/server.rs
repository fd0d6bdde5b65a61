//! A provider on loopback that answers from a script.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use contract_core::{Value, json};

#[derive(Debug, Clone)]
pub struct Received {
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
}

pub struct Server {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

impl Server {
    /// Answers each request with the bytes that `answer` gives for it and its index.
    pub fn answering(answer: impl Fn(usize, &Received) -> String + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            received: Arc::default(),
        };
        let shared = Arc::new((server.received.clone(), answer));
        std::thread::spawn(move || {
            for mut connection in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || {
                    let (request, mut received) = (receive(&connection), shared.0.lock().unwrap());
                    let index = received.len();
                    received.push(request.clone());
                    drop(received);
                    _ = connection.write_all(shared.1(index, &request).as_bytes());
                });
            }
        });
        server
    }

    /// The last response is given again and again.
    pub fn new<const N: usize>(responses: [String; N]) -> Self {
        Self::answering(move |index, _| responses[index.min(N - 1)].clone())
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }
}

fn receive(connection: &TcpStream) -> Received {
    let mut reader = BufReader::new(connection);
    let head: Vec<_> =
        reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let headers: HashMap<_, _> = head
        .iter()
        .filter_map(|line| line.split_once(": "))
        .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        .collect();
    let body =
        serde_json::from_reader(reader.take(headers["content-length"].parse().unwrap())).unwrap();
    Received { path: head[0].split(' ').nth(1).unwrap().to_owned(), headers, body }
}

/// Each of `headers` ends in a line break.
pub fn response(status: u16, headers: &str, body: impl std::fmt::Display) -> String {
    let body = body.to_string();
    format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-type: \
         application/json\r\ncontent-length: {}\r\n{headers}\r\n{body}",
        body.len()
    )
}

pub fn chat(content: &str) -> String {
    response(
        200,
        "",
        json!({
            "choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 9, "completion_tokens": 5},
        }),
    )
}

pub fn events(body: &str) -> String {
    format!("HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-type: text/event-stream\r\n\r\n{body}")
}
