//! A whole sheet as one table of text.

use std::collections::{BTreeMap, BTreeSet};

use super::record::{self, Record};
use crate::cause::Cause;
use crate::limits::Budget;
use crate::{plain, row};

/// Each row is one line. All have the same number of cells, or `near` would not find their columns.
pub(super) fn text(
    records: impl Iterator<Item = Record>,
    unread: &mut Vec<Cause>,
    budget: &mut Budget,
) -> Result<String, Cause> {
    let (mut rows, mut used_columns) = (Vec::new(), BTreeSet::new());
    let mut unsolved_rows = Vec::new();
    for record in records {
        unsolved_rows.extend((!record.unsolved.is_empty()).then_some(record.number));
        if let Err(cause) = &record.cells {
            unread.push(cause.clone().within(&format!("row {}", record.number)));
        }
        let cells = record.cells().iter().map(|cell| plain::on_one_line(cell));
        let filled: Vec<_> = cells.enumerate().filter(|(_, cell)| !cell.is_empty()).collect();
        budget.spend(filled.iter().map(|(_, cell)| cell.len()).sum())?;
        if !filled.is_empty() {
            used_columns.extend(filled.iter().map(|(column, _)| *column));
            rows.push(filled);
        }
    }
    match unsolved_rows[..] {
        [] => {}
        [only] => unread.push(record::unsolved(&format!("row {only}"))),
        [first, ..] => unread.push(record::unsolved(&format!(
            "each of {} rows, from row {first} on,",
            unsolved_rows.len()
        ))),
    }
    let mut text = String::new();
    for filled in rows {
        budget.spend(used_columns.len() * " | ".len())?;
        let filled = BTreeMap::from_iter(filled);
        let cells = used_columns.iter().map(|column| filled.get(column).map_or("", String::as_str));
        text.extend([&row::line(cells), "\n"]);
    }
    text.pop();
    Ok(text)
}
