//! What can be shown of a reply before its verdict.

use std::fmt;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::place::Place;
use crate::json::{Builder, Node};
use crate::outcome::Violation;
use crate::text::{Path, named_enum};

named_enum! {
    /// What a [`Preview`] tells.
    pub enum PreviewKind {
        /// More of a text value has arrived; see [`Preview::text`].
        Text = "text",
        /// A member of an object is whole, and fits its part of the contract.
        Field = "field",
        /// An item of a list is whole, and fits its part of the contract.
        Item = "item",
        /// The candidate has a fault; see [`Preview::violation`].
        Violation = "violation",
        /// A new candidate has begun, or the last was a draft. Discard what was shown so far.
        Replaced = "replaced",
    }
}

/// News of a reply that is still arriving. It is provisional: the rest may yet be cut off,
/// corrected or ungrounded, so show it and do not act on it. Its text and value are not masked: see
/// [`is_sensitive`](Self::is_sensitive).
#[derive(Clone, Copy)]
pub struct Preview<'a> {
    pub(super) kind: PreviewKind,
    pub(super) candidate: usize,
    pub(super) place: Option<Place<'a>>,
    pub(super) text: &'a str,
    pub(super) node: Option<Node<'a>>,
    pub(super) violation: Option<&'a Violation>,
}

impl<'a> Preview<'a> {
    pub(super) fn new(kind: PreviewKind, candidate: usize) -> Self {
        Self { kind, candidate, place: None, text: "", node: None, violation: None }
    }

    /// What it tells.
    pub fn kind(&self) -> PreviewKind {
        self.kind
    }

    /// The candidate that it belongs to, from 1. A reply may hold a draft and then an answer.
    pub fn candidate(&self) -> usize {
        self.candidate
    }

    /// Where in the answer it is.
    pub fn path(&self) -> Path {
        self.violation
            .map(|violation| violation.path().clone())
            .or_else(|| self.place.map(Place::in_answer))
            .unwrap_or_default()
    }

    /// Whether its text or value may be or hold a `sensitive` one. Previews are not masked, since
    /// they are for the person whose data it is. Ask this before you log one.
    pub fn is_sensitive(&self) -> bool {
        self.place.is_some_and(Place::may_hold_secret)
    }

    /// The new piece of a text value. It is empty for other kinds.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The value of a field or item.
    pub fn json(&self) -> Option<Value> {
        self.node.map(Node::to_value)
    }

    /// The value of a field or item, if it is a `V`.
    pub fn value<V: DeserializeOwned>(&self) -> Option<V> {
        V::deserialize(Builder::new(self.node?)).ok()
    }

    /// The fault, with [`PreviewKind::Violation`].
    pub fn violation(&self) -> Option<&'a Violation> {
        self.violation
    }
}

/// Leaves values out.
impl fmt::Debug for Preview<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Preview")
            .field("kind", &self.kind)
            .field("candidate", &self.candidate)
            .field("path", &self.path())
            .finish_non_exhaustive()
    }
}
