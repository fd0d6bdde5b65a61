//! The version of the lines of JSON that the command stores: results, scored runs and downloads.

use std::collections::BTreeMap;

use contract_core::Value;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::exact;

/// A line without a stamp, as on standard output or in a file that a person wrote, has format 1.
pub(crate) const FORMAT: u64 = 1;

/// Only the lines of `extract --out` have more than the format. `--resume` reads the rest.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub(crate) format: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) contract: Option<String>,
    /// The digest of the source, if there was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) source: Option<String>,
    /// The digest of the flags for pictures, if the source has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) pictures: Option<String>,
    #[serde(default, skip_serializing_if = "Flags::is_empty")]
    pub(crate) flags: Flags,
    /// Whether its text was new, changed or moved, so that it may replace an earlier line.
    /// A run clears this at its end, so only a run that was stopped leaves it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) replaces: bool,
}

/// The flags that change what is accepted, and are no part of the contract, by their names.
pub(crate) type Flags = BTreeMap<String, String>;

pub(crate) enum BadLine {
    /// A later release wrote it, in this format.
    Newer(u64),
    NoObject,
    Json(serde_json::Error),
}

impl Stamp {
    pub(crate) fn new() -> Self {
        Self {
            format: FORMAT,
            contract: None,
            source: None,
            pictures: None,
            flags: Flags::new(),
            replaces: false,
        }
    }
}

impl BadLine {
    /// Whether it is no complete JSON. Any other line is something that somebody meant to write.
    pub(crate) fn is_cut_off(&self) -> bool {
        matches!(self, Self::Json(error) if error.is_eof() || error.is_syntax())
    }

    pub(crate) fn complaint(&self, expected: &str) -> String {
        match self {
            Self::Newer(format) => {
                format!("it has format {format}, and this program reads up to {FORMAT}; upgrade it")
            }
            Self::NoObject => expected.to_owned(),
            Self::Json(error) => exact::complaint(expected, error),
        }
    }
}

/// Reads the format first, since a later format may give any other member another type.
pub(crate) fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, BadLine> {
    check_format(line)?;
    let read = serde_json::from_slice(line).map_err(BadLine::Json)?;
    // Serde would also take a list of the members' values.
    if line.starts_with(b"{") { Ok(read) } else { Err(BadLine::NoObject) }
}

fn check_format(line: &[u8]) -> Result<(), BadLine> {
    #[derive(Deserialize)]
    struct Version {
        /// A user's own line may use the name for something else.
        #[serde(default)]
        stamp: Value,
    }
    if !line.starts_with(b"{") {
        return Ok(());
    }
    let Version { stamp } = serde_json::from_slice(line).map_err(BadLine::Json)?;
    match stamp["format"].as_u64() {
        Some(format) if format > FORMAT => Err(BadLine::Newer(format)),
        _ => Ok(()),
    }
}
