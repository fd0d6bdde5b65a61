//! Backslashes in strings.

use crate::text::SyntaxFault;

enum Escape {
    /// The character, and the length of its escape.
    Valid(char, usize),
    Apostrophe,
    Invalid,
    HalfPair,
}

fn code_unit(rest: &str) -> Option<u16> {
    let digits = rest.strip_prefix("\\u")?.get(..4).filter(|digits| !digits.starts_with('+'))?;
    u16::from_str_radix(digits, 16).ok()
}

/// Reads the escape at the start of `rest`.
fn escape(rest: &str) -> Escape {
    let character = match rest.as_bytes().get(1) {
        Some(b'"') => '"',
        Some(b'\\') => '\\',
        Some(b'/') => '/',
        Some(b'b') => '\u{8}',
        Some(b'f') => '\u{c}',
        Some(b'n') => '\n',
        Some(b'r') => '\r',
        Some(b't') => '\t',
        Some(b'\'') => return Escape::Apostrophe,
        _ => {
            let Some(first) = code_unit(rest) else { return Escape::Invalid };
            return match char::decode_utf16([first].into_iter().chain(code_unit(&rest[6..]))).next()
            {
                Some(Ok(character)) => Escape::Valid(character, 6 * character.len_utf16()),
                _ => Escape::HalfPair,
            };
        }
    };
    Escape::Valid(character, 2)
}

/// Each escape in `raw`, with its offset.
fn escapes(raw: &str) -> impl Iterator<Item = (usize, Escape)> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let start = position + raw.get(position..)?.find('\\')?;
        let escape = escape(&raw[start..]);
        position = start + escape.length();
        Some((start, escape))
    })
}

impl Escape {
    fn length(&self) -> usize {
        match self {
            Self::Valid(_, length) => *length,
            Self::Apostrophe => 2,
            Self::Invalid | Self::HalfPair => 1,
        }
    }

    fn character(&self) -> char {
        match self {
            Self::Valid(character, _) => *character,
            Self::Apostrophe => '\'',
            Self::Invalid | Self::HalfPair => '\\',
        }
    }
}

/// Appends the text that `raw` stands for. Gives the offset of its first invalid escape.
pub(super) fn decode(raw: &str, text: &mut String) -> Result<Option<usize>, SyntaxFault> {
    let (mut copied, mut first_invalid, mut keeps_backslash) = (0, None, false);
    for (start, escape) in escapes(raw) {
        match escape {
            Escape::Valid(..) => {}
            Escape::HalfPair => return Err(SyntaxFault::Surrogate),
            Escape::Apostrophe | Escape::Invalid => {
                first_invalid.get_or_insert(start);
                keeps_backslash |= matches!(escape, Escape::Invalid);
            }
        }
        text.push_str(&raw[copied..start]);
        text.push(escape.character());
        copied = start + escape.length();
    }
    text.push_str(&raw[copied..]);
    if keeps_backslash && raw.split(' ').any(has_doubtful_escape) {
        return Err(SyntaxFault::Backslash);
    }
    Ok(first_invalid)
}

/// Beside an invalid escape, `\new` and `\frac` may be a path or a formula, and so may any escape
/// in the same word.
fn has_doubtful_escape(word: &str) -> bool {
    let has_invalid = escapes(word).any(|(_, escape)| matches!(escape, Escape::Invalid));
    escapes(word).any(|(start, escape)| match escape {
        Escape::Valid('"', 2) => false,
        Escape::Valid('\u{8}' | '\u{c}', 2) => true,
        Escape::Valid('\n' | '\r' | '\t', 2) => {
            has_invalid || word[start + 2..].starts_with(|next: char| next.is_ascii_lowercase())
        }
        Escape::Valid(..) => has_invalid,
        _ => false,
    })
}

/// Decodes as much of an unfinished string as is certain, for display. Gives the bytes used.
pub(crate) fn decode_loosely(raw: &str, text: &mut String) -> usize {
    const LONGEST_ESCAPE: usize = 12;
    let mut copied = 0;
    for (start, escape) in escapes(raw) {
        text.push_str(&raw[copied..start]);
        let may_grow = raw.len() - start < LONGEST_ESCAPE && raw[start..].starts_with("\\u");
        if may_grow && !matches!(escape, Escape::Valid(..)) {
            return start;
        }
        text.push(escape.character());
        copied = start + escape.length();
    }
    text.push_str(&raw[copied..]);
    raw.len()
}
