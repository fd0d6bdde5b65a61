//! Recognises a reply that repeats the schema instead of filling it in.

use crate::json::{Kind, Node};
use crate::outcome::{Code, Violation};
use crate::text::{Expected, Found};

/// Values under `properties` that are data, as in `{"type": "object", "properties": {"age": 3}}`,
/// make a wrapper and no echo.
pub(super) fn is_schema(node: Node<'_>) -> bool {
    let describes = |node: Node<'_>| {
        ["type", "$ref", "enum", "const", "anyOf", "oneOf"]
            .iter()
            .any(|keyword| node.member(keyword).is_some())
    };
    let has_type = |name: &str| {
        node.member("type").is_some_and(|kind| kind.kind() == Kind::Text && kind.text() == name)
    };
    let child =
        |keyword: &str, kind: Kind| node.member(keyword).filter(|child| child.kind() == kind);
    if node.kind() == Kind::List {
        return node
            .items()
            .next()
            .is_some_and(|first| first.kind() == Kind::Object && is_schema(first));
    }
    child("properties", Kind::Object)
        .is_some_and(|properties| properties.members().any(|(_, value)| describes(value)))
        || (has_type("array") && child("items", Kind::Object).is_some_and(describes))
        || ["oneOf", "anyOf"].iter().any(|keyword| {
            child(keyword, Kind::List).is_some_and(|variants| variants.items().any(describes))
        })
}

pub(super) fn violation(node: Node<'_>) -> Violation {
    Violation::of(Code::SchemaEcho, Expected::DataNotSchema)
        .with_found(Found::Schema)
        .with_span(node.span())
}
