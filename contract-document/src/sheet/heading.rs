//! Finds the row of headings, and the chosen columns in it.

use super::record::Record;
use crate::cause::Cause;
use crate::error::ErrorKind;
use crate::quote::{listed, quoted};

/// Which cells of a spreadsheet are the documents.
#[derive(Debug, Clone, Default)]
pub(crate) struct Choice {
    pub(crate) column: Option<String>,
    pub(crate) id_column: Option<String>,
    pub(crate) sheet: Option<String>,
}

pub(crate) struct Heading {
    /// Its place in the sample.
    pub(crate) at: usize,
    pub(crate) name: String,
    pub(crate) column: usize,
    pub(crate) id_column: Option<usize>,
}

impl Heading {
    pub(crate) fn find(sample: &[Record], choice: &Choice) -> Result<Self, Cause> {
        let named = choice.column.as_deref().and_then(|name| row_with(sample, name));
        let Some(at) = named.or_else(|| likely_row(sample)) else {
            return Err(first_cause(sample).unwrap_or_else(Cause::empty));
        };
        // The heading may be the row that could not be read.
        if named.is_none()
            && let Some(cause) = first_cause(&sample[..at])
        {
            return Err(cause);
        }
        let row = &sample[at];
        let Some(name) = &choice.column else {
            return Err(wrong_choice(format!(
                "a column of ids needs a column of texts too; name one of {}",
                listed(row.filled())
            )));
        };
        let column = column(row, name)?;
        let id_column =
            choice.id_column.as_deref().map(|name| self::column(row, name)).transpose()?;
        Ok(Self { at, name: row.cells()[column].trim().to_owned(), column, id_column })
    }
}

/// The first row with this heading. A title may have the same words, but it stands alone.
pub(crate) fn row_with(sample: &[Record], name: &str) -> Option<usize> {
    let mut rows =
        (0..sample.len()).filter(|at| sample[*at].filled().any(|cell| is_same(cell, name)));
    let first = rows.clone().next().filter(|at| !is_data(sample, *at))?;
    Some(rows.find(|at| is_full(sample, *at)).unwrap_or(first))
}

/// A cell's value may be given for a heading by mistake. The rows above it must not be passed over.
fn is_data(sample: &[Record], at: usize) -> bool {
    let row = &sample[at];
    let goes_on = |above: &Record| {
        above.number + 1 == row.number && above.filled().count() >= row.filled().count()
    };
    sample[..at].last().is_some_and(goes_on) && row.filled().any(|cell| cell.parse::<f64>().is_ok())
}

/// The first row that is no title.
fn likely_row(sample: &[Record]) -> Option<usize> {
    (0..sample.len()).find(|at| is_full(sample, *at))
}

fn is_full(sample: &[Record], at: usize) -> bool {
    let most = sample.iter().map(|record| record.filled().count()).max().unwrap_or(0);
    sample[at].filled().count() * 2 > most
}

fn first_cause(records: &[Record]) -> Option<Cause> {
    records.iter().find_map(|record| record.cells.as_ref().err().cloned())
}

fn column(row: &Record, name: &str) -> Result<usize, Cause> {
    let mut columns = (0..row.cells().len()).filter(|at| is_same(&row.cells()[*at], name));
    match (columns.next(), columns.next()) {
        (Some(only), None) => Ok(only),
        (Some(first), Some(second)) => Err(wrong_choice(format!(
            "columns {} and {} are both named {}; rename one",
            first + 1,
            second + 1,
            quoted(name)
        ))),
        (None, _) => Err(wrong_choice(format!(
            "has no column {}; name one of {}",
            quoted(name),
            listed(row.filled())
        ))),
    }
}

/// Whether two names differ only in letter case and white space.
pub(crate) fn is_same(left: &str, right: &str) -> bool {
    fn folded(name: &str) -> impl Iterator<Item = char> {
        name.chars()
            .filter(|character| !character.is_whitespace() && *character != '\u{feff}')
            .flat_map(char::to_lowercase)
    }
    folded(left).eq(folded(right))
}

pub(crate) fn wrong_choice(reason: String) -> Cause {
    Cause::new(ErrorKind::Column, reason)
}
