//! The settings, and the ways to read a file with them.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::time::Duration;

use crate::convert::{convert, needs_feature};
use crate::document::Document;
use crate::documents::{Documents, Items, only};
use crate::error::{Error, ErrorKind, Fault, Whereabouts};
use crate::format::Format;
use crate::limits::Limits;
use crate::sheet::Choice;
use crate::{sniff, worker};

/// Reads a file that is one document, within the default limits of a [`Reader`].
///
/// # Errors
/// The file cannot be read, or it is a mailbox, which needs [`Reader::open`].
pub fn read(path: impl AsRef<Path>) -> Result<Document, Error> {
    Reader::new().read(path)
}

/// Reads files within limits, and knows which column of a spreadsheet holds the documents.
///
/// ```no_run
/// use contract_document::Reader;
///
/// for ticket in Reader::new().column("Message").id_column("Ticket").open("tickets.xlsx") {
///     match ticket {
///         Ok(ticket) => println!("{:?}: {}", ticket.id(), ticket.source().text()),
///         Err(error) => eprintln!("{error}"),
///     }
/// }
/// ```
#[derive(Debug, Clone, Default)]
pub struct Reader {
    limits: Limits,
    choice: Choice,
}

impl Reader {
    /// A reader with the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most bytes of a file, 64 MiB by default. For [`open`](Self::open), a mailbox or a CSV
    /// file may have any size, and the limit holds for each of its messages or rows.
    #[must_use]
    pub fn max_bytes(mut self, bytes: usize) -> Self {
        self.limits.file = bytes;
        self
    }

    /// The most bytes that a file and its attachments may unpack to, 256 MiB by default.
    #[must_use]
    pub fn max_unpacked_bytes(mut self, bytes: usize) -> Self {
        self.limits.unpacked = bytes;
        self
    }

    /// The most pages of a document, 2,000 by default.
    #[must_use]
    pub fn max_pages(mut self, pages: usize) -> Self {
        self.limits.pages = pages;
        self
    }

    /// The longest time to spend on one file or message, a minute by default.
    #[must_use]
    pub fn timeout(mut self, time: Duration) -> Self {
        self.limits.time = time;
        self
    }

    /// The heading of the column whose cells are the documents. Letter case and stray spaces do not
    /// matter. A spreadsheet with only one column needs none.
    #[must_use]
    pub fn column(mut self, name: impl Into<String>) -> Self {
        self.choice.column = Some(name.into());
        self
    }

    /// The heading of the column that gives each row its [`id`](Document::id).
    #[must_use]
    pub fn id_column(mut self, name: impl Into<String>) -> Self {
        self.choice.id_column = Some(name.into());
        self
    }

    /// The sheet of a workbook to read. Without it, rows come from the only visible sheet with the
    /// column, and a workbook that is one document has all its visible sheets.
    #[must_use]
    pub fn sheet(mut self, name: impl Into<String>) -> Self {
        self.choice.sheet = Some(name.into());
        self
    }

    /// Reads a file as one document. A spreadsheet is a table, with a page for each visible sheet.
    ///
    /// # Errors
    /// The file cannot be read, or it needs [`open`](Self::open): it is a mailbox, or it is a
    /// spreadsheet and a column is named.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Document, Error> {
        let whereabouts = Whereabouts::file(&path.as_ref().to_string_lossy());
        let opened = Opened::new(path.as_ref(), &self.limits)
            .and_then(|opened| Ok((self.single(opened.format)?, opened.whole(&self.limits)?)));
        let (format, bytes) = opened.map_err(|fault| whereabouts.error(fault))?;
        self.document(&whereabouts, format, bytes)
    }

    /// Reads a file that is already in memory. The name stands in errors, and its extension tells
    /// the format where the content does not.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn read_bytes(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Document, Error> {
        let (whereabouts, bytes) = (Whereabouts::file(name), bytes.as_ref());
        if bytes.len() > self.limits.file {
            return Err(whereabouts.error(self.limits.past_file()));
        }
        let format = sniff::format(name, bytes).and_then(|format| self.single(format));
        let format = format.map_err(|fault| whereabouts.error(fault))?;
        self.document(&whereabouts, format, bytes.to_vec())
    }

    /// The documents of any file: one for each message of a mailbox, one for each row of a
    /// spreadsheet that is not empty, and otherwise just one. There is always at least one item.
    pub fn open(&self, path: impl AsRef<Path>) -> Documents {
        let (reader, path) = (self.clone(), path.as_ref().to_owned());
        Documents::new(move || {
            let whereabouts = Whereabouts::file(&path.to_string_lossy());
            reader.items(&path, &whereabouts).map_err(|fault| whereabouts.error(fault))
        })
    }

    fn items(&self, path: &Path, whereabouts: &Whereabouts) -> Result<Items, Fault> {
        let opened = Opened::new(path, &self.limits)?;
        match opened.format {
            #[cfg(feature = "mail")]
            Format::Mailbox => {
                let reader = self.clone();
                let read = move |whereabouts: &Whereabouts, bytes| {
                    reader.document(whereabouts, Format::Mail, bytes)
                };
                crate::mail::mailbox::open(opened.stream(), whereabouts.clone(), self.limits, read)
            }
            #[cfg(feature = "csv")]
            Format::Csv => crate::sheet::csv::open(
                opened.stream(),
                &self.choice,
                whereabouts.clone(),
                self.limits,
            ),
            #[cfg(feature = "xlsx")]
            Format::Xlsx => {
                let bytes = opened.whole(&self.limits)?;
                crate::sheet::xlsx::open(
                    bytes,
                    self.choice.clone(),
                    whereabouts.clone(),
                    self.limits,
                )
            }
            format if format.holds_many() => Err(needs_feature(format)),
            format => Ok(only(self.document(whereabouts, format, opened.whole(&self.limits)?))),
        }
    }

    fn document(
        &self,
        whereabouts: &Whereabouts,
        format: Format,
        bytes: Vec<u8>,
    ) -> Result<Document, Error> {
        let sheet = self.choice.sheet.clone();
        let content = worker::run(self.limits, move |budget| {
            convert(format, &bytes, sheet.as_deref(), budget)
        });
        Document::new(whereabouts, content)
    }

    fn single(&self, format: Format) -> Result<Format, Fault> {
        let names_column = self.choice.column.is_some() || self.choice.id_column.is_some();
        if format == Format::Mailbox || (format.holds_many() && names_column) {
            let cause = "holds many documents; read it with `Reader::open`";
            return Err(Fault::new(ErrorKind::Unsupported, cause));
        }
        Ok(format)
    }
}

/// A file of which enough was read to tell its format. It may be a pipe, which cannot go back.
struct Opened {
    format: Format,
    start: Vec<u8>,
    rest: File,
}

impl Opened {
    fn new(path: &Path, limits: &Limits) -> Result<Self, Fault> {
        let (mut rest, mut start) = (File::open(path)?, Vec::new());
        rest.by_ref().take(sniff::HEAD as u64).read_to_end(&mut start)?;
        if sniff::needs_whole_file(&start) {
            read_rest(&rest, &mut start, limits)?;
        }
        Ok(Self { format: sniff::format(&path.to_string_lossy(), &start)?, start, rest })
    }

    fn whole(mut self, limits: &Limits) -> Result<Vec<u8>, Fault> {
        read_rest(&self.rest, &mut self.start, limits)?;
        Ok(self.start)
    }

    fn stream(self) -> io::Chain<Cursor<Vec<u8>>, File> {
        Cursor::new(self.start).chain(self.rest)
    }
}

fn read_rest(file: &File, bytes: &mut Vec<u8>, limits: &Limits) -> Result<(), Fault> {
    let limit = limits.file as u64;
    if file.metadata()?.len() > limit {
        return Err(limits.past_file());
    }
    file.take(limit.saturating_add(1)).read_to_end(bytes)?;
    if bytes.len() > limits.file { Err(limits.past_file()) } else { Ok(()) }
}
