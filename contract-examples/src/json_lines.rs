//! Parses the lines of a JSON Lines file.

use std::io;
use std::path::Path;

use contract_io::files;
pub use contract_io::files::{Line, lines};

/// The lines of a file, or of standard input for `-`.
///
/// # Errors
/// The file cannot be opened.
pub fn open(path: &str) -> io::Result<impl Iterator<Item = io::Result<Line>> + use<>> {
    files::open(Path::new(path)).map(lines)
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
