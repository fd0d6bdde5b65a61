//! Mails and mailboxes.

use contract_core::{Date, DoubtReason, Guard, SourcePage};
use contract_document::{Document, ErrorKind, Reader};

use super::written::png;
use super::{assert_error, assert_near, bytes, document, opened, proves, read, text, texts};

const HEAD: &str = "From: ada@a.example\r\nSubject: Hi\r\n";

fn part(headers: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    [headers.as_bytes(), b"\r\n\r\n", body.as_ref()].concat()
}

fn attached(name: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    part(
        &format!(
            "Content-Type: application/octet-stream\r\nContent-Disposition: attachment; filename={name}"
        ),
        body,
    )
}

fn multipart(kind: &str, parts: &[Vec<u8>]) -> Vec<u8> {
    let parts = parts.iter().flat_map(|part| [b"--=part=\r\n", &part[..], b"\r\n"].concat());
    let body: Vec<u8> = parts.chain(*b"--=part=--\r\n").collect();
    part(&format!("{HEAD}Content-Type: multipart/{kind}; boundary=\"=part=\""), body)
}

#[track_caller]
fn mixed(parts: &[Vec<u8>]) -> Document {
    read("a.eml", multipart("mixed", parts)).unwrap()
}

#[test]
fn the_senders_own_day_is_the_sources_day() {
    let mail = read("a.eml", format!("{HEAD}Cc: Bo <b@a.example>, c@a.example\r\nDate: Thu, 4 Mar 2027 23:30:00 -0800\r\n\r\nCome tomorrow.")).unwrap();
    assert_eq!(mail.written_on(), Some(Date::constant(2027, 3, 4)));
    assert!(proves(&mail.source(), None, &"2027-03-05".into()));
    let shown = "From: ada@a.example\nCc: Bo <b@a.example>, c@a.example\nDate: 2027-03-04 23:30\nSubject: Hi\n\nCome tomorrow.";
    assert_eq!(texts(&mail), [shown]);
}

#[test]
fn the_body_is_there_once_and_the_attachment_under_its_name() {
    assert!(!texts(&document("inbox/brightleaf.eml"))[0].contains("Open this mail"));
    assert!(
        texts(&document("inbox/northgate.eml"))[1]
            .starts_with("Attachment: NC-77120.pdf\n\nNorthgate")
    );
    let blank_html = multipart(
        "alternative",
        &[part("Content-Type: text/plain", "Plain"), part("Content-Type: text/html", "<p> </p>")],
    );
    assert!(text("a.eml", blank_html).ends_with("Hi\n\nPlain"));
    let flowed =
        format!("{HEAD}Content-Type: text/plain; format=flowed\r\n\r\nTotal \r\n12\r\nBye");
    assert!(text("a.eml", flowed).ends_with("Total 12\nBye"));
}

#[test]
fn chinese_encodings_are_read() {
    for charset in ["gb2312", "GBK", "gb18030"] {
        let headers = format!(
            "Subject: =?{charset}?B?t6LGsQ==?=\r\nContent-Type: text/plain; charset={charset}"
        );
        assert_eq!(
            text("a.eml", part(&headers, b"\xba\xcf\xbc\xc6 12")),
            "Subject: 发票\n\n合计 12"
        );
    }
    let page =
        part(&format!("{HEAD}Content-Type: text/html"), b"<meta charset=gbk>\xba\xcf\xbc\xc6");
    assert!(text("a.eml", page).ends_with("合计"));
    let undeclared = read("a.eml", part(HEAD.trim_end(), b"\xba\xcf\xbc\xc6 12")).unwrap();
    assert_error(&undeclared.unread()[0], ErrorKind::Encoding, "no encoding");
}

#[test]
fn each_attachment_is_read_or_named_with_its_cause() {
    let mail = mixed(&[
        attached("scan.bin", bytes("inbox/millbrook.pdf")),
        attached("locked.pdf", bytes("pdf/user-password.pdf")),
        attached("rows.csv", "Item;Weight;Size\nPen;;7\nInk;9;\n"),
        attached("old.doc", "anything"),
        attached("tickets.xlsx", bytes("office/tickets.xlsx")),
        attached("receipt.png", bytes("receipt.png")),
        part("Content-Type: application/pgp-signature", "anything"),
    ]);
    let (photo, written) = mail.pages().split_last().unwrap();
    assert!(photo.needs_transcript());
    let pages = [written, &[SourcePage::from_transcript("Corner Bakery")]].concat();
    let mail = mail.with_pages(pages);
    assert_near(&mail, "Total", 177, 44);
    assert_near(&mail, "Weight", 9, 7);
    assert!(mail.source().text().contains("102 | 发票抬头写错了 请重开 | $1,234.50"));
    assert!(!mail.source().text().contains("Stale"));

    let total = Guard::<Vec<f64>>::new()
        .near("/*", ["Total"])
        .check_against("[177]", &mail.source())
        .unwrap();
    assert_eq!(
        total.doubts().iter().filter(|doubt| doubt.reason() == DoubtReason::Unread).count(),
        2
    );
    let [locked, old] = mail.unread() else { panic!("{mail:?}") };
    assert_error(locked, ErrorKind::Encrypted, "a.eml: attachment \"locked.pdf\": encrypted");
    assert_error(old, ErrorKind::Unsupported, "attachment \"old.doc\"");
}

#[test]
fn a_logo_needs_no_vision_but_an_inline_photo_does() {
    let with_picture = |width, height| {
        let html = part(
            "Content-Type: text/html",
            "<img src='cid:p'>".to_owned() + &"Some words. ".repeat(30),
        );
        let mail =
            mixed(&[html, part("Content-Type: image/png\r\nContent-ID: <p>", png(width, height))]);
        (mail.pages().iter().any(SourcePage::needs_transcript), mail.unread().len())
    };
    assert_eq!(with_picture(1, 1), (false, 0));
    assert_eq!(with_picture(600, 120), (false, 0));
    assert_eq!(with_picture(900, 250), (false, 1));
    assert_eq!(with_picture(1200, 600), (false, 1));
    assert_eq!(with_picture(3000, 4000), (true, 0));
}

#[test]
fn forwarded_mails_are_read_to_a_depth() {
    let forward = mixed(&[part("Content-Type: message/rfc822", bytes("inbox/northgate.eml"))]);
    assert_near(&forward, "Total", 116, 54);
    let nested = |depth| {
        format!("{HEAD}Content-Type: message/rfc822\r\n\r\n").repeat(depth) + HEAD + "\r\nCore"
    };
    assert!(text("a.eml", nested(8)).ends_with("Core"));
    assert_error(&read("a.eml", nested(9)).unwrap().unread()[0], ErrorKind::TooLarge, "forwarded");
    assert_error(&read("a.eml", nested(5000)).unwrap_err(), ErrorKind::TooLarge, "mails");
}

#[test]
fn an_encrypted_mail_says_so() {
    for mail in [
        multipart("encrypted", &[part("Content-Type: application/pgp-encrypted", "Version: 1")]),
        part(
            &format!("{HEAD}Content-Type: application/pkcs7-mime; smime-type=enveloped-data"),
            "x",
        ),
        part(HEAD.trim_end(), "-----BEGIN PGP MESSAGE-----\r\nx"),
    ] {
        assert_error(&read("a.eml", mail).unwrap_err(), ErrorKind::Encrypted, "decrypt it");
    }
}

#[test]
fn a_bad_message_of_a_mailbox_costs_only_itself() {
    let start = "From ada@a.example Thu Mar  4 09:12:00 2027\n";
    let messages = [
        format!("{HEAD}\nFrom Monday at 10:30 on\n>From here\n"),
        format!("{HEAD}\n{}\n", "long ".repeat(100)),
        "no headers\n".to_owned(),
        format!("{HEAD}\nLast"),
    ];
    let items =
        opened(&Reader::new().file_bytes(200), "Inbox", start.to_owned() + &messages.join(start));
    let [Ok(first), Err(large), Err(broken), Ok(last)] = &items[..] else { panic!("{items:?}") };
    assert!(texts(first)[0].ends_with("From Monday at 10:30 on\nFrom here"));
    assert_error(large, ErrorKind::TooLarge, "Inbox, message 2: larger");
    assert_eq!((broken.number(), broken.kind()), (Some(3), ErrorKind::Damaged));
    assert_eq!(last.number(), Some(4));
}

#[test]
fn a_screenshot_is_named_unless_it_is_shown_as_small_as_a_logo() {
    let unread = |html: &str| {
        let picture = part("Content-Type: image/png\r\nContent-ID: <p>", png(900, 250));
        mixed(&[part("Content-Type: text/html", html), picture]).unread().len()
    };
    assert_eq!(unread("Please pay this: <img src='cid:p'>"), 1);
    assert_eq!(unread("Please pay this:"), 1);
    assert_eq!(unread("Regards <img src='cid:p' width=180 height=50>"), 0);
}

#[test]
fn plain_text_that_says_more_than_the_html_is_read_or_named() {
    let with_both = |plain: &str, html: &str| {
        let parts =
            [part("Content-Type: text/plain", plain), part("Content-Type: text/html", html)];
        read("a.eml", multipart("alternative", &parts)).unwrap()
    };
    let stub = with_both("Invoice A1\nTotal 12.50", "Please view this mail in your browser.");
    assert_near(&stub, "Total", 12.5, 1.0);
    assert!(texts(&with_both("请把发票寄到公司前台", "请看网页"))[0].contains("公司前台"));

    let html = "<ul><li>Your order has shipped</ul><a href=x>Total</a> 12.50";
    let plain =
        "[image: 77.png]\n1. Your order has shipped\nTotal <https://a.example/88> 12.50 [3]";
    let copy = with_both(plain, html);
    assert_eq!((texts(&copy)[0].matches("12.50").count(), copy.unread().len()), (1, 0));
    let other = with_both("Your order has shipped\nTotal 15.50", html);
    assert_error(&other.unread()[0], ErrorKind::Unsupported, "numbers that its HTML lacks");
}
