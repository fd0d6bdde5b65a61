//! Lists what was left out around the answer.

use std::ops::Range;

use crate::outcome::{Repair, RepairKind};

const JSON_SPACE: [char; 4] = [' ', '\n', '\r', '\t'];

/// The locator's `cleanups` outside `answer`, and the rest of the text there as prose. Runs of one
/// kind are joined.
pub(super) fn around(text: &str, answer: &Range<usize>, mut cleanups: Vec<Repair>) -> Vec<Repair> {
    if cleanups.is_empty() && text.trim_matches(JSON_SPACE).len() == answer.len() {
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
        let gap = text.get(position..span.start).unwrap_or_default();
        let prose = gap.trim_matches(JSON_SPACE);
        if !prose.is_empty() {
            let start = span.start - gap.trim_start_matches(JSON_SPACE).len();
            listed.push(Repair::new(RepairKind::Prose, start..start + prose.len()));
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
    repairs.sort_by_key(|repair| repair.span().start);
}
