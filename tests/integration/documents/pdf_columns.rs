//! Cells of a PDF's table that nearly touch.

use contract_core::Source;

use super::written::{page, stream, words};
use super::{document, proves, text, texts};

const ROWS: [[&str; 3]; 4] =
    [["2", "1,200.00", ""], ["1", "", "45.10"], ["300", "88.00", "7,310.25"], ["4", "9.00", ""]];

#[track_caller]
fn assert_columns(page: &str, headings: [&str; 3]) {
    let source = Source::new(page);
    for (column, cell) in ROWS.iter().flat_map(|row| row.iter().enumerate()) {
        let Ok(value) = cell.replace(',', "").parse::<f64>() else { continue };
        for (other, heading) in headings.into_iter().enumerate() {
            let is_proved = proves(&source, Some(heading), &value.into());
            assert_eq!(is_proved, other == column, "{value} by {heading} in\n{page}");
        }
    }
}

fn drawn(content: &str) -> String {
    text("a.pdf", page("", stream("", content), &[]))
}

#[test]
fn narrow_columns_keep_their_own_numbers() {
    let (plain, tagged) = (document("pdf/narrow.pdf"), document("pdf/narrow-tagged.pdf"));
    for page in [&texts(&plain)[..5], &texts(&tagged)[..1]].concat() {
        assert_columns(page, ["Qty", "Debit", "Credit"]);
    }
    assert_columns(texts(&plain)[5], ["数量", "借方", "贷方"]);
}

#[test]
fn a_change_of_style_cuts_no_number_and_a_line_through_one_is_marked() {
    let shown = "Price 79 95 and a total of 1,234.50 for all of it\n\
        Was ~~99.00 a year~~ and is 79.00\nOrder 20481\n\nNet | 1200\nTax | 96";
    for name in ["pdf/narrow.pdf", "pdf/narrow-tagged.pdf"] {
        assert_eq!(texts(&document(name)).last(), Some(&shown));
    }
    let rows = [(700, "10", "250"), (688, "20", "175")];
    let rows = rows.map(|(y, left, right)| words(50, y, left) + &words(64, y, right));
    assert_eq!(
        drawn(&(rows.concat() + &words(50, 750, "A title") + "64 703 m 80.7 703 l S")),
        "A title\n\n10 | ~~250~~\n20 | 175"
    );
    let grid_line = words(50, 700, "Total 118") + "20 703 m 300 703 l S";
    assert_eq!(drawn(&grid_line), "Total 118");
}

#[test]
fn cells_stay_apart_if_they_end_in_a_space_or_are_drawn_column_by_column() {
    let spaced = [(700, "10 ", "250 "), (688, "20 ", "175 ")]
        .map(|(y, left, right)| words(50, y, left) + &words(67, y, right));
    assert_eq!(drawn(&spaced.concat()), "10 | 250\n20 | 175");
    let columns = [(50, 700, "10"), (50, 688, "20"), (62, 700, "250"), (62, 688, "175")];
    assert_eq!(
        drawn(&columns.map(|(x, y, cell)| words(x, y, cell)).concat()),
        "10 | 250\n20 | 175"
    );
}

#[test]
fn numbers_that_nearly_touch_or_overlap_are_two_even_on_one_line() {
    for x in [62, 57] {
        assert_eq!(drawn(&(words(50, 700, "10") + &words(x, 700, "250"))), "10 250");
    }
}

#[test]
fn gaps_that_stand_for_spaces_are_no_columns() {
    let line = |y| format!("BT /F 10 Tf 50 {y} Td [(we) -330 (paid) -330 (12) -167 (500)] TJ ET ");
    assert_eq!(drawn(&(line(700) + &line(688))), "we paid 12 500\nwe paid 12 500");
}
