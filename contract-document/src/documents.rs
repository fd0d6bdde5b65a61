//! The documents of one file.

use std::fmt;
use std::iter::{Fuse, FusedIterator};

use crate::document::Document;
use crate::error::Error;

pub(crate) type Items = Box<dyn Iterator<Item = Result<Document, Error>> + Send>;

/// The documents of one file, from [`Reader::read_all`](crate::Reader::read_all). The iterator reads
/// them as it goes. An error with a [`number`](Error::number) is about one row or message, and the
/// iterator continues after it.
///
/// ```
/// use contract_document::{ErrorKind, Reader};
///
/// # let folder = std::path::Path::new("../tests/fixtures/documents/office");
/// let mut rows = Reader::new().column("Message").read_all(folder.join("tickets.xlsx"));
///
/// // Row 7 has no message.
/// let error = rows.find_map(Result::err).unwrap();
/// assert_eq!((error.number(), error.kind()), (Some(7), ErrorKind::Empty));
/// assert!(rows.next().is_some());
/// ```
#[must_use = "nothing is read until the iterator is used"]
pub struct Documents(Fuse<Items>);

impl Documents {
    /// `open` runs when the first document is asked for.
    pub(crate) fn new(open: impl FnOnce() -> Result<Items, Error> + Send + 'static) -> Self {
        let opened = std::iter::once_with(open);
        let items: Items =
            Box::new(opened.flat_map(|items| items.unwrap_or_else(|error| only(Err(error)))));
        Self(items.fuse())
    }
}

pub(crate) fn only(item: Result<Document, Error>) -> Items {
    Box::new(std::iter::once(item))
}

impl Iterator for Documents {
    type Item = Result<Document, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

impl FusedIterator for Documents {}

impl fmt::Debug for Documents {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Documents").finish_non_exhaustive()
    }
}
