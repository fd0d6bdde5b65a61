//! What a record stores about the gate that made it.

use std::any::type_name;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

/// The types that this process has made a gate for. By them a type that was moved, or that a second
/// program declares again, is told from a namesake beside it.
static GATED_TYPES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());

/// A stored format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Owner {
    pub(crate) name: Option<String>,
    pub(crate) rust_type: String,
}

impl Owner {
    pub(crate) fn of<T>() -> Self {
        let rust_type = type_name::<T>();
        GATED_TYPES.lock().unwrap_or_else(PoisonError::into_inner).insert(rust_type);
        Self { name: None, rust_type: rust_type.to_owned() }
    }
}

pub(crate) fn has_gate(rust_type: &str) -> bool {
    GATED_TYPES.lock().unwrap_or_else(PoisonError::into_inner).contains(rust_type)
}
