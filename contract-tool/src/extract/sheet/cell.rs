//! Values as a spreadsheet shows them, and never runs or changes them.

use crate::exact::Json;

/// Excel holds 32,767 UTF-16 units in a cell, and spills the rest of a longer one into the next row.
const LONGEST: usize = 32_000;

/// A spreadsheet keeps so many digits of a number, and writes zeros for the rest.
const MOST_DIGITS: usize = 15;

pub(super) fn of_value(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::Text(text) => of_text(text),
        Json::Number(digits) if loses_digits(digits) => format!("'{digits}"),
        Json::Number(digits) => digits.clone(),
        Json::Boolean(_) | Json::List(_) | Json::Object(_) => of_text(&value.to_string()),
    }
}

/// An apostrophe before it keeps text from being read as a formula or as another number.
pub(super) fn of_text(text: &str) -> String {
    let mark = if may_run(text) || is_changed_as_number(text.trim()) { "'" } else { "" };
    let mut units = 0;
    let mut ends = text.char_indices().map(|(at, character)| {
        units += character.len_utf16();
        (at, units)
    });
    match ends.find(|(_, units)| *units > LONGEST) {
        Some((end, _)) => format!("{mark}{}… [cut: too long for a cell]", &text[..end]),
        None => format!("{mark}{text}"),
    }
}

/// Chinese and Japanese versions take the wide signs too, and some programs skip leading space.
fn may_run(text: &str) -> bool {
    let is_skipped = |it: char| it.is_whitespace() || it.is_control() || it == '\u{feff}';
    text.starts_with(['\t', '\r'])
        || text
            .trim_start_matches(is_skipped)
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// As a postcode with a leading zero, an 18-digit ID number, and the part number `12E3`.
fn is_changed_as_number(text: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match text.split_once(['e', 'E']) {
        Some((digits, power)) => is_digits(digits) && is_digits(power),
        None => {
            is_digits(text)
                && (text.len() > MOST_DIGITS || (text.len() > 1 && text.starts_with('0')))
        }
    }
}

/// The last digits of a long fraction are mostly a float's noise, so only whole numbers count.
fn loses_digits(number: &str) -> bool {
    number.trim_start_matches('-').bytes().take_while(u8::is_ascii_digit).count() > MOST_DIGITS
}
