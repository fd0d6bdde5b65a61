//! The exact value of a JSON number, whatever its spelling or size.

use std::cmp::Ordering;
use std::fmt;

/// `0.DIGITS × 10^point`. Digits have no zero at either end, so equal values are equal structs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Decimal {
    negative: bool,
    digits: String,
    point: i64,
}

/// Exponents are clamped here, far past every number type, so that arithmetic cannot overflow.
const FARTHEST_POINT: i64 = 1 << 48;

/// The most zeros that are written out in place of an exponent.
const PLAIN_ZEROS: i64 = 40;

impl Decimal {
    /// Reads `-12.5e3` and the like; leading zeros are allowed.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let is_digits = |run: &str| !run.is_empty() && run.bytes().all(|b| b.is_ascii_digit());
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
        let power = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if ![whole, fraction, power].into_iter().all(is_digits) {
            return None;
        }
        let power = power.parse().unwrap_or(FARTHEST_POINT).min(FARTHEST_POINT);
        let power = if exponent.starts_with('-') { -power } else { power };

        let all = [whole, fraction].concat();
        let significant = all.trim_start_matches('0');
        if significant.is_empty() {
            return Some(Self::default());
        }
        Some(Self {
            negative: text.starts_with('-'),
            digits: significant.trim_end_matches('0').to_owned(),
            point: length(significant) - length(fraction) + power,
        })
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.negative
    }

    pub(crate) fn significant_digits(&self) -> usize {
        self.digits.len()
    }

    pub(crate) fn is_integer(&self) -> bool {
        self.point >= length(&self.digits)
    }

    /// The value without its sign, if that is an integer of at most 128 bits.
    pub(crate) fn magnitude(&self) -> Option<u128> {
        if self.digits.is_empty() {
            return Some(0);
        }
        let zeros = u32::try_from(self.point - length(&self.digits)).ok()?;
        self.digits.parse::<u128>().ok()?.checked_mul(10_u128.checked_pow(zeros)?)
    }

    pub(crate) fn to_i128(&self) -> Option<i128> {
        let magnitude = self.magnitude()?;
        if self.negative {
            0_i128.checked_sub_unsigned(magnitude)
        } else {
            magnitude.try_into().ok()
        }
    }

    /// The nearest float; infinite when the value is too large for one.
    pub(crate) fn to_f64(&self) -> f64 {
        self.to_string().parse().unwrap_or(f64::NAN)
    }

    /// Whether dividing by `step` leaves nothing over. A step of over 37 digits divides nothing.
    pub(crate) fn is_multiple_of(&self, step: &Self) -> bool {
        if self.digits.is_empty() {
            return true;
        }
        let Some(divisor) = step.digits.parse::<u128>().ok().filter(|d| *d < u128::MAX / 10) else {
            return false;
        };
        let zeros = (self.point - length(&self.digits)) - (step.point - length(&step.digits));
        // A 128-bit divisor has under 128 factors of 2 or 5, so further zeros change nothing.
        let Ok(zeros) = usize::try_from(zeros.min(128)) else {
            return false;
        };
        let digits = self.digits.bytes().chain(std::iter::repeat_n(b'0', zeros));
        digits.fold(0, |rest, digit| (rest * 10 + u128::from(digit - b'0')) % divisor) == 0
    }

    fn sign(&self) -> i8 {
        if self.negative { -1 } else { i8::from(!self.digits.is_empty()) }
    }
}

/// Exact arithmetic. Each step gives `None` where its result has over 38 digits or has no end.
impl Decimal {
    pub(crate) fn power_of_ten(exponent: i8) -> Self {
        Self { negative: false, digits: "1".to_owned(), point: i64::from(exponent) + 1 }
    }

    pub(crate) fn negated(&self) -> Self {
        Self { negative: !self.negative && !self.digits.is_empty(), ..self.clone() }
    }

    pub(crate) fn plus(&self, other: &Self) -> Option<Self> {
        let exponent = self.exponent().min(other.exponent());
        let aligned = |value: &Self| {
            let zeros = u32::try_from(value.exponent() - exponent).ok()?;
            value.mantissa()?.checked_mul(10_i128.checked_pow(zeros)?)
        };
        Some(Self::scaled(aligned(self)?.checked_add(aligned(other)?)?, exponent))
    }

    pub(crate) fn times(&self, other: &Self) -> Option<Self> {
        let product = self.mantissa()?.checked_mul(other.mantissa()?)?;
        Some(Self::scaled(product, self.exponent() + other.exponent()))
    }

    pub(crate) fn divided_by(&self, other: &Self) -> Option<Self> {
        let (mut dividend, divisor) = (self.mantissa()?, other.mantissa()?);
        let mut exponent = self.exponent() - other.exponent();
        while dividend.checked_rem(divisor)? != 0 {
            dividend = dividend.checked_mul(10)?;
            exponent -= 1;
        }
        Some(Self::scaled(dividend / divisor, exponent))
    }

    /// `mantissa × 10^exponent`.
    fn scaled(mantissa: i128, exponent: i64) -> Self {
        if mantissa == 0 {
            return Self::default();
        }
        let mut digits = mantissa.unsigned_abs().to_string();
        let point = length(&digits) + exponent;
        digits.truncate(digits.trim_end_matches('0').len());
        Self { negative: mantissa < 0, digits, point }
    }

    fn mantissa(&self) -> Option<i128> {
        let magnitude: i128 = if self.digits.is_empty() { 0 } else { self.digits.parse().ok()? };
        Some(if self.negative { -magnitude } else { magnitude })
    }

    fn exponent(&self) -> i64 {
        self.point - length(&self.digits)
    }
}

impl From<i64> for Decimal {
    fn from(integer: i64) -> Self {
        Self::scaled(integer.into(), 0)
    }
}

fn length(digits: &str) -> i64 {
    i64::try_from(digits.len()).unwrap_or(FARTHEST_POINT)
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        self.sign().cmp(&other.sign()).then_with(|| {
            let size = (self.point, &self.digits).cmp(&(other.point, &other.digits));
            if self.negative { size.reverse() } else { size }
        })
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Writes a JSON number, with an exponent only where it saves many zeros.
impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { negative, digits, point } = self;
        if digits.is_empty() {
            return formatter.write_str("0");
        }
        let sign = if *negative { "-" } else { "" };
        let trailing = point - length(digits);
        let count = |amount: i64| usize::try_from(amount).unwrap_or(0);
        if trailing > PLAIN_ZEROS || -point > PLAIN_ZEROS {
            write!(formatter, "{sign}{digits}e{trailing}")
        } else if trailing >= 0 {
            write!(formatter, "{sign}{digits}{}", "0".repeat(count(trailing)))
        } else if *point <= 0 {
            write!(formatter, "{sign}0.{}{digits}", "0".repeat(count(-point)))
        } else {
            let (whole, fraction) = digits.split_at(count(*point));
            write!(formatter, "{sign}{whole}.{fraction}")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Decimal;

    fn decimal(text: &str) -> Decimal {
        Decimal::parse(text).unwrap()
    }

    #[test]
    fn spellings_of_one_value_display_alike() {
        for (text, plain) in [
            ("7.0", "7"),
            ("70e-1", "7"),
            ("-0.0", "0"),
            ("2.5e+3", "2500"),
            ("2.5E-3", "0.0025"),
            ("-012.50", "-12.5"),
            ("1e400", "1e400"),
        ] {
            assert_eq!(decimal(text).to_string(), plain);
        }
    }

    #[test]
    fn order_is_exact_past_a_floats_precision() {
        let rising = [
            "-1e99999999999999999999",
            "-2",
            "-0.5",
            "0",
            "0.00999999999999999999999",
            "0.01",
            "9",
            "10",
        ];
        assert!(rising.map(decimal).is_sorted_by(|low, high| low < high));
    }

    #[test]
    fn arithmetic_is_exact_or_gives_nothing() {
        assert_eq!(decimal("0.1").plus(&decimal("0.2")), Some(decimal("0.3")));
        assert_eq!(decimal("5").plus(&decimal("5").negated()), Some(decimal("0")));
        assert_eq!(decimal("1.2").times(&Decimal::power_of_ten(4)), Some(Decimal::from(12_000)));
        assert_eq!(decimal("3").divided_by(&decimal("8")), Some(decimal("0.375")));
        assert_eq!(decimal("1").divided_by(&decimal("3")), None);
        assert_eq!(decimal("1").divided_by(&decimal("0")), None);
        assert_eq!(decimal("1e400").plus(&decimal("1")), None);
    }

    #[test]
    fn multiples_are_exact() {
        assert!(decimal("0.0075").is_multiple_of(&decimal("0.0001")));
        assert!(decimal("1e308").is_multiple_of(&decimal("0.5")));
        assert!(!decimal("0.00751").is_multiple_of(&decimal("0.0001")));
        assert!(!decimal("1e308").is_multiple_of(&decimal("0.123456789")));
    }
}
