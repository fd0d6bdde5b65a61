//! Word files.

use contract_document::{ErrorKind, Reader};

use super::written::{repacked, understated};
use super::{assert_error, assert_near, bytes, document, read, text, texts};

fn with_body(body: &str) -> Vec<u8> {
    repacked("office/order.docx", "word/document.xml", |_| {
        format!("<document><body>{body}</body></document>")
    })
}

fn run(text: &str) -> String {
    format!("<r><t>{text}</t></r>")
}

#[test]
fn all_that_a_reader_sees_is_there_once() {
    let order = document("office/order.docx");
    let first = "Kestrel Vale & Sons\n\n# Order\n\nOrder number:\tPO-7782\n\nDeposit: 50.00\n\n\
        品名 | Qty | Discount | Amount\nOak shelf with brackets | 4 |  | 312.00\nWax polish | 12 | 3.40 |\n\n\
        Total: 308 [1]";
    let second = "Terms\n\n1. Delivery\n\n(a) By road\n\n(b) By rail\n\n2. Payment\n\n\
        [1] \tPrices include tax.\n\nVAT number: GB-440021";
    assert_eq!(texts(&order), [first, second]);
    assert_near(&order, "Discount", 3.4, 312.0);
    assert_near(&order, "Total", 308, 999);
}

#[test]
fn hidden_text_and_the_codes_of_fields_are_left_out() {
    let body = format!(
        "<p><pPr><tabs><tab/></tabs></pPr><r><rPr><vanish/></rPr><t>hidden</t></r><r><instrText>DATE</instrText></r>\
         <moveFrom>{}</moveFrom><ins>{}</ins><r><noBreakHyphen/><t>&#55;</t></r></p>",
        run("moved"),
        run("A")
    );
    assert_eq!(text("a.docx", with_body(&body)), "A-7");
}

#[test]
fn a_section_starts_a_page_unless_it_is_continuous() {
    let section = |text, kind| {
        format!("<p><pPr><sectPr><type val='{kind}'/></sectPr></pPr>{}</p>", run(text))
    };
    let body = section("a", "nextPage") + &section("b", "continuous") + &section("c", "nextPage");
    assert_eq!(text("a.docx", with_body(&body)), "a\n\nb\u{c}c");
}

#[test]
fn a_pasted_scan_is_a_picture_or_is_named_as_left_out() {
    let scan = document("office/pasted-scan.docx");
    assert_eq!(scan.pages()[0].picture().unwrap().bytes(), bytes("receipt.png"));
    let letter = format!("<w:body><w:p>{}</w:p>", run(&"Some words. ".repeat(20)));
    let letter = repacked("office/pasted-scan.docx", "word/document.xml", |xml| {
        xml.replace("<w:body>", &letter)
    });
    assert_error(
        &read("a.docx", letter).unwrap().left_out()[0],
        ErrorKind::Unsupported,
        "the picture",
    );
}

#[test]
fn an_encrypted_or_broken_file_says_so() {
    assert_error(
        &read("a.docx", bytes("office/password.docx")).unwrap_err(),
        ErrorKind::Encrypted,
        "password",
    );
    let cut = repacked("office/order.docx", "word/document.xml", |xml| {
        xml[..xml.find("</w:tbl>").unwrap()].to_owned()
    });
    assert_error(&read("a.docx", cut).unwrap_err(), ErrorKind::Damaged, "cut off");
}

#[test]
fn a_bomb_is_refused_whatever_its_header_claims() {
    let bomb = with_body(&" ".repeat(2 << 20));
    let reader = Reader::new().max_unpacked_bytes(1 << 20);
    assert_error(&reader.read_bytes("a.docx", &bomb).unwrap_err(), ErrorKind::TooLarge, "unpacks");
    let error = reader.read_bytes("a.docx", understated(bomb)).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::TooLarge | ErrorKind::Damaged), "{error}");
}

#[test]
fn deep_nesting_is_safe() {
    let body = "<tbl><tr><tc>".repeat(5000) + &run("deep") + &"</tc></tr></tbl>".repeat(5000);
    assert_eq!(text("a.docx", with_body(&body)), "deep");
}
