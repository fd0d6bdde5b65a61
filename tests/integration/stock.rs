//! A long stock list, and a model that reads any part of it without fault.

use contract_core::{Contract, Request, Value, json};
use serde::Deserialize;

#[derive(Debug, Deserialize, Contract)]
pub struct Stock {
    #[contract(grounded)]
    pub keeper: String,
    pub items: Vec<Item>,
}

#[derive(Debug, PartialEq, Deserialize, Contract)]
pub struct Item {
    #[contract(grounded)]
    pub name: String,
    #[contract(grounded, range(max = 500))]
    pub count: u32,
}

pub fn name(number: usize) -> String {
    let letter = |digit: u8| char::from(digit - b'0' + b'a');
    format!("Part{}", number.to_string().bytes().map(letter).collect::<String>())
}

pub fn items(count: usize) -> Vec<Item> {
    (0..count).zip((11..18).cycle()).map(|(at, count)| Item { name: name(at), count }).collect()
}

pub fn text_of(items: &[Item]) -> String {
    let rows: Vec<_> = items.iter().map(|it| format!("{} | {}\n", it.name, it.count)).collect();
    format!("Keeper: Ana Silva\n{}", rows.concat())
}

/// What stands between the tags of a user message.
pub fn source_in(message: &str) -> &str {
    message.split_once("<source>\n").unwrap().1.split_once("\n</source>").unwrap().0
}

pub fn shown(request: &Request) -> &str {
    source_in(request.messages()[1].content())
}

pub fn read(text: &str) -> Value {
    let lines = || text.split(['\n', '\u{c}']);
    let keeper = lines().find_map(|line| line.strip_prefix("Keeper: "));
    let item = |line: &str| {
        let (name, count) = line.split_once(" | ")?;
        Some(json!({"name": name, "count": count.parse::<u32>().ok()?}))
    };
    json!({"keeper": keeper, "items": lines().filter_map(item).collect::<Vec<_>>()})
}
