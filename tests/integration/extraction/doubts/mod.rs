//! Which values deserve a second look.

mod consultations;
mod drafts;
mod examples;
mod probability;
mod rules;
mod source;

use contract_core::{Date, Doubt, Guard, Reply, Shape, Token, Value, json};

const SLIP: &str = "Corner Shop\n2 May 2027\nSubtotal 9.00\nTotal 9.54\nCash 20.00";

/// Each doubt as `path reason`.
fn listed(doubts: &[Doubt]) -> Vec<String> {
    doubts.iter().map(|it| format!("{} {}", it.path(), it.reason()).trim().to_owned()).collect()
}

/// An object whose fields are all optional.
fn guard(properties: &Value) -> Guard<Value> {
    let schema = json!({"type": "object", "properties": properties, "additionalProperties": false});
    Guard::from_shape(Shape::from_schema(&schema).unwrap()).today(Date::constant(2027, 5, 4))
}

fn slip() -> Guard<Value> {
    let schema = json!({
        "type": "object",
        "properties": {
            "shop": {"type": "string"},
            "day": {"type": "string", "format": "date"},
            "total": {"type": "number", "minimum": 0},
        },
        "required": ["shop", "day", "total"],
        "additionalProperties": false,
    });
    Guard::from_shape(Shape::from_schema(&schema).unwrap()).ground("")
}

fn answer(shop: &str, day: &str, total: f64) -> String {
    json!({"shop": shop, "day": day, "total": total}).to_string()
}

fn right() -> String {
    answer("Corner Shop", "2027-05-02", 9.54)
}

/// A token for each byte. All are certain but the one that `‸` stands before.
fn hesitating(marked: &str, probability: f64) -> Reply<'static> {
    let (at, text) = (marked.find('‸'), marked.replace('‸', ""));
    let token =
        |byte| Token::new(byte..byte + 1, if at == Some(byte) { probability.ln() } else { 0.0 });
    let tokens: Vec<_> = (0..text.len()).map(token).collect();
    Reply::new(text).with_tokens(tokens)
}
