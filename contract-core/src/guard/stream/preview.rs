//! What can be shown of a reply before its verdict.

use std::fmt;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::place::Place;
use crate::json::{Builder, Node};
use crate::outcome::Violation;
use crate::text::{Path, named_enum};

named_enum! {
    /// The kind of update that a [`Preview`] holds.
    pub enum PreviewKind {
        /// More of a text value has arrived; see [`Preview::text`].
        Text = "text",
        /// A member of an object is complete, and fits its part of the contract.
        Field = "field",
        /// An item of a list is complete, and fits its part of the contract.
        Item = "item",
        /// The [candidate](Preview::candidate) answer has a fault; see [`Preview::violation`].
        Violation = "violation",
        /// A new candidate answer has begun, or the last candidate proved to be part of the model's
        /// reasoning. Discard what was shown so far.
        Replaced = "replaced",
    }
}

/// An update about a reply that is still arriving.
///
/// A preview is provisional, because the answer may yet be cut off, be corrected or fail grounding.
/// So show it, but do not act on it. Its text and value are not masked: see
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

    /// The kind of update.
    pub fn kind(&self) -> PreviewKind {
        self.kind
    }

    /// The number of the candidate answer that this preview belongs to, counted from 1.
    ///
    /// A candidate is a JSON value that may be the answer. A reply can hold several, such as a
    /// first try and then the final answer.
    pub fn candidate(&self) -> usize {
        self.candidate
    }

    /// The path in the answer that this preview is about.
    pub fn path(&self) -> Path {
        self.violation
            .map(|violation| violation.path().clone())
            .or_else(|| self.place.map(Place::in_answer))
            .unwrap_or_default()
    }

    /// Whether the preview's text or value may be `sensitive`, or may contain a `sensitive` value.
    ///
    /// Previews are not masked, since they are meant for the person whose data they show. Call this
    /// method before you log a preview.
    pub fn is_sensitive(&self) -> bool {
        self.place.is_some_and(Place::may_hold_secret)
    }

    /// The new piece of a text value.
    ///
    /// It is empty unless the kind is [`PreviewKind::Text`].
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

    /// The fault, if the kind is [`PreviewKind::Violation`].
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
