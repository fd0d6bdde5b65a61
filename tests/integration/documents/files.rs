//! What holds for every format.

use contract_core::{Date, Guard, SourcePage};
use contract_document::{Document, Documents, Error, ErrorKind, Format, Reader};

use super::written::utf16;
use super::{assert_error, assert_near, bytes, document, fixture, opened, read, text, texts};

#[test]
fn each_invoice_of_the_inbox_has_its_total_and_its_columns() {
    for (name, total, quantity, price) in [
        ("harbour-lane.pdf", 165.0, 3.0, 7.2),
        ("millbrook.pdf", 177.0, 2.0, 18.5),
        ("tidewater.pdf", 284.9, 3.0, 45.0),
        ("northgate.eml", 116.0, 8.0, 6.75),
        ("brightleaf.eml", 65.5, 2.0, 4.0),
    ] {
        let invoice = document(&format!("inbox/{name}"));
        assert_near(&invoice, "Total", total, price);
        assert_near(&invoice, "Qty", quantity, price);
        assert_near(&invoice, "Unit price", price, quantity);
        assert_eq!(invoice.unread(), []);
    }
    let invoice = document("inbox/qinghe.pdf");
    assert_near(&invoice, "合计", 700, 90);
    assert_near(&invoice, "单价", 165, 330);
    assert_near(&invoice, "供应商", "青禾办公用品有限公司", "QH-270312");
}

#[test]
fn content_counts_before_the_name() {
    for name in ["INVOICE.PDF", "invoice", "invoice.txt", "invoice.docx"] {
        assert!(text(name, bytes("inbox/millbrook.pdf")).contains("MC-0883"), "{name}");
    }
    assert!(text("order.doc", bytes("office/order.docx")).contains("PO-7782"));
    let maildir = read("1804000000.M1P2.host:2,S", bytes("inbox/brightleaf.eml")).unwrap();
    assert_eq!(maildir.written_on(), Some(Date::constant(2027, 3, 22)));
    assert_eq!(text("page", "<!DOCTYPE html><b>Hello</b>"), "Hello");
    for plain in ["From: Ada\nDate: today\n\nHello", "PDFs start with %PDF-1.7"] {
        assert_eq!(text("note", plain), plain);
    }
    assert_eq!(Format::of("a/Rows.TSV"), Some(Format::Csv));
}

#[test]
fn a_format_that_is_not_read_says_what_to_save_it_as() {
    let old_word = [&b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"[..], &utf16("WordDocument")].concat();
    for (name, content, remedy) in [
        ("letter", &old_word[..], "save it as DOCX or PDF"),
        ("rows.XLS", b"anything", "save it as XLSX or CSV"),
        ("mail.msg", b"anything", "save the mail as EML"),
        ("photo.jpg", b"\0\0\0\x18ftypheic", "save it as JPEG or PNG"),
        ("fax", b"II*\0", "save it as PDF, JPEG or PNG"),
        ("all.zip", b"PK\x03\x04", "unpack it first"),
        ("program", b"\x7fELF\0\0", "not known"),
        ("all.mbox", b"From -\n", "Reader::read_all"),
    ] {
        let error = read(name, content).unwrap_err();
        assert_error(&error, ErrorKind::Unsupported, remedy);
        assert!(error.to_string().starts_with(name));
    }
    assert_error(
        &read("bill.pdf", "<html>Not found").unwrap_err(),
        ErrorKind::Damaged,
        "does not start",
    );
}

#[test]
fn text_stays_as_it_is_and_is_never_guessed_at() {
    assert_eq!(read("a.txt", " 合计 12\r\n").unwrap().source().text(), " 合计 12\r\n");
    assert_eq!(text("a.txt", utf16("合计 12")), "合计 12");
    assert_eq!(texts(&read("a.txt", "one\u{c}two\u{c}\n").unwrap()), ["one", "two"]);
    assert_error(
        &read("a.txt", b"caf\xe9").unwrap_err(),
        ErrorKind::Encoding,
        "save the file as UTF-8",
    );
    assert_error(&read("a.txt", &utf16("ab")[2..]).unwrap_err(), ErrorKind::Encoding, "NUL");
    assert_error(&read("a.txt", "").unwrap_err(), ErrorKind::Empty, "a.txt: empty");
}

#[test]
fn only_a_format_with_pages_gives_evidence_a_page() {
    let page = |document: Document| {
        let guard = Guard::<Vec<f64>>::new().near("/*", ["Total"]);
        guard.check_against("[116]", &document.source()).unwrap().evidence()[0].page()
    };
    assert_eq!(page(read("a.txt", "Total 116").unwrap()), None);
    assert_eq!(page(document("inbox/northgate.eml")), Some(2));
    assert_eq!(
        page(document("receipt-scan.pdf").with_pages([SourcePage::from_transcript("Total 116")])),
        Some(1)
    );
}

#[test]
fn a_photo_is_a_page_that_needs_a_transcript() {
    let photo = document("receipt.png");
    assert!(photo.pages()[0].needs_transcript());
    assert_eq!(photo.pages()[0].picture().unwrap().bytes(), bytes("receipt.png"));
    let jpeg = document("receipt-scan.pdf").pages()[0].picture().unwrap().bytes().to_vec();
    assert!(read("a.jpg", &jpeg).is_ok());
    for whole in [bytes("receipt.png"), jpeg] {
        assert_error(&read("a", &whole[..5000]).unwrap_err(), ErrorKind::Damaged, "cut off");
    }
}

#[test]
fn a_file_that_is_missing_or_too_large_is_one_error() {
    let missing: Vec<_> = Reader::new().read_all(fixture("missing.csv")).collect();
    assert_eq!(missing.len(), 1);
    assert_error(missing[0].as_ref().unwrap_err(), ErrorKind::Io, "missing.csv");
    let reader = Reader::new().file_bytes(10);
    assert!(opened(&reader, "a.txt", "0123456789")[0].is_ok());
    let error = opened(&reader, "a.txt", "0123456789a").remove(0).unwrap_err();
    assert_error(&error, ErrorKind::TooLarge, "a.txt: larger than 10 bytes");
    assert_eq!(error.kind().as_str(), "too_large");
}

#[test]
fn one_method_reads_each_file_of_a_mixed_folder() {
    let count = |name: &str, content: &[u8]| {
        let items = opened(&Reader::new(), name, content);
        items.into_iter().map(|document| document.unwrap().pages().len()).collect::<Vec<_>>()
    };
    assert_eq!(count("a.xlsx", &bytes("office/tickets.xlsx")), [4]);
    assert_eq!(count("a.csv", b"Item,Sum\nA,1\nB,2"), [1]);
    assert_eq!(count("a.csv", b"Item\nA\nB"), [1]);
    assert_eq!(count("a.pdf", &bytes("inbox/millbrook.pdf")), [1]);
    assert_eq!(count("a.mbox", &b"From -\nSubject: a\n\nHello\n".repeat(2)), [1, 1]);
}

#[test]
fn a_message_escapes_and_caps_what_it_quotes() {
    let heading = format!("\u{1b}[2J{},b\n1,2", "x".repeat(5000));
    let message =
        opened(&Reader::new().column("c"), "a.csv", heading).remove(0).unwrap_err().to_string();
    assert!(message.contains(r"\u{1b}[2J") && message.len() < 300, "{message}");
}

#[test]
fn a_file_that_is_cut_off_anywhere_loses_nothing_silently() {
    for name in ["inbox/tidewater.pdf", "pdf/form.pdf", "office/order.docx"] {
        let (whole, expected) = (bytes(name), text(name, bytes(name)));
        for end in (0..whole.len()).step_by(97) {
            if let Ok(cut) = read(name, &whole[..end]) {
                assert_eq!(texts(&cut).join("\u{c}"), expected, "{name} at {end}");
            }
        }
    }
    let mail = bytes("inbox/northgate.eml");
    for end in (800..mail.len() - 100).step_by(997) {
        assert!(!read("a.eml", &mail[..end]).unwrap().unread().is_empty(), "at {end}");
    }
}

#[test]
fn the_types_can_cross_threads() {
    fn sent<T: Send + 'static>(value: T) -> T {
        std::thread::spawn(|| value).join().unwrap()
    }
    fn shared<T: Clone + Send + Sync>(value: &T) -> T {
        value.clone()
    }
    let documents: Documents = shared(&Reader::new()).read_all(fixture("receipt.png"));
    let item: Result<Document, Error> = sent(documents).next().unwrap();
    assert_eq!(shared(&item).unwrap().pages().len(), 1);
}
