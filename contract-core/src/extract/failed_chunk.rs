//! A stretch of a long source about which nothing sure is known.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::ground::{Location, Source};

/// A [chunk](crate::Extractor::chunks) that got no complete reply, so that its values may be
/// missing from the draft.
///
/// It displays as its place in the source and the cause of the failure. It serializes as
/// `{"span", "lines", "pages", "message"}`.
#[derive(Debug, Clone)]
pub struct FailedChunk {
    span: Range<usize>,
    first: Location,
    last: Location,
    message: String,
}

impl FailedChunk {
    pub(super) fn new(source: &Source, span: Range<usize>, cause: &impl fmt::Display) -> Self {
        let text = &source.text()[span.clone()];
        let content = span.end - text.trim_start().len()..span.start + text.trim_end().len();
        let [first, last] = [content.start, content.end].map(|byte| source.location(byte));
        Self { span, first, last, message: cause.to_string() }
    }

    /// The chunk's bytes in the source.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The chunk's first and last line, counted from 1.
    pub fn lines(&self) -> RangeInclusive<usize> {
        self.first.line..=self.last.line
    }

    /// The chunk's first and last page, if the source has pages.
    pub fn pages(&self) -> Option<RangeInclusive<usize>> {
        Some(self.first.page?..=self.last.page?)
    }
}

impl fmt::Display for FailedChunk {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "lines {} to {}", self.first.line, self.last.line)?;
        match self.pages().map(RangeInclusive::into_inner) {
            Some((first, last)) if first == last => write!(formatter, " on page {first}")?,
            Some((first, last)) => write!(formatter, " on pages {first} to {last}")?,
            None => {}
        }
        write!(formatter, ": {}", self.message)
    }
}

impl Serialize for FailedChunk {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("FailedChunk", 4)?;
        fields.serialize_field("span", &self.span)?;
        fields.serialize_field("lines", &self.lines())?;
        fields.serialize_field("pages", &self.pages())?;
        fields.serialize_field("message", &self.message)?;
        fields.end()
    }
}
