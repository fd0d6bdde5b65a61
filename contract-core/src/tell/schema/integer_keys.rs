//! The pattern of a map's integer keys. Keys are text to JSON Schema, so bounds must be spelt out.

use crate::shape::{Interval, Part, Rule};

pub(super) fn pattern(key: &Part) -> String {
    let Interval { low, high } = Interval::of(key);
    // Each end as whether it is negative, and its magnitude.
    let end = |end: Option<(crate::text::Decimal, bool)>, inward: i128| {
        let (bound, is_exclusive) = end?;
        match bound.to_i128() {
            Some(value) => value
                .checked_add(inward * i128::from(is_exclusive))
                .map(|value| (value < 0, value.unsigned_abs())),
            None => Some((false, bound.magnitude()? - u128::from(is_exclusive))),
        }
    };
    let (low, high) =
        (end(low, 1).unwrap_or((true, u128::MAX)), end(high, -1).unwrap_or((false, u128::MAX)));
    let mut choices = Vec::new();
    if low.0 {
        choices.extend(
            between(if high.0 { high.1 } else { 1 }, low.1)
                .into_iter()
                .map(|digits| format!("-{digits}")),
        );
    }
    if !high.0 {
        let lacks_zero = key.rules.iter().any(|rule| matches!(rule, Rule::Except(_)));
        choices.extend(between(if low.0 { u128::from(lacks_zero) } else { low.1 }, high.1));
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
