//! Where and how a value was found.

use std::ops::Range;

use serde::Serialize;

use crate::text::{Path, named_enum};

named_enum! {
    /// How a value was found in the source.
    pub enum Match {
        /// The same text, byte for byte.
        Exact = "exact",
        /// The same text but for Unicode form, case, width, quotes, the amount of white space, or
        /// a word that is broken at the end of a line.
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

/// Where a grounded value stands in the source. Of several occurrences it is the one by the
/// field's label, or else the one nearest to the value's siblings that no other value has taken.
///
/// ```
/// use contract_core::{Date, Guard, Source};
///
/// let source = Source::new("Zoë,\nplease pay on 03/05/2027.");
/// let dates = Guard::<Vec<Date>>::new().ground("/*").check_against(r#"["2027-05-03"]"#, &source)?;
/// let evidence = &dates.evidence()[0];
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
}

impl Evidence {
    /// The value's place in the answer.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// In a conversation, the index of its message among the
    /// [`messages`](crate::Conversation::messages), counted from 0. The span, the characters, the line and the page
    /// are then those of that message.
    pub fn message_index(&self) -> Option<usize> {
        self.message
    }

    /// The bytes of the source that say it.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The same in Unicode scalar values, which is how Rust's `chars` and Python count.
    pub fn chars(&self) -> Range<usize> {
        self.chars.clone()
    }

    /// The line of the whole source on which it starts, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The page on which it starts, counted from 1, if the source has
    /// [pages](crate::Source::from_pages).
    pub fn page(&self) -> Option<usize> {
        self.page
    }

    /// Whether it stands in the [transcript](crate::SourcePage) of a picture. It then proves only that the
    /// transcript has the value, and the picture may say otherwise.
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
