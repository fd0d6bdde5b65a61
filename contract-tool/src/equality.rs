//! When a value counts as the gold's.

use clap::ValueEnum;

use crate::decimal::Decimal;
use crate::exact::Json;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum TextMatch {
    /// Character for character
    Exact,
    /// Ignore letter case and the amount of white space
    Folded,
    /// Also ignore spaces and punctuation, unless they are part of a number
    Loose,
}

/// Whether it is `null` or `[]`, which say the same as an absent member.
pub(crate) fn is_empty(value: &Json) -> bool {
    matches!(value, Json::Null) || matches!(value, Json::List(items) if items.is_empty())
}

impl TextMatch {
    /// Equal values have the same key.
    pub(crate) fn key(self, value: &Json) -> String {
        match value {
            _ if is_empty(value) => String::new(),
            Json::Number(digits) => {
                Decimal::parse(digits).map_or(digits.clone(), |it| it.to_string())
            }
            Json::Text(text) => format!("{:?}", self.fold(text)),
            Json::List(items) => {
                format!(
                    "[{}]",
                    items.iter().map(|item| self.key(item)).collect::<Vec<_>>().join(",")
                )
            }
            Json::Object(members) => {
                let stated = members.iter().filter(|(_, value)| !is_empty(value));
                let mut keys: Vec<_> =
                    stated.map(|(name, value)| format!("{name:?}:{}", self.key(value))).collect();
                keys.sort_unstable();
                format!("{{{}}}", keys.join(","))
            }
            Json::Null | Json::Boolean(_) => value.to_string(),
        }
    }

    fn fold(self, text: &str) -> String {
        match self {
            Self::Exact => text.to_owned(),
            Self::Folded => words(&text.to_lowercase()),
            Self::Loose => letters_and_numbers(&text.to_lowercase()),
        }
    }
}

/// Whether it is a letter or a digit of a script that has spaces, unlike Chinese.
fn is_spaced(character: char) -> bool {
    character.is_alphanumeric() && character < '\u{2e80}'
}

/// A space counts only between two words of a script that has spaces.
fn words(text: &str) -> String {
    let mut kept = String::new();
    for word in text.split_whitespace() {
        if kept.ends_with(is_spaced) && word.starts_with(is_spaced) {
            kept.push(' ');
        }
        kept.push_str(word);
    }
    kept
}

/// `INV-17` becomes `INV17`, but `1.5` does not become `15`, nor `-5` or `5%` become `5`.
fn letters_and_numbers(text: &str) -> String {
    let (mut kept, mut gap) = (String::new(), String::new());
    for character in text.chars() {
        let is_percent = matches!(character, '%' | '％' | '‰') && kept.ends_with(char::is_numeric);
        if !character.is_alphanumeric() && !is_percent {
            gap.push(character);
            continue;
        }
        if character.is_numeric() && !gap.is_empty() {
            kept += &before_digit(&kept, &gap);
        }
        kept.push(character);
        gap.clear();
    }
    kept
}

/// What counts of `gap`, the spaces and punctuation between the text `kept` and a digit.
fn before_digit(kept: &str, gap: &str) -> String {
    const DASHES: [char; 5] = ['-', '−', '–', '—', '－'];
    let follows_digit = kept.ends_with(char::is_numeric);
    // One mark between digits makes one number of them, as in 1.5, 1,500, 1/2 and 1:30.
    let is_one_mark = gap.chars().count() == 1 && !gap.trim().is_empty();
    if follows_digit && is_one_mark && !gap.contains(DASHES) {
        return gap.to_owned();
    }
    let attached = gap.rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_exponent = kept.strip_suffix('e').is_some_and(|it| it.ends_with(char::is_numeric));
    // Straight after a word or a digit, a dash or a point is no sign: INV-17, No.5, 555-0100.
    let starts_number =
        attached != gap || is_exponent || !(follows_digit || kept.ends_with(is_spaced));
    let space = if follows_digit { " " } else { "" };
    let sign = if starts_number && attached.contains(DASHES) { "-" } else { "" };
    let point = if starts_number && attached.ends_with('.') { "." } else { "" };
    [space, sign, point].concat()
}
