//! The cents of a cheque, as in "fifty and 25/100 dollars" and "mil pesos 50/100".

use super::cursor::{Cursor, held};
use super::fraction::{Exact, ratio};
use super::spelled::{integer, over_a_hundred};
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};

/// `cursor` stands after the whole sum. The inner value is `None` if the cents are misspelled.
///
/// A cheque spells its sum out. After digits, `87/100` is a score unless a currency follows it.
pub(super) fn cents_of_cheque(cursor: &mut Cursor<'_>) -> Option<Exact> {
    let is_spelled = cursor.tokens().class(cursor.at - 1) == Some(Class::Word)
        && cursor.tokens().class(cursor.start) == Some(Class::Word);
    let has_currency = is_spelled && cursor.attempt(currency).is_some();
    // A line fills the space in which a forger could write.
    while is_spelled && cursor.mark("-_*~").is_some() {}
    let is_linked = cursor.eat_any(&[Term::And, Term::With]);
    let may_follow = if is_spelled { cursor.gap() < Gap::Line } else { cursor.is_close() };
    (is_linked || may_follow).then_some(())?;
    let cents = cents(cursor, is_linked)?;
    over_a_hundred(cursor)?;
    if has_currency {
        cursor.take_whole(held!(Coin));
    }
    let is_money = is_spelled || cursor.currency_after().is_some();
    is_money.then_some(cents)
}

/// As "dollars", "de pesos" and "pesos mexicanos".
fn currency(cursor: &mut Cursor<'_>) -> Option<()> {
    cursor.eat(Term::Of);
    cursor.take(held!(Currency))?;
    if cursor.is_at_noun() && cursor.next().text() != "/" {
        cursor.at += 1;
    }
    Some(())
}

fn cents(cursor: &mut Cursor<'_>, is_linked: bool) -> Option<Exact> {
    if let Some(cents) = integer(cursor) {
        return (cents < 100).then(|| ratio(cents, 100));
    }
    let word = (cursor.class()? == Class::Word).then(|| cursor.text())?;
    cursor.at += 1;
    let is_filler = word.chars().all(|letter| letter == 'x' || letter == 'o');
    if is_filler || matches!(word, "no" | "none" | "nil") {
        return Some(ratio(0, 100));
    }
    is_linked.then_some(None)
}
