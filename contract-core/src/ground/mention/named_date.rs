//! Dates that name their month: "the 5th day of March, 2026", "March 3-5" and `7. Mai 2014`.

use jiff::civil::Date;

use super::calendar::{DayOfMonth, moved};
use super::cursor::{Cursor, held};
use super::date_parts::{
    Day, Month, Year, day, is_announced, month, month_name, viewpoint, weekday, year_after,
};
use super::reading::{Lack, Mention, Topic, Value};
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};
use crate::text::Unit;

/// The most days that one month's name can serve, as in "3, 4 and 5 March".
const MOST_DAYS: usize = 6;

pub(super) fn named_date(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let rules = [year_first, day_first, month_first, month_on_day, place_in_month, month_and_year];
    rules.into_iter().find_map(|rule| cursor.attempt(rule))
}

/// The mention of these days of a month, which ends at the cursor.
pub(super) fn days_of(
    month: Month,
    days: &[DayOfMonth],
    start: usize,
    cursor: Cursor<'_>,
) -> Mention {
    let mut mention = Mention::new(Topic::Date, start..cursor.at).lacking(month.lack());
    for day in days {
        mention.add(month.dates(*day, cursor).into_iter().map(Value::Date));
    }
    match month.year.and_then(|year| year.doubtful_from) {
        Some(year) => mention.or_parts(vec![start..year, year..cursor.at]),
        None => mention,
    }
}

fn numbered(days: &[Day]) -> Vec<DayOfMonth> {
    days.iter().map(|day| DayOfMonth::Numbered(day.number)).collect()
}

/// What joins two days, and whether it is a dash with no spaces.
fn link(cursor: &mut Cursor<'_>) -> Option<bool> {
    let is_tight = cursor.is_glued() && cursor.next().is_glued() && cursor.text() == "-";
    let has_comma = cursor.glued_mark(",").is_some();
    (cursor.eat_any(&[Term::To, Term::And, Term::Or]) || has_comma).then_some(())?;
    cursor.eat(Term::The);
    Some(is_tight)
}

fn day_with_point(cursor: &mut Cursor<'_>) -> Option<Day> {
    let mut day = day(cursor)?;
    let has_point =
        day.is_in_digits && !cursor.links_digits(".") && cursor.glued_mark(".").is_some();
    // Spanish writes `1.º`.
    let has_ending = has_point && cursor.is_glued() && cursor.eat(Term::OrdinalEnding);
    day.is_ordinal |= has_ending || (has_point && cursor.customs().usual_mark == Some(','));
    Some(day)
}

fn day_first(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = *cursor;
    // In "$12 December 27", the 12 is a price.
    let is_price = start
        .currency_before()
        .is_some_and(|(_, sign)| sign.class() == Some(Class::Mark) && sign.floor != Some(sign.at));
    let mut days = vec![day_with_point(cursor).filter(|_| !is_price)?];
    let (end_of_first, mut start_of_second) = (cursor.at, None);
    let mut is_first_a_day =
        days[0].is_ordinal || is_announced(start) && start.before(Term::For).is_none();
    let mut may_stand_alone = false;
    while days.len() < MOST_DAYS
        && let Some((is_tight, at, next)) =
            cursor.attempt(|cursor| Some((link(cursor)?, cursor.at, day_with_point(cursor)?)))
    {
        is_first_a_day |= is_tight;
        may_stand_alone |= !is_tight && cursor.customs().usual_mark == Some('.');
        start_of_second.get_or_insert(at);
        days.push(next);
    }
    let last = days[days.len() - 1];
    // Agreements write "the 5th day of March", and "within 5 days of March 1" is no such date.
    cursor.attempt(|cursor| {
        let is_singular = !cursor.text().ends_with('s');
        (cursor.eat(Term::Length(Unit::Days, 1))
            && (last.is_ordinal || is_singular && cursor.sees(Term::Of)))
        .then_some(())
    });
    let has_of = cursor.eat(Term::Of);
    let has_mark = !has_of
        && cursor.is_close()
        && cursor.mark(if last.is_ordinal { "-/," } else { "-/" }).is_some();
    let name = *cursor;
    let by_name = cursor.sees_that(|term| matches!(term, Term::Month(_)));
    let month =
        cursor.attempt(|cursor| month(cursor).filter(|_| by_name || last.is_ordinal || has_of));
    let month = month.or_else(|| cursor.attempt(|cursor| month_by_number(cursor, last, has_of)))?;
    // The number belongs to what is before it in "for 2 March 5th" and in a receipt's last line.
    let rival = name.afresh().peek(month_first).filter(|_| !has_of && !last.is_ordinal);
    let is_outreached = rival.is_some_and(|rival| {
        rival.tokens.end > cursor.at || month.year.is_none() || name.gap() > Gap::Space
    });
    let is_cut = name.gap() > Gap::Space && month.year.is_none() && !has_of && !last.is_ordinal;
    if is_outreached && name.next().gap() <= Gap::Space && !has_mark
        || is_cut && name.gap() == Gap::Wide
    {
        return None;
    }
    let mut mention = days_of(month, &numbered(&days[days.len() - 1..]), start.at, *cursor);
    for earlier in &days[..days.len() - 1] {
        let dates = earlier_day(*earlier, last, month, *cursor, may_stand_alone);
        mention.add(dates.into_iter().map(Value::Date));
    }
    // "Section 5 may apply" has no date, and "a table for 2 - 5 March" has only one.
    let is_verb = name.written() == "may" && month.year.is_none() && !last.is_ordinal && !has_of;
    let goes_on = cursor.class() == Some(Class::Word)
        && !cursor.sees_that(|term| matches!(term, Term::On | Term::At | Term::And | Term::To));
    let second = start_of_second.filter(|_| !is_first_a_day);
    if second.is_some() || is_cut || (is_verb && goes_on && !is_announced(start)) {
        let parts = [Some(start.at..end_of_first), second.map(|second| second..cursor.at)];
        mention = mention.or_parts(parts.into_iter().flatten().collect());
    }
    Some(mention)
}

/// A day that comes before the last of a range. In "the 29th to the 3rd of May" it is in April,
/// and in English, "the 16th to the 22nd of May" may start on the very next 16th.
fn earlier_day(
    day: Day,
    last: Day,
    month: Month,
    cursor: Cursor<'_>,
    may_stand_alone: bool,
) -> Vec<Date> {
    let numbered = DayOfMonth::Numbered(day.number);
    let ends = month.dates(DayOfMonth::Numbered(last.number), cursor);
    let months_back = -i64::from(day.number > last.number);
    let in_month = |end: &Date| moved(end.first_of_month(), months_back, 0);
    let mut dates: Vec<_> = ends
        .iter()
        .filter_map(in_month)
        .filter_map(|first| numbered.in_month(first.year(), first.month()))
        .collect();
    if may_stand_alone && day.is_ordinal && month.year.is_none() {
        let next = viewpoint(cursor).monthly(numbered, None).into_iter().next();
        dates.extend(next.filter(|next| ends.iter().any(|end| next < end)));
    }
    dates
}

/// As in "der siebte vierte" and "el 9 de 8 de 1971".
fn month_by_number(cursor: &mut Cursor<'_>, day: Day, has_of: bool) -> Option<Month> {
    let writes_day_first = cursor.customs().usual_mark != Some('.');
    let month = day_with_point(cursor).filter(|month| month.number <= 12 && writes_day_first)?;
    let year = year_after(cursor).filter(|year| year.lack == Lack::Nothing);
    let are_ordinals = day.is_ordinal && month.is_ordinal;
    let is_linked = has_of && (year.is_some() || is_announced(*cursor) && !cursor.is_at_noun());
    (are_ordinals || is_linked).then_some(Month { number: month.number, year })
}

fn month_first(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = *cursor;
    let number = month_name(cursor)?;
    let days = days_after_month(cursor)?;
    let month = Month { number, year: year_after(cursor) };
    let is_verb = start.written() == "may"
        && month.year.is_none()
        && !days[0].is_ordinal
        && cursor.is_at_noun();
    let mention = days_of(month, &numbered(&days), start.at, *cursor);
    Some(mention.or_parts(is_verb.then(|| start.at + 1..cursor.at).into_iter().collect()))
}

fn days_after_month(cursor: &mut Cursor<'_>) -> Option<Vec<Day>> {
    let has_comma = cursor.mark("-/,") == Some(',');
    let is_close = cursor.is_close();
    let has_article = cursor.eat(Term::The);
    let first = day(cursor)?;
    let starts_time = cursor.links_digits(":.")
        || cursor.sees_that(|term| matches!(term, Term::Meridiem(_) | Term::Clock));
    let has_year = cursor.peek(year_after).is_some_and(|year| year.lack == Lack::Nothing);
    // "In June, 3 nights" has no day.
    let is_count =
        cursor.is_at_unit() && !cursor.sees(Term::Night) || has_comma || has_article || !is_close;
    if !has_year && (starts_time || is_count && !first.is_ordinal) {
        return None;
    }
    let mut days = vec![first];
    while days.len() < MOST_DAYS
        && let Some(next) = cursor.attempt(|cursor| later_day(cursor, days[days.len() - 1]))
    {
        days.push(next);
    }
    Some(days)
}

/// The 5 of "March 3-5". An ordinal with no year after it is read by itself, as a day of any month.
fn later_day(cursor: &mut Cursor<'_>, earlier: Day) -> Option<Day> {
    let is_comma = cursor.text() == ",";
    let is_tight = link(cursor)?;
    let day = day(cursor).filter(|day| day.number > earlier.number)?;
    let mut after = *cursor;
    after.eat(Term::Of);
    let starts_other = cursor.links_digits(":./")
        || after.sees_that(|term| matches!(term, Term::Month(_) | Term::Meridiem(_) | Term::Clock));
    let has_year = cursor.peek(year_after).is_some_and(|year| year.lack == Lack::Nothing);
    let is_listed = !is_comma || cursor.peek(|cursor| later_day(cursor, day)).is_some();
    let is_bare_day =
        !day.is_ordinal && is_listed && (!cursor.is_at_noun() || is_tight && !cursor.is_at_unit());
    (!starts_other && (has_year || is_bare_day || is_tight && day.is_ordinal)).then_some(day)
}

/// As "next month on the 10th".
fn month_on_day(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = cursor.at;
    let month = month(cursor)?;
    cursor.mark(",");
    (!cursor.sees(Term::To) && cursor.eat(Term::On) && cursor.eat(Term::The)).then_some(())?;
    let day = day(cursor)
        .filter(|day| day.is_ordinal && !cursor.sees(Term::Of) && !cursor.sees(Term::Numbered))?;
    Some(days_of(month, &numbered(&[day]), start, *cursor))
}

/// As "2027 March 5".
fn year_first(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = cursor.at;
    let year = Year::of_digits(cursor.digits()?, *cursor)
        .filter(|year| (1900..2100).contains(&year.number) && year.lack == Lack::Nothing)?;
    cursor.mark(",-/.");
    let number = cursor.is_close().then(|| month_name(cursor))??;
    let days = days_after_month(cursor)
        .filter(|_| cursor.peek(year_after).is_none_or(|year| year.lack != Lack::Nothing))?;
    Some(days_of(Month { number, year: Some(year) }, &numbered(&days), start, *cursor))
}

/// As "the end of March", "the last day of next month" and "the first Monday in May".
fn place_in_month(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = cursor.at;
    let is_vague = cursor.sees(Term::Start);
    let day = cursor.take(|term| match term {
        Term::End => Some(DayOfMonth::Last),
        Term::Start => Some(DayOfMonth::Numbered(1)),
        _ => None,
    });
    let day = day.or_else(|| {
        let nth = if cursor.eat(Term::Last) {
            -1
        } else {
            super::date_parts::day(cursor).filter(|day| day.is_ordinal)?.number
        };
        if nth == -1 && cursor.eat(Term::Length(Unit::Days, 1)) {
            return Some(DayOfMonth::Last);
        }
        Some(DayOfMonth::Nth(nth, weekday(cursor)?.0))
    })?;
    cursor.eat_any(&[Term::Of, Term::In]);
    let month = month(cursor).or_else(|| month_of_year(cursor, day))?;
    Some(days_of(month, &[day], start, *cursor).doubted_if(is_vague))
}

/// The month in which "the year" or "next year" starts or ends.
fn month_of_year(cursor: &mut Cursor<'_>, day: DayOfMonth) -> Option<Month> {
    let number = match day {
        DayOfMonth::Last => 12,
        DayOfMonth::Numbered(_) => 1,
        DayOfMonth::Nth(..) => return None,
    };
    let year = year_after(cursor).filter(|year| year.lack != Lack::Century).or_else(|| {
        cursor.eat(Term::The);
        cursor.eat(Term::Length(Unit::Years, 1)).then(|| Year::shifted(cursor.today, 0))
    })?;
    Some(Month { number, year: Some(year) })
}

/// "March 2027" is no date, and its year is no number.
fn month_and_year(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let start = cursor.at;
    cursor.take_whole(held!(Month))?;
    cursor.mark(".,-/");
    let digits = cursor.is_close().then(|| cursor.digits())??;
    let is_year = digits.len() == 4 && (digits.starts_with("19") || digits.starts_with("20"));
    (is_year && !cursor.is_at_unit()).then(|| Mention::new(Topic::Date, start..cursor.at))
}
