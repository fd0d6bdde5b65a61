//! The cells under a label that heads a column.

use std::ops::Range;

use super::sheet::{Sheet, Sought};
use crate::ground::token::{Gap, is_line_break};
use crate::text::is_unspaced;

/// A longer line is running text.
const LONGEST_ROW: usize = 400;

/// A table ends after so many lines in a row that are none of its rows.
const MOST_STRAYS: usize = 3;

/// What keeps the cells of a table apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Divider {
    Mark(char),
    Gap,
    /// One space, which is all that a scanner may leave.
    Space,
}

/// The cells under `label`, down to the end of its table or to the line `until`. `None` if its
/// line heads no table.
pub(super) fn cells_under(
    sheet: &Sheet<'_>,
    label: &Range<usize>,
    until: usize,
) -> Option<Vec<Range<usize>>> {
    let top = sheet.line_of(label.start);
    let heading = sheet.line(top).filter(|line| line.len() <= LONGEST_ROW)?;
    let dividers = [
        Divider::Mark('|'),
        Divider::Mark('\t'),
        Divider::Gap,
        Divider::Mark(';'),
        Divider::Mark(','),
        Divider::Space,
    ];
    let (divider, headings) = dividers.into_iter().find_map(|divider| {
        let headings = cells(sheet, heading.clone(), divider);
        let has_other = |cell: &Range<usize>| {
            sheet.says_something(cell) && (cell.end <= label.start || cell.start >= label.end)
        };
        headings.iter().any(has_other).then_some((divider, headings))
    })?;
    let column = headings.iter().rposition(|cell| !cell.is_empty() && cell.start < label.end)?;
    let (mut found, mut strays) = (Vec::new(), 0);
    for row in
        (top + 1..until).map_while(|line| sheet.line(line).filter(|row| row.len() <= LONGEST_ROW))
    {
        if strays == MOST_STRAYS || sheet.is_summary(row.clone()) {
            break;
        }
        let is_rule = !sheet.says_something(&row);
        let cells = cells(sheet, row, divider);
        let cell = match divider {
            Divider::Space => from_the_right(sheet, &headings[column + 1..], &cells),
            _ if cells.len() == headings.len() => Some(cells[column].clone()),
            Divider::Gap if cells.len() > 1 => overlapping(sheet, &headings[column], &cells),
            Divider::Gap | Divider::Mark(_) => None,
        };
        strays = if cell.is_some() || is_rule { 0 } else { strays + 1 };
        found.extend(cell.filter(|_| !is_rule));
        // A label of several words, with one line of values after it, heads no table.
        if divider == Divider::Space && found.is_empty() && strays > 1 {
            break;
        }
    }
    (!found.is_empty()).then_some(found)
}

fn cells(sheet: &Sheet<'_>, line: Range<usize>, divider: Divider) -> Vec<Range<usize>> {
    let (mut cells, mut start, mut is_quoted) = (Vec::new(), line.start, false);
    for at in line.clone() {
        let (text, gap) = (sheet.tokens.text(at), sheet.tokens.gap(at));
        let cuts_before = match divider {
            Divider::Mark('\t') => space_before(sheet, at)
                .rsplit(is_line_break)
                .next()
                .unwrap_or_default()
                .matches('\t')
                .count(),
            Divider::Gap => usize::from(gap == Gap::Wide),
            Divider::Space => usize::from(matches!(gap, Gap::Space | Gap::Wide)),
            Divider::Mark(_) => 0,
        };
        for _ in 0..cuts_before.min(LONGEST_ROW) {
            cells.push(std::mem::replace(&mut start, at)..at);
        }
        is_quoted ^= text == "\"" && matches!(divider, Divider::Mark(',' | ';'));
        if !is_quoted && matches!(divider, Divider::Mark(mark) if text.starts_with(mark)) {
            cells.push(std::mem::replace(&mut start, at + 1)..at);
        }
    }
    cells.push(start..line.end);
    cells
}

fn space_before<'a>(sheet: &Sheet<'a>, token: usize) -> &'a str {
    let end = sheet.tokens.written(&(token..token + 1)).start;
    let before = &sheet.index.text()[..end];
    &before[before.trim_end().len()..]
}

/// With single spaces, only the numbers at the end of a row can be counted off.
fn from_the_right(
    sheet: &Sheet<'_>,
    later_headings: &[Range<usize>],
    cells: &[Range<usize>],
) -> Option<Range<usize>> {
    let says_something = |cell: &&Range<usize>| sheet.says_something(cell);
    let later = later_headings.iter().filter(says_something).count();
    let is_code = |cell: &&Range<usize>| {
        cell.len() == 1 && sheet.index.prepared.lexed.may_be_tax_code(cell.start)
    };
    let from_end = cells.iter().rev().filter(says_something).filter(|cell| !is_code(cell));
    let numbers: Vec<_> = from_end.take_while(|cell| sheet.has_digits((*cell).clone())).collect();
    let is_row = numbers.len() > 1 && sheet.sought != Sought::Text;
    is_row.then(|| numbers[later.min(numbers.len() - 1)].clone())
}

/// The cell that shares most of the heading's width.
fn overlapping(
    sheet: &Sheet<'_>,
    heading: &Range<usize>,
    cells: &[Range<usize>],
) -> Option<Range<usize>> {
    let above = columns(sheet, heading);
    let shared = |cell: &Range<usize>| {
        let below = columns(sheet, cell);
        above.end.min(below.end).saturating_sub(above.start.max(below.start))
    };
    cells.iter().filter(|cell| shared(cell) > 0).max_by_key(|cell| shared(cell)).cloned()
}

/// Where a cell stands on its line in a font of fixed width, in which Chinese is twice as wide.
fn columns(sheet: &Sheet<'_>, cell: &Range<usize>) -> Range<usize> {
    let (text, bytes) = (sheet.index.text(), sheet.tokens.written(cell));
    let width = |text: &str| {
        text.chars().map(|character| 1 + usize::from(is_unspaced(character))).sum::<usize>()
    };
    let start = width(text[..bytes.start].rsplit(is_line_break).next().unwrap_or_default());
    start..start + width(&text[bytes])
}
