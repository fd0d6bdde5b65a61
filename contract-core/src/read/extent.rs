//! How far a candidate reaches, beyond what the scanner could read of it.

use super::marker::{self, Marker};
use super::scan::{Mark, mark, skip_space, starts_member};

/// The length of the bracketed text at the start of `text`, if its brackets ever balance. Quotes in
/// broken text cannot be trusted, so it is counted with and without them, and the longer wins.
/// The flag says whether both counts ended, so that no text beyond was read.
pub(super) fn balanced_length(text: &str) -> (Option<usize>, bool) {
    let (heeding, ignoring) = (balance(text, true), balance(text, false));
    (heeding.max(ignoring), heeding.is_some() && ignoring.is_some())
}

fn balance(text: &str, heeds_quotes: bool) -> Option<usize> {
    let (mut depth, mut in_string) = (0_usize, false);
    let mut characters = text.char_indices();
    while let Some((position, character)) = characters.next() {
        match (character, mark(character)) {
            ('\\', _) if in_string => _ = characters.next(),
            ('"', _) => in_string = heeds_quotes && !in_string,
            ('\n', _) => in_string = false,
            _ if in_string => {}
            (_, Some(Mark::Open { .. })) => depth += 1,
            (_, Some(Mark::Close { .. })) if depth <= 1 => {
                return Some(position + character.len_utf8());
            }
            (_, Some(Mark::Close { .. })) => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Whether the bracket at the start of `text` opens data, as in `{"name"`, whatever follows.
pub(super) fn opens_data(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(marker::LONGEST)];
    let inside = head.trim_start_matches(|character: char| {
        character.is_whitespace() || matches!(mark(character), Some(Mark::Open { .. }))
    });
    inside.strip_prefix(['"', '\'', '“']).is_some_and(|name| {
        name.starts_with(|first: char| first.is_alphanumeric() || matches!(first, '_' | '$'))
    })
}

/// Whether nothing but the end of the reply, a fence or a closing tag follows.
pub(super) fn ends_block(rest: &str) -> bool {
    let rest = skip_space(rest);
    let rest =
        rest.strip_prefix('`').filter(|after| !after.starts_with('`')).map_or(rest, skip_space);
    match marker::recognize(rest) {
        // A fence with a language opens the next block.
        Some((Marker::Fence, length)) => {
            !rest[length..].starts_with(|next: char| next.is_ascii_alphabetic())
        }
        Some((marker, _)) => marker.ends_block(),
        None => rest.is_empty(),
    }
}

/// The length of the closers at the start of `rest`, with the space between them.
pub(super) fn surplus_closers(rest: &str) -> usize {
    let after = rest.trim_start_matches(|character: char| {
        character.is_whitespace() || matches!(mark(character), Some(Mark::Close { .. }))
    });
    rest[..rest.len() - after.len()].trim_end().len()
}

/// Whether members or items follow a value that is closed, which shows that it closed too early.
pub(super) fn continues_data(rest: &str, is_object: bool) -> bool {
    let rest = skip_space(rest);
    let after_comma = rest.strip_prefix(|first| mark(first) == Some(Mark::Comma)).map(skip_space);
    let next = after_comma.unwrap_or(rest);
    let is_quoted = next.starts_with(['"', '\'', '“']);
    if starts_member(next) == Some(true) {
        // `Note: …` and `"priority": it is high because…` are prose. Data ends in a closer.
        return (is_quoted && after_comma.is_some())
            || ((is_quoted || after_comma.is_some()) && reaches_closer(next));
    }
    let starts_item = is_quoted
        || next.starts_with(|first: char| first.is_ascii_digit() || "-{[".contains(first));
    after_comma.is_some()
        && if is_object {
            is_quoted && starts_member(next).is_none()
        } else {
            starts_item && reaches_closer(next)
        }
}

/// Whether a closer comes soon that nothing before it opened.
fn reaches_closer(rest: &str) -> bool {
    const LOOKAHEAD: usize = 512;
    let head = &rest[..rest.floor_char_boundary(LOOKAHEAD)];
    head.len() < rest.len() || balance(&format!("[{head}"), true).is_some()
}
