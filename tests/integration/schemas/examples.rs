//! An example is valid, or there is an error.

use contract_core::{Value, json};

use super::guard;

#[test]
fn an_example_is_found_where_the_first_candidate_fails() {
    let texts = json!({"a": {"type": "string"}, "b": {"type": "string"}, "c": {"type": "string"}});
    let object = |keyword: &str, value: Value| json!({"type": "object", "properties": texts, keyword: value});
    for (schema, example) in [
        (
            object("oneOf", json!([{"required": ["a"]}, {"required": ["b"]}])),
            json!({"a": "<a>", "c": "<c>"}),
        ),
        (object("not", json!({"required": ["a", "c"]})), json!({"a": "<a>", "b": "<b>"})),
        (
            object("dependencies", json!({"a": {"properties": {"b": {"const": "x"}}}})),
            json!({"a": "<a>", "b": "x", "c": "<c>"}),
        ),
        (
            json!({"type": "array", "items": {"type": "integer"}, "contains": {"minimum": 7}}),
            json!([8]),
        ),
        (
            json!({"type": "object", "patternProperties": {"^[a-z]{2}$": {"type": "boolean"}}}),
            json!({"aa": true}),
        ),
        (
            json!({"type": "object", "properties": {"never": {"type": "integer", "minimum": 2, "maximum": 1}}}),
            json!({}),
        ),
    ] {
        assert_eq!(guard(&schema).shape().try_example().unwrap(), example);
    }
}

#[test]
fn text_is_found_for_lookaheads_and_for_a_pattern_beside_a_format() {
    for schema in [
        json!({"type": "string", "pattern": r"^(?=.*[A-Z])(?=.*\d)(?=.*[!@]).{8,20}$"}),
        json!({"type": "string", "pattern": r"^(\w{2})-\1$"}),
        json!({"type": "string", "format": "email", "pattern": r"@shop\.example$"}),
        json!({"type": "string", "minLength": 12, "allOf": [{"pattern": "^INV"}, {"pattern": r"\d$"}]}),
    ] {
        let peer = jsonschema::options().should_validate_formats(true).build(&schema).unwrap();
        assert!(peer.is_valid(&guard(&schema).shape().try_example().unwrap()), "{schema}");
    }
}

#[test]
fn without_a_valid_example_there_is_an_error_and_the_prompt_shows_none() {
    let required =
        |value: Value| json!({"type": "object", "properties": {"a": value}, "required": ["a"]});
    for (schema, words) in [
        (
            required(json!({"type": "integer", "minimum": 2, "maximum": 1})),
            "nothing that was tried fits `/a`",
        ),
        (required(json!({"$ref": "#"})), "holds itself"),
        (
            json!({"type": "array", "items": {"type": "boolean"}, "uniqueItems": true, "minItems": 3}),
            "more different items",
        ),
        (json!({"type": "array", "minItems": 300_000}), "over 200000 values"),
        (json!({"type": "string", "minLength": u64::MAX}), "over 200000 values"),
        (
            json!({"type": "array", "items": {"const": "x".repeat(100_000)}, "minItems": 100_000}),
            "over 200000 values",
        ),
    ] {
        let guard = guard(&schema);
        let error = guard.shape().try_example().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
        assert!(guard.shape().try_sparse_example().is_err());
        assert!(!guard.prompt().system().contains("Example"));
    }
}

#[test]
fn the_place_without_an_example_is_in_the_answer_and_not_in_a_providers_wrapper() {
    let item = json!({"type": "integer", "minimum": 2, "maximum": 1});
    let list = guard(&json!({"type": "array", "items": item, "minItems": 1}));
    let list = list.dialect(contract_core::Dialect::OpenAi).unwrap();
    assert_eq!(list.shape().try_example().unwrap_err().path(), "/0");
}
