//! A whole date: one of its spellings, with the weekday beside it or a duration that moves it.

use jiff::civil::Weekday;

use super::calendar::moved;
use super::cursor::Cursor;
use super::date_parts::{in_same_week, weekday};
use super::edges::continues_code;
use super::marked_date::marked_date;
use super::moved_date::{counts_days, moved_date};
use super::named_date::named_date;
use super::numeric_date::numeric_date;
use super::reading::{Lack, Mention, Value};
use super::relative_date::{
    DayOfWeek, dated, day_of_week, end_of_week, holiday, lone_day, named_day,
};
use super::time::time;
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};
use crate::text::Unit;

pub(super) fn date(cursor: Cursor<'_>) -> Option<Mention> {
    (!continues_code(cursor)).then_some(())?;
    let candidates = [cursor.peek(unmoved), cursor.peek(moved_with_weekday)];
    let mention = candidates.into_iter().flatten().max_by_key(|mention| mention.tokens.end)?;
    let after = cursor.moved_to(mention.tokens.end);
    let leads_time = after.text() == "t" && after.next().peek(Cursor::glued_digits).is_some()
        || after.links_digits(":") && mention.ending.lack == Some(Lack::Nothing);
    let is_doubtful = is_of_something_else(&mention, after);
    (leads_time || !after.runs_on()).then(|| mention.doubted_if(is_doubtful))
}

/// As "the 5th of Ramadan" and "the last Friday of the year", whose rest was not understood.
fn is_of_something_else(mention: &Mention, mut after: Cursor<'_>) -> bool {
    let has_of = after.class() == Some(Class::Word) && after.eat(Term::Of);
    after.eat(Term::The);
    has_of && after.is_at_noun() && mention.ending.lack.is_some_and(Lack::lacks_month)
}

fn unmoved(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = *cursor;
    let rules = [from_weekday, before_weekday, named_day, holiday, end_of_week];
    let read = rules.into_iter().filter_map(|rule| start.peek(rule));
    let mut mention = read.max_by_key(|mention| mention.tokens.end)?;
    cursor.at = mention.tokens.end;
    // In Britain, "tomorrow week" is a week from tomorrow.
    let is_short =
        mention.tokens.len() == 1 && cursor.is_close() && cursor.class() == Some(Class::Word);
    if is_short
        && !cursor.next().is_at_noun()
        && !cursor.next().sees(Term::Of)
        && cursor.eat(Term::Length(Unit::Weeks, 1))
    {
        let dates: Vec<_> = mention.dates().filter_map(|date| moved(date, 0, 7)).collect();
        mention = dated(dates, start.at, *cursor);
    }
    Some(mention)
}

/// A date of the calendar, in any spelling.
fn of_calendar(cursor: &mut Cursor<'_>, weekday: Option<Weekday>) -> Option<Mention> {
    let start = *cursor;
    let spellings = [
        start.peek(|cursor| lone_day(cursor, weekday)),
        start.peek(marked_date),
        start.peek(named_date),
        start.peek(|cursor| numeric_date(cursor, weekday.is_some())),
    ];
    let mention = spellings.into_iter().flatten().max_by_key(|mention| mention.tokens.end)?;
    cursor.at = mention.tokens.end;
    Some(mention)
}

/// Keeps the readings that fall on `weekday`, and says whether there are any.
fn narrow(mention: &mut Mention, weekday: Weekday) -> bool {
    let dates: Vec<_> = mention.dates().filter(|date| date.weekday() == weekday).collect();
    let is_range = mention.readings.iter().filter(|reading| !reading.is_ambiguous).count() > 1;
    if !dates.is_empty() && !is_range {
        mention.readings.clear();
        mention.add(dates.iter().copied().map(Value::Date));
    }
    !dates.is_empty()
}

/// As 3月5日（周五） and "5 March (Friday)". A weekday that does not fit is another date.
fn before_weekday(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let mut mention = of_calendar(cursor, None)?;
    cursor.attempt(|cursor| {
        cursor.is_close().then_some(())?;
        let mark =
            cursor.attempt(|cursor| cursor.peek(weekday).is_none().then(|| cursor.mark("(,"))?);
        cursor.eat(Term::Of);
        let (weekday, _) = weekday(cursor)?;
        if mark == Some('(') {
            cursor.mark(")");
        }
        narrow(&mut mention, weekday).then(|| mention.tokens.end = cursor.at)
    });
    Some(mention)
}

/// A weekday by itself, or before the date that it belongs to.
fn from_weekday(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = cursor.at;
    let DayOfWeek { weekday, mention: alone, is_unsure } = day_of_week(cursor)?;
    if let Some(mut mention) = cursor.peek(|cursor| beside_date(cursor, weekday)) {
        mention.tokens.start = start;
        return Some(mention);
    }
    let end_of_weekday = cursor.at;
    cursor.glued_mark(".");
    cursor.mark(",(-");
    cursor.eat(Term::The);
    let rest = Cursor { floor: Some(cursor.at), ..*cursor };
    let is_beside = rest.gap() <= Gap::Line;
    if let Some(mut mention) =
        rest.peek(|cursor| of_calendar(cursor, Some(weekday))).filter(|_| is_beside)
    {
        let is_bare = mention.ending.lack == Some(Lack::Month) && mention.tokens.len() == 1;
        let fits = narrow(&mut mention, weekday);
        let own = mention.tokens.clone();
        mention.tokens.start = start;
        return match mention.ending.lack {
            // "Monday 2" may be a day, or two of something.
            _ if is_bare => {
                (!is_unsure || fits).then(|| mention.or_parts(vec![start..end_of_weekday, own]))
            }
            _ if fits => Some(mention),
            Some(Lack::Year) if !is_unsure => {
                Some(mention.or_parts(std::iter::once(start..end_of_weekday).collect()))
            }
            _ => (!is_unsure).then(|| mention.doubted_if(true)),
        };
    }
    // "Thursday in two weeks"
    if let Some(mut later) = rest
        .afresh()
        .peek(|cursor| moved_date(cursor, unmoved))
        .filter(|_| alone.ending.lack == Some(Lack::Week(weekday)))
    {
        move_to_weekday(&mut later, weekday, rest);
        later.tokens.start = start;
        return Some(later);
    }
    (!is_unsure).then_some(alone)
}

/// The rest of "the Friday after Easter" or "the Monday before 20 April".
fn beside_date(cursor: &mut Cursor<'_>, weekday: Weekday) -> Option<Mention> {
    (cursor.is_close() && cursor.class()? == Class::Word).then_some(())?;
    let step = cursor.take(|term| match term {
        Term::After => Some(1),
        Term::Before => Some(-1),
        _ => None,
    })?;
    cursor.eat(Term::The);
    let anchor = cursor.afresh().peek(unmoved)?;
    // In "Friday after 7.30", that is a time.
    time(cursor.afresh()).is_none_or(|time| time.tokens.end < anchor.tokens.end).then_some(())?;
    let dates = anchor.dates().filter_map(|date| date.nth_weekday(step, weekday).ok());
    let mut mention = dated(dates, cursor.at, cursor.moved_to(anchor.tokens.end));
    mention.ending.lack =
        anchor.ending.lack.filter(|lack| !lack.lacks_month()).or(mention.ending.lack);
    mention.parts.push(anchor.tokens);
    Some(mention)
}

/// A count of weeks or months only says which week is meant. `start` is where the count stands.
fn move_to_weekday(mention: &mut Mention, weekday: Weekday, start: Cursor<'_>) {
    let dates: Vec<_> =
        mention.dates().flat_map(|date| in_same_week(date, weekday, start)).collect();
    if !narrow(mention, weekday) && !counts_days(start) {
        mention.readings.clear();
        mention.add(dates.into_iter().map(Value::Date));
    }
}

/// As "in two weeks", or "in two weeks on Thursday".
fn moved_with_weekday(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = *cursor;
    let mut mention = moved_date(cursor, unmoved)?;
    let on_weekday = |cursor: &mut Cursor<'_>| {
        let is_linked = !cursor.sees(Term::To)
            && !cursor.sees(Term::From)
            && cursor.eat_any(&[Term::On, Term::Of]);
        weekday(cursor).filter(|_| is_linked && !counts_days(start))
    };
    if let Some((weekday, _)) = cursor.attempt(on_weekday) {
        move_to_weekday(&mut mention, weekday, start);
        mention.tokens.end = cursor.at;
    }
    Some(mention)
}
