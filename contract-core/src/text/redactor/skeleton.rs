//! A form of text that stays the same however often the text was escaped.
//!
//! Backslashes are dropped, and a control character becomes the letter of its escape. So a line
//! break, `\n` and `\\n` are all `n`, and no count of backslashes has to be guessed.

use std::ops::Range;

/// How to read `\u00e9`, `\u{e9}` and `%C3%A9`. Text may also just look like one of these, as
/// `DOMAIN\u12345` does, so both readings are searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Codes {
    AsWritten,
    Decoded,
}

impl Codes {
    /// The readings that differ for `text`.
    pub(super) fn readings(text: &str) -> &'static [Self] {
        let may_have_codes = text.contains('%') || text.contains(r"\u");
        if may_have_codes { &[Self::AsWritten, Self::Decoded] } else { &[Self::AsWritten] }
    }
}

#[derive(Default)]
pub(super) struct Skeleton {
    pub(super) bytes: Vec<u8>,
    /// For each byte, the character or escape of the text that it came from.
    origins: Vec<Range<usize>>,
}

impl Skeleton {
    pub(super) fn new(text: &str, codes: Codes) -> Self {
        let mut skeleton = Self::default();
        let mut start = 0;
        loop {
            let rest = text[start..].trim_start_matches('\\');
            let Some(first) = rest.chars().next() else { return skeleton };
            let position = text.len() - rest.len();
            let is_escaped = position > start;
            let (decoded, length) = match (codes, first) {
                (Codes::Decoded, 'u') if is_escaped && let Some(code) = unicode_escape(rest) => {
                    code
                }
                (Codes::Decoded, '%') if let Some(code) = percent_escape(rest) => code,
                _ => (Decoded::Character(first), first.len_utf8()),
            };
            skeleton.push(decoded, start..position + length);
            start = position + length;
        }
    }

    /// The bytes of the text that a stretch of the skeleton came from.
    pub(super) fn origin(&self, stretch: &Range<usize>) -> Range<usize> {
        self.origins[stretch.start].start..self.origins[stretch.end - 1].end
    }

    fn push(&mut self, decoded: Decoded, origin: Range<usize>) {
        let mut buffer = [0; 4];
        let bytes = match decoded {
            Decoded::Character(character) => character.encode_utf8(&mut buffer).as_bytes(),
            Decoded::Byte(byte) => &[byte],
        };
        self.bytes.extend(bytes.iter().filter_map(|byte| plain(*byte)));
        self.origins.resize(self.bytes.len(), origin);
    }
}

#[derive(Clone, Copy)]
enum Decoded {
    Character(char),
    Byte(u8),
}

fn plain(byte: u8) -> Option<u8> {
    Some(match byte {
        b'\\' => return None,
        b'\n' => b'n',
        b'\r' => b'r',
        b'\t' => b't',
        0 => b'0',
        0x08 => b'b',
        0x0c => b'f',
        // A query writes a space as a plus sign.
        b'+' => b' ',
        _ => byte,
    })
}

fn hexadecimal(digits: &str) -> Option<u32> {
    let is_plain = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    u32::from_str_radix(digits, 16).ok().filter(|_| is_plain)
}

/// Reads `u{e9}`, `u00e9`, or a surrogate pair, and gives its length.
fn unicode_escape(rest: &str) -> Option<(Decoded, usize)> {
    const MOST_DIGITS: usize = 6;
    if let Some(braced) = rest.strip_prefix("u{") {
        let digits = braced.bytes().take(MOST_DIGITS + 1).position(|byte| byte == b'}')?;
        let character = char::from_u32(hexadecimal(&braced[..digits])?)?;
        return Some((Decoded::Character(character), "u{}".len() + digits));
    }
    let (first, after) = code_unit(rest)?;
    if let Some(character) = char::from_u32(first.into()) {
        return Some((Decoded::Character(character), rest.len() - after.len()));
    }
    let (second, after) = code_unit(after.trim_start_matches('\\'))?;
    let character = char::decode_utf16([first, second]).next()?.ok()?;
    Some((Decoded::Character(character), rest.len() - after.len()))
}

/// Reads `u00e9`, and gives what follows.
fn code_unit(rest: &str) -> Option<(u16, &str)> {
    let (digits, after) = rest.strip_prefix('u')?.split_at_checked(4)?;
    Some((hexadecimal(digits)?.try_into().ok()?, after))
}

/// Reads `%2F`, and gives its length.
fn percent_escape(rest: &str) -> Option<(Decoded, usize)> {
    let byte = hexadecimal(rest.get(1..3)?)?.try_into().ok()?;
    Some((Decoded::Byte(byte), 3))
}
