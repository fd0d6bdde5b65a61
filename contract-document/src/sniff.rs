//! Telling a file's format by its first bytes and its name.

use std::path::Path;

use contract_core::Picture;
use memchr::memmem;

use crate::cause::Cause;
use crate::error::ErrorKind;
use crate::format::{Format, advice, extension};
use crate::plain;

/// So many bytes are enough for every format but those of Office, which need the whole file.
pub(crate) const HEAD: usize = 8192;

const ZIP: &[u8] = b"PK\x03\x04";

/// The container of Office's old formats, and of its encrypted new ones.
const OLE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

/// Formats that are not read: where their signature stands, the signature, and their extension.
const REFUSED: [(usize, &[u8], &str); 11] = [
    (0, b"II*\0", "tiff"),
    (0, b"MM\0*", "tiff"),
    (4, b"ftyphei", "heic"),
    (4, b"ftypmif1", "heic"),
    (4, b"ftypavif", "avif"),
    (0, b"{\\rtf", "rtf"),
    (0, b"Rar!\x1a", "rar"),
    (0, b"7z\xbc\xaf", "7z"),
    (0, b"\x1f\x8b", "gz"),
    (0, b"!BDN", "pst"),
    // Outlook's winmail.dat.
    (0, b"\x78\x9f\x3e\x22", "msg"),
];

pub(crate) fn needs_whole_file(head: &[u8]) -> bool {
    head.starts_with(ZIP) || head.starts_with(OLE)
}

/// A signature counts first, then the extension, and then how the text starts.
pub(crate) fn format(name: &str, bytes: &[u8]) -> Result<Format, Cause> {
    let (named, extension) = (Format::of(name), extension(Path::new(name)));
    let head = &bytes[..bytes.len().min(HEAD)];
    if head.is_empty() {
        return Err(Cause::empty());
    } else if head.starts_with(b"%PDF-") {
        return Ok(Format::Pdf);
    } else if Picture::new(head).is_ok_and(|picture| !picture.is_pdf()) {
        return Ok(Format::Picture);
    } else if head.starts_with(ZIP) {
        return in_zip(bytes, named, &extension);
    } else if head.starts_with(OLE) {
        return Err(in_ole(bytes));
    }
    let refused = REFUSED
        .iter()
        .find(|(at, signature, _)| head.get(*at..).is_some_and(|rest| rest.starts_with(signature)));
    if let Some(cause) = advice(refused.map_or(&extension, |(_, _, extension)| extension)) {
        return Err(cause);
    }
    match named {
        Some(Format::Pdf) if pdf_start(head).is_some() => Ok(Format::Pdf),
        Some(Format::Pdf | Format::Docx | Format::Xlsx | Format::Picture) => {
            Err(Cause::damaged(format!("it does not start as a .{extension} file does")))
        }
        Some(format) => Ok(format),
        None => of_text(head),
    }
}

/// Viewers allow other bytes before a PDF, such as a web server's stray line.
pub(crate) fn pdf_start(bytes: &[u8]) -> Option<usize> {
    memmem::find(&bytes[..bytes.len().min(1024)], b"%PDF-")
}

fn in_zip(bytes: &[u8], named: Option<Format>, extension: &str) -> Result<Format, Cause> {
    // The list of names is at the end, after any other archive that is stored inside this one.
    let last = |name: &str| memmem::rfind(bytes, name.as_bytes());
    let (word, excel) = (last("word/document"), last("xl/workbook.xml"));
    match (advice(extension), named) {
        (Some(cause), _) if !matches!(extension, "doc" | "xls") => Err(cause),
        _ if word > excel => Ok(Format::Docx),
        _ if excel > word => Ok(Format::Xlsx),
        (_, Some(format @ (Format::Docx | Format::Xlsx))) => Ok(format),
        _ => Err(advice("zip").unwrap_or_else(unknown)),
    }
}

fn in_ole(bytes: &[u8]) -> Cause {
    let has_stream = |name: &str| {
        let name: Vec<u8> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
        memmem::find(bytes, &name).is_some()
    };
    let streams = [
        ("__substg1.0_", "msg"),
        ("WordDocument", "doc"),
        ("Workbook", "xls"),
        ("PowerPoint", "ppt"),
    ];
    match streams.into_iter().find(|(stream, _)| has_stream(stream)) {
        Some((_, extension)) => advice(extension).unwrap_or_else(unknown),
        None if has_stream("EncryptedPackage") => Cause::needs_password(),
        None => unknown(),
    }
}

fn of_text(head: &[u8]) -> Result<Format, Cause> {
    let is_utf16 = head.starts_with(b"\xff\xfe") || head.starts_with(b"\xfe\xff");
    let start = plain::without_mark(head).trim_ascii_start();
    if head.contains(&0) && !is_utf16 {
        Err(unknown())
    } else if starts_message(start) {
        Ok(Format::Mailbox)
    } else if has_mail_headers(start) {
        Ok(Format::Mail)
    } else if starts_with(start, "<!doctype html") || starts_with(start, "<html") {
        Ok(Format::Html)
    } else {
        Ok(Format::Text)
    }
}

/// Whether the first line parts the messages of a mailbox, as `From ann Thu Mar  4 09:12:00 2027`
/// does. Not every program escapes a sentence that starts with "From".
pub(crate) fn starts_message(text: &[u8]) -> bool {
    const DAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
    let Some(rest) = text.strip_prefix(b"From ") else { return false };
    let line =
        String::from_utf8_lossy(rest.split(|byte| *byte == b'\n').next().unwrap_or_default());
    let words: Vec<_> =
        line.split([' ', ',', '\r']).filter(|word| !word.is_empty()).take(12).collect();
    let is_time =
        |word: &&str| word.contains(':') && word.split(':').all(|part| part.parse::<u8>().is_ok());
    words == ["-"]
        || words.windows(4).any(|date| DAYS.contains(&date[0]) && date[3..].iter().any(is_time))
        || words.windows(5).any(|date| DAYS.contains(&date[0]) && is_time(&date[4]))
}

/// A note may well start with "From:" and "Date:", so one header must be a mail program's own.
fn has_mail_headers(text: &[u8]) -> bool {
    const OWN: [&str; 6] = [
        "received:",
        "return-path:",
        "message-id:",
        "mime-version:",
        "delivered-to:",
        "content-type:",
    ];
    let is_header = |line: &&[u8]| {
        let name = line.iter().take_while(|byte| byte.is_ascii_graphic() && **byte != b':').count();
        matches!(line.get(name), Some(b':')) || matches!(line.first(), Some(b' ' | b'\t'))
    };
    let mut headers = text.split(|byte| *byte == b'\n').take_while(is_header);
    headers.any(|line| OWN.iter().any(|name| starts_with(line, name)))
}

fn starts_with(text: &[u8], start: &str) -> bool {
    text.get(..start.len()).is_some_and(|text| text.eq_ignore_ascii_case(start.as_bytes()))
}

fn unknown() -> Cause {
    Cause::new(ErrorKind::Unsupported, "its format is not known; save it as PDF, DOCX or text")
}
