//! Cuts CSV into rows. It drives the parser itself, so that it can count empty rows, cap a row's
//! size, and go on after a quote that is never closed.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::record::{MOST_CELLS, Record};
use crate::cause::Cause;
use crate::error::ErrorKind;
use crate::limits::Limits;
use crate::plain;

pub(super) struct Scanner<R> {
    input: R,
    /// What was read too far, and comes before the input.
    returned: VecDeque<u8>,
    /// How many more bytes may be read twice, which keeps the time linear.
    patience: usize,
    parser: csv_core::Reader,
    separator: u8,
    limits: Limits,
    number: usize,
    last_byte: u8,
    is_done: bool,
}

/// One row as it was read.
#[derive(Default)]
struct Raw {
    cells: Vec<Vec<u8>>,
    /// Its bytes, up to the limit.
    written: Vec<u8>,
    is_too_large: bool,
}

impl<R: BufRead> Scanner<R> {
    pub(super) fn new(input: R, separator: u8, limits: Limits) -> Self {
        Self {
            input,
            returned: VecDeque::new(),
            patience: limits.file.saturating_mul(4),
            parser: ReaderBuilder::new().delimiter(separator).build(),
            separator,
            limits,
            number: 0,
            last_byte: b'\n',
            is_done: false,
        }
    }

    /// The parser would pass over empty lines without a word.
    fn count_empty_lines(&mut self) -> io::Result<()> {
        loop {
            let input = source(&mut self.returned, &mut self.input);
            let Some(&byte @ (b'\r' | b'\n')) = input.fill_buf()?.first() else { return Ok(()) };
            input.consume(1);
            self.number += usize::from((self.last_byte, byte) != (b'\r', b'\n'));
            self.last_byte = byte;
        }
    }

    fn raw(&mut self) -> io::Result<Option<Raw>> {
        let (mut raw, mut cell, mut buffer) = (Raw::default(), Vec::new(), [0; 1024]);
        loop {
            let input = source(&mut self.returned, &mut self.input);
            let bytes = input.fill_buf()?;
            let (result, read, written) = self.parser.read_field(bytes, &mut buffer);
            raw.is_too_large |=
                raw.written.len() > self.limits.file || raw.cells.len() >= MOST_CELLS;
            if !raw.is_too_large {
                raw.written.extend_from_slice(&bytes[..read]);
                cell.extend_from_slice(&buffer[..written]);
            }
            self.last_byte = bytes[..read].last().copied().unwrap_or(self.last_byte);
            input.consume(read);
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::End => return Ok(None),
                ReadFieldResult::Field { record_end } => {
                    raw.cells.extend((!raw.is_too_large).then(|| std::mem::take(&mut cell)));
                    if record_end {
                        return Ok(Some(raw));
                    }
                }
            }
        }
    }

    fn cells(&mut self, raw: Raw) -> Result<Vec<String>, Cause> {
        if raw.is_too_large || raw.written.len() > self.limits.file {
            return Err(self.limits.past_file());
        } else if !has_stray_quote(&raw.written, self.separator) {
            let text = |cell| String::from_utf8(cell).map_err(|_| plain::not_utf8());
            return raw.cells.into_iter().map(|cell| plain::without_nul(text(cell)?)).collect();
        }
        // The quote swallowed the rows after its own, so they are read again.
        let end = raw.written.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
        let swallowed = end.map_or(&[][..], |end| &raw.written[end + 1..]);
        let Some(patience) = self.patience.checked_sub(swallowed.len()) else {
            self.is_done = true;
            return Err(Cause::damaged("too many quotes are not closed, so no later row is read"));
        };
        swallowed.iter().rev().for_each(|byte| self.returned.push_front(*byte));
        (self.patience, self.last_byte) = (patience, end.map_or(b'\n', |end| raw.written[end]));
        self.parser.reset();
        Err(Cause::new(
            ErrorKind::Damaged,
            "a quote opens a cell and does not close it; add the closing quote",
        ))
    }
}

impl<R: BufRead> Iterator for Scanner<R> {
    type Item = Record;

    /// The next row that is not empty.
    fn next(&mut self) -> Option<Record> {
        while !self.is_done {
            let cells = match self.count_empty_lines().and_then(|()| self.raw()) {
                Ok(raw) => self.cells(raw?),
                Err(error) => {
                    self.is_done = true;
                    Err(error.into())
                }
            };
            self.number += 1;
            let record = Record::new(self.number, cells);
            if !record.is_empty() {
                return Some(record);
            }
        }
        None
    }
}

fn source<'a>(returned: &'a mut VecDeque<u8>, input: &'a mut impl BufRead) -> &'a mut dyn BufRead {
    if returned.is_empty() { input } else { returned }
}

/// Whether a quoted cell never ends, or runs over lines and then ends in the middle of a cell. The
/// parser accepts both, and would join rows that do not belong together.
fn has_stray_quote(row: &[u8], separator: u8) -> bool {
    let is_boundary =
        |byte: Option<&u8>| byte.is_none_or(|byte| [separator, b'\r', b'\n'].contains(byte));
    let (mut is_quoted, mut spans_lines, mut at) = (false, false, 0);
    while let Some(byte) = row.get(at) {
        match byte {
            b'"' if !is_quoted => (is_quoted, spans_lines) = (is_boundary(row[..at].last()), false),
            b'"' if row.get(at + 1) == Some(&b'"') => at += 1,
            b'"' if spans_lines && !is_boundary(row.get(at + 1)) => return true,
            b'"' => is_quoted = false,
            b'\r' | b'\n' => spans_lines = true,
            _ => {}
        }
        at += 1;
    }
    is_quoted
}
