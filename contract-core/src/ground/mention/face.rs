//! What a clock shows: `15:50`, "quarter to four", "halb drei" and 三点五十分.

use std::ops::Range;

use jiff::SignedDuration;
use jiff::civil::Time;

use super::cursor::{Cursor, held};
use super::spelled::integer;
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};
use crate::text::Unit;

/// What the clock shows, before it is known which half of the day is meant.
#[derive(Default)]
pub(super) struct Face {
    pub(super) hour: i16,
    /// Negative in "ten to four".
    pub(super) minutes: i16,
    seconds: i16,
    /// Whether it is written as a clock of 24 hours writes it: `09:30`, `10:30`, `9:30:00`.
    pub(super) is_literal: bool,
    /// Whether it is a time even with no word around it that says so.
    pub(super) is_clear: bool,
    /// The numbers that it may be instead.
    pub(super) parts: Vec<Range<usize>>,
}

impl Face {
    pub(super) fn time(&self, hour: i16) -> Option<Time> {
        let seconds =
            (i64::from(hour) * 60 + i64::from(self.minutes)) * 60 + i64::from(self.seconds);
        let is_valid = self.hour <= 24
            && self.minutes < 60
            && self.seconds < 60
            && (self.hour < 24 || self.minutes <= 0);
        is_valid.then(|| Time::MIN.wrapping_add(SignedDuration::from_secs(seconds)))
    }
}

pub(super) fn face(cursor: &mut Cursor<'_>) -> Option<Face> {
    let rules = [with_colon, run_together, minutes_first, with_hour_word, named];
    rules.into_iter().find_map(|rule| cursor.attempt(rule))
}

pub(super) fn two_digits(cursor: &mut Cursor<'_>) -> Option<i16> {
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
    let has_clock_word = cursor.is_close() && cursor.eat_any(&[Term::Clock, Term::MilitaryClock]);
    let is_literal = hour.len() == 2 || seconds.is_some() || has_clock_word;
    let (hour, seconds) = (hour.parse().ok()?, seconds.unwrap_or(0));
    Some(Face { hour, minutes, seconds, is_literal, is_clear: true, ..Face::default() })
}

/// As `730pm` and `0645 hrs`. "1200 hours" is also a duration, which another rule reads.
fn run_together(cursor: &mut Cursor<'_>) -> Option<Face> {
    let digits = cursor.digits().filter(|digits| matches!(digits.len(), 3 | 4))?;
    let is_literal = digits.len() == 4 && cursor.is_close() && cursor.eat(Term::MilitaryClock);
    let is_clear = is_literal || cursor.sees_that(|term| matches!(term, Term::Meridiem(_)));
    let number: i16 = digits.parse().ok().filter(|_| is_clear)?;
    Some(Face {
        hour: number / 100,
        minutes: number % 100,
        is_literal,
        is_clear,
        ..Face::default()
    })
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
    } else if cursor
        .attempt(|cursor| cursor.eat(Term::HalfPast).then(|| cursor.peek(hour))?)
        .is_some()
    {
        face.minutes = 30;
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
    let is_padded = cursor.text().starts_with('0');
    let mut face = Face { hour: hour(cursor)?, is_literal: is_padded, ..Face::default() };
    let after_point = cursor.attempt(|cursor| {
        cursor.glued_mark(".").filter(|_| cursor.is_glued()).and_then(|_| two_digits(cursor))
    });
    face.is_clear = cursor.is_close()
        && cursor.take_whole(|term| (term == Term::Clock).then_some(())).is_some();
    if let Some(minutes) = after_point {
        return Some(Face { minutes, ..face });
    }
    let is_clear = face.is_clear;
    if let Some((minutes, is_named)) = cursor.attempt(|cursor| minutes_after_hour(cursor, is_clear))
    {
        face.minutes = minutes;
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

/// "Noon", "midnight" or "midi et demi".
pub(super) fn named(cursor: &mut Cursor<'_>) -> Option<Face> {
    let hour: i16 = cursor.take_whole(held!(Hour))?.into();
    let minutes = cursor
        .attempt(|cursor| minutes_after_hour(cursor, false).filter(|(_, is_named)| *is_named));
    let (hour, minutes) = minutes.map_or((hour, 0), |(minutes, _)| (hour % 24, minutes));
    Some(Face { hour, minutes, is_literal: true, is_clear: true, ..Face::default() })
}
