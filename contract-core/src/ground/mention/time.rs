//! Times of day: a clock's face, with the half of the day that the words around it give.

use jiff::civil::Time;

use super::cursor::{Cursor, held};
use super::edges::continues_code;
use super::face::{Face, face, named, two_digits};
use super::reading::{Mention, Topic, Value};
use crate::ground::lexicon::{DayPart, Term};
use crate::ground::token::Class;

/// Until this hour, it is still the night of the day before.
const DAWN: i16 = 5;

pub(super) fn time(cursor: Cursor<'_>) -> Option<Mention> {
    read(cursor, true)
}

fn read(mut cursor: Cursor<'_>, may_start_range: bool) -> Option<Mention> {
    let start = cursor;
    // The `T` between a date and its time.
    let is_stamp = start.floor == Some(start.at) && cursor.is_glued() && cursor.text() == "t";
    cursor.at += usize::from(is_stamp);
    if !is_stamp && continues_code(start) {
        return None;
    }
    let leading = cursor.attempt(leading_part);
    let clock = cursor;
    let Some(mut face) = face(&mut cursor) else {
        return leading.and_then(|_| start.peek(named_mention));
    };
    let meridiem =
        cursor.attempt(|cursor| cursor.is_close().then(|| cursor.take(held!(Meridiem)))?);
    let stated = meridiem.or(leading).or_else(|| part_after(cursor));
    let range_end = may_start_range.then(|| cursor.peek(end_of_range)).flatten();
    let is_announced = start.before(Term::At).is_some() && !cursor.is_at_noun();
    let is_time = face.is_clear || stated.is_some() || range_end.is_some() || is_announced;
    let offset = cursor.attempt(|cursor| {
        offset(cursor, is_stamp).filter(|_| face.is_literal || meridiem.is_some())
    });
    if !is_time
        || cursor.runs_on()
        || (cursor.links_digits("-/,") && !face.is_clear && range_end.is_none())
    {
        return None;
    }
    // People say "at 10:30" of the evening too, and timetables and logs do not.
    let is_spoken =
        is_announced && cursor.at == clock.at + 3 && cursor.customs().usual_mark == Some('.');
    face.is_literal &= !(is_spoken && matches!(face.hour, 10 | 11));
    let part = part_of_day(&face, stated, start, cursor);
    let mut hours = hours(&face, part);
    if let Some(end) = range_end.filter(|_| part.is_none() && hours.len() > 1) {
        // "3 to 5pm" starts in the afternoon, and "9 to 5pm" in the morning.
        let latest = hours.iter().copied().filter(|hour| *hour <= i16::from(end.hour())).max();
        hours = latest.map_or(hours, |latest| vec![latest]);
    }
    let times = hours.iter().filter_map(|hour| face.time(*hour)).map(Value::Time);
    let first = if is_stamp { clock.at } else { start.at };
    let mut mention = Mention::new(Topic::Time, first..cursor.at).meaning(times);
    mention.ending.is_after_midnight = hours.iter().any(|hour| hour * 60 + face.minutes >= 24 * 60);
    mention.ending.offset = offset;
    if cursor.at == start.at + 2 && part.is_none() && start.next().sees(Term::Point) {
        mention = or_points(mention, face.hour, start)?;
    }
    (!mention.readings.is_empty()).then(|| mention.or_parts(std::mem::take(&mut face.parts)))
}

/// The part of the day that leads a time, as in 下午三点. 今晚 is a date as well, and is left to that.
fn leading_part(cursor: &mut Cursor<'_>) -> Option<DayPart> {
    let is_date = cursor.sees_that(|term| matches!(term, Term::Day(_)));
    (cursor.class()? == Class::Character && !is_date).then(|| cursor.take_whole(held!(DayPart)))?
}

/// The part of the day that the time from `start` to `end` is in. `stated` is the one in its own words.
fn part_of_day(
    face: &Face,
    stated: Option<DayPart>,
    start: Cursor<'_>,
    end: Cursor<'_>,
) -> Option<DayPart> {
    let is_night = || part_before(start).or_else(|| part_after(end)) == Some(DayPart::Evening);
    match stated {
        // "Tonight at 1am"
        Some(DayPart::Early) if face.hour % 12 < DAWN && is_night() => Some(DayPart::Evening),
        _ => stated.or_else(|| part_before(start)),
    }
}

/// 3点 is also three points. 便宜一点 is "a little cheaper", and no mention at all.
fn or_points(mention: Mention, hour: i16, start: Cursor<'_>) -> Option<Mention> {
    let follows_word =
        start.is_glued() && start.floor != Some(start.at) && start.behind(Some).is_none();
    let is_a_little = start.sees(Term::Number(1)) && follows_word;
    (!is_a_little).then(|| mention.meaning([Value::Number(i64::from(hour).into())]))
}

/// The hours since midnight that a face can mean. From 24 on, they are in the next day.
fn hours(face: &Face, part: Option<DayPart>) -> Vec<i16> {
    let hour = face.hour;
    match part {
        _ if hour > 12 => vec![hour],
        Some(DayPart::Early) => vec![hour % 12],
        // "12:30 in the morning" is at night, and 上午12点 is noon. "Ten to twelve" is only before noon.
        Some(DayPart::Morning) if hour == 12 && face.minutes >= 0 => vec![0, 12],
        Some(DayPart::Midday) if hour < 3 => vec![hour + 12],
        Some(DayPart::Morning | DayPart::Midday) => vec![hour],
        Some(DayPart::Evening) if hour % 12 < DAWN => vec![hour % 12 + 24],
        Some(DayPart::Afternoon | DayPart::Evening) => vec![hour % 12 + 12],
        None if face.is_literal || hour == 0 || hour == 12 => vec![hour],
        None => vec![hour, hour + 12],
    }
}

/// The part of the day that was named just before, as in "tomorrow evening at 8" and 明晚8点.
fn part_before(start: Cursor<'_>) -> Option<DayPart> {
    let is_number = |cursor: &Cursor<'_>| {
        cursor.class() == Some(Class::Digits)
            || start.floor > Some(cursor.at) && cursor.sees(Term::Clock)
    };
    let mut places = start.sentence_before(4).take_while(|cursor| !is_number(cursor));
    places.find_map(|place| {
        let (part, phrase) = place.next().behind(held!(DayPart))?;
        // "3 nights" and "noon" say nothing about the next time.
        let is_other = |term| {
            matches!(term, Term::Hour(_))
                || (term == Term::Night && start.floor == Some(place.at + 1))
        };
        (!phrase.sees_that(is_other) || phrase.sees_that(|term| matches!(term, Term::Day(_))))
            .then_some(part)
    })
}

/// The part of the day that follows, as in "8 tomorrow morning". It is not taken, because
/// "tonight" is also a date.
fn part_after(mut cursor: Cursor<'_>) -> Option<DayPart> {
    (cursor.is_close() && cursor.class()? == Class::Word).then_some(())?;
    cursor.take(held!(DayPart)).or_else(|| {
        cursor.eat(Term::On);
        cursor.take(|term| matches!(term, Term::Day(_) | Term::Weekday(_)).then_some(()))?;
        cursor.take(held!(DayPart))
    })
}

/// The time that ends the range whose link stands at the cursor, if it is clearly one.
fn end_of_range(cursor: &mut Cursor<'_>) -> Option<Time> {
    (cursor.is_close() && cursor.eat_any(&[Term::To, Term::And, Term::Or])).then_some(())?;
    let end = read(Cursor { floor: Some(cursor.at), ..cursor.afresh() }, false)?;
    let has_word = cursor.moved_to(end.tokens.end - 1).class() != Some(Class::Digits);
    end.times().last().filter(|_| has_word)
}

/// How many seconds the clock is ahead of UTC, from `Z`, `+08:00` or `UTC-5`. In `10:00-11:30` the
/// dash starts another time.
fn offset(cursor: &mut Cursor<'_>, is_stamp: bool) -> Option<i32> {
    let has_seconds = cursor.covered().filter(|at| cursor.tokens().text(*at) == ":").count() == 2;
    let is_named = cursor.is_close() && cursor.eat(Term::Utc);
    let signed = cursor.attempt(|cursor| {
        let is_glued = cursor.is_glued();
        let sign = cursor.is_close().then(|| cursor.mark("+-"))??;
        let digits = cursor
            .glued_digits()
            .filter(|digits| digits.len() <= 4 && (is_named || digits.len() % 2 == 0))?;
        let number: i32 = digits.parse().ok()?;
        let after_colon =
            cursor.attempt(|cursor| cursor.glued_mark(":").and_then(|_| two_digits(cursor)));
        let (hours, minutes) = if digits.len() > 2 {
            (number / 100, number % 100)
        } else {
            (number, after_colon.unwrap_or(0).into())
        };
        let is_offset = is_named
            || is_stamp
            || has_seconds
            || (sign == '+' && (is_glued || after_colon.is_some() || digits.len() == 4));
        let seconds = (hours * 60 + minutes) * if sign == '+' { 60 } else { -60 };
        (is_offset && (-12 * 3600..=14 * 3600).contains(&seconds) && !cursor.links_digits(":"))
            .then_some(seconds)
    });
    signed.or(is_named.then_some(0))
}

/// 午夜 is a part of the day before a time, and a time by itself.
fn named_mention(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let face = named(cursor)?;
    let mut mention =
        Mention::new(Topic::Time, cursor.covered()).meaning(face.time(face.hour).map(Value::Time));
    mention.ending.is_after_midnight = face.hour == 24;
    Some(mention)
}
