//! Classes of characters that several layers must agree on.

use unicode_normalization::char::is_combining_mark;

/// A character with no width: a soft hyphen, a joiner, a mark of direction or of byte order.
pub(crate) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Han, kana, Thai, Lao, Tibetan, Myanmar and Khmer.
pub(crate) fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{9fff}'
        | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether a character belongs to a word that cannot be cut. Korean joins particles to its words.
pub(crate) fn is_word(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || character == '_';
    }
    let is_hangul = ('가'..='힣').contains(&character);
    let is_letter = character.is_alphanumeric() || is_combining_mark(character);
    is_letter && !is_unspaced(character) && !is_hangul
}

/// Where `phrase` starts in `text` without cutting a word.
pub(crate) fn whole_matches(text: &str, phrase: &str) -> impl Iterator<Item = usize> {
    text.match_indices(phrase).map(|(start, _)| start).filter(move |start| {
        let cuts_start = phrase.starts_with(is_word) && text[..*start].ends_with(is_word);
        let cuts_end =
            phrase.ends_with(is_word) && text[start + phrase.len()..].starts_with(is_word);
        !(phrase.is_empty() || cuts_start || cuts_end)
    })
}
