//! A mock that gives each recipe the responses that a real Ollama gave it.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use contract_core::{Value, json};

use crate::providers::server::{Received, Server, error, response};
use crate::support::{file, json_lines};

/// Replays, or records anew if `CONTRACT_RECORD_RECIPES` has the URL of a real server.
pub fn for_page(page: &str) -> Server {
    let name = Path::new(page).file_stem().unwrap().display();
    let path = file(&format!("corpus/recipes/{name}.jsonl"));
    match std::env::var("CONTRACT_RECORD_RECIPES") {
        Ok(url) => recording(path, url),
        Err(_) => replaying(&path),
    }
}

/// Tells requests apart without the wording of our prompts, which may change.
fn mark(request: &Received) -> String {
    let messages = request.body["messages"].as_array().unwrap();
    let text = messages[1]["content"].as_str().unwrap();
    let source = text.split_once("<source>\n").map_or(text, |(_, source)| source);
    let opening: String = source.chars().take(40).collect();
    format!("{}, {} messages: {opening}", request.body["model"].as_str().unwrap(), messages.len())
}

fn replaying(path: &Path) -> Server {
    let calls = json_lines(&fs::read_to_string(path).unwrap_or_default());
    Server::answering(move |_, request| {
        match calls.iter().find(|call| call["request"] == mark(request)) {
            Some(call) => response(200, "", &call["response"]),
            None => error(400, json!(format!("nothing is recorded for {}", mark(request)))),
        }
    })
}

fn recording(path: PathBuf, url: String) -> Server {
    // A page that asks no model gets no file.
    let calls = Mutex::new(None);
    Server::answering(move |_, request| {
        let answer: Value = contract_client::block_on(async {
            let post = reqwest::Client::new().post(format!("{url}{}", request.path));
            post.json(&request.body).send().await.unwrap().json().await.unwrap()
        });
        let mut calls = calls.lock().unwrap();
        let calls = calls.get_or_insert_with(|| File::create(&path).unwrap());
        writeln!(calls, "{}", json!({"request": mark(request), "response": answer})).unwrap();
        response(200, "", answer)
    })
}
