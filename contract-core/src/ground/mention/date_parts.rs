//! The day, month and year of a date, each by itself.

use jiff::civil::{Date, Weekday};

use super::calendar::{DayOfMonth, Viewpoint, in_week_of, moved};
use super::cursor::{Cursor, held};
use super::reading::Lack;
use super::spelled::{integer, tens_after_units};
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};
use crate::text::Unit;

pub(super) fn viewpoint(cursor: Cursor<'_>) -> Viewpoint {
    const REACH: usize = 24;
    let mut before = cursor.moved_to(cursor.start).sentence_before(REACH);
    // Chinese and Japanese mark the past after the date.
    let after = (cursor.at..cursor.end.min(cursor.at + REACH)).map(|at| cursor.moved_to(at));
    let mut after = after.take_while(|place| place.class() == Some(Class::Character));
    let is_past = |place: Cursor<'_>| place.sees(Term::Past);
    Viewpoint { today: cursor.today, looks_back: before.any(is_past) || after.any(is_past) }
}

/// A weekday in the week of `date`. In English, people differ on which week a Sunday belongs to.
pub(super) fn in_same_week(date: Date, weekday: Weekday, cursor: Cursor<'_>) -> Vec<Date> {
    let may_start_week =
        cursor.source.glossary.language().is_some_and(|language| language.may_start_week_on_sunday);
    let own = in_week_of(date, weekday);
    let earlier = own.filter(|own| may_start_week && weekday == Weekday::Sunday && *own != date);
    own.into_iter().chain(earlier.and_then(|sunday| moved(sunday, 0, -7))).collect()
}

/// Whether the words before the mention announce a date, as "on" and "until the" do.
pub(super) fn is_announced(cursor: Cursor<'_>) -> bool {
    let start = cursor.moved_to(cursor.start);
    let start = start.before_mark(":").unwrap_or(start);
    [Some(start), start.before(Term::The)]
        .into_iter()
        .flatten()
        .any(|place| place.before(Term::On).is_some())
}

#[derive(Clone, Copy)]
pub(super) struct Day {
    pub(super) number: i8,
    pub(super) is_ordinal: bool,
    pub(super) is_in_digits: bool,
}

/// As `5`, `5th`, "fifth", "twenty-five" and 二十五.
pub(super) fn day(cursor: &mut Cursor<'_>) -> Option<Day> {
    cursor.attempt(|cursor| {
        let is_in_digits = cursor.class()? == Class::Digits;
        if let Some(number) = ordinal_word(cursor) {
            return (number <= 31).then_some(Day { number, is_ordinal: true, is_in_digits });
        }
        (!is_in_digits || cursor.text().len() <= 2).then_some(())?;
        let number = integer(cursor)?.try_into().ok().filter(|day| (1..=31).contains(day))?;
        // A PDF sets a raised ending apart.
        let is_set_apart =
            cursor.gap() <= Gap::Line && matches!(cursor.text(), "st" | "nd" | "rd" | "th");
        let is_ordinal =
            is_in_digits && (cursor.is_glued() || is_set_apart) && cursor.eat(Term::OrdinalEnding);
        Some(Day { number, is_ordinal, is_in_digits })
    })
}

/// As "fifth", "twenty-first" and "einundzwanzigste".
pub(super) fn ordinal_word(cursor: &mut Cursor<'_>) -> Option<i8> {
    let ordinal =
        |term| if let Term::Ordinal(value) = term { Some(u16::from(value)) } else { None };
    let value = cursor.attempt(|cursor| {
        let Some(first) = cursor.take(held!(Number)) else { return cursor.take(ordinal) };
        if first < 10 {
            return tens_after_units(cursor, ordinal).map(|tens| tens + first);
        }
        cursor.mark("-");
        cursor.take(ordinal).filter(|units| *units < 10 && first >= 20).map(|units| first + units)
    })?;
    value.try_into().ok()
}

pub(super) fn month_name(cursor: &mut Cursor<'_>) -> Option<i8> {
    let is_short = cursor.text().len() <= 4;
    let month = cursor.take_whole(held!(Month))?;
    // The point of `Mar. 5` belongs to the name. That of "5 May." ends the sentence.
    cursor.attempt(|cursor| {
        cursor.is_close().then(|| cursor.mark("."))??;
        (is_short && (cursor.class()? == Class::Digits || cursor.text() == ",")).then_some(())
    });
    Some(month)
}

/// A weekday, and whether it is in letters that are often another word.
pub(super) fn weekday(cursor: &mut Cursor<'_>) -> Option<(Weekday, bool)> {
    let long = cursor.take(held!(Weekday)).map(|day| (day, false));
    let (day, is_short) =
        long.or_else(|| cursor.take_whole(held!(ShortWeekday)).map(|day| (day, true)))?;
    Some((Weekday::from_monday_one_offset(day).ok()?, is_short))
}

/// As "next week", "la semaine prochaine", 上个月 and 明年: the unit, and how many of them away.
pub(super) fn period(cursor: &mut Cursor<'_>) -> Option<(Unit, i8)> {
    let unit = |cursor: &mut Cursor<'_>| {
        cursor.take(|term| {
            if let Term::Length(unit, 1) = term {
                Some(unit).filter(|unit| *unit >= Unit::Weeks)
            } else {
                None
            }
        })
    };
    let shift =
        |term| if let Term::Shift(shift) | Term::Step(shift) = term { Some(shift) } else { None };
    let named = cursor
        .take(|term| if let Term::Period(unit, shift) = term { Some((unit, shift)) } else { None });
    let shift_first = |cursor: &mut Cursor<'_>| {
        let shift = cursor.take(shift)?;
        Some((unit(cursor)?, shift))
    };
    let unit_first = |cursor: &mut Cursor<'_>| {
        let period = (unit(cursor)?, cursor.take(held!(Shift))?);
        // In "for a week next Monday", the "next" belongs to Monday.
        (!cursor.sees_that(|term| matches!(term, Term::Weekday(_) | Term::Length(..))))
            .then_some(period)
    };
    named.or_else(|| cursor.attempt(shift_first)).or_else(|| cursor.attempt(unit_first))
}

#[derive(Clone, Copy)]
pub(super) struct Year {
    pub(super) number: i16,
    /// The year a century before, if two digits may mean that too.
    pub(super) earlier: Option<i16>,
    pub(super) lack: Lack,
    /// Where two digits start that may be another number instead.
    pub(super) doubtful_from: Option<usize>,
}

impl Year {
    pub(super) fn stated(number: i16) -> Self {
        Self { number, earlier: None, lack: Lack::Nothing, doubtful_from: None }
    }

    pub(super) fn of_digits(digits: &str, cursor: Cursor<'_>) -> Option<Self> {
        let number = digits.parse().ok()?;
        match digits.len() {
            4 if (1000..3000).contains(&number) => Some(Self::stated(number)),
            2 => Some(Self::ending_in(number, cursor.today)),
            _ => None,
        }
    }

    /// The nearest year with these last two digits. If that is far ahead, the 65 may be that of a
    /// birth as well as that of a lease's end.
    fn ending_in(digits: i16, today: Date) -> Self {
        const FAR_AHEAD: i16 = 10;
        let ahead = (digits - today.year() + 49).rem_euclid(100) - 49;
        let number = today.year() + ahead;
        let earlier = (ahead > FAR_AHEAD).then_some(number - 100);
        Self { earlier, lack: Lack::Century, ..Self::stated(number) }
    }

    pub(super) fn shifted(today: Date, years: i8) -> Self {
        Self { lack: Lack::Everything, ..Self::stated(today.year() + i16::from(years)) }
    }

    /// The years of which the writer meant one.
    pub(super) fn numbers(self) -> impl Iterator<Item = i16> {
        self.earlier.into_iter().chain([self.number])
    }
}

/// The year that follows a day and a month, with the words and marks that lead to it.
pub(super) fn year_after(cursor: &mut Cursor<'_>) -> Option<Year> {
    cursor.attempt(|cursor| {
        let follows_month = cursor.tokens().class(cursor.at - 1) != Some(Class::Digits);
        let is_joined = cursor.is_glued()
            && (cursor.text() != "," && cursor.text() != "-"
                || cursor.next().is_glued() && cursor.text() == "-");
        let mark = cursor.mark(",-/.");
        if mark == Some('.') && !cursor.is_glued() {
            return None;
        }
        let is_linked = cursor.eat_any(&[Term::Of, Term::In]);
        if let Some(years) =
            cursor.attempt(|cursor| period(cursor).filter(|(unit, _)| *unit == Unit::Years))
        {
            return Some(Year::shifted(cursor.today, years.1));
        }
        if cursor.eat(Term::YearLead) {
            cursor.glued_mark(".");
            cursor.mark(",");
        }
        let has_apostrophe = cursor.mark("'").is_some();
        let (start, is_close) = (cursor.at, cursor.is_close());
        let Some(digits) = cursor.digits() else { return year_in_words(cursor).map(Year::stated) };
        let year = Year::of_digits(digits, *cursor).filter(|_| !cursor.links_digits(".,:"))?;
        if year.lack == Lack::Nothing {
            let is_count =
                cursor.is_at_unit() && cursor.text().len() > 1 && !cursor.sees(Term::Qualifier);
            return (!is_count && (is_close || (1900..2100).contains(&year.number)))
                .then_some(year);
        }
        let starts_other = cursor.is_at_unit() && !cursor.is_glued()
            || cursor.links_digits("/")
            || cursor.is_close()
                && cursor.sees_that(|term| {
                    matches!(
                        term,
                        Term::Meridiem(_) | Term::Clock | Term::Month(_) | Term::OrdinalEnding
                    )
                });
        let is_clear = is_joined
            || has_apostrophe
            || (is_linked && !cursor.is_at_noun())
            || (follows_month && mark.is_none() && !cursor.is_at_noun() && !cursor.sees(Term::To));
        let may_be_year = is_close && !starts_other && (is_joined || mark != Some('-'));
        may_be_year.then_some(Year { doubtful_from: (!is_clear).then_some(start), ..year })
    })
}

/// As "two thousand and five" and "nineteen eighty-six".
fn year_in_words(cursor: &mut Cursor<'_>) -> Option<i16> {
    let first = integer(cursor)?;
    let year = if (17..=20).contains(&first) {
        first * 100 + integer(cursor).filter(|rest| (10..100).contains(rest))?
    } else {
        first
    };
    ((1700..2200).contains(&year) && !cursor.is_at_unit()).then_some(year)
}

/// A month, and its year if that is known.
#[derive(Clone, Copy)]
pub(super) struct Month {
    pub(super) number: i8,
    pub(super) year: Option<Year>,
}

impl Month {
    pub(super) fn shifted(today: Date, months: i8) -> Option<Self> {
        let date = moved(today, months.into(), 0)?;
        Some(Self { number: date.month(), year: Some(Year::shifted(date, 0)) })
    }

    pub(super) fn lack(self) -> Lack {
        self.year.map_or(Lack::Year, |year| year.lack)
    }

    pub(super) fn dates(self, day: DayOfMonth, cursor: Cursor<'_>) -> Vec<Date> {
        let in_year = |year| day.in_month(year, self.number);
        match self.year {
            Some(year) => year.numbers().filter_map(in_year).collect(),
            None => viewpoint(cursor).yearly(in_year),
        }
    }
}

/// As "March", "March 2027", "next month" and "the month".
pub(super) fn month(cursor: &mut Cursor<'_>) -> Option<Month> {
    if let Some(number) = month_name(cursor) {
        return Some(Month { number, year: year_after(cursor) });
    }
    cursor.attempt(|cursor| {
        let has_article = cursor.eat(Term::The) || cursor.before(Term::Of).is_some();
        let (unit, shift) = period(cursor).or_else(|| {
            (has_article && cursor.eat(Term::Length(Unit::Months, 1))).then_some((Unit::Months, 0))
        })?;
        Month::shifted(cursor.today, shift).filter(|_| unit == Unit::Months)
    })
}
