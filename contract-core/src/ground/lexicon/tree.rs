//! The phrases of all languages in one tree, which is built once.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use pure_rust_locales::Locale as Table;
use unicode_normalization::UnicodeNormalization;

use super::LANGUAGES;
use super::international::INTERNATIONAL;
use super::term::{Term, WordTable};
use crate::ground::locale::{CalendarNames, Locale};
use crate::ground::token::Tokens;

/// A tree of phrases, with one token on each edge. The root is the first entry.
pub(super) struct Lexicon {
    pub(super) entries: Vec<Entry>,
    /// What a number that is written as one word can be made of, longest first.
    compound_parts: Vec<String>,
}

#[derive(Default)]
pub(super) struct Entry {
    pub(super) next: HashMap<Box<str>, usize>,
    pub(super) meanings: Vec<Meaning>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Meaning {
    pub(super) term: Term,
    /// A place in [`LANGUAGES`]. A meaning without one holds in every source.
    pub(super) language: Option<usize>,
}

impl Lexicon {
    /// The lexicon that also knows the months and days of a locale's other languages.
    pub(super) fn of(locale: Option<&Locale>) -> Arc<Self> {
        static BUILT: LazyLock<Mutex<HashMap<Vec<Table>, Arc<Lexicon>>>> =
            LazyLock::new(Mutex::default);
        let mut calendars = locale.map(|locale| locale.calendars.clone()).unwrap_or_default();
        calendars.retain(|table| {
            let name = table.to_string();
            !LANGUAGES.iter().any(|language| name.split('_').next() == Some(language.code))
        });
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(built.entry(calendars).or_insert_with_key(|tables| Arc::new(Self::new(tables))))
    }

    fn new(calendars: &[Table]) -> Self {
        let mut lexicon = Self { entries: vec![Entry::default()], compound_parts: Vec::new() };
        for (place, language) in LANGUAGES.into_iter().enumerate() {
            lexicon.add_language(language, Some(place));
        }
        lexicon.add_language(&INTERNATIONAL, None);
        for table in calendars {
            lexicon.add_calendar(*table, None);
        }
        lexicon.compound_parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        lexicon
    }

    fn add_language(&mut self, words: &WordTable, language: Option<usize>) {
        let numbers = (0..).map(Term::Number).zip(words.numbers.iter().copied());
        let tens = (2..).map(|tens| Term::Number(tens * 10)).zip(words.tens.iter().copied());
        let ordinals = (1..).map(Term::Ordinal).zip(words.ordinals.iter().copied());
        for (term, phrases) in numbers.chain(tens).chain(ordinals).chain(words.words.to_vec()) {
            let is_ordinal = matches!(term, Term::Ordinal(_));
            let endings = if is_ordinal { words.ordinal_endings } else { &[""] };
            for (phrase, ending) in phrases
                .split(',')
                .flat_map(|phrase| endings.iter().map(move |ending| (phrase.trim(), ending)))
            {
                self.add(&[phrase, ending].concat(), Meaning { term, language });
            }
        }
        if let Some(table) = words.calendar {
            self.add_calendar(table, language);
        }
    }

    fn add_calendar(&mut self, table: Table, language: Option<usize>) {
        let names = CalendarNames::of(table);
        let from_sunday = [7, 1, 2, 3, 4, 5, 6];
        let months = names.months.into_iter().flat_map(|names| (1..).map(Term::Month).zip(names));
        let weekdays = from_sunday.map(Term::Weekday).into_iter().zip(names.weekdays);
        let short = from_sunday.map(Term::ShortWeekday).into_iter().zip(names.short_weekdays);
        for (term, name) in months.chain(weekdays).chain(short) {
            // Some languages number their months, which the grammar reads by itself.
            if !name.contains(char::is_numeric) {
                self.add(name.trim().trim_end_matches('.'), Meaning { term, language });
            }
        }
    }

    fn add(&mut self, phrase: &str, meaning: Meaning) {
        let is_compound_part = meaning.language.is_some_and(|at| LANGUAGES[at].compounds_numbers)
            && is_part_of_a_number(meaning.term);
        for spelling in spellings(phrase) {
            let tokens = Tokens::new(&spelling);
            let mut at = 0;
            for text in tokens.texts() {
                let fresh = self.entries.len();
                at = *self.entries[at].next.entry(text.into()).or_insert(fresh);
                if at == fresh {
                    self.entries.push(Entry::default());
                }
            }
            if at > 0 && !self.entries[at].meanings.contains(&meaning) {
                self.entries[at].meanings.push(meaning);
                if is_compound_part && tokens.len() == 1 && tokens.text(0).len() > 2 {
                    self.compound_parts.push(tokens.text(0).to_owned());
                }
            }
        }
    }

    /// The lengths of the parts of a word such as "dreiundzwanzig", or none.
    pub(super) fn parts_of_compound(&self, word: &str) -> Vec<usize> {
        const LENGTHS: std::ops::Range<usize> = 7..100;
        let starts_part =
            |rest: &str| self.compound_parts.iter().any(|part| rest.starts_with(part));
        let (mut lengths, mut rest) = (Vec::new(), word);
        while LENGTHS.contains(&word.len()) && !rest.is_empty() {
            // The longest part is not always the right one: "eineinhalb" has no "eine".
            let fits = |part: &&String| {
                rest.strip_prefix(*part).is_some_and(|after| after.is_empty() || starts_part(after))
            };
            let Some(part) = self.compound_parts.iter().find(fits) else { return Vec::new() };
            lengths.push(part.len());
            rest = &rest[part.len()..];
        }
        lengths
    }
}

fn is_part_of_a_number(term: Term) -> bool {
    use Term::{And, AndAHalf, Length, Number, Ordinal, Part, Scale};
    matches!(term, Number(_) | Ordinal(_) | Scale(_) | And | AndAHalf | Part(_) | Length(..))
}

/// A phrase as it is spelled, and as people type it without accents.
fn spellings(phrase: &str) -> Vec<String> {
    let mut spellings = vec![phrase.to_owned()];
    if phrase.contains(|letter| ('à'..='ÿ').contains(&letter)) {
        spellings.push(
            phrase.nfd().filter(|letter| !('\u{300}'..='\u{36f}').contains(letter)).collect(),
        );
        spellings.push(phrase.replace('ä', "ae").replace('ö', "oe").replace('ü', "ue"));
    }
    spellings
}
