//! Where and how a value was found.

use std::ops::Range;

use serde::Serialize;

use super::quotation::Quotation;
use crate::text::{Path, named_enum};

named_enum! {
    /// How a value was found in the source.
    pub enum Match {
        /// The same text, byte for byte.
        Exact = "exact",
        /// The same text, except for Unicode form, case, width, quotes, the amount of white space,
        /// or a word that is broken at the end of a line.
        Folded = "folded",
        /// A number of the same value and sign.
        Number = "number",
        /// The same date, and the same time of day if the value has one.
        Date = "date",
        /// The same letters and digits, with other punctuation or with spaces in other places.
        Loose = "loose",
        /// The same time of day.
        Time = "time",
        /// The same length of time, perhaps in another unit.
        Duration = "duration",
    }
}

/// The place in the source where a grounded value was found.
///
/// If the value occurs several times, this is the occurrence next to the field's label. Without a
/// label, it is the free occurrence that is nearest to the other values of the same object.
///
/// ```
/// use contract_core::{Date, Guard, Source};
///
/// let source = Source::new("Zoë,\nplease pay on 03/05/2027.");
/// let dates = Guard::<Vec<Date>>::new().ground("/*").check_against(r#"["2027-05-03"]"#, &source)?;
/// let evidence = &dates.evidence()[0];
/// assert_eq!(evidence.quote(), "03/05/2027");
/// assert_eq!((evidence.line(), evidence.chars(), evidence.span()), (2, 19..29, 20..30));
/// assert!(evidence.is_ambiguous()); // it may be 5 March
/// # Ok::<(), contract_core::Rejection>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Evidence {
    pub(super) path: Path,
    pub(super) span: Range<usize>,
    pub(super) matched: Match,
    pub(super) chars: Range<usize>,
    pub(super) line: usize,
    pub(super) page: Option<usize>,
    #[serde(rename = "ambiguous")]
    pub(super) is_ambiguous: bool,
    #[serde(rename = "message_index", skip_serializing_if = "Option::is_none")]
    pub(super) message: Option<usize>,
    #[serde(rename = "transcript", skip_serializing_if = "std::ops::Not::not")]
    pub(super) rests_on_transcript: bool,
    #[serde(skip)]
    pub(super) quote: Quotation,
}

impl Evidence {
    /// The value's place in the answer.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The source's own words for the value, such as "tomorrow" for a date.
    ///
    /// The words are not masked, even for a `sensitive` value. `Debug` and `Serialize` leave them out.
    pub fn quote(&self) -> &str {
        self.quote.as_str()
    }

    /// In a conversation, the index of the message that has the value, among the
    /// [`messages`](crate::Conversation::messages) and counted from 0. The span, the characters, the
    /// line and the page then refer to that message.
    pub fn message_index(&self) -> Option<usize> {
        self.message
    }

    /// The range of bytes that holds the [quote](Self::quote). Which text it points into depends on
    /// the source:
    ///
    /// | The source | The range points into |
    /// |---|---|
    /// | is a conversation | the content of the message at [`message_index`](Self::message_index) |
    /// | has pictures that the extraction transcribed | [`Accepted::transcribed_source`](crate::Accepted::transcribed_source), also for a value on a page of text |
    /// | is any other, even if it was read in chunks | [`Source::text`](crate::Source::text) |
    ///
    /// If you only need the words, call [`quote`](Self::quote), which is right in every case.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The [span](Self::span) in Unicode scalar values, which is how Rust's `chars` and Python count.
    pub fn chars(&self) -> Range<usize> {
        self.chars.clone()
    }

    /// The line on which the [span](Self::span) starts, counted from 1. The count does not restart
    /// on each page.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The page on which the span starts, counted from 1, if the source has
    /// [pages](crate::Source::from_pages).
    pub fn page(&self) -> Option<usize> {
        self.page
    }

    /// Whether the value was found in the [transcript](crate::SourcePage) of a picture. That proves
    /// only that the transcript has the value. The picture may say something else.
    pub fn rests_on_transcript(&self) -> bool {
        self.rests_on_transcript
    }

    /// How the value and the source match.
    pub fn matched(&self) -> Match {
        self.matched
    }

    /// Whether the source's words there can also mean another value, as `03/05/2027`, `1.200` and
    /// "next Friday" can.
    pub fn is_ambiguous(&self) -> bool {
        self.is_ambiguous
    }
}
