//! Text from files and standard input: UTF-8, or UTF-16 that has a byte-order mark.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Bytes that are no text.
#[derive(Debug, thiserror::Error)]
#[error("not UTF-8; save the file as UTF-8")]
pub struct NotUtf8(#[from] std::str::Utf8Error);

/// One line of a JSON Lines file that is not blank.
#[derive(Debug)]
pub struct Line {
    /// From 1.
    pub number: usize,
    /// One bad line loses none of the others.
    pub text: Result<String, NotUtf8>,
}

/// Opens a file, or standard input for `-`.
///
/// # Errors
/// The file cannot be opened.
pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// The input as UTF-8, without a byte-order mark.
pub fn decoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// All of the input, as it is.
///
/// # Errors
/// It cannot be read, or is longer than `most_mebibytes`.
pub fn bytes(input: impl Read, most_mebibytes: u64) -> io::Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::new(), most_mebibytes.saturating_mul(1 << 20));
    let length = input.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if length as u64 > limit {
        return Err(io::Error::other(format!("longer than {most_mebibytes} MiB")));
    }
    Ok(bytes)
}

/// All of the input, as text.
///
/// # Errors
/// It cannot be read, is no text, or is longer than `most_mebibytes`.
pub fn text(input: impl Read, most_mebibytes: u64) -> io::Result<String> {
    let bytes = bytes(decoded(input), most_mebibytes)?;
    String::from_utf8(bytes).map_err(|error| io::Error::other(NotUtf8(error.utf8_error())))
}

/// The lines that are not blank, each without the space around it.
pub fn lines(input: impl Read) -> impl Iterator<Item = io::Result<Line>> {
    let numbered = BufReader::new(decoded(input)).split(b'\n').zip(1..);
    let lines = numbered.map(|(bytes, number)| Ok(Line { number, text: line_text(&bytes?) }));
    lines.filter(|line| !matches!(line, Ok(Line { text: Ok(text), .. }) if text.is_empty()))
}

fn line_text(bytes: &[u8]) -> Result<String, NotUtf8> {
    // Files that were joined have a mark at the start of each.
    Ok(str::from_utf8(bytes)?.trim_start_matches('\u{feff}').trim().to_owned())
}
