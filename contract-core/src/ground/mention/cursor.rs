//! A place in a source's tokens, from which a rule of the grammar reads on.

use std::ops::Range;
use std::sync::Arc;

use jiff::civil::Date;

use super::customs::Customs;
use crate::ground::lexicon::{Coins, Glossary, Term};
use crate::ground::token::{Class, Gap, Tokens};

/// A closure for [`Cursor::take`] that gives what one case of [`Term`] holds.
macro_rules! held {
    ($case:ident) => {
        |term| if let $crate::ground::lexicon::Term::$case(held) = term { Some(held) } else { None }
    };
}

pub(super) use held;

/// No mention has more tokens, which keeps the time linear.
pub(super) const LONGEST_MENTION: usize = 96;

/// A source in tokens, with what its words mean and how it writes numbers.
pub(in crate::ground) struct Lexed {
    pub(in crate::ground) text: Arc<str>,
    pub(in crate::ground) tokens: Tokens,
    pub(in crate::ground) glossary: Glossary,
    pub(super) customs: Customs,
    /// In a conversation: where each message starts, with its day if it has one.
    pub(super) days: Vec<(usize, Option<Date>)>,
    /// The bytes of the numbers that JSON wrote, in order.
    pub(super) json_numbers: Vec<Range<usize>>,
}

impl Lexed {
    fn start_of(&self, token: usize) -> usize {
        self.tokens.get(token).map_or(self.text.len(), |token| token.written.start)
    }

    fn day_at(&self, token: usize) -> Option<Date> {
        let count = self.days.partition_point(|(start, _)| *start <= self.start_of(token));
        self.days.get(count.checked_sub(1)?)?.1
    }

    /// Whether a token starts within one of `stretches`, which are bytes and in order.
    pub(super) fn is_within(&self, token: usize, stretches: &[Range<usize>]) -> bool {
        let count = stretches.partition_point(|stretch| stretch.end <= self.start_of(token));
        stretches.get(count).is_some_and(|stretch| stretch.start <= self.start_of(token))
    }

    /// Whether a token is a few capitals, as a receipt prints after a price: `4.99 B`, `12.00 ZRL`.
    pub(in crate::ground) fn may_be_tax_code(&self, token: usize) -> bool {
        let written = self.tokens.get(token).map(|token| &self.text[token.written.clone()]);
        written.is_some_and(|code| code.len() <= 3 && code.chars().all(char::is_uppercase))
    }
}

/// Each method that reads moves on only if it succeeds. To go back further, keep a copy.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub(super) source: &'a Lexed,
    pub(super) today: Date,
    /// Where the mention starts.
    pub(super) start: usize,
    pub(super) at: usize,
    pub(super) end: usize,
    /// Where the mention before it ends.
    pub(super) floor: Option<usize>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(source: &'a Lexed, today: Date, start: usize) -> Self {
        let end = source.tokens.len().min(start + LONGEST_MENTION);
        let today = source.day_at(start).unwrap_or(today);
        Self { source, today, start, at: start, end, floor: None }
    }

    pub(super) fn tokens(&self) -> &'a Tokens {
        &self.source.tokens
    }

    pub(super) fn customs(&self) -> &'a Customs {
        let source = self.source;
        if source.is_within(self.start, &source.json_numbers) {
            &Customs::JSON
        } else {
            &source.customs
        }
    }

    /// All that has been read.
    pub(super) fn covered(&self) -> Range<usize> {
        self.start..self.at
    }

    pub(super) fn moved_to(self, at: usize) -> Self {
        Self { at, ..self }
    }

    pub(super) fn next(self) -> Self {
        self.moved_to(self.at + 1)
    }

    /// The same place as the start of a mention.
    pub(super) fn afresh(self) -> Self {
        Self { start: self.at, ..self }
    }

    /// Applies a rule, and keeps its progress only if it succeeds.
    pub(super) fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        let read = rule(&mut trial)?;
        *self = trial;
        Some(read)
    }

    /// What a rule would read here.
    pub(super) fn peek<T>(mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        rule(&mut self)
    }

    pub(super) fn gap(&self) -> Gap {
        self.tokens().gap(self.at)
    }

    pub(super) fn is_glued(&self) -> bool {
        self.gap() == Gap::None
    }

    /// Whether at most one space stands before the token.
    pub(super) fn is_close(&self) -> bool {
        self.gap() <= Gap::Space
    }

    fn is_open(&self) -> bool {
        self.at < self.end && (self.at <= self.start || self.gap() < Gap::Paragraph)
    }

    pub(super) fn class(&self) -> Option<Class> {
        self.tokens().class(self.at).filter(|_| self.is_open())
    }

    /// The token's folded text. It is empty where no mention can go on.
    pub(super) fn text(&self) -> &'a str {
        if self.is_open() { self.tokens().text(self.at) } else { "" }
    }

    /// The token as it was written.
    pub(super) fn written(&self) -> &'a str {
        self.tokens().get(self.at).map_or("", |token| &self.source.text[token.written.clone()])
    }

    pub(super) fn digits(&mut self) -> Option<&'a str> {
        let digits = (self.class()? == Class::Digits).then(|| self.text())?;
        self.at += 1;
        Some(digits)
    }

    pub(super) fn glued_digits(&mut self) -> Option<&'a str> {
        if self.is_glued() { self.digits() } else { None }
    }

    /// Reads one of these marks.
    pub(super) fn mark(&mut self, marks: &str) -> Option<char> {
        let mark = self.text().chars().next().filter(|mark| marks.contains(*mark))?;
        self.at += 1;
        Some(mark)
    }

    pub(super) fn glued_mark(&mut self, marks: &str) -> Option<char> {
        if self.is_glued() { self.mark(marks) } else { None }
    }

    /// Whether one of these marks leads on to more digits, with no space around it.
    pub(super) fn links_digits(mut self, marks: &str) -> bool {
        self.glued_mark(marks).is_some() && self.glued_digits().is_some()
    }

    /// Whether the token can be part of an identifier. Those are ASCII, so `100руб` is money.
    pub(super) fn is_at_code(&self) -> bool {
        match self.tokens().class(self.at) {
            Some(Class::Digits) => true,
            Some(Class::Word) => self.tokens().text(self.at).is_ascii(),
            _ => false,
        }
    }

    /// Whether letters or more digits are glued to what was just read.
    pub(super) fn runs_on(&self) -> bool {
        let is_in_code = self.moved_to(self.at - 1).is_at_code();
        is_in_code && ((self.is_glued() && self.is_at_code()) || self.links_digits(".:"))
    }

    /// Reads the longest phrase that has a meaning which `pick` wants.
    pub(super) fn take<T>(&mut self, pick: impl Fn(Term) -> Option<T>) -> Option<T> {
        if !self.is_open() {
            return None;
        }
        let (picked, end) = self.source.glossary.longest(self.at..self.end, pick)?;
        self.at = end;
        Some(picked)
    }

    /// As `take`, unless a longer phrase starts here: the 日 of 日期 is no day.
    pub(super) fn take_whole<T>(&mut self, pick: impl Fn(Term) -> Option<T>) -> Option<T> {
        let mut longest = *self;
        longest.take(Some)?;
        self.attempt(|cursor| cursor.take(pick).filter(|_| cursor.at == longest.at))
    }

    /// Reads a scale, unless it starts a unit such as 千克. An idiom does not hide it: 五十分 has no
    /// "very" in it.
    pub(super) fn scale(&mut self) -> Option<i8> {
        if self.sees(Term::Plain) { self.take(held!(Scale)) } else { self.take_whole(held!(Scale)) }
    }

    pub(super) fn eat(&mut self, term: Term) -> bool {
        self.eat_any(&[term])
    }

    pub(super) fn eat_any(&mut self, terms: &[Term]) -> bool {
        self.take(|term| terms.contains(&term).then_some(())).is_some()
    }

    pub(super) fn sees(mut self, term: Term) -> bool {
        self.eat(term)
    }

    pub(super) fn sees_that(mut self, is_wanted: impl Fn(Term) -> bool) -> bool {
        self.take(|term| is_wanted(term).then_some(())).is_some()
    }

    /// What `pick` makes of the phrase right before the cursor, and a cursor at its start.
    pub(super) fn behind<T>(self, pick: impl Fn(Term) -> Option<T>) -> Option<(T, Self)> {
        if self.gap() == Gap::Paragraph {
            return None;
        }
        let (picked, start) = self.source.glossary.ending_at(self.at, pick)?;
        Some((picked, Self { start: start.min(self.start), at: start, ..self }))
    }

    /// The cursor before the phrase with this meaning that it stands after.
    pub(super) fn before(self, term: Term) -> Option<Self> {
        self.behind(|own| (own == term).then_some(())).map(|((), cursor)| cursor)
    }

    /// The cursor before the mark that it stands after, if that is one of these and on its line.
    pub(super) fn before_mark(self, marks: &str) -> Option<Self> {
        let at = self.at.checked_sub(1).filter(|_| self.gap() < Gap::Line)?;
        let before = Self { start: at.min(self.start), at, ..self };
        before.peek(|cursor| cursor.mark(marks)).map(|_| before)
    }

    /// The places before the cursor in its sentence, nearest first, and no more than `most`.
    pub(super) fn sentence_before(self, most: usize) -> impl Iterator<Item = Self> {
        let tokens = self.tokens();
        (self.at.saturating_sub(most)..self.at)
            .rev()
            .take_while(|at| tokens.gap(at + 1) < Gap::Paragraph && !tokens.ends_sentence(*at))
            .map(move |at| Self { start: at, at, ..self })
    }

    /// The currency that stands before the cursor, as in `$5` and `Rs. 5`, and where it starts.
    pub(super) fn currency_before(self) -> Option<(Coins, Self)> {
        let after_currency = self.before_mark(".").filter(Self::is_glued).unwrap_or(self);
        after_currency.behind(held!(Currency)).filter(|_| self.gap() < Gap::Line)
    }

    pub(super) fn currency_after(mut self) -> Option<Coins> {
        self.is_close().then(|| self.take(held!(Currency)))?
    }

    /// Whether a unit, a currency or a scale follows on the line, which makes a count of what was read.
    pub(super) fn is_at_unit(self) -> bool {
        use Term::{Coin, Currency, Length, Measure, Night, Percent, Scale, WorkingDay};
        let is_unit = |term| {
            matches!(
                term,
                Measure
                    | Currency(_)
                    | Coin(_)
                    | Percent
                    | Scale(_)
                    | Length(..)
                    | Night
                    | WorkingDay
            )
        };
        // "In" is an inch only when it is glued on.
        let has_unit =
            self.peek(|cursor| cursor.take_whole(|term| is_unit(term).then_some(()))).is_some();
        self.is_close() && has_unit && (self.is_glued() || !self.sees(Term::In))
    }

    /// Whether a word follows on the line that what was read could be counting.
    pub(super) fn is_at_noun(self) -> bool {
        let is_word = matches!(self.class(), Some(Class::Word | Class::Character));
        self.is_at_unit() || (is_word && self.is_close() && !self.sees_that(|_| true))
    }
}
