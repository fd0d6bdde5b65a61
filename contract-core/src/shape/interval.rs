//! A number's type and rules, taken together.

use super::{Form, Part, Rule};
use crate::text::Decimal;

/// The narrowest bounds on a number, each with whether it is exclusive.
#[derive(Debug, Default)]
pub(crate) struct Interval {
    pub(crate) low: Option<(Decimal, bool)>,
    pub(crate) high: Option<(Decimal, bool)>,
}

impl Interval {
    /// What the rules ask, whatever the type can hold.
    pub(crate) fn of_rules(part: &Part) -> Self {
        let mut interval = Self::default();
        for rule in &part.rules {
            match rule {
                Rule::Minimum(bound) => interval.raise(bound.exact.clone(), false),
                Rule::ExclusiveMinimum(bound) => interval.raise(bound.exact.clone(), true),
                Rule::Maximum(bound) => interval.lower(bound.exact.clone(), false),
                Rule::ExclusiveMaximum(bound) => interval.lower(bound.exact.clone(), true),
                _ => {}
            }
        }
        interval
    }

    pub(crate) fn of(part: &Part) -> Self {
        let mut interval = Self::of_rules(part);
        if let Form::Integer { min, max } = part.form {
            if let Some(min) = min.and_then(|min| Decimal::parse(&min.to_string())) {
                interval.raise(min, false);
            }
            if let Some(max) = max.and_then(|max| Decimal::parse(&max.to_string())) {
                interval.lower(max, false);
            }
        }
        interval
    }

    /// Leaves out an end that only says that the type has 32 bits or more. A model need not hear it.
    pub(crate) fn worth_saying(part: &Part) -> Self {
        let (asked, all) = (Self::of_rules(part), Self::of(part));
        let is_near = |(end, _): &(Decimal, bool)| end.to_f64().abs() <= f64::from(u16::MAX);
        Self {
            low: all.low.filter(|end| asked.low.is_some() || is_near(end)),
            high: all.high.filter(|end| asked.high.is_some() || is_near(end)),
        }
    }

    fn raise(&mut self, low: Decimal, is_exclusive: bool) {
        self.low = self.low.take().max(Some((low, is_exclusive)));
    }

    fn lower(&mut self, high: Decimal, is_exclusive: bool) {
        if self
            .high
            .as_ref()
            .is_none_or(|(known, _)| high < *known || (high == *known && is_exclusive))
        {
            self.high = Some((high, is_exclusive));
        }
    }
}
