//! Which gate a record belongs to, where several have contracts of one name.

use std::any::type_name;

use contract_core::{Shape, Value};

use crate::owner::{Owner, has_gate};
use crate::{Error, ErrorKind, Record};

impl Owner {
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
    shape.version() > record.version()
        || (!has_gate(rust_type) && shape.fingerprint() == record.fingerprint())
}
