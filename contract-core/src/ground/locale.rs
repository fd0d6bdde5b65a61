//! How a place writes numbers and dates. The facts come from the GNU C library's locales.

use std::fmt;
use std::str::FromStr;

use pure_rust_locales::{Locale as Table, locale_match};

/// How a [`Source`](crate::Source) writes numbers and dates. Parse it from a tag such as `de-DE`.
///
/// | Tag | Its decimal mark, order of dates and currency |
/// |---|---|
/// | `de-DE`, `de_DE.UTF-8`, `zh-Hans-CN` | those of the language in that country |
/// | `en-MY`, where nothing is known of the language in that country | those that the country's languages agree on |
/// | `de`, `fr`, with no country | those of the country that has the same code |
/// | `es`, `es-419`, and `en` or `zh`, which are no country's code | those that all countries of the language agree on |
///
/// Name the country if you know it. Spain writes `1,2` and Mexico writes `1.2`, so `es` alone does
/// not settle what `1,200` means.
///
/// ```
/// use contract_core::{Guard, Source};
///
/// let guard = Guard::<Vec<f64>>::new().ground("/*");
/// let source = Source::new("Gewicht: 4,800").locale("de-DE".parse()?);
/// assert!(guard.check_against("[4.8]", &source).is_ok());
/// assert!(guard.check_against("[4800]", &source).is_err());
/// # Ok::<(), contract_core::LocaleError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Locale {
    tag: String,
    pub(super) language: String,
    /// The tables whose names of months and days are read: the language's and the region's.
    pub(super) calendars: Vec<Table>,
    pub(super) decimal_mark: Option<char>,
    pub(super) date_order: Option<DateOrder>,
    /// The code of its money, in lower case.
    pub(super) currency: Option<String>,
}

/// Which part comes first in a date that is written in figures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DateOrder {
    Day,
    Month,
    Year,
}

/// The error for a tag whose language or country is unknown.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{tag:?} is no known locale; write a language and a region, such as `en-GB` or `zh-CN`")]
pub struct LocaleError {
    tag: String,
}

impl FromStr for Locale {
    type Err = LocaleError;

    fn from_str(tag: &str) -> Result<Self, LocaleError> {
        let unknown = || LocaleError { tag: tag.to_owned() };
        let name = tag.trim().split(['.', '@']).next().unwrap_or_default();
        let mut parts = name.split(['-', '_']);
        let language = parts.next().unwrap_or_default().to_ascii_lowercase();
        let is_script = |part: &&str| part.len() == 4;
        let region = parts.find(|part| !is_script(part)).map(str::to_ascii_uppercase);
        // A region in digits, such as Latin America's 419, is many countries.
        let country = region.as_deref().filter(|region| region.parse::<u16>().is_err());

        let own = table(&language, country.unwrap_or(&language.to_ascii_uppercase()));
        let of_language = || codes().filter_map(|code| table(&language, &code.to_uppercase()));
        let tables: Vec<Table> = match (own, country) {
            (Some(own), Some(_)) => vec![own],
            // Most who write Spanish live outside Spain, and their countries disagree.
            (Some(home), None) if region.is_none() && language != "es" => vec![home],
            (None, Some(country)) => codes().filter_map(|code| table(&code, country)).collect(),
            (_, None) => of_language().collect(),
        };
        let spoken = own.or_else(|| of_language().next()).ok_or_else(unknown)?;
        let mut calendars = vec![spoken, *tables.first().ok_or_else(unknown)?];
        calendars.dedup();
        Ok(Self {
            tag: name.to_owned(),
            calendars,
            decimal_mark: agreed(&tables, decimal_mark),
            date_order: agreed(&tables, date_order),
            currency: agreed(&tables, currency),
            language,
        })
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.tag)
    }
}

fn table(language: &str, region: &str) -> Option<Table> {
    Table::try_from(format!("{language}_{region}").as_str()).ok()
}

/// Every code of two letters, because the tables cannot be listed.
fn codes() -> impl Iterator<Item = String> {
    ('a'..='z').flat_map(|first| ('a'..='z').map(move |second| String::from_iter([first, second])))
}

fn agreed<T: PartialEq>(tables: &[Table], custom: fn(Table) -> Option<T>) -> Option<T> {
    let mut customs = tables.iter().copied().map(custom);
    let first = customs.next()?;
    if customs.all(|other| other == first) { first } else { None }
}

fn decimal_mark(table: Table) -> Option<char> {
    let mark = locale_match!(table => LC_NUMERIC::DECIMAL_POINT).chars().next();
    mark.filter(|mark| matches!(mark, '.' | ','))
}

fn currency(table: Table) -> Option<String> {
    let code = locale_match!(table => LC_MONETARY::INT_CURR_SYMBOL).trim();
    (!code.is_empty()).then(|| code.to_ascii_lowercase())
}

fn date_order(table: Table) -> Option<DateOrder> {
    let format = locale_match!(table => LC_TIME::D_FMT);
    format.split('%').skip(1).find_map(|field| {
        match field.trim_start_matches(['-', 'O', 'E']).chars().next()? {
            'd' | 'e' => Some(DateOrder::Day),
            'm' | 'b' | 'B' | 'D' => Some(DateOrder::Month),
            'y' | 'Y' | 'F' => Some(DateOrder::Year),
            _ => None,
        }
    })
}

/// What a table calls the months from January on, and the days from Sunday on.
pub(super) struct CalendarNames {
    /// In full and short.
    pub(super) months: [&'static [&'static str]; 2],
    pub(super) weekdays: &'static [&'static str],
    pub(super) short_weekdays: &'static [&'static str],
}

impl CalendarNames {
    pub(super) fn of(table: Table) -> Self {
        Self {
            months: [locale_match!(table => LC_TIME::MON), locale_match!(table => LC_TIME::ABMON)],
            weekdays: locale_match!(table => LC_TIME::DAY),
            short_weekdays: locale_match!(table => LC_TIME::ABDAY),
        }
    }
}
