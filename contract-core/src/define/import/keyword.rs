//! The keywords that are known, and the values that they take.

use serde_json::Value;

use super::{Keywords, SchemaError};
use crate::shape::Bound;
use crate::text::excerpt;

const ANNOTATIONS: [&str; 17] = [
    "$schema",
    "$comment",
    "$defs",
    "definitions",
    "title",
    "description",
    "markdownDescription",
    "default",
    "example",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
    "discriminator",
    "contentMediaType",
    "contentEncoding",
    "propertyOrdering",
];

const GENERAL: [&str; 8] = ["type", "enum", "const", "$ref", "allOf", "anyOf", "oneOf", "not"];

/// Each type, with the keywords that are about it.
pub(super) const TYPES: [(&str, &[&str]); 6] = [
    (
        "object",
        &[
            "properties",
            "required",
            "additionalProperties",
            "patternProperties",
            "propertyNames",
            "minProperties",
            "maxProperties",
        ],
    ),
    ("array", &["items", "prefixItems", "additionalItems", "minItems", "maxItems", "uniqueItems"]),
    ("string", &["minLength", "maxLength", "pattern", "format"]),
    ("number", &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]),
    ("boolean", &[]),
    ("null", &[]),
];

/// Whether the keyword can refuse a value.
pub(super) fn asserts(keyword: &str) -> bool {
    !(ANNOTATIONS.contains(&keyword) || keyword == "$id" || keyword.starts_with("x-"))
}

pub(super) fn refuse_unknown(schema: &Keywords, at: &str) -> Result<(), SchemaError> {
    let is_known = |keyword: &str| match keyword {
        // Below the root it would change what each `$ref` means.
        "$id" => at == "#",
        _ => {
            !asserts(keyword)
                || GENERAL.contains(&keyword)
                || TYPES.iter().any(|(_, keywords)| keywords.contains(&keyword))
        }
    };
    match schema.keys().find(|keyword| !is_known(keyword)) {
        Some(keyword) => Err(SchemaError::new(
            &format!("{at}/{keyword}"),
            format!(
                "the keyword `{}` cannot be enforced; remove it, or say the same with other keywords",
                excerpt(keyword, 60)
            ),
        )),
        None => Ok(()),
    }
}

pub(super) fn read<'a, T>(
    schema: &'a Keywords,
    keyword: &str,
    at: &str,
    wanted: &str,
    convert: impl FnOnce(&'a Value) -> Option<T>,
) -> Result<Option<T>, SchemaError> {
    schema
        .get(keyword)
        .map(|value| {
            convert(value).ok_or_else(|| {
                SchemaError::new(
                    &format!("{at}/{keyword}"),
                    format!("`{keyword}` must be {wanted}"),
                )
            })
        })
        .transpose()
}

pub(super) fn list<'a>(
    schema: &'a Keywords,
    keyword: &str,
    at: &str,
) -> Result<Option<&'a [Value]>, SchemaError> {
    read(schema, keyword, at, "a list", |value| value.as_array().map(Vec::as_slice))
}

pub(super) fn members<'a>(
    schema: &'a Keywords,
    keyword: &str,
    at: &str,
) -> Result<Option<&'a Keywords>, SchemaError> {
    read(schema, keyword, at, "an object", Value::as_object)
}

pub(super) fn number(value: &Value) -> Option<Bound> {
    Bound::parse(&value.as_number()?.to_string())
}

pub(super) fn count(
    schema: &Keywords,
    keyword: &str,
    at: &str,
) -> Result<Option<usize>, SchemaError> {
    read(schema, keyword, at, "a whole number from 0", |value| {
        number(value)?.integer?.try_into().ok()
    })
}

/// The names under `type`, if it is there.
pub(super) fn types<'a>(
    schema: &'a Keywords,
    at: &str,
) -> Result<Option<Vec<&'a str>>, SchemaError> {
    read(
        schema,
        "type",
        at,
        "object, array, string, number, integer, boolean or null, or a list of those",
        |value| {
            let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter();
            names
                .map(|name| {
                    name.as_str().filter(|name| {
                        *name == "integer" || TYPES.iter().any(|(known, _)| known == name)
                    })
                })
                .collect()
        },
    )
}
