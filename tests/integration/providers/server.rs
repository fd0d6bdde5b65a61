//! A provider on loopback that answers from a script.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use contract_core::{Value, json};

#[derive(Debug, Clone)]
pub struct Received {
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
}

impl Received {
    /// The number in a source such as `text 17.`
    pub fn number(&self) -> usize {
        let message = self.body["messages"][1]["content"].as_str().unwrap();
        message.split_once("text ").unwrap().1.split_once('.').unwrap().0.parse().unwrap()
    }
}

pub struct Server {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

impl Server {
    /// Answers each request with the bytes that `answer` gives for it and its index.
    pub fn answering(answer: impl Fn(usize, &Received) -> String + Send + Sync + 'static) -> Self {
        Self::writing(move |index, request, connection| {
            connection.write_all(answer(index, request).as_bytes())
        })
    }

    /// For an answer that takes its time, or is no text.
    pub fn writing(
        answer: impl Fn(usize, &Received, &mut TcpStream) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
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
                    _ = shared.1(index, &request, &mut connection);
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

pub fn receive(connection: &TcpStream) -> Received {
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

pub fn error(status: u16, error: Value) -> String {
    response(status, "retry-after: 0\r\n", Value::from_iter([("error", error)]))
}

/// Holds a connection open, and says nothing, until the client has left.
pub fn stall(connection: &mut TcpStream) -> io::Result<()> {
    connection.read(&mut [0]).map(drop)
}

/// For a state that other threads are about to reach.
pub fn wait_until(is_reached: impl Fn() -> bool) {
    for _ in 0..6000 {
        if is_reached() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("the state was never reached");
}

pub fn frames(frames: &[Value]) -> String {
    let frame = |frame: &Value| {
        frame["type"].as_str().map(|name| format!("event: {name}\n")).unwrap_or_default()
            + &format!("data: {frame}\n\n")
    };
    events(&frames.iter().map(frame).collect::<String>())
}

pub fn events(body: &str) -> String {
    format!("HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-type: text/event-stream\r\n\r\n{body}")
}
