//! Text from files and standard input, with errors that name the file.

use std::fmt::Display;
use std::path::Path;

use contract_core::{Shape, Value};
use contract_io::files::{self, Line};
use serde::de::DeserializeOwned;

use crate::output::{self, Stop};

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

/// Reads a line that should be one object with `members`. Serde's own message may quote a secret.
pub(crate) fn parse<T: DeserializeOwned>(line: &str, members: &str) -> Result<T, String> {
    serde_json::from_str(line)
        .map_err(|error| format!("expected one object with {members} (column {})", error.column()))
}

/// The lines that can be read as objects with `members`, each with its number. Each other is named,
/// and loses none of these.
pub(crate) fn objects<T: DeserializeOwned>(path: &Path, members: &str) -> Result<Objects<T>, Stop> {
    let (mut read, mut unread) = (Vec::new(), 0);
    each_line(path, |number, line| match line.and_then(|line| parse(line, members)) {
        Ok(object) => read.push((number, object)),
        Err(error) => {
            unread += 1;
            output::error(&about(path, format!("line {number}: {error}")).0);
        }
    })?;
    let lines = unread + read.len();
    let loss =
        (unread > 0).then(|| about(path, format!("{unread} of {lines} lines could not be read")));
    Ok(Objects { read, loss })
}

pub(crate) struct Objects<T> {
    pub(crate) read: Vec<(usize, T)>,
    /// What to end with, once those have been dealt with.
    pub(crate) loss: Option<Stop>,
}
