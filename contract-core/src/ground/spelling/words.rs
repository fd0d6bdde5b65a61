//! Numbers that are written as words, such as "two hundred and five".

use crate::text::{NumberWords, is_word, vocabularies};

fn languages() -> impl Iterator<Item = &'static NumberWords> {
    vocabularies().filter_map(|vocabulary| vocabulary.number_words.as_ref())
}

/// The day of a month, such as `twenty-first`.
pub(super) fn ordinal(text: &str) -> Option<i16> {
    languages().find_map(|words| {
        let (tens, last) = match text.split_once([' ', '-']) {
            Some((tens, last)) => (below_hundred(words, tens)?, last),
            None => (0, text),
        };
        let mut ordinals = words.ordinals.iter().zip((1..=20).chain([30]));
        let (_, units) = ordinals.find(|(name, _)| **name == last)?;
        (tens + units).try_into().ok()
    })
}

/// The number at the start of `text`, and its length.
pub(super) fn number(text: &str) -> Option<(u64, usize)> {
    languages().find_map(|words| number_in(words, text))
}

fn below_hundred(words: &NumberWords, word: &str) -> Option<u64> {
    let small = words.small.iter().zip(0..);
    let tens = words.tens.iter().zip((20..).step_by(10));
    small.chain(tens).find(|(name, _)| **name == word).map(|(_, value)| value)
}

/// A number whose words are still being read.
struct Sum {
    /// The groups that a scale of a thousand or more has closed.
    closed: u64,
    group: u64,
    /// What the next small word must stay below: 10 after "twenty", 100 after "hundred".
    room: u64,
    /// The last large scale. The next must be smaller.
    ceiling: u64,
}

impl Sum {
    fn add(&mut self, value: u64) {
        self.group += value;
        self.room = if value >= 20 { 10 } else { 0 };
    }

    /// Whether the scale can stand here.
    fn scale(&mut self, scale: u64) -> bool {
        if scale < 1000 && (1..100).contains(&self.group) {
            self.group *= scale;
            self.room = if scale == 100 { 100 } else { 0 };
        } else if scale >= 1000 && self.group > 0 && scale < self.ceiling {
            let closed = self.closed + self.group * scale;
            *self = Self { closed, group: 0, room: 100, ceiling: scale };
        } else {
            return false;
        }
        true
    }
}

fn number_in(words: &NumberWords, text: &str) -> Option<(u64, usize)> {
    let mut sum = Sum { closed: 0, group: 0, room: 100, ceiling: u64::MAX };
    let mut position = 0;
    // Of the last word that a number can end with, which an article or a conjunction is not.
    let mut end = None;
    loop {
        let rest = &text[position..];
        let word = &rest[..rest.len() - rest.trim_start_matches(is_word).len()];
        let is_first = position == 0;
        let may_follow =
            |value: &u64| *value < sum.room && (is_first || (*value > 0 && end.is_some()));
        let scale = words.scales.iter().find(|(name, _)| *name == word);
        if let Some(value) = below_hundred(words, word).filter(may_follow) {
            sum.add(value);
            end = Some(position + word.len());
        } else if scale.is_some_and(|(_, scale)| sum.scale(*scale)) {
            end = Some(position + word.len());
        } else if is_first && word == words.article {
            sum.group = 1;
        } else {
            let follows_scale = sum.room == 100 && end.is_some_and(|end| end + 1 == position);
            if !(follows_scale && word == words.conjunction) {
                break;
            }
        }
        position += word.len();
        if !text[position..].starts_with([' ', '-']) {
            break;
        }
        position += 1;
    }
    end.map(|end| (sum.closed + sum.group, end))
}
