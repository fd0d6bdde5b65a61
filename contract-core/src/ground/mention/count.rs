//! A number without its sign, currency or unit: a figure or words, with decimals, fractions and
//! scales.

use std::ops::Range;

use super::cheque::cents_of_cheque;
use super::cursor::{Cursor, held};
use super::figure::figure;
use super::fraction::{RATINGS, added_fraction, leading_fraction, parts_after, slashed};
use super::spelled::{Sum, digit_by_digit, integer, read_on, starts_rate};
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};
use crate::text::Decimal;

#[derive(Default)]
pub(super) struct Count {
    /// The writer meant one of these. It is empty if the number is vague or not understood.
    pub(super) values: Vec<Decimal>,
    /// Whether the true value may be somewhat more, as in 500余万.
    pub(super) is_rough: bool,
    /// The scale that closes it, if it has just one.
    pub(super) scale: Option<Decimal>,
    pub(super) decimals: usize,
    pub(super) has_separators: bool,
    /// The numbers that it may be instead.
    pub(super) parts: Vec<Range<usize>>,
}

impl Count {
    pub(super) fn of(value: Option<Decimal>) -> Self {
        Self { values: value.into_iter().collect(), ..Self::default() }
    }
}

pub(super) fn count(cursor: &mut Cursor<'_>) -> Option<Count> {
    let rules =
        [vague, rough, with_slash, in_digits, numeral_by_numeral, one_or_the_next, in_words];
    let mut count = rules.into_iter().find_map(|rule| cursor.attempt(rule))?;
    if cursor.attempt(unknown_rest).is_some() {
        count = Count::default();
    }
    Some(count)
}

/// As "several hundred" and 几十万.
fn vague(cursor: &mut Cursor<'_>) -> Option<Count> {
    cursor.eat(Term::Several).then_some(())?;
    cursor.take_whole(|term| matches!(term, Term::Scale(_) | Term::Dozen).then_some(()))?;
    while cursor.scale().is_some() {}
    Some(Count::default())
}

/// As "a couple of".
fn rough(cursor: &mut Cursor<'_>) -> Option<Count> {
    let value = i64::from(cursor.take(held!(Roughly))?).into();
    Some(Count { is_rough: true, ..finish(cursor, &[value], false) })
}

/// 两三 is two or three, and 三四百 is 300 or 400.
fn one_or_the_next(cursor: &mut Cursor<'_>) -> Option<Count> {
    let low = (cursor.class()? == Class::Character).then(|| cursor.take(held!(Number)))??;
    (cursor.is_glued() && low < 9 && cursor.eat(Term::Number(low + 1))).then_some(())?;
    let starts = [low, low + 1].map(|value| i64::from(value).into());
    Some(finish(cursor, &starts, false))
}

/// What makes a number unknown: a scale that is not understood, 几 in 二十几, or 五 in 三五百.
fn unknown_rest(cursor: &mut Cursor<'_>) -> Option<()> {
    let word = cursor.text().trim_end_matches('s');
    if (word.ends_with("illion") || word.ends_with("illiard")) && cursor.is_close() {
        cursor.at += 1;
        return Some(());
    }
    let follows_numeral = cursor.tokens().class(cursor.at - 1) == Some(Class::Character)
        && !cursor.sees(Term::Headcount)
        && !starts_rate(*cursor);
    let numeral = |cursor: &mut Cursor<'_>| {
        let is_numeral = cursor.is_glued() && cursor.class()? == Class::Character;
        is_numeral.then(|| {
            cursor.take_whole(|term| match term {
                Term::Scale(_) | Term::Several => Some(()),
                Term::Number(_) => follows_numeral.then_some(()),
                _ => None,
            })
        })?
    };
    cursor.attempt(numeral)?;
    while cursor.attempt(numeral).is_some() {}
    Some(())
}

/// As `3/4`. `4/5` may also be a rating, of which people want the four.
fn with_slash(cursor: &mut Cursor<'_>) -> Option<Count> {
    let (numerator, denominator) = slashed(cursor)?;
    let fraction = Decimal::from(numerator).divided_by(&denominator.into());
    let mut count = finish(cursor, fraction.as_slice(), false);
    count.values.extend(RATINGS.contains(&denominator).then(|| numerator.into()));
    Some(count)
}

fn in_digits(cursor: &mut Cursor<'_>) -> Option<Count> {
    let start = *cursor;
    let figure = figure(cursor)?;
    let end_of_figure = cursor.at;
    let mut count = finish(cursor, &figure.values, !figure.has_separators);
    if cursor.at == end_of_figure
        && let Some(Letters { power, may_be_unit }) = [exponent, money_scale, short_scale]
            .into_iter()
            .find_map(|rule| cursor.attempt(|cursor| rule(cursor, start, figure.decimals)))
    {
        let scale = Decimal::power_of_ten(power);
        count.values = figure.values.iter().filter_map(|value| value.times(&scale)).collect();
        count.values.extend(figure.values.into_iter().filter(|_| may_be_unit));
        count.scale = Some(scale);
    }
    let parts = figure.parts.into_iter();
    // The scale belongs to the last of them.
    let parts =
        parts.map(|part| if part.end == end_of_figure { part.start..cursor.at } else { part });
    Some(Count {
        decimals: figure.decimals,
        has_separators: figure.has_separators,
        parts: parts.chain(count.parts).collect(),
        ..count
    })
}

/// A power of ten that a few letters give to the figure at `start`.
struct Letters {
    power: i8,
    /// Whether they may be a unit or a code instead.
    may_be_unit: bool,
}

/// As `1.5e-3`. Without decimals or a sign, `2e6` is more often a code.
fn exponent(cursor: &mut Cursor<'_>, _: Cursor<'_>, decimals: usize) -> Option<Letters> {
    (cursor.is_glued() && cursor.text() == "e").then(|| cursor.at += 1)?;
    let sign = cursor.glued_mark("+-");
    let power: i8 = cursor.glued_digits()?.parse().ok()?;
    let power = if sign == Some('-') { -power } else { power };
    let is_whole = !cursor.runs_on() && !cursor.links_digits("-/");
    (is_whole && (decimals > 0 || sign.is_some())).then_some(Letters { power, may_be_unit: false })
}

/// As `$2.5T` and `Rs 5 Cr`. After a price, the same letters are a tax code or a credit.
fn money_scale(cursor: &mut Cursor<'_>, start: Cursor<'_>, decimals: usize) -> Option<Letters> {
    let (_, currency) = start.currency_before().filter(|_| cursor.is_close())?;
    let (is_price, is_glued) = (decimals == 2, cursor.is_glued());
    let power = cursor.take_whole(|term| match term {
        Term::MoneyScale(power) if is_glued || !is_price => Some(power),
        Term::RupeeScale(power) if currency.sees(Term::Rupee) => Some(power),
        _ => None,
    })?;
    Some(Letters { power, may_be_unit: is_price })
}

/// As `5k` and `$1.2m`.
fn short_scale(cursor: &mut Cursor<'_>, start: Cursor<'_>, decimals: usize) -> Option<Letters> {
    let (is_glued, is_unit) = (cursor.is_glued(), cursor.sees(Term::Measure));
    let is_capital = |letters: &str| letters.chars().all(char::is_uppercase);
    let (is_letter, is_in_capitals) = (cursor.text().len() == 1, is_capital(cursor.written()));
    let is_beside = cursor.is_close() || (cursor.gap() == Gap::Wide && cursor.written() == "k");
    let power = is_beside.then(|| cursor.take_whole(held!(ShortScale)))??;
    if cursor.peek(Cursor::glued_digits).is_some()
        || cursor.sees(Term::Per) && cursor.is_glued() && is_unit
    {
        return None;
    }
    let currency = start.currency_before();
    let is_money = currency.is_some() || cursor.currency_after().is_some();
    // A receipt shouts its units and its tax codes: `MILK 500G 4.99 B`.
    let word_before =
        start.moved_to(currency.map_or(start.at, |(_, sign)| sign.at).wrapping_sub(1));
    let is_shouted = is_in_capitals
        && (decimals == 2 && !is_money
            || word_before.written().len() > 1 && is_capital(word_before.written()));
    let may_be_unit = match (is_money, is_glued) {
        // `$5m`, and `MILK $4.99B`
        (true, true) => is_shouted && decimals == 2,
        // `$5 m`, and `$4.99 B`
        (true, false) => is_letter && (decimals == 2 || power == 9),
        // Chinese types `5w` for 五万, and for five watts.
        (false, true) if power == 4 => true,
        // `5M`
        (false, true) if is_in_capitals && is_letter => is_shouted,
        // `5m users`, but not `5mm` or `500g`
        (false, true) if is_unit => {
            (cursor.is_at_noun() && is_letter && power == 6).then_some(true)?
        }
        // `5k`
        (false, true) => false,
        // `5 k`
        (false, false) => (power == 3).then_some(is_in_capitals)?,
    };
    Some(Letters { power, may_be_unit })
}

/// As 二〇二七.
fn numeral_by_numeral(cursor: &mut Cursor<'_>) -> Option<Count> {
    let is_numeral = cursor.class()? != Class::Word;
    let digits = digit_by_digit(cursor);
    (is_numeral && digits.len() > 2).then(|| Count::of(Decimal::parse(&digits)))
}

fn in_words(cursor: &mut Cursor<'_>) -> Option<Count> {
    if let Some(fraction) = cursor.attempt(leading_fraction) {
        return Some(finish(cursor, &[fraction], false));
    }
    let is_scale = |term| matches!(term, Term::Scale(_) | Term::Dozen);
    let mut sum = Sum::default();
    if cursor
        .attempt(|cursor| (cursor.eat(Term::A) && cursor.sees_that(is_scale)).then_some(()))
        .is_some()
    {
        sum = Sum::of(1.into());
    }
    read_on(cursor, &mut sum);
    (!sum.is_empty()).then_some(())?;
    if let Some(fraction) = cursor.attempt(|cursor| parts_after(cursor, &sum.total(false)?)) {
        return Some(finish(cursor, fraction.as_slice(), false));
    }
    Some(rest(cursor, sum, true))
}

/// Reads what follows the start of a number, once for each value that the start may have.
fn finish(cursor: &mut Cursor<'_>, starts: &[Decimal], is_whole: bool) -> Count {
    let (before, mut count) = (*cursor, Count::default());
    for start in starts {
        *cursor = before;
        let mut sum = Sum::of(start.clone());
        if *start < 1.into() {
            cursor.attempt(|cursor| {
                cursor.eat(Term::Of);
                cursor.eat(Term::A);
                cursor.sees_that(|term| matches!(term, Term::Scale(_) | Term::Dozen)).then_some(())
            });
        }
        read_on(cursor, &mut sum);
        let earlier = std::mem::take(&mut count.values);
        count = rest(cursor, sum, is_whole);
        count.values.splice(..0, earlier);
    }
    count
}

/// Decimals in words, added fractions, and the scales after those.
fn rest(cursor: &mut Cursor<'_>, mut sum: Sum, is_whole: bool) -> Count {
    let (mut is_known, mut parts) = (true, Vec::new());
    let fraction = cursor
        .attempt(|cursor| is_whole.then(|| decimals(cursor))?.map(Some))
        .or_else(|| {
            let cents = cursor.attempt(cents_of_cheque)?;
            parts = cents.parts;
            Some(cents.value)
        })
        .or_else(|| cursor.attempt(|cursor| added_fraction(cursor, &sum)));
    if let Some(fraction) = fraction {
        is_known = fraction.and_then(|fraction| sum.add_fraction(&fraction)).is_some();
        raise_on(cursor, &mut sum);
    }
    // A scale can stand past a word for "and more", past the currency, or past a repeat in
    // brackets: `75 USD millones` and "five (5) million".
    let mut is_rough = false;
    cursor.attempt(|cursor| {
        let is_odd = cursor.eat(Term::Odd);
        let is_past_currency = !is_odd
            && cursor.class()? != Class::Character
            && cursor.take(held!(Currency)).is_some();
        let is_spelled = cursor.tokens().class(cursor.at - 1) == Some(Class::Word);
        let is_past_repeat = is_spelled
            && cursor.next().class() == Some(Class::Digits)
            && cursor
                .attempt(|cursor| repeated_in_brackets(cursor, &[sum.total(false)?]))
                .is_some();
        let has_scale = cursor.is_close() && cursor.peek(Cursor::scale)? > 3;
        (has_scale && (is_odd || is_past_currency || is_past_repeat)).then(|| {
            is_rough = is_odd;
            raise_on(cursor, &mut sum);
        })
    });
    let abridges = cursor
        .source
        .glossary
        .language()
        .is_none_or(|language| !language.counts_last_digit_as_units);
    let mut scale = sum.last_power().filter(|_| sum.is_scaled_count()).map(Decimal::power_of_ten);
    let mut total = sum.total(abridges).filter(|_| is_known);
    if let Some(factor) = cursor.attempt(factor) {
        total = total.and_then(|total| total.times(&factor));
        scale = Some(factor);
    }
    Count { is_rough, scale, parts, ..Count::of(total) }
}

/// As agreements write it: "thirty (30) days".
pub(super) fn repeated_in_brackets(cursor: &mut Cursor<'_>, values: &[Decimal]) -> Option<()> {
    cursor.mark("(")?;
    count(cursor).filter(|again| again.values == values)?;
    cursor.mark(")").map(|_| ())
}

fn raise_on(cursor: &mut Cursor<'_>, sum: &mut Sum) {
    while let Some(raised) = cursor.attempt(|cursor| {
        let mut raised = sum.clone();
        raised.raise(cursor.scale()?).map(|()| raised)
    }) {
        *sum = raised;
    }
}

/// A dozen, or the million in `MEUR`.
fn factor(cursor: &mut Cursor<'_>) -> Option<Decimal> {
    (cursor.is_close() || cursor.class()? == Class::Word).then(|| {
        cursor.take_whole(|term| match term {
            Term::Dozen => Some(12.into()),
            Term::ScaledCurrency(power) => Some(Decimal::power_of_ten(power)),
            _ => None,
        })
    })?
}

/// The decimals after a word for the point.
fn decimals(cursor: &mut Cursor<'_>) -> Option<Decimal> {
    (cursor.is_close() && cursor.eat(Term::Point) && cursor.is_close()).then_some(())?;
    // 八点两位 is two people at eight.
    (!cursor.sees(Term::Headcount)).then_some(())?;
    let mut digits = cursor.digits().map_or_else(|| digit_by_digit(cursor), str::to_owned);
    if digits.is_empty() && cursor.class()? == Class::Word {
        digits = integer(cursor)?.to_string();
    }
    // 三点五十 is a time of day.
    (!cursor.sees(Term::Scale(1))).then(|| Decimal::parse(&format!("0.{digits}")))?
}
