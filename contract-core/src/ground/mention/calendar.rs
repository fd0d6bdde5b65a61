//! Which dates a writer can mean by a day, a weekday or a holiday, seen from the source's day.

use jiff::Span;
use jiff::civil::{Date, Weekday};

use crate::ground::lexicon::Holiday;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DayOfMonth {
    Numbered(i8),
    Last,
    /// The first or second such weekday and so on, or with -1 the last.
    Nth(i8, Weekday),
}

impl DayOfMonth {
    pub(super) fn in_month(self, year: i16, month: i8) -> Option<Date> {
        let first = Date::new(year, month, 1).ok()?;
        match self {
            Self::Numbered(day) => Date::new(year, month, day).ok(),
            Self::Last => Some(first.last_of_month()),
            Self::Nth(nth, weekday) => first.nth_weekday_of_month(nth, weekday).ok(),
        }
    }
}

pub(super) fn moved(date: Date, months: i64, days: i64) -> Option<Date> {
    let by_months = date.checked_add(Span::new().try_months(months).ok()?).ok()?;
    by_months.checked_add(Span::new().try_days(days).ok()?).ok()
}

/// Counts Monday to Friday, and knows no holidays.
pub(super) fn moved_by_working_days(date: Date, days: i64) -> Option<Date> {
    let is_working = |date: &Date| date.weekday().to_monday_one_offset() <= 5;
    let after_weeks = moved(date, 0, ((days - days.signum()) / 5).checked_mul(7)?)?;
    let rest = (1..=7).filter_map(|step| moved(after_weeks, 0, step * days.signum()));
    rest.filter(is_working).nth(usize::try_from((days.checked_abs()? - 1) % 5).ok()?)
}

/// Weeks start on Monday.
pub(super) fn in_week_of(date: Date, weekday: Weekday) -> Option<Date> {
    moved(
        date,
        0,
        i64::from(weekday.to_monday_zero_offset() - date.weekday().to_monday_zero_offset()),
    )
}

/// That weekday in the week that is so many `weeks` from `today`.
pub(super) fn in_week(today: Date, weeks: i8, weekday: Weekday) -> Option<Date> {
    in_week_of(moved(today, 0, i64::from(weeks) * 7)?, weekday)
}

/// The source's day, and whether its sentence speaks of the past.
#[derive(Clone, Copy)]
pub(super) struct Viewpoint {
    pub(super) today: Date,
    pub(super) looks_back: bool,
}

impl Viewpoint {
    /// The next of `dates`, which are in order. The last one before it is meant as well if it is
    /// recent, or if the sentence looks back.
    fn around(
        self,
        dates: impl Iterator<Item = Date>,
        is_recent: impl Fn(Date) -> bool,
    ) -> Vec<Date> {
        let (past, coming): (Vec<_>, Vec<_>) = dates.partition(|date| *date < self.today);
        let next = coming.first().copied();
        let last = past.last().copied().filter(|last| self.looks_back || is_recent(*last));
        next.into_iter().chain(last.filter(|_| next != Some(self.today))).collect()
    }

    /// A date without its year.
    pub(super) fn yearly(self, in_year: impl Fn(i16) -> Option<Date>) -> Vec<Date> {
        const LEAP_CYCLE: i16 = 4;
        const RECENT_MONTHS: i64 = 2;
        let now = self.today.year();
        let is_recent =
            |last: Date| last.year() == now || Some(last) >= moved(self.today, -RECENT_MONTHS, 0);
        self.around((now - LEAP_CYCLE..=now + LEAP_CYCLE).filter_map(in_year), is_recent)
    }

    /// A day without its month, perhaps with its weekday.
    pub(super) fn monthly(self, day: DayOfMonth, weekday: Option<Weekday>) -> Vec<Date> {
        /// A day of the month falls on each weekday at least this often, but for the 31st.
        const MONTHS: i64 = 14;
        let months = (-MONTHS..=MONTHS).filter_map(|months| moved(self.today, months, 0));
        let dates = months.filter_map(|month| day.in_month(month.year(), month.month()));
        let dates = dates.filter(|date| weekday.is_none_or(|weekday| date.weekday() == weekday));
        let first = self.today.first_of_month();
        self.around(dates, |last| {
            last >= first || (weekday.is_some() && Some(last) >= moved(first, -1, 0))
        })
    }

    /// A weekday by itself, or with "this" (0), "next" (1) or "last" (-1).
    pub(super) fn weekly(self, weekday: Weekday, shift: Option<i8>) -> Vec<Date> {
        /// "Next Monday", said on a Saturday, may skip the Monday that is about to come.
        const IMMINENT: i64 = 2;
        let today = self.today;
        let (coming, past) =
            (today.nth_weekday(1, weekday).ok(), today.nth_weekday(-1, weekday).ok());
        let in_week = |weeks| in_week(today, weeks, weekday);
        let skipped = coming
            .filter(|coming| Some(*coming) <= moved(today, 0, IMMINENT))
            .and_then(|coming| moved(coming, 0, 7));
        let is_today = today.weekday() == weekday;
        let dates = match shift {
            None => [is_today.then_some(today), coming, past.filter(|_| self.looks_back)],
            Some(0) => [in_week(0), coming.filter(|_| !is_today), None],
            Some(1) => [coming, in_week(1), skipped],
            Some(-1) => [past, in_week(-1), None],
            Some(weeks) => {
                let nearest = if weeks > 0 { coming } else { past };
                let further = i64::from(weeks - weeks.signum()) * 7;
                [nearest.and_then(|nearest| moved(nearest, 0, further)), in_week(weeks), None]
            }
        };
        dates.into_iter().flatten().collect()
    }
}

pub(super) fn holiday_in(holiday: Holiday, year: i16) -> Option<Date> {
    match holiday {
        Holiday::Fixed { month, day } => Date::new(year, month, day).ok(),
        Holiday::Weekday { month, nth, weekday, then } => {
            let day = DayOfMonth::Nth(nth, Weekday::from_monday_one_offset(weekday).ok()?);
            moved(day.in_month(year, month)?, 0, then.into())
        }
        Holiday::Easter(days) => moved(easter(year)?, 0, days.into()),
        Holiday::Unknown => None,
    }
}

/// Gauss's rule, with Lichtenberg's corrections: the Sunday after the Paschal full moon.
fn easter(year: i16) -> Option<Date> {
    let (century, lunar_year) = (i64::from(year) / 100, i64::from(year) % 19);
    let moon_shift = 15 + (3 * century + 3) / 4 - (8 * century + 13) / 25;
    let age = (19 * lunar_year + moon_shift) % 30;
    let full_moon = moved(Date::new(year, 3, 21).ok()?, 0, age - (age + lunar_year / 11) / 29)?;
    full_moon.nth_weekday(1, Weekday::Sunday).ok()
}
