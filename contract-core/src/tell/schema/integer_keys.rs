//! The pattern of a map's integer keys. Keys are text to JSON Schema, so bounds must be spelt out.

use crate::shape::{End, Interval, Part, Rule};

/// An integer from `-u128::MAX` to `u128::MAX`, which no one type holds.
#[derive(Clone, Copy)]
struct Wide {
    is_negative: bool,
    magnitude: u128,
}

/// The nearest integer that an end allows. `inward` is 1 for a low end, and -1 for a high one.
fn last_allowed(end: Option<End>, inward: i128) -> Option<Wide> {
    let End { value, is_exclusive } = end?;
    let Some(value) = value.to_i128() else {
        let magnitude = value.magnitude()? - u128::from(is_exclusive);
        return Some(Wide { is_negative: false, magnitude });
    };
    let value = value.checked_add(inward * i128::from(is_exclusive))?;
    Some(Wide { is_negative: value < 0, magnitude: value.unsigned_abs() })
}

pub(super) fn pattern(key: &Part) -> String {
    let Interval { low, high } = Interval::of(key);
    let low = last_allowed(low, 1).unwrap_or(Wide { is_negative: true, magnitude: u128::MAX });
    let high = last_allowed(high, -1).unwrap_or(Wide { is_negative: false, magnitude: u128::MAX });
    let mut choices = Vec::new();
    if low.is_negative {
        let nearest_zero = if high.is_negative { high.magnitude } else { 1 };
        let blocks = between(nearest_zero, low.magnitude);
        choices.extend(blocks.iter().map(|digits| format!("-{digits}")));
    }
    if !high.is_negative {
        let lacks_zero = key.rules.iter().any(|rule| matches!(rule, Rule::Except(_)));
        let nearest_zero = if low.is_negative { u128::from(lacks_zero) } else { low.magnitude };
        choices.extend(between(nearest_zero, high.magnitude));
    }
    format!("^({})$", choices.join("|"))
}

/// Covers the range with blocks such as `2[0-4][0-9]{1}`, each as wide as it can be.
fn between(mut low: u128, high: u128) -> Vec<String> {
    let mut blocks = Vec::new();
    while low <= high {
        let fits = |free: &u32| {
            let size = 10_u128.pow(*free);
            *free == 0 || (low >= size && low.is_multiple_of(size) && high - low >= size - 1)
        };
        let free = (0..39).rev().find(fits).unwrap_or(0);
        let size = 10_u128.pow(free);
        let (head, digit) = (low / size / 10, low / size % 10);
        let further = ((high - low - (size - 1)) / size).min(9 - digit);
        let head = if head == 0 { String::new() } else { head.to_string() };
        let tail = if free == 0 { String::new() } else { format!("[0-9]{{{free}}}") };
        blocks.push(format!("{head}[{digit}-{}]{tail}", digit + further));
        let Some(next) = (low + further * size).checked_add(size) else { break };
        low = next;
    }
    blocks
}

#[cfg(test)]
mod tests {
    use contract_formats::Pattern;

    use crate::shape::{Form, Part};

    #[test]
    fn the_pattern_takes_exactly_the_range() {
        for (min, max) in [(0, 255_u16), (-128, 127), (7, 1203), (1, 1)] {
            let key = Part::new(Form::Integer { min: Some(min), max: Some(max.into()) });
            let pattern = Pattern::new(&super::pattern(&key)).unwrap();
            for number in -1500..1500 {
                assert_eq!(
                    pattern.is_match(&number.to_string()),
                    (min..=max.into()).contains(&number),
                    "{number}"
                );
            }
            assert!(!pattern.is_match("01") && !pattern.is_match("-0"));
        }
    }
}
