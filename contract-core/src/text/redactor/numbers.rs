//! Finds secrets as numbers: by their value, whatever their sign, grouping, zeros or exponent.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::boundary;
use crate::text::decimal::Decimal;

/// The most groups of digits that are read as one number. A 128-bit integer has 13.
const MOST_GROUPS: usize = 16;

#[derive(Clone, Default)]
pub(super) struct Numbers(HashSet<Decimal>);

impl Numbers {
    pub(super) fn new(secrets: &BTreeSet<String>) -> Self {
        let mut values = HashSet::new();
        for secret in secrets {
            let digits = secret.strip_prefix('-').unwrap_or(secret);
            // Text with a leading zero is a code, and `0042` is not 42.
            let Some(exact) = Decimal::parse(digits).filter(|_| !has_leading_zero(digits)) else {
                continue;
            };
            values.insert(exact);
            // A program may hold it as a float, which prints fewer digits.
            let double = digits.parse::<f64>().ok().filter(|double| double.is_normal());
            let single = digits.parse::<f32>().ok().filter(|single| single.is_normal());
            values.extend(double.and_then(|double| Decimal::parse(&format!("{double:e}"))));
            values.extend(single.and_then(|single| Decimal::parse(&format!("{single:e}"))));
        }
        Self(values)
    }

    pub(super) fn find(&self, text: &str) -> Vec<Range<usize>> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let digits = text.bytes().enumerate().filter(|(_, byte)| byte.is_ascii_digit());
        let starts =
            digits.map(|(start, _)| start).filter(|start| boundary::starts_number(text, *start));
        starts.filter_map(|start| self.longest_secret(text, start)).collect()
    }

    fn longest_secret(&self, text: &str, start: usize) -> Option<Range<usize>> {
        let mut whole = String::new();
        let (mut group_start, mut longest) = (start, None);
        for _ in 0..MOST_GROUPS {
            let group = digits_at(text, group_start);
            let group_end = group_start + group.len();
            whole += group;
            let tail = tail_at(text, group_end);
            // Much of the world writes a comma for the point.
            let decimal_comma = text[group_end..].strip_prefix(',').map(|rest| digits_at(rest, 0));
            if self.holds(&format!("{whole}{tail}")) {
                longest = Some(start..group_end + tail.len());
            } else if let Some(fraction) = decimal_comma
                && self.holds(&format!("{whole}.{fraction}"))
            {
                longest = Some(start..group_end + 1 + fraction.len());
            }
            let Some(next) = next_group(text, group_end) else { break };
            group_start = next;
        }
        // The 8 of `utf8` is no number.
        longest.filter(|span| span.len() > 2 || !boundary::follows_word(text, start))
    }

    fn holds(&self, digits: &str) -> bool {
        // The `05` of a date or a time is no padded 5.
        let is_in_date = has_leading_zero(digits) && digits.len() == 2;
        !is_in_date && Decimal::parse(digits).is_some_and(|value| self.0.contains(&value))
    }
}

fn has_leading_zero(digits: &str) -> bool {
    matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// Where the next group of digits starts, if a separator and such a group follow `end`.
fn next_group(text: &str, end: usize) -> Option<usize> {
    let separator = text[end..].chars().next()?;
    let start = end + separator.len_utf8();
    let length = digits_at(text, start).len();
    let is_group = match separator {
        '.' => length == 3,
        ',' | '_' | '\'' | '’' | '-' | ' ' | '\u{a0}' | '\u{2009}' | '\u{202f}' => length >= 2,
        _ => false,
    };
    is_group.then_some(start)
}

fn digits_at(text: &str, start: usize) -> &str {
    let rest = text.get(start..).unwrap_or_default();
    &rest[..rest.bytes().take_while(u8::is_ascii_digit).count()]
}

/// The fraction and the exponent that start here, if any do.
fn tail_at(text: &str, start: usize) -> &str {
    let mut end = start;
    for marks in [&["."][..], &["e", "e+", "e-", "E", "E+", "E-"]] {
        let piece = marks.iter().find_map(|mark| {
            let digits = digits_at(text[end..].strip_prefix(mark)?, 0);
            (!digits.is_empty()).then_some(mark.len() + digits.len())
        });
        end += piece.unwrap_or(0);
    }
    &text[start..end]
}
