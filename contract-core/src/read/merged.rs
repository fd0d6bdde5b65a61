//! Two members or items that were read as one text, because the quotes between them are of another
//! kind than those around them. `["甲”、“乙"]` is even valid JSON.

use std::ops::Range;

use super::scan::{is_comma, is_quote, mark, skip_space, starts_member};
use crate::json::{Kind, Tree};
use crate::outcome::{Repair, RepairKind};
use crate::text::is_word;

/// The span of the first text in `tree` that may be two. `reply` is the text that it was read from.
pub(super) fn first_with_second_reading(
    reply: &str,
    tree: &Tree,
    repairs: &[Repair],
) -> Option<Range<usize>> {
    let span =
        |index: usize| tree.entries[index].span.0 as usize..tree.entries[index].span.1 as usize;
    let (mut position, end) = (span(0).start, span(0).end);
    // Such a text has both straight quotes or a curly one, so the rarer straight quote will find it.
    let is_single_quoted = repairs.iter().any(|repair| repair.kind() == RepairKind::SingleQuotes);
    let rarer = if is_single_quoted { b'"' } else { b'\'' };
    // 0xe2 leads the curly quotes.
    while let Some(offset) = memchr::memchr2(rarer, 0xe2, reply.as_bytes().get(position..end)?) {
        position += offset;
        let holder = tree.entries.partition_point(|entry| entry.span.0 as usize <= position) - 1;
        let written = span(holder);
        if tree.entries[holder].kind == Kind::Text && written.contains(&position) {
            if may_be_two(&reply[written.clone()]) {
                return Some(written);
            }
            position = written.end;
        } else {
            position += 1;
        }
    }
    None
}

/// Whether the first quote inside `written` ends a string, and the last one begins a string.
fn may_be_two(written: &str) -> bool {
    let mut characters = written.chars();
    characters.next();
    characters.next_back();
    let inside = characters.as_str();
    let sides = |(start, quote): (usize, &str)| (&inside[..start], &inside[start + quote.len()..]);
    let is_bare = |(before, after): &(&str, &str)| {
        let is_in_word = before.ends_with(is_word) && after.starts_with(is_word);
        !is_in_word && !before.ends_with('\\')
    };
    let begins = |before: &str, after: &str| {
        before.trim_end().chars().next_back().and_then(mark).is_some()
            && after.starts_with(char::is_alphanumeric)
    };
    let ends = |before: &str, after: &str| {
        let closed = after.trim_start_matches([']', '}']);
        let next = closed.strip_prefix(is_comma).map(skip_space);
        before.ends_with(|last: char| !last.is_whitespace())
            && next.is_some_and(|next| {
                next.starts_with(is_quote)
                    || next.starts_with('{')
                    || starts_member(next) == Some(true)
            })
    };
    inside
        .match_indices(is_quote)
        .map(sides)
        .find(is_bare)
        .is_some_and(|(before, after)| ends(before, after))
        && inside
            .rmatch_indices(is_quote)
            .map(sides)
            .find(is_bare)
            .is_some_and(|(before, after)| begins(before, after))
}
