//! Quotes text from a file in a message, escaped and shortened.

pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    format!("\"{}\"", escaped(text, LONGEST))
}

/// The first few of these names, quoted.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_NAMES: usize = 30;
    let mut names = names.into_iter();
    let shown = names.by_ref().take(MOST_NAMES).map(quoted).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

pub(crate) fn escaped(text: &str, most_characters: usize) -> String {
    let mut shown = String::new();
    for (count, character) in text.chars().enumerate() {
        let moves_text = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if count == most_characters {
            shown.push('…');
            break;
        } else if character.is_control() || moves_text {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}
