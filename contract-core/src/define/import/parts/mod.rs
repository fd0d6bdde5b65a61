//! From plain schemas to parts. Schemas that must all hold are merged into one form where they can
//! be, since that gives the best messages, and what is left over becomes a condition.

mod condition;
mod conjoin;
mod cover;
mod object;
mod reference;
mod typed;
mod union;

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use super::budget::{Budget, DEEPEST, Patterns, too_deep};
use super::document::{ROOT, SchemaDocument};
use super::error::SchemaError;
use super::keyword::{self, Keywords};
use crate::shape::{Choice, Condition, Definition, Form, Outline, Part, Shape};
use crate::validate::fits;

/// How a schema is read. Each way is more sparing than the one before, and accepts the same values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    /// Only a target that holds itself is a definition.
    WrittenOut,
    /// Every target is one.
    Shared,
    /// Nothing is merged either, so nothing is copied.
    Unmerged,
}

impl Way {
    pub(super) const ALL: [Self; 3] = [Self::WrittenOut, Self::Shared, Self::Unmerged];

    /// How many values it may read for a document of `size` values. Writing each `$ref` out gives the
    /// plainest prompts and schemas, but only as long as they stay small.
    pub(super) fn budget(self, size: usize) -> usize {
        match self {
            Self::WrittenOut => 4 * size + 20_000,
            Self::Shared | Self::Unmerged => 20 * size + 100_000,
        }
    }
}

/// What has the last word on a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Schema,
    /// The schema describes a type with its own `Deserialize`. That is left to judge the formats that
    /// the first release did not know.
    RustType,
}

pub(super) struct Importer<'i, 'a> {
    document: &'i mut SchemaDocument<'a>,
    patterns: &'i mut Patterns,
    way: Way,
    budget: Budget,
    owner: Owner,
    definitions: Vec<Definition>,
    definition_names: HashSet<String>,
    /// The targets and merged schemas that are being read.
    open: Vec<reference::Key>,
    defined: HashMap<reference::Key, usize>,
    read_before: HashSet<reference::Key>,
    /// Definitions that were met too deep down to be read there.
    postponed: Vec<reference::Referent>,
    depth: usize,
}

impl<'i, 'a> Importer<'i, 'a> {
    pub(super) fn new(
        document: &'i mut SchemaDocument<'a>,
        patterns: &'i mut Patterns,
        way: Way,
        budget: Budget,
        definitions: Vec<Definition>,
        owner: Owner,
    ) -> Self {
        Self {
            document,
            patterns,
            way,
            budget,
            owner,
            definition_names: definitions
                .iter()
                .map(|definition| definition.name.clone())
                .collect(),
            definitions,
            open: Vec::new(),
            defined: HashMap::new(),
            read_before: HashSet::new(),
            postponed: Vec::new(),
            depth: 0,
        }
    }

    pub(super) fn outline(mut self) -> Result<Outline, SchemaError> {
        let source = self.target(ROOT);
        let root = self.read(&source)?;
        while let Some(source) = self.postponed.pop() {
            self.read(&source)?;
        }
        Ok(Outline { definitions: self.definitions, ..Outline::new(String::new(), 1, root) })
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
        if let Value::Bool(is_open) = schema {
            return Ok(if *is_open { Part::new(Form::Any) } else { Part::choice([]) });
        }
        let keywords = keyword::of(schema, at)?;
        let mut part = self.deeper(at, |importer| importer.described(keywords, at));
        if let Ok(part) = &mut part {
            annotate(part, keywords);
        }
        part
    }

    /// The part under `keyword`, which takes anything if it is not there.
    fn part_under(
        &mut self,
        schema: &Keywords,
        keyword: &str,
        at: &str,
    ) -> Result<Part, SchemaError> {
        self.part(schema.get(keyword).unwrap_or(&Value::Bool(true)), &format!("{at}/{keyword}"))
    }

    fn described(&mut self, schema: &Keywords, at: &str) -> Result<Part, SchemaError> {
        let is_alone = schema.keys().filter(|keyword| keyword::asserts(keyword)).count() == 1;
        match (schema.get("$ref"), schema.get("allOf").and_then(Value::as_array).map(Vec::as_slice))
        {
            (Some(Value::String(target)), _) if is_alone => self.referred(target, at),
            (_, Some([only])) if is_alone => self.part(only, &format!("{at}/allOf/0")),
            _ if self.way != Way::Unmerged && keyword::has_any(schema, &["$ref", "allOf"]) => {
                self.merged(schema.clone().into(), at)
            }
            _ => self.conditioned(schema, at),
        }
    }

    /// What the keywords about types and values say, or those of a union.
    fn form(&mut self, schema: &Keywords, at: &str) -> Result<Part, SchemaError> {
        let union = ["anyOf", "oneOf"].into_iter().find(|keyword| schema.contains_key(*keyword));
        if let Some(keyword) = union.filter(|_| self.way != Way::Unmerged) {
            return self.union(schema, keyword, at);
        }
        if schema.get("not").is_some_and(takes_anything) {
            return Ok(Part::choice([]));
        }
        self.typed(schema, at).and_then(|part| among_listed(schema, part, at))
    }
}

fn annotate(part: &mut Part, schema: &Keywords) {
    if let Some(description) = schema.get("description").and_then(Value::as_str) {
        part.description = Some(description.to_owned());
    }
    let example = schema.get("examples").and_then(|examples| examples.get(0));
    if let Some(example) = example.or(schema.get("example")) {
        part.example = Some(example.clone());
    }
}

fn takes_anything(schema: &Value) -> bool {
    *schema == true || schema.as_object().is_some_and(Map::is_empty)
}

/// A test of values against `part`. There is none yet if it needs a definition.
fn judge(part: &Part) -> Option<impl Fn(&Value) -> bool> {
    let refers = part.descendants().iter().any(|part| matches!(part.form, Form::Reference(_)));
    let shape = Shape::of_any_json();
    (!refers).then_some(move |value: &Value| fits(&shape, part, value))
}

/// `enum` and `const`, less the values that `part` refuses.
fn among_listed(schema: &Keywords, part: Part, at: &str) -> Result<Part, SchemaError> {
    let choice = |values: &[Value]| Part::choice(values.iter().cloned().map(Choice::new));
    let listed = keyword::list(schema, "enum", at)?;
    let mut values = match (schema.get("const"), listed) {
        (None, None) => return Ok(part),
        (None, Some(listed)) => listed.to_vec(),
        (Some(only), None) => vec![only.clone()],
        (Some(only), Some(listed)) => {
            let is_listed = fits(&Shape::of_any_json(), &choice(listed), only);
            is_listed.then(|| only.clone()).into_iter().collect()
        }
    };
    let is_judged = judge(&part).map(|fits| values.retain(fits)).is_some();
    let (nulls, values): (Vec<_>, Vec<_>) = values.into_iter().partition(Value::is_null);
    let mut among = match (nulls.is_empty(), values.is_empty()) {
        (true, _) => choice(&values),
        (false, true) => Part::new(Form::Null),
        (false, false) => choice(&values).nullable(),
    };
    among.conditions.extend((!is_judged).then(|| Condition::Also(Box::new(part))));
    Ok(among)
}
