//! The sign of a number, which can stand before it, after it or around it.

use super::count::Count;
use super::cursor::{Cursor, held};
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};
use crate::text::Decimal;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Plus,
    Minus,
    Either,
}

impl Sign {
    pub(super) fn applied_to(self, values: &[Decimal]) -> Vec<Decimal> {
        let positive = values.iter().filter(|_| self != Self::Minus).cloned();
        positive.chain(values.iter().filter(|_| self != Self::Plus).map(Decimal::negated)).collect()
    }
}

/// The sign of the number that `cursor` has covered. The cursor grows to cover the sign too.
pub(super) fn sign(cursor: &mut Cursor<'_>, number: &Count) -> Sign {
    let start = cursor.moved_to(cursor.start);
    let after_dash = start.before_mark("-").unwrap_or(start);
    let currency = after_dash.currency_before().map(|(_, currency)| currency);
    let is_sum = number.has_separators || currency.is_some() || cursor.currency_after().is_some();
    let places = [Some(start), currency];
    let before = places.into_iter().flatten().find_map(|place| sign_before(place, is_sum));
    if let Some((sign, place)) = before {
        if sign == Sign::Minus {
            cursor.start = place;
        }
        return sign;
    }
    // Accounts put a loss in brackets, and so does prose an aside. Accounts never spell a sum out.
    let mut after = *cursor;
    after.take(held!(Currency));
    let is_in_brackets = places.into_iter().flatten().any(|place| place.before_mark("(").is_some())
        && after.text() == ")"
        && start.class() != Some(Class::Word);
    if is_sum && (is_in_brackets || (after.is_close() && after.sees(Term::Credit))) {
        return Sign::Either;
    }
    cursor.attempt(|cursor| dash_after(cursor, number, is_sum)).unwrap_or(Sign::Plus)
}

/// The sign that ends at `place`, and where it starts.
fn sign_before(place: Cursor<'_>, is_sum: bool) -> Option<(Sign, usize)> {
    if let Some(word) = place.before(Term::Minus).filter(|_| place.is_close()) {
        // "Ten minus five" subtracts.
        return Some((if follows_number(word) { Sign::Either } else { Sign::Minus }, word.at));
    }
    let dash = place.before_mark("-").filter(|_| place.is_close())?;
    let tokens = dash.tokens();
    let follows_word = tokens.class(dash.at.wrapping_sub(1)) == Some(Class::Word);
    let follows_currency = dash.currency_before().is_some() && !follows_number(dash);
    let sign = match (dash.gap(), place.is_glued()) {
        _ if dash.before_mark("-").is_some_and(|_| dash.is_close()) => return None,
        (Gap::None, true) if follows_number(dash) => return None,
        (Gap::None, true) if follows_word && !follows_currency => is_sum.then_some(Sign::Either)?,
        (Gap::Space, true) if follows_number(dash) && !is_sum => Sign::Either,
        (_, true) => Sign::Minus,
        // With a space after it, a dash is mostly a bullet, a range or a pause.
        (Gap::Line | Gap::Paragraph | Gap::None, false) if !follows_currency => return None,
        (_, false) => (is_sum && !follows_number(dash)).then_some(Sign::Either)?,
    };
    Some((sign, dash.at))
}

/// Whether a mention ends right before this place on its line, or before the unit that does.
fn follows_number(place: Cursor<'_>) -> bool {
    let is_unit = |term| {
        matches!(term, Term::Currency(_) | Term::Measure | Term::Percent | Term::DayMark)
            .then_some(())
    };
    let before_unit = place.behind(is_unit).map(|((), unit)| unit.at);
    let is_after_digits = place.tokens().class(place.at.wrapping_sub(1)) == Some(Class::Digits);
    let is_after_mention =
        place.floor.is_some() && [Some(place.at), before_unit].contains(&place.floor);
    place.is_close() && (is_after_mention || is_after_digits)
}

/// As in `Discount 120.00-`. A dash that leads on to more is a range or a hyphen.
fn dash_after(cursor: &mut Cursor<'_>, number: &Count, is_sum: bool) -> Option<Sign> {
    cursor.tokens().class(cursor.at - 1).filter(|class| *class == Class::Digits)?;
    cursor.glued_mark("-")?;
    let is_range =
        cursor.is_close() && (cursor.class() == Some(Class::Digits) || cursor.text() == "-");
    let is_tax_code = cursor.source.may_be_tax_code(cursor.at);
    match cursor.gap() {
        _ if is_range => None,
        Gap::None if is_tax_code => (number.decimals == 2).then_some(Sign::Minus),
        Gap::None => {
            (is_sum && cursor.class() == Some(Class::Mark) && cursor.currency_after().is_none())
                .then_some(Sign::Minus)
        }
        // In "It costs $20- thanks", it may be a pause.
        Gap::Space if cursor.written().starts_with(char::is_lowercase) => {
            is_sum.then_some(Sign::Either)
        }
        Gap::Space => is_sum.then_some(Sign::Minus),
        Gap::Wide | Gap::Line | Gap::Paragraph => {
            Some(if is_sum { Sign::Minus } else { Sign::Either })
        }
    }
}
