//! Reads keys and values that stand in quotes.

use std::ops::Range;

use super::escape::decode;
use super::family::Family;
use super::gap::{Mark, mark};
use super::quotes::{Container, Quote, Role};
use super::{Expect, Input, Scanner, Stop};
use crate::json::Kind;
use crate::outcome::RepairKind;
use crate::text::SyntaxFault;

/// A string whose end has not been found yet.
#[derive(Debug)]
pub(super) struct OpenString {
    family: Family,
    start: usize,
    /// Never inside an escape.
    reached: usize,
    has_escape: bool,
    first_control: Option<usize>,
    first_inner_quote: Option<Range<usize>>,
    in_quotation: bool,
}

impl OpenString {
    pub(super) fn content(&self) -> Range<usize> {
        self.start..self.reached
    }

    /// The curly quote that ends `head`, the start of the content, if it closes no quotation.
    fn curly_at_end_of(&self, head: &str) -> Option<Range<usize>> {
        let text = head.strip_suffix('”').filter(|text| !text.contains(['“', '„']))?;
        Some(self.start + text.len()..self.start + head.len())
    }
}

/// The first `quote`, backslash or control character from `position` on, or the end.
#[inline]
pub(super) fn find_special(bytes: &[u8], mut position: usize, quote: u8) -> usize {
    const ONES: u64 = u64::MAX / 255;
    // The top bit of each ASCII byte says whether it is below the limit.
    let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit);
    // Eight bytes at a time: strings are too short for a call into `memchr` to pay.
    while let Some(chunk) = bytes.get(position..position + 8).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*chunk);
        let hits = (below(word ^ (ONES * u64::from(quote)), 1)
            | below(word ^ (ONES * 0x5c), 1)
            | below(word, 0x20))
            & !word
            & (ONES * 0x80);
        if hits != 0 {
            return position + hits.trailing_zeros() as usize / 8;
        }
        position += 8;
    }
    while bytes.get(position).is_some_and(|byte| *byte != quote && *byte != b'\\' && *byte >= 0x20)
    {
        position += 1;
    }
    position
}

impl Scanner {
    pub(super) fn begin_string(
        &mut self,
        input: Input<'_>,
        family: Family,
        width: usize,
    ) -> Result<(), Stop> {
        if self.expect == Expect::Colon {
            return Err(self.unexpected(width));
        }
        let start = self.position + width;
        let string = OpenString {
            family,
            start,
            reached: start,
            has_escape: false,
            first_control: None,
            first_inner_quote: None,
            in_quotation: false,
        };
        self.continue_string(input, string)
    }

    pub(super) fn continue_string(
        &mut self,
        input: Input<'_>,
        mut string: OpenString,
    ) -> Result<(), Stop> {
        loop {
            if let Family::Double | Family::Single = string.family {
                let quote = if string.family == Family::Double { b'"' } else { b'\'' };
                string.reached = find_special(input.text.as_bytes(), string.reached, quote);
            }
            let mut characters = input.from(string.reached).chars();
            let Some(character) = characters.next() else {
                return match Self::final_curly_end(input, &string) {
                    Some(curly) => self.end_at_curly(input, string, curly),
                    None => Err(self.suspend(input, string)),
                };
            };
            let mut end = string.reached + character.len_utf8();
            if character == '\\' {
                let Some(escaped) = characters.next() else {
                    return Err(self.suspend(input, string));
                };
                string.has_escape = true;
                end += escaped.len_utf8();
            } else if character < ' ' {
                string.first_control.get_or_insert(string.reached);
            } else if string.family.includes(character) {
                let role = self.role(input, &string, end);
                if role != Role::Undecided
                    && let Some(curly) = self.curly_end(input, &string, end)
                {
                    return self.end_at_curly(input, string, curly);
                }
                match role {
                    Role::End => return self.end_string(input, &string, end),
                    Role::Undecided => return Err(self.suspend(input, string)),
                    Role::Unclear => {
                        return Err(Stop::Broken(SyntaxFault::Quote, self.position..end));
                    }
                    Role::OpensQuotation | Role::ClosesQuotation => {
                        string.in_quotation = role == Role::OpensQuotation
                    }
                    Role::Lone => {}
                }
                if character.is_ascii() {
                    string.first_inner_quote.get_or_insert(string.reached..end);
                }
            }
            string.reached = end;
        }
    }

    fn role(&self, input: Input<'_>, string: &OpenString, end: usize) -> Role {
        let container = match self.stack.last() {
            _ if self.expect == Expect::Key => return Role::End,
            Some(frame) if frame.is_object => Container::Object,
            Some(_) => Container::List,
            None => Container::None,
        };
        let quote = Quote {
            family: string.family,
            container,
            before: &input.text[string.content()],
            after: input.from(end),
            in_quotation: string.in_quotation,
            is_final: input.is_final,
        };
        quote.role()
    }

    /// In `"a”, "b"` the curly quote ended the string, and the quote that was reached opens the
    /// next. Valid JSON never has a letter right after a closing quote.
    fn curly_end(&self, input: Input<'_>, string: &OpenString, end: usize) -> Option<Range<usize>> {
        if string.family != Family::Double
            || string.first_inner_quote.is_some()
            || !input.from(end).starts_with(char::is_alphanumeric)
        {
            return None;
        }
        let due = if self.expect == Expect::Key { Mark::Colon } else { Mark::Comma };
        let before =
            input.text[string.content()].trim_end().strip_suffix(|last| mark(last) == Some(due))?;
        string.curly_at_end_of(before.trim_end())
    }

    /// In `"a”}` at the end of the reply, no other quote is left to end the string.
    fn final_curly_end(input: Input<'_>, string: &OpenString) -> Option<Range<usize>> {
        if !input.is_final || string.family != Family::Double || string.first_inner_quote.is_some()
        {
            return None;
        }
        let closed = input
            .from(string.start)
            .trim_end_matches(['`', '\n', '\r', ' '])
            .strip_suffix(['}', ']'])?;
        string.curly_at_end_of(closed.trim_end_matches(['}', ']', '\n', '\r', ' ']))
    }

    fn end_at_curly(
        &mut self,
        input: Input<'_>,
        mut string: OpenString,
        curly: Range<usize>,
    ) -> Result<(), Stop> {
        self.note(RepairKind::CurlyQuotes, curly.clone());
        string.reached = curly.start;
        string.first_control.take_if(|control| *control > curly.start);
        self.end_string(input, &string, curly.end)
    }

    fn suspend(&mut self, input: Input<'_>, string: OpenString) -> Stop {
        // Text that runs to a closer was not cut off: one of its quotes was misread.
        let looks_finished =
            || input.text.trim_end_matches(['`', '\n', '\r', ' ']).ends_with(['}', ']']);
        let stop = match &string.first_inner_quote {
            Some(quote) if input.is_final && looks_finished() => {
                Stop::Broken(SyntaxFault::Quote, self.position..quote.end)
            }
            _ => input.ran_out(),
        };
        self.string = Some(string);
        stop
    }

    fn end_string(
        &mut self,
        input: Input<'_>,
        string: &OpenString,
        end: usize,
    ) -> Result<(), Stop> {
        let last_end = self.tree.entries.last().map_or(0, |entry| entry.span.1 as usize);
        let lacks_comma = self.repairs.last().is_some_and(|last| {
            last.kind() == RepairKind::MissingComma && last.span().start >= last_end
        });
        match string.family {
            Family::Double => {}
            Family::Single => self.note(RepairKind::SingleQuotes, self.position..end),
            _ => self.note(RepairKind::CurlyQuotes, self.position..end),
        }
        if let Some(position) = string.first_control {
            self.note(RepairKind::ControlCharacter, position..position + 1);
        }
        if let Some(quote) = &string.first_inner_quote {
            // In a list, `"a""b"` may be two items or one, and with no comma any quote may part them.
            if self.in_list() && (lacks_comma || input.text[string.content()].contains("\"\"")) {
                return Err(Stop::Broken(SyntaxFault::Quote, self.position..end));
            }
            self.note(RepairKind::InnerQuote, quote.clone());
        }
        if !string.has_escape {
            self.push(Kind::Text, end, string.content(), false);
            return Ok(());
        }
        let start = self.tree.decoded.len();
        match decode(&input.text[string.content()], &mut self.tree.decoded) {
            Ok(None) => {}
            Ok(Some(offset)) => self
                .note(RepairKind::InvalidEscape, string.start + offset..string.start + offset + 1),
            Err(fault) => return Err(Stop::Broken(fault, self.position..end)),
        }
        self.push(Kind::Text, end, start..self.tree.decoded.len(), true);
        Ok(())
    }
}
