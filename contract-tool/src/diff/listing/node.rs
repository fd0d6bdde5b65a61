//! What a listing says about one value.

use std::collections::BTreeMap;

use super::choices::{Choices, Kinds};
use super::line::{Step, Words};

/// A position among the nodes. A child comes after its parent.
pub(crate) type Id = usize;

/// Every listing starts with these nodes, for what its lines leave unsaid.
pub(crate) const ANYTHING: Id = 0;
pub(crate) const ANY_TEXT: Id = 1;
pub(super) const NULL: Id = 2;
pub(crate) const ROOT: Id = 3;

pub(crate) struct Node {
    pub(crate) form: Form,
    /// Its rules and marks, in the words of the listing.
    pub(crate) facts: Vec<String>,
    pub(crate) conditions: Vec<Condition>,
    /// Equal for nodes that are written alike. It only helps to pair them, and proves nothing.
    pub(crate) digest: u64,
}

pub(crate) enum Form {
    Any,
    Null,
    Boolean,
    Number(Precision),
    Text,
    Choice(Choices),
    /// A tuple has no `further` items.
    List {
        leading: BTreeMap<usize, Id>,
        further: Option<Id>,
    },
    Object(Object),
    Union(Union),
    Reference(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Precision {
    Integer,
    Single,
    Double,
    Decimal,
}

pub(crate) struct Object {
    pub(crate) fields: BTreeMap<String, Field>,
    /// The field that each alias stands for.
    pub(crate) aliases: BTreeMap<String, String>,
    pub(crate) rest: Rest,
}

pub(crate) struct Field {
    pub(crate) id: Id,
    pub(crate) is_required: bool,
}

/// What becomes of members that are not fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rest {
    Closed,
    Open,
    Entries { key: Id, value: Id },
}

pub(crate) struct Union {
    /// Whether a value that fits two variants is refused, as under `oneOf`.
    pub(crate) is_exclusive: bool,
    pub(crate) variants: Vec<Variant>,
}

pub(crate) struct Variant {
    /// Its tag as JSON text, or `other`.
    pub(crate) label: Option<String>,
    pub(crate) id: Id,
}

pub(crate) struct Condition {
    pub(crate) words: String,
    pub(crate) parts: BTreeMap<usize, Id>,
}

impl Node {
    pub(super) fn new(form: Form) -> Self {
        Self { form, facts: Vec::new(), conditions: Vec::new(), digest: 0 }
    }
}

impl Form {
    pub(super) fn named(name: &str) -> Option<Self> {
        let object =
            |rest| Self::Object(Object { fields: BTreeMap::new(), aliases: BTreeMap::new(), rest });
        Some(match name {
            "any" => Self::Any,
            "null" => Self::Null,
            "boolean" => Self::Boolean,
            "integer" => Self::Number(Precision::Integer),
            "32-bit float" => Self::Number(Precision::Single),
            "number" => Self::Number(Precision::Double),
            "decimal" => Self::Number(Precision::Decimal),
            "text" => Self::Text,
            "list" => Self::List { leading: BTreeMap::new(), further: Some(ANYTHING) },
            "tuple" => Self::List { leading: BTreeMap::new(), further: None },
            "closed object" => object(Rest::Closed),
            "open object" => object(Rest::Open),
            "first of" => Self::Union(Union { is_exclusive: false, variants: Vec::new() }),
            "one variant of" => Self::Union(Union { is_exclusive: true, variants: Vec::new() }),
            _ => match name.strip_prefix("one of") {
                Some(values) => Self::Choice(Choices::parse(values)?),
                None => Self::Reference(name.strip_prefix("as #")?.parse().ok()?),
            },
        })
    }

    /// Gives `None` if this form has no such child.
    pub(super) fn adopt(&mut self, step: &Step, words: &Words<'_>, id: Id) -> Option<()> {
        match (self, step) {
            (Self::List { further: Some(further), .. }, Step::EachItem) => *further = id,
            (Self::List { leading, .. }, Step::Item(index)) => _ = leading.insert(*index, id),
            (Self::Object(object), Step::Field(name)) => {
                for alias in &words.aliases {
                    object.aliases.insert(serde_json::from_str(alias).ok()?, name.clone());
                }
                object.fields.insert(name.clone(), Field { id, is_required: words.is_required });
            }
            (Self::Object(object), Step::EachKey) => {
                object.rest = Rest::Entries { key: id, value: ANYTHING }
            }
            (Self::Object(Object { rest: Rest::Entries { value, .. }, .. }), Step::EachValue) => {
                *value = id
            }
            (Self::Union(union), Step::Numbered(_)) => {
                union.variants.push(Variant { label: None, id })
            }
            (Self::Union(union), Step::Labelled(label)) => {
                // No value has two tags.
                union.is_exclusive = false;
                union.variants.push(Variant { label: Some(label.clone()), id });
            }
            _ => return None,
        }
        Some(())
    }

    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Any => "any value",
            Self::Null => "null",
            Self::Boolean => "a boolean",
            Self::Number(Precision::Integer) => "an integer",
            Self::Number(Precision::Single) => "a 32-bit float",
            Self::Number(Precision::Double) => "a number",
            Self::Number(Precision::Decimal) => "a decimal",
            Self::Text => "text",
            Self::Choice(_) => "one of some values",
            Self::List { .. } => "a list",
            Self::Object(_) => "an object",
            Self::Union(Union { is_exclusive: true, .. }) => "exactly one of some variants",
            Self::Union(_) => "any of some variants",
            Self::Reference(_) => "a definition",
        }
    }

    /// The kinds of value that it may take.
    pub(crate) fn kinds(&self) -> Kinds {
        match self {
            Self::Any | Self::Union(_) | Self::Reference(_) => Kinds::ALL,
            Self::Null => Kinds::NULL,
            Self::Boolean => Kinds::BOOLEAN,
            Self::Number(_) => Kinds::NUMBER,
            Self::Text => Kinds::TEXT,
            Self::Choice(choices) => choices.kinds(),
            Self::List { .. } => Kinds::LIST,
            Self::Object(_) => Kinds::OBJECT,
        }
    }
}

impl Object {
    /// The field that takes a member of this name, with the field's own name.
    pub(crate) fn field(&self, name: &str) -> Option<(&String, &Field)> {
        self.fields.get_key_value(self.aliases.get(name).map_or(name, String::as_str))
    }
}
