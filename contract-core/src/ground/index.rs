//! A source as it reads on one day, in which values are looked up.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use jiff::civil::{Date, DateTime, Time};

use super::evidence::Match;
use super::history::{History, Sort};
use super::lexicon::Term;
use super::lines::Lines;
use super::locale::Locale;
use super::mention::{Length, Lexed, Mention, Topic, Value, mentions};
use super::phrase::{Concordance, Needle, cuts_word, is_change_of_class};
use super::token::{Class, Gap, Tokens};
use crate::text::{Decimal, Unit};

/// In tokens: how far back a number that reaches a place can start.
const LONGEST_NUMBER: usize = 24;

/// All that is known of a source whatever its day.
pub(super) struct Prepared {
    pub(super) lexed: Lexed,
    pub(super) lines: Lines,
    concordance: Concordance,
    /// If it is a conversation.
    pub(super) history: Option<Arc<History>>,
}

impl Prepared {
    pub(super) fn new(text: Arc<str>, locale: Option<&Locale>) -> Self {
        Self::of(Lexed::new(text, locale), None)
    }

    pub(super) fn of_history(history: Arc<History>, locale: Option<&Locale>) -> Self {
        Self::of(Lexed::of_history(&history, locale), Some(history))
    }

    fn of(lexed: Lexed, history: Option<Arc<History>>) -> Self {
        let lines = Lines::new(&lexed.text);
        Self { lexed, lines, concordance: Concordance::default(), history }
    }
}

/// What a value of the answer must be found as.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Wanted {
    /// With what the text means, if it spells a date, a time or a duration.
    Text(Needle, Option<Value>),
    Value(Value),
    /// A number in the unit that its field declares.
    Amount(Decimal, Unit),
    /// A date and time with an offset: as written, by its own clock, and in UTC.
    Instant {
        text: Needle,
        local: DateTime,
        utc: DateTime,
    },
    /// A time of day, and how many seconds its clock is ahead of UTC.
    ZonedTime(Time, i32),
}

impl Wanted {
    /// A value of the kind that is wanted, unless that is only text.
    pub(super) fn meaning(&self) -> Option<Value> {
        match self {
            Self::Text(_, meaning) => meaning.clone(),
            Self::Value(value) => Some(value.clone()),
            Self::Instant { local, .. } => Some(Value::Moment(*local)),
            Self::ZonedTime(time, _) => Some(Value::Time(*time)),
            Self::Amount(_, unit) => Some(Length::of(*unit).into()),
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Occurrence {
    pub(super) tokens: Range<usize>,
    /// For text, this is worked out only for the few occurrences that are looked at.
    pub(super) matched: Option<Match>,
    pub(super) is_ambiguous: bool,
    /// Whether its mention says more than the reading: a number's unit of time, or a time's offset.
    is_qualified: bool,
}

pub(super) struct Index {
    pub(super) prepared: Arc<Prepared>,
    pub(super) mentions: Vec<Mention>,
    by_value: HashMap<Value, Vec<Occurrence>>,
    /// For each token, whether a mention starts or ends there.
    edges: Vec<bool>,
    has_durations: bool,
}

impl Index {
    pub(super) fn new(prepared: Arc<Prepared>, day: Date) -> Self {
        let mentions = mentions(&prepared.lexed, day);
        let mut by_value: HashMap<Value, Vec<Occurrence>> = HashMap::new();
        for mention in &mentions {
            let is_qualified =
                mention.values().any(|value| matches!(value, Value::Length(_) | Value::Instant(_)));
            for reading in &mention.readings {
                let matched = match reading.value {
                    Value::Number(_) => Match::Number,
                    Value::Length(_) => Match::Duration,
                    Value::Date(_) | Value::Moment(_) | Value::Instant(_) => Match::Date,
                    Value::Time(_) => Match::Time,
                };
                by_value
                    .entry(reading.value.clone())
                    .or_insert_with(|| Vec::with_capacity(1))
                    .push(Occurrence {
                        tokens: mention.tokens.clone(),
                        matched: Some(matched),
                        is_ambiguous: reading.is_ambiguous,
                        is_qualified,
                    });
            }
        }
        let mut edges = vec![false; prepared.lexed.tokens.len() + 1];
        for Mention { tokens, .. } in &mentions {
            (edges[tokens.start], edges[tokens.end]) = (true, true);
        }
        let has_durations = mentions.iter().any(Mention::is_duration);
        Self { prepared, mentions, by_value, edges, has_durations }
    }

    pub(super) fn text(&self) -> &str {
        &self.prepared.lexed.text
    }

    pub(super) fn tokens(&self) -> &Tokens {
        &self.prepared.lexed.tokens
    }

    /// A mention as the source writes it.
    pub(super) fn words(&self, mention: &Mention) -> &str {
        &self.text()[self.tokens().written(&mention.tokens)]
    }

    /// As the 6 of `6%` and the 3 of "3 items".
    pub(super) fn is_rate_or_count(&self, mention: &Mention) -> bool {
        let is_unit = |term| matches!(term, Term::Percent | Term::Measure);
        self.tokens().gap(mention.tokens.end) <= Gap::Space
            && self.phrase_end(mention.tokens.end, is_unit).is_some()
    }

    /// Where the phrase that starts at `token` ends, if it has a meaning that is wanted.
    pub(super) fn phrase_end(
        &self,
        token: usize,
        is_wanted: impl Fn(Term) -> bool,
    ) -> Option<usize> {
        let glossary = &self.prepared.lexed.glossary;
        let found = glossary.longest(token..usize::MAX, |term| is_wanted(term).then_some(()));
        found.map(|((), end)| end)
    }

    /// Where the phrase that ends before `token` starts, if it has a meaning that is wanted.
    pub(super) fn phrase_start(
        &self,
        token: usize,
        is_wanted: impl Fn(Term) -> bool,
    ) -> Option<usize> {
        let glossary = &self.prepared.lexed.glossary;
        glossary.ending_at(token, |term| is_wanted(term).then_some(())).map(|((), start)| start)
    }

    /// The mentions that start within these tokens.
    pub(super) fn mentions_in(&self, tokens: Range<usize>) -> &[Mention] {
        let count_before =
            |token: usize| self.mentions.partition_point(|mention| mention.tokens.start < token);
        &self.mentions[count_before(tokens.start)..count_before(tokens.end.max(tokens.start))]
    }

    /// Every place that proves `wanted`, in order.
    pub(super) fn occurrences(&self, wanted: &Wanted) -> Vec<Occurrence> {
        let mut found = self.places_that_say(wanted);
        if let Some(history) = &self.prepared.history {
            let mut proves = history.proof_filter(match wanted.meaning() {
                None => Sort::Text,
                Some(Value::Number(_) | Value::Length(_)) => Sort::Number,
                Some(Value::Date(_) | Value::Time(_) | Value::Moment(_) | Value::Instant(_)) => {
                    Sort::Moment
                }
            });
            found.retain(|occurrence| proves(self.tokens().written(&occurrence.tokens)));
        }
        found
    }

    fn places_that_say(&self, wanted: &Wanted) -> Vec<Occurrence> {
        let of = |value: &Value| self.by_value.get(value).cloned().unwrap_or_default();
        let unqualified =
            |value: Value| of(&value).into_iter().filter(|occurrence| !occurrence.is_qualified);
        let written = |text: &Needle| {
            let occurrence = |tokens| Occurrence {
                tokens,
                matched: None,
                is_ambiguous: false,
                is_qualified: false,
            };
            self.places_of(text).into_iter().map(occurrence)
        };
        let mut found: Vec<_> = match wanted {
            Wanted::Value(value) => return of(value),
            Wanted::Text(text, meaning) => {
                written(text).chain(meaning.iter().flat_map(of)).collect()
            }
            Wanted::Instant { text, local, utc } => written(text)
                .chain(of(&Value::Instant(*utc)))
                .chain(unqualified(Value::Moment(*local)))
                .collect(),
            Wanted::ZonedTime(time, offset) => {
                let agrees = |Occurrence { tokens, .. }: &Occurrence| {
                    let mentions = self.mentions_in(tokens.start..tokens.start + 1).iter();
                    mentions.filter_map(Mention::offset).all(|stated| stated == *offset)
                };
                of(&Value::Time(*time)).into_iter().filter(agrees).collect()
            }
            // "2 hours" is not 2 minutes, but a bare 90 under the heading "Minutes" is 90.
            Wanted::Amount(number, unit) => {
                let bare = unqualified(Value::Number(number.clone())).map(|bare| Occurrence {
                    is_ambiguous: bare.is_ambiguous || self.has_durations,
                    ..bare
                });
                bare.chain(
                    Length::of(*unit)
                        .times(number)
                        .into_iter()
                        .flat_map(|length| of(&length.into())),
                )
                .collect()
            }
        };
        found.sort_by_key(|occurrence| occurrence.tokens.start);
        found
    }

    /// Where `text` stands whole: not inside a word, an identifier or a number.
    pub(super) fn places_of(&self, text: &Needle) -> Vec<Range<usize>> {
        let tokens = self.tokens();
        let mut places = self.prepared.concordance.places(tokens, text);
        let is_cut = |at: usize| {
            let is_between_mentions = is_change_of_class(tokens, at) && self.edges[at];
            (cuts_word(self.text(), tokens, at) && !is_between_mentions) || self.cuts_figure(at)
        };
        // The `10:00` of `10:00-11:30` is whole, and the "one" of "one-stop" is not.
        let is_mention = |place: &Range<usize>| {
            let mut starting = self.mentions_in(place.start..place.start + 1).iter();
            tokens.class(place.start) == Some(Class::Digits)
                && starting.any(|mention| mention.tokens == *place)
        };
        places.retain(|place| {
            is_mention(place)
                || !(is_cut(place.start) || is_cut(place.end) || self.is_piece_of_number(place))
        });
        places
    }

    /// Whether a text that starts or ends before this token would part a figure at its separator, as
    /// "5 kg" does in `1,5 kg` and in `.5 kg`.
    fn cuts_figure(&self, at: usize) -> bool {
        let is_separator = |at: usize| matches!(self.tokens().text(at), "." | ",");
        let is_by_separator = is_separator(at) || is_separator(at.wrapping_sub(1));
        let around = || self.mentions_in(at.saturating_sub(LONGEST_NUMBER)..at).iter();
        is_by_separator
            && self.tokens().is_glued(at)
            && !self.edges[at]
            && around().any(|mention| mention.topic == Topic::Number && mention.tokens.end > at)
    }

    /// As the `75` of `75 millions`, with or without a currency beside it.
    fn is_piece_of_number(&self, place: &Range<usize>) -> bool {
        let is_numeric = |at: usize| {
            self.tokens().class(at) == Some(Class::Digits)
                || self
                    .phrase_end(at, |term| matches!(term, Term::Number(_) | Term::Scale(_)))
                    .is_some()
        };
        let inside = (place.start..place.end.min(place.start + 2)).find(|at| is_numeric(*at));
        let Some(first) = inside.filter(|_| place.len() <= LONGEST_NUMBER) else { return false };
        let is_currency =
            |at: usize| self.phrase_end(at, |term| matches!(term, Term::Currency(_))).is_some();
        let start =
            if first > place.start && !is_currency(place.start) { place.start } else { first };
        let end = place.end - usize::from(place.end - 1 > first && is_currency(place.end - 1));
        let mut around = self.mentions_in(start.saturating_sub(LONGEST_NUMBER)..start + 1).iter();
        around.any(|mention| {
            mention.topic == Topic::Number
                && mention.tokens.end >= end
                && mention.tokens.len() > end - start
        })
    }
}
