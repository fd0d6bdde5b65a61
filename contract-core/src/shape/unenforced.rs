//! What a JSON Schema says that its contract does not hold replies to.

use std::fmt;

use serde::Serialize;

use crate::text::{LONGEST_PATH, excerpt};

/// A keyword of an imported schema that is not enforced, although its author may expect it to be.
/// [`Shape::unenforced`](crate::Shape::unenforced) lists them.
///
/// It displays as one line, and serializes as `{"path", "keyword", "reason"}`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unenforced {
    path: String,
    keyword: String,
    reason: String,
}

impl Unenforced {
    pub(crate) fn new(path: String, keyword: &str, reason: String) -> Self {
        Self { path, keyword: keyword.to_owned(), reason }
    }

    /// The keyword's place in the schema, such as `#/properties/image/format`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The keyword as the schema writes it.
    pub fn keyword(&self) -> &str {
        &self.keyword
    }

    /// Why it is not enforced, in English.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl fmt::Display for Unenforced {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", excerpt(&self.path, LONGEST_PATH), self.reason)
    }
}
