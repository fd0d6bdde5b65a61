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

pub(crate) fn text(path: &Path) -> Result<String, Stop> {
    let text = files::open(path).and_then(|input| files::text(input, MOST_MEBIBYTES));
    text.map_err(|error| about(path, error))
}

pub(crate) fn shape(schema: &Path) -> Result<Shape, Stop> {
    let json: Value = serde_json::from_str(&text(schema)?)
        .map_err(|error| about(schema, format!("not JSON: {error}")))?;
    Shape::from_schema(&json).map_err(|error| about(schema, error))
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
