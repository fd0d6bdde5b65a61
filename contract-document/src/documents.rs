//! The documents of one file.

use std::fmt;
use std::iter::{Fuse, FusedIterator};

use crate::document::Document;
use crate::error::Error;

pub(crate) type Items = Box<dyn Iterator<Item = Result<Document, Error>> + Send>;

/// The documents of one file, each read when it is asked for. An error with a
/// [`place`](Error::place) is about one row or message, and the others still follow.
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
