//! The lines of a JSON Lines file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// One line that is not blank.
pub struct Line {
    /// From 1.
    pub number: usize,
    /// Its text, or why it is none.
    pub text: Result<String, String>,
}

/// Reads a file, or standard input for `-`.
///
/// # Errors
/// The file cannot be opened or read.
pub fn open(path: &str) -> io::Result<impl Iterator<Item = io::Result<Line>> + use<>> {
    let input: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    Ok(read(input))
}

/// Reads UTF-8, or UTF-16 that has a byte-order mark.
pub fn read<R: Read>(input: R) -> impl Iterator<Item = io::Result<Line>> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let lines = BufReader::new(decoded).split(b'\n').zip(1..);
    lines.filter(|(bytes, _)| !bytes.as_ref().is_ok_and(|bytes| bytes.trim_ascii().is_empty())).map(
        |(bytes, number)| {
            let text = String::from_utf8(bytes?)
                .map_err(|_| "not UTF-8; save the file as UTF-8".to_owned());
            // Files that were joined have a mark at the start of each.
            Ok(Line {
                number,
                text: text.map(|text| text.trim_start_matches('\u{feff}').to_owned()),
            })
        },
    )
}

/// Parses a line, with an error that does not speak of "line 1".
///
/// # Errors
/// The line is not the JSON of a `T`.
pub fn parse<T: serde::de::DeserializeOwned>(line: &str) -> Result<T, String> {
    if !line.trim_start().starts_with('{') {
        return Err("expected one JSON object on each line".to_owned());
    }
    serde_json::from_str(line).map_err(|error| {
        let message: String = error
            .to_string()
            .replace(" at line 1 column ", " at column ")
            .chars()
            .take(200)
            .collect();
        let hint = if line.trim_end().contains('\r') {
            "; end each line with LF or CRLF"
        } else if error.is_eof() {
            "; expected one whole JSON object on each line"
        } else {
            ""
        };
        message.replace(char::is_control, " ") + hint
    })
}
