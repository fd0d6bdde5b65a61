//! One file, message or row that was read.

use std::fmt;

use contract_core::{Date, Picture, Source, SourcePage};

use crate::cause::Cause;
use crate::content::Content;
use crate::error::Error;
use crate::whereabouts::Whereabouts;

/// One file, one message of a mailbox, or one row of a spreadsheet. A [`Reader`](crate::Reader)
/// never returns an empty document: at least one of the pages has text or a picture.
#[derive(Clone)]
pub struct Document {
    pages: Vec<SourcePage>,
    is_paged: bool,
    day: Option<Date>,
    number: Option<usize>,
    id: Option<String>,
    unread: Vec<Error>,
    original: Option<Picture>,
}

impl Document {
    pub(crate) fn new(
        whereabouts: &Whereabouts,
        read: Result<Content, Cause>,
    ) -> Result<Self, Error> {
        let content = read.map_err(|cause| whereabouts.error(cause))?;
        if content.is_blank() {
            // What could not be read is the reason why there is nothing.
            let reason = content.unread.into_iter().next().unwrap_or_else(Cause::empty);
            return Err(whereabouts.error(reason));
        }
        let Content { leaves, is_paged, day, unread, original } = content;
        let pages = leaves.into_iter().map(SourcePage::from).collect();
        let unread = unread.into_iter().map(|cause| whereabouts.error(cause)).collect();
        Ok(Self {
            pages,
            is_paged,
            day,
            number: whereabouts.number(),
            id: whereabouts.id.clone(),
            unread,
            original,
        })
    }

    /// The pages. A format without pages gives a single page. A photo or a scan is a page that
    /// [needs a transcript](SourcePage::needs_transcript).
    pub fn pages(&self) -> &[SourcePage] {
        &self.pages
    }

    /// The same document with other pages, such as transcripts in place of pictures.
    ///
    /// ```
    /// use contract_core::SourcePage;
    /// use contract_document::Reader;
    ///
    /// let document = Reader::new().read_bytes("note.txt", b"Total 12.8O")?;
    /// let corrected = document.with_pages([SourcePage::new("Total 12.80")]);
    /// assert_eq!(corrected.source().text(), "Total 12.80");
    /// # Ok::<(), contract_document::Error>(())
    /// ```
    #[must_use]
    pub fn with_pages(self, pages: impl IntoIterator<Item = SourcePage>) -> Self {
        Self { pages: pages.into_iter().collect(), ..self }
    }

    /// The day on which a mail was written, in its sender's time zone.
    pub fn written_on(&self) -> Option<Date> {
        self.day
    }

    /// Makes a source from the pages, dated by [`written_on`](Self::written_on).
    ///
    /// Evidence in the source names its page if the document is a PDF or has several pages. Each
    /// part that is [unread](Self::unread) adds a doubt to every answer from the source. Each call
    /// makes a new source, so keep the result if you check several replies.
    pub fn source(&self) -> Source {
        let source = match self.pages.as_slice() {
            [page] if !self.is_paged => Source::from(page.clone()),
            pages => Source::from_pages(pages.iter().cloned()),
        };
        let source = source.with_unread(&self.unread);
        match self.day {
            Some(day) => source.written_on(day),
            None => source,
        }
    }

    /// The number of the row as a spreadsheet shows it, or of the message in its mailbox, from 1.
    pub fn number(&self) -> Option<usize> {
        self.number
    }

    /// The row's cell in the [column of ids](crate::Reader::id_column), unless the cell is empty.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// Each attachment or other part that is not in the pages, with the reason.
    pub fn unread(&self) -> &[Error] {
        &self.unread
    }

    /// The file itself if it is a PDF, for a model that accepts PDFs. It is `None` for an encrypted
    /// PDF, even one that opens without a password, because providers refuse such files.
    pub fn original(&self) -> Option<&Picture> {
        self.original.as_ref()
    }
}

impl From<&Document> for Source {
    fn from(document: &Document) -> Self {
        document.source()
    }
}

/// Leaves the text out.
impl fmt::Debug for Document {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Document")
            .field("pages", &self.pages.len())
            .field("number", &self.number)
            .field("unread", &self.unread)
            .finish_non_exhaustive()
    }
}
