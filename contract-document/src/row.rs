//! The rows of a table as lines, in the form in which `near` finds a column.

/// Stands before and after text that is struck out, as in Markdown.
pub(crate) const STRUCK: &str = "~~";

/// Bars, and not tabs, because an empty cell at the end of a row must still count.
pub(crate) fn line<'a>(cells: impl IntoIterator<Item = &'a str>) -> String {
    let mut line = String::new();
    for (column, cell) in cells.into_iter().enumerate() {
        if column > 0 {
            // A wide gap ends the value of the label before, as in `Name: Ada  | City: Leeds`.
            line += if has_label(cell) { "  | " } else { " | " };
        }
        line += cell;
    }
    line.trim().to_owned()
}

/// Whether the text has a colon that ends a label, unlike those of `10:30` and `https://`.
pub(crate) fn has_label(text: &str) -> bool {
    text.ends_with(':') || text.contains(": ") || text.contains('：')
}

/// Whether the text is a number, with at most a sign, a currency or a short unit.
pub(crate) fn is_amount(text: &str) -> bool {
    const MOST_LETTERS: usize = 3;
    text.contains(|character: char| character.is_ascii_digit())
        && text.chars().filter(|character| character.is_alphabetic()).count() <= MOST_LETTERS
}
