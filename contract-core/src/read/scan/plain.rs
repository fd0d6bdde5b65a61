//! The quick way through members and items that need no closer look. It reads what `step` would
//! read, and hands over at the first token that it is not sure of.

use std::ops::Range;

use super::bare::number_end;
use super::string::find_special;
use super::{Expect, Scanner};
use crate::json::{Entry, Kind};
use crate::outcome::RepairKind;

/// The next byte that is not white space, with its position. At the end of the text it is zero.
#[inline]
pub(super) fn next_byte(bytes: &[u8], mut position: usize) -> (usize, u8) {
    const SPACES: u64 = u64::from_le_bytes([b' '; 8]);
    while let Some(&byte) = bytes.get(position) {
        if byte > b' ' {
            return (position, byte);
        }
        position += 1;
        if byte == b'\n' {
            let chunk = bytes.get(position..position + 8).and_then(<[u8]>::first_chunk);
            position += chunk.map_or(0, |chunk| {
                (u64::from_le_bytes(*chunk) ^ SPACES).trailing_zeros() as usize / 8
            });
        } else if !byte.is_ascii_whitespace() || byte == 0x0c {
            return (position - 1, 0);
        }
    }
    (position, 0)
}

/// The closing quote of a string that has no escape.
#[inline]
fn closing_quote(bytes: &[u8], start: usize, quote: u8) -> Option<usize> {
    Some(find_special(bytes, start + 1, quote)).filter(|end| bytes.get(*end) == Some(&quote))
}

/// The colon after a short ASCII name that has no quotes.
#[inline]
fn colon_after_name(bytes: &[u8], start: usize) -> Option<usize> {
    static IS_IN_NAME: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    let length = bytes
        .get(start..)?
        .first_chunk::<24>()?
        .iter()
        .position(|byte| !IS_IN_NAME[usize::from(*byte)])?;
    (bytes[start].is_ascii_alphabetic() && bytes[start + length] == b':').then_some(start + length)
}

#[inline]
#[expect(clippy::cast_possible_truncation, reason = "the reply limit keeps every offset in range")]
fn entry(kind: Kind, span: Range<usize>, quotes: usize) -> Entry {
    Entry::new(
        kind,
        (span.start as u32, span.end as u32),
        ((span.start + quotes) as u32, (span.end - quotes) as u32),
        false,
    )
}

impl Scanner {
    pub(super) fn run_plain(&mut self, bytes: &[u8]) {
        while let Some(is_object) = self.stack.last().map(|frame| frame.is_object) {
            let count = self.plain_scalars(bytes, is_object);
            self.stack.last_mut().into_iter().for_each(|frame| frame.count += count);
            if self.plain_bracket(bytes).is_none() {
                return;
            }
        }
    }

    #[inline]
    fn plain_bracket(&mut self, bytes: &[u8]) -> Option<()> {
        let (byte, frame) = (*bytes.get(self.position)?, self.stack.last()?);
        match (self.expect, byte) {
            (Expect::Value | Expect::Item, b'{' | b'[') => self.open(byte == b'{', 1).ok(),
            (Expect::Separator | Expect::Key | Expect::Item, b'}' | b']')
                if frame.is_object == (byte == b'}') && !frame.is_doubled =>
            {
                self.close_at(self.position + 1);
                Some(())
            }
            _ => None,
        }
    }

    /// Reads on within one list or object, and counts the values.
    #[inline]
    fn plain_scalars(&mut self, bytes: &[u8], is_object: bool) -> u32 {
        let (mut position, mut byte) = next_byte(bytes, self.position);
        let (mut expect, mut count) = (self.expect, 0);
        let after_comma = if is_object { Expect::Key } else { Expect::Item };
        if expect == Expect::Separator && byte == b',' {
            (self.comma, expect) = (Some(position..position + 1), after_comma);
            (position, byte) = next_byte(bytes, position + 1);
        }
        while matches!(expect, Expect::Key | Expect::Item | Expect::Value) {
            if expect == Expect::Key {
                let Some(colon) = self.plain_key(bytes, position, byte) else { break };
                (self.comma, self.is_committed, expect) = (None, true, Expect::Value);
                (position, byte) =
                    next_byte(bytes, colon + 1 + usize::from(bytes.get(colon + 1) == Some(&b' ')));
            }
            let Some((kind, end)) = plain_scalar(bytes, position, byte) else { break };
            let (mark, mark_byte) = next_byte(bytes, end);
            let (next, next_is) =
                if mark_byte == b',' { next_byte(bytes, mark + 1) } else { (mark, mark_byte) };
            // A quote is the string's end only if the structure plainly goes on after it.
            let is_whole = match (mark_byte, kind) {
                (b',', Kind::Text) if next_is == b'"' && byte == b'"' => true,
                (b',', Kind::Text) => {
                    bytes[end - 2] != b' '
                        && (next_is == byte
                            || matches!(next_is, b'}' | b']')
                            || colon_after_name(bytes, next).is_some())
                }
                (b'}' | b']', Kind::Text) => bytes[end - 2] != b' ',
                _ => matches!(mark_byte, b',' | b'}' | b']'),
            };
            if !is_whole {
                break;
            }
            if byte == b'\'' {
                self.note(RepairKind::SingleQuotes, position..end);
            }
            self.tree.entries.push(entry(kind, position..end, usize::from(kind == Kind::Text)));
            (position, byte, count) = (next, next_is, count + 1);
            (self.comma, expect) = if mark_byte == b',' {
                (Some(mark..mark + 1), after_comma)
            } else {
                (None, Expect::Separator)
            };
        }
        (self.position, self.expect) = (position, expect);
        count
    }

    /// Adds the key, and gives the position of its colon.
    #[inline]
    fn plain_key(&mut self, bytes: &[u8], start: usize, first: u8) -> Option<usize> {
        let after_quotes = |quote| {
            Some(closing_quote(bytes, start, quote)? + 1)
                .filter(|colon| bytes.get(*colon) == Some(&b':'))
        };
        let (colon, quotes) = if first == b'"' {
            (after_quotes(b'"')?, 1)
        } else {
            let (colon, quotes, kind) = if first == b'\'' {
                (after_quotes(first)?, 1, RepairKind::SingleQuotes)
            } else {
                (colon_after_name(bytes, start)?, 0, RepairKind::UnquotedKey)
            };
            self.note(kind, start..colon);
            (colon, quotes)
        };
        self.tree.entries.push(entry(Kind::Text, start..colon, quotes));
        Some(colon)
    }
}

/// The kind and the end of the value that starts with `first`.
#[inline]
fn plain_scalar(bytes: &[u8], start: usize, first: u8) -> Option<(Kind, usize)> {
    let literal =
        |kind, word: &[u8]| bytes[start..].starts_with(word).then_some((kind, start + word.len()));
    match first {
        b'"' | b'\'' => Some((Kind::Text, closing_quote(bytes, start, first)? + 1)),
        b'0'..=b'9' | b'-' => Some((Kind::Number, number_end(bytes, start)?)),
        b't' => literal(Kind::True, b"true"),
        b'f' => literal(Kind::False, b"false"),
        b'n' => literal(Kind::Null, b"null"),
        _ => None,
    }
}
