//! Which gate a record belongs to, where several have contracts of one name.

use std::any::type_name;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use contract_core::{Shape, Value};
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Record};

/// The types that this process has made a gate for. By them a type that was moved, or that a second
/// program declares again, is told from a namesake beside it.
static GATED_TYPES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());

/// A stored format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Owner {
    pub(crate) name: Option<String>,
    rust_type: String,
}

impl Owner {
    pub(crate) fn of<T>() -> Self {
        let rust_type = type_name::<T>();
        GATED_TYPES.lock().unwrap_or_else(PoisonError::into_inner).insert(rust_type);
        Self { name: None, rust_type: rust_type.to_owned() }
    }

    /// Whether this gate made a record of its contract. Only the fingerprint can tell for one of
    /// format 1, and for contracts from JSON Schema, which all have one type.
    pub(crate) fn made(&self, record: &Record, shape: &Shape) -> bool {
        let has_fingerprint = record.fingerprint() == shape.fingerprint();
        match &record.body.owner {
            None => has_fingerprint,
            Some(owner) if owner.name.is_some() => owner.name == self.name,
            Some(owner) if self.name.is_some() || owner.rust_type != self.rust_type => false,
            Some(_) => has_fingerprint || self.rust_type != type_name::<Value>(),
        }
    }

    /// Passes a record that this gate made, or that it takes over from an unnamed gate.
    pub(crate) fn require(&self, record: &Record, shape: &Shape) -> Result<(), Error> {
        let trouble = match &record.body.owner {
            _ if record.contract() != shape.name() => format!(
                "the record belongs to the contract {:?}, and this gate serves {:?}",
                record.contract(),
                shape.name()
            ),
            None => return Ok(()),
            Some(_) if self.made(record, shape) => return Ok(()),
            Some(Self { name: Some(name), .. }) => {
                format!("the record belongs to the gate that is named {name:?}")
            }
            Some(Self { rust_type, .. })
                if *rust_type == self.rust_type || succeeds(shape, rust_type, record) =>
            {
                return Ok(());
            }
            Some(Self { rust_type, .. }) => format!(
                "the record belongs to the gate for `{rust_type}`; if `{}` replaces that type, \
                 raise its version",
                self.rust_type
            ),
        };
        Err(Error::new(ErrorKind::NotFound, trouble))
    }
}

/// Whether `shape` is a later version of the record's contract, or the same one in another place.
fn succeeds(shape: &Shape, rust_type: &str, record: &Record) -> bool {
    let has_own_gate =
        GATED_TYPES.lock().unwrap_or_else(PoisonError::into_inner).contains(rust_type);
    shape.version() > record.version()
        || (!has_own_gate && shape.fingerprint() == record.fingerprint())
}
