//! Excel workbooks.

use std::io::Cursor;
use std::sync::mpsc::{self, RecvTimeoutError};

use calamine::{Reader, SheetType, SheetVisible, Xlsx};
use memchr::memmem;
use ssfmt::DateSystem;

use super::grid::{self, Places, Records};
use super::heading::{self, Choice, Heading, is_same, row_with};
use super::record::{Record, SAMPLE};
use super::{rows, table};
use crate::archive::Archive;
use crate::cause::Cause;
use crate::content::{Content, Leaf};
use crate::documents::Items;
use crate::limits::{Budget, Limits};
use crate::logo::{self, Size};
use crate::quote::{listed, quoted};
use crate::whereabouts::Whereabouts;
use crate::worker;

/// So many rows are read before they are asked for.
const AHEAD: usize = 16;

/// The library's rows borrow from their workbook, so a thread keeps both. It ends with the iterator.
pub(crate) fn open(
    bytes: Vec<u8>,
    choice: Choice,
    whereabouts: Whereabouts,
    limits: Limits,
) -> Result<Items, Cause> {
    let (sender, receiver) = mpsc::sync_channel(AHEAD);
    let too_slow = whereabouts.error(limits.past_time());
    worker::spawn(move || {
        let outcome = worker::caught(|| {
            let mut workbook = Workbook::new(&bytes, &mut Budget::new(limits))?;
            let sheet = workbook.chosen(&choice)?;
            let sample = workbook.sample(&sheet)?;
            let heading = Heading::find(&sample, &choice)?;
            let heading_row = sample[heading.at].number;
            let records =
                workbook.records(&sheet)?.skip_while(|row| row.number != heading_row).skip(1);
            let _ = rows::documents(records, heading, whereabouts.clone())
                .try_for_each(|item| sender.send(item).ok());
            Ok(())
        });
        if let Err(cause) = outcome {
            let _ = sender.send(Err(whereabouts.error(cause)));
        }
    })?;
    let mut rows = Some(receiver);
    Ok(Box::new(std::iter::from_fn(move || match rows.as_ref()?.recv_timeout(limits.time) {
        Ok(item) => Some(item),
        Err(RecvTimeoutError::Disconnected) => None,
        Err(RecvTimeoutError::Timeout) => {
            rows = None;
            Some(Err(too_slow.clone()))
        }
    })))
}

/// A page for the named sheet, or else for each visible one.
pub(crate) fn as_tables(
    bytes: &[u8],
    sheet: Option<&str>,
    budget: &mut Budget,
) -> Result<Content, Cause> {
    let (mut workbook, mut content) = (Workbook::new(bytes, budget)?, Content::default());
    let sheets = match sheet {
        Some(name) => vec![workbook.named(name)?],
        None => workbook.visible(),
    };
    for sheet in sheets {
        let mut unread = Vec::new();
        let table = table::text(workbook.records(&sheet)?, &mut unread, budget)?;
        let part = format!("sheet {}", quoted(&sheet));
        content.unread.extend(unread.into_iter().map(|cause| cause.within(&part)));
        if !table.is_empty() {
            content.leaves.push(Leaf::Written(format!("# {sheet}\n\n{table}")));
        }
    }
    if has_picture(bytes, budget)? {
        content.unread.push(logo::picture_not_read());
    }
    Ok(content)
}

/// Whether any sheet has a picture that is no logo.
fn has_picture(bytes: &[u8], budget: &mut Budget) -> Result<bool, Cause> {
    let mut archive = Archive::new(bytes)?;
    for name in archive.names_in("xl/media/") {
        let size = archive.part(&name, budget)?.and_then(|picture| Size::of(&picture));
        if !logo::is_logo(size, None) {
            return Ok(true);
        }
    }
    Ok(false)
}

struct Workbook<'a> {
    file: Xlsx<Cursor<&'a [u8]>>,
    limits: Limits,
    /// Libraries that write formulas leave it to the program that opens the file.
    is_calculated: bool,
}

impl<'a> Workbook<'a> {
    fn new(bytes: &'a [u8], budget: &mut Budget) -> Result<Self, Cause> {
        let mut archive = Archive::new(bytes)?;
        archive.measure(budget)?;
        let settings = archive.part("xl/workbook.xml", budget)?.unwrap_or_default();
        let is_calculated = memmem::find(&settings, b"fullCalcOnLoad=\"1\"").is_none();
        let file = Xlsx::new(Cursor::new(bytes)).map_err(Cause::damaged)?;
        budget.limits.check_pages(file.sheets_metadata().len())?;
        Ok(Self { file, limits: budget.limits, is_calculated })
    }

    fn visible(&self) -> Vec<String> {
        let sheets = self.file.sheets_metadata().iter();
        let sheets = sheets.filter(|sheet| {
            sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
        });
        sheets.map(|sheet| sheet.name.clone()).collect()
    }

    fn named(&self, name: &str) -> Result<String, Cause> {
        let sheets = self.file.sheet_names();
        let exact = sheets.iter().find(|sheet| *sheet == name);
        match exact.or(sheets.iter().find(|sheet| is_same(sheet, name))) {
            Some(sheet) => Ok(sheet.clone()),
            None => Err(heading::wrong_choice(format!(
                "has no sheet {}; name one of {}",
                quoted(name),
                names(&sheets)
            ))),
        }
    }

    /// The sheet whose rows are the documents.
    fn chosen(&mut self, choice: &Choice) -> Result<String, Cause> {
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
            (_, [], _) => Err(Cause::empty()),
            ([], _, None) => Err(heading::wrong_choice(format!(
                "has several sheets; name one of {}",
                names(&filled)
            ))),
            ([], _, Some(column)) => Err(heading::wrong_choice(format!(
                "no sheet has a column {}; to see a sheet's columns, name one of {}",
                quoted(column),
                names(&filled)
            ))),
            _ => Err(heading::wrong_choice(format!(
                "several sheets have that column; name one of {}",
                names(&fitting)
            ))),
        }
    }

    fn sample(&mut self, sheet: &str) -> Result<Vec<Record>, Cause> {
        Ok(self.records_with(sheet, Places::new())?.take(SAMPLE).collect())
    }

    /// The library gives either a cell's formula or its format, so the sheet is read twice.
    fn records(&mut self, sheet: &str) -> Result<Records<'_, 'a>, Cause> {
        let cells = self.file.worksheet_cells_reader(sheet).map_err(Cause::damaged)?;
        let unsolved = grid::unsolved(cells, self.is_calculated);
        self.records_with(sheet, unsolved)
    }

    fn records_with(&mut self, sheet: &str, unsolved: Places) -> Result<Records<'_, 'a>, Cause> {
        let date_system =
            if self.file.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
        let cells = self.file.worksheet_cells_reader(sheet).map_err(Cause::damaged)?;
        Ok(Records::new(cells, unsolved, date_system, self.limits))
    }
}

fn names(sheets: &[String]) -> String {
    listed(sheets.iter().map(String::as_str))
}
