//! Targets of `$ref` and merged schemas, which are described in place or become definitions.

use std::rc::Rc;

use serde_json::Value;

use super::{Importer, SchemaError, Way};
use crate::shape::{Definition, Form, Part, plain_name};

/// From this depth on a definition is read later, so that a long chain of them needs no stack.
const DEEPEST_ENTRY: usize = 16;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Target(Rc<str>),
    /// The JSON of a schema that is merged.
    Merged(Rc<str>),
    /// The JSON of a schema that is read away from its own place.
    Borrowed(Rc<str>),
}

/// A schema that is read in place, or that a definition refers to.
pub(super) struct Referent {
    key: Key,
    schema: Rc<Value>,
    at: String,
}

impl Importer<'_, '_> {
    pub(super) fn target(&mut self, reference: &str) -> Referent {
        let schema = self.document.target(reference);
        Referent { key: Key::Target(reference.into()), schema, at: reference.to_owned() }
    }

    pub(super) fn referred(&mut self, reference: &str, at: &str) -> Result<Part, SchemaError> {
        let referent = self.target(reference);
        let is_shared = self.way != Way::WrittenOut;
        let holds_itself = self.open.contains(&referent.key);
        self.placed(referent, holds_itself, is_shared, at)
    }

    /// A schema with `allOf`, or with `$ref` beside other keywords, as one part.
    pub(super) fn merged(&mut self, schema: Value, at: &str) -> Result<Part, SchemaError> {
        self.unnamed(Key::Merged(schema.to_string().into()), schema, at)
    }

    /// A schema from inside a target, which may lead back here with no `$ref` being followed.
    pub(super) fn borrowed(&mut self, schema: &Value, at: &str) -> Result<Part, SchemaError> {
        self.budget.spend(schema, at)?;
        self.unnamed(Key::Borrowed(schema.to_string().into()), schema.clone(), at)
    }

    fn unnamed(&mut self, key: Key, schema: Value, at: &str) -> Result<Part, SchemaError> {
        // A way back that passes a target comes to that target again, and ends there.
        let mut since_target =
            self.open.iter().rev().take_while(|key| !matches!(key, Key::Target(_)));
        let holds_itself = since_target.any(|open| *open == key);
        let is_shared = self.way != Way::WrittenOut
            && (!self.read_before.insert(key.clone()) || self.depth >= DEEPEST_ENTRY);
        let holds_itself = holds_itself || (is_shared && self.open.contains(&key));
        self.placed(
            Referent { key, schema: schema.into(), at: at.to_owned() },
            holds_itself,
            is_shared,
            at,
        )
    }

    fn placed(
        &mut self,
        referent: Referent,
        holds_itself: bool,
        is_shared: bool,
        at: &str,
    ) -> Result<Part, SchemaError> {
        if let Some(index) = self.defined.get(&referent.key) {
            return Ok(Part::new(Form::Reference(*index)));
        }
        if holds_itself {
            return Ok(self.define(&referent));
        }
        if let Key::Target(_) = referent.key {
            self.budget.spend(&referent.schema, at)?;
        }
        if is_shared {
            let reference = self.define(&referent);
            if self.depth >= DEEPEST_ENTRY {
                self.postponed.push(referent);
                return Ok(reference);
            }
        }
        self.read(&referent)
    }

    /// Gives the part, or fills its definition in and gives a reference.
    pub(super) fn read(&mut self, referent: &Referent) -> Result<Part, SchemaError> {
        let Referent { key, schema, at } = referent;
        let flat = match key {
            Key::Target(_) | Key::Borrowed(_) => None,
            Key::Merged(_) => Some(Value::from(self.flattened(schema, at)?)),
        };
        self.open.push(key.clone());
        let part = self.part(flat.as_ref().unwrap_or(schema), at);
        self.open.pop();
        let Some(&index) = self.defined.get(key) else { return part };
        self.definitions[index].part = part?;
        Ok(Part::new(Form::Reference(index)))
    }

    fn define(&mut self, Referent { key, schema, at }: &Referent) -> Part {
        let title = schema.get("title").and_then(Value::as_str);
        let name = plain_name(title.or(at.rsplit('/').next()).unwrap_or_default());
        let is_taken = !self.definition_names.insert(name.clone());
        let index = Definition::reserve_plain(&mut self.definitions, name, is_taken);
        self.defined.insert(key.clone(), index);
        Part::new(Form::Reference(index))
    }
}
