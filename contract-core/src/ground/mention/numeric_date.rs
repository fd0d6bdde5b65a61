//! Dates in figures: `2027-03-05`, `03/05/27`, `5. 3. 2027`, `20270305` and `22.04.`.

use jiff::civil::Date;

use super::calendar::DayOfMonth;
use super::cursor::{Cursor, held};
use super::date_parts::{Month, Year, is_announced};
use super::named_date::days_of;
use super::reading::{Lack, Mention, Topic, Value};
use crate::ground::lexicon::Term;
use crate::ground::locale::DateOrder;
use crate::ground::token::Gap;

#[derive(Clone, Copy)]
enum Field<'a> {
    Digits(&'a str),
    Month(i8),
}

impl Field<'_> {
    fn day(self) -> Option<i8> {
        if let Self::Digits(digits) = self {
            digits.parse().ok().filter(|_| digits.len() <= 2)
        } else {
            None
        }
    }

    fn month(self) -> Option<i8> {
        if let Self::Month(month) = self { Some(month) } else { self.day() }
    }

    fn year(self, cursor: Cursor<'_>) -> Option<Year> {
        if let Self::Digits(digits) = self { Year::of_digits(digits, cursor) } else { None }
    }

    fn is_full_year(self) -> bool {
        matches!(self, Self::Digits(digits) if digits.len() == 4)
    }
}

fn field<'a>(cursor: &mut Cursor<'a>) -> Option<Field<'a>> {
    cursor.digits().map(Field::Digits).or_else(|| cursor.take_whole(held!(Month)).map(Field::Month))
}

/// A separator, and whether spaces stand around it. A space by itself is one too.
fn separator(cursor: &mut Cursor<'_>) -> Option<(char, bool)> {
    let before = Some(cursor.gap()).filter(|gap| *gap <= Gap::Space)?;
    let Some(mark) = cursor.mark("-/.") else {
        return (before == Gap::Space).then_some((' ', true));
    };
    cursor.is_close().then_some((mark, before == Gap::Space || !cursor.is_glued()))
}

/// What three fields mean in one order.
pub(super) struct Ordered {
    pub(super) order: DateOrder,
    /// Two, if the century is in question.
    dates: Vec<Date>,
    lack: Lack,
}

/// Three fields, with each order in which they are a date.
pub(super) struct Fields {
    pub(super) readings: Vec<Ordered>,
    separator: char,
    is_spaced: bool,
}

pub(super) fn three_fields(cursor: &mut Cursor<'_>) -> Option<Fields> {
    let (first, (mark, is_spaced)) = (field(cursor)?, separator(cursor)?);
    let second = field(cursor)?;
    let (_, is_also_spaced) = separator(cursor).filter(|(again, _)| *again == mark)?;
    let third = field(cursor)?;
    let fields = [first, second, third];
    let is_spaced = is_spaced || is_also_spaced;
    let has_name = fields.iter().any(|field| matches!(field, Field::Month(_)));
    let has_full_year = fields.iter().any(|field| field.is_full_year());
    let is_padded =
        fields.iter().all(|field| matches!(field, Field::Digits(digits) if digits.len() == 2));
    let runs_on = mark != ' '
        && cursor.links_digits(mark.encode_utf8(&mut [0; 4]))
        && !starts_range(*cursor, mark);
    if runs_on || (is_spaced && (has_name || !(has_full_year || is_padded && mark == '/'))) {
        return None;
    }
    let date = |order, [year, month, day]: [Field<'_>; 3]| {
        let (year, month, day) = (year.year(*cursor)?, month.month()?, day.day()?);
        let dates: Vec<_> =
            year.numbers().filter_map(|year| Date::new(year, month, day).ok()).collect();
        (!dates.is_empty()).then_some(Ordered { order, dates, lack: year.lack })
    };
    let mut readings = vec![
        date(DateOrder::Day, [third, second, first]),
        date(DateOrder::Month, [third, first, second]),
        date(DateOrder::Year, [first, second, third]),
    ];
    // With the month by name and the year in full, any order is clear.
    if has_name && has_full_year {
        let others = [[first, third, second], [second, first, third], [second, third, first]];
        readings.extend(others.map(|fields| date(DateOrder::Year, fields)));
    }
    let is_dated = has_full_year || is_padded || has_name;
    let readings: Vec<_> = readings.into_iter().flatten().collect();
    (!readings.is_empty() || (is_dated && !is_spaced)).then_some(Fields {
        readings,
        separator: mark,
        is_spaced,
    })
}

/// As in `2027-03-05-2027-03-09`.
fn starts_range(mut cursor: Cursor<'_>, mark: char) -> bool {
    mark == '-'
        && cursor.mark("-").is_some()
        && cursor.digits().is_some()
        && cursor.links_digits("-")
}

pub(super) fn numeric_date(cursor: &mut Cursor<'_>, follows_weekday: bool) -> Option<Mention> {
    let two_fields = |cursor: &mut Cursor<'_>| without_year(cursor, follows_weekday);
    cursor
        .attempt(with_year)
        .or_else(|| cursor.attempt(two_fields))
        .or_else(|| cursor.attempt(compact))
}

fn with_year(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = cursor.at;
    let Fields { mut readings, separator, is_spaced } = three_fields(cursor)?;
    let mut keep = |is_kept: &dyn Fn(DateOrder) -> bool| {
        // A date that is none in the usual order is read in the order in which it is one.
        if readings.iter().any(|reading| is_kept(reading.order)) {
            readings.retain(|reading| is_kept(reading.order));
        }
    };
    let has_name = (start..cursor.at)
        .any(|at| cursor.moved_to(at).sees_that(|term| matches!(term, Term::Month(_))));
    let puts_year_first =
        cursor.source.glossary.language().is_some_and(|language| language.calendar.is_none());
    match cursor.customs().date_order {
        Some(usual) => keep(&|order| order == usual),
        None if puts_year_first => {}
        None if separator == '.' => keep(&|order| order == DateOrder::Day),
        None if separator == '-' && !has_name => {}
        None => keep(&|order| order != DateOrder::Year),
    }
    if !puts_year_first && (has_name || separator != '-') {
        keep(&|order| order != DateOrder::Year);
    }
    let lack = readings.first().map_or(Lack::Nothing, |reading| reading.lack);
    let parts = (start..cursor.at).filter(|_| separator == ' ' && is_spaced).map(|at| at..at + 1);
    // `1.2.10` is more often a version or a section.
    let may_be_version = separator == '.'
        && lack == Lack::Century
        && cursor.at - start == 5
        && [start, start + 2].iter().any(|at| cursor.tokens().text(*at).len() == 1)
        && cursor.customs().usual_mark != Some(',')
        && !is_announced(*cursor);
    let dates = readings.into_iter().flat_map(|reading| reading.dates).map(Value::Date);
    Some(
        Mention::new(Topic::Date, start..cursor.at)
            .meaning(dates)
            .lacking(lack)
            .doubted_if(may_be_version)
            .or_parts(parts.collect()),
    )
}

/// `11/20` is a date by itself. `7.6` and `7-6` are numbers, unless a word announces a date.
fn without_year(cursor: &mut Cursor<'_>, follows_weekday: bool) -> Option<Mention> {
    let start = cursor.at;
    let is_announced = follows_weekday || is_announced(*cursor);
    let first = Field::Digits(cursor.digits()?).day()?;
    let mark = cursor.glued_mark("/.-")?;
    let is_spaced = !cursor.is_glued();
    let second = Field::Digits(cursor.is_close().then(|| cursor.digits())??).day()?;
    // 3.18号 is a date, and 3-5日 a range.
    if !is_spaced && mark != '-' && !cursor.is_at_unit() && cursor.eat(Term::DayMark) {
        let day = DayOfMonth::Numbered(second);
        return Some(days_of(Month { number: first, year: None }, &[day], start, *cursor));
    }
    let writes_comma = cursor.customs().usual_mark == Some(',');
    let is_closed = mark == '.'
        && writes_comma
        && !cursor.links_digits(".")
        && cursor.glued_mark(".").is_some();
    let is_time =
        cursor.sees_that(|term| matches!(term, Term::Meridiem(_) | Term::Clock | Term::Month(_)));
    let is_other = cursor.is_at_unit()
        || is_time
        || cursor.links_digits("/.,:")
        || (mark == '-' && cursor.links_digits("-"));
    let is_date =
        is_closed || (!is_spaced && (mark == '/' || (is_announced && !cursor.is_at_noun())));
    if !is_date || (is_other && !is_closed) || cursor.moved_to(start).currency_before().is_some() {
        return None;
    }
    let dates =
        |number, day| Month { number, year: None }.dates(DayOfMonth::Numbered(day), *cursor);
    let (day_first, month_first) = (dates(second, first), dates(first, second));
    let dates = match cursor.customs().date_order.or(is_closed.then_some(DateOrder::Day)) {
        Some(DateOrder::Day) if !day_first.is_empty() => day_first,
        Some(DateOrder::Month | DateOrder::Year) if !month_first.is_empty() => month_first,
        _ => [day_first, month_first].concat(),
    };
    let mut mention =
        Mention::new(Topic::Date, start..cursor.at).meaning(dates.into_iter().map(Value::Date));
    if mark != '/' && !is_closed {
        let parts = if mark == '.' {
            std::iter::once(start..cursor.at).collect()
        } else {
            vec![start..start + 1, start + 2..cursor.at]
        };
        mention = mention.or_parts(parts);
    } else if is_closed && !is_spaced && !is_announced {
        mention = mention.or_parts(std::iter::once(start..cursor.at - 1).collect());
    }
    (!mention.readings.is_empty()).then(|| mention.lacking(Lack::Year))
}

/// Eight digits. They are a number as well, and only that beside a currency.
fn compact(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = *cursor;
    let digits = cursor.digits().filter(|digits| digits.len() == 8)?;
    if start.currency_before().is_some() || cursor.is_at_unit() {
        return None;
    }
    let date = |year: &str, month: &str, day: &str| {
        let year = year.parse().ok().filter(|year| (1900..2100).contains(year))?;
        Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()
    };
    let (first, second, year) = (&digits[..2], &digits[2..4], &digits[4..]);
    let order = cursor.customs().date_order;
    let dates = match date(&digits[..4], &digits[4..6], &digits[6..]) {
        Some(date) => vec![Some(date)],
        None if order == Some(DateOrder::Day) => vec![date(year, second, first)],
        None if order == Some(DateOrder::Month) => vec![date(year, first, second)],
        None if is_announced(start) => vec![date(year, second, first), date(year, first, second)],
        None => return None,
    };
    let mention = Mention::new(Topic::Date, start.at..cursor.at)
        .meaning(dates.into_iter().flatten().map(Value::Date));
    (!mention.readings.is_empty()).then(|| mention.lacking(Lack::Nothing))
}
