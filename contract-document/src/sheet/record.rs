//! One row of a spreadsheet, in either format.

use crate::error::Fault;

/// The heading is looked for among so many rows that are not empty.
pub(crate) const SAMPLE: usize = 50;

pub(crate) struct Record {
    /// As a spreadsheet shows it, where empty rows count too.
    pub(crate) number: usize,
    pub(crate) cells: Result<Vec<String>, Fault>,
}

impl Record {
    /// None if the row could not be read.
    pub(crate) fn cells(&self) -> &[String] {
        self.cells.as_deref().unwrap_or_default()
    }

    pub(crate) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells().iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.cells.is_ok() && self.filled().next().is_none()
    }
}
