//! Whole numbers in words or numerals, alone or mixed with digits: "two hundred and five",
//! "4 thousand 3 hundred", 三千五百 and `29万1,890`.

use super::cursor::{Cursor, held};
use super::figure::figure;
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};
use crate::text::Decimal;

/// A number that is still being read.
#[derive(Clone, Default)]
pub(super) struct Sum {
    /// What each scale has closed, with its power of ten, from the highest down.
    closed: Vec<(Decimal, i8)>,
    /// What waits for its scale.
    open: Option<Decimal>,
    /// What the next word must stay below: 10 after "twenty", 100 after "doscientos".
    room: u16,
    /// Whether `open` is a lone digit right after a scale, as in 两万五.
    ends_in_lone_digit: bool,
}

impl Sum {
    pub(super) fn of(value: Decimal) -> Self {
        Self { open: Some(value), ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.open.is_none() && self.closed.is_empty()
    }

    /// The power of ten that it ends with, if it does.
    pub(super) fn last_power(&self) -> Option<i8> {
        self.closed.last().filter(|_| self.open.is_none()).map(|(_, power)| *power)
    }

    /// Whether it is one count and one scale, as "5 million" is.
    pub(super) fn is_scaled_count(&self) -> bool {
        self.closed.len() == 1 && self.open.is_none()
    }

    fn fits_below_scale(&self, value: &Decimal) -> bool {
        self.closed.last().is_none_or(|(_, power)| *value < Decimal::power_of_ten(*power))
    }

    fn add(&mut self, value: u16, room: u16) -> Option<()> {
        let added = Decimal::from(i64::from(value));
        let open = match &self.open {
            Some(open) if (1..self.room).contains(&value) => open.plus(&added)?,
            None if self.closed.is_empty() || (value > 0 && self.fits_below_scale(&added)) => added,
            _ => return None,
        };
        (self.open, self.room, self.ends_in_lone_digit) = (Some(open), room, false);
        Some(())
    }

    pub(super) fn add_fraction(&mut self, fraction: &Decimal) -> Option<()> {
        self.open = Some(self.open.take().unwrap_or_default().plus(fraction)?);
        (self.room, self.ends_in_lone_digit) = (0, false);
        Some(())
    }

    /// Multiplies all that no higher scale has closed. It is spoiled if this fails.
    pub(super) fn raise(&mut self, power: i8) -> Option<()> {
        /// Up to here, a scale counts one by itself: "mil", "cent", 十五.
        const THOUSAND: i8 = 3;
        // In "lakh crore" and 万万, two scales make one.
        let stacked = self.last_power().filter(|last| *last <= power && power > THOUSAND);
        let mut count = self.open.take();
        while let Some((lower, _)) =
            self.closed.pop_if(|(_, closed)| *closed < power || Some(*closed) == stacked)
        {
            count = Some(count.unwrap_or_default().plus(&lower)?);
        }
        let count = count.or_else(|| (power <= THOUSAND).then(|| 1.into()))?;
        let value = count.times(&Decimal::power_of_ten(power))?;
        self.fits_below_scale(&value).then_some(())?;
        let stacked = stacked.filter(|last| *last >= THOUSAND).unwrap_or(0);
        self.closed.push((value, power.checked_add(stacked)?));
        self.ends_in_lone_digit = false;
        Some(())
    }

    pub(super) fn total(&self, abridges: bool) -> Option<Decimal> {
        let place = match self.closed.last() {
            Some((_, power)) if abridges && self.ends_in_lone_digit => power - 1,
            _ => 0,
        };
        let open = self.open.clone().unwrap_or_default();
        let open = if place == 0 { open } else { open.times(&Decimal::power_of_ten(place))? };
        self.closed.iter().try_fold(open, |total, (value, _)| total.plus(value))
    }
}

/// Reads on for as long as the words make one number with `sum`.
pub(super) fn read_on(cursor: &mut Cursor<'_>, sum: &mut Sum) {
    // In "between two hundred and three hundred", the three belongs to the next number.
    let mut after_scale = None;
    loop {
        let mut raised = sum.clone();
        let mut after = *cursor;
        if let Some(power) = after.attempt(|cursor| scale(cursor, sum)) {
            if raised.raise(power).is_none() {
                if let Some(earlier) = after_scale.filter(|_| sum.open.is_some()) {
                    (*cursor, *sum) = earlier;
                }
                return;
            }
            (*cursor, *sum) = (after, raised);
            after_scale = Some((*cursor, sum.clone()));
        } else if cursor.peek(|cursor| hundredths(cursor, sum)).is_some()
            || (cursor.attempt(|cursor| word(cursor, sum)).is_none()
                && cursor.attempt(|cursor| digits_after_scale(cursor, sum)).is_none())
        {
            return;
        }
    }
}

/// The cents of a cheque are no part of its whole number: "one hundred and fifty/100" is not 150.
fn hundredths(cursor: &mut Cursor<'_>, sum: &Sum) -> Option<()> {
    // Spanish and French join tens and units with their "and", so "ochenta y cinco/100" is a score.
    // French counts on to nineteen after sixty and eighty, which leaves room for twenty.
    let awaits_units = sum.open.is_some() && matches!(sum.room, 10 | 20);
    let may_be_spelled = !awaits_units || matches!(cursor.text(), "and" | "&");
    cursor.eat(Term::And).then_some(())?;
    if cursor.digits().is_none() {
        cursor.take(held!(Number)).filter(|_| may_be_spelled)?;
        cursor.mark("-");
        cursor.eat(Term::And);
        cursor.take(held!(Number));
    }
    over_a_hundred(cursor)
}

/// As `/100`, `/100ths` and `/xx`.
pub(super) fn over_a_hundred(cursor: &mut Cursor<'_>) -> Option<()> {
    cursor.mark("/")?;
    matches!(cursor.text(), "100" | "xx").then(|| cursor.at += 1)?;
    if cursor.is_glued() && matches!(cursor.text(), "th" | "ths") {
        cursor.at += 1;
    }
    Some(())
}

/// Words run on over wide gaps and line ends. Numerals, which need no spaces, do not.
fn may_join(cursor: &Cursor<'_>, sum: &Sum) -> bool {
    sum.is_empty() || cursor.is_close() || cursor.class() == Some(Class::Word)
}

fn scale(cursor: &mut Cursor<'_>, sum: &Sum) -> Option<i8> {
    if !sum.is_empty() {
        cursor.glued_mark("-");
    }
    // French "cents" is hundreds after a word, and coins after digits.
    let follows_digits = cursor.tokens().class(cursor.at.wrapping_sub(1)) == Some(Class::Digits);
    let is_coin = follows_digits && cursor.sees_that(|term| matches!(term, Term::Coin(_)));
    // The 万 of `7  万  円` starts no word of the next cell.
    let stands_alone = cursor.gap() == Gap::Wide && follows_digits && !cursor.next().is_glued();
    ((may_join(cursor, sum) || stands_alone) && !is_coin).then(|| cursor.scale())?
}

fn word(cursor: &mut Cursor<'_>, sum: &mut Sum) -> Option<()> {
    let follows_scale = sum.last_power().is_some();
    let is_numeral = cursor.class() == Some(Class::Character);
    let mut skips_place = false;
    if !sum.is_empty() {
        may_join(cursor, sum).then_some(())?;
        if is_numeral {
            while follows_scale && cursor.eat(Term::Number(0)) {
                skips_place = true;
            }
        } else if cursor.mark("-").is_none() && cursor.class() == Some(Class::Word) {
            cursor.eat(Term::And);
        }
    }
    // 一百零十 and 1千零20 go on with something other than a digit's numeral.
    if skips_place && (cursor.class() == Some(Class::Digits) || cursor.sees(Term::Scale(1))) {
        return cursor.class().filter(|class| *class == Class::Digits).map_or(Some(()), |_| {
            digits_after_scale(cursor, sum).map(|()| sum.ends_in_lone_digit = false)
        });
    }
    let is_after_hundreds = sum.last_power().is_some_and(|power| power > 1) && !skips_place;
    if is_after_hundreds && starts_rate(*cursor) {
        return None;
    }
    let (value, room) = below_scale(cursor)?;
    sum.add(value, room)?;
    sum.ends_in_lone_digit = is_numeral && follows_scale && !skips_place;
    Some(())
}

/// As the 一晚 of 三百一晚, which is 300 a night.
pub(super) fn starts_rate(mut cursor: Cursor<'_>) -> bool {
    let is_one = cursor.class() == Some(Class::Character) && cursor.eat(Term::Number(1));
    is_one
        && cursor.is_at_unit()
        && cursor.peek(Cursor::scale).is_none()
        && cursor.currency_after().is_none()
}

/// A number below a thousand in one word, and the room that it leaves.
fn below_scale(cursor: &mut Cursor<'_>) -> Option<(u16, u16)> {
    let (value, room) = cursor.take(|term| match term {
        Term::Score(value) => Some((value, 20)),
        Term::Number(value @ 100..) => Some((value, 100)),
        Term::Number(value @ 20..) if value % 10 == 0 => Some((value, 10)),
        Term::Number(value) => Some((value, 0)),
        _ => None,
    })?;
    let tens =
        cursor.attempt(|cursor| tens_after_units(cursor, held!(Number)).filter(|_| value < 10));
    Some(tens.map_or((value, room), |tens| (tens + value, 0)))
}

/// The rest of a word such as "dreiundzwanzig".
pub(super) fn tens_after_units(
    cursor: &mut Cursor<'_>,
    pick: impl Fn(Term) -> Option<u16>,
) -> Option<u16> {
    let is_compound =
        cursor.is_glued() && cursor.class() == Some(Class::Word) && cursor.eat(Term::And);
    is_compound.then(|| cursor.take(pick))?.filter(|tens| *tens >= 20 && tens % 10 == 0)
}

/// Digits go on with numerals, as in `5万4千` and `3 万 4,500`. After a word they do so only before
/// a lower scale or after "hundred and", because "$5 million 3 years ago" is two numbers.
fn digits_after_scale(cursor: &mut Cursor<'_>, sum: &mut Sum) -> Option<()> {
    let power = sum.last_power()?;
    let scale = cursor.moved_to(cursor.at - 1);
    let is_numeral = cursor.tokens().class(scale.at) == Some(Class::Character);
    let has_and = !is_numeral && cursor.eat(Term::And);
    let is_lone = cursor.text().len() == 1;
    let is_spaced_alike = cursor.is_glued() || (cursor.gap() == Gap::Space && !scale.is_glued());
    let value =
        (cursor.class()? == Class::Digits).then(|| figure(cursor))??.values.into_iter().next()?;
    let has_lower_scale = cursor.peek(Cursor::scale).is_some_and(|next| next < power);
    let goes_on = has_lower_scale || (is_numeral && is_spaced_alike) || (has_and && power == 2);
    if !goes_on || !sum.fits_below_scale(&value) {
        return None;
    }
    sum.ends_in_lone_digit = is_numeral && is_lone && value < 10.into();
    (sum.open, sum.room) = (Some(value), 0);
    Some(())
}

/// Numerals that are read one by one, as in 二〇二七, or as the decimals of "three point one four".
pub(super) fn digit_by_digit(cursor: &mut Cursor<'_>) -> String {
    let mut digits = String::new();
    while let Some(digit) = cursor.attempt(|cursor| {
        let joins = digits.is_empty() || cursor.is_glued() || cursor.class() == Some(Class::Word);
        let digit = cursor.take(held!(Number)).filter(|_| joins)?;
        char::from_digit(digit.into(), 10)
    }) {
        digits.push(digit);
    }
    digits
}

/// A whole number in plain digits, words or numerals, as the parts of a date or a time are.
pub(super) fn integer(cursor: &mut Cursor<'_>) -> Option<i16> {
    cursor.attempt(|cursor| {
        if let Some(digits) = cursor.digits() {
            return digits.parse().ok().filter(|_| digits.len() <= 4);
        }
        let is_numeral = cursor.class()? != Class::Word;
        let one_by_one = cursor.attempt(|cursor| {
            let digits = digit_by_digit(cursor);
            let is_whole = !cursor.sees_that(|term| matches!(term, Term::Scale(_)));
            let is_padded = digits.len() == 2 && digits.starts_with('0');
            (is_numeral && is_whole && (digits.len() == 4 || is_padded))
                .then(|| digits.parse().ok())?
        });
        one_by_one.or_else(|| {
            // 零壹拾 is how a cheque writes the tenth.
            cursor.attempt(|cursor| {
                let is_padding = is_numeral && cursor.eat(Term::Number(0));
                cursor.peek(|cursor| cursor.take(held!(Number))).filter(|_| is_padding)
            });
            let mut sum = Sum::default();
            read_on(cursor, &mut sum);
            sum.total(false).filter(|_| !sum.is_empty())?.to_i128()?.try_into().ok()
        })
    })
}
