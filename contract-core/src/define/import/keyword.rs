//! The keywords that are known, and the values that they take.

use contract_formats::{Format, Grammar};
use serde_json::{Map, Value};

use super::draft::Draft;
use super::error::SchemaError;
use crate::shape::{Bound, Form, Precision};
use crate::text::pointer_token;

pub(super) type Keywords = Map<String, Value>;

/// The importer's own: a list of schemas that must hold too, and could not be merged.
pub(super) const ALSO: &str = "$also";
/// The importer's own: a list of schemas with `unevaluated` keywords, as they were before merging.
pub(super) const UNEVALUATED: &str = "$unevaluated";
/// The importer's own: the path and the reason of an error, for when the schema is used.
pub(super) const REFUSED: &str = "$refused";

/// They say nothing about which values are valid, and nobody expects them to.
#[rustfmt::skip]
pub(super) const ANNOTATIONS: [&str; 21] = [
    "$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary", "$comment",
    "title", "description", "markdownDescription", "default", "example", "examples", "deprecated",
    "readOnly", "writeOnly", "discriminator", "propertyOrdering", "externalDocs", "xml",
];

pub(super) const DEFINITIONS: [&str; 2] = ["$defs", "definitions"];

pub(super) const TYPES: [&str; 6] = ["object", "array", "string", "number", "boolean", "null"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Takes {
    /// Or a list of them, for `allOf` and the like.
    Schemas,
    /// An object whose values are schemas or lists of names.
    NamedSchemas,
    Names,
    Values,
    Number,
    Flag,
    Text,
    Anything,
}

/// A keyword that can refuse a value.
pub(super) struct Assertion {
    pub(super) name: &'static str,
    pub(super) takes: Takes,
    /// The type that it is about, if it passes all others.
    pub(super) about: Option<&'static str>,
    pub(super) since: Draft,
}

macro_rules! assertions {
    ($($about:expr => { $($name:literal: $takes:ident $since:ident),* $(,)? })*) => {
        pub(super) const ASSERTIONS: &[Assertion] = &[$($(
            Assertion { name: $name, takes: Takes::$takes, about: $about, since: Draft::$since },
        )*)*];
    };
}

// A schema of draft 3 is read as one of draft 4 where the two do not clash.
assertions! {
    None => {
        "type": Text Three, "enum": Values Three, "const": Anything Six, "nullable": Flag Three,
        "$ref": Text Three, "$recursiveRef": Text Of2019, "$dynamicRef": Text Of2020,
        "allOf": Schemas Three, "anyOf": Schemas Three, "oneOf": Schemas Three, "not": Schemas Three,
        "if": Schemas Seven, "then": Schemas Seven, "else": Schemas Seven,
    }
    Some("object") => {
        "properties": NamedSchemas Three, "patternProperties": NamedSchemas Three,
        "additionalProperties": Schemas Three, "unevaluatedProperties": Schemas Of2019,
        "required": Names Three, "propertyNames": Schemas Six,
        "minProperties": Number Three, "maxProperties": Number Three,
        "dependencies": NamedSchemas Three, "dependentRequired": NamedSchemas Of2019,
        "dependentSchemas": NamedSchemas Of2019,
    }
    Some("array") => {
        "items": Schemas Three, "prefixItems": Schemas Of2020, "additionalItems": Schemas Three,
        "unevaluatedItems": Schemas Of2019, "minItems": Number Three, "maxItems": Number Three,
        "uniqueItems": Flag Three, "contains": Schemas Six,
        "minContains": Number Of2019, "maxContains": Number Of2019,
    }
    Some("string") => {
        "minLength": Number Three, "maxLength": Number Three, "pattern": Text Three, "format": Text Three,
    }
    Some("number") => {
        "minimum": Number Three, "maximum": Number Three, "exclusiveMinimum": Number Three,
        "exclusiveMaximum": Number Three, "multipleOf": Number Three,
    }
}

pub(super) fn assertion(keyword: &str) -> Option<&'static Assertion> {
    ASSERTIONS.iter().find(|assertion| assertion.name == keyword)
}

/// Whether the keyword can refuse a value.
pub(super) fn asserts(keyword: &str) -> bool {
    assertion(keyword).is_some() || [ALSO, UNEVALUATED, REFUSED].contains(&keyword)
}

pub(super) fn has_any(schema: &Keywords, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| schema.contains_key(*keyword))
}

/// Adds to one of the importer's own lists.
pub(super) fn append(schema: &mut Keywords, keyword: &str, item: Value) {
    if let Value::Array(items) = schema.entry(keyword).or_insert(Value::Array(Vec::new())) {
        items.push(item);
    }
}

/// The keywords of a schema that is neither `true` nor `false`.
pub(super) fn of<'a>(schema: &'a Value, at: &str) -> Result<&'a Keywords, SchemaError> {
    let keywords = schema
        .as_object()
        .ok_or_else(|| SchemaError::new(at, "a schema is an object, true or false"))?;
    match keywords.get(REFUSED).map(|refusal| (refusal[0].as_str(), refusal[1].as_str())) {
        Some((Some(path), Some(reason))) => Err(SchemaError::new(path, reason)),
        _ => Ok(keywords),
    }
}

/// The place of a member. One that is too long to be shown stops growing.
pub(super) fn below(at: &str, name: &str) -> String {
    const LONGEST: usize = 1000;
    if at.len() > LONGEST {
        return at.to_owned();
    }
    let name = &name[..name.floor_char_boundary(LONGEST)];
    format!("{at}/{}", pointer_token(name))
}

/// Whether a schema's `type` allows values of the type `name`. An integer counts as a number.
pub(super) fn allows_type(schema: &Keywords, name: &str) -> bool {
    let is_it = |given: &Value| given == name || (name == "number" && given == "integer");
    schema.get("type").is_none_or(|types| one_or_many(types).iter().any(is_it))
}

pub(super) fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

pub(super) fn is_type(name: &str) -> bool {
    name == "integer" || TYPES.contains(&name)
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
        let bound =
            number(value).filter(|bound| bound.exact.is_integer() && bound.double >= 0.0)?;
        // Generators write the largest number of their language for "no limit".
        Some(bound.integer.and_then(|count| count.try_into().ok()).unwrap_or(usize::MAX))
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
            one_or_many(value)
                .iter()
                .map(|name| name.as_str().filter(|name| is_type(name)))
                .collect()
        },
    )
}

/// pydantic's name for a UUID of one version.
pub(super) fn uuid_version(format: &str) -> Option<&str> {
    format
        .strip_prefix("uuid")
        .filter(|version| ["1", "3", "4", "5", "6", "7", "8"].contains(version))
}

pub(super) fn is_text_format(name: &str) -> bool {
    Format::from_name(name).is_some()
        || Grammar::from_name(name).is_some()
        || uuid_version(name).is_some()
}

/// The names that schemars and OpenAPI give to number types, such as `uint8`.
pub(super) fn number_format(name: &str) -> Option<Form> {
    let bits = |width: &str| {
        if width.is_empty() {
            Some(64)
        } else {
            width.parse::<u32>().ok().filter(|bits| (8..=128).contains(bits))
        }
    };
    match (name, name.strip_prefix("uint").and_then(bits), name.strip_prefix("int").and_then(bits))
    {
        ("float", ..) => Some(Form::Number(Precision::Single)),
        ("double", ..) => Some(Form::Number(Precision::Double)),
        (_, Some(bits), _) => {
            Some(Form::Integer { min: Some(0), max: Some(u128::MAX >> (128 - bits)) })
        }
        (_, _, Some(bits)) => Some(Form::Integer {
            min: Some(i128::MIN >> (128 - bits)),
            max: Some(u128::MAX >> (129 - bits)),
        }),
        _ => None,
    }
}
