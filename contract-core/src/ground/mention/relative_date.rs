//! Dates that count from the source's day: "tomorrow", "next Friday", "the 3rd", 下周三 and holidays.

use jiff::civil::{Date, Weekday};

use super::calendar::{DayOfMonth, holiday_in, in_week, moved};
use super::cursor::{Cursor, held};
use super::date_parts::{
    Year, day, in_same_week, is_announced, period, viewpoint, weekday, year_after,
};
use super::figure::figure;
use super::marked_date;
use super::reading::{Lack, Mention, Topic, Value};
use crate::ground::lexicon::Term;
use crate::ground::token::Class;
use crate::text::Unit;

pub(super) fn dated(
    dates: impl IntoIterator<Item = Date>,
    start: usize,
    cursor: Cursor<'_>,
) -> Mention {
    Mention::new(Topic::Date, start..cursor.at)
        .meaning(dates.into_iter().map(Value::Date))
        .lacking(Lack::Everything)
}

/// "Today", "tomorrow" and the like.
pub(super) fn named_day(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = cursor.at;
    let (days, may_follow) = cursor.take_whole(|term| match term {
        Term::Day(days) => Some((days, false)),
        Term::FollowingDay(days) => Some((days, true)),
        _ => None,
    })?;
    // "The day after the wedding" and "the day after tomorrow" count from something else.
    let ends_in_link =
        cursor.moved_to(cursor.at - 1).sees_that(|term| matches!(term, Term::After | Term::Before));
    let is_object = |term| {
        matches!(
            term,
            Term::The
                | Term::Day(_)
                | Term::Holiday(_)
                | Term::Weekday(_)
                | Term::Month(_)
                | Term::Shift(_)
        )
    };
    let has_object =
        cursor.is_at_noun() || cursor.sees_that(is_object) || cursor.class() == Some(Class::Digits);
    let mut mention = dated(moved(cursor.today, 0, days.into()), start, *cursor);
    mention.ending.may_follow = may_follow;
    (!(ends_in_link && cursor.is_close() && has_object)).then_some(mention)
}

pub(super) fn holiday(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = cursor.at;
    let year_before = cursor.attempt(|cursor| {
        let year = marked_date::year(cursor)?;
        cursor.eat(Term::Of);
        Some(year)
    });
    let shift = cursor.take(held!(Shift));
    let holiday = cursor.take_whole(held!(Holiday))?;
    let year = year_before.or_else(|| {
        cursor.attempt(|cursor| year_after(cursor).filter(|year| year.lack != Lack::Century))
    });
    let in_year = |year| holiday_in(holiday, year);
    let mut view = viewpoint(*cursor);
    view.looks_back |= shift == Some(-1);
    let mut dates = match year {
        Some(Year { number, .. }) => in_year(number).into_iter().collect(),
        None => view.yearly(in_year),
    };
    dates
        .retain(|date| shift.is_none_or(|shift| shift == 0 || (*date < view.today) == (shift < 0)));
    Some(dated(dates, start, *cursor))
}

/// A day of the month by itself: "the 3rd", "el día 4", 15号.
pub(super) fn lone_day(cursor: &mut Cursor<'_>, weekday: Option<Weekday>) -> Option<Mention> {
    let start = *cursor;
    let day = day(cursor)?;
    let has_point =
        day.is_in_digits && cursor.customs().usual_mark == Some(',') && cursor.text() == ".";
    let has_mark = cursor.is_close()
        && cursor.take_whole(|term| (term == Term::DayMark).then_some(())).is_some();
    let is_numbered = start.before(Term::Numbered).is_some_and(|_| has_mark)
        || (cursor.is_close() && cursor.sees(Term::Numbered));
    let starts_figure = start.peek(|after| figure(after).map(|_| after.at)) > Some(cursor.at);
    let starts_other = starts_figure
        || cursor.links_digits(".,:/")
        || cursor.is_close()
            && cursor.sees_that(|term| matches!(term, Term::Meridiem(_) | Term::Clock));
    let has_article = start.before(Term::The).is_some();
    let is_day = match (day.is_ordinal || has_point, day.is_in_digits) {
        _ if is_numbered || starts_other => false,
        _ if has_mark => true,
        (true, true) => {
            !cursor.is_at_unit()
                && (!cursor.is_at_noun() || is_announced(start) || weekday.is_some())
                && (day.is_ordinal || has_article || is_announced(start))
        }
        (true, false) => !cursor.is_at_noun() && (has_article || weekday.is_some()),
        (false, _) => {
            !cursor.is_at_noun() && (weekday.is_some() || has_article && is_announced(start))
        }
    };
    is_day.then_some(())?;
    let view = viewpoint(*cursor);
    let numbered = DayOfMonth::Numbered(day.number);
    let mut dates = view.monthly(numbered, None);
    // The weekday points to a month further off, unless the writer got it wrong.
    if weekday.is_some() && !dates.iter().any(|date| Some(date.weekday()) == weekday) {
        dates.extend(view.monthly(numbered, weekday));
    }
    let mention = dated(dates, start.at, *cursor).lacking(Lack::Month);
    // 15号 is also the number 15.
    Some(if has_mark {
        mention.meaning([Value::Number(i64::from(day.number).into())])
    } else {
        mention
    })
}

/// A weekday, with the words that say in which week.
pub(super) struct DayOfWeek {
    pub(super) weekday: Weekday,
    pub(super) mention: Mention,
    /// Whether it is in letters that are often another word, with nothing that shows otherwise.
    pub(super) is_unsure: bool,
}

pub(super) fn day_of_week(cursor: &mut Cursor<'_>) -> Option<DayOfWeek> {
    let start = *cursor;
    let (week, (weekday, is_short)) = cursor.attempt(|cursor| {
        let step = cursor
            .attempt(|cursor| cursor.take(held!(Step)).filter(|_| cursor.peek(weekday).is_some()));
        let week = step.map(Week::Counted).or_else(|| cursor.attempt(week_before));
        Some((week, weekday(cursor)?))
    })?;
    let week = week.or_else(|| cursor.attempt(week_after));
    let view = viewpoint(*cursor);
    let dates = match week {
        Some(Week::Counted(weeks)) => {
            in_same_week(moved(view.today, 0, i64::from(weeks) * 7)?, weekday, *cursor)
        }
        Some(Week::Loose(shift)) => view.weekly(weekday, Some(shift)),
        None => view.weekly(weekday, None),
    };
    let lack = if week.is_none() { Lack::Week(weekday) } else { Lack::Everything };
    let is_listed = cursor
        .peek(|cursor| {
            cursor.eat_any(&[Term::To, Term::And, Term::Or]).then(|| self::weekday(cursor))?
        })
        .is_some();
    let is_unsure = is_short && week.is_none() && !is_announced(start) && !is_listed;
    Some(DayOfWeek { weekday, mention: dated(dates, start.at, *cursor).lacking(lack), is_unsure })
}

#[derive(Clone, Copy)]
enum Week {
    /// So many weeks of the calendar away.
    Counted(i8),
    /// "Next", "this" or "last", on which people differ.
    Loose(i8),
}

fn week(cursor: &mut Cursor<'_>) -> Option<i8> {
    cursor.attempt(|cursor| {
        period(cursor).filter(|(unit, _)| *unit == Unit::Weeks).map(|(_, weeks)| weeks)
    })
}

fn week_before(cursor: &mut Cursor<'_>) -> Option<Week> {
    let Some(weeks) = week(cursor) else { return cursor.take(held!(Shift)).map(Week::Loose) };
    cursor.mark(",-:");
    cursor.eat_any(&[Term::On, Term::Of]);
    cursor.eat(Term::The);
    Some(Week::Counted(weeks))
}

fn week_after(cursor: &mut Cursor<'_>) -> Option<Week> {
    let by_period = cursor.attempt(|cursor| {
        cursor.mark(",");
        cursor.eat_any(&[Term::Of, Term::In]);
        cursor.eat(Term::The);
        week(cursor)
            .filter(|_| cursor.class() != Some(Class::Character) && cursor.peek(weekday).is_none())
    });
    by_period.map(Week::Counted).or_else(|| {
        // "Lundi prochain", but not "Monday this month" or "from Monday, next Friday".
        let shift = cursor.is_close().then(|| cursor.take(held!(Shift)))??;
        let leads_on = cursor.sees_that(|term| {
            matches!(term, Term::Weekday(_) | Term::Length(..) | Term::DayPart(_) | Term::Month(_))
        });
        (shift != 0 && !leads_on).then_some(Week::Loose(shift))
    })
}

/// "This weekend" is either of two days, and "the end of the week" is its Friday or its Sunday.
pub(super) fn end_of_week(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = cursor.at;
    let (weeks, days) = if cursor.eat(Term::End) {
        cursor.eat(Term::Of);
        cursor.eat(Term::The);
        let weeks =
            week(cursor).or_else(|| cursor.eat(Term::Length(Unit::Weeks, 1)).then_some(0))?;
        (vec![weeks], [Weekday::Friday, Weekday::Sunday])
    } else {
        let step = cursor.take(held!(Step));
        let shift = cursor.take(held!(Shift));
        cursor.eat(Term::Weekend).then_some(())?;
        let shift = shift.or_else(|| cursor.take(held!(Shift)));
        let weeks = match (step, shift) {
            // People differ on whether "next weekend" is the coming one.
            (None, Some(1)) => vec![0, 1],
            (Some(weeks), _) | (None, Some(weeks)) => vec![weeks],
            (None, None) => vec![0],
        };
        (weeks, [Weekday::Saturday, Weekday::Sunday])
    };
    let today = cursor.today;
    let dates = weeks.into_iter().flat_map(|weeks| days.map(|day| in_week(today, weeks, day)));
    Some(dated(dates.flatten(), start, *cursor))
}
