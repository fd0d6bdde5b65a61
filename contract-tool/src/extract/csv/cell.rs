//! Values as a spreadsheet shows them, and never runs or changes them.

use crate::exact::Json;

/// Excel holds 32,767 UTF-16 units in a cell, and spills the rest of a longer one into the next row.
const LONGEST: usize = 32_000;

/// A spreadsheet keeps so many digits of a number, and writes zeros for the rest.
const MOST_DIGITS: usize = 15;

/// What a formula starts with. Chinese and Japanese versions take the wide signs too.
const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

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
    let text = &with_inner_marks(text);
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

/// Where Excel parts cells at semicolons or tabs, it heeds no quotes of ours, and what follows one of
/// those or a line break starts a cell. The dash of a list stays as it is.
fn with_inner_marks(text: &str) -> String {
    let mut marked = String::with_capacity(text.len());
    for (at, piece) in text.split_inclusive([';', '\t', '\n', '\r']).enumerate() {
        let start = piece.trim_start_matches('"');
        let is_dash = start.starts_with("- ") || start.trim_end().chars().all(|it| it == '-');
        if at > 0 && start.starts_with(SIGNS) && !is_dash {
            marked.push('\'');
        }
        marked += piece;
    }
    marked
}

/// Some programs skip leading space.
fn may_run(text: &str) -> bool {
    let is_skipped = |it: char| it.is_whitespace() || it.is_control() || it == '\u{feff}';
    text.starts_with(['\t', '\r']) || text.trim_start_matches(is_skipped).starts_with(SIGNS)
}

/// As a postcode with a leading zero, an 18-digit ID number, the part number `12E3`, the size `3/4`,
/// which becomes a date, and the note `(12)`, which becomes -12.
fn is_changed_as_number(text: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_number = |text: &str| is_digits(&text.replacen('.', "", 1));
    let is_day_or_month = |text: &str| is_digits(text) && text.len() <= 2;
    let whole = text.split('.').next().unwrap_or_default();
    (is_number(text) && (whole.len() > MOST_DIGITS || (whole.len() > 1 && whole.starts_with('0'))))
        || text.split_once(['e', 'E']).is_some_and(|(base, power)| {
            is_number(base) && is_digits(power.trim_start_matches(['+', '-']))
        })
        || text
            .split_once(['/', '-'])
            .is_some_and(|(one, other)| is_day_or_month(one) && is_day_or_month(other))
        || text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).is_some_and(is_number)
}

/// The last digits of a long fraction are mostly a float's noise, so only whole numbers count.
fn loses_digits(number: &str) -> bool {
    number.trim_start_matches('-').bytes().take_while(u8::is_ascii_digit).count() > MOST_DIGITS
}
