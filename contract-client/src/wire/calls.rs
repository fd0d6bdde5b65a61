//! The tool calls of a reply as they arrive, and what must go back with it, in any wire format.

use std::collections::HashMap;

use contract_core::ToolCall;
use serde_json::Value;
use serde_json::value::RawValue;

/// A reply with more is refused by its turn, so the rest need not be kept.
const MOST_ITEMS: usize = 1024;

/// One call, or one of the blocks, parts or items that a provider wants back.
#[derive(Default)]
pub(super) struct Item {
    /// Its place in the stream, which a later piece names.
    pub(super) index: Option<u64>,
    /// As the provider wrote it, with its pieces joined.
    pub(super) json: Value,
    pub(super) call: Option<OpenCall>,
}

#[derive(Default)]
pub(super) struct OpenCall {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) arguments: String,
}

impl OpenCall {
    pub(super) fn new(id: &Value, name: &Value, arguments: &str) -> Self {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        Self { id: text(id), name: text(name), arguments: arguments.to_owned() }
    }
}

#[derive(Default)]
pub(super) struct Items {
    pub(super) list: Vec<Item>,
    /// Members of the message itself, such as its reasoning.
    pub(super) members: Value,
}

impl Items {
    pub(super) fn push(&mut self, item: Item) {
        if self.list.len() < MOST_ITEMS {
            self.list.push(item);
        }
    }

    pub(super) fn at(&mut self, index: Option<u64>) -> Option<&mut Item> {
        self.list.iter_mut().rfind(|item| item.index == index)
    }

    pub(super) fn calls(&self) -> Vec<ToolCall> {
        let calls = self.list.iter().filter_map(|item| item.call.as_ref());
        calls.map(|call| ToolCall::new(&call.id, &call.name, &call.arguments)).collect()
    }
}

/// Adds a piece of text to the member `name` of `object`.
pub(super) fn append(object: &mut Value, name: &str, piece: &Value) {
    let Some(piece) = piece.as_str().filter(|_| object.is_object() || object.is_null()) else {
        return;
    };
    match &mut object[name] {
        Value::String(text) => text.push_str(piece),
        other => *other = piece.into(),
    }
}

/// A part of a frame as its provider wrote it. In a `Value`, a long number would be rounded, and of
/// two members with one name the first would be lost.
#[derive(Clone, Copy)]
pub(super) struct Raw<'a>(pub(super) &'a str);

impl<'a> Raw<'a> {
    pub(super) fn member(self, name: &str) -> Self {
        let members: HashMap<String, &'a RawValue> =
            serde_json::from_str(self.0).unwrap_or_default();
        Self(members.get(name).map_or("", |value| value.get()))
    }

    pub(super) fn items(self) -> Vec<Self> {
        let items: Vec<&'a RawValue> = serde_json::from_str(self.0).unwrap_or_default();
        items.into_iter().map(|item| Self(item.get())).collect()
    }

    pub(super) fn first(self) -> Self {
        self.items().into_iter().next().unwrap_or(Self(""))
    }

    /// Servers give arguments as an object, or as the text of one.
    pub(super) fn arguments(self) -> String {
        let text = serde_json::from_str::<Option<String>>(self.0);
        text.map_or_else(|_| self.0.to_owned(), Option::unwrap_or_default)
    }
}

/// For a provider that wants them back as an object.
pub(super) fn arguments(call: &ToolCall) -> Value {
    serde_json::from_str(call.arguments()).unwrap_or_else(|_| Value::Object(serde_json::Map::new()))
}
