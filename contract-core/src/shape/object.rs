//! Objects: named fields, and what becomes of other members.

use std::collections::HashMap;

use super::Part;
use super::roster::{FEW, Indexed, Roster, positions};

/// A struct has fields, a map has entries, and a struct with a flattened map has both.
#[derive(Debug, Clone)]
pub(crate) struct Object {
    pub(crate) fields: Roster<Field>,
    pub(crate) rest: Rest,
    /// Whether a schema lists its `properties`, even none, and only lets other members pass.
    pub(crate) is_record: bool,
}

pub(crate) struct FieldIndex {
    positions: HashMap<String, usize>,
    /// The positions of the fields that must be there, in order.
    pub(crate) required: Vec<usize>,
    pub(crate) has_aliases: bool,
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
        self.position(name).map(|position| &self.fields[position])
    }

    /// Whether a member of that name is a fault.
    pub(crate) fn refuses(&self, name: &str) -> bool {
        matches!(self.rest, Rest::Refused) && self.position(name).is_none()
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        if self.fields.len() <= FEW {
            return self.fields.iter().position(|field| field.answers_to(name));
        }
        self.fields.index().positions.get(name).copied()
    }
}

impl Indexed for Field {
    type Index = FieldIndex;

    fn index(fields: &[Self]) -> FieldIndex {
        let is_required = |position: &usize| fields[*position].absence == Absence::Refused;
        FieldIndex {
            positions: positions(fields, |field| field.names().map(String::as_str)),
            required: (0..fields.len()).filter(is_required).collect(),
            has_aliases: fields.iter().any(|field| !field.aliases.is_empty()),
        }
    }
}

impl Field {
    pub(crate) fn required(name: impl Into<String>, part: Part) -> Self {
        Self { name: name.into(), aliases: Vec::new(), part, absence: Absence::Refused }
    }

    /// Its name, and then its aliases.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> + Clone {
        [&self.name].into_iter().chain(&self.aliases)
    }

    pub(crate) fn answers_to(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }
}
