//! Shows a model's text inside our own without letting it act as anything but text.

use std::fmt::Write;

/// The most characters of one value or key that a message repeats.
const QUOTE_LIMIT: usize = 60;

/// The most characters of a name, and of a path or another library's reason, in a message for a person.
pub(crate) const LONGEST_NAME: usize = 128;
pub(crate) const LONGEST_PATH: usize = 200;

/// What stands in for a `sensitive` value.
pub(crate) const MASK: &str = "***";

/// `text` as a capped JSON string literal that fits on one line.
pub(crate) fn quote(text: &str) -> String {
    let (head, ellipsis) = cut(text, QUOTE_LIMIT);
    let escaped = head.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}{ellipsis}\"", inert_json(&neutralize(&escaped)))
}

/// `text` on one line and at most `limit` characters long, without quotation marks.
pub(crate) fn excerpt(text: &str, limit: usize) -> String {
    let (head, ellipsis) = cut(text, limit);
    neutralize(head) + ellipsis
}

/// A name from the contract as a JSON string: whole, but on one line, since it may be a tenant's.
pub(crate) fn literal(name: &str) -> String {
    excerpt(&serde_json::Value::from(name).to_string(), usize::MAX)
}

/// What a server or a model reads as the end of a turn, or as the frame of a call or a result. Each
/// starts with one byte.
const SIGNS: [&str; 11] = [
    "<|",
    "<｜",
    "<tool_",
    "</tool_",
    "<start_of_turn",
    "<end_of_turn",
    "</s>",
    "[TOOL_",
    "[/TOOL_",
    "[INST]",
    "[/INST",
];

/// `text` with an invisible break in each of the [`SIGNS`].
pub(crate) fn inert(text: &str) -> String {
    let broken = |sign: &str| format!("{}\u{200b}{}", &sign[..1], &sign[1..]);
    SIGNS.iter().fold(text.to_owned(), |text, sign| text.replace(sign, &broken(sign)))
}

/// `json` with an escape in each of the [`SIGNS`], which leaves its value as it is.
pub(crate) fn inert_json(json: &str) -> String {
    let escaped = |sign: &str| {
        let mut rest = sign[1..].chars();
        let second = rest.next().map_or(0, u32::from);
        format!("{}\\u{second:04x}{}", &sign[..1], rest.as_str())
    };
    let replace = |json: String, sign: &&str| {
        if json.contains(sign) { json.replace(sign, &escaped(sign)) } else { json }
    };
    SIGNS.iter().fold(json.to_owned(), replace)
}

fn cut(text: &str, limit: usize) -> (&str, &'static str) {
    match text.char_indices().nth(limit) {
        Some((end, _)) => (&text[..end], "…"),
        None => (text, ""),
    }
}

fn neutralize(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut previous = ' ';
    for character in text.chars() {
        // `<|…|>` is a control token to many chat templates.
        let opens_token = previous == '<' && matches!(character, '|' | '｜');
        match character {
            '\n' => plain.push_str("\\n"),
            '\r' => plain.push_str("\\r"),
            '\t' => plain.push_str("\\t"),
            _ if opens_token || acts_on_display(character) => {
                let _ = write!(plain, "\\u{:04x}", u32::from(character));
            }
            _ => plain.push(character),
        }
        previous = character;
    }
    plain
}

/// Control characters, line separators, and the invisible ones that hide or reorder text.
fn acts_on_display(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{061c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
                | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}'
        )
}
