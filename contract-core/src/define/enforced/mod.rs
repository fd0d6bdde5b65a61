//! A contract inside other people's frameworks.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::define::Contract;
use crate::guard::{Accepted, Guard};
use crate::read::Policy;
use crate::shape::Shape;
use crate::tell::bare_schema;

/// A `T` whose `Deserialize` runs the validator, with all faults in its error, and whose
/// `JsonSchema` is the contract's. It fits wherever a framework wants those traits: axum's `Json`,
/// rmcp's tool parameters, rig's extractor.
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

    /// The value with its proof, as a gate takes it.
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
        let mut json = String::new();
        Transcript(&mut json).deserialize(deserializer)?;
        Guard::new().policy(Policy::Strict).check(json).map(Self).map_err(de::Error::custom)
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
        outline
            .definitions
            .iter_mut()
            .for_each(|definition| definition.name = format!("{}-{mark}", definition.name));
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

/// Writes what a deserializer holds as JSON text. A `Value` would let the last of two equal keys win.
struct Transcript<'a>(&'a mut String);

impl<'de> DeserializeSeed<'de> for Transcript<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! displayed {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, value: $type) -> Result<(), E> {
            self.0.push_str(&format!("{value:?}"));
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for Transcript<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    displayed!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.0.push_str(&Value::from(text).to_string());
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.0.push_str("null");
        Ok(())
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.0.push('[');
        while items.next_element_seed(Transcript(self.0))?.is_some() {
            self.0.push(',');
        }
        self.close(']');
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        self.0.push('{');
        while let Some(key) = members.next_key::<String>()? {
            // This is how serde_json hands over a number when `arbitrary_precision` is on.
            if key == "$serde_json::private::Number" && self.0.ends_with('{') {
                let number: serde_json::Number =
                    members.next_value::<String>()?.parse().map_err(de::Error::custom)?;
                self.0.pop();
                self.0.push_str(&number.to_string());
                return Ok(());
            }
            self.0.push_str(&(Value::from(key).to_string() + ":"));
            members.next_value_seed(Transcript(self.0))?;
            self.0.push(',');
        }
        self.close('}');
        Ok(())
    }
}

impl Transcript<'_> {
    fn close(self, closer: char) {
        if self.0.ends_with(',') {
            self.0.pop();
        }
        self.0.push(closer);
    }
}
