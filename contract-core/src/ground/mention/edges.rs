//! Tells a mention from a piece of an identifier, such as `INV-1042`, `A12` or `555-0142`.

use super::count::{Count, count};
use super::cursor::Cursor;
use crate::ground::lexicon::Term;
use crate::ground::token::Class;

/// Whether the digits at the cursor are the tail of an identifier.
pub(super) fn continues_code(cursor: Cursor<'_>) -> bool {
    if cursor.class() != Some(Class::Digits)
        || !cursor.is_glued()
        || cursor.floor == Some(cursor.at)
    {
        return false;
    }
    let link = cursor.before_mark("-/").filter(Cursor::is_glued);
    let after = link.unwrap_or(cursor);
    let leads_number = |term| {
        matches!(term, Term::Currency(_) | Term::ScaledCurrency(_) | Term::Times).then_some(())
    };
    // `R50` is in rand, and `Q3` is no quetzals.
    let is_short = cursor.text().len() == 1 && !cursor.next().links_digits(".,");
    let is_sign = after.behind(leads_number).is_some_and(|((), sign)| {
        sign.text().len() > 1 || (link.is_none() && (!is_short || sign.sees(Term::Times)))
    });
    let is_after_code =
        after.moved_to(after.at.wrapping_sub(1)).is_at_code() && cursor.floor != Some(after.at);
    (is_after_code && !is_sign) || cursor.before_mark("#").is_some()
}

/// Whether the number that the cursor stands after is the head of an identifier.
pub(super) fn starts_code(cursor: Cursor<'_>, number: &Count) -> bool {
    let cursor = Cursor { end: cursor.tokens().len(), ..cursor };
    let last = cursor.moved_to(cursor.at - 1);
    if !cursor.is_glued() || cursor.tokens().class(last.at) != Some(Class::Digits) {
        return false;
    }
    let is_price =
        number.has_separators || cursor.moved_to(cursor.start).currency_before().is_some();
    let next = cursor.next();
    match cursor.text() {
        "-" | "/" if cursor.links_digits("-/") => !is_price && !starts_range(cursor, number),
        // `10-K` and `5-A2` are codes, and `12-cent` is a number.
        "-" => {
            let is_short =
                next.text().len() < 3 || next.next().peek(Cursor::glued_digits).is_some();
            !is_price && next.is_glued() && next.is_at_code() && is_short && !next.is_at_unit()
        }
        // A scanner's letter for a digit, as in `1O.50` and `12.5O`.
        "o" | "oo" if cursor.written().starts_with('O') => true,
        "o" | "l" | "i" if next.links_digits(".,") => true,
        ":" | "." => cursor.links_digits(":."),
        "@" => {
            next.is_glued() && next.class() == Some(Class::Word) && next.currency_after().is_none()
        }
        // A power, as in `10²`.
        sign if sign.starts_with(char::is_numeric) && cursor.class() == Some(Class::Mark) => {
            !is_price
        }
        _ => {
            let is_suffix =
                |term| matches!(term, Term::OrdinalEnding | Term::ShortLength(_) | Term::DayMark);
            // A whole word has lost its space, as in `10Mbps` and `2xLatte`. `3fade` may be a hash.
            let is_word = cursor.text().len() > 3 && cursor.text().contains(|letter| letter > 'f');
            let is_unit = is_word || cursor.is_at_unit() || cursor.sees_that(is_suffix);
            let leads_digits =
                next.peek(Cursor::glued_digits).is_some() && !matches!(next.text(), "2" | "3");
            let is_number = cursor.sees(Term::Times)
                || (is_unit && !leads_digits)
                || cursor.currency_after().is_some();
            cursor.is_at_code() && !is_number && !is_price
        }
    }
}

/// Of two linked numbers, only a range such as `3-5` or `5000-1万` gives both.
fn starts_range(mut cursor: Cursor<'_>, low: &Count) -> bool {
    let low_digits = cursor.tokens().text(cursor.at - 1);
    if cursor.mark("-").is_none() {
        return false;
    }
    let high_digits = cursor.text();
    let is_phone = low_digits.len() == 3 && high_digits.len() == 4 && !high_digits.ends_with('0');
    let is_padded =
        low_digits.len() > 1 && low_digits.starts_with('0') || high_digits.starts_with('0');
    let mut after = cursor.afresh();
    let Some(high) = count(&mut after) else { return false };
    !is_phone && !is_padded && !after.links_digits("-/") && low.values.first() < high.values.first()
}

/// The end of the identifier that starts with the digits at `start`.
pub(super) fn end_of_code(cursor: Cursor<'_>) -> usize {
    let tokens = cursor.tokens();
    let is_part = |at: usize| tokens.is_glued(at) && cursor.moved_to(at).is_at_code();
    let mut end = cursor.at + 1;
    loop {
        let is_link =
            tokens.is_glued(end) && matches!(tokens.text(end), "-" | "/" | "." | ":" | "," | "'");
        if is_part(end) {
            end += 1;
        } else if is_link
            && is_part(end + 1)
            && (tokens.text(end) != "," || tokens.class(end - 1) == tokens.class(end + 1))
        {
            end += 2;
        } else {
            return end;
        }
    }
}
