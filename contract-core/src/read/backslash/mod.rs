//! Backslashes that happen to be valid escapes. In `"\frac"` and `"C:\temp"` JSON reads a form feed
//! and a tab, and the model almost surely meant neither. Such a string has two readings.

mod path;
mod tex;

use std::ops::Range;

use super::scan::{Escape, escapes};
use crate::json::{Kind, Node};
use crate::outcome::{Repair, RepairKind};

/// The span of the first text in `root` whose backslashes have two readings. `reply` is the text
/// that the spans point into.
pub(super) fn first_with_second_reading(
    reply: &str,
    root: Node<'_>,
    repairs: &[Repair],
) -> Option<Range<usize>> {
    let escaped = || {
        let texts =
            root.descendants().filter(|node| node.kind() == Kind::Text && node.is_decoded());
        texts.map(|node| (node.span(), reply.get(node.span()).unwrap_or_default()))
    };
    let is_careless = repairs.iter().any(|repair| repair.kind() == RepairKind::InvalidEscape)
        && escaped().any(|(_, written)| has_invalid(written));
    let has_second_reading = |written| Written::new(written, is_careless).has_second_reading();
    escaped().find(|(_, written)| has_second_reading(written)).map(|(span, _)| span)
}

fn has_invalid(written: &str) -> bool {
    escapes(written).any(|(_, escape)| matches!(escape, Escape::Invalid))
}

/// One string as the reply spells it, quotes included.
struct Written<'a> {
    text: &'a str,
    /// Whether the reply shows anywhere that it does not escape its backslashes.
    is_careless: bool,
    /// Whether this very string shows it.
    is_raw: bool,
    dollars: tex::Dollars,
}

/// A stretch between two spaces that has a backslash.
struct Word<'a> {
    start: usize,
    text: &'a str,
    has_root: bool,
    /// Whether it is a path, or may be the rest of one that has a space in it.
    is_path: bool,
}

impl<'a> Written<'a> {
    fn new(text: &'a str, is_careless: bool) -> Self {
        let is_raw = is_careless && has_invalid(text);
        Self { text, is_careless, is_raw, dollars: tex::Dollars::default() }
    }

    fn has_second_reading(&mut self) -> bool {
        let (bytes, mut position, mut is_after_root) = (self.text.as_bytes(), 0, false);
        while let Some(offset) = memchr::memchr(b'\\', &bytes[position..]) {
            let backslash = position + offset;
            let start = self.text[position..backslash]
                .rfind(' ')
                .map_or(position, |space| position + space + 1);
            position = memchr::memchr(b' ', &bytes[backslash..])
                .map_or(bytes.len(), |length| backslash + length);
            let text = &self.text[start..position];
            let has_root = path::has_root(text);
            is_after_root |= has_root;
            let is_whole_path = || {
                self.is_careless
                    || (start == 0 && path::opens_with_drive(text))
                    || path::looks_whole(text)
            };
            let is_path = (has_root && is_whole_path()) || (self.is_raw && is_after_root);
            if self.word_has_second_reading(&Word { start, text, has_root, is_path }) {
                return true;
            }
        }
        false
    }

    fn word_has_second_reading(&mut self, word: &Word<'_>) -> bool {
        let is_raw = self.is_raw && has_invalid(word.text);
        escapes(word.text).any(|(offset, escape)| match escape {
            Escape::Invalid => is_foreign_escape(&word.text[offset + 1..]),
            Escape::Valid('"', 2) | Escape::Apostrophe | Escape::HalfPair => false,
            Escape::Valid(..) if is_raw => true,
            Escape::Valid(control @ ('\u{8}' | '\u{c}' | '\n' | '\r' | '\t'), 2) => {
                self.may_begin_name(control, word, offset)
            }
            Escape::Valid(..) => false,
        })
    }

    /// Whether the letter of the escape at `offset` may be the first of a command, folder or file.
    fn may_begin_name(&mut self, control: char, word: &Word<'_>, offset: usize) -> bool {
        let rest = &word.text[offset + 1..];
        let (name, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphabetic).count());
        let goes_on_in_lower_case = rest[1..].starts_with(|next: char| next.is_ascii_lowercase());
        // A backspace, a form feed and a carriage return with no line feed seldom begin a word.
        let is_seldom_meant = !matches!(control, '\n' | '\t');
        let is_in_word =
            word.text[..offset].ends_with(|last: char| last.is_ascii_alphanumeric() || last == '%');
        if goes_on_in_lower_case
            && (self.is_raw || (is_seldom_meant && !is_in_word && name.len() > 2))
        {
            return true;
        }
        let is_in_formula = || {
            let stands_alone = offset == 0 && after.is_empty();
            let has_argument =
                after.starts_with('{') || (name.contains('u') && after.starts_with(['_', '^']));
            self.is_careless
                || stands_alone
                || has_argument
                || self.dollars.enclose(self.text, word.start + offset)
        };
        let may_be_known = goes_on_in_lower_case || is_seldom_meant;
        (may_be_known
            && (tex::is_command(name, after, is_in_formula)
                || path::is_part(name, after, word.has_root || is_seldom_meant)))
            || (word.is_path && rest[1..].starts_with(char::is_alphanumeric))
            || (self.is_careless && matches!(control, '\u{8}' | '\u{c}'))
    }
}

/// Python's and JavaScript's `\xa0`, `\U0001f642` and `\u{a0}`, and a line that is continued.
fn is_foreign_escape(rest: &str) -> bool {
    let has_digits = |count: usize| {
        rest.as_bytes()
            .get(1..=count)
            .is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
    };
    (rest.starts_with('x') && has_digits(2))
        || (rest.starts_with('U') && has_digits(8))
        || rest.starts_with(['\n', '\r'])
        || rest
            .strip_prefix("u{")
            .is_some_and(|code| code.starts_with(|first: char| first.is_ascii_digit()))
}
