//! Writes lines out. Those whose cells stand below one another are a table, and keep their empty cells.

use std::ops::Range;

use hayro::kurbo::Point;

use super::line::Line;
use super::piece::Piece;
use crate::pdf::rules::Rules;
use crate::row;

/// More columns are a drawing's scattered labels.
const MOST_COLUMNS: usize = 64;

/// A table goes on after so many lines of one cell, such as a note below an item.
const MOST_STRAYS: usize = 4;

/// A table ends at a step of so many ems.
const WIDEST_STEP: f64 = 5.0;

/// A step of more than so many ems leaves a gap between two rows.
const GAP_STEP: f64 = 2.0;

/// A paragraph starts where the size of the type changes by more than this share.
const PARAGRAPH_RESIZE: f64 = 0.15;

/// A paragraph also starts after a step that is so many times the usual one.
const PARAGRAPH_STEP: f64 = 1.3;

pub(super) fn text(lines: &[Line], rules: &Rules) -> String {
    let usual_step = usual_step(lines);
    let (mut text, mut at, mut follows_table) = (String::new(), 0, false);
    while let Some(line) = lines.get(at) {
        let table = Table::at_start(&lines[at..]);
        if let Some(above) = lines[..at].last() {
            let is_resized = (line.size / above.size - 1.0).abs() > PARAGRAPH_RESIZE;
            let is_apart = table.is_some()
                || follows_table
                || is_resized
                || line.step_from(above) > usual_step * PARAGRAPH_STEP;
            text += if is_apart { "\n\n" } else { "\n" };
        }
        follows_table = table.is_some();
        at += table.as_ref().map_or(1, |table| table.lines.len());
        text += &table.map_or_else(|| spaced(line), |table| table.written(rules));
    }
    text
}

/// The step between the lines of a paragraph, which is among the smaller ones.
fn usual_step(lines: &[Line]) -> f64 {
    let mut steps: Vec<_> = lines.windows(2).map(|pair| pair[1].step_from(&pair[0])).collect();
    steps.sort_by(f64::total_cmp);
    steps.get(steps.len() / 3).map_or(1.2, |step| step.clamp(1.0, 2.2))
}

fn spaced(line: &Line) -> String {
    line.cells.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join("  ")
}

struct Table<'a> {
    lines: &'a [Line],
    /// The stretches that the cells cover, from left to right.
    columns: Vec<Range<f64>>,
}

impl<'a> Table<'a> {
    /// The table of two or more rows that starts at the first line.
    fn at_start(lines: &'a [Line]) -> Option<Self> {
        let mut table = Self { lines: &lines[..1], columns: Vec::new() };
        if lines[0].cells.len() == 1 || !table.take(&lines[0]) {
            return None;
        }
        for (at, line) in lines.iter().enumerate().skip(1) {
            let step = line.step_from(&lines[at - 1]);
            if step > WIDEST_STEP || at - table.lines.len() > MOST_STRAYS {
                break;
            } else if let [only] = &line.cells[..] {
                // A last row may have only its sum.
                let is_row = at == table.lines.len()
                    && row::is_amount(&only.text)
                    && !row::has_label(&only.text)
                    && table.column_of(only) > Some(0);
                table.lines = if is_row { &lines[..=at] } else { table.lines };
            } else if !table.is_ended_by(line, at, step) && table.take(line) {
                table.lines = &lines[..=at];
            } else {
                // The last row may be the heading of the table that this line belongs to.
                if at == table.lines.len() && heads(&lines[at - 1], line) {
                    table.lines = &lines[..at - 1];
                }
                break;
            }
        }
        (table.lines.len() > 1).then_some(table)
    }

    /// A wider line after a gap heads a new table, as the items do below the address and the date.
    fn is_ended_by(&self, line: &Line, at: usize, step: f64) -> bool {
        let widest = self
            .lines
            .iter()
            .rev()
            .take(MOST_COLUMNS)
            .map(|line| line.cells.len())
            .max()
            .unwrap_or(0);
        let is_after_gap = step > GAP_STEP || at > self.lines.len();
        is_after_gap
            && line.cells.len() > widest
            && !line.cells.iter().any(|cell| row::is_amount(&cell.text))
    }

    /// Widens the columns for this row, unless one of its cells spans two or shares one.
    fn take(&mut self, line: &Line) -> bool {
        let (mut columns, mut next_free) = (self.columns.clone(), 0);
        for cell in &line.cells {
            let met = met(&columns, cell);
            match met.len() {
                _ if met.start < next_free || columns.len() > MOST_COLUMNS => return false,
                0 => columns.insert(met.start, cell.left..cell.right),
                1 => {
                    let column = &mut columns[met.start];
                    *column = column.start.min(cell.left)..column.end.max(cell.right);
                }
                _ => return false,
            }
            next_free = met.start + 1;
        }
        self.columns = columns;
        true
    }

    fn column_of(&self, cell: &Piece) -> Option<usize> {
        let met = met(&self.columns, cell);
        (met.len() == 1).then_some(met.start)
    }

    fn written(&self, rules: &Rules) -> String {
        let places = self.places(rules);
        let written = |line: &Line| {
            let mut cells = vec![""; places.last().map_or(0, |last| last + 1)];
            for cell in &line.cells {
                let Some(column) = self.column_of(cell) else { return spaced(line) };
                cells[places[column]] = &cell.text;
            }
            row::line(cells)
        };
        self.lines.iter().map(written).collect::<Vec<_>>().join("\n")
    }

    /// For each stretch, the cell of a row that it is written in. A heading at the left of a wide
    /// column and the numbers at its right are two stretches, which no row fills both of.
    fn places(&self, rules: &Rules) -> Vec<usize> {
        let mut rows_of = vec![Vec::new(); self.columns.len()];
        for (row, line) in self.lines.iter().enumerate() {
            line.cells
                .iter()
                .filter_map(|cell| self.column_of(cell))
                .for_each(|column| rows_of[column].push(row));
        }
        let mut place_of_row = vec![None; self.lines.len()];
        let (mut places, mut place, mut edge) = (Vec::new(), 0, None);
        for (column, rows) in self.columns.iter().zip(rows_of) {
            let level = rows.first().map_or(0.0, |row| self.lines[*row].cells[0].end().y);
            let is_ruled_off = edge
                .is_some_and(|edge| rules.stands_between(Point::new(edge, level), column.start));
            place += usize::from(
                is_ruled_off || rows.iter().any(|row| place_of_row[*row] == Some(place)),
            );
            for row in rows {
                place_of_row[row] = Some(place);
            }
            places.push(place);
            edge = Some(column.end);
        }
        places
    }
}

/// Whether `heading` has only words, and one above each cell of `row`.
fn heads(heading: &Line, row: &Line) -> bool {
    let is_above =
        |(above, cell): (&Piece, &Piece)| above.left < cell.right && cell.left < above.right;
    heading.cells.len() == row.cells.len()
        && heading.cells.iter().zip(&row.cells).all(is_above)
        && !heading.cells.iter().any(|cell| row::is_amount(&cell.text))
}

/// The columns that the cell overlaps. If there are none, the range is empty and at its place.
fn met(columns: &[Range<f64>], cell: &Piece) -> Range<usize> {
    let first = columns.partition_point(|column| column.end <= cell.left + cell.slack());
    first..columns.partition_point(|column| column.start < cell.right - cell.slack()).max(first)
}
