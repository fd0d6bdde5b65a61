//! Lets a type's own `Deserialize` build its value from validated nodes.

mod access;
mod key;

use std::fmt;

use serde::de::{self, Deserializer, IntoDeserializer, Visitor};

use crate::json::{Kind, Node, Note};
use access::{Items, Members, Variant};

/// Why a type refused a value that its shape allows.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct BuildError(Box<Objection>);

#[derive(Debug)]
struct Objection {
    message: String,
    /// The innermost node that was being built.
    node: Option<usize>,
}

impl BuildError {
    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn node(&self) -> Option<usize> {
        self.0.node
    }

    #[cold]
    fn at(mut self, node: Node<'_>) -> Self {
        self.0.node.get_or_insert(node.index());
        self
    }
}

impl de::Error for BuildError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Box::new(Objection { message: message.to_string(), node: None }))
    }
}

/// A `Deserializer` over one node. It follows the validator's notes, also in `deserialize_any`,
/// through which serde buffers tagged and flattened data.
#[derive(Clone, Copy)]
pub struct Builder<'a> {
    node: Node<'a>,
    /// Members of this object that belong to another type.
    hidden: &'a [String],
}

impl<'a> Builder<'a> {
    #[inline]
    pub(crate) fn new(node: Node<'a>) -> Self {
        Self { node, hidden: &[] }
    }

    pub(crate) fn node(self) -> Node<'a> {
        self.node
    }

    pub(crate) fn hiding(self, hidden: &'a [String]) -> Self {
        Self { hidden, ..self }
    }

    /// The keys and values of an object that are this type's to see.
    pub(crate) fn members(self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        self.node.kept_members().filter(move |(key, _)| !access::is_among(self.hidden, *key))
    }

    /// A `Value` takes an object with such a key for another value, which nothing has validated.
    fn refuse_private_keys(self) -> Result<(), BuildError> {
        const PRIVATE: &str = "$serde_json::private::";
        match self.members().find(|(key, _)| key.bytes().starts_with(PRIVATE.as_bytes())) {
            Some((_, value)) => {
                Err(<BuildError as de::Error>::custom(format!("no key may start with {PRIVATE}"))
                    .at(value))
            }
            None => Ok(()),
        }
    }

    #[inline]
    fn number<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, BuildError> {
        let (text, note) = (self.node.text(), self.node.note());
        match note {
            Note::Exact if text.contains(['e', 'E']) => {
                visitor.visit_string(self.node.decimal().to_string())
            }
            Note::Exact => visitor.visit_borrowed_str(text),
            Note::Integer => visit_integer(&self.node.decimal().to_string(), visitor),
            _ => match (text.parse(), text.parse()) {
                (Ok(unsigned), _) => visitor.visit_u64(unsigned),
                // serde_json reads `-0` as a float.
                (_, Ok(signed @ ..0)) => visitor.visit_i64(signed),
                _ => visitor.visit_f64(self.node.double()),
            },
        }
    }
}

fn visit_integer<'a, V: Visitor<'a>>(digits: &str, visitor: V) -> Result<V::Value, BuildError> {
    if let Ok(unsigned) = digits.parse::<u64>() {
        visitor.visit_u64(unsigned)
    } else if let Ok(signed) = digits.parse::<i64>() {
        visitor.visit_i64(signed)
    } else if let Ok(unsigned) = digits.parse::<u128>() {
        visitor.visit_u128(unsigned)
    } else {
        visitor.visit_i128(digits.parse().map_err(de::Error::custom)?)
    }
}

impl<'a> IntoDeserializer<'a, BuildError> for Builder<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! unsigned_first {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, BuildError> {
            match self.node.kind() {
                Kind::Number if let Some(unsigned) = self.node.unsigned() => visitor.visit_u64(unsigned),
                _ => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'a> Deserializer<'a> for Builder<'a> {
    type Error = BuildError;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, BuildError> {
        match self.node.kind() {
            Kind::Null => visitor.visit_unit(),
            Kind::False => visitor.visit_bool(false),
            Kind::True => visitor.visit_bool(true),
            Kind::Number => self.number(visitor),
            Kind::Text => visitor.visit_borrowed_str(self.node.text()),
            Kind::List => Items::visit(self.node, visitor),
            Kind::Object => {
                self.refuse_private_keys()?;
                visitor.visit_map(Members::new(self))
            }
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, BuildError> {
        match self.node.kind() {
            Kind::Text => visitor.visit_borrowed_str(self.node.text()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, BuildError> {
        match self.node.kind() {
            Kind::Number => visitor.visit_f32(self.node.text().parse().map_err(de::Error::custom)?),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, BuildError> {
        match self.node.kind() {
            Kind::Number => visitor.visit_f64(self.node.double()),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, BuildError> {
        match self.node.kind() {
            Kind::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, BuildError> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, BuildError> {
        match self.node.kind() {
            Kind::Object => visitor.visit_map(Members::new(self)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, BuildError> {
        match self.node.kind() {
            Kind::Text => visitor.visit_enum(self.node.text().into_deserializer()),
            Kind::Object => visitor.visit_enum(Variant::new(self)?),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, BuildError> {
        visitor.visit_unit()
    }

    unsigned_first! {
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i128 u128 char str bytes byte_buf unit unit_struct seq tuple tuple_struct map identifier
    }
}
