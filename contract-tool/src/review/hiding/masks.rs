//! Puts masks into a text, and keeps track of where everything else has moved.

use std::ops::Range;

use contract_core::Redactor;

use crate::output::MASK;

/// In order, with text between any two.
pub(super) struct Masks(Vec<Mask>);

struct Mask {
    span: Range<usize>,
    /// Where it starts in the masked text.
    start: usize,
}

impl Masks {
    pub(super) fn new(mut spans: Vec<Range<usize>>) -> Self {
        spans.retain(|span| !span.is_empty());
        spans.sort_unstable_by_key(|span| span.start);
        let mut masks: Vec<Mask> = Vec::new();
        for span in spans {
            match masks.last_mut() {
                Some(last) if span.start <= last.span.end => {
                    last.span.end = last.span.end.max(span.end)
                }
                last => {
                    let start = last.map_or(span.start, |last| last.beyond(span.start));
                    masks.push(Mask { span, start });
                }
            }
        }
        Self(masks)
    }

    pub(super) fn apply(&self, text: &str) -> String {
        let (mut masked, mut copied) = (String::with_capacity(text.len()), 0);
        for Mask { span, .. } in &self.0 {
            masked += text.get(copied..span.start).unwrap_or_default();
            masked += MASK;
            copied = span.end;
        }
        masked + text.get(copied..).unwrap_or_default()
    }

    /// A span that reaches into a mask takes all of it.
    pub(super) fn moved(&self, span: &Range<usize>) -> Range<usize> {
        let last_before = |end| self.0[..self.0.partition_point(|it| it.span.start < end)].last();
        let start = match last_before(span.start) {
            Some(mask) if span.start < mask.span.end => mask.start,
            mask => mask.map_or(span.start, |mask| mask.beyond(span.start)),
        };
        start
            ..last_before(span.end)
                .map_or(span.end, |mask| mask.beyond(span.end.max(mask.span.end)))
    }
}

impl Mask {
    /// Where a position between this mask and the next has moved to.
    fn beyond(&self, position: usize) -> usize {
        self.start + MASK.len() + (position - self.span.end)
    }
}

/// The stretches of `text` that `redactor` masks.
///
/// A redactor gives only its result, so the pieces that it kept are looked up in the text, once from
/// each end. A piece that also fits inside a secret, such as the space between two names, is found
/// at two places, and is masked too.
pub(super) fn found_by(redactor: &Redactor, text: &str) -> Vec<Range<usize>> {
    let redacted = redactor.redact(text);
    if redacted == text {
        return Vec::new();
    }
    let pieces: Vec<_> = redacted.split('*').filter(|piece| !piece.is_empty()).collect();
    let (mut earliest, mut latest) = (Vec::new(), Vec::new());
    let (mut from, mut to) = (0, text.len());
    for (first, last) in pieces.iter().zip(pieces.iter().rev()) {
        let start = text[from..].find(first).map(|offset| from + offset);
        from = start.map_or(from, |start| start + first.len());
        earliest.push(start);
        let start = text[..to].rfind(last);
        to = start.unwrap_or(to);
        latest.push(start);
    }
    latest.reverse();
    // A piece at an end of the result is at that end of the text.
    if !redacted.starts_with('*') {
        latest[0] = earliest[0];
    }
    if let (false, Some(early), Some(late)) =
        (redacted.ends_with('*'), earliest.last_mut(), latest.last())
    {
        *early = *late;
    }

    let (mut masked, mut kept_to) = (Vec::new(), 0);
    for ((piece, early), late) in pieces.iter().zip(earliest).zip(latest) {
        if let Some(start) = early.filter(|_| early == late) {
            masked.push(kept_to..start);
            kept_to = start + piece.len();
        }
    }
    masked.push(kept_to..text.len());
    // The text's own asterisks stay.
    masked.retain(|span| text[span.clone()].contains(|character| character != '*'));
    masked
}

#[cfg(test)]
mod tests {
    use contract_core::Redactor;

    use super::{Masks, found_by};

    #[test]
    fn masks_stand_where_the_redactor_puts_them() {
        let redactor = Redactor::new(["Ana Li", "王小明", "4111"]);
        for (text, masked) in [
            ("Ana Li", "***"),
            ("**Due** 4111, from 王小明。", "**Due** ***, from ***。"),
            ("Ana Li Ana Li paid", "*** paid"),
            ("a Ana Li a", "a *** a"),
            ("2 * 3 and ***", "2 * 3 and ***"),
        ] {
            assert_eq!(Masks::new(found_by(&redactor, text)).apply(text), masked);
        }
    }

    #[test]
    fn spans_follow_their_text() {
        let (text, masks) = ("a SECRET b X c", Masks::new(vec![11..12, 2..8, 4..6]));
        let masked = masks.apply(text);
        let moved =
            [0..1, 2..8, 3..4, 9..10, 5..12, 13..14].map(|span| &masked[masks.moved(&span)]);
        assert_eq!(moved, ["a", "***", "***", "b", "*** b ***", "c"]);
    }
}
