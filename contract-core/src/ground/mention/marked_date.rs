//! Dates whose parts each have a mark, from the year down: 2027年3月5日, 下个月3号 and 月底.

use super::calendar::DayOfMonth;
use super::cursor::{Cursor, held};
use super::date_parts::{Month, Year, day, period, weekday};
use super::named_date::days_of;
use super::reading::{Lack, Mention, Topic};
use super::spelled::{digit_by_digit, integer};
use crate::ground::lexicon::Term;
use crate::ground::token::Class;
use crate::text::Unit;

pub(super) fn marked_date(cursor: &mut Cursor<'_>) -> Option<Mention> {
    cursor.attempt(|cursor| {
        let start = cursor.at;
        let is_lunar = cursor.eat(Term::Lunar);
        cursor.attempt(|cursor| (is_lunar && cursor.eat(Term::Of)).then_some(()));
        // 腊月 names its month as well.
        if cursor.attempt(|cursor| marked_day(cursor, false).filter(|_| is_lunar)).is_some() {
            return Some(Mention::new(Topic::Date, start..cursor.at));
        }
        let mention = from_year(cursor, start)?;
        Some(if is_lunar { Mention::new(Topic::Date, mention.tokens) } else { mention })
    })
}

fn from_year(cursor: &mut Cursor<'_>, start: usize) -> Option<Mention> {
    let year = cursor.attempt(year);
    cursor.attempt(|cursor| (year.is_some() && cursor.eat(Term::Of)).then_some(()));
    let Some(month) = cursor.attempt(|cursor| month(cursor, year)) else {
        // 年底, 明年初
        let year =
            year.or_else(|| cursor.eat(Term::YearMark).then(|| Year::shifted(cursor.today, 0)))?;
        let (day, is_vague) = edge(cursor).filter(|_| year.lack != Lack::Century)?;
        let month =
            Month { number: if day == DayOfMonth::Last { 12 } else { 1 }, year: Some(year) };
        return Some(days_of(month, &[day], start, *cursor).doubted_if(is_vague));
    };
    let month_only = Mention::new(Topic::Date, start..cursor.at);
    let after_month = *cursor;
    cursor.eat(Term::Of);
    if let Some(day) = cursor.attempt(nth_weekday) {
        return Some(days_of(month, &[day], start, *cursor));
    }
    if let Some((day, is_vague)) = edge(cursor) {
        // 十月初一 is a day of the lunar calendar.
        let is_lunar =
            is_vague && cursor.class() == Some(Class::Character) && integer(cursor).is_some();
        let mention = days_of(month, &[day], start, *cursor).doubted_if(is_vague);
        return Some(if is_lunar { Mention::new(Topic::Date, mention.tokens) } else { mention });
    }
    let is_named = after_month.tokens().class(after_month.at - 2) == Some(Class::Digits)
        || month.lack() != Lack::Everything;
    if let Some(first) = cursor.attempt(|cursor| marked_day(cursor, is_named)) {
        let mut days = vec![DayOfMonth::Numbered(first)];
        days.extend(cursor.attempt(|cursor| end_of_range(cursor, first)).map(DayOfMonth::Numbered));
        return Some(days_of(month, &days, start, *cursor));
    }
    // 2027年3月 is no date, and its parts are no numbers.
    *cursor = after_month;
    year.map(|_| month_only)
}

pub(super) fn year(cursor: &mut Cursor<'_>) -> Option<Year> {
    if let Some((_, years)) =
        cursor.attempt(|cursor| period(cursor).filter(|(unit, _)| *unit == Unit::Years))
    {
        return (cursor.tokens().class(cursor.at - 1) == Some(Class::Character))
            .then(|| Year::shifted(cursor.today, years));
    }
    let year = if let Some(era) = cursor.take(held!(Era)) {
        // An era's first year is 元年.
        let is_first = cursor.take(held!(Currency)).is_some();
        Year::stated(era.checked_add(if is_first { 1 } else { integer(cursor)? })?)
    } else {
        let one_by_one = |cursor: &mut Cursor<'_>| {
            Some(digit_by_digit(cursor)).filter(|_| cursor.sees(Term::YearMark))
        };
        let digits = cursor.digits().map(str::to_owned).or_else(|| cursor.attempt(one_by_one));
        match digits {
            Some(digits) => Year::of_digits(&digits, *cursor)?,
            None => Year::stated(integer(cursor).filter(|year| (1000..3000).contains(year))?),
        }
    };
    cursor.eat(Term::YearMark).then_some(year)
}

fn month(cursor: &mut Cursor<'_>, year: Option<Year>) -> Option<Month> {
    let by_number = |cursor: &mut Cursor<'_>| {
        let number = integer(cursor)?.try_into().ok().filter(|month| (1..=12).contains(month))?;
        cursor.eat(Term::MonthMark).then_some(number)
    };
    let is_numeral = cursor.class()? == Class::Character;
    if let Some(number) =
        cursor.attempt(by_number).or_else(|| is_numeral.then(|| cursor.take(held!(Month)))?)
    {
        return Some(Month { number, year });
    }
    (is_numeral && year.is_none()).then_some(())?;
    let this_month = |cursor: &mut Cursor<'_>| {
        (cursor.eat(Term::MonthMark) && cursor.peek(edge).is_some()).then_some((Unit::Months, 0))
    };
    let (unit, shift) = period(cursor).or_else(|| this_month(cursor))?;
    Month::shifted(cursor.today, shift).filter(|_| unit == Unit::Months)
}

/// The end or the start of a month or year, and whether the word for it means several days.
fn edge(cursor: &mut Cursor<'_>) -> Option<(DayOfMonth, bool)> {
    let start = cursor.at;
    let day = cursor.take(|term| match term {
        Term::End => Some(DayOfMonth::Last),
        Term::Start => Some(DayOfMonth::Numbered(1)),
        _ => None,
    })?;
    Some((day, day != DayOfMonth::Last && cursor.at - start < 3))
}

/// As 第一个周六 and 最后一个星期五.
fn nth_weekday(cursor: &mut Cursor<'_>) -> Option<DayOfMonth> {
    let nth = if cursor.eat(Term::Last) {
        -1
    } else {
        cursor.eat(Term::Nth).then(|| day(cursor))??.number
    };
    cursor.eat(Term::Filler);
    Some(DayOfMonth::Nth(nth, weekday(cursor)?.0))
}

/// After a month's number, the day can do without its mark: 八月十五.
fn marked_day(cursor: &mut Cursor<'_>, may_lack_mark: bool) -> Option<i8> {
    let day = day(cursor)?.number;
    let is_count = cursor.is_at_unit() || cursor.sees(Term::Clock) || cursor.links_digits(".:");
    (cursor.eat(Term::DayMark) || (may_lack_mark && !is_count)).then_some(day)
}

/// As in 3月3-5日.
fn end_of_range(cursor: &mut Cursor<'_>, first: i8) -> Option<i8> {
    cursor.eat_any(&[Term::To, Term::And, Term::Or]).then_some(())?;
    marked_day(cursor, false).filter(|last| *last > first)
}
