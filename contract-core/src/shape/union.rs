//! Values that take one of several forms.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::roster::{FEW, Indexed, Roster, positions};
use super::{Kinds, Part};
use crate::json::Builder;

#[derive(Debug, Clone)]
pub(crate) struct Union {
    pub(crate) selector: Selector,
    pub(crate) variants: Roster<Variant>,
}

pub(crate) struct VariantIndex {
    positions: HashMap<String, usize>,
    fallback: Option<usize>,
    /// Only the shape can tell, since a variant may be a reference.
    pub(super) kinds: OnceLock<Kinds>,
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
        self.known_as(name).or_else(|| Some(&self.variants[self.variants.index().fallback?]))
    }

    /// The same, with no fallback.
    pub(crate) fn known_as(&self, name: &str) -> Option<&Variant> {
        if self.variants.len() <= FEW {
            return self.variants.iter().find(|variant| variant.answers_to(name));
        }
        self.variants.index().positions.get(name).map(|position| &self.variants[*position])
    }
}

impl Indexed for Variant {
    type Index = VariantIndex;

    fn index(variants: &[Self]) -> VariantIndex {
        VariantIndex {
            positions: positions(variants, |variant| {
                variant.names().filter(|_| !variant.is_fallback).map(String::as_str)
            }),
            fallback: variants.iter().position(|variant| variant.is_fallback),
            kinds: OnceLock::new(),
        }
    }
}

impl Variant {
    pub(crate) fn new(name: impl Into<String>, part: Part) -> Self {
        Self { name: name.into(), aliases: Vec::new(), part, is_fallback: false }
    }

    /// Its name, and then its aliases.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> + Clone {
        [&self.name].into_iter().chain(&self.aliases)
    }

    pub(crate) fn answers_to(&self, name: &str) -> bool {
        !self.is_fallback && self.names().any(|own| own == name)
    }
}
