//! Rows of text in columns, for a terminal.

use unicode_width::UnicodeWidthStr;

pub(crate) type Row = Vec<String>;

/// The first `texts` columns are set to the left. The others hold figures, and are set to the right.
pub(crate) fn table(heads: &[&str], texts: usize, rows: impl Iterator<Item = Row>) -> String {
    let rows: Vec<Row> =
        [heads.iter().map(|head| (*head).to_owned()).collect()].into_iter().chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<_> = (0..heads.len()).map(width).collect();
    let line = |row: &Row| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - cell.width());
            if column < texts { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
