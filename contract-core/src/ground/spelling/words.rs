//! Numbers in English words.

use super::fold::is_word;

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [(&str, u64); 5] = [
    ("dozen", 12),
    ("hundred", 100),
    ("thousand", 1000),
    ("million", 1_000_000),
    ("billion", 1_000_000_000),
];

/// First to twentieth, and then thirtieth.
pub(super) const ORDINALS: [&str; 21] = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
    "thirteenth",
    "fourteenth",
    "fifteenth",
    "sixteenth",
    "seventeenth",
    "eighteenth",
    "nineteenth",
    "twentieth",
    "thirtieth",
];

/// The day of a month, such as `twenty-first`.
pub(super) fn ordinal(text: &str) -> Option<i16> {
    let (tens, last) = text.split_once([' ', '-']).unwrap_or(("zero", text));
    let (_, units) =
        ORDINALS.into_iter().zip((1..=20).chain([30])).find(|(name, _)| *name == last)?;
    (small(tens)? + units).try_into().ok()
}

fn small(word: &str) -> Option<u64> {
    let units = SMALL.into_iter().zip(0..);
    units
        .chain(TENS.into_iter().zip((20..).step_by(10)))
        .find(|(name, _)| *name == word)
        .map(|(_, value)| value)
}

/// The number at the start of `text`, and its length.
pub(super) fn number(text: &str) -> Option<(u64, usize)> {
    // `room` is what the next small word must stay below: 10 after "twenty", 100 after "hundred".
    let (mut total, mut group, mut room, mut ceiling) = (0_u64, 0_u64, 100, u64::MAX);
    let (mut position, mut end) = (0, None);
    loop {
        let rest = &text[position..];
        let word = &rest[..rest.len() - rest.trim_start_matches(is_word).len()];
        let scale = SCALES.iter().find(|(name, _)| *name == word).map(|(_, scale)| *scale);
        match (small(word), scale) {
            (Some(value), _)
                if value < room
                    && (position == 0 || value > 0)
                    && (position == 0 || end.is_some()) =>
            {
                (group, room) = (group + value, if value >= 20 { 10 } else { 0 });
            }
            (_, Some(scale @ ..1000)) if (1..100).contains(&group) => {
                (group, room) = (group * scale, if scale == 100 { 100 } else { 0 })
            }
            (_, Some(scale @ 1000..)) if group > 0 && scale < ceiling => {
                (total, group, room, ceiling) = (total + group * scale, 0, 100, scale)
            }
            _ if word == "a" && position == 0 => group = 1,
            _ if word == "and"
                && room == 100
                && end.is_some()
                && end == position.checked_sub(1) => {}
            _ => break,
        }
        position += word.len();
        end = if matches!(word, "a" | "and") { end } else { Some(position) };
        if !text[position..].starts_with([' ', '-']) {
            break;
        }
        position += 1;
    }
    end.map(|end| (total + group, end))
}
