//! The source's own words at a piece of evidence.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// Words up to this many bytes are copied, so that an answer does not keep its whole source alive.
/// Longer ones share the source's text, because many values can have the same long evidence.
const LONGEST_COPY: usize = 256;

#[derive(Clone)]
pub(super) struct Quotation {
    text: Arc<str>,
    bytes: Range<usize>,
}

impl Quotation {
    pub(super) fn new(text: &Arc<str>, bytes: Range<usize>) -> Self {
        let words = text.get(bytes.clone()).unwrap_or_default();
        if words.len() <= LONGEST_COPY {
            Self { text: words.into(), bytes: 0..words.len() }
        } else {
            Self { text: Arc::clone(text), bytes }
        }
    }

    pub(super) fn as_str(&self) -> &str {
        &self.text[self.bytes.clone()]
    }
}

impl PartialEq for Quotation {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Quotation {}

/// Leaves the words out, since they may be `sensitive`.
impl fmt::Debug for Quotation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_words_share_the_text() {
        let text: Arc<str> = "ab".repeat(LONGEST_COPY).into();
        let (short, long) = (Quotation::new(&text, 1..4), Quotation::new(&text, 1..text.len()));
        assert_eq!((short.as_str(), long.as_str()), ("bab", &text[1..]));
        assert!(!Arc::ptr_eq(&short.text, &text) && Arc::ptr_eq(&long.text, &text));
    }
}
