//! Digits with their separators, as in `1,200.50`, `1 200,50` and `$119. 95`.

use std::ops::Range;

use super::cursor::Cursor;
use super::customs::{Setting, Triple};
use crate::ground::lexicon::{Coins, Term};
use crate::ground::token::{Class, Gap};
use crate::text::Decimal;

pub(super) struct Figure {
    /// Two, where a separator can be either a decimal mark or one between thousands.
    pub(super) values: Vec<Decimal>,
    /// How many digits stand after its decimal mark.
    pub(super) decimals: usize,
    pub(super) has_separators: bool,
    /// The numbers that it may be instead.
    pub(super) parts: Vec<Range<usize>>,
    pub(super) shows: Option<Clue>,
}

/// What a figure says about the decimal mark of its writer.
#[derive(Clone, Copy)]
pub(super) enum Clue {
    /// As `12.50` and `1,200,000`.
    Clear(char),
    /// As `1,3`, which may be a list, and `1.3`, which may be a heading.
    Weak(char),
    /// As `1.250 €`, which only looks like thousands.
    Presumed(char),
}

/// Digits, with the separator before them. The first of a figure has none.
#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    separator: Option<char>,
    digits: &'a str,
    token: usize,
}

/// What separators are, by their places alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    Whole,
    /// The last is a decimal mark.
    Decimal,
    /// There is only one, and three digits follow it.
    Open,
}

/// Stands for `，` and `、`, which are never a decimal mark.
const WIDE_COMMA: char = '、';

pub(super) fn figure(cursor: &mut Cursor<'_>) -> Option<Figure> {
    cursor.attempt(without_whole_part).or_else(|| cursor.attempt(with_whole_part))
}

/// As in `$.75`. In `No.5`, `Rs.500` and `Total...50` the point belongs to what is before it.
fn without_whole_part(cursor: &mut Cursor<'_>) -> Option<Figure> {
    let before = cursor.at.wrapping_sub(1);
    let follows_sign = cursor.tokens().class(before) == Some(Class::Mark)
        && (cursor.currency_before().is_some() || cursor.before_mark("-+(:=").is_some());
    if cursor.is_glued() && !follows_sign {
        return None;
    }
    cursor.mark(".")?;
    let digits = cursor.glued_digits().filter(|_| !cursor.links_digits(".,"))?;
    Some(Figure {
        values: vec![Decimal::parse(&format!("0.{digits}"))?],
        decimals: digits.len(),
        has_separators: true,
        parts: Vec::new(),
        shows: None,
    })
}

fn with_whole_part(cursor: &mut Cursor<'_>) -> Option<Figure> {
    let start = *cursor;
    let mut groups = groups(cursor)?;
    if is_count_and_price(&groups, *cursor) {
        *cursor = start.next();
        groups.truncate(1);
    }
    let before = start.currency_before().map(|(coins, _)| coins);
    let mut parts = parts(&groups, start, *cursor);
    if let Some(Tail { group: tail, may_be_apart }) =
        cursor.attempt(|cursor| spaced_tail(cursor, start, &groups))
    {
        let is_apart = may_be_apart.then(|| vec![start.at..tail.token - 1, tail.token..cursor.at]);
        parts = is_apart.unwrap_or_default();
        groups.push(tail);
    }
    let layout = layout(&groups)?;
    let (head, last) = (groups[0].digits, groups[groups.len() - 1]);
    // `007` is a code, and `05` is five.
    if groups.len() == 1 && head.len() > 2 && head.starts_with('0') {
        return None;
    }
    let mark = last.separator.unwrap_or(' ');
    let other_mark = if mark == '.' { ',' } else { '.' };
    let (triple, shows) = match layout {
        Layout::Whole => {
            (Triple::Thousands, ".,".contains(mark).then_some(Clue::Clear(other_mark)))
        }
        Layout::Decimal => {
            let is_clear = groups.len() > 2 || last.digits.len() == 2 || head == "0";
            (Triple::Decimals, Some(if is_clear { Clue::Clear(mark) } else { Clue::Weak(mark) }))
        }
        Layout::Open => {
            let setting = setting(head, last, before, *cursor);
            let shows = setting.looks_like_thousands().then_some(Clue::Presumed(other_mark));
            (cursor.customs().settle(setting), shows)
        }
    };
    let digits = |groups: &[Group<'_>]| groups.iter().map(|group| group.digits).collect::<String>();
    let with_decimals = || format!("{}.{}", digits(&groups[..groups.len() - 1]), last.digits);
    let spellings = match triple {
        Triple::Thousands => vec![digits(&groups)],
        Triple::Decimals => vec![with_decimals()],
        Triple::Either => vec![digits(&groups), with_decimals()],
    };
    Some(Figure {
        values: spellings.iter().filter_map(|digits| Decimal::parse(digits)).collect(),
        decimals: if triple == Triple::Decimals { last.digits.len() } else { 0 },
        has_separators: groups.len() > 1,
        parts,
        shows,
    })
}

fn setting<'a>(
    head: &'a str,
    last: Group<'a>,
    before: Option<Coins>,
    after: Cursor<'_>,
) -> Setting<'a> {
    let mut rest = after;
    // `1.899,-` is a whole sum.
    let is_closed = rest.glued_mark(".,").is_some() && rest.glued_mark("-").is_some();
    let is_unit = |term| matches!(term, Term::Measure | Term::Scale(_) | Term::Per | Term::Percent);
    let mut past_currency = after;
    past_currency.take(|term| matches!(term, Term::Currency(_)).then_some(()));
    Setting {
        head,
        mark: last.separator.unwrap_or(' '),
        tail: last.digits,
        currency: if is_closed { Some(Coins::Unused) } else { before.or(after.currency_after()) },
        is_measured: past_currency.is_close() && past_currency.sees_that(is_unit),
    }
}

/// Reads digits, and all that are joined to them by a separator.
pub(super) fn groups<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Group<'a>>> {
    let token = cursor.at;
    let mut groups = vec![Group { separator: None, digits: cursor.digits()?, token }];
    loop {
        let is_spaced_so_far =
            groups.iter().all(|group| matches!(group.separator, None | Some(' ')))
                && groups[0].digits.len() <= 3
                && !groups[0].digits.starts_with('0');
        let group = cursor.attempt(|cursor| {
            let separator = if cursor.gap() == Gap::Space && is_spaced_so_far {
                ' '
            } else if cursor.written() == "，" {
                cursor.glued_mark(",").map(|_| WIDE_COMMA)?
            } else {
                cursor.glued_mark(".,'、")?
            };
            let token = cursor.at;
            let digits = if separator == ' ' { cursor.digits()? } else { cursor.glued_digits()? };
            // These digits start a date, a time or a phone number.
            let is_taken =
                separator != '.' && cursor.links_digits(if separator == ' ' { "-/:" } else { ":" });
            let fits = ".,".contains(separator) || digits.len() == 3;
            (fits && !is_taken).then_some(Group { separator: Some(separator), digits, token })
        });
        let Some(group) = group else { return Some(groups) };
        groups.push(group);
    }
}

/// `None` if the groups are no one number.
pub(super) fn layout(groups: &[Group<'_>]) -> Option<Layout> {
    let (last, before) = groups.split_last()?;
    let has_decimal_mark = last.separator.is_some_and(|mark| ".,".contains(mark))
        && before.iter().all(|group| group.separator != last.separator);
    match (is_grouped(groups), has_decimal_mark && is_grouped(before)) {
        (true, true) => Some(Layout::Open),
        (true, false) => Some(Layout::Whole),
        (false, true) => Some(Layout::Decimal),
        (false, false) => None,
    }
}

fn is_grouped(groups: &[Group<'_>]) -> bool {
    let [first, inner @ .., last] = groups else { return true };
    let all_have = |length| inner.iter().all(|group| group.digits.len() == length);
    // Indian grouping has pairs before the last three.
    let is_even = all_have(3) || (first.digits.len() <= 2 && all_have(2));
    is_even
        && inner.iter().all(|group| group.separator == last.separator)
        && last.digits.len() == 3
        && first.digits.len() <= 3
        && !first.digits.starts_with('0')
}

/// In the row `2 100.00 200.00`, the amount shows that the space groups no thousands.
fn is_count_and_price(own: &[Group<'_>], mut after: Cursor<'_>) -> bool {
    let [count, whole, cents] = own else { return false };
    let digits = |groups: &[Group<'_>]| {
        groups.iter().map(|group| group.digits).collect::<String>().parse::<u64>().ok()
    };
    let is_on_line = after.gap() < Gap::Line;
    let amount = groups(&mut after).filter(|_| is_on_line && whole.separator == Some(' '));
    let product = digits(&[*count])
        .zip(digits(&[*whole, *cents]))
        .and_then(|(count, price)| count.checked_mul(price));
    product.is_some() && product == amount.and_then(|amount| digits(&amount))
}

/// The numbers that stand side by side, if a space or a comma may only separate them.
fn parts(groups: &[Group<'_>], start: Cursor<'_>, after: Cursor<'_>) -> Vec<Range<usize>> {
    let [_, second, ..] = groups else { return Vec::new() };
    let last = groups[groups.len() - 1];
    let is_bare = start.currency_before().is_none() && after.currency_after().is_none();
    let writes_point = start.customs().usual_mark == Some('.');
    let may_be_apart = match second.separator {
        // A count and its price, as in `2 150.00`. A no-break space always joins.
        Some(' ') => {
            let space = start.tokens().get(second.token).map_or(0, |token| token.written.start);
            let is_foreign = match (groups.len(), last.separator) {
                (_, Some(' ')) => writes_point,
                (3, Some('.')) => true,
                (3, Some(',')) => last.digits.len() == 3,
                _ => false,
            };
            is_bare && is_foreign && start.source.text[..space].ends_with(' ')
        }
        Some(WIDE_COMMA) => start.written().is_ascii(),
        Some(',') => {
            let is_in_row = (start.is_glued()
                && start.before_mark(",").is_some_and(|comma| comma.is_glued()))
                || (after.peek(|cursor| cursor.glued_mark(",")).is_some()
                    && after.next().is_glued());
            let is_list = groups.len() == 2 && writes_point && !matches!(last.digits.len(), 2 | 3);
            is_bare && (is_in_row || is_list)
        }
        _ => false,
    };
    if !may_be_apart || (second.digits.len() == 3 && second.digits.starts_with('0')) {
        return Vec::new();
    }
    vec![start.at..start.at + 1, second.token..after.at]
}

/// The last digits of a figure whose mark has a space beside it, as scanners leave them.
struct Tail<'a> {
    group: Group<'a>,
    /// Whether they may be a number of their own.
    may_be_apart: bool,
}

fn spaced_tail<'a>(
    cursor: &mut Cursor<'a>,
    start: Cursor<'_>,
    groups: &[Group<'_>],
) -> Option<Tail<'a>> {
    let is_spaced_before = cursor.gap() == Gap::Space;
    let mark = cursor.is_close().then(|| cursor.mark(".,"))??;
    let (token, is_spaced_after) = (cursor.at, cursor.gap() == Gap::Space);
    let digits = cursor.is_close().then(|| cursor.digits())??;
    let tail = Group { separator: Some(mark), digits, token };
    if layout(groups)? == Layout::Decimal || cursor.links_digits(".,-/:") {
        return None;
    }
    let has_unit = cursor.currency_after().is_some() || cursor.sees(Term::Percent);
    let is_money = has_unit || start.currency_before().is_some();
    let is_tax_code = cursor.source.may_be_tax_code(cursor.at);
    let goes_on =
        cursor.is_close() && cursor.class() == Some(Class::Word) && !has_unit && !is_tax_code;
    let is_in_list = start.before_mark(",").is_some() || cursor.text() == ",";
    let may_be_apart = match (mark, digits.len()) {
        // `25, 000`
        (_, 3) if digits.starts_with('0') => false,
        // `1, 250`
        (',', 3) if !is_in_list && groups[0].digits.len() < 3 => true,
        // "It was $5. 20 people came."
        _ if cursor.is_at_unit() && !has_unit && !is_tax_code => return None,
        // `12 . 5`
        ('.', _) if is_spaced_before && is_spaced_after => !is_money,
        // `12. 00` and `12 .50`
        (_, 2) if digits == "00" || is_spaced_before && !is_spaced_after => false,
        // `$119. 95`
        ('.', 2) if is_money => goes_on,
        // `119. 95`, but not after a year. `1. 20` may be an item of a list.
        ('.', 2) if !goes_on && groups[0].digits.len() != 4 => groups[0].digits.len() == 1,
        // `12, 50 €`. In "room 12, 50 euros" and `Rioja 2019, 25 €` the comma may part two numbers.
        (',', 2) if is_money && !goes_on && !is_in_list => {
            start.currency_before().is_none()
                && (cursor.class() != Some(Class::Mark) || groups[0].digits.len() == 4)
        }
        _ => return None,
    };
    layout(&[groups, &[tail]].concat()).map(|_| Tail { group: tail, may_be_apart })
}
