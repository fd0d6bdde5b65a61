//! A number with its sign, and a sum of money with its cents.

use super::count::{Count, count};
use super::cursor::{Cursor, held};
use super::date_parts::ordinal_word;
use super::edges::{continues_code, starts_code};
use super::reading::{Mention, Topic, Value};
use super::sign::sign;
use super::spelled::integer;
use crate::ground::lexicon::Term;
use crate::ground::token::{Class, Gap};
use crate::text::Decimal;

pub(super) fn quantity(mut cursor: Cursor<'_>) -> Option<Mention> {
    let start = cursor;
    let is_percentage = cursor.eat(Term::PercentOf);
    let mut number = count(&mut cursor)?;
    // `TOTAL12.50` is a sum that lost its space. `v1.20` is a version, and `l0.50` is misread.
    let has_lost_space = number.decimals == 2
        && !matches!(cursor.tokens().text(start.at.wrapping_sub(1)), "v" | "l" | "i" | "o");
    let is_in_word = is_numeral_in_word(start, cursor) && !is_percentage;
    // "Une chambre" says no more about how many than "a room" does.
    let is_article = cursor.at == start.at + 1
        && start.sees(Term::A)
        && cursor.is_at_noun()
        && !cursor.is_at_unit();
    if (continues_code(start) && !has_lost_space)
        || starts_code(cursor, &number)
        || is_in_word
        || is_article
    {
        return None;
    }
    if let Some((power, _)) = start.behind(held!(ScaledCurrency)).filter(|_| start.is_close()) {
        number.values = scaled(&number.values, power);
    } else if cursor.attempt(|cursor| add_cents(cursor, &mut number)).is_none() {
        add_value_of_coins(cursor, &mut number);
    }
    if cursor.is_glued() && cursor.class() == Some(Class::Word) {
        cursor.eat(Term::OrdinalEnding);
    }
    let values = sign(&mut cursor, &number).applied_to(&number.values);
    let mut mention = Mention::new(Topic::Number, cursor.covered())
        .meaning(values.into_iter().map(Value::Number))
        .doubted_if(number.is_rough)
        .or_parts(number.parts);
    mention.ending.scale = number.scale.map(Box::new);
    Some(mention)
}

/// As in "the third floor" and "her twenty-first birthday".
pub(super) fn ordinal(mut cursor: Cursor<'_>) -> Option<Mention> {
    let has_article = cursor.before(Term::The).is_some();
    let number = ordinal_word(&mut cursor).filter(|number| has_article || *number > 20)?;
    let value = Value::Number(i64::from(number).into());
    Some(Mention::new(Topic::Number, cursor.covered()).meaning([value]))
}

fn scaled(values: &[Decimal], power: i8) -> Vec<Decimal> {
    values.iter().filter_map(|value| value.times(&Decimal::power_of_ten(power))).collect()
}

/// A lone numeral is a number before a unit, or between small words. In 张三 and 四川 it is none.
fn is_numeral_in_word(start: Cursor<'_>, after: Cursor<'_>) -> bool {
    if start.class() != Some(Class::Character) || after.at > start.at + 1 {
        return start.text() == "○" && after.at == start.at + 1;
    }
    let is_particle = |term| {
        use Term::{And, Minus, Of, Or, Plain, To};
        matches!(term, Plain | Of | And | Or | To | Minus)
    };
    let before = start.tokens().class(start.at.wrapping_sub(1));
    let starts_free = !start.is_glued()
        || before != Some(Class::Character)
        || start.behind(|term| is_particle(term).then_some(())).is_some();
    let ends_free = !after.is_glued()
        || after.class() != Some(Class::Character)
        || after.sees_that(is_particle);
    let is_counted = after.is_at_unit() || start.sees(Term::Headcount) || after.sees(Term::DayMark);
    !(is_counted || (starts_free && ends_free))
}

/// "50 cents" is 50 of them, and also half of the currency that a field may count in.
fn add_value_of_coins(mut after: Cursor<'_>, number: &mut Count) {
    // 分 is more often a minute or a point.
    let has_other_meaning = after.sees(Term::MinuteMark);
    if let Some(power) = after.take_whole(held!(Coin)).filter(|_| !has_other_meaning) {
        let in_currency = scaled(&number.values, power);
        number.values.extend(in_currency);
    }
}

/// Reads the rest of "3 dollars and 50 cents", `35€ 99` or 五元三角.
fn add_cents(cursor: &mut Cursor<'_>, number: &mut Count) -> Option<()> {
    let [whole] = &number.values[..] else { return None };
    let end_of_whole = cursor.at;
    let has_currency_before = cursor.moved_to(cursor.start).currency_before().is_some();
    let (is_spoken, spacing) = (cursor.sees(Term::SpokenCurrency), cursor.gap());
    let is_sign = cursor.class()? == Class::Mark;
    let has_currency = cursor.is_close() && cursor.take(held!(Currency)).is_some();
    let mut total = whole.is_integer().then(|| whole.clone())?;
    let mut lowest = 0;
    if !has_currency && !has_currency_before {
        // 三毛五 starts with its tenths.
        if let Some(power) =
            cursor.attempt(|cursor| cursor.take_whole(held!(Coin)).filter(|power| *power == -1))
        {
            (total, lowest) = (scaled(&[total], power).pop()?, power);
        } else if !cursor.sees(Term::With) || cursor.class()? != Class::Word {
            return None;
        }
    }
    let end_of_currency = cursor.at;
    while let Some((value, power)) =
        cursor.attempt(|cursor| coins(cursor).filter(|(_, power)| *power < lowest))
    {
        (total, lowest) = (total.plus(&value)?, power);
    }
    // A sign between spaces, or glued to what follows, may start the next sum: `2 $10`.
    let leads_next =
        spacing > Gap::None && cursor.is_glued() && cursor.class() == Some(Class::Digits);
    let may_lead_next = is_sign && spacing > Gap::None;
    let place = match lowest {
        -1 => Some(-2),
        0 if is_spoken => Some(-1),
        0 if !leads_next && (has_currency || cursor.sees(Term::With)) => Some(-2),
        _ => None,
    };
    let start_of_rest = cursor.at;
    let is_linked = cursor.sees(Term::And);
    let is_one_digit = lowest == -1 || is_spoken;
    if let Some(rest) =
        place.and_then(|place| cursor.attempt(|cursor| bare_coins(cursor, place, is_one_digit)))
    {
        // "15 dollars and 20" may be a range, and "15 dollars and 10" is none.
        let may_end_range =
            is_linked && scaled(std::slice::from_ref(&rest), 2).first() > Some(&total);
        total = total.plus(&rest)?;
        if may_lead_next
            || may_end_range
            || (cursor.is_at_noun() && cursor.class() == Some(Class::Word))
        {
            number.parts = vec![cursor.start..end_of_whole, start_of_rest..cursor.at];
        }
    }
    (cursor.at > end_of_currency).then(|| {
        number.values = vec![total];
        number.has_separators = true;
    })
}

/// As "and 50 cents" or 零五分: their value, and their power of ten.
fn coins(cursor: &mut Cursor<'_>) -> Option<(Decimal, i8)> {
    (cursor.gap() < Gap::Line || cursor.class()? == Class::Word).then_some(())?;
    cursor.eat_any(&[Term::And, Term::With, Term::Number(0)]);
    let count = integer(cursor).filter(|count| *count < 100)?;
    let power = cursor.take_whole(held!(Coin))?;
    Some((scaled(&[i64::from(count).into()], power).pop()?, power))
}

/// Coins that are not named: the 50 of "15 dollars 50" and of "siete con cincuenta", or 五 in 三块五.
fn bare_coins(cursor: &mut Cursor<'_>, power: i8, is_one_digit: bool) -> Option<Decimal> {
    cursor.is_close().then_some(())?;
    let is_linked =
        cursor.eat(Term::With) || (cursor.class()? == Class::Word && cursor.eat(Term::And));
    let (class, width) = (cursor.class()?, cursor.text().len());
    let count = integer(cursor)?;
    let is_followed =
        cursor.is_at_unit() || cursor.links_digits(".,:/-") || cursor.sees(Term::MonthMark);
    let power = match (count, class) {
        _ if is_followed || (is_linked && cursor.is_at_noun()) => return None,
        // 三块五
        (0..10, _) if is_one_digit && (class != Class::Digits || width == 1) => power,
        // `35€ 99`
        (0..100, Class::Digits)
            if width == 2 && (is_one_digit || !cursor.is_glued() || !cursor.is_at_noun()) =>
        {
            -2
        }
        // "Three dollars fifty", and "tres euros con cinco"
        (10..100, Class::Word) => -2,
        (1..10, Class::Word) if is_linked => -2,
        _ => return None,
    };
    scaled(&[i64::from(count).into()], power).pop()
}
