//! One page of a source: its text, a picture of it, or both.

use std::fmt;
use std::ops::Range;

use super::picture::Picture;

/// One page of a [`Source`](crate::Source). [`Source::from_pages`](crate::Source::from_pages) makes a
/// source whose evidence names the page. `Source::from` makes a source from a single page.
///
/// ```
/// use contract_core::{Guard, SourcePage, Source};
///
/// let pages = [SourcePage::new("Receipt attached."), SourcePage::from_transcript("TOTAL 12.50")];
/// let source = Source::from_pages(pages);
/// let sums = Guard::<Vec<f64>>::new().ground("/*").check_against("[12.5]", &source)?;
/// let evidence = &sums.evidence()[0];
/// assert!(evidence.page() == Some(2) && evidence.rests_on_transcript());
/// # Ok::<(), contract_core::Rejection>(())
/// ```
#[derive(Clone)]
pub struct SourcePage {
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

impl SourcePage {
    /// A page with this text.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), origin: Origin::Written, picture: None }
    }

    /// A page that is only a picture. If the contract has grounded values, an extraction first asks
    /// a model for the picture's transcript, in a separate call.
    pub fn from_picture(picture: Picture) -> Self {
        Self { text: String::new(), origin: Origin::Unread, picture: Some(picture) }
    }

    /// A page whose text was read from a picture, for example by your own OCR. Evidence on this page
    /// [rests on a transcript](crate::Evidence::rests_on_transcript).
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

    /// Whether the page needs a transcript before a value can be found in it, because it is only a
    /// picture.
    pub fn needs_transcript(&self) -> bool {
        self.origin == Origin::Unread
    }
}

impl From<&str> for SourcePage {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<&String> for SourcePage {
    fn from(text: &String) -> Self {
        Self::new(text)
    }
}

impl From<String> for SourcePage {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

/// Leaves the text out.
impl fmt::Debug for SourcePage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("SourcePage");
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
    pub(super) fn add(&mut self, SourcePage { text, origin, picture }: SourcePage) {
        let start = self.text.len();
        self.text += &text;
        if origin != Origin::Written || picture.is_some() {
            self.scans.push(Scan { bytes: start..self.text.len(), origin, picture });
        }
    }

    /// A form feed inside the page would shift the number of each later one.
    pub(super) fn add_numbered(&mut self, page: SourcePage) {
        self.add(SourcePage { text: page.text.replace('\u{c}', "\n"), ..page });
        self.text += "\n\u{c}";
    }
}
