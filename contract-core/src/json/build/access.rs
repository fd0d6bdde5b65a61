//! Hands serde the children of a list, an object or an externally tagged variant.
//!
//! A call for each member costs more than handing it over, so inlining is forced. Not in
//! debug builds, where it would make each level of nesting take too much stack.

use serde::de::{self, DeserializeSeed, Deserializer, Error, Visitor};

use super::key::Key;
use super::{BuildError, Builder};
use crate::json::{self, Node, Note};

#[cfg_attr(not(debug_assertions), inline(always))]
fn build<'a, S: DeserializeSeed<'a>>(seed: S, node: Node<'a>) -> Result<S::Value, BuildError> {
    seed.deserialize(Builder::new(node)).map_err(|error| error.at(node))
}

pub(super) struct Items<'a>(json::Items<'a>);

impl<'a> Items<'a> {
    pub(super) fn visit<V: Visitor<'a>>(
        list: Node<'a>,
        visitor: V,
    ) -> Result<V::Value, BuildError> {
        let mut items = Self(list.items());
        let value = visitor.visit_seq(&mut items)?;
        match items.0.next() {
            None => Ok(value),
            Some(_) => Err(BuildError::invalid_length(list.len(), &"fewer items")),
        }
    }
}

impl<'a> de::SeqAccess<'a> for Items<'a> {
    type Error = BuildError;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, BuildError> {
        self.0.next().map(|item| build(seed, item)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint().1
    }
}

#[cold]
pub(super) fn is_among(names: &[String], key: Node<'_>) -> bool {
    names.iter().any(|name| name == key.text())
}

pub(super) struct Members<'a> {
    written: json::Members<'a>,
    hidden: &'a [String],
    /// The value of the key that was handed out last.
    value: Node<'a>,
}

impl<'a> Members<'a> {
    #[inline]
    pub(super) fn new(object: Builder<'a>) -> Self {
        Self { written: object.node.members(), hidden: object.hidden, value: object.node }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance(&mut self) -> Option<Node<'a>> {
        loop {
            let (key, value) = self.written.next()?;
            if key.note() != Note::Skipped
                && (self.hidden.is_empty() || !is_among(self.hidden, key))
            {
                self.value = value;
                return Some(key);
            }
        }
    }
}

impl<'a> de::MapAccess<'a> for Members<'a> {
    type Error = BuildError;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, BuildError> {
        let Some(key) = self.advance() else { return Ok(None) };
        seed.deserialize(Key(key)).map(Some).map_err(|error| error.at(self.value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, BuildError> {
        build(seed, self.value)
    }
}

pub(super) struct Variant<'a> {
    key: Node<'a>,
    value: Node<'a>,
}

impl<'a> Variant<'a> {
    pub(super) fn new(object: Builder<'a>) -> Result<Self, BuildError> {
        let mut members = Members::new(object);
        match (members.advance(), members.value, members.advance()) {
            (Some(key), value, None) => Ok(Self { key, value }),
            _ => Err(BuildError::custom("expected an object with one key")),
        }
    }
}

impl<'a> de::EnumAccess<'a> for Variant<'a> {
    type Error = BuildError;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self), BuildError> {
        Ok((seed.deserialize(Key(self.key))?, self))
    }
}

impl<'a> de::VariantAccess<'a> for Variant<'a> {
    type Error = BuildError;

    fn unit_variant(self) -> Result<(), BuildError> {
        de::Deserialize::deserialize(Builder::new(self.value))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, BuildError> {
        build(seed, self.value)
    }

    fn tuple_variant<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value, BuildError> {
        Builder::new(self.value).deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'a>>(
        self,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, BuildError> {
        Builder::new(self.value).deserialize_any(visitor)
    }
}
