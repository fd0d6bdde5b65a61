//! The text that values must come from, with the day and the place of its writing.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use jiff::civil::Date;

use super::finder::Finder;
use super::history::History;
use super::index::{Index, Prepared};
use super::locale::Locale;
use super::page::{Binder, Origin, Scan, SourcePage};
use super::picture::Picture;
use crate::text::{Phrase, excerpt};

/// The most bytes of a source in which values are proved.
pub(super) const LARGEST: usize = 256 << 20;

/// The text that a model was given, in which `grounded` values must occur. It is analysed once,
/// on first use, and its clones share that work.
///
/// ```
/// use contract_core::{Date, Guard, Source};
///
/// let guard = Guard::<Vec<Date>>::new().ground("/*");
/// let source = Source::new("Book a sauna for tomorrow.").written_on(Date::constant(2027, 3, 4));
/// assert!(guard.check_against(r#"["2027-03-05"]"#, &source).is_ok());
/// assert!(guard.check_against(r#"["2027-03-04"]"#, &source).is_err());
/// ```
#[derive(Clone)]
pub struct Source {
    pub(super) shared: Arc<Shared>,
    pub(super) day: Option<Date>,
    /// In the order of the text.
    pub(super) scans: Arc<[Scan]>,
    pub(super) scope: Scope,
    /// What the text lacks, each in words for a person.
    pub(super) unread: Arc<[Phrase]>,
    /// Whether values are asked for as a tool's arguments, so that no prompt shows an example.
    pub(crate) is_for_tools: bool,
}

/// For the byte of a reply at which a value starts, the byte of the source at which its evidence does.
pub(crate) type Pins = HashMap<usize, usize>;

#[derive(Clone)]
pub(super) enum Scope {
    Whole,
    Chunk {
        bytes: Range<usize>,
        heading: Range<usize>,
    },
    Pinned(Arc<Pins>),
    /// The text is passages of a longer one, which disagree.
    Passages,
}

pub(super) struct Shared {
    text: Arc<str>,
    /// If it is a conversation, values are looked for in this, and `text` is only shown.
    history: Option<Arc<History>>,
    locale: Option<Locale>,
    prepared: OnceLock<Arc<Prepared>>,
    /// One for each day that the source has been read against.
    finders: Mutex<HashMap<Date, Finder>>,
}

impl Source {
    /// A source with this text. A form feed in it ends a page, as `pdftotext` writes them.
    pub fn new(text: impl Into<String>) -> Self {
        Self::of(text.into().into(), None, None)
    }

    /// A source whose [`Evidence`](crate::Evidence) names the page. Each page is a text or a
    /// [`SourcePage`]. The source's text is the pages, each followed by a line break and a form feed.
    pub fn from_pages(pages: impl IntoIterator<Item: Into<SourcePage>>) -> Self {
        let mut binder = Binder::default();
        pages.into_iter().for_each(|page| binder.add_numbered(page.into()));
        Self::bound(binder)
    }

    fn bound(Binder { text, scans }: Binder) -> Self {
        Self { scans: scans.into(), ..Self::new(text) }
    }

    /// Another text, from the same day and place.
    pub(super) fn rewritten(&self, Binder { text, scans }: Binder) -> Self {
        let source = Self::of(text.into(), None, self.shared.locale.clone());
        Self { scans: scans.into(), day: self.day, ..source }
    }

    pub(crate) fn of_conversation(shown: String, history: History, locale: Option<Locale>) -> Self {
        Self::of(shown.into(), Some(Arc::new(history)), locale)
    }

    fn of(text: Arc<str>, history: Option<Arc<History>>, locale: Option<Locale>) -> Self {
        let (prepared, finders) = (OnceLock::new(), Mutex::default());
        let shared = Arc::new(Shared { text, history, locale, prepared, finders });
        Self {
            shared,
            day: None,
            scans: Arc::default(),
            scope: Scope::Whole,
            unread: Arc::default(),
            is_for_tools: false,
        }
    }

    pub(super) fn is_conversation(&self) -> bool {
        self.shared.history.is_some()
    }

    /// Sets the day on which the source was written. "Tomorrow", "5 March" and `12-01-19` are read
    /// from that day, and the prompt tells it to the model. The default is the guard's
    /// [`today`](crate::Guard::today).
    #[must_use]
    pub fn written_on(self, day: Date) -> Self {
        Self { day: Some(day), ..self }
    }

    /// Says how the source writes numbers and dates, which settles `1.200` and `03/05/2027`.
    /// Without it, the source's own unambiguous numbers and dates decide.
    #[must_use]
    pub fn locale(self, locale: Locale) -> Self {
        let Shared { text, history, .. } = &*self.shared;
        Self { shared: Self::of(Arc::clone(text), history.clone(), Some(locale)).shared, ..self }
    }

    /// Names the parts that are missing from the text, such as attachments that could not be read.
    /// Each answer then gets one doubt of the reason [`Unread`](crate::DoubtReason::Unread) for each
    /// part. The doubt shows the first 400 characters of your words, unmasked.
    ///
    /// ```
    /// use contract_core::{DoubtReason, Guard, Source};
    ///
    /// let source = Source::new("Seat 4, and see the annex.").with_unread(["annex.pdf is encrypted"]);
    /// let seats = Guard::<Vec<u8>>::new().ground("/*").check_against("[4]", &source)?;
    /// assert_eq!(seats.doubts()[0].reason(), DoubtReason::Unread);
    /// # Ok::<(), contract_core::Rejection>(())
    /// ```
    #[must_use]
    pub fn with_unread(self, parts: impl IntoIterator<Item: fmt::Display>) -> Self {
        const LONGEST: usize = 400;
        let words = |part| Phrase::verbatim(excerpt(&format!("{part}"), LONGEST));
        self.with_unread_phrases(parts.into_iter().map(words))
    }

    pub(crate) fn with_unread_phrases(self, unread: impl Iterator<Item = Phrase>) -> Self {
        Self { unread: self.unread.iter().cloned().chain(unread).collect(), ..self }
    }

    /// The text of the source. Evidence does not always point into this text: see
    /// [`Evidence::span`](crate::Evidence::span). [`Evidence::quote`](crate::Evidence::quote) returns
    /// the words of any evidence.
    pub fn text(&self) -> &str {
        &self.shared.text
    }

    /// The pictures of its [pages](SourcePage), in order.
    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        self.scans.iter().filter_map(|scan| scan.picture.as_ref())
    }

    /// Whether some of its text is the [transcript](SourcePage::from_transcript) of a picture.
    pub fn has_transcript(&self) -> bool {
        let is_text = |scan: &Scan| !self.text()[scan.bytes.clone()].trim().is_empty();
        self.scans.iter().any(|scan| scan.origin == Origin::Transcript && is_text(scan))
    }

    pub(super) fn is_transcript_at(&self, byte: usize) -> bool {
        let scan = self.scans.get(self.scans.partition_point(|scan| scan.bytes.end <= byte));
        scan.is_some_and(|scan| scan.bytes.start <= byte && scan.origin == Origin::Transcript)
    }

    pub(super) fn named_locale(&self) -> Option<&Locale> {
        self.shared.locale.as_ref()
    }

    /// Its own day, or else `today`, or else the system's.
    pub(crate) fn day(&self, today: Option<Date>) -> Date {
        self.day.or(today).unwrap_or_else(|| jiff::ZonedDateTime::now().date())
    }

    /// `None` if the source is past the limit.
    pub(super) fn finder(&self, today: Option<Date>) -> Option<Finder> {
        let mut finder = self.finder_of_whole(today)?;
        if let Scope::Chunk { bytes, .. } = &self.scope {
            finder.tokens = finder.index.tokens().within(bytes);
        }
        finder.is_quotable = !self.hides_transcript();
        Some(finder)
    }

    /// `None` if the source is past the limit.
    pub(super) fn prepared(&self) -> Option<&Arc<Prepared>> {
        let Shared { text, history, locale, prepared, .. } = &*self.shared;
        let prepare = || match history {
            Some(history) => Prepared::of_history(Arc::clone(history), locale.as_ref()),
            None => Prepared::new(Arc::clone(text), locale.as_ref()),
        };
        (text.len() <= LARGEST).then(|| prepared.get_or_init(|| Arc::new(prepare())))
    }

    fn finder_of_whole(&self, today: Option<Date>) -> Option<Finder> {
        /// A source that lives for months with no day of its own must not keep them all.
        const MOST_DAYS: usize = 4;
        let (prepared, day) = (self.prepared()?, self.day(today));
        let mut finders = self.shared.finders.lock().unwrap_or_else(PoisonError::into_inner);
        if finders.len() >= MOST_DAYS && !finders.contains_key(&day) {
            finders.clear();
        }
        let read = || Finder::new(Index::new(Arc::clone(prepared), day));
        Some(finders.entry(day).or_insert_with(read).clone())
    }
}

/// Leaves the text out.
impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Source").field("bytes", &self.text().len()).finish_non_exhaustive()
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<&String> for Source {
    fn from(text: &String) -> Self {
        Self::new(text)
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl From<&Source> for Source {
    fn from(source: &Source) -> Self {
        source.clone()
    }
}

/// Evidence in this source names no page, unless the text has form feeds.
impl From<SourcePage> for Source {
    fn from(page: SourcePage) -> Self {
        let mut binder = Binder::default();
        binder.add(page);
        Self::bound(binder)
    }
}

impl From<Picture> for Source {
    fn from(picture: Picture) -> Self {
        SourcePage::from_picture(picture).into()
    }
}
