//! Cuts a text into tokens, and folds away what does not change their meaning: Unicode form,
//! case, width, and the style of quotes and dashes.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::{is_invisible, is_unspaced, is_word};

const SOFT_HYPHEN: char = '\u{ad}';

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Digits,
    /// Letters of a script that has spaces between its words.
    Word,
    /// One character of a script that has none, such as Chinese.
    Character,
    /// One punctuation mark or symbol.
    Mark,
}

/// The white space before a token.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Space,
    /// A tab or several spaces, as between the cells of a table.
    Wide,
    Line,
    /// An empty line, a new page, or the start of the text.
    Paragraph,
}

#[derive(Debug, Clone)]
pub(super) struct Token {
    pub(super) class: Class,
    pub(super) gap: Gap,
    /// Its bytes in the text as it was written.
    pub(super) written: Range<usize>,
    /// Where its folded text ends. That starts where the token before it ends.
    folded_end: usize,
}

#[derive(Debug, Default)]
pub(super) struct Tokens {
    folded: String,
    list: Vec<Token>,
}

impl Tokens {
    pub(super) fn new(text: &str) -> Self {
        let mut tokens = Self { folded: String::with_capacity(text.len()), list: Vec::new() };
        let mut gap = Gap::Paragraph;
        let mut characters = text.char_indices().peekable();
        while let Some((start, first)) = characters.next() {
            if first.is_whitespace() {
                if !text[start..].starts_with("\r\n") {
                    gap = widened(gap, first);
                }
                continue;
            }
            if first == SOFT_HYPHEN && text[start + first.len_utf8()..].starts_with(is_line_break) {
                tokens.push(
                    '-',
                    start..start + first.len_utf8(),
                    std::mem::replace(&mut gap, Gap::None),
                );
                continue;
            }
            if let Some(length) = colour_code(&text[start..]) {
                characters.nth(length - 2);
                continue;
            }
            if says_nothing(first) {
                continue;
            }
            if first == '_' && is_blank_of_form(text, start) {
                gap = gap.max(Gap::Space);
                continue;
            }
            let mut end = start + first.len_utf8();
            while let Some((position, mark)) = characters.next_if(|(_, next)| is_accent(*next)) {
                end = position + mark.len_utf8();
            }
            let mut push = |character| {
                tokens.push(character, start..end, std::mem::replace(&mut gap, Gap::None));
            };
            if end == start + 1 {
                push(if first == '`' { '\'' } else { first.to_ascii_lowercase() });
            } else if is_numeric_sign(first) {
                push(first);
            } else {
                fold(&text[start..end], push);
            }
        }
        tokens
    }

    fn push(&mut self, character: char, written: Range<usize>, gap: Gap) {
        let is_mark_on_digit = is_combining_mark(character)
            && self.list.last().is_some_and(|last| last.class == Class::Digits);
        // Digits stay ASCII, so the frame of the emoji 1️⃣ is a token of its own.
        let class = if is_mark_on_digit { Class::Mark } else { class_of(character) };
        self.folded.push(character);
        let folded_end = self.folded.len();
        let continues = |last: &Token| {
            let is_run = last.class == class && matches!(class, Class::Digits | Class::Word);
            gap == Gap::None && (is_run || (is_combining_mark(character) && !is_mark_on_digit))
        };
        match self.list.last_mut() {
            Some(last) if continues(last) => {
                (last.written.end, last.folded_end) = (written.end, folded_end);
            }
            _ => self.list.push(Token { class, gap, written, folded_end }),
        }
    }

    /// Makes one token of each word that is broken at the end of a line, if `is_known` whole.
    pub(super) fn mend_words(&mut self, is_known: impl Fn(&str) -> bool) {
        let is_broken = |tokens: &Self, at: usize| {
            tokens.is_line_end_hyphen(at + 1)
                && is_known(&[tokens.text(at), tokens.text(at + 2)].concat())
        };
        if !(0..self.len()).any(|at| is_broken(self, at)) {
            return;
        }
        let (broken, mut at) = (std::mem::take(self), 0);
        while let Some(token) = broken.get(at) {
            let last = if is_broken(&broken, at) { at + 2 } else { at };
            self.folded.push_str(broken.text(at));
            self.folded.push_str(if last > at { broken.text(last) } else { "" });
            let written = broken.written(&(at..last + 1));
            self.list.push(Token { written, folded_end: self.folded.len(), ..token.clone() });
            at = last + 1;
        }
    }

    /// Cuts each word into parts of the lengths that `parts` gives, if it gives any. Each part
    /// keeps the place of the whole word.
    pub(super) fn split_words(&mut self, parts: impl Fn(&str) -> Vec<usize>) {
        let mut start = 0;
        for token in std::mem::take(&mut self.list) {
            let word = &self.folded[start..token.folded_end];
            let lengths = if token.class == Class::Word { parts(word) } else { Vec::new() };
            let mut gap = token.gap;
            for length in lengths.iter().take(lengths.len().saturating_sub(1)) {
                start += length;
                self.list.push(Token { gap, folded_end: start, ..token.clone() });
                gap = Gap::None;
            }
            start = token.folded_end;
            self.list.push(Token { gap, ..token });
        }
    }

    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    pub(super) fn get(&self, index: usize) -> Option<&Token> {
        self.list.get(index)
    }

    /// Those that start within these bytes.
    pub(super) fn within(&self, bytes: &Range<usize>) -> Range<usize> {
        let count_before = |byte: usize| self.list.partition_point(|it| it.written.start < byte);
        count_before(bytes.start)..count_before(bytes.end)
    }

    pub(super) fn class(&self, index: usize) -> Option<Class> {
        self.get(index).map(|token| token.class)
    }

    /// The end of the text counts as a new paragraph.
    pub(super) fn gap(&self, index: usize) -> Gap {
        self.get(index).map_or(Gap::Paragraph, |token| token.gap)
    }

    pub(super) fn is_glued(&self, index: usize) -> bool {
        self.gap(index) == Gap::None
    }

    /// Makes a token start a new cell.
    pub(super) fn set_apart(&mut self, index: usize) {
        self.list[index].gap = self.list[index].gap.max(Gap::Wide);
    }

    /// A token's folded text. Past the end it is empty.
    pub(super) fn text(&self, index: usize) -> &str {
        let Some(token) = self.get(index) else { return "" };
        let start = index.checked_sub(1).map_or(0, |before| self.list[before].folded_end);
        &self.folded[start..token.folded_end]
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| self.text(index))
    }

    /// The bytes that one or more tokens were written as.
    pub(super) fn written(&self, tokens: &Range<usize>) -> Range<usize> {
        self.list[tokens.start].written.start..self.list[tokens.end - 1].written.end
    }

    /// Whether this is the hyphen of a word that was broken at the end of a line.
    pub(super) fn is_line_end_hyphen(&self, index: usize) -> bool {
        self.text(index) == "-"
            && self.is_glued(index)
            && self.class(index.wrapping_sub(1)) == Some(Class::Word)
            && self.class(index + 1) == Some(Class::Word)
            && self.gap(index + 1) == Gap::Line
    }

    /// Whether this is the point of `.5`, and not that of `No.5` or `1.5`.
    pub(super) fn is_leading_point(&self, index: usize) -> bool {
        let follows_sign = matches!(self.text(index.wrapping_sub(1)), "(" | "$" | "=");
        self.text(index) == "."
            && (!self.is_glued(index) || follows_sign)
            && self.is_glued(index + 1)
            && self.class(index + 1) == Some(Class::Digits)
    }

    /// Whether this mark ends a sentence. The point of `Inc. 5` or `a.m.` cannot be told from one
    /// that does, so a point counts only after a number or a longer word.
    pub(super) fn ends_sentence(&self, index: usize) -> bool {
        const LONGEST_ABBREVIATION: usize = 4;
        let before = index.wrapping_sub(1);
        let follows_whole = self.class(before) == Some(Class::Digits)
            || matches!(self.text(before), ")" | "\"")
            || self.text(before).len() > LONGEST_ABBREVIATION;
        match self.text(index) {
            "." => follows_whole && !self.is_glued(index + 1),
            mark => matches!(mark, "。" | "!" | "?" | ";"),
        }
    }
}

pub(crate) fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The length of a terminal's colour code, as a saved log has them. Its `32m` is no amount.
fn colour_code(text: &str) -> Option<usize> {
    let parameters = text.strip_prefix("\u{1b}[")?;
    let rest = parameters.trim_start_matches(|next: char| next.is_ascii_digit() || next == ';');
    Some(text.len() - rest.strip_prefix('m')?.len())
}

/// As in `__7th__ day of ____`. A single one inside a word, as in `order_17`, belongs to it.
fn is_blank_of_form(text: &str, underscore: usize) -> bool {
    !(text[..underscore].ends_with(char::is_alphanumeric)
        && text[underscore + 1..].starts_with(char::is_alphanumeric))
}

fn widened(gap: Gap, space: char) -> Gap {
    if is_line_break(space) {
        if gap >= Gap::Line || space == '\u{c}' { Gap::Paragraph } else { Gap::Line }
    } else if gap == Gap::None && space != '\t' {
        Gap::Space
    } else {
        gap.max(Gap::Wide)
    }
}

fn class_of(character: char) -> Class {
    if character.is_ascii_digit() {
        Class::Digits
    } else if is_word(character) && !is_numeric_sign(character) {
        Class::Word
    } else if character.is_alphanumeric() && !is_numeric_sign(character) {
        Class::Character
    } else {
        Class::Mark
    }
}

/// As `²`, `½` and `①`. They are not folded to digits, because `10²` is not 102.
fn is_numeric_sign(character: char) -> bool {
    !character.is_ascii()
        && character.is_numeric()
        && !character.is_alphabetic()
        && !('０'..='９').contains(&character)
        && (is_unspaced(character) || [character].into_iter().nfkc().ne([character]))
}

fn fold(letter: &str, mut push: impl FnMut(char)) {
    let mut last = ' ';
    for character in letter.nfkc().flat_map(char::to_lowercase) {
        match character {
            '‘' | '’' | '‚' | '‛' | 'ʼ' | '′' | '‹' | '›' | '『' | '』' => {
                push('\'')
            }
            '“' | '”' | '„' | '‟' | '«' | '»' | '「' | '」' => push('"'),
            '‐' | '‑' | '‒' | '–' | '−' => push('-'),
            'ς' => push('σ'),
            'ß' => "ss".chars().for_each(&mut push),
            '\u{307}' if last == 'i' => {}
            _ if says_nothing(character) || character.is_whitespace() => {}
            _ => push(character),
        }
        last = character;
    }
}

/// Padding, and the selector that makes an emoji of a sign, change nothing that the text says.
fn says_nothing(character: char) -> bool {
    is_invisible(character) || matches!(character, '\u{fe0f}' | '\0')
}

/// Accents, Hangul vowels and finals, and half-width voicing marks.
fn is_accent(character: char) -> bool {
    !character.is_ascii()
        && (is_combining_mark(character) || matches!(character, '\u{1160}'..='\u{11ff}' | 'ﾞ' | 'ﾟ'))
}
