//! Short digests that are the same on every machine and in every release. Results are stored with them.

use contract_core::{Picture, Source, Value};
use sha2::{Digest, Sha256};

pub(super) fn of<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> u64 {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize().iter().take(8).fold(0, |digest, byte| digest << 8 | u64::from(*byte))
}

pub(super) fn of_json(value: &Value) -> u64 {
    of([value.to_string().as_bytes()])
}

/// A result without the pictures is none for the whole source.
pub(super) fn of_source(source: &Source, skips_pictures: bool) -> u64 {
    let pictures = source.pictures().filter(|_| !skips_pictures).map(Picture::bytes);
    of([source.text().as_bytes()].into_iter().chain(pictures))
}
