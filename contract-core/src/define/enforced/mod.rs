//! A contract inside other people's frameworks.

mod recovered;

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{self, Deserialize, Deserializer};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::describe::Contract;
use crate::guard::{Accepted, Guard};
use crate::shape::Shape;
use crate::tell::bare_schema;
use recovered::Recovered;

/// Wraps a contract so that deserializing it runs the validator.
///
/// The error lists all faults, and the `JsonSchema` is the contract's. So it fits wherever a
/// framework wants those two traits, as axum's `Json`, rmcp's tool parameters and rig's extractor do.
///
/// It is meant for JSON from other programs, so it repairs nothing, and it also accepts a decimal as
/// a string. From JSON text, an integer or a decimal arrives with all its digits. Another parser may
/// have made a float of the number first, as under `serde(flatten)`. Such a float is an error if it is
/// long enough to have been rounded.
///
/// ```
/// use contract_core::Enforced;
///
/// let error = serde_json::from_str::<Enforced<Vec<u8>>>("[300, -1]").unwrap_err().to_string();
/// assert!(error.contains("/0") && error.contains("/1"));
/// ```
#[derive(Clone)]
pub struct Enforced<T>(Accepted<T>);

impl<T> Enforced<T> {
    /// The value.
    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }

    /// The value as an [`Accepted`], which a gate takes.
    pub fn into_accepted(self) -> Accepted<T> {
        self.0
    }
}

impl<T> From<Accepted<T>> for Enforced<T> {
    fn from(accepted: Accepted<T>) -> Self {
        Self(accepted)
    }
}

impl<T> Deref for Enforced<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> fmt::Debug for Enforced<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Enforced").field(&self.0).finish()
    }
}

impl<T> Serialize for Enforced<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, T: Contract> Deserialize<'de> for Enforced<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Recovered { json, digits, .. } = Recovered::of(deserializer)?;
        Guard::new().check_from_program(&json, digits).map(Self).map_err(de::Error::custom)
    }
}

impl<T: Contract> JsonSchema for Enforced<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::shape().name().to_owned().into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        // The generator may hold other types of the same names.
        let mut outline = T::shape().outline().clone();
        let mark = T::shape().fingerprint()[..8].to_owned();
        for definition in &mut outline.definitions {
            definition.name = format!("{}-{mark}", definition.name);
        }
        let mut schema = Value::from(bare_schema(&Shape::new(outline)));
        move_references(
            &mut schema,
            generator.settings().definitions_path.trim_matches(['#', '/']),
        );
        if let Some(Value::Object(definitions)) =
            schema.as_object_mut().and_then(|schema| schema.shift_remove("$defs"))
        {
            generator.definitions_mut().extend(definitions);
        }
        Schema::try_from(schema).unwrap_or_default()
    }
}

fn move_references(schema: &mut Value, place: &str) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(|item| move_references(item, place)),
        Value::Object(members) => {
            if let Some(Value::String(target)) = members.get_mut("$ref") {
                *target = target.replacen("$defs", place, 1);
            }
            members.values_mut().for_each(|member| move_references(member, place));
        }
        _ => {}
    }
}
