//! When a value counts as the gold's.

use clap::ValueEnum;

use crate::exact::Json;

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum TextMatch {
    /// Character for character
    Exact,
    /// But for letter case and the amount of white space
    Folded,
    /// Also but for punctuation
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
            Json::Number(digits) => number(digits),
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

    /// A space counts only between two words of a script that has spaces.
    fn fold(self, text: &str) -> String {
        let is_ignored: fn(char) -> bool = match self {
            Self::Exact => return text.to_owned(),
            Self::Folded => char::is_whitespace,
            Self::Loose => |character| !character.is_alphanumeric(),
        };
        let is_spaced = |character: char| character.is_alphanumeric() && character < '\u{2e80}';
        let mut folded = String::new();
        for word in text.to_lowercase().split(is_ignored).filter(|word| !word.is_empty()) {
            if folded.ends_with(is_spaced) && word.starts_with(is_spaced) {
                folded.push(' ');
            }
            folded.push_str(word);
        }
        folded
    }
}

/// The significant digits and a power of ten, so that `12.50` is `12.5` and no float rounds them.
fn number(written: &str) -> String {
    let (mantissa, exponent) = written.split_once(['e', 'E']).unwrap_or((written, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = format!("{}{fraction}", whole.trim_start_matches('-'));
    let digits = all.trim_end_matches('0');
    let Ok(exponent) = exponent.parse::<i64>() else { return written.to_owned() };
    let power = i128::from(exponent) + (all.len() - digits.len()) as i128 - fraction.len() as i128;
    match digits.trim_start_matches('0') {
        "" => "0".to_owned(),
        digits => format!("{}{digits}e{power}", if whole.starts_with('-') { "-" } else { "" }),
    }
}
