//! Text from files and standard input: UTF-8, or UTF-16 that has a byte-order mark.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::output::Stop;

/// Far past the reply limit, and any model's context.
const LONGEST_TEXT: u64 = 64 << 20;
const NOT_UTF8: &str = "not UTF-8; save the file as UTF-8";

pub(crate) fn name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

pub(crate) fn about(path: &Path, trouble: impl Display) -> Stop {
    Stop(format!("{}: {trouble}", name(path)))
}

fn open(path: &Path) -> Result<impl Read + use<>, Stop> {
    let bytes: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(|error| about(path, error))?)
    };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

pub(crate) fn text(path: &Path) -> Result<String, Stop> {
    let mut bytes = Vec::new();
    if open(path)?
        .take(LONGEST_TEXT + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| about(path, error))? as u64
        > LONGEST_TEXT
    {
        return Err(about(path, format!("longer than {} MiB", LONGEST_TEXT >> 20)));
    }
    String::from_utf8(bytes).map_err(|_| about(path, NOT_UTF8))
}

/// Calls `take` with the number and text of each line that is not blank.
pub(crate) fn each_line(
    path: &Path,
    mut take: impl FnMut(usize, Result<&str, String>),
) -> Result<(), Stop> {
    for (bytes, number) in BufReader::new(open(path)?).split(b'\n').zip(1..) {
        match str::from_utf8(&bytes.map_err(|error| about(path, error))?)
            .map(|line| line.trim_start_matches('\u{feff}').trim())
        {
            Ok("") => {}
            line => take(number, line.map_err(|_| NOT_UTF8.to_owned())),
        }
    }
    Ok(())
}
