//! PDFs that are encrypted, damaged or made to cost too much.

use std::time::Duration;

use contract_document::{Error, ErrorKind, Reader};

use super::written::{deflated, page, pdf, stream, words};
use super::{assert_error, assert_near, bytes, document, read, text};

const LIMIT: usize = 1 << 20;

#[track_caller]
fn refusal(file: Vec<u8>) -> Error {
    Reader::new().unpacked_bytes(LIMIT).max_pages(50).read_bytes("a.pdf", file).unwrap_err()
}

fn tree(count: usize, kids: &str) -> Vec<u8> {
    format!("<</Type/Pages/Count {count}/Kids[{kids}]>>").into()
}

#[test]
fn only_a_password_for_opening_keeps_a_file_closed() {
    let restricted = document("pdf/owner-password.pdf");
    assert_near(&restricted, "Total", 284.9, 89.9);
    assert!(restricted.original().is_none());
    assert_error(
        &refusal(bytes("pdf/user-password.pdf")),
        ErrorKind::Encrypted,
        "a.pdf: encrypted",
    );
}

#[test]
fn bytes_around_a_file_and_wrong_offsets_do_no_harm() {
    let plain = bytes("inbox/tidewater.pdf");
    let wrapped = [b"\r\n", &plain[..], &b"<p>Served in 3 ms</p>".repeat(100)].concat();
    let shifted = [&plain[..9], b"%a comment\n", &plain[9..]].concat();
    for file in [wrapped, shifted] {
        assert_eq!(text("a.pdf", file), text("a.pdf", &plain));
    }
}

#[test]
fn a_missing_or_broken_page_is_an_error() {
    let lost = pdf(&[tree(2, "3 0 R 9 0 R"), b"<</Type/Page>>".to_vec()]);
    assert_error(&refusal(lost), ErrorKind::Damaged, "only 1 of its 2 pages");
    assert_error(&refusal(page("", b"null".to_vec(), &[])), ErrorKind::Damaged, "page 1");
    let mut packed = deflated(words(50, 700, "Total 118").as_bytes());
    packed[12] ^= 1;
    assert_error(
        &refusal(page("", stream("/Filter/FlateDecode", packed), &[])),
        ErrorKind::Damaged,
        "page 1",
    );
    let image = stream("/Subtype/Image/Width 9/Height 9/Filter/JPXDecode", "nothing");
    let scan = page("/CropBox[0 0 9 9]", stream("", "9 0 0 9 0 0 cm /X Do"), &[image]);
    assert_error(&refusal(scan), ErrorKind::Damaged, "page 1");
}

#[test]
fn a_stream_that_unpacks_past_the_limit_is_refused_wherever_it_is() {
    let bomb = deflated(&vec![b' '; 2 * LIMIT]);
    let twice = "/Filter[/FlateDecode/FlateDecode]";
    let beside = |object| page("", stream("", "/X Do"), &[object]);
    let inline =
        [format!("BI /W 1/H 1/BPC 8/CS/G{twice} ID ").as_bytes(), &deflated(&bomb), b" EI"]
            .concat();
    for file in [
        page("", stream("/Filter/FlateDecode", &bomb), &[]),
        page("", stream(twice, deflated(&bomb)), &[]),
        page("", stream("", inline), &[]),
        beside(stream("/Type/ObjStm/N 1/First 4/Filter/FlateDecode", &bomb)),
        beside(stream("/Subtype/Image/Width 1/Height 1/Filter/FlateDecode", &bomb)),
        beside(stream("/Subtype/Image/Width 60000/Height 60000/Filter/CCITTFaxDecode", "")),
    ] {
        assert_error(&refusal(file), ErrorKind::TooLarge, "unpacks to more than 1 MiB");
    }
}

#[test]
fn a_stream_counts_each_time_that_a_page_uses_it() {
    let page = format!("<</Type/Page/Contents[{}]>>", "4 0 R ".repeat(200));
    let file = pdf(&[tree(1, "3 0 R"), page.into(), stream("", " ".repeat(10_000))]);
    assert_error(&refusal(file), ErrorKind::TooLarge, "unpacks");
}

#[test]
fn a_tree_of_pages_may_not_loop_or_be_huge() {
    assert_error(
        &refusal(pdf(&[tree(1, "3 0 R"), tree(1, "2 0 R")])),
        ErrorKind::Damaged,
        "only 0",
    );
    let many = pdf(&[tree(51, &"<</Type/Page>>".repeat(51))]);
    assert_error(&refusal(many), ErrorKind::TooLarge, "more than 50 pages");
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let deep = "[".repeat(50_000) + &"]".repeat(50_000);
    let file =
        page("", stream("", words(50, 700, "Total 5") + &"q ".repeat(50_000)), &[deep.into()]);
    assert_eq!(text("a.pdf", file), "Total 5");
}

#[test]
fn a_drawing_that_draws_itself_ends() {
    let drawing = stream("/Subtype/Form/BBox[0 0 9 9]", "/X Do /X Do");
    let file = page("", stream("", "/X Do"), &[drawing]);
    let hurried = Reader::new().timeout(Duration::from_millis(50)).read_bytes("a.pdf", &file);
    assert_error(&hurried.unwrap_err(), ErrorKind::Timeout, "takes longer than 50ms");
    assert_error(&read("a.pdf", file).unwrap_err(), ErrorKind::TooLarge, "too many things");
}

#[test]
fn a_line_of_countless_dashes_is_not_drawn() {
    let file = page("", stream("", "[0.00001] 0 d 0 0 m 600 800 l S"), &[]);
    assert_error(&refusal(file), ErrorKind::TooLarge, "too many things");
}
