//! Times of day: `15:50`, "9am", "quarter to four", "halb drei" and 下午三点五十分.

use std::ops::Range;

use jiff::SignedDuration;
use jiff::civil::Time;

use super::cursor::{Cursor, held};
use super::edges::{continues_code, runs_on};
use super::reading::{Mention, Topic, Value};
use super::spelled::integer;
use crate::ground::lexicon::{DayPart, Term};
use crate::ground::token::{Class, Gap};
use crate::text::Unit;

/// What the clock shows, before it is known which half of the day is meant.
#[derive(Default)]
struct Face {
    hour: i16,
    /// Negative in "ten to four".
    minutes: i16,
    seconds: i16,
    /// Whether it is written as a clock of 24 hours writes it: `09:30`, `10:30`, `9:30:00`.
    is_literal: bool,
    /// Whether it is a time even with no word around it that says so.
    is_clear: bool,
    /// The numbers that it may be instead.
    parts: Vec<Range<usize>>,
}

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
    let leading = cursor.attempt(|cursor| {
        (cursor.class()? == Class::Character)
            .then(|| cursor.take_whole(held!(DayPart)))?
            .filter(|_| !start.sees_that(|term| matches!(term, Term::Day(_))))
    });
    let clock = cursor;
    let rules = [with_colon, minutes_first, with_hour_word, named];
    let Some(mut face) = rules.into_iter().find_map(|rule| cursor.attempt(rule)) else {
        return leading.and_then(|_| start.peek(named_mention));
    };
    let meridiem =
        cursor.attempt(|cursor| cursor.is_close().then(|| cursor.take(held!(Meridiem)))?);
    // "Tonight" is also a date, so a part of the day that follows is not taken.
    let trailing =
        cursor.is_close().then(|| cursor.peek(|cursor| cursor.take(held!(DayPart)))).flatten();
    let stated = meridiem.or(leading).or(trailing.filter(|_| cursor.class() == Some(Class::Word)));
    let range_end = may_start_range.then(|| cursor.peek(end_of_range)).flatten();
    let is_announced = start.before(Term::At).is_some() && !cursor.is_at_noun();
    let is_time = face.is_clear || stated.is_some() || range_end.is_some() || is_announced;
    if face.is_literal {
        cursor.attempt(|cursor| zone(cursor, is_stamp));
    }
    if !is_time
        || runs_on(cursor)
        || (cursor.links_digits("-/,") && !face.is_clear && range_end.is_none())
    {
        return None;
    }
    let part = stated.or_else(|| part_before(start));
    let mut hours = hours(&face, part);
    if let Some(end) = range_end.filter(|_| hours.len() > 1) {
        // "3 to 5pm" starts in the afternoon, and "9 to 5pm" in the morning.
        let latest = hours.iter().copied().filter(|hour| *hour <= i16::from(end.hour())).max();
        hours = latest.map_or(hours, |latest| vec![latest]);
    }
    let times = hours.iter().filter_map(|hour| face.time(*hour)).map(Value::Time);
    let first = if is_stamp { clock.at } else { start.at };
    let mut mention = Mention::new(Topic::Time, first..cursor.at).meaning(times);
    mention.ending.is_after_midnight = hours.iter().any(|hour| hour * 60 + face.minutes >= 24 * 60);
    // 3点 is also three points.
    if cursor.at == start.at + 2 && part.is_none() && start.next().sees(Term::Point) {
        mention.add([Value::Number(i64::from(face.hour).into())]);
    }
    (!mention.readings.is_empty()).then(|| mention.or_parts(std::mem::take(&mut face.parts)))
}

impl Face {
    fn time(&self, hour: i16) -> Option<Time> {
        let seconds =
            (i64::from(hour) * 60 + i64::from(self.minutes)) * 60 + i64::from(self.seconds);
        let is_valid = self.hour <= 24
            && self.minutes < 60
            && self.seconds < 60
            && (self.hour < 24 || self.minutes <= 0);
        is_valid.then(|| Time::MIN.wrapping_add(SignedDuration::from_secs(seconds)))
    }
}

/// The hours since midnight that a face can mean. From 24 on, they are in the next day.
fn hours(face: &Face, part: Option<DayPart>) -> Vec<i16> {
    /// Until this hour, it is still the night of the day before.
    const DAWN: i16 = 5;
    let hour = face.hour;
    match part {
        _ if hour > 12 => vec![hour],
        Some(DayPart::Early) => vec![hour % 12],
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

/// The time that ends the range whose link stands at the cursor, if it is clearly one.
fn end_of_range(cursor: &mut Cursor<'_>) -> Option<Time> {
    (cursor.is_close() && cursor.eat_any(&[Term::To, Term::And, Term::Or])).then_some(())?;
    let end = read(Cursor { floor: Some(cursor.at), ..cursor.afresh() }, false)?;
    let has_word = cursor.moved_to(end.tokens.end - 1).class() != Some(Class::Digits);
    end.times().last().filter(|_| has_word)
}

fn two_digits(cursor: &mut Cursor<'_>) -> Option<i16> {
    cursor.digits().filter(|digits| digits.len() == 2)?.parse().ok()
}

fn with_colon(cursor: &mut Cursor<'_>) -> Option<Face> {
    let hour = cursor.digits().filter(|digits| digits.len() <= 2)?;
    let field = |cursor: &mut Cursor<'_>| {
        let spacing = cursor.gap();
        cursor.mark(":").filter(|_| spacing <= Gap::Space && cursor.gap() == spacing)?;
        two_digits(cursor)
    };
    let minutes = field(cursor)?;
    let seconds = cursor.attempt(field);
    if seconds.is_some() {
        cursor.attempt(|cursor| cursor.glued_mark(".,").and_then(|_| cursor.glued_digits()));
    }
    let has_clock_word = cursor.is_close() && cursor.eat(Term::Clock);
    let is_literal = hour.len() == 2 || seconds.is_some() || has_clock_word;
    let (hour, seconds) = (hour.parse().ok()?, seconds.unwrap_or(0));
    Some(Face { hour, minutes, seconds, is_literal, is_clear: true, ..Face::default() })
}

/// `Z` or an offset, which is read so that it proves nothing. In `10:00-11:30` the dash starts
/// another time.
fn zone(cursor: &mut Cursor<'_>, is_stamp: bool) -> Option<()> {
    let has_seconds = cursor.at - cursor.start >= 5;
    if cursor.is_glued() && matches!(cursor.text(), "z" | "hrs") {
        cursor.at += 1;
        return Some(());
    }
    let sign = cursor.is_close().then(|| cursor.mark("+-"))??;
    let hours = cursor.glued_digits().filter(|digits| matches!(digits.len(), 2 | 4))?;
    cursor.attempt(|cursor| cursor.glued_mark(":").and_then(|_| two_digits(cursor)));
    let is_offset = sign == '+' || is_stamp || (has_seconds && hours < "13");
    (is_offset && !cursor.links_digits(":")).then_some(())
}

fn hour(cursor: &mut Cursor<'_>) -> Option<i16> {
    let is_short = cursor.class()? != Class::Digits || cursor.text().len() <= 2;
    integer(cursor).filter(|hour| is_short && *hour <= 24)
}

/// "Half", "a quarter", 三刻 or so many minutes, and whether that is more than a bare number.
fn minutes(cursor: &mut Cursor<'_>) -> Option<(i16, bool)> {
    let part = |cursor: &mut Cursor<'_>| {
        cursor.eat_any(&[Term::A, Term::The]);
        cursor
            .take(held!(Part))
            .filter(|parts| matches!(parts, 2 | 4))
            .map(|parts| 60 / i16::from(parts))
    };
    if let Some(minutes) = cursor.attempt(part) {
        return Some((minutes, true));
    }
    let count = integer(cursor).filter(|count| *count < 60)?;
    let size = cursor.take_whole(|term| match term {
        Term::Length(Unit::Minutes, size) => Some(i16::from(size)),
        Term::MinuteMark => Some(1),
        _ => None,
    });
    Some((count * size.unwrap_or(1), size.is_some()))
}

/// As "10 past 9", "quarter to four", "halb drei" and 差五分三点.
fn minutes_first(cursor: &mut Cursor<'_>) -> Option<Face> {
    let start = cursor.at;
    let mut face = Face { is_clear: true, ..Face::default() };
    if cursor.class()? == Class::Character {
        face.minutes = -cursor.eat(Term::MinutesTo).then(|| minutes(cursor))??.0;
    } else if !cursor.sees(Term::HalfTo) {
        let (count, is_named) = minutes(cursor)?;
        let link = cursor.at;
        // "10 to 4" is more often a range, and "5 after 3" two numbers.
        let may_be_other =
            cursor.sees_that(|term| matches!(term, Term::To | Term::After | Term::Before));
        let sign = cursor.take(|term| match term {
            Term::MinutesPast => Some(1),
            Term::MinutesTo => Some(-1),
            _ => None,
        })?;
        face.minutes = sign * count;
        if may_be_other && (!is_named || cursor.tokens().class(start) == Some(Class::Digits)) {
            (count % 5 == 0 && count <= 25).then_some(())?;
            face.is_clear = is_named;
            face.parts = vec![start..link, cursor.at..cursor.end];
        }
    }
    if cursor.eat(Term::HalfTo) {
        face.minutes -= 30;
    }
    let named = cursor.take(held!(Hour)).map(i16::from);
    face.hour = named.or_else(|| hour(cursor))?;
    let is_other = cursor.links_digits(".,:/")
        || cursor.sees_that(|term| matches!(term, Term::Month(_) | Term::OrdinalEnding));
    let has_clock_word = cursor.eat(Term::Clock);
    let is_counted =
        cursor.is_at_unit() && !cursor.sees_that(|term| matches!(term, Term::DayPart(_)));
    (!is_other && (has_clock_word || !is_counted)).then_some(face)
}

/// An hour in digits or words, with its minutes after a point, a space or a word such as "Uhr".
fn with_hour_word(cursor: &mut Cursor<'_>) -> Option<Face> {
    let (start, is_padded) = (cursor.at, cursor.text().starts_with('0'));
    let mut face = Face { hour: hour(cursor)?, is_literal: is_padded, ..Face::default() };
    let after_point = cursor.attempt(|cursor| {
        cursor.glued_mark(".").filter(|_| cursor.is_glued()).and_then(|_| two_digits(cursor))
    });
    face.is_clear = cursor.is_close()
        && cursor.take_whole(|term| (term == Term::Clock).then_some(())).is_some();
    if let Some(minutes) = after_point {
        return Some(Face { minutes, ..face });
    }
    let end_of_hour = cursor.at;
    let is_clear = face.is_clear;
    if let Some((minutes, is_named)) = cursor.attempt(|cursor| minutes_after_hour(cursor, is_clear))
    {
        face.minutes = minutes;
        let is_marked = cursor.sees_that(|term| matches!(term, Term::Meridiem(_)));
        if !is_named && !is_marked && cursor.tokens().gap(end_of_hour) > Gap::None {
            face.parts = vec![start..end_of_hour, end_of_hour..cursor.at];
        }
        let seconds = cursor.attempt(|cursor| {
            integer(cursor).filter(|_| is_named && cursor.eat(Term::Length(Unit::Seconds, 1)))
        });
        face.seconds = seconds.unwrap_or(0);
    }
    Some(face)
}

fn minutes_after_hour(cursor: &mut Cursor<'_>, has_clock_word: bool) -> Option<(i16, bool)> {
    cursor.is_close().then_some(())?;
    let is_word = cursor.class()? == Class::Word;
    let is_less = cursor.eat(Term::Minus) || (!is_word && cursor.eat(Term::MinutesTo));
    let is_linked = is_less || (is_word && cursor.eat(Term::And));
    let (class, width) = (cursor.class()?, cursor.text().len());
    let (count, is_named) = minutes(cursor)?;
    let is_followed = cursor.links_digits(".,:/")
        || (cursor.is_at_unit() && !cursor.sees_that(|term| matches!(term, Term::DayPart(_))));
    let fits = match class {
        _ if is_named => has_clock_word || is_linked,
        _ if is_followed => false,
        Class::Digits => width == 2 && !is_linked,
        Class::Word => count >= 10 && (has_clock_word || !is_linked || is_less),
        Class::Character | Class::Mark => has_clock_word,
    };
    fits.then_some((if is_less { -count } else { count }, is_named))
}

/// "Noon" or "midnight".
fn named(cursor: &mut Cursor<'_>) -> Option<Face> {
    let hour = cursor.take_whole(held!(Hour))?.into();
    Some(Face { hour, is_literal: true, is_clear: true, ..Face::default() })
}

/// 午夜 is a part of the day before a time, and a time by itself.
fn named_mention(cursor: &mut Cursor<'_>) -> Option<Mention> {
    let face = named(cursor)?;
    let mut mention =
        Mention::new(Topic::Time, cursor.covered()).meaning(face.time(face.hour).map(Value::Time));
    mention.ending.is_after_midnight = face.hour == 24;
    Some(mention)
}
