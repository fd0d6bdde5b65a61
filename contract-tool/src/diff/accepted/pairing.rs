//! Finds for each old variant or condition the new one that it has become.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

pub(super) struct Pairing {
    /// For each old position, the new one.
    pub(super) partners: Vec<Option<usize>>,
    /// For each new position.
    pub(super) is_taken: Vec<bool>,
}

impl Pairing {
    pub(super) fn new(old_count: usize, new_count: usize) -> Self {
        Self { partners: vec![None; old_count], is_taken: vec![false; new_count] }
    }

    /// Pairs, in order, those that are still free and have equal keys.
    pub(super) fn by<K: Hash + Eq>(
        &mut self,
        old_key: impl Fn(usize) -> Option<K>,
        new_key: impl Fn(usize) -> Option<K>,
    ) {
        let mut free: HashMap<K, VecDeque<usize>> = HashMap::new();
        for new in self.free_new() {
            if let Some(key) = new_key(new) {
                free.entry(key).or_default().push_back(new);
            }
        }
        for old in self.free_old() {
            if let Some(new) = old_key(old).and_then(|key| free.get_mut(&key)?.pop_front()) {
                self.join(old, new);
            }
        }
    }

    pub(super) fn join(&mut self, old: usize, new: usize) {
        self.partners[old] = Some(new);
        self.is_taken[new] = true;
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.partners.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)))
    }

    pub(super) fn free_old(&self) -> Vec<usize> {
        (0..self.partners.len()).filter(|old| self.partners[*old].is_none()).collect()
    }

    pub(super) fn free_new(&self) -> Vec<usize> {
        (0..self.is_taken.len()).filter(|new| !self.is_taken[*new]).collect()
    }
}
