//! Lists what was left out around the answer.

use std::ops::Range;

use crate::outcome::{Repair, RepairKind};

/// `span` without JSON's white space at its ends.
fn trimmed(text: &str, span: Range<usize>) -> Range<usize> {
    let is_content = |byte: &u8| !matches!(byte, b' ' | b'\n' | b'\r' | b'\t');
    let bytes = text.as_bytes().get(span.clone()).unwrap_or_default();
    let start = bytes.iter().position(is_content).unwrap_or(0);
    let end = bytes.iter().rposition(is_content).map_or(0, |last| last + 1);
    span.start + start..span.start + end
}

/// The locator's `cleanups` outside `answer`, and the rest of the text there as prose. Runs of one
/// kind are joined.
pub(super) fn around(text: &str, answer: &Range<usize>, mut cleanups: Vec<Repair>) -> Vec<Repair> {
    if cleanups.is_empty() && trimmed(text, 0..text.len()).len() == answer.len() {
        return cleanups;
    }
    cleanups
        .retain(|cleanup| cleanup.span().end <= answer.start || cleanup.span().start >= answer.end);
    let mut known: Vec<_> =
        cleanups.iter().map(|cleanup| (cleanup.span(), Some(cleanup.kind()))).collect();
    known.extend([(answer.clone(), None), (text.len()..text.len(), None)]);
    known.sort_by_key(|(span, _)| span.start);

    let mut listed: Vec<Repair> = Vec::new();
    let (mut position, mut previous) = (0, None);
    for (span, kind) in known {
        let prose = trimmed(text, position..span.start);
        if !prose.is_empty() {
            listed.push(Repair::new(RepairKind::Prose, prose));
            previous = None;
        }
        if let Some(kind) = kind {
            let joined = listed.pop_if(|_| previous == Some(kind));
            listed.push(Repair::new(
                kind,
                joined.map_or(span.start, |run| run.span().start)..span.end,
            ));
        }
        (position, previous) = (position.max(span.end), kind);
    }
    listed
}

/// Adds the cleanups around `answer` to the repairs inside it, in the order of the text.
pub(super) fn add(repairs: &mut Vec<Repair>, answer: &Range<usize>, mut cleanups: Vec<Repair>) {
    if !cleanups.is_empty() {
        // In this order the list is all but sorted already.
        let before = cleanups.partition_point(|cleanup| cleanup.span().start < answer.start);
        repairs.extend(cleanups.drain(before..));
        repairs.splice(..0, cleanups);
    }
    if !repairs.is_sorted_by_key(|repair| repair.span().start) {
        repairs.sort_by_key(|repair| repair.span().start);
    }
}
