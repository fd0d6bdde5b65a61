//! The lock file: each contract's version and accepted data. It is a stored format.

use std::collections::{BTreeMap, HashSet};
use std::error::Error;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::define::Contract;
use crate::shape::Shape;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Lock<C> {
    format: u32,
    contracts: C,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    version: u32,
    fingerprint: String,
    shape: Vec<String>,
}

/// A contract as a lock file has recorded it.
#[derive(Debug, Clone)]
pub struct Locked {
    name: String,
    version: u32,
    listing: Vec<String>,
}

/// The error for a text that this release cannot read as a lock file.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct LockError(String);

impl Locked {
    /// Every contract in the text of a lock file, in the order of their names.
    ///
    /// ```
    /// use contract_core::testing::Locked;
    ///
    /// let text = r#"{"format": 1, "contracts": {
    ///     "Note": {"version": 2, "fingerprint": "..", "shape": ["$: text"]}
    /// }}"#;
    /// let note = &Locked::from_lock_file(text)?[0];
    /// assert_eq!((note.name(), note.version()), ("Note", 2));
    /// assert_eq!(note.listing(), ["$: text"]);
    /// # Ok::<(), contract_core::testing::LockError>(())
    /// ```
    ///
    /// # Errors
    /// The text is not a lock file, or has the format of a later release.
    pub fn from_lock_file(text: &str) -> Result<Vec<Self>, LockError> {
        let contracts = parse(text).map_err(LockError)?;
        let locked =
            |(name, entry): (_, Entry)| Self { name, version: entry.version, listing: entry.shape };
        Ok(contracts.into_iter().map(locked).collect())
    }

    /// Its [name](Shape::name).
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its [version](Shape::version).
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The lines that describe what it accepts. They have the wording of [`Shape::listing`], which
    /// also says when the two can differ for the same contract.
    pub fn listing(&self) -> &[String] {
        &self.listing
    }
}

/// Compares a contract with the lock file at `path`, which many contracts and tests can share.
/// A contract that is new, or whose `version` was raised, is recorded there: commit the file.
///
/// # Panics
/// With the difference, when the accepted data changed and `version` did not. Also when `version`
/// went down, or the file cannot be read or written.
#[track_caller]
pub fn assert_locked<T: Contract>(path: impl AsRef<Path>) {
    let path = path.as_ref();
    if let Err(reason) = hold(&T::shape(), path) {
        panic!("{}: {reason}", path.display());
    }
}

fn hold(shape: &Shape, path: &Path) -> Result<(), Box<dyn Error>> {
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    // Tests run side by side.
    file.lock()?;
    let mut text = String::new();
    file.read_to_string(&mut text)?;
    let mut contracts = parse(&text)?;
    let (name, version) = (shape.name(), shape.version());
    match contracts.get(name) {
        Some(locked) if locked.version > version => {
            return Err(format!(
                "`{name}` has version {version}, but version {} is locked",
                locked.version
            )
            .into());
        }
        Some(locked) if locked.version == version && locked.fingerprint == shape.fingerprint() => {
            return Ok(());
        }
        Some(locked) if locked.version == version => {
            let difference = difference(&locked.shape, &shape.accepted_data());
            return Err(format!(
                "`{name}` accepts other data than its locked version \
                 {version}:\n{difference}\nRaise `#[contract(version = ..)]`, or undo the change."
            )
            .into());
        }
        _ => {}
    }
    contracts.insert(
        name.to_owned(),
        Entry {
            version,
            fingerprint: shape.fingerprint().to_owned(),
            shape: shape.accepted_data(),
        },
    );
    let text = serde_json::to_string_pretty(&Lock { format: FORMAT, contracts })? + "\n";
    file.rewind()?;
    file.write_all(text.as_bytes())?;
    Ok(file.set_len(text.len() as u64)?)
}

fn parse(text: &str) -> Result<BTreeMap<String, Entry>, String> {
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Ok(BTreeMap::new());
    }
    let unreadable = |error: serde_json::Error| {
        format!("not a lock file ({error}); restore it from version control")
    };
    let Lock::<Option<serde::de::IgnoredAny>> { format, .. } =
        serde_json::from_str(text).map_err(unreadable)?;
    if format > FORMAT {
        return Err(format!(
            "the lock file has format {format}, and this version \
             of contract-core reads up to {FORMAT}; upgrade it"
        ));
    }
    Ok(serde_json::from_str::<Lock<_>>(text).map_err(unreadable)?.contracts)
}

fn difference(locked: &[String], current: &[String]) -> String {
    let only_in = |sign: char, lines: &[String], others: &[String]| {
        let others: HashSet<_> = others.iter().collect();
        lines
            .iter()
            .filter(|line| !others.contains(line))
            .map(|line| format!("{sign} {line}"))
            .collect::<Vec<_>>()
    };
    [only_in('-', locked, current), only_in('+', current, locked)].concat().join("\n")
}
