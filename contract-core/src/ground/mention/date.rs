//! A whole date: one of its spellings, with the weekday beside it or a duration that moves it.

use jiff::civil::{Date, Weekday};

use super::calendar::{moved, moved_by_working_days};
use super::cursor::Cursor;
use super::date_parts::{in_same_week, weekday};
use super::duration::{Counted, Duration, duration};
use super::edges::{continues_code, runs_on};
use super::marked_date::marked_date;
use super::named_date::named_date;
use super::numeric_date::numeric_date;
use super::reading::{Lack, Length, Mention, Value};
use super::relative_date::{
    DayOfWeek, dated, day_of_week, end_of_week, holiday, lone_day, named_day,
};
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
    (leads_time || !runs_on(after)).then_some(mention)
}

fn unmoved(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = *cursor;
    let rules = [from_weekday, before_weekday, named_day, holiday, end_of_week];
    let read = rules.into_iter().filter_map(|rule| start.peek(rule));
    let mention = read.max_by_key(|mention| mention.tokens.end)?;
    cursor.at = mention.tokens.end;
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
    if let Some(mut moved) = rest
        .afresh()
        .peek(after_duration)
        .filter(|_| alone.ending.lack == Some(Lack::Week(weekday)))
    {
        move_to_weekday(&mut moved, weekday, rest);
        moved.tokens.start = start;
        return Some(moved);
    }
    (!is_unsure).then_some(alone)
}

/// A count of weeks or months only says which week is meant. `start` is where the count stands.
fn move_to_weekday(moved: &mut Mention, weekday: Weekday, start: Cursor<'_>) {
    let dates: Vec<_> = moved.dates().flat_map(|date| in_same_week(date, weekday, start)).collect();
    if !narrow(moved, weekday) && !counts_days(start) {
        moved.readings.clear();
        moved.add(dates.into_iter().map(Value::Date));
    }
}

/// As "in two weeks", or "in two weeks on Thursday".
fn moved_with_weekday(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = *cursor;
    let mut mention = after_duration(cursor)?;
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

fn counts_days(mut cursor: Cursor<'_>) -> bool {
    cursor.eat_any(&[Term::In, Term::Back]);
    let week = Length::of(Unit::Weeks);
    let lengths = duration(&mut cursor).map(|duration| duration.lengths).unwrap_or_default();
    lengths.iter().any(|length| {
        length.counted_in(&week).is_none_or(|weeks| !weeks.is_integer())
            && length.months == 0.into()
    })
}

/// As "in two weeks", "3 days ago", 五天后 and "30 days after 1 March".
fn after_duration(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = *cursor;
    let leading = cursor.take(|term| match term {
        Term::In => Some(1),
        Term::Back => Some(-1),
        _ => None,
    });
    let start_of_duration = cursor.at;
    let length = duration(cursor).filter(|duration| duration.first.counted != Counted::Nights)?;
    let mut parts = vec![start_of_duration..cursor.at];
    let from = |dates: &[Date], sign: i64| {
        dates.iter().flat_map(|date| moved_by(*date, &length, sign)).collect::<Vec<_>>()
    };

    let is_stay = start.before(Term::For).is_some();
    let anchored = cursor.attempt(|cursor| {
        let is_from = cursor.sees(Term::From);
        let sign = cursor.take(|term| match term {
            Term::From | Term::After | Term::Of => Some(1),
            Term::Before => Some(-1),
            _ => None,
        })?;
        let is_word = cursor.tokens().class(cursor.at - 1) == Some(Class::Word);
        cursor.eat(Term::The);
        let anchor = cursor.afresh().peek(unmoved).filter(|_| is_word && !(is_stay && is_from))?;
        cursor.at = anchor.tokens.end;
        Some((anchor, sign, is_from))
    });
    let mut has_rival_parts = false;
    let dates = if let Some((anchor, sign, is_from)) = anchored {
        let dates: Vec<_> = anchor.dates().collect();
        // "A week from tomorrow" may be a stay that starts then. A date that is written out is
        // stated in any case.
        let is_written_out = anchor.ending.lack != Some(Lack::Everything);
        has_rival_parts = is_from && !is_written_out && dates != [cursor.today];
        if is_written_out || has_rival_parts {
            parts.push(anchor.tokens);
        }
        from(&dates, sign)
    } else {
        let trailing = cursor.attempt(|cursor| trailing_direction(cursor, leading.is_some()));
        // "Within 30 days of receipt" counts from a day that is not known.
        let has_other_anchor = cursor
            .sees_that(|term| matches!(term, Term::From | Term::After | Term::Before | Term::Of))
            && cursor.class() == Some(Class::Word);
        from(&[cursor.today], trailing.or(leading.filter(|_| !has_other_anchor))?)
    };
    let mut mention =
        dated(dates, start.at, *cursor).doubted_if(length.first.counted == Counted::WorkingDays);
    (mention.parts, mention.has_rival_parts) = (parts, has_rival_parts);
    (!mention.readings.is_empty()).then_some(mention)
}

fn trailing_direction(cursor: &mut Cursor<'_>, has_leading: bool) -> Option<i64> {
    // "Time" only closes "in two weeks' time".
    let is_filler = cursor.sees(Term::Numbered);
    let sign = cursor.take(|term| match term {
        Term::Later => Some(1),
        Term::Ago => Some(-1),
        _ => None,
    })?;
    (has_leading || !is_filler || cursor.tokens().class(cursor.at - 1) == Some(Class::Character))
        .then_some(sign)
}

/// Only whole months and whole days lead to a date.
fn moved_by(date: Date, duration: &Duration, sign: i64) -> Vec<Date> {
    let by = |length: &Length| {
        let whole = |count: Option<i128>| i64::try_from(count?).ok()?.checked_mul(sign);
        let days = length.seconds.divided_by(&Length::of(Unit::Days).seconds)?;
        let (months, days) = (whole(length.months.to_i128())?, whole(days.to_i128())?);
        match duration.first.counted {
            Counted::WorkingDays => moved_by_working_days(date, days),
            Counted::Time | Counted::Nights => moved(date, months, days),
        }
    };
    duration.lengths.iter().filter_map(by).collect()
}
