//! The words that the grammar knows, with one file of data for each language.
//!
//! A source may mix languages, so all are read at once. A phrase has the meanings that it has in
//! the likeliest of the source's languages that knows it.

mod chinese;
mod english;
mod french;
mod german;
mod international;
mod japanese;
mod spanish;
mod term;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use pure_rust_locales::Locale as Table;
use unicode_normalization::UnicodeNormalization;

pub(super) use term::{Coins, DayPart, Holiday, Language, Term};

use super::locale::{CalendarNames, Locale};
use super::token::{Gap, Tokens};

/// Of languages that are equally likely, the earlier wins.
const LANGUAGES: [&Language; 6] = [
    &english::ENGLISH,
    &chinese::CHINESE,
    &japanese::JAPANESE,
    &german::GERMAN,
    &french::FRENCH,
    &spanish::SPANISH,
];

/// The most tokens in a phrase, hyphens included.
const LONGEST_PHRASE: usize = 8;

/// A tree of phrases, with one token on each edge. The root is the first entry.
struct Lexicon {
    entries: Vec<Entry>,
    /// What a number that is written as one word can be made of, longest first.
    compound_parts: Vec<String>,
}

#[derive(Default)]
struct Entry {
    next: HashMap<Box<str>, usize>,
    meanings: Vec<Meaning>,
}

#[derive(Clone, Copy, PartialEq)]
struct Meaning {
    term: Term,
    /// A place in [`LANGUAGES`]. A meaning without one holds in every source.
    language: Option<usize>,
}

impl Lexicon {
    /// The lexicon that also knows the months and days of a locale's other languages.
    fn of(locale: Option<&Locale>) -> Arc<Self> {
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
        lexicon.add_language(&international::INTERNATIONAL, None);
        for table in calendars {
            lexicon.add_calendar(*table, None);
        }
        lexicon.compound_parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        lexicon
    }

    fn add_language(&mut self, words: &Language, language: Option<usize>) {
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
    fn parts_of_compound(&self, word: &str) -> Vec<usize> {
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

/// The lexicon as it applies to the tokens of one source.
pub(super) struct Glossary {
    lexicon: Arc<Lexicon>,
    /// For each token, the entry at which its phrases start. The root stands for none.
    starts: Vec<usize>,
    /// For each language, how much speaks for it.
    scores: [usize; LANGUAGES.len()],
}

impl Glossary {
    /// Also cuts the numbers in `tokens` that are written as one word.
    pub(super) fn new(tokens: &mut Tokens, locale: Option<&Locale>) -> Self {
        let lexicon = Lexicon::of(locale);
        let root = &lexicon.entries[0].next;
        tokens.split_words(|word| {
            if root.contains_key(word) { Vec::new() } else { lexicon.parts_of_compound(word) }
        });
        let starts: Vec<_> =
            tokens.texts().map(|text| root.get(text).map_or(0, |at| *at)).collect();
        let mut scores = [0; LANGUAGES.len()];
        for meanings in starts.iter().map(|at| &lexicon.entries[*at].meanings) {
            for same in meanings.chunk_by(|one, other| one.language == other.language) {
                same[0].language.inspect(|language| scores[*language] += 1);
            }
        }
        let named = locale.map(|locale| locale.language.as_str());
        if let Some(named) = LANGUAGES.iter().position(|language| Some(language.code) == named) {
            scores[named] = usize::MAX;
        }
        Self { lexicon, starts, scores }
    }

    /// The language that the source is most likely in, if any word speaks for one.
    pub(super) fn language(&self) -> Option<&'static Language> {
        let best = self.likeliest(0..LANGUAGES.len()).filter(|best| self.scores[*best] > 0)?;
        Some(LANGUAGES[best])
    }

    fn likeliest(&self, languages: impl Iterator<Item = usize>) -> Option<usize> {
        languages.min_by_key(|language| std::cmp::Reverse(self.scores[*language]))
    }

    fn terms(&self, entry: usize) -> impl Iterator<Item = Term> {
        let meanings = &self.lexicon.entries[entry].meanings;
        let best = self.likeliest(meanings.iter().filter_map(|meaning| meaning.language));
        let held =
            meanings.iter().filter(move |one| one.language.is_none() || one.language == best);
        held.map(|meaning| meaning.term)
    }

    /// Whether any phrase starts at this token.
    pub(super) fn knows(&self, token: usize) -> bool {
        self.starts.get(token).is_some_and(|entry| *entry > 0)
    }

    /// What a single word means in any language.
    pub(super) fn has(&self, word: &str, term: Term) -> bool {
        let entry = self.lexicon.entries[0].next.get(word);
        entry.is_some_and(|entry| self.terms(*entry).any(|own| own == term))
    }

    /// The longest phrase within `tokens[start..end]` that starts at `start` and has a meaning that
    /// `pick` wants. Gives what it picked, and where the phrase ends.
    pub(super) fn longest<T>(
        &self,
        tokens: &Tokens,
        (start, end): (usize, usize),
        pick: impl Fn(Term) -> Option<T>,
    ) -> Option<(T, usize)> {
        let mut entry = *self.starts.get(start).filter(|entry| **entry > 0 && start < end)?;
        let (mut at, mut found) = (start + 1, None);
        loop {
            found = self.terms(entry).find_map(&pick).map(|picked| (picked, at)).or(found);
            let next = &self.lexicon.entries[entry].next;
            if next.is_empty() {
                return found;
            }
            at += usize::from(tokens.text(at) == "-" && !next.contains_key("-"));
            match next.get(tokens.text(at)) {
                Some(inner) if at < end && tokens.gap(at) < Gap::Paragraph => entry = *inner,
                _ => return found,
            }
            at += 1;
        }
    }

    /// What `pick` makes of the longest phrase that ends right before `end`, and where it starts.
    pub(super) fn ending_at<T>(
        &self,
        tokens: &Tokens,
        end: usize,
        pick: impl Fn(Term) -> Option<T>,
    ) -> Option<(T, usize)> {
        let reaches_end = |start: &usize| {
            self.longest(tokens, (*start, end), Some).is_some_and(|(_, reach)| reach == end)
        };
        let start = (end.saturating_sub(LONGEST_PHRASE)..end).find(reaches_end)?;
        let (picked, reach) = self.longest(tokens, (start, end), pick)?;
        (reach == end).then_some((picked, start))
    }
}
