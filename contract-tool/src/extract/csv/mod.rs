//! Results as CSV, for a spreadsheet.

mod cell;
mod layout;
mod rows;

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::Path;

pub(super) use layout::Layout;

use super::results::Results;
use crate::input;
use crate::output::{self, Stop};
use crate::verdict::Verdict;

/// Without it, Excel reads the file in the system's code page, and garbles Chinese.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) struct Table<'a> {
    layout: &'a Layout,
    /// `None` for standard output.
    file: Option<(&'a Path, File)>,
}

impl<'a> Table<'a> {
    /// Writes the header, and the rows of the results so far. So whatever a kill did to the table, it
    /// is whole again.
    pub(super) fn begin(
        layout: &'a Layout,
        path: Option<&'a Path>,
        results: Option<&Results>,
    ) -> Result<Self, Stop> {
        let create =
            |path| File::create(path).map(|it| (path, it)).map_err(|it| input::about(path, it));
        let mut table = Self { layout, file: path.map(create).transpose()? };
        let header = layout.header().iter().map(|name| cell::of_text(name)).collect();
        _ = table.write(BYTE_ORDER_MARK, &[header])?;
        if let Some(results) = results {
            results.each_line(|_, line| table.add(line).map(drop))?;
        }
        Ok(table)
    }

    pub(super) fn add(&mut self, line: &str) -> Result<ControlFlow<()>, Stop> {
        const EXPECTED: &str = "a line of the results is no verdict";
        let verdict =
            Verdict::read(line.as_bytes()).map_err(|bad| Stop(bad.complaint(EXPECTED)))?;
        let verdict = verdict.ok_or_else(|| Stop(EXPECTED.to_owned()))?;
        self.write("", &rows::rows(&verdict, self.layout))
    }

    fn write(&mut self, opening: &str, rows: &[Vec<String>]) -> Result<ControlFlow<()>, Stop> {
        let mut writer = ::csv::WriterBuilder::new()
            .terminator(::csv::Terminator::CRLF)
            .from_writer(Vec::from(opening));
        rows.iter().try_for_each(|row| writer.write_record(row))?;
        let bytes = writer.into_inner().map_err(::csv::IntoInnerError::into_error)?;
        match &mut self.file {
            Some((path, file)) => {
                file.write_all(&bytes).map_err(|error| input::about(path, error))?;
                Ok(ControlFlow::Continue(()))
            }
            None if io::stdout().is_terminal() => {
                output::data(String::from_utf8_lossy(&bytes).trim_end())
            }
            None => output::bytes(&bytes),
        }
    }
}
