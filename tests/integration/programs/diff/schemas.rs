//! One schema against another.

use contract_core::{Value, json};

use super::{changes, diff};
use crate::programs::folder::{Folder, PERSON};
use crate::programs::utf16;
use crate::support::text;

/// The old schema, the new one, and the changes. `int`, `str` and `obj` stand for their types.
const CASES: &str = r##"
{int, "maximum": 9} | {int, "maximum": 8} | breaks+
{int, "maximum": 9} | {"type": "number", "maximum": 10} | passes+, passes+
{int, "exclusiveMinimum": 0} | {int, "minimum": 1} | passes+
{"type": "number", "exclusiveMinimum": 0} | {"type": "number", "minimum": 1} | breaks+
{"type": "number"} | {int} | breaks+
{int, "maximum": 9223372036854775807} | {int, "maximum": 9223372036854775806} | breaks+
{int, "format": "int64"} | {int, "format": "int32"} | breaks, breaks
{int, "multipleOf": 6} | {int, "multipleOf": 3} | passes+
{int, "multipleOf": 6} | {int, "multipleOf": 4} | breaks+
{int, "minimum": 1, "maximum": 2} | {"enum": [1, 2.0, 3]} | passes+
{str} | {int} | breaks+
{str, "title": "a"} | {str, "title": "b"} | passes
{str} | {"type": ["string", "null"]} | passes+
{"type": ["string", "null"]} | {str} | breaks+
{"type": ["string", "null"]} | {"anyOf": [{"type": "null"}, {str}]} |
{str, "pattern": "^a"} | {str, "pattern": "^[ab]"} | may+
{str, "format": "date"} | {str} | passes+
{str} | {str, "format": "date"} | breaks+
{str} | {"enum": ["a"]} | breaks+
{"enum": ["a, b", "c\": d"]} | {"enum": ["a, b", "c\": d", "中"]} | passes+
{"enum": ["a", "b"]} | {"enum": ["a"]} | breaks+
{"enum": ["ab", "ac"]} | {str, "pattern": "^a"} | passes+
{"enum": ["ab", "ba"]} | {str, "pattern": "^a"} | breaks+, passes+
{"enum": ["a", "b"]} | {"enum": ["b", "a"]} | passes+
{"type": "array", "items": {str}} | {"type": "array", "items": {str, "maxLength": 3}} | /* breaks+
{"type": "array"} | {"type": "array", "uniqueItems": true, "minItems": 1} | breaks+, breaks+
{"type": "array", "prefixItems": [{int}]} | {"type": "array", "prefixItems": [{str}]} | /0 breaks+
{obj, "properties": {"a/b": {int}}} | {obj, "properties": {"a/b": {int}}, "required": ["a/b"]} | /a~1b breaks+
{obj, "properties": {}} | {obj, "properties": {"a": {int}}} | /a may+
{obj, closed} | {obj, closed, "properties": {"a": {int}}} | /a passes+
{obj, "properties": {"a": {int}}} | {obj, "properties": {}} | /a passes+
{obj, closed, "properties": {"a": {int}}} | {obj, closed} | /a breaks+
{obj, "properties": {"a": {int}}} | {obj, closed, "properties": {"a": {int}}} | breaks
{obj, "additionalProperties": {int}} | {obj, "additionalProperties": {int, "minimum": 0}} | /* breaks+
{obj, "properties": {"a": {int}, "b": {int}}} | {obj, "properties": {"b": {int}, "a": {int}}} | passes+
{obj, "properties": {"a": {int}}} | {obj, "properties": {"a": {int, "description": "数量"}}} | /a passes+
{str, "description": "a b"} | {str, "description": "a  b"} | passes
{str, "examples": ["a"]} | {str, "examples": ["b"]} | passes+
{str, "examples": ["a"]} | {str, "examples": ["a", "b"]} | passes
{str} | {"$ref": "#/$defs/a", "$defs": {"a": {str}}} |
{"anyOf": [{str}, {int}]} | {"anyOf": [{int}, {str}]} | passes+
{"oneOf": [{str}, {int}]} | {"oneOf": [{str}, {int}, {"type": "boolean"}]} | passes+
{"oneOf": [{int, "minimum": 5}, {int, "maximum": 1}]} | {"oneOf": [{int, "minimum": 0}, {int, "maximum": 1}]} | may+
{int, "not": {int, "minimum": 5}} | {int, "not": {int, "minimum": 4}} | may+
{int, "not": {int, "minimum": 5}} | {int} | passes+
{obj, "properties": {"n": {int}, "kids": {"type": "array", "items": {"$ref": "#"}}}} | {obj, "properties": {"n": {int, "minimum": 0}, "kids": {"type": "array", "items": {"$ref": "#"}}}} | /kids/*/n breaks+, /n breaks+
"##;

fn schema(text: &str) -> Value {
    let text = text
        .replace("{int", r#"{"type": "integer""#)
        .replace("{str", r#"{"type": "string""#)
        .replace("{obj", r#"{"type": "object""#)
        .replace("closed", r#""additionalProperties": false"#);
    text.parse().expect(&text)
}

#[test]
fn each_change_has_its_path_its_effect_and_whether_the_prompt_shows_it() {
    let is_wrong = |case: &str| {
        let [old, new, expected] = case.split('|').collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let found = changes(&schema(old), &schema(new), "");
        (found != expected.trim()).then(|| format!("{case} gives {found}"))
    };
    assert_eq!(CASES.trim().lines().filter_map(is_wrong).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_report_is_a_table_and_a_summary() {
    let old: Value = text("corpus/schemas/action.json").parse().unwrap();
    let mut new = old.clone();
    new["oneOf"][0]["properties"]["priority"]["enum"] = json!(["low", "high", "urgent"]);
    new["oneOf"][1]["properties"]["to"]["description"] = json!("A name.");
    new["oneOf"][2]["properties"]["action"]["const"] = json!("close\n\u{1b}[2J");
    insta::assert_snapshot!(diff(&old, &new, "").data);
    assert!(
        diff(&old, &new, "--show-prompt")
            .data
            .contains("\n+   - \"to\": non-empty text. A name.\n")
    );
}

#[test]
fn what_is_enforced_counts_and_not_what_the_fingerprint_keeps() {
    let enforcing =
        schema(r##"{"$ref": "#/definitions/a", "maximum": 5, "definitions": {"a": {int}}}"##);
    let mut ignoring = enforcing.clone();
    ignoring["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    assert_eq!(changes(&ignoring, &enforcing, ""), "breaks+");

    let not_null = schema(r#"{"type": ["string", "null"], "not": {"type": "null"}}"#);
    let or_null = json!({"anyOf": [{"type": "null"}, not_null]});
    assert_eq!(diff(&or_null, &not_null, "").status, 1);
}

#[test]
fn flags_say_which_changes_fail() {
    let old = schema(r#"{obj, "properties": {"a": {int}}}"#);
    let new = schema(r#"{obj, "properties": {"a": {int}, "b": {str}}}"#);
    let flags = ["", "--assume-closed", "--assume-closed --fail-on prompt", "--fail-on never"];
    assert_eq!(flags.map(|flags| diff(&old, &new, flags).status), [1, 0, 1, 0]);
    assert_eq!(diff(&old, &old, "--fail-on any").data, "No changes. The prompt is the same.\n");
}

#[test]
fn files_are_read_as_they_were_saved_and_a_bad_one_is_named() {
    let folder = Folder::new().with("saved.json", utf16(PERSON)).with("bad.json", "{\"type\": 7}");
    assert_eq!(folder.run("diff - saved.json --fail-on any", PERSON).status, 0);
    for (call, words) in [
        ("diff person.json bad.json", "bad.json: "),
        ("diff lost.json person.json", "lost.json: "),
        ("diff - person.json", "standard input: not JSON"),
        ("diff - -", "cannot both"),
    ] {
        let outcome = folder.run(call, "");
        assert!(outcome.status == 2 && outcome.notes.contains(words), "{}", outcome.notes);
    }
}

#[test]
fn definitions_that_double_at_each_level_are_compared_once_each() {
    let doubling = |maximum: u8| {
        let mut schema = json!({"$ref": "#/$defs/0"});
        for level in 0..40 {
            let next = json!({"$ref": format!("#/$defs/{}", level + 1)});
            schema["$defs"][level.to_string()] =
                json!({"type": "object", "properties": {"a": next, "b": next}});
        }
        schema["$defs"]["40"] = json!({"type": "integer", "maximum": maximum});
        schema
    };
    let way = "/a".repeat(39);
    assert_eq!(
        changes(&doubling(9), &doubling(8), ""),
        format!("{way}/a breaks+, {way}/b breaks+")
    );
}

#[test]
fn a_flag_may_name_a_field_that_only_one_schema_has() {
    let object = |properties| json!({"type": "object", "properties": properties, "additionalProperties": false});
    let text = json!({"type": "string"});
    let (old, new) = (object(json!({"a": text})), object(json!({"a": text, "b": text})));
    assert_eq!(changes(&old, &new, "--grounded /b"), "/b passes+");
    assert_eq!(diff(&old, &new, "--grounded /c").status, 2);
}
