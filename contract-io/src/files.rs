//! Reads text from files and standard input, in UTF-8 or in UTF-16 with a byte-order mark.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The error for bytes that are not valid UTF-8.
#[derive(Debug, thiserror::Error)]
#[error("not UTF-8; save the file as UTF-8")]
pub struct NotUtf8(#[from] std::str::Utf8Error);

/// A non-blank line of a JSON Lines file.
#[derive(Debug)]
pub struct Line {
    /// The line's number, counted from 1.
    pub number: usize,
    /// The line's text, or an error if the line is not UTF-8. One bad line does not affect the
    /// other lines.
    pub text: Result<String, NotUtf8>,
}

/// Opens a file, or standard input for `-`.
///
/// # Errors
/// The file cannot be opened.
pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// Returns a reader that decodes the input to UTF-8, without a byte-order mark.
pub fn decoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

/// Reads all of the input, without decoding it.
///
/// # Errors
/// The input cannot be read, or is longer than `most_mebibytes`.
pub fn bytes(input: impl Read, most_mebibytes: u64) -> io::Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::new(), most_mebibytes.saturating_mul(1 << 20));
    let length = input.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if length as u64 > limit {
        return Err(io::Error::other(format!("longer than {most_mebibytes} MiB")));
    }
    Ok(bytes)
}

/// Reads all of the input as text.
///
/// # Errors
/// The input cannot be read, is not text, or is longer than `most_mebibytes`.
pub fn text(input: impl Read, most_mebibytes: u64) -> io::Result<String> {
    let bytes = bytes(decoded(input), most_mebibytes)?;
    String::from_utf8(bytes).map_err(|error| io::Error::other(NotUtf8(error.utf8_error())))
}

/// Returns the lines that are not blank, each without the white space around it.
pub fn lines(input: impl Read) -> impl Iterator<Item = io::Result<Line>> {
    let numbered = BufReader::new(decoded(input)).split(b'\n').zip(1..);
    let lines = numbered.map(|(bytes, number)| Ok(Line { number, text: line_text(&bytes?) }));
    lines.filter(|line| !matches!(line, Ok(Line { text: Ok(text), .. }) if text.is_empty()))
}

fn line_text(bytes: &[u8]) -> Result<String, NotUtf8> {
    // Files that were joined have a mark at the start of each.
    Ok(str::from_utf8(bytes)?.trim_start_matches('\u{feff}').trim().to_owned())
}
