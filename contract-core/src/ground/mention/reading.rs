//! A mention, and what it can be read as.

use std::ops::Range;

use jiff::civil::{Date, DateTime, Time, Weekday};

use crate::text::{Decimal, Unit};

/// The longest stretch of a source that is one number, duration, date or time of day.
#[derive(Debug, Clone)]
pub(in crate::ground) struct Mention {
    pub(in crate::ground) tokens: Range<usize>,
    pub(in crate::ground) topic: Topic,
    /// It has none if a part of it was not understood.
    pub(in crate::ground) readings: Vec<Reading>,
    /// Stretches inside it that are mentions as well: the "3 days" of "in 3 days", or both numbers
    /// of `2 150.00`.
    pub(super) parts: Vec<Range<usize>>,
    /// Whether its parts are another way to read it, and not a piece of the same statement.
    pub(super) has_rival_parts: bool,
    pub(super) ending: Ending,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::ground) enum Topic {
    Number,
    Duration,
    Date,
    Time,
}

#[derive(Debug, Clone)]
pub(in crate::ground) struct Reading {
    pub(in crate::ground) value: Value,
    pub(in crate::ground) is_ambiguous: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(in crate::ground) enum Value {
    Number(Decimal),
    Length(Box<Length>),
    Date(Date),
    Time(Time),
    /// As the source's clock shows it.
    Moment(DateTime),
    /// In UTC, where the source states its offset.
    Instant(DateTime),
}

impl From<Length> for Value {
    fn from(length: Length) -> Self {
        Self::Length(Box::new(length))
    }
}

/// What a mention has, or lacks, that it can share with its neighbours.
#[derive(Debug, Clone, Default)]
pub(super) struct Ending {
    /// The scale word that closes a number.
    pub(super) scale: Option<Box<Decimal>>,
    /// One of the unit that closes a duration.
    pub(super) unit: Option<Box<Length>>,
    pub(super) lack: Option<Lack>,
    /// Whether a time belongs to the night after its date, as 晚上12点 does.
    pub(super) is_after_midnight: bool,
    /// How many seconds a time's clock is ahead of UTC, if it says so.
    pub(super) offset: Option<i32>,
    /// Whether a date may count from the one before it, as "two days later" does.
    pub(super) may_follow: bool,
}

/// What a date leaves to its context.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lack {
    Nothing,
    Century,
    Year,
    Month,
    Week(Weekday),
    /// It counts from the source's day.
    Everything,
}

impl Lack {
    pub(super) fn lacks_month(self) -> bool {
        matches!(self, Self::Month | Self::Week(_) | Self::Everything)
    }
}

impl Mention {
    pub(super) fn new(topic: Topic, tokens: Range<usize>) -> Self {
        let (readings, parts) = (Vec::new(), Vec::new());
        Self { tokens, topic, readings, parts, has_rival_parts: false, ending: Ending::default() }
    }

    /// Adds values of which the writer meant one.
    pub(super) fn meaning(mut self, values: impl IntoIterator<Item = Value>) -> Self {
        self.add(values);
        self
    }

    pub(super) fn add(&mut self, values: impl IntoIterator<Item = Value>) {
        let first = self.readings.len();
        for value in values {
            if !self.readings.iter().any(|known| known.value == value) {
                // Most mentions have one reading, and a source can have a million mentions.
                self.readings.reserve_exact(1);
                self.readings.push(Reading { value, is_ambiguous: false });
            }
        }
        if let added @ [_, _, ..] = &mut self.readings[first..] {
            for reading in added {
                reading.is_ambiguous = true;
            }
        }
    }

    pub(super) fn doubt(&mut self) {
        self.readings.iter_mut().for_each(|reading| reading.is_ambiguous = true);
    }

    pub(super) fn doubted_if(mut self, is_doubtful: bool) -> Self {
        if is_doubtful {
            self.doubt();
        }
        self
    }

    /// Says that it may also be these several mentions.
    pub(super) fn or_parts(mut self, parts: Vec<Range<usize>>) -> Self {
        self.has_rival_parts |= !parts.is_empty();
        self.parts.extend(parts);
        self
    }

    /// One mention with the readings of two rules that read the same stretch.
    pub(super) fn merged(mut self, other: Self) -> Self {
        for reading in other.readings {
            if !self.readings.iter().any(|known| known.value == reading.value) {
                self.readings.push(reading);
            }
        }
        // The stretch has just been read in its other way, so it is no part of itself.
        let is_whole =
            |part: &Range<usize>| part.start <= other.tokens.start && part.end == other.tokens.end;
        if self.parts.is_empty() && !other.parts.iter().any(is_whole) {
            (self.parts, self.has_rival_parts) = (other.parts, other.has_rival_parts);
        }
        let Ending { scale, unit, lack, is_after_midnight, offset, may_follow } = other.ending;
        self.ending = Ending {
            scale: self.ending.scale.or(scale),
            unit: self.ending.unit.or(unit),
            lack: self.ending.lack.or(lack),
            is_after_midnight: self.ending.is_after_midnight || is_after_midnight,
            offset: self.ending.offset.or(offset),
            may_follow: self.ending.may_follow || may_follow,
        };
        self
    }

    pub(super) fn lacking(mut self, lack: Lack) -> Self {
        self.ending.lack = Some(lack);
        self
    }

    pub(in crate::ground) fn values(&self) -> impl Iterator<Item = &Value> {
        self.readings.iter().map(|reading| &reading.value)
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = &Decimal> {
        self.values()
            .filter_map(|value| if let Value::Number(it) = value { Some(it) } else { None })
    }

    pub(in crate::ground) fn dates(&self) -> impl Iterator<Item = Date> {
        self.values().filter_map(|value| if let Value::Date(it) = value { Some(*it) } else { None })
    }

    pub(super) fn times(&self) -> impl Iterator<Item = Time> {
        self.values().filter_map(|value| if let Value::Time(it) = value { Some(*it) } else { None })
    }

    /// Whether it is a date that cannot be worked out without the source's day.
    pub(in crate::ground) fn depends_on_day(&self) -> bool {
        self.ending.lack.is_some_and(|lack| !matches!(lack, Lack::Nothing | Lack::Century))
    }

    /// How many seconds a time's clock is ahead of UTC, if it says so.
    pub(in crate::ground) fn offset(&self) -> Option<i32> {
        self.ending.offset
    }

    pub(in crate::ground) fn is_duration(&self) -> bool {
        self.values().any(|value| matches!(value, Value::Length(_)))
    }
}

/// A length of time. Months are kept apart, because no number of seconds makes one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(in crate::ground) struct Length {
    pub(in crate::ground) months: Decimal,
    pub(in crate::ground) seconds: Decimal,
}

impl Length {
    pub(in crate::ground) fn of(unit: Unit) -> Self {
        let (months, seconds) = match unit {
            Unit::Seconds => (0, 1),
            Unit::Minutes => (0, 60),
            Unit::Hours => (0, 3600),
            Unit::Days => (0, 24 * 3600),
            Unit::Weeks => (0, 7 * 24 * 3600),
            Unit::Months => (1, 0),
            Unit::Years => (12, 0),
        };
        Self { months: months.into(), seconds: seconds.into() }
    }

    pub(in crate::ground) fn times(&self, count: &Decimal) -> Option<Self> {
        Some(Self { months: self.months.times(count)?, seconds: self.seconds.times(count)? })
    }

    pub(in crate::ground) fn plus(&self, other: &Self) -> Option<Self> {
        let (months, seconds) =
            (self.months.plus(&other.months)?, self.seconds.plus(&other.seconds)?);
        Some(Self { months, seconds })
    }

    /// How many times `unit` goes into it, if that can be said exactly.
    pub(in crate::ground) fn counted_in(&self, unit: &Self) -> Option<Decimal> {
        let count = self
            .months
            .divided_by(&unit.months)
            .or_else(|| self.seconds.divided_by(&unit.seconds))?;
        (unit.times(&count)? == *self).then_some(count)
    }
}
