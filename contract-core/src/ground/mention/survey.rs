//! Prepares a source for the grammar, and learns its customs from its unambiguous mentions.

use std::ops::Range;
use std::sync::Arc;

use jiff::civil::Date;

use super::cursor::{Cursor, Lexed};
use super::customs::Customs;
use super::edges::{continues_code, end_of_code};
use super::figure::{figure, groups, layout};
use super::numeric_date::three_fields;
use crate::ground::history::History;
use crate::ground::lexicon::Glossary;
use crate::ground::locale::{DateOrder, Locale};
use crate::ground::token::{Class, Tokens};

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
        let (mark, order) = source.shown_customs(foreign);
        source.customs.shown_mark = mark;
        source.customs.date_order = source.customs.date_order.or(order);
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

    /// The decimal mark and the order of dates, where all that show one agree.
    fn shown_customs(&self, foreign: &[Range<usize>]) -> (Option<char>, Option<DateOrder>) {
        let (mut marks, mut orders) = (Vec::new(), Vec::new());
        let votes =
            |start: &Cursor<'_>| !continues_code(*start) && !self.is_within(start.at, foreign);
        for start in self.runs().filter(votes) {
            if let Some(fields) = start.peek(three_fields) {
                // `2027-03-05` says nothing about `03/05/2027`, and `5 March` nothing about either.
                let has_name = start.next().next().class() != Some(Class::Digits);
                let year_last =
                    fields.readings.iter().filter(|(order, ..)| *order != DateOrder::Year);
                if let [(order, ..)] = year_last.collect::<Vec<_>>()[..] {
                    let is_clear = fields.readings.len() == 1 || start.next().text() == "/";
                    orders.extend((is_clear && !has_name).then_some(*order));
                }
            } else if let Some((mark, is_clear)) = start
                .peek(figure)
                .filter(|figure| figure.parts.is_empty())
                .and_then(|figure| figure.shows)
            {
                // `1,3` in English is a list, and `1.3` in German a heading.
                marks.extend(
                    (is_clear || self.customs.usual_mark.is_none_or(|usual| usual == mark))
                        .then_some(mark),
                );
            }
        }
        (unanimous(&marks), unanimous(&orders))
    }
}

fn unanimous<T: Copy + PartialEq>(votes: &[T]) -> Option<T> {
    votes.first().copied().filter(|first| votes.iter().all(|vote| vote == first))
}
