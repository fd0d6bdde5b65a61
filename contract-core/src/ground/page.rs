//! One page of a source: its text, a picture of it, or both.

use std::fmt;
use std::ops::Range;

use super::picture::Picture;

/// One page of a [`Source`](crate::Source). Collect pages into a source whose evidence names them, or
/// turn a lone page into one with `into`.
///
/// ```
/// use contract_core::{Guard, Page, Source};
///
/// let pages = [Page::new("Receipt attached."), Page::from_transcript("TOTAL 12.50")];
/// let source: Source = pages.into_iter().collect();
/// let sums = Guard::<Vec<f64>>::new().ground("/*").check_against("[12.5]", &source)?;
/// let evidence = &sums.evidence()[0];
/// assert!(evidence.page() == Some(2) && evidence.rests_on_transcript());
/// # Ok::<(), contract_core::Rejection>(())
/// ```
#[derive(Clone)]
pub struct Page {
    pub(super) text: String,
    pub(super) origin: Origin,
    pub(super) picture: Option<Picture>,
}

/// Where the text of a page comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Written,
    Transcript,
    /// Nobody has read its picture yet.
    Unread,
}

/// A page with a picture or a transcript, as its source keeps it.
#[derive(Clone)]
pub(super) struct Scan {
    /// Where its text stands in that of the source.
    pub(super) bytes: Range<usize>,
    pub(super) origin: Origin,
    pub(super) picture: Option<Picture>,
}

impl Scan {
    pub(super) fn is_hidden(&self) -> bool {
        self.origin == Origin::Transcript && self.picture.is_some()
    }
}

impl Page {
    /// A page with this text.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), origin: Origin::Written, picture: None }
    }

    /// A page that is only a picture. If a value must be proved, an extraction first asks for its
    /// transcript, in a call of its own.
    pub fn from_picture(picture: Picture) -> Self {
        Self { text: String::new(), origin: Origin::Unread, picture: Some(picture) }
    }

    /// A page whose text was read from a picture, as by your own OCR. Evidence in it says so.
    pub fn from_transcript(text: impl Into<String>) -> Self {
        Self { origin: Origin::Transcript, ..Self::new(text) }
    }

    /// Sends the model a picture too. A model that sees the picture is not shown its transcript, so
    /// a value is proved only if the two readings agree.
    #[must_use]
    pub fn with_picture(self, picture: Picture) -> Self {
        Self { picture: Some(picture), ..self }
    }

    /// Its text or its transcript.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its picture, if it has one.
    pub fn picture(&self) -> Option<&Picture> {
        self.picture.as_ref()
    }

    /// Whether it is only a picture.
    pub fn needs_transcript(&self) -> bool {
        self.origin == Origin::Unread
    }
}

/// Leaves the text out.
impl fmt::Debug for Page {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Page");
        fields.field("bytes", &self.text.len()).field("origin", &self.origin);
        fields.field("picture", &self.picture).finish()
    }
}

/// The text of a source, and those of its pages that are more than text.
#[derive(Default)]
pub(super) struct Binder {
    pub(super) text: String,
    pub(super) scans: Vec<Scan>,
}

impl Binder {
    pub(super) fn add(&mut self, Page { text, origin, picture }: Page) {
        let start = self.text.len();
        self.text += &text;
        if origin != Origin::Written || picture.is_some() {
            self.scans.push(Scan { bytes: start..self.text.len(), origin, picture });
        }
    }

    /// A form feed inside the page would shift the number of each later one.
    pub(super) fn add_numbered(&mut self, page: Page) {
        self.add(Page { text: page.text.replace('\u{c}', "\n"), ..page });
        self.text += "\n\u{c}";
    }
}
