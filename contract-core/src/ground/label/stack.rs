//! The value of a label that has none on its own line. A scanner gives each box of a receipt as a
//! line, and not always in the order in which they are read.

use std::ops::Range;

use super::line::after;
use super::page::{Page, REACH, Sought, is_small_word};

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
pub(super) fn beside(page: &Page<'_>, own: usize) -> Option<Range<usize>> {
    let later = lines(page, own + 1..);
    if page.sought == Sought::Text {
        return Some(after(page, later.first()?.tokens.clone()).0);
    }
    let earlier = lines(page, (0..own).rev());
    if stands_above(&earlier, &later) {
        return Some(earlier[0].tokens.clone());
    }
    leading_values(page, in_stack(&earlier, &later).or(later.first())?.tokens.clone())
}

/// Those that say something: a colon or a currency may have a line of its own.
fn lines(page: &Page<'_>, numbers: impl Iterator<Item = usize>) -> Vec<Line> {
    let lines = numbers.take(HEIGHT).map_while(|number| page.line(number));
    lines
        .filter(|line| page.says_something(line))
        .map(|tokens| Line { role: role(page, &tokens), tokens })
        .collect()
}

fn role(page: &Page<'_>, line: &Range<usize>) -> Role {
    let value = page.value_at(page.past_fillers(line.clone()));
    let is_marked = page.is_summary(line.clone()) || page.tokens.text(line.end - 1) == ":";
    if value.is_some_and(|value| !page.says_something(&(value.tokens.end..line.end))) {
        Role::Value
    } else if is_marked && !after(page, line.clone()).1 {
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

/// Several labels in a row, and then as many values, are paired in order.
fn in_stack<'a>(earlier: &[Line], later: &'a [Line]) -> Option<&'a Line> {
    let run = |lines: &[Line], role| lines.iter().take_while(|line| line.role == role).count();
    let labels_below = run(later, Role::Label);
    let labels_above = run(&later[labels_below..], Role::Value).checked_sub(labels_below + 1)?;
    (run(earlier, Role::Label) >= labels_above).then(|| &later[labels_below + labels_above])
}

/// The values that start a line, perhaps after small words. In `20.00 Cash` they have a label of
/// their own.
fn leading_values(page: &Page<'_>, line: Range<usize>) -> Option<Range<usize>> {
    let mut start = line.start;
    while page.value_at(start).is_none() {
        let next = page.past_filler(start).or_else(|| page.index.phrase_end(start, is_small_word));
        start = next.filter(|next| *next < line.end.min(line.start + REACH))?;
    }
    let (zone, _) = after(page, line.clone());
    (!page.is_summary(zone.end..line.end)).then_some(zone)
}
