//! Gathers the cells of a workbook's sheet into rows.

use std::collections::VecDeque;
use std::io::Cursor;

use calamine::{DataRef, XlsxCellReader};
use ssfmt::DateSystem;

use super::cell;
use super::record::{MOST_CELLS, Record};
use crate::cause::Cause;
use crate::limits::Limits;
use crate::row::STRUCK;

pub(super) type Cells<'w, 'a> = XlsxCellReader<'w, Cursor<&'a [u8]>>;

/// Rows and columns from 0, in the order of the file.
pub(super) type Places = VecDeque<(u32, u32)>;

/// The formulas that have no result. In a file that was never calculated, 0 only stands in for one.
pub(super) fn unsolved(mut cells: Cells<'_, '_>, is_calculated: bool) -> Places {
    let cells = std::iter::from_fn(|| cells.next_cell_with_formula_metadata().ok().flatten());
    let lacks_result = |value: &DataRef<'_>| match value {
        DataRef::Empty => true,
        DataRef::Float(number) => !is_calculated && *number == 0.0,
        DataRef::DateTime(date) => !is_calculated && date.as_f64() == 0.0,
        _ => false,
    };
    cells
        .filter(|cell| cell.formula.is_some() && lacks_result(&cell.value))
        .map(|cell| cell.pos)
        .collect()
}

/// The rows that are not empty.
pub(super) struct Records<'w, 'a> {
    /// `None` after the end or an error.
    cells: Option<Cells<'w, 'a>>,
    /// The first cell of the next row.
    waiting: Option<Result<Filled, Cause>>,
    unsolved: Places,
    date_system: DateSystem,
    limits: Limits,
    number: usize,
}

struct Filled {
    row: usize,
    column: usize,
    /// `None` for a formula that has no result.
    text: Option<String>,
}

impl<'w, 'a> Records<'w, 'a> {
    pub(super) fn new(
        cells: Cells<'w, 'a>,
        unsolved: Places,
        date_system: DateSystem,
        limits: Limits,
    ) -> Self {
        Self { cells: Some(cells), waiting: None, unsolved, date_system, limits, number: 0 }
    }

    fn next_cell(&mut self) -> Option<Result<Filled, Cause>> {
        let mut cells = self.cells.take()?;
        loop {
            let (cell, style) = match cells.next_cell_with_style_id().transpose()? {
                Ok(found) => found,
                Err(error) => {
                    return Some(Err(Cause::damaged(format!("no later row can be read: {error}"))));
                }
            };
            let (row, column) = cell.get_position();
            let style = cells.styles().get(style);
            let format = style.and_then(|style| style.number_format.as_ref());
            let is_struck =
                style.and_then(|style| style.font.as_ref()).is_some_and(|font| font.strikethrough);
            let text = match cell::shown(cell.get_value(), format, self.date_system) {
                _ if self.unsolved.pop_front_if(|next| *next == (row, column)).is_some() => None,
                text if text.trim().is_empty() => continue,
                text if is_struck => Some([STRUCK, text.trim(), STRUCK].concat()),
                text => Some(text),
            };
            self.cells = Some(cells);
            return Some(Ok(Filled { row: row as usize + 1, column: column as usize, text }));
        }
    }
}

impl Iterator for Records<'_, '_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        let first = match self.waiting.take().or_else(|| self.next_cell())? {
            Ok(first) => first,
            Err(cause) => return Some(Record::new(self.number + 1, Err(cause))),
        };
        self.number = first.row;
        let mut record = Record::new(self.number, Ok(Vec::new()));
        let (mut size, mut next) = (0_usize, Some(Ok(first)));
        while let Some(Ok(Filled { column, text, .. })) =
            next.take_if(|next| next.as_ref().is_ok_and(|cell| cell.row == self.number))
        {
            record.unsolved.extend(text.is_none().then_some(column));
            let text = text.unwrap_or_default();
            size = size.saturating_add(text.len());
            if size > self.limits.file || column >= MOST_CELLS {
                record.cells = Err(self.limits.past_file());
            } else if let Ok(cells) = &mut record.cells {
                cells.resize(cells.len().max(column + 1), String::new());
                cells[column] = text;
            }
            next = self.next_cell();
        }
        self.waiting = next;
        Some(record)
    }
}
