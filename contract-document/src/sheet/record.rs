//! One row of a spreadsheet, in either format.

use crate::cause::Cause;
use crate::error::ErrorKind;

/// The heading is looked for among so many rows that are not empty.
pub(crate) const SAMPLE: usize = 50;

/// As many as a row of a spreadsheet has.
pub(crate) const MOST_CELLS: usize = 16_384;

pub(crate) struct Record {
    /// As a spreadsheet shows it, where empty rows count too.
    pub(crate) number: usize,
    pub(crate) cells: Result<Vec<String>, Cause>,
    /// The columns of the formulas whose results the file does not store. Their cells are empty.
    pub(crate) unsolved: Vec<usize>,
}

pub(crate) fn unsolved(which: &str) -> Cause {
    let reason = format!(
        "{which} has a formula whose result is not stored; recalculate the file in a spreadsheet program, and save it"
    );
    Cause::new(ErrorKind::Unsupported, reason)
}

impl Record {
    pub(crate) fn new(number: usize, cells: Result<Vec<String>, Cause>) -> Self {
        Self { number, cells, unsolved: Vec::new() }
    }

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
