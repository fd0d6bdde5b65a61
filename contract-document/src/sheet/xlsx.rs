//! Excel workbooks.

use std::io::Cursor;
use std::sync::mpsc;

use calamine::{Reader, SheetType, SheetVisible, Xlsx, XlsxCellReader};
use ssfmt::DateSystem;

use super::heading::{self, Choice, Heading, is_same, row_with};
use super::record::{Record, SAMPLE};
use super::{cell, rows, table};
use crate::archive::Archive;
use crate::content::{Content, Leaf};
use crate::documents::Items;
use crate::error::{Fault, Whereabouts, listed, quoted};
use crate::limits::{Budget, Limits};
use crate::worker;

/// As many as a sheet has.
const MOST_COLUMNS: usize = 16_384;

/// So many rows are read before they are asked for.
const AHEAD: usize = 16;

/// The library's rows borrow from their workbook, so a thread keeps both. It ends with the iterator.
pub(crate) fn open(
    bytes: Vec<u8>,
    choice: Choice,
    whereabouts: Whereabouts,
    limits: Limits,
) -> Result<Items, Fault> {
    let (sender, receiver) = mpsc::sync_channel(AHEAD);
    worker::spawn(move || {
        let outcome = worker::caught(|| {
            let mut workbook = Workbook::new(&bytes, &mut Budget::new(limits))?;
            let sheet = workbook.chosen(&choice)?;
            let heading = Heading::find(&workbook.sample(&sheet)?, &choice)?;
            let records = workbook.records(&sheet)?.skip(heading.at + 1);
            let _ = rows::documents(records, heading, whereabouts.clone())
                .try_for_each(|item| sender.send(item).ok());
            Ok(())
        });
        if let Err(fault) = outcome {
            let _ = sender.send(Err(whereabouts.error(fault)));
        }
    })?;
    Ok(Box::new(receiver.into_iter()))
}

/// A page for the named sheet, or else for each visible one.
pub(crate) fn as_tables(
    bytes: &[u8],
    sheet: Option<&str>,
    budget: &mut Budget,
) -> Result<Content, Fault> {
    let (mut workbook, mut content) = (Workbook::new(bytes, budget)?, Content::default());
    let sheets = match sheet {
        Some(name) => vec![workbook.named(name)?],
        None => workbook.visible(),
    };
    for sheet in sheets {
        let mut left_out = Vec::new();
        let table = table::text(workbook.records(&sheet)?, &mut left_out, budget)?;
        let part = format!("sheet {}", quoted(&sheet));
        content.left_out.extend(left_out.into_iter().map(|fault| fault.within(&part)));
        if !table.is_empty() {
            content.leaves.push(Leaf::Written(format!("# {sheet}\n\n{table}")));
        }
    }
    Ok(content)
}

struct Workbook<'a> {
    file: Xlsx<Cursor<&'a [u8]>>,
    limits: Limits,
}

impl<'a> Workbook<'a> {
    fn new(bytes: &'a [u8], budget: &mut Budget) -> Result<Self, Fault> {
        Archive::new(bytes)?.measure(budget)?;
        let file = Xlsx::new(Cursor::new(bytes)).map_err(Fault::damaged)?;
        budget.limits.check_pages(file.sheets_metadata().len())?;
        Ok(Self { file, limits: budget.limits })
    }

    fn visible(&self) -> Vec<String> {
        let sheets = self.file.sheets_metadata().iter();
        let sheets = sheets.filter(|sheet| {
            sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
        });
        sheets.map(|sheet| sheet.name.clone()).collect()
    }

    fn named(&self, name: &str) -> Result<String, Fault> {
        let sheets = self.file.sheet_names();
        let exact = sheets.iter().find(|sheet| *sheet == name);
        match exact.or(sheets.iter().find(|sheet| is_same(sheet, name))) {
            Some(sheet) => Ok(sheet.clone()),
            None => Err(heading::fault(format!(
                "has no sheet {}; name one of {}",
                quoted(name),
                names(&sheets)
            ))),
        }
    }

    /// The sheet whose rows are the documents.
    fn chosen(&mut self, choice: &Choice) -> Result<String, Fault> {
        if let Some(name) = &choice.sheet {
            return self.named(name);
        }
        let (mut filled, mut fitting) = (Vec::new(), Vec::new());
        for sheet in self.visible() {
            let sample = self.sample(&sheet)?;
            if choice.column.as_deref().is_some_and(|name| row_with(&sample, name).is_some()) {
                fitting.push(sheet.clone());
            }
            filled.extend((!sample.is_empty()).then_some(sheet));
        }
        match (&fitting[..], &filled[..], &choice.column) {
            ([only], ..) | ([], [only], _) => Ok(only.clone()),
            (_, [], _) => Err(Fault::empty()),
            ([], _, None) => {
                Err(heading::fault(format!("has several sheets; name one of {}", names(&filled))))
            }
            ([], _, Some(column)) => Err(heading::fault(format!(
                "no sheet has a column {}; to see a sheet's columns, name one of {}",
                quoted(column),
                names(&filled)
            ))),
            _ => Err(heading::fault(format!(
                "several sheets have that column; name one of {}",
                names(&fitting)
            ))),
        }
    }

    fn sample(&mut self, sheet: &str) -> Result<Vec<Record>, Fault> {
        Ok(self.records(sheet)?.take(SAMPLE).collect())
    }

    fn records(&mut self, sheet: &str) -> Result<Records<'_, 'a>, Fault> {
        let date_system =
            if self.file.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
        let cells = self.file.worksheet_cells_reader(sheet).map_err(Fault::damaged)?;
        Ok(Records {
            cells: Some(cells),
            waiting: None,
            date_system,
            limits: self.limits,
            number: 0,
        })
    }
}

fn names(sheets: &[String]) -> String {
    listed(sheets.iter().map(String::as_str))
}

/// The rows that are not empty.
struct Records<'w, 'a> {
    /// `None` after the end or a fault.
    cells: Option<XlsxCellReader<'w, Cursor<&'a [u8]>>>,
    /// The first cell of the next row.
    waiting: Option<Result<Filled, Fault>>,
    date_system: DateSystem,
    limits: Limits,
    number: usize,
}

struct Filled {
    row: usize,
    column: usize,
    text: String,
}

impl Records<'_, '_> {
    fn next_cell(&mut self) -> Option<Result<Filled, Fault>> {
        let mut cells = self.cells.take()?;
        loop {
            let (cell, style) = match cells.next_cell_with_style_id().transpose()? {
                Ok(found) => found,
                Err(error) => {
                    return Some(Err(Fault::damaged(format!("no later row can be read: {error}"))));
                }
            };
            let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            let text = cell::shown(cell.get_value(), format, self.date_system);
            if !text.trim().is_empty() {
                self.cells = Some(cells);
                let (row, column) = cell.get_position();
                return Some(Ok(Filled { row: row as usize + 1, column: column as usize, text }));
            }
        }
    }
}

impl Iterator for Records<'_, '_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        let first = match self.waiting.take().or_else(|| self.next_cell())? {
            Ok(first) => first,
            Err(fault) => return Some(Record { number: self.number + 1, cells: Err(fault) }),
        };
        self.number = first.row;
        let (mut cells, mut size, mut next) = (Ok(Vec::new()), 0_usize, Some(Ok(first)));
        while let Some(Ok(Filled { column, text, .. })) =
            next.take_if(|next| next.as_ref().is_ok_and(|cell| cell.row == self.number))
        {
            size = size.saturating_add(text.len());
            if size > self.limits.file || column >= MOST_COLUMNS {
                cells = Err(self.limits.past_file());
            } else if let Ok(cells) = &mut cells {
                cells.resize(cells.len().max(column + 1), String::new());
                cells[column] = text;
            }
            next = self.next_cell();
        }
        self.waiting = next;
        Some(Record { number: self.number, cells })
    }
}
