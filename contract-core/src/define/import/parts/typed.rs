//! `type`, and the keywords about text, numbers and lists.

use std::collections::HashSet;

use contract_formats::{Format, Grammar};
use serde_json::Value;

use super::condition::excepted;
use super::keyword::{self, Keywords, TYPES, number_format};
use super::{Importer, Owner, SchemaError};
use crate::shape::{Comparison, Condition, Form, Part, Precision, Rule};

impl Importer<'_, '_> {
    pub(super) fn typed(&mut self, schema: &Keywords, at: &str) -> Result<Part, SchemaError> {
        let excepted = schema.get("not").and_then(excepted);
        let stated = keyword::types(schema, at)?;
        // With no `type`, a keyword passes every value that it is not about.
        let (meant, others): (Vec<_>, Vec<_>) =
            TYPES.into_iter().partition(|name| speaks_of(schema, name));
        if stated.is_none() && meant.is_empty() && excepted.is_none() {
            return Ok(Part::new(Form::Any));
        }
        let is_untyped = stated.is_none()
            && meant.len() == 1
            && excepted.is_none()
            && schema.get("format").and_then(Value::as_str).and_then(number_format).is_none();
        let mut seen = HashSet::new();
        let mut parts = Vec::new();
        for name in stated.unwrap_or_else(|| [meant, others].concat()) {
            if seen.insert(name) {
                parts.push(self.of_type(name, schema, at)?);
            }
        }
        Ok(self.of_any_type(parts, excepted, is_untyped))
    }

    fn of_type(&mut self, name: &str, schema: &Keywords, at: &str) -> Result<Part, SchemaError> {
        match name {
            "object" => self.object(schema, at),
            "array" => self.list(schema, at),
            "string" => self.text(schema, at),
            "integer" | "number" => number(name == "integer", schema, at),
            "boolean" => Ok(Part::new(Form::Boolean)),
            _ => Ok(Part::new(Form::Null)),
        }
    }

    fn of_any_type(
        &self,
        mut parts: Vec<Part>,
        excepted: Option<&[Value]>,
        is_untyped: bool,
    ) -> Part {
        for part in &mut parts {
            if matches!(part.form, Form::Text | Form::Integer { .. } | Form::Number(_)) {
                part.rules.extend(excepted.map(|values| Rule::except(values.iter().cloned())));
            }
        }
        let mut part = self.either(parts, false);
        part.is_untyped = is_untyped;
        part.value_mut().is_untyped = is_untyped;
        part
    }

    fn text(&mut self, schema: &Keywords, at: &str) -> Result<Part, SchemaError> {
        let mut part = Part::new(Form::Text);
        add_length(&mut part, schema, "Length", at)?;
        let mut pattern =
            |source: &str| self.patterns.get(source, &format!("{at}/pattern")).map(Rule::Pattern);
        match keyword::read(schema, "pattern", at, "text", Value::as_str)? {
            Some(r"\S") => part.rules.push(Rule::NonEmpty),
            Some(source) => part.rules.push(pattern(source)?),
            None => {}
        }
        let name = keyword::read(schema, "format", at, "text", Value::as_str)?.unwrap_or_default();
        if let Some(version) = keyword::uuid_version(name) {
            let of_version = pattern(&format!("^[0-9a-fA-F-]{{14}}{version}"))?;
            part.rules.extend([Rule::Format(Format::Uuid), of_version]);
        }
        part.rules.extend(Format::from_name(name).map(Rule::Format));
        // A Rust type is left these to its own `Deserialize`, so that its fingerprint holds.
        let grammar = Grammar::from_name(name).filter(|_| self.owner == Owner::Schema);
        part.rules.extend(grammar.map(Rule::Grammar));
        Ok(part)
    }

    fn list(&mut self, schema: &Keywords, at: &str) -> Result<Part, SchemaError> {
        let (first, rest) = item_keywords(schema);
        let mut parts = Vec::new();
        for (index, item) in
            keyword::list(schema, first, at)?.unwrap_or_default().iter().enumerate()
        {
            parts.push(self.part(item, &format!("{at}/{first}/{index}"))?);
        }
        let is_closed = schema.get(rest).is_some_and(|rest| *rest == false);
        let further = schema.get(rest).filter(|_| !is_closed).unwrap_or(&Value::Bool(true));
        let item = self.part(further, &format!("{at}/{rest}"))?;
        self.list_with(parts, item, is_closed, schema, at)
    }

    fn list_with(
        &mut self,
        leading: Vec<Part>,
        item: Part,
        is_closed: bool,
        schema: &Keywords,
        at: &str,
    ) -> Result<Part, SchemaError> {
        let mut part = Part::list(item);
        add_length(&mut part, schema, "Items", at)?;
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
        let least = keyword::count(schema, "minContains", at)?.unwrap_or(1);
        let most = keyword::count(schema, "maxContains", at)?;
        if schema.contains_key("contains") && (least > 0 || most.is_some()) {
            let item = Box::new(self.part_under(schema, "contains", at)?);
            part.conditions.push(Condition::Contains { item, least, most });
        }
        Ok(part)
    }
}

/// The `unevaluated` keywords do not count, since they become conditions on any type.
fn speaks_of(schema: &Keywords, type_name: &str) -> bool {
    let own = schema.keys().filter(|name| !name.starts_with("unevaluated"));
    own.filter_map(|name| keyword::assertion(name)?.about).any(|about| about == type_name)
}

/// The keywords for the leading items and for all further ones. Draft 7 lists the first under `items`.
pub(super) fn item_keywords(schema: &Keywords) -> (&'static str, &'static str) {
    if schema.get("items").is_some_and(Value::is_array) {
        ("items", "additionalItems")
    } else {
        ("prefixItems", "items")
    }
}

fn number(is_integer: bool, schema: &Keywords, at: &str) -> Result<Part, SchemaError> {
    let format = keyword::read(schema, "format", at, "text", Value::as_str)?;
    let form = match format.and_then(number_format) {
        Some(form) if !is_integer || matches!(form, Form::Integer { .. }) => form,
        _ if is_integer => Form::Integer { min: None, max: None },
        _ => Form::Number(Precision::Double),
    };
    let mut part = Part::new(form);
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

pub(super) fn add_length(
    part: &mut Part,
    schema: &Keywords,
    unit: &str,
    at: &str,
) -> Result<(), SchemaError> {
    let min = keyword::count(schema, &format!("min{unit}"), at)?;
    let max = keyword::count(schema, &format!("max{unit}"), at)?;
    part.rules.extend(min.or(max).map(|_| Rule::Length { min, max }));
    Ok(())
}
