//! `contract review`.

mod browser;
mod editing;
mod hiding;
mod joining;
mod saved;

use contract_core::{Value, json};

use super::folder::Folder;

fn lines(lines: &[Value]) -> String {
    lines.iter().map(|line| line.to_string() + "\n").collect()
}

fn evidence(path: &str, source: &str, words: &str) -> Value {
    let start = source.find(words).unwrap();
    json!({"path": path, "span": {"start": start, "end": start + words.len()}})
}

/// The records that a page holds, in the order of the run.
#[track_caller]
fn records(page: &str) -> Vec<Value> {
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    let run: Value = data.split_once("</script>").unwrap().0.parse().unwrap();
    run["records"].as_array().unwrap().clone()
}

fn with_order_schema() -> Folder {
    let text = json!({"type": "string"});
    let line = json!({
        "type": "object",
        "properties": {"item": text, "count": {"type": "integer", "minimum": 1}},
        "required": ["item", "count"],
        "additionalProperties": false,
    });
    let schema = json!({
        "type": "object",
        "properties": {
            "name": text,
            "total": {"type": "number"},
            "currency": {"enum": ["CNY", "EUR"]},
            "due": {"type": ["string", "null"], "format": "date"},
            "card": text,
            "lines": {"type": "array", "items": line},
        },
        "required": ["name", "total", "currency"],
        "additionalProperties": false,
    });
    Folder::new().with("order.json", schema.to_string())
}
