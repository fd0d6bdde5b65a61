//! One end of the range that a number must lie in.

use std::cmp::Ordering;
use std::fmt;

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

/// The bounds of a 64-bit integer have more digits than a float tells apart.
struct Decimal {
    /// How it stands to zero.
    sign: Ordering,
    /// The value is `0.digits` times ten to this power.
    power: i64,
    digits: String,
}

impl Decimal {
    fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let unsigned = mantissa.strip_prefix('-');
        let magnitude = unsigned.unwrap_or(mantissa);
        let (whole, fraction) = magnitude.split_once('.').unwrap_or((magnitude, ""));
        let all = [whole, fraction].concat();
        if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let digits = all.trim_start_matches('0');
        let point = i64::try_from(digits.len()).ok()? - i64::try_from(fraction.len()).ok()?;
        let sign = match (digits.is_empty(), unsigned) {
            (true, _) => Ordering::Equal,
            (false, Some(_)) => Ordering::Less,
            (false, None) => Ordering::Greater,
        };
        let power = point.checked_add(exponent.parse().ok()?)?;
        Some(Self { sign, power, digits: digits.trim_end_matches('0').to_owned() })
    }

    fn order(&self, other: &Self) -> Ordering {
        let by_size = (self.power, &self.digits).cmp(&(other.power, &other.digits));
        self.sign.cmp(&other.sign).then(match self.sign {
            Ordering::Less => by_size.reverse(),
            Ordering::Equal => Ordering::Equal,
            Ordering::Greater => by_size,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Decimal;

    #[test]
    fn decimals_are_ordered_by_every_digit() {
        let rising = [
            "-1e30",
            "-10",
            "-9.5",
            "-0.05",
            "0",
            "1e-30",
            "0.5",
            "9223372036854775806",
            "9223372036854775807",
            "15e29",
        ];
        for (position, left) in rising.iter().enumerate() {
            for (other, right) in rising.iter().enumerate() {
                let order = Decimal::parse(left).unwrap().order(&Decimal::parse(right).unwrap());
                assert_eq!(order, position.cmp(&other), "{left} and {right}");
            }
        }
    }
}
