//! Word files.

use contract_document::{ErrorKind, Reader};

use super::written::{changed, repacked, understated};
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
fn hidden_text_and_the_codes_of_fields_are_unread() {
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
fn a_pasted_scan_is_a_picture_or_is_named_as_unread() {
    let scan = document("office/pasted-scan.docx");
    assert_eq!(scan.pages()[0].picture().unwrap().bytes(), bytes("receipt.png"));
    let letter = format!("<w:body><w:p>{}</w:p>", run(&"Some words. ".repeat(20)));
    let letter = repacked("office/pasted-scan.docx", "word/document.xml", |xml| {
        xml.replace("<w:body>", &letter)
    });
    assert_error(
        &read("a.docx", letter).unwrap().unread()[0],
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
    let reader = Reader::new().unpacked_bytes(1 << 20);
    assert_error(&reader.read_bytes("a.docx", &bomb).unwrap_err(), ErrorKind::TooLarge, "unpacks");
    let error = reader.read_bytes("a.docx", understated(bomb)).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::TooLarge | ErrorKind::Damaged), "{error}");
}

#[test]
fn deep_nesting_is_safe() {
    let body = "<tbl><tr><tc>".repeat(5000) + &run("deep") + &"</tc></tr></tbl>".repeat(5000);
    assert_eq!(text("a.docx", with_body(&body)), "deep");
}

#[test]
fn text_that_is_struck_out_is_marked_whether_a_run_or_its_style_says_so() {
    let styled = |properties, text| format!("<r><rPr>{properties}</rPr><t>{text}</t></r>");
    let runs = [
        styled("<strike/><dstrike val='0'/>", "9"),
        styled("<dstrike/>", "9.00 "),
        styled("<strike val='false'/>", "79 "),
        styled("<rStyle val='Old'/>", "5"),
    ];
    let file = with_body(&format!("<p>{}</p>", runs.concat()));
    let file = changed(file, "word/styles.xml", |_| {
        "<style styleId='Old'><rPr><strike/></rPr></style>".to_owned()
    });
    assert_eq!(text("a.docx", file), "~~99.00~~ 79 ~~5~~");
}

#[test]
fn the_numbers_of_a_formula_stay_apart_and_a_box_shows_its_tick() {
    let half = format!("<f><num>{}</num><den>{}</den></f>", run("1"), run("2"));
    let power = format!("<sSup><e>{}</e><sup>{}</sup></sSup>", run("10"), run("3"));
    let boxes = "<r><checkBox><default val='0'/><checked/></checkBox></r><r><checkBox/></r>";
    let body = format!("<p>{}{half}</p><p>{power}</p><p>{boxes}</p>", run("3"));
    assert_eq!(text("a.docx", with_body(&body)), "3  1/2\n\n10  3\n\n☒☐");
}

#[test]
fn a_picture_is_a_logo_by_the_size_that_it_is_shown_at() {
    let unread = |width: u32, height: u32| {
        let file = repacked("office/pasted-scan.docx", "word/document.xml", |xml| {
            let id = xml.split("r:embed=\"").nth(1).unwrap().split('"').next().unwrap();
            let extent = format!("<extent cx='{}' cy='{}'/>", width * 12_700, height * 12_700);
            let words = run(&"Some words. ".repeat(20));
            format!("<p>{words}<drawing>{extent}<blip embed='{id}'/></drawing></p>")
        });
        read("a.docx", file).unwrap().unread().len()
    };
    assert_eq!((unread(450, 125), unread(120, 60)), (1, 0));
}
