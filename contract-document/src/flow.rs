//! Lays paragraphs and tables out as text. HTML, Markdown and DOCX all end here.

use crate::row;

/// Tables that nest deeper are read as running text.
const DEEPEST: usize = 32;

/// Rows are filled up with empty cells only to this column, which keeps the text's size linear.
const WIDEST: usize = 64;

/// A cell with more lines is a part of the page, as in a mail that is laid out with tables.
const TALLEST_CELL: usize = 12;

/// Parts the items of a row that is no table. The wide gap ends the value of a label.
const BAR: &str = "  | ";

#[derive(Default)]
pub(crate) struct Flow {
    body: String,
    tables: Vec<Table>,
    /// The open tables that are past [`DEEPEST`].
    ignored: usize,
    seam: Option<Seam>,
    is_struck: bool,
    /// Whether the last text was struck out, so that the next can go inside its marks.
    follows_struck: bool,
}

/// A place that only a style sets apart, and where two numbers must not become one.
#[derive(Clone, Copy)]
pub(crate) enum Seam {
    /// A digit does not join the word before it, as a raised 1 must not.
    Word,
    /// A digit does not join a digit.
    Digits,
}

#[derive(Default)]
struct Table {
    rows: Vec<Vec<Cell>>,
    is_in_cell: bool,
    /// For each column, the first row that no cell from above reaches into.
    free_from: Vec<usize>,
    /// The columns that the last cell spans besides its own.
    skipped: usize,
}

#[derive(Default)]
struct Cell {
    column: usize,
    text: String,
    holds_table: bool,
}

impl Flow {
    /// Adds text with its white space as it is.
    pub(crate) fn text(&mut self, text: &str) {
        let text = text.replace(is_unseen, "");
        let words = text.trim();
        if words.is_empty() {
            self.out().push_str(&text);
            return;
        }
        let (before, after) =
            (&text[..text.len() - text.trim_start().len()], &text[text.trim_end().len()..]);
        let (seam, is_struck) = (self.seam.take(), self.is_struck);
        let follows_struck = std::mem::replace(&mut self.follows_struck, is_struck);
        let out = self.out();
        let is_reopened = is_struck && follows_struck && remove_closing_mark(out);
        out.push_str(before);
        join_or_part(out, words, seam);
        let mark = if is_struck { row::STRUCK } else { "" };
        out.extend([if is_reopened { "" } else { mark }, words, mark, after]);
    }

    /// Says whether the text from here on is struck out.
    pub(crate) fn strike(&mut self, is_struck: bool) {
        self.is_struck = is_struck;
    }

    /// Adds text in which any run of white space is one space.
    pub(crate) fn words(&mut self, text: &str) {
        for (count, word) in text.split(char::is_whitespace).enumerate() {
            let out = self.out();
            if count > 0 && out.ends_with(|last: char| !last.is_whitespace()) {
                out.push(' ');
            }
            self.text(word);
        }
    }

    pub(crate) fn seam(&mut self, seam: Seam) {
        if !matches!(self.seam, Some(Seam::Word)) {
            self.seam = Some(seam);
        }
    }

    /// Parts two things that stand side by side. In a cell, a bar would shift the row's later cells.
    pub(crate) fn gap(&mut self) {
        let gap = if self.is_in_table() { "  " } else { BAR };
        let out = self.out();
        out.truncate(out.trim_end_matches(' ').len());
        out.push_str(if out.is_empty() || out.ends_with('\n') { gap.trim_start() } else { gap });
    }

    /// Ends the line, even if it is empty.
    pub(crate) fn line_break(&mut self) {
        let breaks = if self.out().ends_with('\n') { 2 } else { 1 };
        end_with_breaks(self.out(), breaks);
    }

    pub(crate) fn end_line(&mut self) {
        end_with_breaks(self.out(), 1);
    }

    pub(crate) fn end_paragraph(&mut self) {
        end_with_breaks(self.out(), 2);
    }

    pub(crate) fn start_heading(&mut self, level: usize) {
        self.end_paragraph();
        if !self.is_in_table() {
            self.out().extend(["#".repeat(level), " ".to_owned()]);
        }
    }

    pub(crate) fn is_in_table(&self) -> bool {
        !self.tables.is_empty()
    }

    pub(crate) fn start_table(&mut self) {
        if self.tables.len() == DEEPEST {
            self.ignored += 1;
        } else {
            self.tables.push(Table::default());
        }
    }

    pub(crate) fn start_row(&mut self) {
        match self.table() {
            Some(table) => {
                table.rows.push(Vec::new());
                (table.is_in_cell, table.skipped) = (false, 0);
            }
            None => self.end_line(),
        }
    }

    pub(crate) fn start_cell(&mut self) {
        match self.table() {
            Some(table) => table.start_cell(),
            None => self.words(" "),
        }
    }

    /// Says how many columns and rows the cell that was just started takes.
    pub(crate) fn span(&mut self, columns: usize, rows: usize) {
        let Some(table) = self.table() else { return };
        let first = table.rows.last().and_then(|row| row.last()).map_or(0, |cell| cell.column);
        table.skipped = columns.saturating_sub(1);
        table.free_from.resize(WIDEST, 0);
        let end = table.rows.len().saturating_add(rows).saturating_sub(1);
        table.free_from.iter_mut().skip(first).take(columns).for_each(|free| *free = end);
    }

    pub(crate) fn end_table(&mut self) {
        if self.ignored > 0 {
            self.ignored -= 1;
        } else if let Some(table) = self.tables.pop() {
            let is_grid = table.rows.iter().filter(|row| filled(row).count() > 1).count() > 1;
            let holds_table = is_grid || table.rows.iter().flatten().any(|cell| cell.holds_table);
            let (text, breaks) =
                (table.written(), if holds_table || !self.is_in_table() { 2 } else { 1 });
            end_with_breaks(self.out(), breaks);
            self.out().push_str(&text);
            end_with_breaks(self.out(), breaks);
            if let Some(cell) = self.cell() {
                cell.holds_table |= holds_table;
            }
        }
    }

    /// All the text so far. Tables that are still open are closed.
    pub(crate) fn take(&mut self) -> String {
        self.ignored = 0;
        while self.is_in_table() {
            self.end_table();
        }
        std::mem::take(&mut self.body).trim_end().trim_start_matches('\n').to_owned()
    }

    fn table(&mut self) -> Option<&mut Table> {
        self.tables.last_mut().filter(|_| self.ignored == 0)
    }

    fn cell(&mut self) -> Option<&mut Cell> {
        open_cell(&mut self.tables)
    }

    /// Text between the rows of a table, such as its caption, comes before the table.
    fn out(&mut self) -> &mut String {
        open_cell(&mut self.tables).map_or(&mut self.body, |cell| &mut cell.text)
    }
}

/// Says whether the text ended in a mark, with at most a space after it.
fn remove_closing_mark(text: &mut String) -> bool {
    let Some(inside) = text.strip_suffix(' ').unwrap_or(text).strip_suffix(row::STRUCK) else {
        return false;
    };
    text.replace_range(inside.len()..inside.len() + row::STRUCK.len(), "");
    true
}

/// Makes the end of `text` ready for `next`, so that numbers are neither joined nor cut.
fn join_or_part(text: &mut String, next: &str, seam: Option<Seam>) {
    let is_digit = |character: char| character.is_ascii_digit();
    match seam {
        Some(Seam::Word) if next.starts_with(is_digit) && text.ends_with(char::is_alphanumeric) => {
            text.push(' ')
        }
        // With one space, 2 and 150 would still be 2 150.
        Some(Seam::Digits) if next.starts_with(is_digit) && text.ends_with(is_digit) => {
            text.push_str("  ")
        }
        // Shops put the cents of a price into an item of their own.
        Some(_) if next.strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(is_digit)) => {
            let number = text.strip_suffix(BAR).or(text.strip_suffix("  "));
            if let Some(number) = number.filter(|number| number.ends_with(is_digit)) {
                text.truncate(number.len());
            }
        }
        _ => {}
    }
}

fn open_cell(tables: &mut [Table]) -> Option<&mut Cell> {
    tables.iter_mut().rfind(|table| table.is_in_cell)?.rows.last_mut()?.last_mut()
}

impl Table {
    fn start_cell(&mut self) {
        if self.rows.is_empty() {
            self.rows.push(Vec::new());
        }
        let number = self.rows.len() - 1;
        let row = &mut self.rows[number];
        let next = width(row);
        let mut column = next.saturating_add(std::mem::take(&mut self.skipped)).min(WIDEST);
        while self.free_from.get(column).is_some_and(|free| *free > number) {
            column += 1;
        }
        row.push(Cell { column: column.max(next), ..Cell::default() });
        self.is_in_cell = true;
    }

    fn written(self) -> String {
        // Columns that are empty throughout only make room.
        let mut is_used = vec![false; self.rows.iter().map(|row| width(row)).max().unwrap_or(0)];
        for cell in self.rows.iter().flat_map(|row| filled(row)) {
            is_used[cell.column] = true;
        }
        let mut text = String::new();
        for row in self.rows.iter().filter(|row| filled(row).next().is_some()) {
            let is_tall =
                |cell: &Cell| cell.holds_table || lines(&cell.text).count() > TALLEST_CELL;
            if width(row) == 1 || row.iter().any(is_tall) {
                for cell in filled(row) {
                    let breaks = if is_tall(cell) { 2 } else { 1 };
                    end_with_breaks(&mut text, breaks);
                    text += cell.text.trim_end().trim_start_matches('\n');
                    end_with_breaks(&mut text, breaks);
                }
            } else {
                let columns =
                    (0..width(row).max(is_used.len().min(WIDEST))).filter(|at| is_used[*at]);
                let cells = columns.map(|at| {
                    let found = row.binary_search_by_key(&at, |cell| cell.column);
                    found.map_or(Vec::new(), |index| lines(&row[index].text).collect())
                });
                write_row(&cells.collect::<Vec<_>>(), &mut text);
            }
        }
        text
    }
}

/// Each cell is given as its lines.
fn write_row(cells: &[Vec<&str>], text: &mut String) {
    // "Net<br>Tax" beside "10.00<br>2.00" are two rows. On one line, both sums would be by "Tax".
    let filled: Vec<_> = cells.iter().filter(|lines| !lines.is_empty()).collect();
    let height = filled.first().map_or(0, |lines| lines.len());
    let is_stack = |lines: &&Vec<&str>| {
        lines.iter().all(|line| row::is_amount(line) || line.ends_with([':', '：']))
    };
    if filled.iter().all(|lines| lines.len() == height) && filled.iter().any(is_stack) {
        for at in 0..height {
            *text +=
                &row::line(cells.iter().map(|lines| lines.get(at).copied().unwrap_or_default()));
            text.push('\n');
        }
    } else {
        let cells: Vec<_> = cells.iter().map(|lines| joined(lines)).collect();
        *text += &row::line(cells.iter().map(String::as_str));
        text.push('\n');
    }
}

fn joined(lines: &[&str]) -> String {
    lines.join(if lines.iter().any(|line| row::has_label(line)) { "  " } else { " " })
}

fn width(row: &[Cell]) -> usize {
    row.last().map_or(0, |cell| cell.column + 1)
}

fn filled(row: &[Cell]) -> impl Iterator<Item = &Cell> {
    row.iter().filter(|cell| !cell.text.trim().is_empty())
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

fn end_with_breaks(text: &mut String, breaks: usize) {
    text.truncate(text.trim_end_matches([' ', '\t']).len());
    let present = text.bytes().rev().take(breaks).take_while(|byte| *byte == b'\n').count();
    if !text.is_empty() {
        text.extend(std::iter::repeat_n('\n', breaks - present));
    }
}

/// Soft hyphens and spaces of no width would split a word that a reader sees whole.
fn is_unseen(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
        || (character.is_control() && !matches!(character, '\n' | '\t'))
}
