//! The line that heads each table, so that a chunk that starts among the rows can show it.

use std::ops::Range;

/// A longer line is running text, and heads no table.
const LONGEST_ROW: usize = 400;

/// A table goes on across so many other lines, such as the footer of a page.
const MOST_STRAYS: usize = 4;

pub(super) struct Tables(Vec<Table>);

struct Table {
    heading: Range<usize>,
    cells: usize,
    end: usize,
}

impl Tables {
    /// A heading is a line of several cells and no digits, above one that has digits. Among the rows of
    /// a table, such a line is one more row, unless an empty line sets it apart.
    pub(super) fn of(text: &str) -> Self {
        let (mut tables, mut next) = (Vec::<Table>::new(), None::<Table>);
        let (mut end, mut strays, mut is_apart) = (0, MOST_STRAYS, true);
        for line in text.split_inclusive('\n') {
            let bytes = end..end + line.len();
            end = bytes.end;
            is_apart |= line.trim().is_empty();
            if !line.contains(char::is_alphanumeric) {
                continue;
            }
            let (cells, has_digits) = (cells(line), line.contains(|it: char| it.is_ascii_digit()));
            let running = tables.last_mut().filter(|_| strays < MOST_STRAYS && next.is_none());
            let is_heading = |table: &&mut Table| !has_digits && (is_apart || table.cells != cells);
            if cells < 2 {
                (next, strays) = (None, strays + 1);
                continue;
            } else if let Some(table) = running.filter(|table| !is_heading(table)) {
                (table.end, strays) = (end, 0);
            } else if has_digits {
                strays = if next.is_some() { 0 } else { strays + 1 };
                tables.extend(next.take().map(|table| Table { end, ..table }));
            } else if is_apart || next.as_ref().is_none_or(|table| table.cells != cells) {
                next = Some(Table { heading: bytes, cells, end });
            }
            is_apart = false;
        }
        Self(tables)
    }

    /// Empty, unless `byte` is among the rows of a table.
    pub(super) fn heading_over(&self, byte: usize) -> Range<usize> {
        let before = self.0.partition_point(|table| table.heading.end <= byte);
        let table = before.checked_sub(1).map(|last| &self.0[last]);
        table.filter(|table| byte < table.end).map_or(0..0, |table| table.heading.clone())
    }
}

/// How many cells a line has. A comma with a space after it is one of prose.
fn cells(line: &str) -> usize {
    let line = line.trim();
    let is_divider = |mark: &&str| {
        line.contains(mark) && (!matches!(*mark, "," | ";") || !line.contains(&format!("{mark} ")))
    };
    match ["|", "\t", "  ", ";", ","].into_iter().find(is_divider) {
        Some("  ") if line.len() <= LONGEST_ROW => {
            line.split("  ").filter(|cell| !cell.is_empty()).count()
        }
        Some(mark) if line.len() <= LONGEST_ROW => line.split(mark).count(),
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_lends_its_heading_to_its_rows_only() {
        let text = "Stock, by shelf\nItem | Count\n--- | ---\nRivet | none\nBolt | 4\nPage 1\nWasher | none\n\
            Nut | 9\n\nTool | Age\nSaw | 2\nThat is all.";
        let heading = |word| &text[Tables::of(text).heading_over(text.find(word).unwrap())];
        let headings = ["Item", "Bolt", "Nut", "Saw", "That"].map(heading);
        assert_eq!(headings, ["", "Item | Count\n", "Item | Count\n", "Tool | Age\n", ""]);
    }
}
