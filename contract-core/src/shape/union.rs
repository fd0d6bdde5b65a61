//! Values that take one of several forms.

use super::Part;
use crate::json::Builder;

#[derive(Debug, Clone)]
pub(crate) struct Union {
    pub(crate) selector: Selector,
    pub(crate) variants: Vec<Variant>,
}

#[derive(Debug, Clone)]
pub(crate) struct Variant {
    /// The tag or key that selects it. Without one it is only a label.
    pub(crate) name: String,
    pub(crate) aliases: Vec<String>,
    /// The whole value, with the tag or key as a field of its own.
    pub(crate) part: Part,
    /// Whether it takes every tag or key that no other variant has, as with `serde(other)`.
    pub(crate) is_fallback: bool,
}

/// How a value's variant is found.
#[derive(Debug, Clone)]
pub(crate) enum Selector {
    /// By the text of this field: serde's internal and adjacent tagging.
    Tag(String),
    /// By a key of the object, or the whole text for a unit variant: serde's external tagging.
    Key,
    /// The first that fits: `serde(untagged)` and `anyOf`.
    FirstFit {
        /// Which variant serde builds from a value. It knows nothing of our rules, so it may pick
        /// another than the one that fits; such a value is refused.
        built_as: Option<BuiltAs>,
    },
    /// The only one that fits: `oneOf`.
    OnlyFit,
}

#[derive(Debug, Clone)]
pub(crate) struct BuiltAs {
    pub(crate) variant: fn(Builder<'_>) -> Option<usize>,
    /// As [`Check::hidden`](super::Check::hidden).
    pub(crate) hidden: Vec<String>,
}

impl Selector {
    pub(crate) fn is_by_name(&self) -> bool {
        match self {
            Self::Tag(_) | Self::Key => true,
            Self::FirstFit { .. } | Self::OnlyFit => false,
        }
    }
}

impl Union {
    /// The tags or keys that a model should choose from.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let named = self.variants.iter().filter(|variant| !variant.is_fallback);
        named.map(|variant| variant.name.as_str())
    }

    /// The variant that a tag or key selects.
    pub(crate) fn named(&self, name: &str) -> Option<&Variant> {
        let fallback = || self.variants.iter().find(|variant| variant.is_fallback);
        self.variants.iter().find(|variant| variant.answers_to(name)).or_else(fallback)
    }
}

impl Variant {
    pub(crate) fn new(name: impl Into<String>, part: Part) -> Self {
        Self { name: name.into(), aliases: Vec::new(), part, is_fallback: false }
    }

    pub(crate) fn answers_to(&self, name: &str) -> bool {
        !self.is_fallback && (self.name == name || self.aliases.iter().any(|alias| alias == name))
    }
}
