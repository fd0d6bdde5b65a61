//! Fractions: `3/4`, `1½`, "three quarters", "and a half" and 三分之一.
//!
//! A rule gives `Some(None)` for a fraction that no decimal equals, such as a third.

use super::cursor::{Cursor, held};
use super::spelled::{Sum, integer};
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};
use crate::text::Decimal;

/// A fraction's value, if a decimal equals it.
pub(super) type Exact = Option<Decimal>;

/// The denominators that are also the top of a scale of ratings.
pub(super) const RATINGS: [i64; 3] = [5, 10, 100];

pub(super) fn ratio(numerator: impl Into<i64>, denominator: impl Into<i64>) -> Exact {
    Decimal::from(numerator.into()).divided_by(&denominator.into().into())
}

/// The numerator and denominator of `3/4`.
pub(super) fn slashed(cursor: &mut Cursor<'_>) -> Option<(i64, i64)> {
    const DENOMINATORS: [i64; 11] = [2, 3, 4, 5, 6, 8, 10, 16, 32, 64, 100];
    let plain = |digits: &str| digits.parse().ok().filter(|_| !digits.starts_with('0'));
    let numerator: i64 = plain(cursor.digits()?)?;
    let spacing = cursor.gap();
    cursor.mark("/⁄").filter(|_| spacing <= Gap::Space && cursor.gap() == spacing)?;
    let denominator = plain(cursor.digits()?).filter(|_| !cursor.links_digits("/.,-:"))?;
    let is_proper = numerator < denominator || (numerator == denominator && denominator >= 5);
    (is_proper && DENOMINATORS.contains(&denominator)).then_some((numerator, denominator))
}

/// A fraction with no count before it: "a quarter", `½`, or "half" before a scale or a unit.
pub(super) fn leading_fraction(cursor: &mut Cursor<'_>) -> Option<Decimal> {
    if let Some(quarters) = cursor.take(held!(Quarters)) {
        return ratio(quarters, 4);
    }
    let has_article = cursor.eat(Term::A);
    let parts = cursor.take(held!(Part)).filter(|parts| matches!(parts, 2 | 4))?;
    let mut next = *cursor;
    next.glued_mark("-");
    next.eat_any(&[Term::Of, Term::Filler]);
    next.eat(Term::A);
    let is_counted = |term| {
        use Term::{Currency, Dozen, Length, Measure, Scale};
        matches!(term, Scale(_) | Dozen | Length(..) | Measure | Currency(_))
    };
    let is_plain = has_article && !cursor.is_at_noun();
    (is_plain || next.sees_that(is_counted) || cursor.sees(Term::Measure))
        .then(|| ratio(1, parts))?
}

/// The fraction that `count` starts, as its numerator in "three quarters" or its denominator in
/// 四分之三.
pub(super) fn parts_after(cursor: &mut Cursor<'_>, count: &Decimal) -> Option<Exact> {
    if cursor.eat(Term::PartsOf) {
        return Some(
            integer(cursor).and_then(|parts| Decimal::from(i64::from(parts)).divided_by(count)),
        );
    }
    cursor.mark("-");
    let is_word = cursor.class()? == Class::Word;
    let parts = Decimal::from(i64::from(cursor.take(held!(Part))?));
    (is_word && *count < parts && *count < 10.into()).then(|| count.divided_by(&parts))
}

/// What is added to a whole number, as in `1 1/2`, "two and a half" and "a million and a half".
pub(super) fn added_fraction(cursor: &mut Cursor<'_>, sum: &Sum) -> Option<Exact> {
    let fraction = cursor.attempt(in_signs).or_else(|| cursor.attempt(and_a_fraction))?;
    let scale = sum.last_power().filter(|power| *power > 2).map(Decimal::power_of_ten);
    Some(fraction.and_then(|fraction| fraction.times(&scale.unwrap_or_else(|| 1.into()))))
}

fn in_signs(cursor: &mut Cursor<'_>) -> Option<Exact> {
    cursor.glued_mark("-");
    cursor.is_close().then_some(())?;
    if cursor.class()? == Class::Mark {
        return cursor.take(held!(Quarters)).map(|quarters| ratio(quarters, 4));
    }
    if cursor.class()? == Class::Word {
        return cursor.eat(Term::AndAHalf).then(|| ratio(1, 2));
    }
    // `2 4/5` is more often a count and a rating or a date.
    let (numerator, denominator) = slashed(cursor).filter(|(_, parts)| !RATINGS.contains(parts))?;
    Some(ratio(numerator, denominator))
}

/// As "and a half", "y medio", "and three quarters" and 又四分之一.
pub(super) fn and_a_fraction(cursor: &mut Cursor<'_>) -> Option<Exact> {
    cursor.glued_mark("-");
    (cursor.class()? != Class::Mark && cursor.eat(Term::And)).then_some(())?;
    cursor.glued_mark("-");
    let has_article = cursor.eat(Term::A);
    cursor.glued_mark("-");
    let is_word = cursor.class()? == Class::Word;
    // "Two and a third person" has no fraction.
    let is_usual = |parts: &u8| is_word && matches!(parts, 2 | 4);
    if let Some(parts) = cursor.attempt(|cursor| {
        cursor
            .take(held!(Part))
            .filter(|parts| is_usual(parts) || (has_article && !cursor.is_at_noun()))
    }) {
        return Some(ratio(1, parts));
    }
    let count = Decimal::from(i64::from(integer(cursor)?));
    parts_after(cursor, &count)
}
