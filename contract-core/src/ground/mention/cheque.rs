//! Hundredths after a whole number, as in "fifty and 25/100 dollars" and "mil pesos 50/100".
//!
//! `87/100` is more often a score, so the words around it decide.

use std::ops::Range;

use super::cursor::{Cursor, held};
use super::fraction::{Exact, ratio};
use super::spelled::{integer, over_a_hundred};
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};

pub(super) struct Cents {
    /// `None` if they are misspelled.
    pub(super) value: Exact,
    /// The number and the score that the whole may be instead. It is empty if the words leave no doubt.
    pub(super) parts: Vec<Range<usize>>,
}

/// `cursor` stands after the whole number.
pub(super) fn cents_of_cheque(cursor: &mut Cursor<'_>) -> Option<Cents> {
    let whole = cursor.covered();
    let is_spelled = [whole.start, whole.end - 1]
        .into_iter()
        .all(|at| cursor.tokens().class(at) == Some(Class::Word));
    let has_currency = cursor.attempt(currency).is_some();
    let end_of_sum = cursor.at;
    // As in "pesos mexicanos" and "dólares de los Estados Unidos de América".
    let other_words = if has_currency && is_spelled { skip_words(cursor) } else { 0 };
    skip_filler(cursor);
    let is_linked = cursor.eat_any(&[Term::And, Term::With]);
    skip_filler(cursor);
    let (start, gap) = (cursor.at, cursor.gap());
    let is_adjacent = start == end_of_sum && gap <= Gap::Space;
    let value = cents(cursor, is_linked)?;
    over_a_hundred(cursor)?;
    if has_currency {
        cursor.take_whole(held!(Coin));
    }

    let leads_next = cursor.peek(next_price).is_some();
    let has_unit = !leads_next && (cursor.currency_after().is_some() || cursor.sees(Term::Percent));
    let may_count = !leads_next && cursor.is_at_noun();
    let is_spelled_money = is_spelled && has_currency;
    let is_near = is_linked || is_adjacent || is_spelled_money || (is_spelled && gap < Gap::Line);
    let goes_on = cursor.is_close() && cursor.class() == Some(Class::Word);
    let ends_cheque = !goes_on && if is_linked { other_words <= 1 } else { is_adjacent };
    if (has_unit && is_near) || (is_spelled_money && ends_cheque) {
        return Some(Cents { value, parts: Vec::new() });
    }
    let is_money = has_currency || cursor.moved_to(whole.start).currency_before().is_some();
    let is_possible = is_near && (is_linked || is_spelled || is_money || may_count);
    is_possible.then(|| Cents { value, parts: vec![whole, start..cursor.at] })
}

/// As "dollars", "U.S. dollars" and "de pesos".
fn currency(cursor: &mut Cursor<'_>) -> Option<()> {
    const LONGEST_COUNTRY: usize = 4;
    cursor.eat(Term::Of);
    let limit = cursor.at + LONGEST_COUNTRY;
    while cursor.take(held!(Currency)).is_none() {
        let is_initial = cursor.class()? == Class::Word && cursor.text().len() == 1;
        let is_unknown = cursor.class()? == Class::Word && !cursor.sees_that(|_| true);
        (cursor.is_close() && (is_initial || is_unknown) && cursor.at < limit).then_some(())?;
        cursor.at += 1;
        if is_initial {
            cursor.glued_mark(".");
        }
    }
    Some(())
}

/// Skips the words before the cents or their "and", and counts them.
fn skip_words(cursor: &mut Cursor<'_>) -> usize {
    const MOST: usize = 8;
    let is_stop = |term| matches!(term, Term::And | Term::With | Term::Number(_));
    let start = cursor.at;
    while cursor.at < start + MOST
        && cursor.is_close()
        && cursor.class() == Some(Class::Word)
        && !cursor.sees_that(is_stop)
        && cursor.next().text() != "/"
    {
        cursor.at += 1;
    }
    cursor.at - start
}

/// A line fills the space in which a forger could write. A lone point ends a sentence instead.
fn skip_filler(cursor: &mut Cursor<'_>) {
    if cursor.text() != "." || cursor.next().text() == "." {
        while cursor.gap() < Gap::Line && cursor.mark("-_*~.,").is_some() {}
    }
}

/// In `92/100 $25` and `92/100 Rs. 25`, the currency belongs to the next number.
fn next_price(cursor: &mut Cursor<'_>) -> Option<()> {
    cursor.take(held!(Currency))?;
    cursor.glued_mark(".:");
    (cursor.is_close() && cursor.class()? == Class::Digits).then_some(())
}

fn cents(cursor: &mut Cursor<'_>, is_linked: bool) -> Option<Exact> {
    if let Some(cents) = integer(cursor) {
        return (cents < 100).then(|| ratio(cents, 100));
    }
    let word = (cursor.class()? == Class::Word).then(|| cursor.text())?;
    cursor.at += 1;
    let is_filler = word.chars().all(|letter| letter == 'x' || letter == 'o');
    let is_zero = is_filler || matches!(word, "no" | "none" | "nil");
    (is_zero || is_linked).then(|| is_zero.then(|| 0.into()))
}
