//! The layout of PDFs, their forms and their scans.

use contract_core::Source;
use contract_document::ErrorKind;

use super::written::{page, stream, words};
use super::{assert_error, assert_near, bytes, document, proves, read, text, texts};
use crate::support::{self, json_lines};

const SENTENCE: &str = "This page has a whole sentence of its own, which a person typed.";

fn drawn(content: &str) -> String {
    text("a.pdf", page("", stream("", content), &[]))
}

/// A page on which `/X` is a grey image.
fn with_image(content: &str) -> contract_document::Document {
    let image =
        stream("/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8", [128]);
    read("a.pdf", page("/CropBox[0 0 200 100]", stream("", content), &[image])).unwrap()
}

#[test]
fn each_value_is_by_its_own_label_and_no_other() {
    let checks = json_lines(&support::text("fixtures/documents/pdf/layouts.jsonl"));
    for maker in ["chromium", "libreoffice"] {
        let document = document(&format!("pdf/layouts-{maker}.pdf"));
        for check in &checks {
            let number = usize::try_from(check["page"].as_u64().unwrap()).unwrap();
            let source = Source::from(document.pages()[number - 1].clone());
            for (values, is_right) in [(&check["right"], true), (&check["wrong"], false)] {
                for value in values.as_array().unwrap() {
                    let is_proved = proves(&source, check["label"].as_str(), value);
                    assert_eq!(is_proved, is_right, "{maker}: {value} in\n{}", source.text());
                }
            }
        }
    }
}

#[test]
fn ligatures_and_radicals_are_plain_characters() {
    let document = document("pdf/layouts-chromium.pdf");
    assert!(texts(&document)[4].contains("文件夹 | 25 | 4.50 | 90.00"));
    assert!(texts(&document)[5].starts_with("The office staff filed the final affidavit"));
}

#[test]
fn a_table_that_is_drawn_column_by_column_keeps_its_rows() {
    let column = |x, cells: [&str; 3]| {
        [700, 688, 676]
            .into_iter()
            .zip(cells)
            .map(|(y, cell)| words(x, y, cell))
            .collect::<String>()
    };
    let content = words(50, 700, "Thank you")
        + &column(300, ["Net", "Tax", "Total"])
        + &column(400, ["10.00", "2.00", "12.00"]);
    assert_eq!(drawn(&content), "Thank you | Net | 10.00\n| Tax | 2.00\n| Total | 12.00");
}

#[test]
fn columns_that_follow_a_wide_line_at_once_are_read_apart() {
    let column = |x, word: &str| [688, 676, 664].map(|y| words(x, y, &word.repeat(8))).concat();
    let content =
        words(50, 700, &"wide ".repeat(18)) + &column(50, "left ") + &column(250, "right ");
    let starts: Vec<_> =
        drawn(&content).lines().filter_map(|line| line.get(..1).map(str::to_owned)).collect();
    assert_eq!(starts.concat(), "wlllrrr");
}

#[test]
fn marks_that_are_no_part_of_a_number_stay_out_of_it() {
    let bold = words(50, 700, "Total 118") + "1 0 0 1 0.3 0 cm " + &words(50, 700, "Total 118");
    assert_eq!(drawn(&bold), "Total 118");
    assert_eq!(drawn("BT /F 10 Tf 50 700 Td (Total 118) Tj /F 6 Tf 4 Ts (2) Tj ET"), "Total 118 2");
    let watermark = "BT /F 40 Tf 0.7 0.7 -0.7 0.7 60 690 Tm (PAID) Tj ET";
    assert_eq!(drawn(&(words(50, 700, "Total 118") + watermark)), "Total 118\n\nPAID");
    let hidden = words(900, 700, "off the page") + "3 Tr " + &words(50, 600, "invisible");
    assert_eq!(drawn(&(words(50, 700, "Total 118") + &hidden)), "Total 118");
}

#[test]
fn an_accent_that_is_drawn_apart_joins_its_letter() {
    assert_eq!(drawn(r"BT /F 10 Tf 50 700 Td [(caf\302) 440 (e)] TJ ET"), "café");
}

#[test]
fn a_form_has_its_values_by_their_labels() {
    let form = document("pdf/form.pdf");
    assert_near(&form, "Claimant", "Ada Quill", "设计部");
    assert_near(&form, "Amount claimed", 264.3, 0.0);
    // This font is not embedded, and its codes are those of a standard table.
    assert_near(&form, "报销部门", "设计部", "Ada Quill");
    assert!(texts(&form)[0].contains("Urgent: | ☒\nPaid: | ☐"));
}

#[test]
fn a_fields_value_counts_unless_its_drawing_only_formats_it() {
    let shown = |drawing: &str| {
        let field =
            "/Annots[<</Subtype/Widget/FT/Tx/V(1200)/Rect[100 695 200 711]/AP<</N 5 0 R>>>>]";
        let drawing = stream("/Subtype/Form/BBox[0 0 100 16]", words(2, 5, drawing));
        text("a.pdf", page(field, stream("", words(50, 700, "Sum:")), &[drawing]))
    };
    assert_eq!(shown(""), "Sum:  1200");
    assert_eq!(shown("350.00"), "Sum:  1200");
    assert_eq!(shown("12.00"), "Sum:  1200");
    assert_eq!(shown("$1,200.00"), "Sum:  $1,200.00");
}

#[test]
fn a_scan_is_a_picture_and_never_an_empty_page() {
    for name in ["receipt-scan.pdf", "pdf/receipt-fax.pdf", "pdf/receipt-outlines.pdf"] {
        let scan = document(name);
        assert!(scan.pages()[0].needs_transcript(), "{name}");
        let picture = scan.pages()[0].picture().unwrap();
        assert_eq!(picture.media_type(), "image/jpeg");
        assert_eq!(scan.original().unwrap().bytes(), bytes(name));
        let is_taken_out =
            bytes(name).windows(picture.bytes().len()).any(|own| own == picture.bytes());
        assert_eq!(is_taken_out, name == "receipt-scan.pdf");
    }
}

#[test]
fn a_stamp_does_not_make_a_scan_a_text_but_a_background_leaves_a_text_alone() {
    let image = "q 200 0 0 100 0 0 cm /X Do Q ";
    assert!(
        with_image(&(image.to_owned() + &words(5, 5, "Scanned with an app. Page 1"))).pages()[0]
            .needs_transcript()
    );
    let letter = [80, 68, 56, 44].map(|y| words(5, y, "A line on a letterhead")).concat();
    let letter = with_image(&(image.to_owned() + &letter));
    assert!(texts(&letter)[0].starts_with("A line") && letter.unread().is_empty());
}

#[test]
fn a_large_picture_beside_text_is_named_as_unread() {
    let lines = [80, 68, 56, 44].map(|y| words(5, y, "See the receipt")).concat();
    let claim = with_image(&format!("q 90 0 0 100 110 0 cm /X Do Q {lines}"));
    assert_error(&claim.unread()[0], ErrorKind::Unsupported, "page 1: a large picture");
}

#[test]
fn a_hidden_layer_of_text_is_a_transcript() {
    let scan = document("pdf/receipt-ocr.pdf");
    assert_near(&scan, "Total", 12.8, 5.1);
    let under =
        with_image(&(words(5, 50, "Text that lies under the scan") + "200 0 0 100 0 0 cm /X Do"));
    for scan in [scan, under] {
        assert!(format!("{:?}", scan.pages()[0]).contains("Transcript"));
    }
}

#[test]
fn text_that_decodes_to_nothing_is_never_passed_off_as_text() {
    let with_unknown = |known: &str| {
        let font = "<</Type/Font/Subtype/Type3/FontMatrix[.001 0 0 .001 0 0]/FontBBox[0 0 500 500]/FirstChar 1\
            /LastChar 1/Widths[500]/Encoding<</Differences[1/g1]>>/CharProcs<</g1 6 0 R>>>>";
        let entries = format!("/Subtype/Form/BBox[0 0 600 800]/Resources<</Font<</U{font}>>>>");
        let unknown = stream(&entries, r"BT /U 10 Tf 5 20 Td (\001\001) Tj ET");
        let content = stream("", words(5, 50, known) + "/X Do");
        read(
            "a.pdf",
            page(
                "/CropBox[0 0 400 60]",
                content,
                &[unknown, stream("", "500 0 d0 0 0 400 400 re f")],
            ),
        )
        .unwrap()
    };
    assert!(with_unknown("1").pages()[0].needs_transcript());
    let mostly_known = with_unknown(SENTENCE);
    assert!(texts(&mostly_known)[0].ends_with("\u{fffd}\u{fffd}"));
    assert_error(&mostly_known.unread()[0], ErrorKind::Encoding, "page 1: a font");
}

#[test]
fn a_blank_page_stays_blank_and_a_blank_file_is_an_error() {
    let pages = [
        b"<</Type/Pages/Count 2/Kids[3 0 R 4 0 R]>>".to_vec(),
        b"<</Type/Page>>".to_vec(),
        format!("<</Type/Page/Contents 5 0 R{}>>", super::written::RESOURCES).into(),
        stream("", words(50, 700, "Total 5")),
    ];
    let document = read("a.pdf", super::written::pdf(&pages)).unwrap();
    assert_eq!(texts(&document), ["", "Total 5"]);
    assert!(!document.pages()[0].needs_transcript());
    let blank = page("", stream("", "1 g 0 0 600 800 re f"), &[]);
    assert_error(&read("a.pdf", blank).unwrap_err(), ErrorKind::Empty, "a.pdf");
}

#[test]
fn a_screenshot_is_named_as_unread_but_a_logo_or_a_letterhead_is_not() {
    let unread = |places: &[&str]| {
        let image = "/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8";
        let images = places.iter().map(|place| ["q ", place, " cm /X Do Q "].concat());
        let lines = [650, 638, 626, 614].map(|y| words(50, y, SENTENCE));
        let content: String = images.chain(lines).collect();
        let file = page("", stream("", content), &[stream(image, [128])]);
        read("a.pdf", file).unwrap().unread().len()
    };
    assert_eq!(unread(&["500 0 0 140 50 400"]), 1);
    assert_eq!(unread(&["500 0 0 70 50 470", "500 0 0 70 50 400"]), 1);
    assert_eq!(unread(&["200 0 0 90 50 400"]), 0);
    assert_eq!(unread(&["600 0 0 110 0 690"]), 0);
}

#[test]
fn a_typed_note_is_read_and_a_pinned_file_is_named() {
    let notes = "/Annots[<</Subtype/FreeText/Contents(Now 14.00)/Rect[50 600 200 616]>>\
        <</Subtype/FileAttachment/Rect[0 0 9 9]>>]";
    let file = read("a.pdf", page(notes, stream("", words(50, 700, SENTENCE)), &[])).unwrap();
    assert!(texts(&file)[0].ends_with("\nNow 14.00"));
    assert_error(&file.unread()[0], ErrorKind::Unsupported, "attached to the PDF");
}
