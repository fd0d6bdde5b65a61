//! Whether a find stands for itself, or is only a piece of another word or number.

use std::ops::Range;

use crate::text::character::is_word;

/// The characters on one side of a find, from the inside out.
struct Side {
    own: Option<char>,
    next: Option<char>,
    beyond: Option<char>,
}

fn sides(text: &str, span: &Range<usize>) -> [Side; 2] {
    let own = text[span.clone()].trim_start_matches('\\');
    // An escape such as `\n` parts the words around it, whatever it ends with.
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let is_parted = text[span.start..].starts_with('\\') || ends_in_escape(before);
    let before = if is_parted { "" } else { before };
    let mut before = before.chars().rev();
    let mut after = after.chars();
    [
        Side { own: own.chars().next(), next: before.next(), beyond: before.next() },
        Side { own: own.chars().next_back(), next: after.next(), beyond: after.next() },
    ]
}

fn ends_in_escape(text: &str) -> bool {
    let is_hexadecimal = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
    match text.as_bytes() {
        [.., b'\\', b'n' | b'r' | b't' | b'b' | b'f' | b'0'] => true,
        [.., b'%', high, low] => is_hexadecimal(&[*high, *low]),
        [.., b'\\', b'u', a, b, c, d] => is_hexadecimal(&[*a, *b, *c, *d]),
        _ => false,
    }
}

/// Whether no letter or digit touches it, not even across a link as in `x-ray`, `it's` or `1.5`.
pub(super) fn is_whole_token(text: &str, span: &Range<usize>) -> bool {
    sides(text, span).iter().all(|Side { own, next, beyond }| {
        let is_linked = matches!(next, Some('-' | '.' | '\'' | '’'))
            && own.is_some_and(is_word)
            && beyond.is_some_and(is_word);
        // Han text has no spaces, so Latin text beside it is no part of it.
        let is_apart = own.is_some_and(|own| own.is_alphabetic() && !is_word(own));
        is_apart || !(next.is_some_and(is_word) || is_linked)
    })
}

/// Whether no run of letters, or of digits, goes on past its ends: `Ana` in `Banana` is no name,
/// and `4711` in `pin4711` is the PIN.
pub(super) fn is_whole_run(text: &str, span: &Range<usize>) -> bool {
    let is_letter = |character: char| is_word(character) && character.is_alphabetic();
    sides(text, span).iter().all(|side| match side.own.zip(side.next) {
        Some((own, next)) if is_letter(own) => !is_letter(next),
        Some((own, next)) => !(own.is_ascii_digit() && next.is_ascii_digit()),
        None => true,
    })
}

/// Whether a number starts here, and not the rest of a word or of another number.
pub(super) fn starts_number(text: &str, position: usize) -> bool {
    let before = &text[..position];
    let is_fraction = matches!(before.as_bytes(), [.., b'0'..=b'9', b'.']);
    // The `005` of `1,005` is no padded 5.
    let is_group =
        matches!(before.as_bytes(), [.., b'0'..=b'9', b',']) && text[position..].starts_with('0');
    ends_in_escape(before)
        || !(is_fraction || is_group || before.ends_with(|last: char| last.is_ascii_digit()))
}

pub(super) fn follows_word(text: &str, position: usize) -> bool {
    let before = &text[..position];
    before.ends_with(is_word) && !ends_in_escape(before)
}
