//! Hands serde a key, which is text even where it stands for an integer.

use serde::de::{Deserializer, IntoDeserializer, Visitor};

use super::{BuildError, visit_integer};
use crate::json::{Node, Note};

pub(super) struct Key<'a>(pub(super) Node<'a>);

impl<'a> Deserializer<'a> for Key<'a> {
    type Error = BuildError;

    #[inline]
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, BuildError> {
        match self.0.note() {
            Note::IntegerKey => visit_integer(self.0.text(), visitor),
            _ => visitor.visit_borrowed_str(self.0.text()),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, BuildError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, BuildError> {
        visitor.visit_enum(self.0.text().into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
