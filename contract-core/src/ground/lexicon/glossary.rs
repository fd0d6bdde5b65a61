//! The phrases that stand in one source, and what each means there.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use super::LANGUAGES;
use super::term::{Coins, Term, WordTable};
use super::tree::{Entry, Lexicon};
use crate::ground::locale::Locale;
use crate::ground::token::{Class, Gap, Tokens};

/// The most tokens in a phrase, hyphens included.
const LONGEST_PHRASE: usize = 8;
const READ_IN_FULL: [&str; 2] = ["en", "zh"];

pub(in crate::ground) struct Glossary {
    /// By their starts, and the longest first.
    phrases: Vec<Hit>,
    /// For each token and for the end, how many phrases start before it.
    counts: Vec<usize>,
    /// The meanings of each distinct phrase.
    meanings: Vec<Vec<Term>>,
    language: Option<&'static WordTable>,
    /// Whether the locale's money is counted without coins.
    pub(in crate::ground) has_no_coins: bool,
    /// Whether the source is in a language of which the grammar misses little.
    pub(in crate::ground) is_read_in_full: bool,
}

/// A phrase of the lexicon at its place in the source.
struct Hit {
    tokens: Range<usize>,
    /// A place in `Glossary::meanings`.
    meanings: usize,
}

impl Glossary {
    /// Also mends the known words in `tokens` that a line end breaks, and cuts the numbers that are
    /// written as one word.
    pub(in crate::ground) fn new(tokens: &mut Tokens, locale: Option<&Locale>) -> Self {
        let lexicon = Lexicon::of(locale);
        let root = &lexicon.entries[0].next;
        tokens.mend_words(|word| root.contains_key(word));
        tokens.split_words(|word| {
            if root.contains_key(word) { Vec::new() } else { lexicon.parts_of_compound(word) }
        });

        let (mut phrases, mut counts) = (Vec::new(), vec![0]);
        let (mut entries, mut places) = (Vec::new(), HashMap::new());
        let mut scores = [0; LANGUAGES.len()];
        for start in 0..tokens.len() {
            for (end, at) in phrases_from(&lexicon, tokens, start).into_iter().rev() {
                let entry = &lexicon.entries[at];
                let meanings = *places.entry(at).or_insert(entries.len());
                entries.extend((meanings == entries.len()).then_some(entry));
                phrases.push(Hit { tokens: start..end, meanings });
                for same in entry.meanings.chunk_by(|one, other| one.language == other.language) {
                    same[0].language.inspect(|language| scores[*language] += 1);
                }
            }
            counts.push(phrases.len());
        }
        let named = locale.map(|locale| locale.language.as_str());
        let is_read_in_full = is_read_in_full(named, tokens, &scores);
        if let Some(named) = LANGUAGES.iter().position(|language| Some(language.code) == named) {
            scores[named] = usize::MAX;
        }
        let currency = locale.and_then(|locale| root.get(locale.currency.as_deref()?));
        let has_no_coins = currency.is_some_and(|at| {
            terms(&lexicon.entries[*at], &scores).contains(&Term::Currency(Coins::Unused))
        });
        let best =
            likeliest((0..LANGUAGES.len()).filter(|language| scores[*language] > 0), &scores);
        let meanings = entries.into_iter().map(|entry| terms(entry, &scores)).collect();
        let language = best.map(|best| LANGUAGES[best]);
        Self { phrases, counts, meanings, language, has_no_coins, is_read_in_full }
    }

    /// The language that the source is most likely in, if any word speaks for one.
    pub(in crate::ground) fn language(&self) -> Option<&'static WordTable> {
        self.language
    }

    fn starting_in(&self, tokens: Range<usize>) -> &[Hit] {
        match (self.counts.get(tokens.start), self.counts.get(tokens.end)) {
            (Some(first), Some(end)) => &self.phrases[*first..*end],
            _ => &[],
        }
    }

    fn picked<T>(&self, phrase: &Hit, pick: impl Fn(Term) -> Option<T>) -> Option<T> {
        self.meanings[phrase.meanings].iter().copied().find_map(pick)
    }

    /// The longest phrase at the start of `tokens`, and within them, that has a meaning which `pick`
    /// wants. Gives what it picked, and where the phrase ends.
    pub(in crate::ground) fn longest<T>(
        &self,
        tokens: Range<usize>,
        pick: impl Fn(Term) -> Option<T>,
    ) -> Option<(T, usize)> {
        let phrases = self.starting_in(tokens.start..tokens.start.saturating_add(1)).iter();
        phrases
            .filter(|phrase| phrase.tokens.end <= tokens.end)
            .find_map(|phrase| Some((self.picked(phrase, &pick)?, phrase.tokens.end)))
    }

    /// What `pick` makes of the longest phrase that ends right before `end`, and where it starts.
    pub(in crate::ground) fn ending_at<T>(
        &self,
        end: usize,
        pick: impl Fn(Term) -> Option<T>,
    ) -> Option<(T, usize)> {
        let mut phrases = self.starting_in(end.saturating_sub(LONGEST_PHRASE)..end).iter();
        let phrase = phrases.find(|phrase| phrase.tokens.end == end)?;
        Some((self.picked(phrase, pick)?, phrase.tokens.start))
    }
}

/// The end and the entry of each phrase that starts at a token, shortest first.
fn phrases_from(lexicon: &Lexicon, tokens: &Tokens, start: usize) -> Vec<(usize, usize)> {
    let (mut found, mut entry, mut at) = (Vec::new(), &lexicon.entries[0], start);
    while let Some(next) =
        entry.next.get(tokens.text(at)).filter(|_| at == start || tokens.gap(at) < Gap::Paragraph)
    {
        (entry, at) = (&lexicon.entries[*next], at + 1);
        if !entry.meanings.is_empty() {
            found.push((at, *next));
        }
        at += usize::from(tokens.text(at) == "-");
    }
    found
}

/// Languages share short words by chance, as Italian shares "per" and "in" with English. So without
/// a locale, a language counts as the source's only if it knows over a third of the words.
fn is_read_in_full(named: Option<&str>, tokens: &Tokens, scores: &[usize]) -> bool {
    let words = (0..tokens.len()).filter(|at| tokens.class(*at) == Some(Class::Word)).count();
    let best = likeliest(0..LANGUAGES.len(), scores).filter(|best| scores[*best] * 3 > words);
    let code = named.or(best.map(|best| LANGUAGES[best].code));
    code.is_some_and(|code| READ_IN_FULL.contains(&code))
}

fn likeliest(languages: impl Iterator<Item = usize>, scores: &[usize]) -> Option<usize> {
    languages.min_by_key(|language| Reverse(scores[*language]))
}

fn terms(entry: &Entry, scores: &[usize]) -> Vec<Term> {
    let best = likeliest(entry.meanings.iter().filter_map(|meaning| meaning.language), scores);
    let held = entry
        .meanings
        .iter()
        .filter(|meaning| meaning.language.is_none() || meaning.language == best);
    held.map(|meaning| meaning.term).collect()
}
