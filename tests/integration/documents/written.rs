//! Writes the files that no program would: broken ones, huge ones, and those with one odd feature.

use std::io::{Cursor, Read, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn stream(entries: &str, data: impl AsRef<[u8]>) -> Vec<u8> {
    let head = format!("<<{entries}/Length {}>>\nstream\n", data.as_ref().len());
    [head.as_bytes(), data.as_ref(), b"\nendstream"].concat()
}

/// The catalog is object 1, and these follow it, starting with the tree of pages.
pub fn pdf(objects: &[Vec<u8>]) -> Vec<u8> {
    let catalog = b"<</Type/Catalog/Pages 2 0 R>>".to_vec();
    let (mut file, mut table) = (b"%PDF-1.7\n".to_vec(), b"0000000000 65535 f \n".to_vec());
    for (object, number) in std::iter::once(&catalog).chain(objects).zip(1..) {
        writeln!(table, "{:010} 00000 n ", file.len()).unwrap();
        file.extend([format!("{number} 0 obj\n").as_bytes(), object, b"\nendobj\n"].concat());
    }
    let (size, start) = (objects.len() + 2, file.len());
    file.extend([format!("xref\n0 {size}\n").as_bytes(), &table].concat());
    writeln!(file, "trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF").unwrap();
    file
}

/// The font `/F`, and object 5 as `/X`.
pub const RESOURCES: &str =
    "/Resources<</XObject<</X 5 0 R>>/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";

/// One page of 600 by 800 points. Its content is object 4, and `more` starts at 5.
pub fn page(entries: &str, content: Vec<u8>, more: &[Vec<u8>]) -> Vec<u8> {
    let page = format!(
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R{RESOURCES}{entries}>>"
    );
    pdf(&[&[b"<</Type/Pages/Count 1/Kids[3 0 R]>>".to_vec(), page.into(), content], more].concat())
}

/// Draws text of 10 points.
pub fn words(x: u32, y: u32, text: &str) -> String {
    format!("BT /F 10 Tf {x} {y} Td ({text}) Tj ET ")
}

/// An archive of the fixtures with one part changed.
pub fn repacked(fixture: &str, part: &str, change: impl Fn(String) -> String) -> Vec<u8> {
    changed(super::bytes(fixture), part, change)
}

pub fn changed(archive: Vec<u8>, part: &str, change: impl Fn(String) -> String) -> Vec<u8> {
    let mut archive = ZipArchive::new(Cursor::new(archive)).unwrap();
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let changed = archive.index_for_name(part).unwrap();
    for index in (0..archive.len()).filter(|index| *index != changed) {
        writer.raw_copy_file(archive.by_index(index).unwrap()).unwrap();
    }
    let mut text = String::new();
    archive.by_index(changed).unwrap().read_to_string(&mut text).unwrap();
    writer.start_file(part, SimpleFileOptions::default()).unwrap();
    writer.write_all(change(text).as_bytes()).unwrap();
    writer.finish().unwrap().into_inner()
}

/// Makes the last part of an archive claim to be small.
pub fn understated(mut archive: Vec<u8>) -> Vec<u8> {
    for (header, size_at) in [(b"PK\x03\x04", 22), (b"PK\x01\x02", 24)] {
        let at = archive.windows(4).rposition(|bytes| bytes == header).unwrap() + size_at;
        archive[at..at + 4].copy_from_slice(&100_u32.to_le_bytes());
    }
    archive
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The start and the end of a PNG, which is all that is looked at.
pub fn png(width: u32, height: u32) -> Vec<u8> {
    [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], &width.to_be_bytes(), &height.to_be_bytes(), b"IEND"]
        .concat()
}

/// Without the last one or two bytes, which would need padding.
pub fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let groups = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&[high, middle, low]| u32::from_be_bytes([0, high, middle, low]));
    let digits =
        groups.flat_map(|group| [18, 12, 6, 0].map(|shift| (group >> shift) as usize % 64));
    digits.map(|digit| char::from(DIGITS[digit])).collect()
}
