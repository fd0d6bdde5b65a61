//! `type`, and the keywords that are about one type.

use std::collections::HashSet;

use contract_formats::{Format, Pattern};
use serde_json::{Value, json};

use super::keyword::{self, TYPES};
use super::{Importer, Keywords, SchemaError, child_path};
use crate::shape::{Absence, Comparison, Field, Form, Part, Precision, Rest, Rule};
use crate::text::excerpt;

impl Importer<'_> {
    pub(super) fn typed(&mut self, schema: &Keywords, at: &str) -> Result<Part, SchemaError> {
        let mut names = if let Some(names) = keyword::types(schema, at)? {
            names
        } else {
            // With no `type`, a keyword passes every value that it is not about.
            let (meant, others): (Vec<_>, Vec<_>) = TYPES.into_iter().partition(|(_, keywords)| {
                keywords.iter().any(|keyword| schema.contains_key(*keyword))
            });
            if meant.is_empty() && !schema.contains_key("not") {
                return Ok(Part::new(Form::Any));
            }
            meant.into_iter().chain(others).map(|(name, _)| name).collect()
        };
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(*name));
        let parts = names
            .into_iter()
            .map(|name| self.of_type(name, schema, at))
            .collect::<Result<_, _>>()?;
        Ok(self.either(parts, false))
    }

    fn of_type(&mut self, name: &str, schema: &Keywords, at: &str) -> Result<Part, SchemaError> {
        let excepted = excepted(schema, at)?;
        let mut part = match name {
            "object" => self.object(schema, at)?,
            "array" => self.list(schema, at)?,
            "string" => self.text(schema, at)?,
            "integer" | "number" => self.number(name == "integer", schema, at)?,
            "boolean" => Part::new(Form::Boolean),
            _ => Part::new(Form::Null),
        };
        if matches!(part.form, Form::Text | Form::Integer { .. } | Form::Number(_)) {
            part.rules.extend(excepted);
        }
        Ok(part)
    }

    fn unknown_format(&self, format: &str, at: &str) -> Result<(), SchemaError> {
        if self.is_built {
            return Ok(());
        }
        Err(SchemaError::new(
            &format!("{at}/format"),
            format!(
                "the format `{}` cannot be enforced; remove it, or write a `pattern`",
                excerpt(format, 60)
            ),
        ))
    }

    fn text(&self, schema: &Keywords, at: &str) -> Result<Part, SchemaError> {
        let mut part = with_length(Part::new(Form::Text), schema, "Length", at)?;
        let pattern = |source: &str| {
            Pattern::with_leading_lookahead(source).map(Rule::Pattern).map_err(|reason| {
                SchemaError::new(
                    &format!("{at}/pattern"),
                    format!("`pattern` cannot be enforced: {reason}"),
                )
            })
        };
        match keyword::read(schema, "pattern", at, "text", Value::as_str)? {
            Some(r"\S") => part.rules.push(Rule::NonEmpty),
            Some(source) => part.rules.push(pattern(source)?),
            None => {}
        }
        let Some(name) = keyword::read(schema, "format", at, "text", Value::as_str)? else {
            return Ok(part);
        };
        match (Format::from_name(name), name.strip_prefix("uuid")) {
            (Some(format), _) => part.rules.push(Rule::Format(format)),
            // pydantic's name for a UUID of one version.
            (_, Some(version @ ("1" | "3" | "4" | "5" | "6" | "7" | "8"))) => part.rules.extend([
                Rule::Format(Format::Uuid),
                pattern(&format!("^[0-9a-fA-F-]{{14}}{version}"))?,
            ]),
            _ if name == "password" || number_format(name).is_some() => {}
            _ => self.unknown_format(name, at)?,
        }
        Ok(part)
    }

    fn number(&self, is_integer: bool, schema: &Keywords, at: &str) -> Result<Part, SchemaError> {
        let format = keyword::read(schema, "format", at, "text", Value::as_str)?;
        let form = match format.and_then(number_format) {
            Some(form) if !is_integer || matches!(form, Form::Integer { .. }) => form,
            _ if is_integer => Form::Integer { min: None, max: None },
            _ => Form::Number(Precision::Double),
        };
        let mut part = Part::new(form);
        let is_unknown =
            |name: &&str| number_format(name).is_none() && Format::from_name(name).is_none();
        // Beside a list of types, the format may be meant for another of them.
        let is_only_type = schema.get("type").is_some_and(Value::is_string);
        if let Some(name) = format.filter(is_unknown).filter(|_| is_only_type) {
            self.unknown_format(name, at)?;
        }
        let ends = [
            ("minimum", Comparison::AtLeast),
            ("maximum", Comparison::AtMost),
            ("exclusiveMinimum", Comparison::Above),
            ("exclusiveMaximum", Comparison::Below),
        ];
        for (name, comparison) in ends {
            let bound = keyword::read(schema, name, at, "a number", keyword::number)?;
            part.rules.extend(bound.map(|bound| Rule::Range(comparison, bound)));
        }
        let positive = |value| keyword::number(value).filter(|step| step.double > 0.0);
        let step = keyword::read(schema, "multipleOf", at, "a number above 0", positive)?;
        part.rules.extend(step.map(Rule::MultipleOf));
        Ok(part)
    }

    fn list(&mut self, schema: &Keywords, at: &str) -> Result<Part, SchemaError> {
        // Draft 7 writes a tuple as a list under `items`.
        let (first, rest) = if schema.get("items").is_some_and(Value::is_array) {
            ("items", "additionalItems")
        } else {
            ("prefixItems", "items")
        };
        let placed = keyword::list(schema, first, at)?.unwrap_or_default().iter().enumerate();
        let leading: Vec<_> = placed
            .map(|(index, item)| self.part(item, &format!("{at}/{first}/{index}")))
            .collect::<Result<_, _>>()?;
        let is_closed = schema.get(rest).is_some_and(|rest| *rest == false);
        let item = self.part(
            schema.get(rest).filter(|_| !is_closed).unwrap_or(&Value::Bool(true)),
            &format!("{at}/{rest}"),
        )?;
        let mut part = with_length(Part::list(item), schema, "Items", at)?;
        part.rules
            .extend(is_closed.then_some(Rule::Length { min: None, max: Some(leading.len()) }));
        if !leading.is_empty() && part.length_bounds() == (leading.len(), Some(leading.len())) {
            part = Part::new(Form::Tuple(leading));
        } else {
            part.leading = leading;
        }
        if keyword::read(schema, "uniqueItems", at, "true or false", Value::as_bool)? == Some(true)
        {
            part.rules.push(Rule::Unique);
        }
        Ok(part)
    }

    fn object(&mut self, schema: &Keywords, at: &str) -> Result<Part, SchemaError> {
        let required: Vec<&str> =
            keyword::read(schema, "required", at, "a list of names", |names| {
                names.as_array()?.iter().map(Value::as_str).collect()
            })?
            .unwrap_or_default();
        let mut unlisted: HashSet<_> = required.iter().copied().collect();
        let mut fields = Vec::new();
        for (name, property) in keyword::members(schema, "properties", at)?.into_iter().flatten() {
            let absence =
                if unlisted.remove(name.as_str()) { Absence::Refused } else { Absence::Default };
            fields.push(Field {
                absence,
                ..Field::required(name, self.part(property, &child_path(at, "properties", name))?)
            });
        }
        let (others, place) = (
            schema.get("additionalProperties").unwrap_or(&Value::Bool(true)),
            format!("{at}/additionalProperties"),
        );
        for name in required.into_iter().filter(|name| unlisted.remove(name)) {
            self.spend(others, at)?;
            fields.push(Field::required(name, self.part(others, &place)?));
        }
        let rest = match (self.keyed(schema, !fields.is_empty(), at)?, others) {
            (Some(entries), _) => entries,
            (None, Value::Bool(false)) => Rest::Refused,
            (None, Value::Bool(true)) => Rest::Kept,
            (None, _) => Rest::Entries {
                key: Box::new(Part::new(Form::Text)),
                value: Box::new(self.part(others, &place)?),
            },
        };
        with_length(Part::object(fields, rest), schema, "Properties", at)
    }

    /// A map whose keys have rules: `propertyNames`, or one pattern that every key must match.
    fn keyed(
        &mut self,
        schema: &Keywords,
        has_fields: bool,
        at: &str,
    ) -> Result<Option<Rest>, SchemaError> {
        let names = schema
            .get("propertyNames")
            .filter(|names| **names != true && **names != json!({"type": "string"}));
        let patterns: Vec<_> =
            keyword::members(schema, "patternProperties", at)?.into_iter().flatten().collect();
        let others = schema.get("additionalProperties").unwrap_or(&Value::Bool(true));
        let (keyword, key, value) = match (names, patterns.as_slice()) {
            (None, []) => return Ok(None),
            (Some(names), []) if !has_fields => {
                ("propertyNames", json!({"type": "string", "allOf": [names]}), others)
            }
            (None, [(pattern, value)]) if !has_fields && *others == false => {
                ("patternProperties", json!({"type": "string", "pattern": pattern}), *value)
            }
            (_, []) => {
                return Err(SchemaError::new(
                    &format!("{at}/propertyNames"),
                    "`propertyNames` beside named properties cannot be enforced",
                ));
            }
            _ => {
                return Err(SchemaError::new(
                    &format!("{at}/patternProperties"),
                    "`patternProperties` is enforced only as one \
                     pattern, beside `additionalProperties: false` alone",
                ));
            }
        };
        let place = format!("{at}/{keyword}");
        Ok(Some(Rest::Entries {
            key: Box::new(self.part(&key, &place)?),
            value: Box::new(self.part(value, &place)?),
        }))
    }
}

fn with_length(
    mut part: Part,
    schema: &Keywords,
    unit: &str,
    at: &str,
) -> Result<Part, SchemaError> {
    let (min, max) = (
        keyword::count(schema, &format!("min{unit}"), at)?,
        keyword::count(schema, &format!("max{unit}"), at)?,
    );
    part.rules.extend(min.or(max).map(|_| Rule::Length { min, max }));
    Ok(part)
}

/// `not`, where it only lists text and numbers.
fn excepted(schema: &Keywords, at: &str) -> Result<Option<Rule>, SchemaError> {
    keyword::read(
        schema,
        "not",
        at,
        "an `enum` or `const` of text and numbers, to be enforced",
        |negated| {
            let only = negated.as_object().filter(|negated| negated.len() == 1)?;
            let values = only
                .get("const")
                .map(std::slice::from_ref)
                .or_else(|| Some(only.get("enum")?.as_array()?))?;
            values
                .iter()
                .all(|value| value.is_string() || value.is_number())
                .then(|| Rule::Except(values.to_vec()))
        },
    )
}

/// The names that schemars and OpenAPI give to number types, such as `uint8`.
fn number_format(name: &str) -> Option<Form> {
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
