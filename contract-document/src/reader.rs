//! The settings, and the ways to read a file with them.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::time::Duration;

use crate::cause::Cause;
use crate::convert::{convert, needs_feature};
use crate::document::Document;
use crate::documents::{Documents, Items, only};
use crate::error::{Error, ErrorKind};
use crate::format::Format;
use crate::limits::Limits;
use crate::sheet::Choice;
use crate::whereabouts::Whereabouts;
use crate::{sniff, worker};

/// Reads files into [`Document`]s. It holds the limits on size and time, and says which column of a
/// spreadsheet holds the documents, if any.
///
/// ```
/// use contract_document::Reader;
///
/// # let folder = std::path::Path::new("../tests/fixtures/documents/office");
/// let workbook = folder.join("tickets.xlsx");
///
/// // The whole workbook is one document, with a page for each visible sheet.
/// assert_eq!(Reader::new().read(&workbook)?.pages().len(), 4);
///
/// // With a column, each row is a document.
/// let reader = Reader::new().column("Message").id_column("Ticket");
/// let first = reader.read_all(&workbook).next().unwrap()?;
/// assert_eq!(first.id(), Some("101"));
/// assert_eq!(first.source().text(), "The printer is jammed.");
/// # Ok::<(), contract_document::Error>(())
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

    /// The largest size of a file, 64 MiB by default. When [`read_all`](Self::read_all) reads a
    /// mailbox, or the rows of a CSV file, the limit applies to each message or row instead.
    #[must_use]
    pub fn file_bytes(mut self, bytes: usize) -> Self {
        self.limits.file = bytes;
        self
    }

    /// The most bytes that a file and its attachments may unpack to, 256 MiB by default.
    #[must_use]
    pub fn unpacked_bytes(mut self, bytes: usize) -> Self {
        self.limits.unpacked = bytes;
        self
    }

    /// The most pages of a document, 2,000 by default.
    #[must_use]
    pub fn max_pages(mut self, pages: usize) -> Self {
        self.limits.pages = pages;
        self
    }

    /// The longest time to spend on one file, one message of a mailbox or one row of a workbook.
    /// The default is a minute. After that time, the error is [`ErrorKind::Timeout`].
    #[must_use]
    pub fn timeout(mut self, time: Duration) -> Self {
        self.limits.time = time;
        self
    }

    /// Makes [`read_all`](Self::read_all) return a document for each row of a spreadsheet. The
    /// document's text is the row's cell under this heading. Letter case and spaces do not matter.
    #[must_use]
    pub fn column(mut self, name: impl Into<String>) -> Self {
        self.choice.column = Some(name.into());
        self
    }

    /// The heading of the column that gives each row its [`id`](Document::id). Name a
    /// [`column`](Self::column) too.
    #[must_use]
    pub fn id_column(mut self, name: impl Into<String>) -> Self {
        self.choice.id_column = Some(name.into());
        self
    }

    /// The sheet of a workbook to read. By default, the reader takes the only visible sheet that
    /// has the [`column`](Self::column). If no column is named, it takes all visible sheets.
    #[must_use]
    pub fn sheet(mut self, name: impl Into<String>) -> Self {
        self.choice.sheet = Some(name.into());
        self
    }

    /// Reads a file as one document. A spreadsheet is a table, with a page for each visible sheet.
    ///
    /// # Errors
    /// The file cannot be read, or it holds many documents and so needs
    /// [`read_all`](Self::read_all). A mailbox does, and so does a spreadsheet if a column is named.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Document, Error> {
        let whereabouts = Whereabouts::file(&path.as_ref().to_string_lossy());
        let opened = Opened::new(path.as_ref(), &self.limits)
            .and_then(|opened| Ok((self.single(opened.format)?, opened.whole(&self.limits)?)));
        let (format, bytes) = opened.map_err(|cause| whereabouts.error(cause))?;
        self.document(&whereabouts, format, bytes)
    }

    /// Reads a file that is already in memory. Errors use `name` for the file. Its extension
    /// decides the format if the content does not show it.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn read_bytes(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Document, Error> {
        let (whereabouts, bytes) = (Whereabouts::file(name), bytes.as_ref());
        if bytes.len() > self.limits.file {
            return Err(whereabouts.error(self.limits.past_file()));
        }
        let format = sniff::format(name, bytes).and_then(|format| self.single(format));
        let format = format.map_err(|cause| whereabouts.error(cause))?;
        self.document(&whereabouts, format, bytes.to_vec())
    }

    /// Reads any file, so that one call serves every file of a mixed folder.
    ///
    /// A mailbox gives a document for each message. If a [`column`](Self::column) is named, a
    /// spreadsheet gives a document for each row that is not empty. Every other file gives one
    /// document, as with [`read`](Self::read). The iterator always has at least one item.
    pub fn read_all(&self, path: impl AsRef<Path>) -> Documents {
        let (reader, path) = (self.clone(), path.as_ref().to_owned());
        Documents::new(move || {
            let whereabouts = Whereabouts::file(&path.to_string_lossy());
            reader.items(&path, &whereabouts).map_err(|cause| whereabouts.error(cause))
        })
    }

    fn items(&self, path: &Path, whereabouts: &Whereabouts) -> Result<Items, Cause> {
        let opened = Opened::new(path, &self.limits)?;
        if !self.splits(opened.format) {
            let format = opened.format;
            return Ok(only(self.document(whereabouts, format, opened.whole(&self.limits)?)));
        }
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
            format => Err(needs_feature(format)),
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

    /// Whether each message or row of such a file is a document.
    fn splits(&self, format: Format) -> bool {
        let names_column = self.choice.column.is_some() || self.choice.id_column.is_some();
        format == Format::Mailbox || (format.holds_many() && names_column)
    }

    fn single(&self, format: Format) -> Result<Format, Cause> {
        if self.splits(format) {
            let reason = "holds many documents; read it with `Reader::read_all`";
            return Err(Cause::new(ErrorKind::Unsupported, reason));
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
    fn new(path: &Path, limits: &Limits) -> Result<Self, Cause> {
        let (mut rest, mut start) = (File::open(path)?, Vec::new());
        rest.by_ref().take(sniff::HEAD as u64).read_to_end(&mut start)?;
        if sniff::needs_whole_file(&start) {
            read_rest(&rest, &mut start, limits)?;
        }
        Ok(Self { format: sniff::format(&path.to_string_lossy(), &start)?, start, rest })
    }

    fn whole(mut self, limits: &Limits) -> Result<Vec<u8>, Cause> {
        read_rest(&self.rest, &mut self.start, limits)?;
        Ok(self.start)
    }

    fn stream(self) -> io::Chain<Cursor<Vec<u8>>, File> {
        Cursor::new(self.start).chain(self.rest)
    }
}

fn read_rest(file: &File, bytes: &mut Vec<u8>, limits: &Limits) -> Result<(), Cause> {
    let limit = limits.file as u64;
    if file.metadata()?.len() > limit {
        return Err(limits.past_file());
    }
    file.take(limit.saturating_add(1)).read_to_end(bytes)?;
    if bytes.len() > limits.file { Err(limits.past_file()) } else { Ok(()) }
}
