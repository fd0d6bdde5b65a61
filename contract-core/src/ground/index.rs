//! A source as it reads on one day, in which values are looked up.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use jiff::civil::Date;

use super::evidence::Match;
use super::lexicon::Term;
use super::lines::Lines;
use super::locale::Locale;
use super::mention::{Length, Lexed, Mention, Topic, Value, mentions};
use super::phrase::{Concordance, Phrase, cuts_word, is_change_of_class};
use super::token::{Class, Tokens};
use crate::text::{Decimal, Unit};

/// All that is known of a source whatever its day.
pub(super) struct Document {
    pub(super) lexed: Lexed,
    pub(super) lines: Lines,
    concordance: Concordance,
}

impl Document {
    pub(super) fn new(text: Arc<str>, locale: Option<&Locale>) -> Self {
        let lines = Lines::new(&text);
        Self { lexed: Lexed::new(text, locale), lines, concordance: Concordance::default() }
    }
}

/// What a value of the answer must be found as.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Wanted {
    /// With what the text means, if it spells a date, a time or a duration.
    Text(String, Option<Value>),
    Value(Value),
    /// A number in the unit that its field declares.
    Amount(Decimal, Unit),
}

#[derive(Debug, Clone)]
pub(super) struct Occurrence {
    pub(super) tokens: Range<usize>,
    /// For text, this is worked out only for the few occurrences that are looked at.
    pub(super) matched: Option<Match>,
    pub(super) is_ambiguous: bool,
    is_duration: bool,
}

pub(super) struct Index {
    pub(super) document: Arc<Document>,
    pub(super) mentions: Vec<Mention>,
    by_value: HashMap<Value, Vec<Occurrence>>,
    /// The tokens at which a mention starts or ends.
    edges: HashSet<usize>,
}

impl Index {
    pub(super) fn new(document: Arc<Document>, day: Date) -> Self {
        let mentions = mentions(&document.lexed, day);
        let mut by_value: HashMap<Value, Vec<Occurrence>> = HashMap::new();
        for mention in &mentions {
            let is_duration = mention.is_duration();
            for reading in &mention.readings {
                let matched = match reading.value {
                    Value::Number(_) => Match::Number,
                    Value::Length(_) => Match::Duration,
                    Value::Date(_) | Value::Moment(_) => Match::Date,
                    Value::Time(_) => Match::Time,
                };
                by_value
                    .entry(reading.value.clone())
                    .or_insert_with(|| Vec::with_capacity(1))
                    .push(Occurrence {
                        tokens: mention.tokens.clone(),
                        matched: Some(matched),
                        is_ambiguous: reading.is_ambiguous,
                        is_duration,
                    });
            }
        }
        let edges = mentions
            .iter()
            .flat_map(|mention| [mention.tokens.start, mention.tokens.end])
            .collect();
        Self { document, mentions, by_value, edges }
    }

    pub(super) fn text(&self) -> &str {
        &self.document.lexed.text
    }

    pub(super) fn tokens(&self) -> &Tokens {
        &self.document.lexed.tokens
    }

    /// Where the phrase that starts at `token` ends, if it has a meaning that is wanted.
    pub(super) fn phrase_end(
        &self,
        token: usize,
        is_wanted: impl Fn(Term) -> bool,
    ) -> Option<usize> {
        let (tokens, glossary) = (self.tokens(), &self.document.lexed.glossary);
        let found =
            glossary.longest(tokens, (token, tokens.len()), |term| is_wanted(term).then_some(()));
        found.map(|((), end)| end)
    }

    /// Where the phrase that ends before `token` starts, if it has a meaning that is wanted.
    pub(super) fn phrase_start(
        &self,
        token: usize,
        is_wanted: impl Fn(Term) -> bool,
    ) -> Option<usize> {
        let glossary = &self.document.lexed.glossary;
        glossary
            .ending_at(self.tokens(), token, |term| is_wanted(term).then_some(()))
            .map(|((), start)| start)
    }

    /// The mentions that start within these tokens.
    pub(super) fn mentions_in(&self, tokens: Range<usize>) -> &[Mention] {
        let count_before =
            |token: usize| self.mentions.partition_point(|mention| mention.tokens.start < token);
        &self.mentions[count_before(tokens.start)..count_before(tokens.end.max(tokens.start))]
    }

    /// Every place that says `wanted`, in order.
    pub(super) fn occurrences(&self, wanted: &Wanted) -> Vec<Occurrence> {
        let of = |value: &Value| self.by_value.get(value).cloned().unwrap_or_default();
        let mut found = match wanted {
            Wanted::Value(value) => return of(value),
            Wanted::Text(text, meaning) => {
                let places = self.places_of(text).into_iter();
                let written = places.map(|tokens| Occurrence {
                    tokens,
                    matched: None,
                    is_ambiguous: false,
                    is_duration: false,
                });
                written.chain(meaning.iter().flat_map(of)).collect()
            }
            // "2 hours" is not 2 minutes, but a bare 90 under the heading "Minutes" is 90.
            Wanted::Amount(number, unit) => {
                let mut bare = of(&Value::Number(number.clone()));
                bare.retain(|occurrence| !occurrence.is_duration);
                let length = Length::of(*unit).times(number).map(Value::Length);
                [bare, length.as_ref().map(of).unwrap_or_default()].concat()
            }
        };
        found.sort_by_key(|occurrence: &Occurrence| occurrence.tokens.start);
        found
    }

    /// Where `text` stands whole: not inside a word, an identifier or a number.
    pub(super) fn places_of(&self, text: &str) -> Vec<Range<usize>> {
        let (phrase, tokens) = (Phrase::new(text), self.tokens());
        let mut places = self.document.concordance.places(tokens, &phrase);
        let is_cut = |at: usize| {
            cuts_word(tokens, at) && !(is_change_of_class(tokens, at) && self.edges.contains(&at))
        };
        places.retain(|place| {
            let is_mention = || {
                self.mentions_in(place.start..place.start + 1).iter().any(|mention| {
                    mention.tokens == *place && mention.topic != Topic::Number
                        || mention.tokens == *place
                            && tokens.class(place.start) == Some(Class::Digits)
                })
            };
            !(is_cut(place.start) || is_cut(place.end) || self.is_piece_of_number(place))
                || is_mention()
        });
        places
    }

    /// As the `75` of `75 millions`, with or without a currency beside it.
    fn is_piece_of_number(&self, place: &Range<usize>) -> bool {
        /// How far back a number that reaches the place can start.
        const REACH: usize = 24;
        let is_numeric = |at: usize| {
            self.tokens().class(at) == Some(Class::Digits)
                || self
                    .phrase_end(at, |term| matches!(term, Term::Number(_) | Term::Scale(_)))
                    .is_some()
        };
        let inside = (place.start..place.end.min(place.start + 2)).find(|at| is_numeric(*at));
        let Some(first) = inside.filter(|_| place.len() <= REACH) else { return false };
        let is_currency =
            |at: usize| self.phrase_end(at, |term| matches!(term, Term::Currency(_))).is_some();
        let start =
            if first > place.start && !is_currency(place.start) { place.start } else { first };
        let end = place.end - usize::from(place.end - 1 > first && is_currency(place.end - 1));
        let mut around = self.mentions_in(start.saturating_sub(REACH)..start + 1).iter();
        around.any(|mention| {
            mention.topic == Topic::Number
                && mention.tokens.end >= end
                && mention.tokens.len() > end - start
        })
    }
}
