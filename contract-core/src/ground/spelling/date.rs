//! Dates and times of day, in figures and in each language's usual spellings.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::Date;
use regex_automata::meta::Regex;
use regex_automata::util::captures::Captures;

use super::fold::{CURRENCY_SIGNS, Folded};
use super::{numerals, words};
use crate::text::{DateSpellings, DayPart, any_day_part, is_word, vocabularies};

fn of_all_languages(kind: fn(DateSpellings) -> Vec<String>) -> impl Iterator<Item = String> {
    vocabularies().flat_map(move |vocabulary| kind((vocabulary.date_spellings)()))
}

/// Each spelling, longest first. `a` and `b` are a day and a month in either order.
static DATES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let year = "(?<y>[12][0-9]{3})";
    let mut patterns = vec![
        format!("{year}[-/.](?<m>[0-9]{{1,2}})[-/.](?<d>[0-9]{{1,2}})"),
        format!(r"(?<d>[0-9]{{1,2}})\. ?(?<m>[0-9]{{1,2}})\. ?{year}"),
        format!("(?<a>[0-9]{{1,2}})[-/](?<b>[0-9]{{1,2}})[-/]{year}"),
        "(?<a>[0-9]{1,2})/(?<b>[0-9]{1,2})/(?<y>[0-9]{2})".to_owned(),
    ];
    patterns.extend(of_all_languages(|spellings| spellings.whole));
    patterns.push("(?<y>(?:19|20)[0-9]{2})(?<m>0[1-9]|1[0-2])(?<d>0[1-9]|[12][0-9]|3[01])".into());
    patterns.extend(of_all_languages(|spellings| spellings.partial));
    compile(&patterns)
});

static TIMES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let before = any_day_part(vocabularies().flat_map(|words| words.parts_before_clock));
    let after = any_day_part(vocabularies().flat_map(|words| words.parts_after_clock));
    let clock = r"(?<h>[0-9]{1,2}):(?<n>[0-5][0-9])(?::(?<s>[0-6][0-9])(?:\.[0-9]+)?)?";
    let offset = "z|[+-][0-9]{2}:?[0-9]{2}";
    let mut patterns = vec![format!("(?<part>{before})?{clock}(?: ?(?<late>{after})|{offset})?")];
    patterns.extend(of_all_languages(|spellings| spellings.times));
    compile(&patterns)
});

fn compile(patterns: &[String]) -> Vec<Regex> {
    patterns
        .iter()
        .map(|pattern| Regex::new(pattern).expect("the patterns are constant, and tested"))
        .collect()
}

struct Found<'t> {
    text: &'t str,
    captures: Captures,
}

impl<'t> Found<'t> {
    fn span(&self) -> Range<usize> {
        self.captures.get_match().map_or(0..0, |whole| whole.range())
    }

    fn name(&self, group: &str) -> Option<&'t str> {
        self.captures.get_group_by_name(group).map(|span| &self.text[span])
    }
}

/// Every match of the first spelling, then of the second, and so on.
fn matches<'t>(spellings: &'t [Regex], text: &'t str) -> impl Iterator<Item = Found<'t>> {
    spellings
        .iter()
        .flat_map(move |spelling| spelling.captures_iter(text))
        .map(move |captures| Found { text, captures })
}

/// The dates and times in a folded text.
#[derive(Debug, Default)]
pub(crate) struct Calendar {
    /// Where each date stands, in order. `03/05/2027` stands for two.
    pub(crate) dates: HashMap<Date, Vec<Range<usize>>>,
    /// In order, each as seconds since midnight.
    times: Vec<(Range<usize>, i32)>,
    /// Whether each byte belongs to a date or a time.
    pub(super) is_taken: Vec<bool>,
}

impl Calendar {
    pub(crate) fn new(text: &str) -> Self {
        let mut calendar = Self { is_taken: vec![false; text.len()], ..Self::default() };
        for found in matches(&DATES, text) {
            let (span, dates) = (found.span(), readings(&found));
            let is_partial = found.name("y").is_none()
                || (found.name("d").is_none() && found.name("a").is_none());
            if (is_partial || !dates.is_empty() || span.len() >= 8) && calendar.take(text, &span) {
                for date in dates {
                    calendar.dates.entry(date).or_default().push(span.clone());
                }
            }
        }
        for found in matches(&TIMES, text) {
            let span = found.span();
            if let Some(seconds) = seconds(&found).filter(|_| calendar.take(text, &span)) {
                calendar.times.push((span, seconds));
            }
        }
        calendar.times.sort_by_key(|(span, _)| span.start);
        calendar
    }

    fn take(&mut self, text: &str, span: &Range<usize>) -> bool {
        let is_free = stands_alone(text, span) && !self.is_taken[span.clone()].contains(&true);
        if is_free {
            self.is_taken[span.clone()].fill(true);
        }
        is_free
    }

    /// Where `date` stands with this time of day beside it.
    pub(crate) fn moment(&self, date: Date, seconds: i32) -> Option<Range<usize>> {
        const NEARBY: usize = 32;
        self.dates.get(&date)?.iter().find_map(|day| {
            let first = self.times.partition_point(|(time, _)| time.end + NEARBY < day.start);
            let (time, _) = self.times[first..]
                .iter()
                .take_while(|(time, _)| time.start <= day.end + NEARBY)
                .find(|(_, written)| *written == seconds)?;
            Some(day.start.min(time.start)..day.end.max(time.end))
        })
    }
}

/// Whether a match is not part of a longer word, number or identifier. A `T` may join a time.
fn stands_alone(text: &str, span: &Range<usize>) -> bool {
    let (before, own, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let is_digit = |character: char| character.is_ascii_digit();
    let follows_date =
        before.strip_suffix('t').is_some_and(|day| day.ends_with(is_digit)) && own.contains(':');
    let leads_time = after.strip_prefix('t').is_some_and(|time| time.starts_with(is_digit));
    let is_in_identifier = before
        .strip_suffix(['-', '_'])
        .is_some_and(|head| head.ends_with(|last: char| last.is_ascii_alphabetic()))
        && own.starts_with(is_digit);
    let is_in_number = before
        .strip_suffix('.')
        .is_some_and(|head| head.ends_with(is_digit) && own.starts_with(is_digit))
        || (own.len() < 8
            && own.ends_with(is_digit)
            && after.strip_prefix(['.', ',']).is_some_and(|tail| tail.starts_with(is_digit)));
    let mut money_words = vocabularies().flat_map(|vocabulary| vocabulary.money_words);
    let is_money = own.bytes().all(|byte| byte.is_ascii_digit())
        && (before.ends_with(CURRENCY_SIGNS) || money_words.any(|word| after.starts_with(word)));
    let is_cut = |outside: Option<char>, inside: Option<char>| {
        outside.is_some_and(is_word) && inside.is_some_and(is_word)
    };
    (follows_date || !is_cut(before.chars().next_back(), own.chars().next()))
        && (leads_time || !is_cut(after.chars().next(), own.chars().next_back()))
        && !is_in_identifier
        && !is_in_number
        && !is_money
}

fn value(found: &Found<'_>, name: &str) -> Option<i16> {
    let text = found.name(name)?;
    let month = || {
        let mut months = vocabularies().flat_map(|vocabulary| vocabulary.months.iter().zip(1..));
        months.find(|(month, _)| text.starts_with(**month)).map(|(_, number)| number)
    };
    text.parse()
        .ok()
        .or_else(month)
        .or_else(|| words::ordinal(text))
        .or_else(|| numerals::integer(text)?.try_into().ok())
}

fn readings(found: &Found<'_>) -> Vec<Date> {
    let date = |month: &str, day: &str| {
        let year = value(found, "y").map(|year| if year < 100 { 2000 + year } else { year })?;
        Date::new(year, value(found, month)?.try_into().ok()?, value(found, day)?.try_into().ok()?)
            .ok()
    };
    let mut dates: Vec<_> =
        [date("m", "d"), date("a", "b"), date("b", "a")].into_iter().flatten().collect();
    dates.dedup();
    dates
}

fn day_part(found: &Found<'_>) -> Option<DayPart> {
    let written = found.name("part").or(found.name("late"))?;
    let mut parts = vocabularies()
        .flat_map(|words| words.parts_before_clock.iter().chain(words.parts_after_clock));
    parts.find(|(word, _)| *word == written).map(|(_, part)| *part)
}

fn seconds(found: &Found<'_>) -> Option<i32> {
    let hour = value(found, "h").filter(|hour| *hour <= 24)?;
    let hour = match day_part(found) {
        Some(DayPart::FromMidnight) => hour % 12,
        Some(DayPart::FromNoon) => hour % 12 + 12,
        Some(DayPart::Midday) if hour < 3 => hour + 12,
        Some(DayPart::Midday | DayPart::Morning) | None => hour,
    };
    let is_half = |minutes: &str| vocabularies().any(|words| words.half_hour.contains(&minutes));
    let minute = if found.name("n").is_some_and(is_half) { Some(30) } else { value(found, "n") };
    let [minute, second] = [minute, value(found, "s")].map(|count| i32::from(count.unwrap_or(0)));
    Some(i32::from(hour) * 3600 + minute * 60 + second)
}

/// The date that all of `text` spells, if it has its whole year and one reading.
pub(crate) fn only_date(text: &str) -> Option<Date> {
    let folded = Folded::new(text).text;
    let whole = matches(&DATES, &folded).find(|found| found.span().len() == folded.len())?;
    match readings(&whole)[..] {
        [date] if whole.name("y")?.len() >= 4 => Some(date),
        _ => None,
    }
}
