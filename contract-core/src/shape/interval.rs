//! A number's type and rules, taken together.

use super::{Comparison, Form, Part, Rule};
use crate::text::Decimal;

/// The narrowest bounds on a number.
#[derive(Debug, Default)]
pub(crate) struct Interval {
    pub(crate) low: Option<End>,
    pub(crate) high: Option<End>,
}

#[derive(Debug)]
pub(crate) struct End {
    pub(crate) value: Decimal,
    pub(crate) is_exclusive: bool,
}

impl End {
    fn compared(&self, inclusive: Comparison, exclusive: Comparison) -> (Comparison, &Decimal) {
        (if self.is_exclusive { exclusive } else { inclusive }, &self.value)
    }
}

impl Interval {
    /// What the rules ask, whatever the type can hold.
    pub(crate) fn of_rules(part: &Part) -> Self {
        let mut interval = Self::default();
        for rule in &part.rules {
            if let Rule::Range(comparison, bound) = rule {
                interval.narrow(*comparison, bound.exact.clone());
            }
        }
        interval
    }

    pub(crate) fn of(part: &Part) -> Self {
        let mut interval = Self::of_rules(part);
        if let Form::Integer { min, max } = part.form {
            if let Some(min) = min.and_then(|min| Decimal::parse(&min.to_string())) {
                interval.narrow(Comparison::AtLeast, min);
            }
            if let Some(max) = max.and_then(|max| Decimal::parse(&max.to_string())) {
                interval.narrow(Comparison::AtMost, max);
            }
        }
        interval
    }

    /// Leaves out an end that only says that the type has 32 bits or more. A model need not hear it.
    pub(crate) fn worth_saying(part: &Part) -> Self {
        let (asked, all) = (Self::of_rules(part), Self::of(part));
        let is_near = |end: &End| end.value.to_f64().abs() <= f64::from(u16::MAX);
        Self {
            low: all.low.filter(|end| asked.low.is_some() || is_near(end)),
            high: all.high.filter(|end| asked.high.is_some() || is_near(end)),
        }
    }

    /// Each end that it has, with how a number must stand to it.
    pub(crate) fn ends(&self) -> impl Iterator<Item = (Comparison, &Decimal)> {
        let low = self.low.iter().map(|end| end.compared(Comparison::AtLeast, Comparison::Above));
        let high = self.high.iter().map(|end| end.compared(Comparison::AtMost, Comparison::Below));
        low.chain(high)
    }

    pub(crate) fn holds(&self, number: &Decimal) -> bool {
        self.ends().all(|(comparison, end)| comparison.allows(number.cmp(end)))
    }

    fn narrow(&mut self, comparison: Comparison, value: Decimal) {
        let end = match comparison {
            Comparison::AtLeast | Comparison::Above => &mut self.low,
            Comparison::AtMost | Comparison::Below => &mut self.high,
        };
        let is_narrow_already = |known: &End| comparison.allows(known.value.cmp(&value));
        if !end.as_ref().is_some_and(is_narrow_already) {
            *end = Some(End { value, is_exclusive: comparison.is_exclusive() });
        }
    }
}
