//! JSON whose numbers keep their digits, which those of a `Value` do not.

use std::fmt;

use contract_core::Value;
use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// As deep as a guard reads a reply.
const DEEPEST: usize = 128;
const TOO_DEEP: &str = "a value is over 128 levels deep";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Json {
    Null,
    Boolean(bool),
    Number(String),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    fn read(raw: &RawValue, depth: usize) -> serde_json::Result<Self> {
        let text = raw.get();
        if depth >= DEEPEST && text.starts_with(['[', '{']) {
            return Err(de::Error::custom(TOO_DEEP));
        }
        let inner = |raw| Self::read(raw, depth + 1);
        Ok(match text.as_bytes().first() {
            Some(b'n') => Self::Null,
            Some(b't' | b'f') => Self::Boolean(text == "true"),
            Some(b'"') => Self::Text(serde_json::from_str(text)?),
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(text)?;
                Self::List(items.into_iter().map(inner).collect::<Result<_, _>>()?)
            }
            Some(b'{') => {
                let members = serde_json::Deserializer::from_str(text).deserialize_map(Members)?;
                let members = members.into_iter().map(|(key, raw)| Ok((key, inner(raw)?)));
                Self::Object(members.collect::<serde_json::Result<_>>()?)
            }
            _ => Self::Number(text.to_owned()),
        })
    }

    /// For a member that may be absent or `null`, which `Option` alone reads alike.
    pub(crate) fn present<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Self>, D::Error> {
        Self::deserialize(input).map(Some)
    }

    /// Its items or members, each with its step in a pointer.
    pub(crate) fn children(&self) -> Vec<(String, &Self)> {
        match self {
            Self::List(items) => (0_usize..).map(|index| index.to_string()).zip(items).collect(),
            Self::Object(members) => {
                members.iter().map(|(key, value)| (key.clone(), value)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn children_mut(&mut self) -> Vec<(String, &mut Self)> {
        match self {
            Self::List(items) => (0_usize..).map(|index| index.to_string()).zip(items).collect(),
            Self::Object(members) => {
                members.iter_mut().map(|(key, value)| (key.clone(), value)).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Boolean(*value),
            Value::Number(number) => Self::Number(number.to_string()),
            Value::String(text) => Self::Text(text.clone()),
            Value::Array(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Object(members) => {
                Self::Object(members.iter().map(|(key, it)| (key.clone(), it.into())).collect())
            }
        }
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::read(&Box::<RawValue>::deserialize(input)?, 0).map_err(de::Error::custom)
    }
}

/// Compact JSON text.
impl fmt::Display for Json {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { "," };
        match self {
            Self::Null => formatter.write_str("null"),
            Self::Boolean(value) => write!(formatter, "{value}"),
            Self::Number(digits) => formatter.write_str(digits),
            Self::Text(text) => write!(formatter, "{}", Value::from(text.as_str())),
            Self::List(items) => {
                formatter.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(formatter, "{}{item}", comma(index))?;
                }
                formatter.write_str("]")
            }
            Self::Object(members) => {
                formatter.write_str("{")?;
                for (index, (key, value)) in members.iter().enumerate() {
                    write!(formatter, "{}{}:{value}", comma(index), Value::from(key.as_str()))?;
                }
                formatter.write_str("}")
            }
        }
    }
}

/// Why a line could not be read. The parser's own words are left out, since they may quote a secret.
pub(crate) fn complaint(expected: &str, error: &serde_json::Error) -> String {
    if error.to_string().starts_with(TOO_DEEP) {
        return TOO_DEEP.to_owned();
    }
    format!("{expected} (column {})", error.column())
}

/// Reads an object's members in order, and leaves their values as text.
struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
