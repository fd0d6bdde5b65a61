//! Why a schema is refused.

use crate::text::{LONGEST_PATH, excerpt};

/// The error for a JSON Schema that cannot be enforced as it is written.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{}: {reason}", excerpt(.path, LONGEST_PATH))]
pub struct SchemaError {
    path: String,
    reason: String,
    /// Whether a more sparing way to read the schema may succeed.
    pub(super) is_about_size: bool,
}

impl SchemaError {
    pub(in crate::define) fn new(path: &str, reason: impl Into<String>) -> Self {
        Self { path: path.to_owned(), reason: reason.into(), is_about_size: false }
    }

    pub(super) fn of_size(path: &str, reason: String) -> Self {
        Self { is_about_size: true, ..Self::new(path, reason) }
    }

    /// For the `inputSchema` of the `tool` at `place` in a list.
    pub(in crate::define) fn within(self, tool: &str, place: &str) -> Self {
        let path = format!("{place}/inputSchema{}", self.path.trim_start_matches('#'));
        Self { path, reason: format!("{} (in {tool})", self.reason), ..self }
    }

    /// The place in the schema, such as `#/properties/age/minimun`.
    pub fn path(&self) -> &str {
        &self.path
    }
}
