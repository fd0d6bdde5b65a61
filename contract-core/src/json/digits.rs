//! Numbers with more digits than a `serde_json::Value` holds. None of them leaves here rounded.

use serde::ser::{Error, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Kind, Node, Note};
use crate::text::{Decimal, MASK};

impl Node<'_> {
    /// Whether this number is written or wanted as an integer.
    pub(crate) fn is_integer(self) -> bool {
        self.note() == Note::Integer || !self.text().contains(['.', 'e', 'E'])
    }

    /// Whether this is a number that [`to_value`](Self::to_value) would round.
    pub(crate) fn exceeds_value(self) -> bool {
        self.kind() == Kind::Number
            && self.unsigned().is_none()
            && Decimal::parse(&self.to_value().to_string()) != Some(self.decimal())
    }

    /// Whether the program wants this number as it is. A fraction is a float, unless it is a decimal.
    fn needs_every_digit(self) -> bool {
        self.note() == Note::Exact || (self.note() != Note::Float && self.is_integer())
    }

    /// The value with the mask in place of each secret.
    pub(crate) fn masked(self) -> Value {
        match self.kind() {
            Kind::Null => Value::Null,
            _ if self.is_secret() => MASK.into(),
            Kind::List => self.items().map(Node::masked).collect(),
            Kind::Object => {
                self.kept_members().map(|(key, value)| (key.shown_key(), value.masked())).collect()
            }
            Kind::False | Kind::True | Kind::Number | Kind::Text => self.to_unrounded_value(),
        }
    }

    /// As [`to_value`](Self::to_value) for a scalar, but an integer or decimal that it would round is text.
    fn to_unrounded_value(self) -> Value {
        if self.exceeds_value() && self.needs_every_digit() {
            self.to_json().into()
        } else {
            self.to_value()
        }
    }

    fn serialize_long_number<S: Serializer>(self, serializer: S) -> Result<S::Ok, S::Error> {
        // Only serde_json's writer takes digits as they are. Any other would write the marker that
        // carries them, or round them. Should this name ever change, the digits go out as text.
        if std::any::type_name::<S>().starts_with("&mut serde_json::ser::Serializer<") {
            return RawValue::from_string(self.to_json())
                .map_err(S::Error::custom)?
                .serialize(serializer);
        }
        // An error here would make `json!` panic on what a model wrote.
        self.to_unrounded_value().serialize(serializer)
    }
}

impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.kind() {
            Kind::List => serializer.collect_seq(self.items()),
            Kind::Object => {
                // Some formats need the count first.
                let members: Vec<_> = self.kept_members().collect();
                serializer.collect_map(members)
            }
            Kind::Text => serializer.serialize_str(self.text()),
            Kind::Number if self.exceeds_value() => self.serialize_long_number(serializer),
            Kind::Null | Kind::False | Kind::True | Kind::Number => {
                self.to_value().serialize(serializer)
            }
        }
    }
}
