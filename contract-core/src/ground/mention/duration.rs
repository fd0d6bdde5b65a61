//! Lengths of time: "an hour and a half", `1h30`, "thirty (30) days" and 两个半小时.

use std::ops::Range;

use super::count::{Count, count, repeated_in_brackets};
use super::cursor::Cursor;
use super::edges::continues_code;
use super::face::two_digits;
use super::fraction::and_a_fraction;
use super::reading::{Length, Mention, Topic, Value};
use super::sign::sign;
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};
use crate::text::{Decimal, Unit};

/// So many of one unit.
pub(super) struct Stretch {
    /// The writer meant one of these.
    counts: Vec<Decimal>,
    unit: Unit,
    /// One of what is counted, which for a fortnight is two of its unit.
    one: Length,
    pub(super) counted: Counted,
    parts: Vec<Range<usize>>,
    pub(super) is_rough: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Counted {
    Time,
    Nights,
    WorkingDays,
}

/// A duration in one unit or in several, from the largest down.
pub(super) struct Duration {
    pub(super) first: Stretch,
    /// The smallest unit, if it has several.
    last: Option<Length>,
    /// The writer meant one of these.
    pub(super) lengths: Vec<Length>,
}

pub(super) fn duration_mention(mut cursor: Cursor<'_>) -> Option<Mention> {
    (!continues_code(cursor)).then_some(())?;
    let Duration { first, last, lengths } = duration(&mut cursor)?;
    // For a field that declares no unit, it is a number in a unit that it was written in.
    let units = [Some(&first.one), last.as_ref()].into_iter().flatten();
    let numbers: Vec<_> = units
        .flat_map(|unit| lengths.iter().filter_map(|length| length.counted_in(unit)))
        .collect();
    let sign = sign(&mut cursor, &Count::default());
    let signed = |length: &Length| {
        let factors = sign.applied_to(&[1.into()]);
        factors.iter().filter_map(|factor| length.times(factor)).collect::<Vec<_>>()
    };
    let mut mention = Mention::new(Topic::Duration, cursor.covered())
        .meaning(sign.applied_to(&numbers).into_iter().map(Value::Number))
        .meaning(lengths.iter().flat_map(signed).map(Value::from))
        .doubted_if(first.is_rough)
        .or_parts(first.parts);
    mention.ending.unit = Some(first.one.into());
    Some(mention)
}

/// As `Duration: 1:30:00`. With two fields, they are hours and minutes or minutes and seconds.
pub(super) fn stopwatch(mut cursor: Cursor<'_>) -> Option<Mention> {
    cursor.before_mark(":").unwrap_or(cursor).before(Term::Lasting)?;
    let mut total: i64 = cursor.digits()?.parse::<u16>().ok()?.into();
    let mut fields = 1;
    while fields < 3 && cursor.links_digits(":") {
        cursor.at += 1;
        total = total * 60 + i64::from(two_digits(&mut cursor).filter(|count| *count < 60)?);
        fields += 1;
    }
    let units: &[Unit] =
        if fields == 3 { &[Unit::Seconds] } else { &[Unit::Minutes, Unit::Seconds] };
    let lengths = units.iter().filter_map(|unit| Length::of(*unit).times(&total.into()));
    (fields > 1)
        .then(|| Mention::new(Topic::Duration, cursor.covered()).meaning(lengths.map(Value::from)))
}

pub(super) fn duration(cursor: &mut Cursor<'_>) -> Option<Duration> {
    let start = cursor.at;
    let mut first = cursor.attempt(stretch)?;
    let end_of_first = cursor.at;
    let mut lengths: Vec<_> =
        first.counts.iter().filter_map(|count| first.one.times(count)).collect();
    let (mut lowest, mut last) = (first.unit, None);
    while let Some(next) = cursor.attempt(|cursor| smaller_stretch(cursor, lowest)) {
        let added = next.counts.first().and_then(|count| next.one.times(count));
        lengths = lengths.iter().filter_map(|length| length.plus(added.as_ref()?)).collect();
        (lowest, last) = (next.unit, Some(next.one));
    }
    // In "2 hours, 15 minutes break", the comma may part two durations.
    let has_comma = last.is_some() && cursor.tokens().text(end_of_first) == ",";
    if has_comma && cursor.is_close() && cursor.class() == Some(Class::Word) {
        first.parts = vec![start..end_of_first, end_of_first + 1..cursor.at];
    }
    (!cursor.runs_on()).then_some(Duration { first, last, lengths })
}

fn smaller_stretch(cursor: &mut Cursor<'_>, above: Unit) -> Option<Stretch> {
    let follows_hours = above == Unit::Hours && cursor.is_close();
    let minutes = |cursor: &mut Cursor<'_>| {
        let is_glued = cursor.is_glued();
        let digits = cursor
            .digits()
            .filter(|digits| follows_hours && digits.len() == 2 && *digits < "60")?;
        (is_glued || !(cursor.is_at_noun() || cursor.links_digits(".,:/-"))).then_some(())?;
        let (counts, unit) = (vec![Decimal::parse(digits)?], Unit::Minutes);
        Some(Stretch {
            counts,
            unit,
            one: Length::of(unit),
            counted: Counted::Time,
            parts: Vec::new(),
            is_rough: false,
        })
    };
    let named = |cursor: &mut Cursor<'_>| {
        cursor.attempt(|cursor| cursor.glued_mark(",").filter(|_| cursor.gap() == Gap::Space));
        cursor.is_close().then_some(())?;
        cursor.eat_any(&[Term::And, Term::Number(0)]);
        let next = stretch(cursor)?;
        // "2 weeks and 3 hours a day" is no sum, and neither is 2年3月.
        let is_next_lower = match above {
            Unit::Years | Unit::Months => next.unit >= Unit::Days,
            Unit::Weeks => next.unit == Unit::Days,
            _ => true,
        };
        let is_rate = cursor.is_close() && cursor.sees(Term::Per);
        (next.unit < above && is_next_lower && next.counted == Counted::Time && !is_rate)
            .then_some(next)
    };
    cursor.attempt(named).or_else(|| cursor.attempt(minutes))
}

fn stretch(cursor: &mut Cursor<'_>) -> Option<Stretch> {
    let start = *cursor;
    let Count { values: mut counts, parts, is_rough, .. } =
        count(cursor).or_else(|| article(cursor).then(|| Count::of(Some(1.into()))))?;
    let is_in_digits = cursor.tokens().class(cursor.at - 1) == Some(Class::Digits);
    let is_fraction = counts.first().is_some_and(|count| *count < 1.into());
    cursor.attempt(|cursor| repeated_in_brackets(cursor, &counts));
    let is_glued = cursor.is_glued();
    cursor.glued_mark("-");
    if is_fraction {
        cursor.eat(Term::Of);
        cursor.eat_any(&[Term::A, Term::Number(1)]);
    }
    let has_filler = cursor.eat(Term::Filler);
    let mut half = (has_filler && cursor.eat(Term::AndAHalf)).then(one_half).flatten();
    // 3月 is March and 2027年 is a year, but 3个月 and 半月 are durations.
    let is_year = counts.first().is_some_and(|count| *count >= 1000.into());
    let names_date = cursor.peek(|cursor| {
        cursor.take_whole(|term| {
            (term == Term::MonthMark || term == Term::YearMark && is_year).then_some(())
        })
    });
    if (names_date.is_some() && !has_filler && !is_fraction)
        || (cursor.gap() >= Gap::Wide && is_in_digits && !is_wrapped(*cursor))
    {
        return None;
    }
    // "A second room" is no time.
    if start.sees(Term::A) && !is_fraction && cursor.sees(Term::Ordinal(2)) {
        return None;
    }
    let (unit, size, counted) = cursor.take_whole(|term| match term {
        Term::Length(unit, size) => Some((unit, size, Counted::Time)),
        Term::ShortLength(unit) if is_glued && is_in_digits => Some((unit, 1, Counted::Time)),
        Term::Night => Some((Unit::Days, 1, Counted::Nights)),
        Term::WorkingDay => Some((Unit::Days, 1, Counted::WorkingDays)),
        _ => None,
    })?;
    // `$5m` is money.
    if start.currency_before().is_some() && is_glued {
        return None;
    }
    if half.is_none() {
        half = cursor.attempt(fraction_after_unit);
    }
    if let Some(fraction) = half {
        counts = counts.iter().filter_map(|count| count.plus(&fraction)).collect();
    }
    let one = Length::of(unit).times(&i64::from(size).into())?;
    Some(Stretch { counts, unit, one, counted, parts, is_rough })
}

fn one_half() -> Option<Decimal> {
    Decimal::parse("0.5")
}

/// A unit that starts a cell or a line belongs to the number before it only in running text.
fn is_wrapped(cursor: Cursor<'_>) -> bool {
    cursor.written().starts_with(char::is_lowercase)
}

/// The "an" of "an hour". In "$5 a day" and "twice a week" it means "per".
fn article(cursor: &mut Cursor<'_>) -> bool {
    let is_counted = |term| matches!(term, Term::Currency(_) | Term::Measure).then_some(());
    let is_rate = cursor.floor == Some(cursor.at)
        || cursor.behind(is_counted).is_some() && cursor.before(Term::In).is_none();
    !(is_rate && cursor.is_close()) && cursor.eat(Term::A)
}

/// As in "an hour and a half" and 三年半. In "2 days and a half hour" it has a unit of its own.
fn fraction_after_unit(cursor: &mut Cursor<'_>) -> Option<Decimal> {
    let fraction = if cursor.is_glued() && cursor.eat(Term::AndAHalf) {
        one_half()
    } else {
        and_a_fraction(cursor)?
    };
    let mut next = *cursor;
    next.eat_any(&[Term::A, Term::Filler]);
    fraction.filter(|_| !next.sees_that(|term| matches!(term, Term::Length(..))))
}
