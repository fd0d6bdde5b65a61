//! Looks values up in a source, and remembers the searches that were long.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use super::index::{Index, Occurrence, Wanted};
use super::label::{Sought, Zones};
use crate::shape::Labels;

pub(super) type Occurrences = Arc<[Occurrence]>;

pub(super) struct Finder {
    pub(super) index: Index,
    occurrences: Memo<(Wanted, Option<Labels>), Occurrences>,
    zones: Memo<(Labels, Sought), Arc<Zones>>,
}

impl Finder {
    pub(super) fn new(index: Index) -> Self {
        Self { index, occurrences: Memo::new(), zones: Memo::new() }
    }

    /// Every place that says `wanted`, or with `labels` every such place by one of them.
    pub(super) fn find(&self, wanted: &Wanted, labels: Option<&Labels>) -> Occurrences {
        self.occurrences.get((wanted.clone(), labels.cloned()), || {
            let Some(labels) = labels else { return self.index.occurrences(wanted).into() };
            let zones = self.zones(labels, Sought::of(wanted));
            let everywhere = self.find(wanted, None);
            everywhere
                .iter()
                .filter(|occurrence| zones.holds(&occurrence.tokens))
                .cloned()
                .collect()
        })
    }

    pub(super) fn zones(&self, labels: &Labels, sought: Sought) -> Arc<Zones> {
        self.zones
            .get((labels.clone(), sought), || Arc::new(Zones::new(&self.index, labels, sought)))
    }
}

/// Answers that were worked out before. The quantity 1 stands in every row of a long table, and is
/// asked for once for each.
struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// Past this many answers it starts afresh, so that a long-lived source stays small.
    const CAPACITY: usize = 1 << 14;

    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        let answers = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = answers().get(&key).cloned();
        known.unwrap_or_else(|| {
            let answer = work();
            let mut answers = answers();
            if answers.len() >= Self::CAPACITY {
                answers.clear();
            }
            answers.insert(key, answer.clone());
            answer
        })
    }
}
