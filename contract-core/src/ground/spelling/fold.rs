//! Removes the differences that do not change what a text says: Unicode form, case, width, the
//! style of quotes and dashes, and white space.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::{is_invisible, is_unspaced, is_word};

pub(super) const CURRENCY_SIGNS: [char; 10] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺', '₫', '฿'];

#[derive(Debug, Default)]
pub(crate) struct Folded {
    pub(crate) text: String,
    /// For each byte, where the character that it came from starts in the original.
    origins: Vec<usize>,
}

impl Folded {
    pub(crate) fn new(original: &str) -> Self {
        let mut folded = Self {
            text: String::with_capacity(original.len()),
            origins: Vec::with_capacity(original.len()),
        };
        let mut space = None;
        let mut characters = original.char_indices().peekable();
        while let Some((start, first)) = characters.next() {
            if first.is_whitespace() {
                space.get_or_insert(start);
                continue;
            }
            if says_nothing(first) {
                continue;
            }
            let mut end = start + first.len_utf8();
            while let Some((position, mark)) =
                characters.next_if(|(_, next)| continues_letter(*next))
            {
                end = position + mark.len_utf8();
            }
            // Scripts without spaces gain and lose them in line breaks and beside Latin text.
            if let (Some(space), Some(last)) = (space.take(), folded.text.chars().next_back())
                && !is_unspaced(last)
                && !is_unspaced(first)
            {
                folded.push(' ', space);
            }
            if end == start + 1 {
                folded.push(if first == '`' { '\'' } else { first.to_ascii_lowercase() }, start);
            } else if first.is_numeric()
                && !matches!(first, '0'..='9' | '０'..='９')
                && !first.is_alphabetic()
            {
                // `10²` is not 102.
                folded.push(first, start);
            } else {
                original[start..end]
                    .nfkc()
                    .flat_map(char::to_lowercase)
                    .for_each(|character| folded.push_plain(character, start));
            }
        }
        folded
    }

    fn push(&mut self, character: char, origin: usize) {
        self.text.push(character);
        self.origins.resize(self.text.len(), origin);
    }

    fn push_plain(&mut self, character: char, origin: usize) {
        match character {
            '‘' | '’' | '‚' | '‛' | 'ʼ' | '′' | '‹' | '›' | '『' | '』' => {
                self.push('\'', origin)
            }
            '“' | '”' | '„' | '‟' | '«' | '»' | '「' | '」' => self.push('"', origin),
            '‐' | '‑' | '‒' | '–' | '−' => self.push('-', origin),
            'ς' => self.push('σ', origin),
            'ß' => "ss".chars().for_each(|letter| self.push(letter, origin)),
            '\u{307}' if self.text.ends_with('i') => {}
            _ if says_nothing(character) => {}
            _ => self.push(character, origin),
        }
    }

    /// The bytes of `original` that a range of the folded text came from.
    pub(crate) fn original(&self, original: &str, range: &Range<usize>) -> Range<usize> {
        let (start, last) = (self.origins[range.start], self.origins[range.end - 1]);
        let marks = original[last..].chars().skip(1).take_while(|next| continues_letter(*next));
        start..original.ceil_char_boundary(last + 1) + marks.map(char::len_utf8).sum::<usize>()
    }

    /// What the one-byte character at `position` was written as: for a space, the whole run.
    pub(super) fn written<'a>(&self, original: &'a str, position: usize) -> &'a str {
        &original[self.origins[position]
            ..self.origins.get(position + 1).copied().unwrap_or(original.len())]
    }
}

/// The selector that makes an emoji of a sign changes nothing that the text says.
fn says_nothing(character: char) -> bool {
    is_invisible(character) || character == '\u{fe0f}'
}

/// Accents, Hangul vowels and finals, and half-width voicing marks.
fn continues_letter(character: char) -> bool {
    !character.is_ascii()
        && (is_combining_mark(character) || matches!(character, '\u{1160}'..='\u{11ff}' | 'ﾞ' | 'ﾟ'))
}

/// Whether folded text may be cut at `position` without cutting a word or an identifier.
pub(crate) fn is_boundary(text: &str, position: usize) -> bool {
    let (mut before, mut after) = (text[..position].chars().rev(), text[position..].chars());
    let (Some(last), Some(next)) = (before.next(), after.next()) else { return true };
    let is_cut = (is_word(last) && is_word(next))
        || is_combining_mark(next)
        || after.next().is_some_and(|beyond| joins(&text[..position], next, beyond))
        || joins(&text[..position - last.len_utf8()], last, next);
    !is_cut
}

/// Whether `link` makes one word of the text before it and the character after it.
fn joins(before: &str, link: char, next: char) -> bool {
    let Some(last) = before.chars().next_back().filter(|last| is_word(*last) && is_word(next))
    else {
        return false;
    };
    match link {
        '-' | '.' | '@' | '+' => true,
        '/' => last.is_ascii_digit() || next.is_ascii_digit(),
        ':' => last.is_ascii_digit() && next.is_ascii_digit(),
        // O'Brien, but not Alice's or d'Alice.
        '\'' => last == 'o' && !before[..before.len() - 1].ends_with(is_word) && next != 's',
        _ => false,
    }
}
