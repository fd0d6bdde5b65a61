//! Numbers by their exact value, which a float would round.

use std::cmp::Ordering;
use std::fmt;

/// Equal numbers have equal fields, however they are written.
pub(crate) struct Decimal {
    /// How it stands to zero.
    sign: Ordering,
    /// The value is `0.digits` times ten to this power.
    power: i64,
    digits: String,
}

impl Decimal {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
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
        let power =
            if digits.is_empty() { 0 } else { point.checked_add(exponent.parse().ok()?)? };
        Some(Self { sign, power, digits: digits.trim_end_matches('0').to_owned() })
    }

    pub(crate) fn order(&self, other: &Self) -> Ordering {
        let by_size = (self.power, &self.digits).cmp(&(other.power, &other.digits));
        self.sign.cmp(&other.sign).then(match self.sign {
            Ordering::Less => by_size.reverse(),
            Ordering::Equal => Ordering::Equal,
            Ordering::Greater => by_size,
        })
    }
}

/// One spelling for each value.
impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.sign == Ordering::Less { "-" } else { "" };
        write!(formatter, "{sign}0.{}e{}", self.digits, self.power)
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
