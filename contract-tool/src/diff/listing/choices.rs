//! Values that are listed one by one, and the kinds that values have.

use std::collections::BTreeMap;

use contract_core::Value;

/// A set of JSON's six kinds of value.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Kinds(u8);

impl Kinds {
    pub(crate) const NULL: Self = Self(1);
    pub(crate) const BOOLEAN: Self = Self(1 << 1);
    pub(crate) const NUMBER: Self = Self(1 << 2);
    pub(crate) const TEXT: Self = Self(1 << 3);
    pub(crate) const LIST: Self = Self(1 << 4);
    pub(crate) const OBJECT: Self = Self(1 << 5);
    pub(crate) const ALL: Self = Self((1 << 6) - 1);

    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(_) => Self::NUMBER,
            Value::String(_) => Self::TEXT,
            Value::Array(_) => Self::LIST,
            Value::Object(_) => Self::OBJECT,
        }
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Clone, Default)]
pub(crate) struct Choices {
    /// By the one spelling that equal values share.
    values: BTreeMap<String, Value>,
    kinds: Kinds,
}

impl Choices {
    /// Reads JSON values with spaces between them.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        serde_json::Deserializer::from_str(text).into_iter().map(Result::ok).collect()
    }

    pub(crate) fn len(&self) -> usize {
        self.values.len()
    }

    pub(crate) fn kinds(&self) -> Kinds {
        self.kinds
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &Value> {
        self.values.values()
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &String> {
        self.values.keys()
    }

    pub(crate) fn has(&self, value: &Value) -> bool {
        self.values.contains_key(&plain(value).to_string())
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let (few, many) = if self.len() <= other.len() { (self, other) } else { (other, self) };
        few.texts().any(|text| many.values.contains_key(text))
    }
}

impl FromIterator<Value> for Choices {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut choices = Self::default();
        for value in values {
            choices.kinds = choices.kinds.or(Kinds::of(&value));
            choices.values.insert(plain(&value).to_string(), value);
        }
        choices
    }
}

/// With sorted keys, and `1` for `1.0`.
fn plain(value: &Value) -> Value {
    match value {
        // Adding zero turns -0 into 0, and a float displays without a fraction of zero.
        Value::Number(number) if number.is_f64() => {
            let digits = number.as_f64().map(|float| (float + 0.0).to_string());
            digits.and_then(|digits| digits.parse().ok()).unwrap_or_else(|| value.clone())
        }
        Value::Array(items) => items.iter().map(plain).collect(),
        Value::Object(members) => {
            let sorted: BTreeMap<_, _> = members.iter().collect();
            sorted.into_iter().map(|(key, member)| (key.clone(), plain(member))).collect()
        }
        _ => value.clone(),
    }
}
