//! Whether the quotes inside a text make sense there.
//!
//! In text, a quote opens a quotation, closes one, or stands alone as an inch mark or an apostrophe.
//! A quote that was meant as a delimiter seldom passes for one of these: it closes what was never
//! opened, as in `a", b`, or opens what is never closed, as in `a, "b`.

use std::ops::Range;

use super::family::Family;
use crate::text::is_word;

/// A quote of a string's own family or of its twin, with the characters around it.
#[derive(Debug, Clone)]
pub(super) struct Quote {
    pub(super) span: Range<usize>,
    pub(super) is_own: bool,
    character: char,
    previous: Option<char>,
    next: Option<char>,
    may_be_apostrophe: bool,
    /// Whether it is a delimiter of code, as in `"Dear "+name` and `"""`.
    is_of_code: bool,
}

/// The quotes in `text[part]` that could end a string of `family` whose content begins at `start`.
/// That leaves out escaped ones, and apostrophes within a word.
pub(super) fn quotes(
    text: &str,
    start: usize,
    part: Range<usize>,
    family: Family,
) -> impl Iterator<Item = Quote> {
    let mut characters = text.get(part.clone()).unwrap_or_default().char_indices();
    std::iter::from_fn(move || {
        loop {
            let (offset, character) = characters
                .find(|(_, character)| !character.is_ascii_alphanumeric() && *character != ' ')?;
            let is_own = family.includes(character);
            if character == '\\' {
                characters.next();
            } else if is_own || family.has_twin(character) {
                let span = part.start + offset..part.start + offset + character.len_utf8();
                let after = &text[span.end..];
                let joined = after.trim_start_matches(' ').strip_prefix('+');
                let quote = Quote {
                    previous: text[start..span.start].chars().next_back(),
                    next: after.chars().next(),
                    may_be_apostrophe: family.has_apostrophes(),
                    is_of_code: joined.is_some_and(|rest| !rest.starts_with(char::is_numeric))
                        || after.chars().take(2).eq([character; 2]),
                    span,
                    is_own,
                    character,
                };
                if !quote.is_within_word() {
                    return Some(quote);
                }
            }
        }
    })
}

impl Quote {
    fn is_within_word(&self) -> bool {
        self.may_be_apostrophe
            && self.previous.is_some_and(is_word)
            && self.next.is_some_and(|next| is_word(next) && next.is_alphabetic())
    }

    /// Whether a word or a quotation could begin here.
    fn is_at_start(&self) -> bool {
        self.previous.is_none_or(|last| {
            last.is_whitespace()
                || matches!(last, '(' | '[' | '{' | '=' | ',' | ':' | '，' | '：' | '（')
        })
    }

    /// Whether a word or a quotation could end here.
    fn is_at_end(&self) -> bool {
        const AFTER_WORDS: [char; 17] = [
            ',', '.', ';', ':', '!', '?', ')', ']', '}', '，', '。', '；', '：', '！', '？', '、',
            '）',
        ];
        self.next.is_none_or(|next| next.is_whitespace() || AFTER_WORDS.contains(&next))
    }

    /// Whether it looks like nothing but the start of a quotation.
    pub(super) fn plainly_opens(&self) -> bool {
        match self.character {
            '„' | '「' => true,
            // German closes a quotation with these.
            '“' | '‘' => {
                let is_before_closer =
                    self.next.is_some_and(|next| matches!(next, '"' | '\'' | '”' | '’'));
                self.is_at_start() || !(self.is_at_end() || is_before_closer)
            }
            '”' | '’' | '」' => false,
            _ if self.is_of_code => false,
            _ => self.is_at_start() && !self.is_at_end() && self.next != Some(self.character),
        }
    }

    fn may_open(&self) -> bool {
        let is_before_space = self.next.is_some_and(char::is_whitespace);
        let is_before_unspaced =
            self.next.is_some_and(|next| next.is_alphabetic() && !is_word(next));
        if self.is_of_code || matches!(self.character, '”' | '’' | '」') {
            false
        } else if is_before_space {
            // As in `split(" ")`.
            self.previous.is_some_and(|last| matches!(last, '(' | '='))
        } else if self.is_at_end() {
            self.is_at_start()
        } else {
            !self.previous.is_some_and(is_word) || is_before_unspaced
        }
    }

    fn may_stand_alone(&self) -> bool {
        self.previous
            .is_some_and(|last| last.is_ascii_digit() || (self.may_be_apostrophe && is_word(last)))
    }
}

/// The state of a text's quotations, after the quotes that were kept in it so far.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Quoting {
    kept: usize,
    open: usize,
    open_twins: usize,
    stray_twins: usize,
    has_stray: bool,
}

impl Quoting {
    pub(super) fn keep(&mut self, quote: &Quote) {
        let opens = quote.plainly_opens();
        if !quote.is_own {
            match (opens, self.open_twins) {
                (false, 1..) => self.open_twins -= 1,
                _ if opens || quote.may_open() => self.open_twins += 1,
                _ => self.stray_twins += 1,
            }
            return;
        }
        self.kept += 1;
        if opens {
            self.open += 1;
        } else if self.open > 0 {
            self.open -= 1;
        } else if self.open_twins > 0 && !quote.is_at_start() {
            // As in `„Wasser"`.
            self.open_twins -= 1;
        } else if quote.may_stand_alone() {
            // The inches of `27"` and an apostrophe neither open nor close a quotation.
        } else if quote.may_open() {
            self.open += 1;
        } else {
            self.has_stray = true;
        }
    }

    /// Whether `quote` could end the string. A twin that has its part in a quotation cannot.
    pub(super) fn may_end_at(&self, quote: &Quote) -> bool {
        quote.is_own || (self.open_twins == 0 && !quote.plainly_opens())
    }

    /// Whether the text makes sense if it ends here.
    pub(super) fn makes_sense(&self) -> bool {
        !self.has_stray && self.open == 0
    }

    /// Whether it makes no sense however it goes on.
    pub(super) fn has_stray(&self) -> bool {
        self.has_stray
    }

    pub(super) fn has_kept(&self) -> bool {
        self.kept > 0
    }

    /// The quotes that should have been escaped, and the twins that have no partner.
    pub(super) fn slips(&self) -> usize {
        self.kept + self.open_twins + self.stray_twins
    }
}

/// The first twin in `text[content]` that could end the string, and is `wanted`.
pub(super) fn twin_end(
    text: &str,
    content: Range<usize>,
    family: Family,
    wanted: impl Fn(&str) -> bool,
) -> Option<Range<usize>> {
    let mut quoting = Quoting::default();
    for quote in quotes(text, content.start, content, family) {
        if !quote.is_own && quoting.may_end_at(&quote) && wanted(&text[quote.span.end..]) {
            return Some(quote.span);
        }
        quoting.keep(&quote);
    }
    None
}
