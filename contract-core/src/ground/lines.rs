//! Where a byte of the source is: on which line and page, and after how many characters.

use super::token::is_line_break;

const FORM_FEED: char = '\u{c}';

/// Characters are counted once for each so many bytes.
const STRIDE: usize = 256;

pub(super) struct Lines {
    /// Where each line but the first starts.
    starts: Vec<usize>,
    page_breaks: Vec<usize>,
    characters_before_stride: Vec<usize>,
}

impl Lines {
    pub(super) fn new(text: &str) -> Self {
        // Editors count no line at a form feed.
        let breaks =
            text.match_indices(|character| is_line_break(character) && character != FORM_FEED);
        let breaks = breaks.filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        let counts = text.as_bytes().chunks(STRIDE).scan(0, |count, bytes| {
            *count += characters(bytes);
            Some(*count)
        });
        Self {
            starts: breaks.map(|(at, mark)| at + mark.len()).collect(),
            page_breaks: text.match_indices(FORM_FEED).map(|(at, _)| at).collect(),
            characters_before_stride: std::iter::once(0).chain(counts).collect(),
        }
    }

    pub(super) fn line(&self, byte: usize) -> usize {
        1 + self.starts.partition_point(|start| *start <= byte)
    }

    pub(super) fn page(&self, byte: usize) -> Option<usize> {
        let page = 1 + self.page_breaks.partition_point(|page_break| *page_break < byte);
        (!self.page_breaks.is_empty()).then_some(page)
    }

    pub(super) fn characters_before(&self, text: &str, byte: usize) -> usize {
        let stride = byte / STRIDE;
        self.characters_before_stride[stride] + characters(&text.as_bytes()[stride * STRIDE..byte])
    }
}

/// Counts the bytes that start a character, so `bytes` may start inside one.
fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| !matches!(byte, 0x80..0xc0)).count()
}
