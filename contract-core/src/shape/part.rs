//! The description of one value within a contract.

use serde_json::Value;

use super::{Check, Object, Rest, Rule, Union};

/// What one value in a contract must be.
#[derive(Debug, Clone)]
pub struct Part {
    pub(crate) form: Form,
    /// Rules of an optional value stand on the value inside it.
    pub(crate) rules: Vec<Rule>,
    pub(crate) checks: Vec<Check>,
    pub(crate) marks: Marks,
    pub(crate) description: Option<String>,
    pub(crate) example: Option<Value>,
}

#[derive(Debug, Clone)]
pub(crate) enum Form {
    Any,
    Null,
    Boolean,
    /// The bounds are those of the Rust type; narrower ones are rules.
    Integer { min: Option<i128>, max: Option<u128> },
    Number(Precision),
    Text,
    /// One of these values: a unit enum, a union's tag, JSON Schema's `enum` or `const`.
    Choice(Vec<Choice>),
    /// This or `null`.
    Nullable(Box<Part>),
    List(Box<Part>),
    /// Exactly these items.
    Tuple(Vec<Part>),
    /// A struct or a map.
    Object(Object),
    Union(Union),
    /// An index into the shape's definitions. This part's rules, checks and marks apply on top.
    Reference(usize),
}

/// The type in which a number must be finite and meet its bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Precision {
    Single,
    Double,
    /// A decimal type, which is built from the number's own text.
    Exact,
}

#[derive(Debug, Clone)]
pub(crate) struct Choice {
    pub(crate) value: Value,
    /// Other text that is accepted for this value.
    pub(crate) aliases: Vec<String>,
    pub(crate) description: Option<String>,
}

/// What later layers must do with a value. A mark holds for everything inside the marked part.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Marks {
    pub(crate) grounded: bool,
    pub(crate) not_past: bool,
    pub(crate) sensitive: bool,
}

impl Marks {
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            grounded: self.grounded | other.grounded,
            not_past: self.not_past | other.not_past,
            sensitive: self.sensitive | other.sensitive,
        }
    }
}

impl Choice {
    pub(crate) fn new(value: impl Into<Value>) -> Self {
        Self { value: value.into(), aliases: Vec::new(), description: None }
    }
}

impl Part {
    pub(crate) fn new(form: Form) -> Self {
        Self {
            form,
            rules: Vec::new(),
            checks: Vec::new(),
            marks: Marks::default(),
            description: None,
            example: None,
        }
    }

    /// The parts directly inside this one. References are not followed.
    pub(crate) fn children(&self) -> Vec<&Self> {
        match &self.form {
            Form::Nullable(inner) | Form::List(inner) => vec![inner],
            Form::Tuple(items) => items.iter().collect(),
            Form::Object(object) => {
                let mut parts: Vec<_> = object.fields.iter().map(|field| &field.part).collect();
                if let Rest::Entries { key, value } = &object.rest {
                    parts.extend([&**key, &**value]);
                }
                parts
            }
            Form::Union(union) => union.variants.iter().map(|variant| &variant.part).collect(),
            _ => Vec::new(),
        }
    }

    /// The marks on this part or any inside it. References are not followed.
    pub(crate) fn marks_within(&self) -> Marks {
        self.children().into_iter().map(Self::marks_within).fold(self.marks, Marks::or)
    }
}
