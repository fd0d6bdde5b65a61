//! One end of the range that a number must lie in.

use std::cmp::Ordering;
use std::fmt;

use crate::decimal::Decimal;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Bound<'l> {
    pub(super) digits: &'l str,
    pub(super) is_exclusive: bool,
    /// How the numbers that it allows stand to it.
    pub(super) inward: Ordering,
}

/// How the two sides hold numbers to their bounds.
#[derive(Clone, Copy)]
pub(super) struct Arithmetic {
    pub(super) old_is_whole: bool,
    /// A float is compared after rounding, so two bounds may be one.
    pub(super) new_is_float: bool,
}

impl<'l> Bound<'l> {
    /// Reads a fact such as `>= 0`.
    pub(super) fn parse(sign: &str, digits: &'l str) -> Option<Self> {
        let inward = match sign {
            ">" | ">=" => Ordering::Greater,
            "<" | "<=" => Ordering::Less,
            _ => return None,
        };
        Decimal::parse(digits)?;
        Some(Self { digits, is_exclusive: !sign.ends_with('='), inward })
    }

    /// The last integer that it allows.
    pub(super) fn last_whole(&self) -> Option<i128> {
        let step = if self.is_exclusive { self.inward as i128 } else { 0 };
        self.digits.parse::<i128>().ok()?.checked_add(step)
    }

    /// Whether `new` allows every number that this one does.
    pub(super) fn lies_within(&self, new: &Self, arithmetic: Arithmetic) -> bool {
        let whole = self.last_whole().filter(|_| arithmetic.old_is_whole).map(|it| it.to_string());
        let digits = whole.as_deref().unwrap_or(self.digits);
        let order = if arithmetic.new_is_float {
            digits.parse::<f64>().ok().partial_cmp(&new.digits.parse().ok())
        } else {
            Decimal::parse(digits).zip(Decimal::parse(new.digits)).map(|(own, new)| own.order(&new))
        };
        match order {
            Some(Ordering::Equal) => !new.is_exclusive || (self.is_exclusive && whole.is_none()),
            order => order == Some(self.inward),
        }
    }

    pub(super) fn keyword(&self) -> &'static str {
        match (self.inward, self.is_exclusive) {
            (Ordering::Greater, false) => "minimum",
            (Ordering::Greater, true) => "exclusiveMinimum",
            (_, false) => "maximum",
            (_, true) => "exclusiveMaximum",
        }
    }
}

impl fmt::Display for Bound<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.digits, if self.is_exclusive { " (exclusive)" } else { "" })
    }
}
