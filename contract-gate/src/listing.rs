//! Records in pages.

use crate::{Record, State};

/// Which records to list.
///
/// Records are listed oldest first.
#[derive(Debug, Clone)]
pub struct Filter {
    pub(crate) state: Option<State>,
    pub(crate) contract: Option<String>,
    pub(crate) after: i64,
    pub(crate) limit: u16,
}

impl Filter {
    /// Creates a filter that matches every record, with 50 records on a page.
    pub fn new() -> Self {
        Self { state: None, contract: None, after: 0, limit: 50 }
    }

    /// Lists only the records in this state.
    #[must_use]
    pub fn state(self, state: State) -> Self {
        Self { state: Some(state), ..self }
    }

    /// Lists only the records of the contract with this name.
    #[must_use]
    pub fn contract(self, name: impl Into<String>) -> Self {
        Self { contract: Some(name.into()), ..self }
    }

    /// Continues a listing from `cursor`, which is the [`Page::next`] of the previous page.
    #[must_use]
    pub fn after(self, cursor: i64) -> Self {
        Self { after: cursor, ..self }
    }

    /// Sets how many records a page holds, which is at least one.
    #[must_use]
    pub fn limit(self, records: u16) -> Self {
        Self { limit: records.max(1), ..self }
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::new()
    }
}

/// One page of records, with the cursor for the next page.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Page {
    pub(crate) records: Vec<Record>,
    pub(crate) next: Option<i64>,
}

impl Page {
    /// The records, oldest first.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The cursor for [`Filter::after`], if more records follow.
    pub fn next(&self) -> Option<i64> {
        self.next
    }
}

impl IntoIterator for Page {
    type Item = Record;
    type IntoIter = std::vec::IntoIter<Record>;

    fn into_iter(self) -> Self::IntoIter {
        self.records.into_iter()
    }
}
