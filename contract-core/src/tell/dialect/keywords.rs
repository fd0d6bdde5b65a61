//! Says the same in the keywords that a provider knows.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::Dialect;

type Keywords = Map<String, Value>;

pub(super) fn rewrite(schema: &mut Keywords, dialect: Dialect) {
    nullable_enum_as_any_of(schema);
    reference_without_siblings(schema);
    match dialect {
        Dialect::Gemini => enum_of_text_or_numbers(schema),
        Dialect::OpenAi => enum_of_plain_texts(schema),
        Dialect::DeepSeek => const_as_enum(schema),
        Dialect::Bailian => untyped_map(schema),
        _ => {}
    }
    for_each_child(schema, &|child| rewrite(child, dialect));
}

/// Ollama keeps the `enum` of a tool's property, and drops its `const`.
pub(super) fn rewrite_for_ollama_tool(schema: &mut Keywords) {
    const_as_enum(schema);
    for_each_child(schema, &rewrite_for_ollama_tool);
}

fn for_each_child(schema: &mut Keywords, change: &dyn Fn(&mut Keywords)) {
    for (keyword, value) in schema {
        let children: Vec<_> = match (keyword.as_str(), value) {
            ("properties" | "$defs", Value::Object(schemas)) => schemas.values_mut().collect(),
            ("anyOf" | "prefixItems", Value::Array(schemas)) => schemas.iter_mut().collect(),
            ("items" | "additionalProperties", schema) => vec![schema],
            _ => continue,
        };
        children.into_iter().filter_map(Value::as_object_mut).for_each(change);
    }
}

/// Anthropic refuses a list of types beside `enum`, and Gemini a `null` in it.
fn nullable_enum_as_any_of(schema: &mut Keywords) {
    let Some(kind) = schema.get("type").and_then(|types| types.get(0)).cloned() else { return };
    let Some(Value::Array(mut values)) = schema.shift_remove("enum") else { return };
    values.retain(|value| !value.is_null());
    schema.shift_remove("type");
    schema.insert("anyOf".into(), json!([{"type": kind, "enum": values}, {"type": "null"}]));
}

fn reference_without_siblings(schema: &mut Keywords) {
    if schema.len() > 1
        && let Some(target) = schema.shift_remove("$ref")
    {
        schema.insert("anyOf".into(), json!([{"$ref": target}]));
    }
}

fn const_as_enum(schema: &mut Keywords) {
    if let Some(value) = schema.shift_remove("const") {
        schema.insert("enum".into(), json!([value]));
    }
}

fn enum_of_text_or_numbers(schema: &mut Keywords) {
    const_as_enum(schema);
    let has_others =
        |values: &&Vec<Value>| values.iter().any(|value| !value.is_string() && !value.is_number());
    if let Some(values) = schema.get("enum").and_then(Value::as_array).filter(has_others) {
        remark(schema, &format!("Must be one of {}.", json!(values)));
        schema.shift_remove("enum");
    }
}

/// OpenAI's strict mode refuses a quote or a line break in a literal.
fn enum_of_plain_texts(schema: &mut Keywords) {
    let values = match (schema.get("enum"), schema.get("const")) {
        (Some(Value::Array(values)), _) => values.as_slice(),
        (_, Some(value)) => std::slice::from_ref(value),
        _ => return,
    };
    let is_refused = |character: char| character == '"' || character.is_control();
    if !values.iter().filter_map(Value::as_str).any(|text| text.contains(is_refused)) {
        return;
    }
    let type_of = |value: &Value| match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        _ => "string",
    };
    let types: BTreeSet<_> = values.iter().map(type_of).collect();
    remark(schema, &format!("Must be one of {}.", json!(values)));
    schema.retain(|keyword, _| keyword != "enum" && keyword != "const");
    schema.insert("type".into(), if types.len() == 1 { json!("string") } else { json!(types) });
}

/// Bailian documents `additionalProperties` as a boolean.
fn untyped_map(schema: &mut Keywords) {
    if let Some(values) = schema.get_mut("additionalProperties").filter(|values| values.is_object())
    {
        let values = std::mem::replace(values, true.into());
        remark(schema, &format!("Each value fits {values}."));
    }
}

pub(super) fn remark(schema: &mut Keywords, remark: &str) {
    let before = schema.get("description").and_then(Value::as_str).unwrap_or_default();
    schema.insert("description".into(), format!("{before} {remark}").trim_start().into());
}
