//! `contract extract` on files, folders and long runs.

mod files;
mod resume;
mod sheet;

use std::fs;

use contract_core::{Value, json};

use super::folder::Folder;
use super::{Outcome, run};
use crate::providers::server::{Received, Server, chat};
use crate::stock;
use crate::support::json_lines;

const STOCK: &str = r#"{"type": "object", "required": ["keeper", "items"], "properties": {
    "keeper": {"type": "string"},
    "items": {"type": "array", "items": {"type": "object", "required": ["name", "count"],
        "properties": {"name": {"type": "string"}, "count": {"type": "integer"}}}}}}"#;

fn shown(request: &Received) -> &str {
    stock::source_in(request.body["messages"][1]["content"].as_str().unwrap())
}

fn right(request: &Received) -> String {
    chat(&stock::read(shown(request)).to_string())
}

fn reader() -> Server {
    Server::answering(|_, request| right(request))
}

fn folder() -> Folder {
    let folder = Folder::new().with("stock.json", STOCK);
    fs::create_dir_all(folder.0.path().join("in/sub")).unwrap();
    folder
}

/// Of the keepers `K0`, `K1` and so on.
fn batch(count: usize) -> String {
    let line =
        |id| json!({"id": id, "source": format!("Keeper: K{id}\nBolt | 2")}).to_string() + "\n";
    (0..count).map(line).collect()
}

fn line(server: &Server, flags: &str) -> String {
    let contract = "--schema stock.json --grounded /keeper,/items";
    format!("extract {contract} --model openai/m --base-url {} {flags}", server.url)
}

impl Folder {
    fn extract(&self, server: &Server, flags: &str) -> Outcome {
        run(&mut self.command(&line(server, flags)), "")
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn results(&self, name: &str) -> Vec<Value> {
        json_lines(&self.text(name))
    }
}

fn ids(lines: &[Value]) -> Vec<String> {
    lines
        .iter()
        .map(|line| line["id"].as_str().map_or(line["id"].to_string(), str::to_owned))
        .collect()
}

fn sorted(mut ids: Vec<String>) -> Vec<String> {
    ids.sort();
    ids
}
