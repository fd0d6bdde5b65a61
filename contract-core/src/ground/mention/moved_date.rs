//! Dates that a duration leads to: "in two weeks", "3 days ago", 五天后 and "30 days after 1 March".

use jiff::civil::Date;

use super::calendar::{moved, moved_by_working_days};
use super::cursor::Cursor;
use super::duration::{Counted, duration};
use super::reading::{Lack, Length, Mention};
use super::relative_date::dated;
use crate::ground::lexicon::Term;
use crate::ground::token::Class;
use crate::text::{Decimal, Unit};

/// Reads a date that a duration can count from.
type Anchor = fn(&mut Cursor<'_>) -> Option<Mention>;

/// How far a date is moved.
struct Move {
    /// The writer meant one of these.
    lengths: Vec<Length>,
    counts_working_days: bool,
    is_rough: bool,
}

pub(super) fn moved_date(cursor: &mut Cursor<'_>, anchor: Anchor) -> Option<Mention> {
    let start = *cursor;
    let leading = cursor.take(|term| match term {
        Term::In => Some(1),
        Term::Back => Some(-1),
        _ => None,
    });
    let is_estimate = leading.is_some() && cursor.eat(Term::About);
    let start_of_distance = cursor.at;
    let distance = cursor.attempt(counted).or_else(|| cursor.attempt(one_unit))?;
    let own = start_of_distance..cursor.at;
    let mut mention = cursor
        .attempt(|cursor| from_anchor(cursor, start, &distance, anchor))
        .or_else(|| from_today(cursor, start, &distance, leading))?;
    mention.parts.insert(0, own);
    (!mention.readings.is_empty()).then(|| mention.doubted_if(distance.is_rough || is_estimate))
}

fn counted(cursor: &mut Cursor<'_>) -> Option<Move> {
    let duration = duration(cursor).filter(|duration| duration.first.counted != Counted::Nights)?;
    let counts_working_days = duration.first.counted == Counted::WorkingDays;
    let has_half_month = duration.lengths.iter().any(|length| !length.months.is_integer());
    let is_rough = duration.first.is_rough || counts_working_days || has_half_month;
    Some(Move { lengths: duration.lengths, counts_working_days, is_rough })
}

/// The "day" of "the day after tomorrow".
fn one_unit(cursor: &mut Cursor<'_>) -> Option<Move> {
    let unit = cursor.take(|term| {
        if let Term::Length(unit @ Unit::Days, 1) = term { Some(unit) } else { None }
    })?;
    let is_linked = cursor.sees_that(|term| matches!(term, Term::After | Term::Before));
    is_linked.then(|| Move {
        lengths: vec![Length::of(unit)],
        counts_working_days: false,
        is_rough: false,
    })
}

fn from_anchor(
    cursor: &mut Cursor<'_>,
    start: Cursor<'_>,
    distance: &Move,
    anchor: Anchor,
) -> Option<Mention> {
    let is_from = cursor.sees(Term::From);
    // "For 3 days from Monday" starts on Monday.
    (cursor.class()? == Class::Word && !(is_from && start.before(Term::For).is_some()))
        .then_some(())?;
    let sign = cursor.take(|term| match term {
        Term::From | Term::After | Term::Of => Some(1),
        Term::Before => Some(-1),
        _ => None,
    })?;
    cursor.eat(Term::The);
    let anchor = cursor.afresh().peek(anchor)?;
    cursor.at = anchor.tokens.end;
    let mut mention =
        dated(anchor.dates().flat_map(|date| distance.from(date, sign)), start.at, *cursor);
    // A date that is written out is stated in any case. "3 days from Monday" may be a stay too.
    let is_written_out = !matches!(anchor.ending.lack, Some(Lack::Everything | Lack::Week(_)));
    let is_today = anchor.dates().eq([cursor.today]);
    mention.has_rival_parts = is_from && counts_days(start) && !is_written_out && !is_today;
    if is_written_out {
        mention.ending.lack = anchor.ending.lack;
    }
    if is_written_out || mention.has_rival_parts {
        mention.parts.push(anchor.tokens);
    }
    Some(mention)
}

fn from_today(
    cursor: &mut Cursor<'_>,
    start: Cursor<'_>,
    distance: &Move,
    leading: Option<i64>,
) -> Option<Mention> {
    let is_word = cursor.class() == Some(Class::Word);
    // "Time" only closes "in two weeks' time".
    let needs_leading = is_word && cursor.sees(Term::Numbered);
    let may_follow = cursor.sees(Term::Later) && leading.is_none();
    let trailing = cursor.take(|term| match term {
        Term::Later if leading.is_some() || !needs_leading => Some(1),
        Term::Ago => Some(-1),
        _ => None,
    });
    // "Within 30 days of receipt" counts from a day that is not known.
    let has_other_anchor = is_word
        && cursor
            .sees_that(|term| matches!(term, Term::From | Term::After | Term::Before | Term::Of));
    let sign = trailing.or(leading.filter(|_| !has_other_anchor))?;
    let mut mention = dated(distance.from(cursor.today, sign), start.at, *cursor);
    mention.ending.may_follow = may_follow;
    Some(mention)
}

impl Move {
    /// Only whole days lead to a date. Half a month is 15 of them.
    fn from(&self, date: Date, sign: i64) -> Vec<Date> {
        let by = |length: &Length| {
            let whole = |count: Decimal| i64::try_from(count.to_i128()?).ok()?.checked_mul(sign);
            let half_months = whole(length.months.times(&2.into())?)?;
            let days = whole(length.seconds.divided_by(&Length::of(Unit::Days).seconds)?)?;
            if self.counts_working_days {
                return moved_by_working_days(date, days);
            }
            moved(date, half_months / 2, days.checked_add(half_months % 2 * 15)?)
        };
        self.lengths.iter().filter_map(by).collect()
    }
}

/// Whether the duration at the cursor is no whole number of weeks or months.
pub(super) fn counts_days(mut cursor: Cursor<'_>) -> bool {
    cursor.eat_any(&[Term::In, Term::Back]);
    let week = Length::of(Unit::Weeks);
    let is_in_weeks =
        |length: &Length| length.counted_in(&week).is_some_and(|weeks| weeks.is_integer());
    let lengths = duration(&mut cursor).map(|duration| duration.lengths).unwrap_or_default();
    lengths.iter().any(|length| length.months == 0.into() && !is_in_weeks(length))
}
