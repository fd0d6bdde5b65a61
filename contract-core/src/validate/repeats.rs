//! Finds equal values among many, for keys that stand twice and for `unique` lists.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};

/// A value that equals an earlier one, by their positions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Repeat {
    pub(crate) position: usize,
    pub(crate) first: usize,
}

/// Each repeat among the `identity` of `values`, in order.
///
/// Sorted hashes stay in the cache, where a table of many values would not. Only the values of one
/// hash are held whole.
pub(crate) fn repeats<V, I: Hash + Eq>(values: &[V], identity: impl Fn(&V) -> I) -> Vec<Repeat> {
    let state = RandomState::new();
    let mut hashes: Vec<(u64, usize)> =
        values.iter().map(|value| state.hash_one(identity(value))).zip(0..).collect();
    hashes.sort_unstable();
    let mut repeats = Vec::new();
    for alike in hashes.chunk_by(|left, right| left.0 == right.0).filter(|alike| alike.len() > 1) {
        let mut firsts = HashMap::new();
        for &(_, position) in alike {
            let first = *firsts.entry(identity(&values[position])).or_insert(position);
            if first != position {
                repeats.push(Repeat { position, first });
            }
        }
    }
    repeats.sort_unstable();
    repeats
}
