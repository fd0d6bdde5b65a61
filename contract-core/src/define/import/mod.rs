//! From a JSON Schema to a [`Shape`]. Each keyword is enforced, or refused by name and place.

mod conjoin;
mod keyword;
mod reference;
mod typed;
mod union;

use std::collections::HashMap;

use serde_json::{Map, Value};

use crate::shape::{Choice, Definition, Form, Outline, Part, Shape};
use crate::text::excerpt;
use crate::validate::fits;

type Keywords = Map<String, Value>;

/// The most values in a schema, with every `$ref` written out.
const MOST_VALUES: usize = 1_000_000;
const DEEPEST: usize = 64;

/// A JSON Schema that cannot be enforced as it stands.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}: {reason}", excerpt(.path, 200))]
pub struct SchemaError {
    path: String,
    reason: String,
}

impl SchemaError {
    fn new(path: &str, reason: impl Into<String>) -> Self {
        Self { path: path.to_owned(), reason: reason.into() }
    }

    /// The place in the schema, such as `#/properties/age/if`.
    pub fn path(&self) -> &str {
        &self.path
    }
}

impl Shape {
    /// A contract that is only known at run time. Its name is the schema's `title`. As JSON Schema
    /// has it, an object takes unknown fields unless `additionalProperties` says otherwise.
    ///
    /// ```
    /// use contract_core::{Guard, Shape};
    ///
    /// let schema = r#"{"type": "array", "items": {"type": "integer", "minimum": 1}}"#;
    /// let guard = Guard::from_shape(Shape::from_schema(&schema.parse()?)?);
    /// assert_eq!(guard.check("[1, 0]").unwrap_err().violations()[0].path(), "/1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The schema has a keyword that cannot be enforced, a `$ref` to another document or to itself,
    /// over 64 levels, or over a million values with each `$ref` written out.
    pub fn from_schema(schema: &Value) -> Result<Self, SchemaError> {
        let mut definitions = Vec::new();
        let mut root = import(schema, &mut definitions, false)?;
        let name = schema
            .get("title")
            .and_then(Value::as_str)
            .map_or_else(|| "answer".to_owned(), |title| excerpt(title, 120));
        if let Form::Reference(index) = root.form {
            root.absorb(definitions[index].part.clone());
        }
        Ok(Self::new(Outline { definitions, ..Outline::new(name, 1, root) }))
    }
}

/// With `is_built`, a type's own `Deserialize` has the last word, so it is left the formats that
/// are not known here.
pub(crate) fn import(
    schema: &Value,
    definitions: &mut Vec<Definition>,
    is_built: bool,
) -> Result<Part, SchemaError> {
    let mut importer = Importer {
        document: schema,
        definitions,
        is_built,
        open: Vec::new(),
        recursive: HashMap::new(),
        budget: MOST_VALUES,
        depth: 0,
    };
    importer.spend(schema, "#")?;
    let root = importer.referred("#", "#")?;
    let outline = Outline {
        definitions: definitions.clone(),
        ..Outline::new(String::new(), 1, Part::new(Form::Any))
    };
    match outline.empty_loop() {
        Some(index) => Err(SchemaError::new(
            "#",
            format!(
                "`$ref` loops through `{}` with no object or list between",
                outline.definitions[index].name
            ),
        )),
        None => Ok(root),
    }
}

struct Importer<'a> {
    document: &'a Value,
    definitions: &'a mut Vec<Definition>,
    is_built: bool,
    /// The references that are being followed.
    open: Vec<String>,
    /// The definition of each reference that turned out to hold itself.
    recursive: HashMap<String, usize>,
    budget: usize,
    depth: usize,
}

impl Importer<'_> {
    /// Charges for reading or copying `value`.
    fn spend(&mut self, value: &Value, at: &str) -> Result<(), SchemaError> {
        let mut waiting = vec![(value, 0)];
        while let Some((value, depth)) = waiting.pop() {
            let cost = 1 + value.as_str().map_or(0, |text| text.len() / 64);
            let too_large = || {
                SchemaError::new(
                    at,
                    format!(
                        "the schema has over {MOST_VALUES} values with each `$ref` written out; split it"
                    ),
                )
            };
            self.budget = self.budget.checked_sub(cost).ok_or_else(too_large)?;
            if depth > 4 * DEEPEST {
                return Err(too_deep(at));
            }
            let children = value
                .as_array()
                .into_iter()
                .flatten()
                .chain(value.as_object().into_iter().flat_map(Map::values));
            waiting.extend(children.map(|child| (child, depth + 1)));
        }
        Ok(())
    }

    fn deeper<R>(
        &mut self,
        at: &str,
        step: impl FnOnce(&mut Self) -> Result<R, SchemaError>,
    ) -> Result<R, SchemaError> {
        if self.depth >= DEEPEST {
            return Err(too_deep(at));
        }
        self.depth += 1;
        let outcome = step(self);
        self.depth -= 1;
        outcome
    }

    fn part(&mut self, schema: &Value, at: &str) -> Result<Part, SchemaError> {
        let schema = match schema {
            Value::Bool(true) => return Ok(Part::new(Form::Any)),
            Value::Bool(false) => return Ok(never()),
            Value::Object(schema) => schema,
            _ => return Err(SchemaError::new(at, "a schema is an object, true or false")),
        };
        keyword::refuse_unknown(schema, at)?;
        let mut part = self.deeper(at, |importer| importer.described(schema, at))?;
        part.description = schema
            .get("description")
            .and_then(Value::as_str)
            .map(str::to_owned)
            .or(part.description);
        part.example = schema
            .get("examples")
            .and_then(|examples| examples.get(0))
            .or(schema.get("example"))
            .cloned()
            .or(part.example);
        Ok(part)
    }

    fn described(&mut self, schema: &Keywords, at: &str) -> Result<Part, SchemaError> {
        let is_alone = schema.keys().filter(|keyword| keyword::asserts(keyword)).count() == 1;
        match (schema.get("$ref"), schema.get("allOf").and_then(Value::as_array).map(Vec::as_slice))
        {
            (Some(Value::String(target)), _) if is_alone => return self.referred(target, at),
            (_, Some([only])) if is_alone => return self.part(only, &format!("{at}/allOf/0")),
            _ => {}
        }
        if schema.contains_key("$ref") || schema.contains_key("allOf") {
            let merged = self.flattened(&schema.clone().into(), at)?;
            return self.part(&merged.into(), at);
        }
        if let Some(keyword) =
            ["anyOf", "oneOf"].into_iter().find(|keyword| schema.contains_key(*keyword))
        {
            return self.union(schema, keyword, at);
        }
        if schema.get("not").is_some_and(|negated| {
            *negated == true || negated.as_object().is_some_and(Map::is_empty)
        }) {
            return Ok(never());
        }
        let part = self.typed(schema, at)?;
        Self::among_listed(schema, part, at)
    }

    /// `enum` and `const`, less the values that the other keywords refuse.
    fn among_listed(schema: &Keywords, part: Part, at: &str) -> Result<Part, SchemaError> {
        let choice = |values: &[Value]| {
            Part::new(Form::Choice(values.iter().cloned().map(Choice::new).collect()))
        };
        let listed = keyword::list(schema, "enum", at)?;
        let Some(values) = schema.get("const").map(std::slice::from_ref).or(listed) else {
            return Ok(part);
        };
        if part.descendants().iter().any(|part| matches!(part.form, Form::Reference(_))) {
            return Err(SchemaError::new(
                at,
                "`enum` or `const` beside a recursive `$ref` cannot be enforced",
            ));
        }
        let others = [Some(part), listed.filter(|_| schema.contains_key("const")).map(choice)];
        let shape = Shape::new(Outline::new(String::new(), 1, Part::new(Form::Any)));
        let allowed = values
            .iter()
            .filter(|value| others.iter().flatten().all(|part| fits(&shape, part, value)));
        let (nulls, values): (Vec<_>, Vec<_>) = allowed.cloned().partition(Value::is_null);
        Ok(match (nulls.is_empty(), values.is_empty()) {
            (true, _) => choice(&values),
            (false, true) => Part::new(Form::Null),
            (false, false) => choice(&values).nullable(),
        })
    }
}

fn too_deep(at: &str) -> SchemaError {
    SchemaError::new(
        at,
        format!(
            "the schema nests over {DEEPEST} levels deep, or a \
             `$ref` that is combined with other keywords loops"
        ),
    )
}

fn never() -> Part {
    Part::new(Form::Choice(Vec::new()))
}

fn child_path(at: &str, keyword: &str, name: &str) -> String {
    format!("{at}/{keyword}/{}", name.replace('~', "~0").replace('/', "~1"))
}
