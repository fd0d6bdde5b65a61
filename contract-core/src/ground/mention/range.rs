//! What neighbouring mentions lend each other: the million of "3 to 5 million", the year of
//! "March 3 to April 5, 2027", and the week of "next Monday or Tuesday".

use std::ops::Range;

use jiff::civil::Date;

use super::calendar::{DayOfMonth, moved};
use super::cursor::{Cursor, held};
use super::reading::{Lack, Mention, Value};
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};
use crate::text::Decimal;

/// `link` stands after `first`, which `second` follows.
pub(super) fn share(first: &mut Mention, second: &mut Mention, mut link: Cursor<'_>) {
    drop_sign_of_echo(first, second, link);
    link.take(|term| {
        matches!(term, Term::Currency(_) | Term::Measure | Term::DayPart(_)).then_some(())
    });
    let has_comma = link.mark(",").is_some();
    let word = link.take(|term| matches!(term, Term::To | Term::And | Term::Or).then_some(term));
    link.eat(Term::The);
    if link.at < second.tokens.start {
        link.take(held!(Currency));
    }
    if link.at != second.tokens.start || (word.is_none() && !has_comma) {
        // As in "commencing January 1 and ending December 31, 2016".
        if is_in_one_clause(first.tokens.end..second.tokens.start, link) {
            share_year(first, second, false);
        }
        return;
    }
    if word.is_some() {
        share_scale(first, second, word == Some(Term::To));
        share_unit(first, second);
        share_half_of_day(first, second, word == Some(Term::To));
    }
    share_year(first, second, true);
    count_on(first, second, if word == Some(Term::To) { Link::Range } else { Link::List });
}

fn is_in_one_clause(mut between: Range<usize>, source: Cursor<'_>) -> bool {
    const LONGEST: usize = 12;
    let tokens = source.tokens();
    between.len() <= LONGEST
        && !between.any(|at| tokens.ends_sentence(at) || tokens.gap(at) == Gap::Paragraph)
}

/// "Two days later" may count from `earlier`, the last date before it. So may the 12th in "leaving
/// April 5th and returning the 12th".
pub(super) fn follow(earlier: &Mention, later: &mut Mention, source: Cursor<'_>) {
    const REACH: usize = 32;
    if later.ending.may_follow {
        move_from(earlier, later, source.today);
    } else if later.tokens.start <= earlier.tokens.end + REACH {
        count_on(earlier, later, Link::Passage);
    }
}

fn move_from(earlier: &Mention, later: &mut Mention, today: Date) {
    let distances: Vec<_> =
        later.dates().map(|date| i64::from((date - today).get_days())).collect();
    let from = |start: Date| distances.iter().filter_map(move |days| moved(start, 0, *days));
    let mut dates: Vec<_> = earlier.dates().flat_map(from).take(MOST_READINGS).collect();
    dates.extend(later.dates());
    later.readings.clear();
    later.add(dates.into_iter().map(Value::Date));
}

/// The brackets of "ten dollars ($10)" repeat a sum in another form, and make no loss of it. Those of
/// `Balance 500.00 Payment (500.00)` and of `5k (5k)` may.
fn drop_sign_of_echo(first: &Mention, second: &mut Mention, link: Cursor<'_>) {
    const REACH: usize = 8;
    let (tokens, start) = (link.tokens(), second.tokens.start);
    let has_both_signs = |number: &&Decimal| {
        second.numbers().any(|own| own == *number)
            && second.numbers().any(|own| *own == number.negated())
    };
    let Some(echoed) = first.numbers().find(has_both_signs).cloned() else { return };
    let is_near =
        start <= link.at + REACH && (link.at..=start).all(|at| link.moved_to(at).is_close());
    let bracket = is_near.then(|| (link.at..start).find(|at| tokens.text(*at) == "(")).flatten();
    let Some(bracket) = bracket else { return };
    let has_words = |mention: &Mention| {
        let is_number = |term| matches!(term, Term::Number(_) | Term::Scale(_));
        mention.tokens.clone().any(|at| link.moved_to(at).sees_that(is_number))
    };
    if has_words(first) && !has_words(second) && is_only_unit(link.at..bracket, link) {
        second.readings.retain(|reading| !matches!(reading.value, Value::Number(_)));
        second.add([Value::Number(echoed)]);
    }
}

/// As "U.S. dollars only". Other words part two sums, as in "five hundred dollars less (500.00)".
fn is_only_unit(words: Range<usize>, source: Cursor<'_>) -> bool {
    let tokens = source.tokens();
    let closes_sum = |at: &usize| matches!(tokens.text(*at), "only" | "sterling" | "整" | "正");
    let Some(last) = words.clone().rfind(|at| !closes_sum(at)) else { return true };
    let is_unit = |term| matches!(term, Term::Currency(_) | Term::Percent).then_some(());
    let is_word = |at: usize| tokens.class(at) != Some(Class::Mark) || tokens.text(at) == ".";
    source.moved_to(last + 1).behind(is_unit).is_some() && (words.start..last).all(is_word)
}

fn is_bare_number(mention: &Mention) -> bool {
    mention.ending.scale.is_none() && !mention.is_duration()
}

fn share_scale(first: &mut Mention, second: &Mention, is_range: bool) {
    let Some(scale) = second.ending.scale.as_deref().filter(|_| is_bare_number(first)) else {
        return;
    };
    let low: Vec<_> = first.numbers().cloned().collect();
    let is_below = |scaled: &Decimal| second.numbers().any(|high| scaled < high);
    let scaled: Vec<_> = low.iter().filter_map(|low| low.times(scale)).filter(is_below).collect();
    // The ten of 二十 is no scale that a range shares.
    if !scaled.is_empty() && *scale > 12.into() {
        first.readings.clear();
        let own = low.into_iter().filter(|_| !is_range);
        first.add(scaled.into_iter().chain(own).map(Value::Number));
    }
}

fn share_unit(first: &mut Mention, second: &Mention) {
    if let Some(unit) = second.ending.unit.as_ref().filter(|_| is_bare_number(first)) {
        let is_below = |low: &&Decimal| second.numbers().any(|high| *low < high);
        let lengths: Vec<_> =
            first.numbers().filter(is_below).filter_map(|low| unit.times(low)).collect();
        first.add(lengths.into_iter().map(Value::from));
    }
}

/// "From 2pm to 5:30" ends in the afternoon, and "10pm to 2am" on the next day.
fn share_half_of_day(first: &Mention, second: &mut Mention, is_range: bool) {
    let starts: Vec<_> = first.times().collect();
    let [start] = starts[..] else { return };
    if let Some(end) = second.times().filter(|end| *end > start).min() {
        second.readings.retain(|reading| !matches!(reading.value, Value::Time(_)));
        second.add([Value::Time(end)]);
    } else {
        second.ending.is_after_midnight |= is_range;
    }
}

fn has_year(mention: &Mention) -> bool {
    matches!(mention.ending.lack, Some(Lack::Nothing | Lack::Century))
}

/// Unless the two are linked as a range or a list, the source's own year stays a reading.
fn share_year(first: &mut Mention, second: &mut Mention, are_linked: bool) {
    let in_year = |date: Date, year: i16| Date::new(year, date.month(), date.day()).ok();
    let (lacking, complete, step) = match (first.ending.lack, second.ending.lack) {
        (Some(Lack::Year), _) if has_year(second) => (first, &*second, -1),
        (_, Some(Lack::Year)) if has_year(first) => (second, &*first, 1),
        _ => return,
    };
    let nearest = |own: Date, other: Date| {
        [other.year(), other.year() + step]
            .into_iter()
            .filter_map(|year| in_year(own, year))
            .find(|date| if step < 0 { *date <= other } else { *date >= other })
    };
    let shared = |own| complete.dates().filter_map(move |other| nearest(own, other));
    let mut dates: Vec<_> = lacking.dates().flat_map(shared).take(MOST_READINGS).collect();
    dates.extend(lacking.dates().filter(|_| !are_linked));
    lacking.readings.clear();
    lacking.add(dates.into_iter().map(Value::Date));
    if are_linked {
        lacking.ending.lack = complete.ending.lack;
    }
}

/// A long list of dates would otherwise gather readings from each to the next.
const MOST_READINGS: usize = 4;

/// What holds two dates together.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    Range,
    List,
    /// Only that they stand near each other.
    Passage,
}

/// A day or a weekday after another date is the first such day from there on. Unless it is linked
/// to a date with a year, it may still be meant from the source's day.
fn count_on(first: &Mention, second: &mut Mention, link: Link) {
    let is_range = link == Link::Range;
    let own: Vec<_> = second.dates().collect();
    // "This weekend, Saturday" narrows the first.
    if !is_range && first.dates().any(|date| own.contains(&date)) {
        return;
    }
    let after = |start: Date| match second.ending.lack? {
        Lack::Week(weekday) => start.nth_weekday(1, weekday).ok(),
        Lack::Month => {
            let day = DayOfMonth::Numbered(own.first()?.day());
            let months = (0..=2).filter_map(|months| moved(start, months, 0));
            months
                .filter_map(|month| day.in_month(month.year(), month.month()))
                .find(|end| *end > start)
        }
        Lack::Nothing | Lack::Century | Lack::Year | Lack::Everything => None,
    };
    let mut dates: Vec<_> = first.dates().filter_map(after).take(MOST_READINGS).collect();
    if !dates.is_empty() {
        let may_be_end = |end: &Date| !is_range || first.dates().any(|start| start < *end);
        let may_stand_alone = link == Link::Passage || !has_year(first);
        dates.extend(own.into_iter().filter(|own| may_stand_alone && may_be_end(own)));
        second.readings.retain(|reading| !matches!(reading.value, Value::Date(_)));
        second.add(dates.into_iter().map(Value::Date));
    }
}
