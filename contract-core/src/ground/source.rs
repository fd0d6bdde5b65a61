//! The text that values must come from, indexed once.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use jiff::civil::{Date, DateTime};

use crate::ground::spelling::{Calendar, Folded, is_boundary, numbers};
use crate::text::Decimal;

/// The text that a model was given, in which `grounded` values must occur. It is indexed on first
/// use, and its clones share the index.
///
/// ```
/// use contract_core::{Guard, Source};
///
/// let (guard, source) = (Guard::<Vec<u32>>::new().ground("/*"), Source::new("Pay $1,200."));
/// assert!(guard.check_against("[1200]", &source).is_ok());
/// assert!(guard.check_against("[200]", &source).is_err());
/// ```
#[derive(Clone)]
pub struct Source(Arc<Index>);

#[derive(Default)]
struct Index {
    text: String,
    folded: OnceLock<Folded>,
    calendar: OnceLock<Calendar>,
    numbers: OnceLock<HashMap<Decimal, Range<usize>>>,
}

impl Source {
    /// A source with this text.
    pub fn new(text: impl Into<String>) -> Self {
        Self(Arc::new(Index { text: text.into(), ..Index::default() }))
    }

    /// The text. The spans of [`Evidence`](crate::Evidence) point into it.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    fn folded(&self) -> &Folded {
        self.0.folded.get_or_init(|| Folded::new(self.text()))
    }

    fn calendar(&self) -> &Calendar {
        self.0.calendar.get_or_init(|| Calendar::new(&self.folded().text))
    }

    fn original(&self, span: &Range<usize>) -> Range<usize> {
        self.folded().original(self.text(), span)
    }

    pub(super) fn find_number(&self, value: &Decimal) -> Option<Range<usize>> {
        let numbers =
            self.0.numbers.get_or_init(|| numbers(self.text(), self.folded(), self.calendar()));
        numbers.get(value).map(|span| self.original(span))
    }

    pub(super) fn find_date(&self, date: Date) -> Option<Range<usize>> {
        self.calendar().dates.get(&date)?.first().map(|span| self.original(span))
    }

    pub(super) fn find_moment(&self, moment: DateTime) -> Option<Range<usize>> {
        let seconds = i32::from(moment.hour()) * 3600
            + i32::from(moment.minute()) * 60
            + i32::from(moment.second());
        self.calendar().moment(moment.date(), seconds).map(|span| self.original(&span))
    }

    /// Where each of `texts` stands whole, found in one pass for all of them.
    pub(super) fn find_texts<'a>(
        &self,
        texts: impl Iterator<Item = &'a str>,
    ) -> HashMap<&'a str, Range<usize>> {
        let mut spellings: HashMap<String, Vec<&str>> = HashMap::new();
        for text in texts.collect::<std::collections::HashSet<_>>() {
            spellings.entry(Folded::new(text).text).or_default().push(text);
        }
        let mut found = HashMap::new();
        if spellings.is_empty() {
            return found;
        }
        let haystack = &self.folded().text;
        let (needles, mut owners): (Vec<_>, Vec<_>) = spellings
            .into_iter()
            .filter(|(needle, _)| (1..=haystack.len()).contains(&needle.len()))
            .unzip();
        let Ok(searcher) =
            AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(&needles)
        else {
            return found;
        };
        let mut left = needles.len();
        for hit in searcher.find_overlapping_iter(haystack) {
            let owners = &mut owners[hit.pattern()];
            if !owners.is_empty()
                && is_boundary(haystack, hit.start())
                && is_boundary(haystack, hit.end())
            {
                found.extend(owners.drain(..).map(|text| (text, self.original(&hit.range()))));
                left -= 1;
                if left == 0 {
                    break;
                }
            }
        }
        found
    }
}

/// Leaves the text out.
impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Source").field("bytes", &self.text().len()).finish()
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
