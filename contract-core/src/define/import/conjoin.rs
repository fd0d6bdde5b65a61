//! Merges schemas that must all hold into one: `allOf`, and `$ref` beside other keywords.

use serde_json::{Value, json};

use super::{Importer, Keywords, SchemaError, keyword};
use crate::json::Canonical;

/// The keywords of each group depend on one another, so two schemas cannot just pool them.
const OBJECT: [&str; 3] = ["properties", "additionalProperties", "patternProperties"];
const LIST: [&str; 3] = ["items", "prefixItems", "additionalItems"];

impl Importer<'_> {
    /// The same schema with no `$ref` or `allOf` at its top.
    pub(super) fn flattened(&mut self, schema: &Value, at: &str) -> Result<Keywords, SchemaError> {
        self.spend(schema, at)?;
        let mut merged = match schema {
            Value::Bool(true) => return Ok(Keywords::new()),
            Value::Bool(false) => {
                return Ok([("enum".to_owned(), json!([]))].into_iter().collect());
            }
            Value::Object(schema) => schema.clone(),
            _ => return Err(SchemaError::new(at, "a schema is an object, true or false")),
        };
        keyword::refuse_unknown(&merged, at)?;
        let reference = keyword::read(&merged, "$ref", at, "text", Value::as_str)?;
        let target = reference
            .map(|reference| {
                self.target(reference, at).map(|target| (target.clone(), reference.to_owned()))
            })
            .transpose()?;
        let conjuncts = keyword::list(&merged, "allOf", at)?.unwrap_or_default().iter().enumerate();
        let others: Vec<_> = target
            .into_iter()
            .chain(conjuncts.map(|(index, schema)| (schema.clone(), format!("{at}/allOf/{index}"))))
            .collect();
        merged.retain(|keyword, _| {
            !matches!(keyword.as_str(), "$ref" | "allOf" | "$id" | "$defs" | "definitions")
        });
        for (other, place) in others {
            let other = self.deeper(at, |importer| importer.flattened(&other, &place))?;
            merged = self.conjoin(merged, other, at)?;
        }
        Ok(merged)
    }

    fn conjoin(
        &mut self,
        mut left: Keywords,
        mut right: Keywords,
        at: &str,
    ) -> Result<Keywords, SchemaError> {
        let clash = |keyword: &str| {
            SchemaError::new(
                &format!("{at}/{keyword}"),
                format!(
                    "two values of `{keyword}` must both hold here, \
                     which cannot be enforced; write them as one"
                ),
            )
        };
        let has = |schema: &Keywords, group: &[&str]| {
            group.iter().any(|keyword| schema.contains_key(*keyword))
        };
        let is_placed = |schema: &Keywords| {
            has(schema, &LIST[1..]) || schema.get("items").is_some_and(Value::is_array)
        };
        if has(&left, &LIST) && has(&right, &LIST) && (is_placed(&left) || is_placed(&right)) {
            return Err(clash("items"));
        }
        if has(&left, &OBJECT) && has(&right, &OBJECT) {
            if has(&left, &OBJECT[2..]) || has(&right, &OBJECT[2..]) {
                return Err(clash("patternProperties"));
            }
            let properties = self.properties_of_both(&left, &right, at)?;
            left.insert("properties".into(), properties.into());
            right.shift_remove("properties");
        }
        let types = keyword::types(&left, at)?
            .zip(keyword::types(&right, at)?)
            .map(|(left, right)| json!(common_types(&left, &right)));
        for (keyword, value) in right {
            let Some(known) = left.get_mut(&keyword) else {
                left.insert(keyword, value);
                continue;
            };
            *known = match (keyword.as_str(), known.take(), value) {
                (_, known, value) if !keyword::asserts(&keyword) || known == value => known,
                ("type", ..) => types.clone().unwrap_or_default(),
                ("items" | "additionalProperties" | "propertyNames", known, value) => {
                    both(Some(known), Some(value))
                }
                ("required", Value::Array(known), Value::Array(more)) => {
                    [known, more].concat().into()
                }
                ("uniqueItems", ..) => true.into(),
                ("enum", Value::Array(known), Value::Array(others)) => {
                    let others: std::collections::HashSet<_> =
                        others.iter().map(Canonical::from).collect();
                    known
                        .iter()
                        .filter(|value| others.contains(&Canonical::from(*value)))
                        .cloned()
                        .collect()
                }
                (_, known, value) => {
                    tighter(&keyword, known, value).ok_or_else(|| clash(&keyword))?
                }
            };
        }
        Ok(left)
    }

    /// A name that only one side lists falls under the other's `additionalProperties`.
    fn properties_of_both(
        &mut self,
        left: &Keywords,
        right: &Keywords,
        at: &str,
    ) -> Result<Keywords, SchemaError> {
        let listed =
            [keyword::members(left, "properties", at)?, keyword::members(right, "properties", at)?];
        let mut properties = Keywords::new();
        for name in listed.into_iter().flatten().flat_map(Keywords::keys) {
            let side = |schema: &Keywords| {
                schema
                    .get("properties")
                    .and_then(|listed| listed.get(name))
                    .or(schema.get("additionalProperties"))
                    .cloned()
            };
            let merged = both(side(left), side(right));
            self.spend(&merged, at)?;
            properties.insert(name.clone(), merged);
        }
        Ok(properties)
    }
}

fn both(left: Option<Value>, right: Option<Value>) -> Value {
    match (left, right) {
        (Some(Value::Bool(false)), _) | (_, Some(Value::Bool(false))) => false.into(),
        (Some(left), Some(right)) if left != right => json!({"allOf": [left, right]}),
        (left, right) => left.or(right).unwrap_or(true.into()),
    }
}

fn common_types<'a>(left: &[&'a str], right: &[&'a str]) -> Vec<&'a str> {
    let takes = |names: &[&str], name: &str| {
        names.contains(&name) || (name == "integer" && names.contains(&"number"))
    };
    left.iter()
        .chain(right)
        .copied()
        .filter(|name| takes(left, name) && takes(right, name))
        .collect()
}

fn tighter(keyword: &str, left: Value, right: Value) -> Option<Value> {
    let is_left_lower = keyword::number(&left)?.exact < keyword::number(&right)?.exact;
    let keyword = keyword.trim_start_matches("exclusive").to_lowercase();
    let is_floor = keyword.starts_with("min");
    (is_floor || keyword.starts_with("max")).then_some(if is_floor == is_left_lower {
        right
    } else {
        left
    })
}
