//! Objects: named fields, and what becomes of other members.

use super::Part;

/// A struct has fields, a map has entries, and a struct with a flattened map has both.
#[derive(Debug, Clone)]
pub(crate) struct Object {
    pub(crate) fields: Vec<Field>,
    pub(crate) rest: Rest,
}

#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub(crate) name: String,
    /// Other names that are accepted. A field may be given under one name only.
    pub(crate) aliases: Vec<String>,
    pub(crate) part: Part,
    pub(crate) absence: Absence,
}

/// What it means when a field is left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Absence {
    /// A violation: the field is required.
    Refused,
    /// The same as `null`.
    Null,
    /// The field takes its default, or stays out of a run-time contract's value.
    Default,
    /// As `Default`, for providers that want every field: `null` is read as leaving it out. The
    /// field's part is [`Form::Nullable`](super::Form::Nullable).
    DefaultWhenNull,
}

/// What becomes of members that are not fields.
#[derive(Debug, Clone)]
pub(crate) enum Rest {
    Refused,
    /// They are accepted, and are no part of the value.
    Ignored,
    /// As `Ignored`, for the members of a variant that only `serde(other)` takes.
    Foreign,
    /// They are accepted and kept, as JSON Schema has it when it says nothing.
    Kept,
    /// They are a map's entries. An integer `key` is written as text, in its plain spelling.
    Entries {
        key: Box<Part>,
        value: Box<Part>,
    },
}

impl Object {
    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.answers_to(name))
    }
}

impl Field {
    pub(crate) fn required(name: impl Into<String>, part: Part) -> Self {
        Self { name: name.into(), aliases: Vec::new(), part, absence: Absence::Refused }
    }

    pub(crate) fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.aliases.iter().any(|alias| alias == name)
    }
}
