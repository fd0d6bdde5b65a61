//! Numbers in numerals such as 三千五百, alone or mixed with digits.

use crate::text::{Numerals, vocabularies};

/// The most bytes that are read as one amount.
pub(super) const LONGEST: usize = 120;

/// Values are counted in these parts of one, so that `1.2万` and `三角五分` are exact.
const ONE: u128 = 100_000_000;
const DECIMALS: usize = 8;

/// From this power of ten on, a numeral multiplies all that stands before it.
const MYRIAD: u128 = 10_000;

pub(super) enum Amount {
    Number {
        digits: String,
        length: usize,
    },
    /// Numerals that are part of a word or a vague count, as in 张三 or 三五.
    NoNumber {
        length: usize,
    },
}

fn scripts() -> impl Iterator<Item = Script> {
    vocabularies().filter_map(|vocabulary| vocabulary.numerals.as_ref()).map(Script)
}

pub(super) fn is_numeral(character: char) -> bool {
    !character.is_ascii() && scripts().any(|script| script.is_numeral(character))
}

/// The value of numerals such as 二十一 or 二〇二七.
pub(super) fn integer(text: &str) -> Option<u128> {
    scripts().find_map(|script| script.integer(text))
}

/// The amount at the start of `text`, which follows `digits` if there are any. `None` means that
/// the digits stand alone.
pub(super) fn amount(digits: Option<&str>, text: &str) -> Option<Amount> {
    scripts().find_map(|script| script.amount(digits, text))
}

fn in_parts(digits: &str) -> Option<u128> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.len() > 12 || fraction.len() > DECIMALS {
        return None;
    }
    format!("{whole}{fraction:0<DECIMALS$}").parse().ok()
}

/// A number whose numerals are still being read.
#[derive(Default)]
struct Sum {
    /// The sections that a myriad or more has closed.
    closed: u128,
    section: u128,
    /// A count that waits for its power of ten.
    pending: Option<u128>,
    last_power: u128,
    /// Whether a last digit stands for the next lower power: 两万五 is 25,000, but 两万零五 is 20,005.
    is_abridged: bool,
}

impl Sum {
    fn raise(&mut self, power: u128) -> Option<()> {
        // 十五 needs no 一 before it.
        let count = self.pending.take().or((power == 10).then_some(ONE));
        if power < MYRIAD {
            self.section = self.section.checked_add(count?.checked_mul(power)?)?;
        } else {
            let mut raised = std::mem::take(&mut self.section).checked_add(count.unwrap_or(0))?;
            // In 三万亿 the higher power raises what is closed too, and in 三亿五万 it does not.
            if self.closed < power * ONE || raised == 0 {
                raised = raised.checked_add(std::mem::take(&mut self.closed))?;
            }
            let raised = raised.checked_mul(power).filter(|raised| *raised > 0)?;
            self.closed = self.closed.checked_add(raised)?;
        }
        (self.last_power, self.is_abridged) = (power, true);
        Some(())
    }

    fn add_fraction(&mut self, digits: &[u128]) {
        let places = digits.iter().zip(1..).map(|(digit, place)| digit * ONE / 10_u128.pow(place));
        self.pending = Some(self.pending.unwrap_or(0) + places.sum::<u128>());
        self.is_abridged = false;
    }

    fn follows_power(&self) -> bool {
        self.last_power > 0 && self.pending.is_none()
    }

    fn total(&self) -> Option<u128> {
        let power = if self.is_abridged { self.last_power / 10 } else { 1 };
        let last = self.pending.unwrap_or(0).checked_mul(power)?;
        self.closed.checked_add(self.section)?.checked_add(last)
    }
}

#[derive(Clone, Copy)]
struct Script(&'static Numerals);

impl Script {
    fn digit(self, character: char) -> Option<u128> {
        let mut digits = self.0.digits.iter().zip(0..);
        digits.find(|(forms, _)| forms.contains(character)).map(|(_, value)| value)
    }

    fn power(self, character: char) -> Option<u128> {
        self.0.powers.iter().find(|(forms, _)| forms.contains(character)).map(|(_, power)| *power)
    }

    fn is_numeral(self, character: char) -> bool {
        self.digit(character).is_some() || self.power(character).is_some()
    }

    fn integer(self, text: &str) -> Option<u128> {
        let mut text = text.to_owned();
        for (contraction, numerals) in self.0.contractions {
            text = text.replace(*contraction, numerals);
        }
        let digit_by_digit = text.chars().try_fold(0_u128, |value, character| {
            value.checked_mul(10)?.checked_add(self.digit(character)?)
        });
        digit_by_digit.or_else(|| self.counted(None, &text).map(|(value, _)| value / ONE))
    }

    /// Reads digits and powers from the start of `text`, after the count in `first`. Gives the
    /// value and the length.
    fn counted(self, first: Option<u128>, text: &str) -> Option<(u128, usize)> {
        let mut sum = Sum { pending: first, ..Sum::default() };
        let mut length = 0;
        while let Some(character) = text[length..].chars().next() {
            let rest = &text[length..];
            let mut width = character.len_utf8();
            let after = &rest[width..];
            let starts_fraction = character == self.0.point
                && length > 0
                && after.starts_with(|next| self.digit(next).is_some());
            if let Some(power) = self.power(character) {
                sum.raise(power)?;
            } else if starts_fraction {
                let digits = after.chars().map_while(|next| self.digit(next));
                let digits: Vec<_> = digits.take(DECIMALS).collect();
                width += after.chars().take(digits.len()).map(char::len_utf8).sum::<usize>();
                sum.add_fraction(&digits);
            } else if let Some(digit) = self.digit(character) {
                match sum.pending {
                    // 三五 is a few, and no number.
                    Some(_) => return None,
                    None if digit == 0 && sum.follows_power() => sum.is_abridged = false,
                    None => sum.pending = Some(digit * ONE),
                }
            } else if character.is_ascii_digit() && sum.follows_power() {
                width = rest.bytes().take_while(u8::is_ascii_digit).count();
                sum.pending = Some(in_parts(&rest[..width])?);
                sum.is_abridged &= width == 1;
            } else {
                break;
            }
            length += width;
        }
        Some((sum.total()?, length))
    }

    /// The tenths and hundredths after a sum of money, as in 元伍角贰分 or 块5, and their length.
    fn change(self, text: &str) -> (u128, usize) {
        let [wholes, tenths, hundredths] = self.0.money;
        let Some(mut rest) = text.strip_prefix(|first| wholes.contains(first)) else {
            return (0, 0);
        };
        let is_spoken = text.starts_with(|first| self.0.spoken_money.contains(first));
        let any_digit = |digit: char| self.digit(digit).or(digit.to_digit(10).map(u128::from));
        let (mut value, mut length) = (0, 0);
        for (marks, part) in [(tenths, ONE / 10), (hundredths, ONE / 100)] {
            let mut characters = rest.trim_start_matches(self.0.skipped_place).chars();
            let Some(count) = characters.next().and_then(any_digit) else { break };
            let after_count = characters.as_str();
            let may_lack_mark = is_spoken || length > 0;
            rest = match after_count.strip_prefix(|mark| marks.contains(mark)) {
                Some(after_mark) => after_mark,
                None if may_lack_mark && !after_count.starts_with(char::is_alphanumeric) => {
                    after_count
                }
                None => continue,
            };
            value += count * part;
            length = text.len() - rest.len();
        }
        (value, length)
    }

    fn amount(self, digits: Option<&str>, text: &str) -> Option<Amount> {
        let is_measure = self.0.compound_measures.iter().any(|measure| text.starts_with(measure));
        let starts_with_power = text.starts_with(|first| self.power(first).is_some());
        let (value, length) = match digits {
            Some(digits) if starts_with_power && !is_measure => {
                self.counted(Some(in_parts(digits)?), text)?
            }
            Some(digits) => (in_parts(digits)?, 0),
            None => {
                let Some((value, length)) = self.counted(None, text) else {
                    let after = text.trim_start_matches(|next| self.is_numeral(next));
                    return Some(Amount::NoNumber { length: text.len() - after.len() });
                };
                let is_lone = text[..length].chars().count() == 1;
                if is_lone && !text[length..].starts_with(|next| self.0.measures.contains(next)) {
                    return Some(Amount::NoNumber { length });
                }
                (value, length)
            }
        };
        let (change, change_length) = self.change(&text[length..]);
        let (value, length) = (value.checked_add(change)?, length + change_length);
        let digits = format!("{}.{:0DECIMALS$}", value / ONE, value % ONE);
        (length > 0).then_some(Amount::Number { digits, length })
    }
}
