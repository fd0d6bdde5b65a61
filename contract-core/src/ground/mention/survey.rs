//! Prepares a source for the grammar, and learns its customs from its unambiguous mentions.

use std::ops::Range;
use std::sync::Arc;

use jiff::civil::Date;

use super::cursor::{Cursor, Lexed};
use super::customs::Customs;
use super::edges::{continues_code, end_of_code};
use super::figure::{Clue, figure, groups, layout};
use super::numeric_date::three_fields;
use crate::ground::history::History;
use crate::ground::lexicon::Glossary;
use crate::ground::locale::{DateOrder, Locale};
use crate::ground::token::{Class, Tokens};

/// What the source's numbers and dates say about its customs, each by itself.
#[derive(Default)]
struct Votes {
    proved_marks: Vec<char>,
    presumed_marks: Vec<char>,
    orders: Vec<DateOrder>,
}

impl Lexed {
    pub(in crate::ground) fn new(text: Arc<str>, locale: Option<&Locale>) -> Self {
        Self::surveyed(text, locale, &[])
    }

    pub(in crate::ground) fn of_history(history: &History, locale: Option<&Locale>) -> Self {
        let surveyed = Self::surveyed(Arc::clone(&history.text), locale, &history.foreign());
        Self { days: history.days(), json_numbers: history.numbers.clone(), ..surveyed }
    }

    /// The `foreign` bytes show no customs.
    fn surveyed(text: Arc<str>, locale: Option<&Locale>, foreign: &[Range<usize>]) -> Self {
        let mut tokens = Tokens::new(&text);
        let glossary = Glossary::new(&mut tokens, locale);
        let named_mark = locale.and_then(|locale| locale.decimal_mark);
        let customs = Customs {
            named_mark,
            proved_mark: None,
            shown_mark: None,
            usual_mark: named_mark
                .or(glossary.language().and_then(|language| language.decimal_mark)),
            groups_with_either_mark: glossary.has_no_coins && named_mark == Some(','),
            date_order: locale.and_then(|locale| locale.date_order),
        };
        let mut source =
            Self { text, tokens, glossary, customs, days: Vec::new(), json_numbers: Vec::new() };
        for item in source.items_of_lists() {
            source.tokens.set_apart(item);
        }
        let Votes { proved_marks, presumed_marks, orders } = source.votes(foreign);
        source.customs.proved_mark = unanimous(&proved_marks);
        source.customs.shown_mark = unanimous(&[proved_marks, presumed_marks].concat());
        source.customs.date_order = source.customs.date_order.or(unanimous(&orders));
        source
    }

    /// Customs do not depend on the day. A leap year in mid-century lets any short year be a date.
    fn cursor(&self, at: usize) -> Cursor<'_> {
        Cursor::new(self, Date::constant(2048, 1, 1), at)
    }

    /// The first digits of each run of digits, letters and separators.
    fn runs(&self) -> impl Iterator<Item = Cursor<'_>> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let at = (next..self.tokens.len())
                .find(|at| self.tokens.class(*at) == Some(Class::Digits))?;
            next = end_of_code(self.cursor(at));
            Some(self.cursor(at))
        })
    }

    /// The digits after each comma of a run that is no one number, such as `5,12,30` or a row of
    /// comma-separated values.
    fn items_of_lists(&self) -> Vec<usize> {
        let mut items = Vec::new();
        for start in self.runs() {
            let end = end_of_code(start);
            let mut after = start;
            let is_number = groups(&mut after).is_some_and(|groups| layout(&groups).is_some());
            let is_range = after
                .peek(|after| {
                    after.mark("-").and_then(|_| figure(after)).filter(|_| after.at >= end)
                })
                .is_some();
            let follows_comma = |at: &usize| self.tokens.text(at - 1) == ",";
            if !(is_number && (after.at >= end || is_range || !after.links_digits(",-/:"))) {
                items.extend((start.at + 1..end).filter(follows_comma));
            }
        }
        items
    }

    fn votes(&self, foreign: &[Range<usize>]) -> Votes {
        let mut votes = Votes::default();
        let may_vote =
            |start: &Cursor<'_>| !continues_code(*start) && !self.is_within(start.at, foreign);
        for start in self.runs().filter(may_vote) {
            if let Some(fields) = start.peek(three_fields) {
                // `2027-03-05` says nothing about `03/05/2027`, and `5 March` nothing about either.
                let has_name = start.next().next().class() != Some(Class::Digits);
                let orders = fields.readings.iter().map(|reading| reading.order);
                let year_last: Vec<_> = orders.filter(|order| *order != DateOrder::Year).collect();
                if let [order] = year_last[..] {
                    let is_clear = fields.readings.len() == 1 || start.next().text() == "/";
                    votes.orders.extend((is_clear && !has_name).then_some(order));
                }
                continue;
            }
            let figure = start.peek(figure).filter(|figure| figure.parts.is_empty());
            let is_usual = |mark| self.customs.usual_mark.is_none_or(|usual| usual == mark);
            match figure.and_then(|figure| figure.shows) {
                Some(Clue::Clear(mark)) => votes.proved_marks.push(mark),
                Some(Clue::Weak(mark)) if is_usual(mark) => votes.proved_marks.push(mark),
                Some(Clue::Presumed(mark)) => votes.presumed_marks.push(mark),
                Some(Clue::Weak(_)) | None => {}
            }
        }
        votes
    }
}

fn unanimous<T: Copy + PartialEq>(votes: &[T]) -> Option<T> {
    votes.first().copied().filter(|first| votes.iter().all(|vote| vote == first))
}
