//! Text from files and standard input, with errors that name the file.

use std::fmt::Display;
use std::path::Path;

use contract_core::{Shape, Value};
use contract_io::files::{self, Line};

use crate::output::Stop;

/// Far past the reply limit, and any model's context.
pub(crate) const MOST_MEBIBYTES: u64 = 64;

pub(crate) fn name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

pub(crate) fn about(path: &Path, trouble: impl Display) -> Stop {
    Stop(format!("{}: {trouble}", name(path)))
}

pub(crate) fn about_line(path: &Path, number: usize, trouble: impl Display) -> Stop {
    about(path, format!("line {number}: {trouble}"))
}

pub(crate) fn text(path: &Path) -> Result<String, Stop> {
    let text = files::open(path).and_then(|input| files::text(input, MOST_MEBIBYTES));
    text.map_err(|error| about(path, error))
}

pub(crate) fn json(path: &Path) -> Result<Value, Stop> {
    serde_json::from_str(&text(path)?).map_err(|error| about(path, format!("not JSON: {error}")))
}

pub(crate) fn shape(schema: &Path) -> Result<Shape, Stop> {
    shape_in(&json(schema)?, schema)
}

pub(crate) fn shape_in(schema: &Value, path: &Path) -> Result<Shape, Stop> {
    Shape::from_schema(schema).map_err(|error| about(path, error))
}

/// Calls `take` with the number and text of each line that is not blank.
pub(crate) fn each_line(
    path: &Path,
    mut take: impl FnMut(usize, Result<&str, String>),
) -> Result<(), Stop> {
    let input = files::open(path).map_err(|error| about(path, error))?;
    for line in files::lines(input) {
        let Line { number, text } = line.map_err(|error| about(path, error))?;
        take(number, text.as_deref().map_err(ToString::to_string));
    }
    Ok(())
}

/// A file of JSON Lines in memory, since a pipe can be read only once.
pub(crate) struct Lines<'p> {
    pub(crate) path: &'p Path,
    bytes: Vec<u8>,
}

impl<'p> Lines<'p> {
    pub(crate) fn read(path: &'p Path, most_mebibytes: u64) -> Result<Self, Stop> {
        let bytes = files::open(path).and_then(|input| files::bytes(input, most_mebibytes));
        Ok(Self { path, bytes: bytes.map_err(|error| about(path, error))? })
    }

    /// The number and text of each line that is not blank.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, Result<String, String>)> {
        // Bytes in memory cannot fail to be read.
        let lines = files::lines(self.bytes.as_slice()).map_while(Result::ok);
        lines.map(|Line { number, text }| (number, text.map_err(|error| error.to_string())))
    }
}

/// Standard input can be read only once.
pub(crate) fn refuse_two_from_standard_input(paths: &[Option<&Path>]) -> Result<(), Stop> {
    if paths.iter().flatten().filter(|path| **path == "-").count() > 1 {
        return Err(Stop("only one of the files can come from standard input".to_owned()));
    }
    Ok(())
}
