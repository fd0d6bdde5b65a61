//! Stamps each result with what it depends on, so that `--resume` can tell whether it still holds.

use contract_core::{Shape, Value};

use super::digest;
use crate::stamp::{Flags, Stamp};

const CHANGED_SCHEMA: &str = "the schema has changed since these results were written, or the \
    flags that add to it have; go back to that one, or write to a new file";

/// Makes the stamps of one run.
pub(super) struct Stamper {
    contract: String,
    flags: Flags,
    /// How pictures are read.
    pictures: String,
}

impl Stamper {
    /// The fingerprint has what the flags add, and the file has the descriptions.
    pub(super) fn new(shape: &Shape, schema_file: &Value, flags: Flags, pictures: u64) -> Self {
        Self {
            contract: format!("{}-{:016x}", shape.fingerprint(), digest::of_json(schema_file)),
            flags,
            pictures: format!("{pictures:016x}"),
        }
    }

    pub(super) fn stamp(&self, source: Option<u64>, has_pictures: bool) -> Stamp {
        Stamp {
            contract: Some(self.contract.clone()),
            source: source.map(|digest| format!("{digest:016x}")),
            pictures: has_pictures.then(|| self.pictures.clone()),
            flags: self.flags.clone(),
            ..Stamp::new()
        }
    }

    /// Fails if this run accepts other answers than the run that wrote `earlier`. To ask again
    /// instead would let one forgotten flag cost the price of a whole run.
    pub(super) fn check(&self, earlier: &Stamp) -> Result<(), String> {
        if earlier.contract.as_ref() != Some(&self.contract) {
            return Err(CHANGED_SCHEMA.to_owned());
        }
        let differs = |name: &&String| earlier.flags.get(*name) != self.flags.get(*name);
        let Some(name) = earlier.flags.keys().chain(self.flags.keys()).find(differs) else {
            return Ok(());
        };
        let said = |flags: &Flags| match flags.get(name) {
            Some(value) if value.is_empty() => format!("--{name}"),
            Some(value) => format!("--{name}={value}"),
            None => format!("no --{name}"),
        };
        Err(format!(
            "these results were written with {}, and this run has {}; use the same flags, or write to a new file",
            said(&earlier.flags),
            said(&self.flags)
        ))
    }

    pub(super) fn reads_pictures_otherwise(&self, earlier: &Stamp) -> bool {
        earlier.pictures.as_ref().is_some_and(|way| *way != self.pictures)
    }
}
