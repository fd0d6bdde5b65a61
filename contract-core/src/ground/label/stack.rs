//! The value of a label that has none on its own line. A scanner gives each box of a receipt as a
//! line, and not always in the order in which they are read.

use std::ops::Range;

use super::line::after;
use super::sheet::{REACH, Sheet, Sought, is_small_word};

/// The most lines on each side of a label that are looked at.
const HEIGHT: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Label,
    Value,
    Other,
}

struct Line {
    tokens: Range<usize>,
    role: Role,
}

/// The tokens of the values that belong to the label on line `own`.
pub(super) fn beside(sheet: &Sheet<'_>, own: usize) -> Option<Range<usize>> {
    let later = lines(sheet, own + 1..);
    if sheet.sought == Sought::Text {
        return Some(after(sheet, later.first()?.tokens.clone()).zone);
    }
    let earlier = lines(sheet, (0..own).rev());
    if stands_above(&earlier, &later) {
        return Some(earlier[0].tokens.clone());
    }
    leading_values(sheet, in_stack(&earlier, &later).or(later.first())?.tokens.clone())
}

/// Those that say something: a colon or a currency may have a line of its own.
fn lines(sheet: &Sheet<'_>, numbers: impl Iterator<Item = usize>) -> Vec<Line> {
    let lines = numbers.take(HEIGHT).map_while(|number| sheet.line(number));
    lines
        .filter(|line| sheet.says_something(line))
        .map(|tokens| Line { role: role(sheet, &tokens), tokens })
        .collect()
}

fn role(sheet: &Sheet<'_>, line: &Range<usize>) -> Role {
    let value = sheet.value_at(sheet.past_fillers(line.clone()));
    let is_marked = sheet.is_summary(line.clone()) || sheet.tokens.text(line.end - 1) == ":";
    if value.is_some_and(|value| !sheet.says_something(&(value.tokens.end..line.end))) {
        Role::Value
    } else if is_marked && !after(sheet, line.clone()).has_value {
        Role::Label
    } else {
        Role::Other
    }
}

/// Whether values and labels take turns, from a value to a label, so that each value comes first.
fn stands_above(earlier: &[Line], later: &[Line]) -> bool {
    let turns = |lines: &[Line]| {
        let roles = [Role::Value, Role::Label].into_iter().cycle();
        lines.iter().zip(roles).take_while(|(line, role)| line.role == *role).count()
    };
    turns(earlier) % 2 == 1
        && turns(later) % 2 == 0
        && in_stack(earlier, later).is_none_or(|_| turns(later) > 0)
}

/// Several labels in a row, and then as many values, are paired in order. Any line can be one of the
/// labels, if another of them is known to be one.
fn in_stack<'a>(earlier: &[Line], later: &'a [Line]) -> Option<&'a Line> {
    let is_value = |line: &Line| line.role == Role::Value;
    let (below, rest) = later.split_at(later.iter().position(is_value)?);
    let values = rest.iter().take_while(|line| is_value(line)).count();
    let above = earlier.get(..values.checked_sub(below.len() + 1)?)?;
    let has_label = above.iter().chain(below).any(|line| line.role == Role::Label);
    (!above.iter().any(is_value) && (has_label || values == 1)).then(|| &rest[above.len()])
}

/// The values that start a line, perhaps after small words. In `20.00 Cash` they have a label of
/// their own.
fn leading_values(sheet: &Sheet<'_>, line: Range<usize>) -> Option<Range<usize>> {
    let mut start = line.start;
    while sheet.value_at(start).is_none() {
        let next =
            sheet.past_filler(start).or_else(|| sheet.index.phrase_end(start, is_small_word));
        start = next.filter(|next| *next < line.end.min(line.start + REACH))?;
    }
    let zone = after(sheet, line.clone()).zone;
    (!sheet.is_summary(zone.end..line.end)).then_some(zone)
}
