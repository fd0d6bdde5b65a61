//! Tables of text, whatever stands between their cells.

use std::io::{BufRead, BufReader, Cursor, Read};

use contract_io::files;

use super::heading::{self, Choice, Heading, row_with};
use super::record::{Record, SAMPLE};

use super::scanner::Scanner;
use super::{rows, table};
use crate::cause::Cause;
use crate::content::Content;
use crate::documents::Items;
use crate::error::ErrorKind;
use crate::limits::{Budget, Limits};
use crate::quote::quoted;
use crate::whereabouts::Whereabouts;

/// The last of equally good ones is taken, since text has commas more often than tabs.
const SEPARATORS: [u8; 4] = [b'|', b',', b';', b'\t'];

/// For a file with one column, whose commas are part of the text. UTF-8 never has this byte.
const NO_SEPARATOR: u8 = 0xff;

/// The separator and the heading are looked for in so many bytes.
const HEAD: u64 = 1 << 20;

pub(crate) fn open(
    input: impl Read + Send + 'static,
    choice: &Choice,
    whereabouts: Whereabouts,
    limits: Limits,
) -> Result<Items, Cause> {
    refuse_sheet(choice.sheet.as_deref())?;
    let Table { sample, records } = Table::new(input, choice.column.as_deref(), limits)?;
    let heading = Heading::find(&sample, choice)?;
    let widths = Widths::new(&sample[heading.at..]);
    let records = records.skip(heading.at + 1).map(move |record| widths.checked(record));
    Ok(Box::new(rows::documents(records, heading, whereabouts)))
}

pub(crate) fn as_table(
    bytes: &[u8],
    sheet: Option<&str>,
    budget: &mut Budget,
) -> Result<Content, Cause> {
    refuse_sheet(sheet)?;
    let records = Table::new(bytes, None, budget.limits)?.records;
    let mut unread = Vec::new();
    let text = table::text(records, &mut unread, budget)?;
    Ok(Content { unread, ..Content::of_text(text) })
}

/// Whoever names a sheet expects a workbook, and this file may be the export of another sheet.
fn refuse_sheet(sheet: Option<&str>) -> Result<(), Cause> {
    let Some(name) = sheet else { return Ok(()) };
    Err(heading::wrong_choice(format!(
        "has no sheet {}, since a CSV file has none; name no sheet",
        quoted(name)
    )))
}

struct Table<'a> {
    /// A copy of the first rows.
    sample: Vec<Record>,
    records: Scanner<Box<dyn BufRead + Send + 'a>>,
}

impl<'a> Table<'a> {
    fn new(
        input: impl Read + Send + 'a,
        column: Option<&str>,
        limits: Limits,
    ) -> Result<Self, Cause> {
        let mut input = files::decoded(input);
        let mut head = Vec::new();
        input.by_ref().take(HEAD).read_to_end(&mut head)?;
        let declared = take_declaration(&mut head);
        let sample =
            |separator| Scanner::new(&head[..], separator, limits).take(SAMPLE).collect::<Vec<_>>();
        let separator = declared.unwrap_or_else(|| {
            let fits = SEPARATORS
                .into_iter()
                .filter_map(|separator| Some((fit(&sample(separator), column)?, separator)));
            fits.max_by_key(|(fit, _)| *fit).map_or(NO_SEPARATOR, |(_, separator)| separator)
        });
        let sample = sample(separator);
        let input: Box<dyn BufRead + Send> =
            Box::new(BufReader::new(Cursor::new(head).chain(input)));
        Ok(Self { sample, records: Scanner::new(input, separator, limits) })
    }
}

/// Takes out a first line such as `sep=;`, which Excel obeys and does not show.
fn take_declaration(head: &mut Vec<u8>) -> Option<u8> {
    let length = head.iter().position(|byte| *byte == b'\n')? + 1;
    let line = head[..length].to_ascii_lowercase();
    let (&separator, rest) =
        line.strip_prefix(b"\"").unwrap_or(&line).strip_prefix(b"sep=")?.split_first()?;
    let is_declaration = rest.iter().all(|byte| [separator, b'"', b'\r', b'\n'].contains(byte));
    (is_declaration && separator.is_ascii()).then(|| {
        head.drain(..length);
        separator
    })
}

/// How well a separator cuts the first rows. The fields count in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    has_column: bool,
    even_rows: usize,
    width: usize,
}

/// `None` if the rows look like one column.
fn fit(sample: &[Record], column: Option<&str>) -> Option<Fit> {
    let heading = column.and_then(|name| row_with(sample, name));
    let width = heading.map_or_else(|| usual_width(sample), |at| sample[at].cells().len());
    let even_rows = sample.iter().filter(|record| record.cells().len() == width).count();
    let is_table =
        heading.is_some() || even_rows * 2 > sample.len() || sample.first()?.cells().len() == width;
    (width > 1 && is_table).then_some(Fit { has_column: heading.is_some(), even_rows, width })
}

fn usual_width(sample: &[Record]) -> usize {
    let widths = sample.iter().map(|record| record.cells().len());
    widths
        .clone()
        .max_by_key(|width| (widths.clone().filter(|other| other == width).count(), *width))
        .unwrap_or(0)
}

/// How many cells a row must have. With any other number, its cells may be under wrong headings.
#[derive(Clone, Copy)]
struct Widths {
    heading: usize,
    /// Up to the last heading that is not empty.
    named: usize,
    /// Some programs end each row with a separator, and some end only the heading with one.
    usual: usize,
}

impl Widths {
    /// The sample starts at the heading.
    fn new(sample: &[Record]) -> Self {
        /// Fewer rows could all have an unquoted separator, and an empty last cell.
        const LEAST_HABIT: usize = 3;
        let heading = sample[0].cells();
        let named =
            heading.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1);
        let usual = usual_width(&sample[1..]);
        let is_habit = sample.len() > LEAST_HABIT
            && sample[1..]
                .iter()
                .all(|record| record.cells.is_err() || record.cells().len() == usual);
        Self { heading: heading.len(), named, usual: if is_habit { usual } else { heading.len() } }
    }

    fn checked(self, record: Record) -> Record {
        let cells = record.cells.and_then(|cells| {
            let has_only_empty_extras = cells
                .get(self.named..)
                .is_some_and(|extras| extras.iter().all(|cell| cell.trim().is_empty()));
            if cells.len() == self.heading || (cells.len() == self.usual && has_only_empty_extras) {
                return Ok(cells);
            }
            let remedy = if cells.len() > self.heading {
                "put quotes around each cell that holds the separator"
            } else {
                "add the missing separators, or put quotes around a cell that holds a line break"
            };
            let reason = format!(
                "the heading has {} cells, and this row has {}; {remedy}",
                self.heading,
                cells.len()
            );
            Err(Cause::new(ErrorKind::Damaged, reason))
        });
        Record { cells, ..record }
    }
}
