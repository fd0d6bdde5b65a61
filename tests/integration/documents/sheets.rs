//! CSV and XLSX.

use std::time::Duration;

use contract_document::{Document, Error, ErrorKind, Reader};

use super::written::{repacked, utf16};
use super::{assert_error, assert_near, bytes, document, opened, read, texts};

/// Each item as its row's number, and its text or the kind of its error.
fn listed(items: Vec<Result<Document, Error>>) -> Vec<String> {
    let line = |item: Result<Document, Error>| match item {
        Ok(row) => format!("{} {}", row.number().unwrap(), row.source().text()),
        Err(error) => format!("{} !{}", error.number().unwrap_or(0), error.kind()),
    };
    items.into_iter().map(line).collect()
}

fn notes(csv: impl AsRef<[u8]>) -> Vec<String> {
    listed(opened(&Reader::new().column("note"), "a.CSV", csv))
}

fn tickets(reader: &Reader) -> Vec<Result<Document, Error>> {
    opened(reader, "a.xlsx", bytes("office/tickets.xlsx"))
}

#[track_caller]
fn only_error(mut items: Vec<Result<Document, Error>>) -> Error {
    assert_eq!(items.len(), 1);
    items.remove(0).unwrap_err()
}

#[test]
fn each_way_to_save_a_table_gives_the_same_rows() {
    for csv in [
        "id,note\n1,\"a, b\"\n2,合计".into(),
        "\u{feff} NOTE ;Id\r\na, b;1\r\n合计;2\r\n".into(),
        "sep=;\nid;note\n1;a, b\n2;合计\n".into(),
        "id|note\r1|a, b\r2|合计\r".into(),
        "note\na, b\n合计\n".into(),
        utf16("id\tNote\r\n1\ta, b\r\n2\t合计\r\n"),
    ] {
        assert_eq!(notes(&csv), ["2 a, b", "3 合计"], "{}", String::from_utf8_lossy(&csv));
    }
}

#[test]
fn rows_have_the_numbers_that_a_spreadsheet_shows() {
    let csv = "Note\n\nExported on 4 March, 2027\nid,note,by\n1,\"two\r\n\r\n\"\"lines\"\"\",x\n\n,,\n2,b,y\n";
    for csv in [csv.to_owned(), csv.replace("\r\n", "\n").replace('\n', "\r\n")] {
        assert_eq!(notes(csv), ["5 two\n\n\"lines\"", "8 b"]);
    }
}

#[test]
fn a_bad_row_costs_only_itself() {
    let csv = b"id,by,note\n1,Quill, Ada,a\n2,b\n3,c,\n4,d,caf\xe9\n5,e,\"open\n6,f,fine\n7,g,\"closed\"\n8,h,\"open\n9,i,last";
    let expected = [
        "2 !damaged",
        "3 !damaged",
        "4 !empty",
        "5 !encoding",
        "6 !damaged",
        "7 fine",
        "8 closed",
        "9 !damaged",
        "10 last",
    ];
    assert_eq!(notes(csv), expected);
    let long = format!("note\n{}\n{}", "x".repeat(3000), "short\n".repeat(100));
    let rows = listed(opened(&Reader::new().column("note").file_bytes(50), "a.csv", long));
    assert_eq!((rows[0].as_str(), rows[100].as_str()), ("2 !too_large", "102 short"));
}

#[test]
fn an_empty_extra_cell_is_a_shift_unless_every_row_has_one() {
    assert_eq!(notes("id,note,by\n1,a, b,\n"), ["2 !damaged"]);
    assert_eq!(notes("id,note\n1,a,\n2,b,\n3,c,\n"), ["2 a", "3 b", "4 c"]);
}

#[test]
fn a_column_that_is_missing_or_ambiguous_is_one_error() {
    let error = |reader: Reader, csv: &[u8]| only_error(opened(&reader, "a.csv", csv));
    let named = || Reader::new().column("note");
    let titled = b"Title\nid;text\n1;a\n2;b";
    let only_ids = error(Reader::new().id_column("id"), titled);
    assert_error(&only_ids, ErrorKind::Column, r#"name one of "id", "text""#);
    assert_error(
        &error(named(), titled),
        ErrorKind::Column,
        r#"no column "note"; name one of "id", "text""#,
    );
    assert_error(&error(named(), b"id,kind\n1,note\n2,bill"), ErrorKind::Column, "no column");
    assert_error(&error(named(), b"note,Note\na,b"), ErrorKind::Column, "columns 1 and 2");
    assert_error(&error(named().id_column("key"), b"id,note\n1,a"), ErrorKind::Column, "key");
    assert_error(&error(named(), b"id,note\n"), ErrorKind::Empty, "no rows");
    assert_error(&error(named(), b"\xb1\xe0\xba\xc5,note\n1,a"), ErrorKind::Encoding, "UTF-8");
}

#[test]
fn in_a_single_column_a_separator_is_text() {
    let csv = "Review\nGood, but late\nFine\n\"Bad; \"\"never\"\" again\"\n";
    assert_eq!(
        listed(opened(&Reader::new().column("Review"), "a.csv", csv)),
        ["2 Good, but late", "3 Fine", "4 Bad; \"never\" again"]
    );
    assert_eq!(
        listed(tickets(&Reader::new().column("Review").sheet("april"))),
        ["2 Good in April"]
    );
}

#[test]
fn a_workbook_is_read_on_the_visible_sheet_that_has_the_column() {
    let items = tickets(&Reader::new().column("message").id_column("TICKET"));
    assert_eq!(items[0].as_ref().unwrap().id(), Some("101"));
    assert_eq!(items[2].as_ref().unwrap_err().id(), Some("103"));
    assert_eq!(
        listed(items)[..3],
        ["4 The printer is jammed.", "6 发票抬头写错了\n请重开", "7 !empty"]
    );
    assert_error(
        &only_error(tickets(&Reader::new().column("Review"))),
        ErrorKind::Column,
        r#""March", "April""#,
    );
    assert_error(
        &only_error(tickets(&Reader::new().sheet("May"))),
        ErrorKind::Column,
        "no sheet \"May\"",
    );
}

#[test]
fn numbers_and_dates_are_as_a_person_sees_them() {
    let cells: Vec<_> = tickets(&Reader::new().column("Shown"))
        .into_iter()
        .map(|row| row.unwrap().source().text().to_owned())
        .collect();
    assert_eq!(
        cells,
        [
            "4 Mar 2027",
            "$1,234.50",
            "12.5%",
            "0.3",
            "00042",
            "2027年3月12日",
            "4400123456789",
            "09:30"
        ]
    );
}

#[test]
fn a_broken_or_huge_workbook_says_so() {
    let reader = Reader::new().column("Message").unpacked_bytes(1 << 20);
    let changed = |change: fn(String) -> String| {
        opened(
            &reader,
            "a.xlsx",
            repacked("office/tickets.xlsx", "xl/worksheets/sheet2.xml", change),
        )
    };
    assert_error(
        &only_error(changed(|xml| xml + &" ".repeat(2 << 20))),
        ErrorKind::TooLarge,
        "unpacks",
    );
    let cut = listed(changed(|xml| xml[..xml.find("<row r=\"6\"").unwrap()].to_owned()));
    assert_eq!(cut, ["4 The printer is jammed.", "5 !damaged"]);
    assert_error(
        &only_error(opened(&reader, "a.xlsx", bytes("office/password.docx"))),
        ErrorKind::Encrypted,
        "password",
    );
}

#[test]
fn the_wait_for_a_row_of_a_workbook_ends_at_the_timeout() {
    let empty_rows = format!("<row>{}</row>", "<c/>".repeat(1000)).repeat(300);
    let file = repacked("office/tickets.xlsx", "xl/worksheets/sheet2.xml", |xml| {
        xml.replace("</sheetData>", &(empty_rows.clone() + "</sheetData>"))
    });
    // Unpacking fits into this time, and going through the cells does not.
    let reader = Reader::new().column("Message").timeout(Duration::from_millis(50));
    let error = only_error(opened(&reader, "a.xlsx", file));
    assert_error(&error, ErrorKind::Timeout, "a.xlsx: takes longer than 50ms");
}

#[test]
fn with_no_column_named_a_spreadsheet_is_read_as_one_table() {
    let workbook = document("office/tickets.xlsx");
    let titles: Vec<_> = texts(&workbook).iter().filter_map(|page| page.lines().next()).collect();
    assert_eq!(titles, ["# Notes", "# Tickets", "# March", "# April"]);
    let april = Reader::new().sheet("april").read_bytes("a.xlsx", bytes("office/tickets.xlsx"));
    assert_eq!(texts(&april.unwrap()), ["# April\n\nReview\nGood in April"]);

    let statement = read("a.csv", "Item,,Debit,Credit\nA,,,400\nB,,500,,late\nC,,100,200").unwrap();
    assert_near(&statement, "Debit", 500, 400);
    assert_near(&statement, "Credit", 200, 100);
    let broken = read("a.csv", "Item,Sum\nA,\"1\nB,2").unwrap();
    assert_error(&broken.unread()[0], ErrorKind::Damaged, "a.csv: row 2");

    let rows = Reader::new().column("Item").read_bytes("a.csv", "Item\nA");
    assert_error(&rows.unwrap_err(), ErrorKind::Unsupported, "Reader::read_all");
}

#[test]
fn a_csv_file_has_no_sheet_to_name() {
    let reader = Reader::new().sheet("May");
    let rows = only_error(opened(&reader.clone().column("note"), "a.csv", "note\na"));
    for error in [rows, reader.read_bytes("a.csv", "note\na").unwrap_err()] {
        assert_error(&error, ErrorKind::Column, "no sheet \"May\"");
    }
}

#[test]
fn a_formula_with_no_stored_result_is_named_and_is_never_empty_or_zero() {
    let name = "office/uncalculated.xlsx";
    let with_zero = repacked(name, "xl/worksheets/sheet1.xml", |xml| {
        assert!(xml.contains("</f><v></v>"));
        xml.replace("</f><v></v>", "</f><v>0</v>")
    });
    for file in [bytes(name), with_zero] {
        let rows = opened(&Reader::new().column("Price"), "a.xlsx", &file);
        assert_error(
            rows[2].as_ref().unwrap_err(),
            ErrorKind::Unsupported,
            "row 4: its cell under \"Price\" has a formula",
        );
        let table = read("a.xlsx", file).unwrap();
        assert_eq!(texts(&table), ["# Sheet\n\nItem | Price\nPen | 4\nInk | ~~9~~\nSum |"]);
        let [formula, picture] = table.unread() else { panic!("{table:?}") };
        assert_error(formula, ErrorKind::Unsupported, "row 4 has a formula");
        assert_error(picture, ErrorKind::Unsupported, "a picture");
    }
}
