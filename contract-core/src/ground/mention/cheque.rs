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
    let end_of_currency = cursor.attempt(currency);
    let is_money =
        end_of_currency.is_some() || cursor.moved_to(whole.start).currency_before().is_some();
    skip_filler(cursor);
    let is_linked = cursor.eat_any(&[Term::And, Term::With]);
    skip_filler(cursor);
    let (start, is_close) = (cursor.at, cursor.is_close());
    (is_linked || is_close || (is_spelled && cursor.gap() < Gap::Line)).then_some(())?;
    let value = cents(cursor, is_linked)?;
    over_a_hundred(cursor)?;

    // In `92/100 $25`, the currency belongs to the next number.
    let leads_next = cursor.peek(|it| it.take(held!(Currency)).and_then(|_| it.digits())).is_some();
    let has_unit = !leads_next && (cursor.currency_after().is_some() || cursor.sees(Term::Percent));
    let is_adjacent = is_close && start == end_of_currency.unwrap_or(whole.end);
    let is_sure = if is_linked {
        has_unit || is_spelled || is_money
    } else {
        (has_unit && (is_spelled || is_adjacent)) || (is_spelled && is_money && is_adjacent)
    };
    let may_count = is_money || (cursor.is_at_noun() && !leads_next);
    let is_possible = is_linked || (is_spelled && is_close) || (is_adjacent && may_count);
    if is_sure && end_of_currency.is_some() {
        cursor.take_whole(held!(Coin));
    }
    let parts = if is_sure { Vec::new() } else { vec![whole, start..cursor.at] };
    (is_sure || is_possible).then_some(Cents { value, parts })
}

/// As "U.S. dollars", "de pesos" and "pesos mexicanos". Gives the end of the currency's own word.
fn currency(cursor: &mut Cursor<'_>) -> Option<usize> {
    const LONGEST_COUNTRY: usize = 4;
    let limit = cursor.at + LONGEST_COUNTRY;
    while cursor.take(held!(Currency)).is_none() {
        let is_word = cursor.class()? == Class::Word && cursor.peek(integer).is_none();
        let may_name_country = cursor.is_close() && (is_word || cursor.text() == ".");
        (may_name_country && cursor.at < limit).then(|| cursor.at += 1)?;
    }
    let end = cursor.at;
    if cursor.is_at_noun() && cursor.next().text() != "/" {
        cursor.at += 1;
    }
    Some(end)
}

/// A line fills the space in which a forger could write.
fn skip_filler(cursor: &mut Cursor<'_>) {
    while cursor.gap() < Gap::Line && cursor.mark("-_*~.,").is_some() {}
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
