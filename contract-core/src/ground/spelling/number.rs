//! Finds the numbers in a text: whole ones only, with their sign and scale.

use std::collections::HashMap;
use std::ops::Range;

use super::fold::{CURRENCY_SIGNS, Folded};
use super::numerals::Amount;
use super::{Calendar, numerals, words};
use crate::text::{Decimal, Vocabulary, is_word, vocabularies};

const CURRENCIES: [&str; 16] = [
    "usd", "eur", "gbp", "cny", "rmb", "jpy", "inr", "chf", "cad", "aud", "hkd", "sgd", "rs", "kr",
    "zł", "x",
];

/// The power of ten that `word` stands for, in one table of any language.
fn power(word: &str, table: fn(&Vocabulary) -> &'static [(&'static str, i32)]) -> Option<i32> {
    vocabularies().flat_map(table).find(|(name, _)| *name == word).map(|(_, power)| *power)
}

/// Each number in the text, with the first place where it stands.
pub(crate) fn numbers(
    original: &str,
    folded: &Folded,
    calendar: &Calendar,
) -> HashMap<Decimal, Range<usize>> {
    let mut finder = Finder { original, folded, text: &folded.text, found: HashMap::new() };
    let mut position = 0;
    while let Some(first) = finder.text[position..].chars().next() {
        position = if calendar.is_taken[position] {
            position + first.len_utf8()
        } else if first.is_ascii_digit() || numerals::is_numeral(first) {
            finder.figures(position, &calendar.is_taken)
        } else if first.is_ascii_alphabetic() {
            finder.words(position)
        } else {
            position + first.len_utf8()
        };
    }
    finder.found
}

struct Finder<'a> {
    original: &'a str,
    folded: &'a Folded,
    text: &'a str,
    found: HashMap<Decimal, Range<usize>>,
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

fn leading(text: &str, is_wanted: fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(is_wanted).len()]
}

fn trailing_word(text: &str) -> &str {
    // Longer than any currency, and short enough to keep time linear.
    let start =
        text.char_indices().rev().take(8).take_while(|(_, character)| is_word(*character)).last();
    &text[start.map_or(text.len(), |(start, _)| start)..]
}

impl Finder<'_> {
    fn add(&mut self, digits: &str, power: i32, span: Range<usize>) {
        let before = &self.text[..span.start];
        let unsigned = before.trim_end_matches(CURRENCY_SIGNS);
        let has_dash = unsigned.strip_suffix('-').is_some_and(|head| {
            !head.ends_with(|last: char| is_word(last) || "-%".contains(last))
                && !is_range_with_units(head)
        });
        let mut minus_words = vocabularies().flat_map(|vocabulary| vocabulary.minus_words);
        let is_negative = has_dash || minus_words.any(|word| unsigned.ends_with(word));
        // Accounts put a loss in brackets, and so does prose an aside.
        let may_be_loss = unsigned.ends_with('(')
            && self.text[span.end..].starts_with(')')
            && (unsigned.len() < before.len() || digits.contains('.'));
        let start = if has_dash { unsigned.len() - 1 } else { span.start };
        let signs: &[&str] = match (is_negative, may_be_loss) {
            (true, _) => &["-"],
            (false, true) => &["", "-"],
            (false, false) => &[""],
        };
        for sign in signs {
            if let Some(value) = Decimal::parse(&format!("{sign}{digits}e{power}")) {
                self.found.entry(value).or_insert(start..span.end);
            }
        }
    }

    fn words(&mut self, start: usize) -> usize {
        let rest = &self.text[start..];
        match words::number(rest).filter(|_| !self.text[..start].ends_with(is_word)) {
            Some((value, length)) => {
                self.add(&value.to_string(), 0, start..start + length);
                start + length
            }
            None => start + leading(rest, |character| character.is_ascii_alphabetic()).len(),
        }
    }

    /// Reads what starts with a digit or a numeral, and gives the position after it.
    fn figures(&mut self, start: usize, is_taken: &[bool]) -> usize {
        let end = self.end_of_digits(start, is_taken);
        let (before, written) = (&self.text[..start], &self.text[start..end]);
        let plain = (!written.is_empty()).then(|| self.plain(start..end)).flatten();
        let limit = (end..self.text.len())
            .take(numerals::LONGEST)
            .find(|position| is_taken[*position])
            .unwrap_or(self.text.len().min(end + numerals::LONGEST));
        let after = &self.text[end..self.text.floor_char_boundary(limit)];
        if (written.is_empty() || plain.is_some())
            && let Some(amount) = numerals::amount(plain.as_deref(), after)
        {
            return match amount {
                Amount::Number { digits, length } => {
                    self.add(&digits, 0, start..end + length);
                    end + length
                }
                Amount::NoNumber { length } => end + length,
            };
        }
        if written.is_empty() {
            return self.text.ceil_char_boundary(start + 1);
        }
        let glued = leading(&self.text[end..], is_word);
        if self.is_identifier(start..end, glued) {
            let rest = leading(&self.text[end..], |character| {
                is_word(character) || "-/.".contains(character)
            });
            return end + rest.len();
        }
        let is_money = before.ends_with(CURRENCY_SIGNS);
        let next_word = if glued.is_empty() {
            self.text[end..].strip_prefix(' ').map_or("", |rest| leading(rest, is_word))
        } else {
            glued
        };
        let may_be_scale = next_word.len() > 2 || !glued.is_empty() || is_money;
        let scale = power(next_word, |words| words.scales).filter(|_| may_be_scale);
        let scale = scale.or(power(glued, |words| words.money_scales).filter(|_| is_money));
        let scaled_end = if scale.is_some() {
            end + usize::from(glued.is_empty()) + next_word.len()
        } else {
            end
        };
        if let Some(plain) = &plain {
            let is_fraction = before.strip_suffix('.').is_some_and(|head| {
                head.is_empty() || head.ends_with(' ') || head.ends_with(CURRENCY_SIGNS)
            }) && !plain.contains('.');
            self.add(
                &if is_fraction { format!("0.{plain}") } else { plain.clone() },
                scale.unwrap_or(0),
                start..scaled_end,
            );
        }
        if plain.is_none() || self.may_be_several(start..end) {
            self.add_each(start..end);
        }
        scaled_end.max(end + glued.len())
    }

    /// The end of digits with separators between them. A space counts before a group of three.
    fn end_of_digits(&self, start: usize, is_taken: &[bool]) -> usize {
        let mut end = start + leading(&self.text[start..], is_digit).len();
        let mut may_group = (1..=3).contains(&(end - start));
        while end > start
            && let Some(&separator) =
                self.text.as_bytes().get(end).filter(|byte| b".,' ".contains(byte))
        {
            let group = leading(&self.text[end + 1..], is_digit).len();
            let is_one_space = || {
                matches!(
                    self.folded.written(self.original, end),
                    " " | "\u{a0}" | "\u{202f}" | "\u{2009}"
                )
            };
            let is_group = group == 3 && may_group && (separator == b'\'' || is_one_space());
            if group == 0 || is_taken[end + 1] || (matches!(separator, b' ' | b'\'') && !is_group) {
                break;
            }
            may_group &= is_group;
            end += 1 + group;
        }
        end
    }

    /// The digits with a point and no grouping, if they are one number.
    fn plain(&self, span: Range<usize>) -> Option<String> {
        let written = &self.text[span.clone()];
        let Some(last) = written.rfind(|character| !is_digit(character)) else {
            return Some(written.to_owned());
        };
        let (head, mark, tail) = (&written[..last], written.as_bytes()[last], &written[last + 1..]);
        let is_grouped = |digits: &str| {
            let Some(separator) = digits.chars().find(|character| !is_digit(*character)) else {
                return true;
            };
            let groups: Vec<_> = digits.split(separator).collect();
            let inner = &groups[1..groups.len() - 1];
            // Indian grouping has pairs before the last three.
            let is_even = inner.iter().all(|group| group.len() == 3)
                || (groups[0].len() <= 2 && inner.iter().all(|group| group.len() == 2));
            groups.iter().all(|group| group.chars().all(is_digit))
                && groups[0].len() <= 3
                && !digits.starts_with('0')
                && is_even
                && groups[groups.len() - 1].len() == 3
        };
        let digits =
            |text: &str| text.chars().filter(|character| is_digit(*character)).collect::<String>();
        // `1.200` has three decimals, except as euros.
        let is_point = mark == b'.' && head.chars().all(is_digit) && !self.is_euros(&span);
        if !is_point && is_grouped(written) {
            return Some(digits(written));
        }
        let is_list = mark == b',' && self.folded.written(self.original, span.start + last) == "，";
        (matches!(mark, b'.' | b',')
            && !is_list
            && !head.contains(char::from(mark))
            && is_grouped(head))
        .then(|| format!("{}.{tail}", digits(head)))
    }

    fn is_euros(&self, span: &Range<usize>) -> bool {
        let (before, after) =
            (self.text[..span.start].trim_end(), self.text[span.end..].trim_start());
        before.ends_with('€')
            || trailing_word(before) == "eur"
            || after.starts_with('€')
            || after.starts_with("eur")
    }

    /// `2 150.00` in a table is two numbers as often as one.
    fn may_be_several(&self, span: Range<usize>) -> bool {
        let written = &self.text[span.clone()];
        let is_plain_space = written
            .find(' ')
            .is_some_and(|space| self.folded.written(self.original, span.start + space) == " ");
        let is_money = self.text[..span.start].ends_with(CURRENCY_SIGNS)
            || self.text[span.end..].trim_start().starts_with(CURRENCY_SIGNS)
            || self.is_euros(&span);
        is_plain_space && written.contains('.') && !written.contains(" 0") && !is_money
    }

    /// Reads digits that are no one number as a list. With several points they are a version or
    /// an address.
    fn add_each(&mut self, span: Range<usize>) {
        let mut start = span.start;
        for piece in self.text[span].split([',', ' ']) {
            if !has_leading_zero(piece) {
                self.add(piece, 0, start..start + piece.len());
            }
            start += piece.len() + 1;
        }
    }

    fn is_identifier(&self, span: Range<usize>, glued: &str) -> bool {
        let (before, written, after) =
            (&self.text[..span.start], &self.text[span.clone()], &self.text[span.end..]);
        let prefix = trailing_word(before);
        let is_unit = |word: &str| {
            let is_money = before.ends_with(CURRENCY_SIGNS);
            vocabularies().any(|vocabulary| vocabulary.units.contains(&word))
                || CURRENCIES.contains(&word)
                || power(word, |words| words.scales).is_some()
                || (is_money && power(word, |words| words.money_scales).is_some())
        };
        let linked_before = before.strip_suffix(['-', '/']).map_or("", trailing_word);
        let linked_after = after.strip_prefix(['-', '/']).map_or("", |rest| leading(rest, is_word));
        // Of two linked numbers, only a range such as `3-5` gives both.
        let is_range = || {
            let rest = &after[1 + linked_after.len()..];
            let has_third =
                rest.strip_prefix(['-', '/']).is_some_and(|rest| rest.starts_with(is_digit));
            let high = leading(linked_after, is_digit);
            let is_phone = written.len() == 3 && high.len() == 4 && !high.ends_with('0');
            after.starts_with('-')
                && !has_third
                && !is_phone
                && !has_leading_zero(high)
                && (written.len(), written) < (high.len(), high)
        };
        let is_price_range = written.contains(['.', ',']);
        (!prefix.is_empty() && !CURRENCIES.contains(&prefix))
            || (!glued.is_empty() && !is_unit(glued))
            || linked_before.contains(|character: char| !is_digit(character))
            || (linked_after.starts_with(is_digit) && !is_price_range && !is_range())
            || (linked_after.starts_with(char::is_alphabetic)
                && after.starts_with('-')
                && (linked_after.len() < 3 || linked_after.contains(is_digit)))
            || before.ends_with('#')
            || after.starts_with('@')
            || (has_leading_zero(written) && !before.ends_with('.'))
    }
}

fn has_leading_zero(digits: &str) -> bool {
    digits.strip_prefix('0').is_some_and(|rest| rest.starts_with(is_digit))
}

/// As in `3万-5万` and `3天-5天`.
fn is_range_with_units(head: &str) -> bool {
    let mut characters = head.chars().rev();
    characters.next().is_some_and(|unit| !unit.is_ascii())
        && characters.next().is_some_and(is_digit)
}
